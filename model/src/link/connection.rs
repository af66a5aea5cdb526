//! The editor's end of the link.

use std::io::{self, BufReader, ErrorKind};
use std::net::{Ipv4Addr, Shutdown, SocketAddr, TcpStream};
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::thread;

use super::frames::{self, MESSAGE_BYTES};
use super::messages::{Courier, Hello, PROTOCOL};
use super::{BACKLOG, FromGame, HEARTBEAT, Listing, PATIENCE, ToGame};
use crate::recording::MAKER;
use crate::simulation::Simulation;

const LOST: &str = "The game has ended.";

/// The editor's connection to a game. Dropping it detaches, and the game resumes.
#[derive(Debug)]
pub struct Connection {
    pub name: String,
    news: Receiver<FromGame>,
    requests: Sender<ToGame>,
}

/// The content of a game's first message.
#[derive(Debug)]
pub struct Greeting {
    pub start: Simulation,
    /// The folder that the game loaded its project from.
    pub folder: Option<PathBuf>,
}

impl Connection {
    /// Connects, and waits for the game's next frame while `keep_going` returns true. An error is a message for the
    /// user.
    pub fn open(listing: &Listing, goes_on: impl Fn() -> bool) -> Result<(Self, Greeting), String> {
        let connection = Self::dial(listing)
            .map_err(|error| format!("The game does not answer: {error}. Check that it is still running."))?;
        loop {
            match connection.news.recv_timeout(HEARTBEAT) {
                Ok(FromGame::Start { run, folder }) if run.scene().is_hosted => {
                    return Ok((connection, Greeting { start: *run, folder }));
                }
                Ok(FromGame::Goodbye(why)) => return Err(why),
                Err(RecvTimeoutError::Timeout) if goes_on() => {}
                _ => return Err("The game has sent nothing to start from. Check that it is running frames.".to_owned()),
            }
        }
    }

    fn dial(listing: &Listing) -> io::Result<Self> {
        let stream = TcpStream::connect_timeout(&SocketAddr::from((Ipv4Addr::LOCALHOST, listing.port)), PATIENCE)?;
        stream.set_nodelay(true)?;
        frames::write(&stream, &Hello { link: PROTOCOL, mien: MAKER.to_owned(), token: listing.token.clone() })?;
        let ((heard, news), (requests, asked), reading) =
            (mpsc::sync_channel(BACKLOG), mpsc::channel(), stream.try_clone()?);
        thread::Builder::new().spawn(move || write_requests(&stream, &asked))?;
        thread::Builder::new().spawn(move || read_news(&reading, &heard))?;
        Ok(Self { name: listing.name.clone(), news, requests })
    }

    /// The game's next message, without blocking. The last one is always `Goodbye`.
    pub(crate) fn hear(&self) -> Option<FromGame> {
        self.news.try_recv().ok()
    }

    pub(crate) fn ask(&self, request: ToGame) {
        _ = self.requests.send(request);
    }
}

fn write_requests(stream: &TcpStream, asked: &Receiver<ToGame>) {
    let mut courier = Courier::default();
    loop {
        let request = match asked.recv_timeout(HEARTBEAT) {
            Ok(request) => request,
            Err(RecvTimeoutError::Timeout) => ToGame::StillHere,
            Err(RecvTimeoutError::Disconnected) => return drop(stream.shutdown(Shutdown::Both)),
        };
        if frames::write(stream, &request.with_input(|input| Some(courier.pack(&input)))).is_err() {
            return;
        }
    }
}

fn read_news(stream: &TcpStream, heard: &SyncSender<FromGame>) {
    let (mut reader, mut courier) = (BufReader::new(stream), Courier::default());
    loop {
        let news = match frames::read(&mut reader, MESSAGE_BYTES) {
            Ok(news) => courier.unpack_news(news),
            Err(error) if error.kind() == ErrorKind::InvalidData => FromGame::Goodbye(error.to_string()),
            Err(_) => FromGame::Goodbye(LOST.to_owned()),
        };
        let is_last = matches!(news, FromGame::Goodbye(_));
        if heard.send(news).is_err() || is_last {
            return;
        }
    }
}
