//! The editor's end of the link.

use std::io::{self, BufReader, ErrorKind};
use std::net::{Ipv4Addr, Shutdown, SocketAddr, TcpStream};
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::thread;

use mien_sim::simulation::Simulation;

use super::frames::{self, MESSAGE_BYTES};
use super::messages::{Codec, Hello, PROTOCOL};
use super::{BACKLOG, FromGame, HEARTBEAT, Listing, PATIENCE, ToGame};
use crate::recording::MAKER;

const LOST: &str = "The game has ended.";

/// The editor's connection to a game. Dropping it detaches, and the game resumes.
#[derive(Debug)]
pub struct GameConnection {
    pub name: String,
    news: Receiver<FromGame>,
    requests: Sender<ToGame>,
}

/// The content of a game's first message.
#[derive(Debug)]
pub struct GameStart {
    pub start: Simulation,
    /// The folder that the game loaded its project from.
    pub folder: Option<PathBuf>,
}

impl GameConnection {
    /// Connects, and waits for the game's next frame while `keep_going` returns true. An error is a message for the
    /// user.
    pub fn open(listing: &Listing, keep_going: impl Fn() -> bool) -> Result<(Self, GameStart), String> {
        let connection = Self::dial(listing)
            .map_err(|error| format!("The game does not answer: {error}. Check that it is still running."))?;
        loop {
            match connection.news.recv_timeout(HEARTBEAT) {
                Ok(FromGame::Start { run, folder }) if run.scene().is_hosted => {
                    return Ok((connection, GameStart { start: *run, folder }));
                }
                Ok(FromGame::Goodbye(why)) => return Err(why),
                Err(RecvTimeoutError::Timeout) if keep_going() => {}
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
        thread::Builder::new().spawn(move || read_messages(&reading, &heard))?;
        Ok(Self { name: listing.name.clone(), news, requests })
    }

    /// The game's next message, without blocking. The last one is always `Goodbye`.
    pub fn hear(&self) -> Option<FromGame> {
        self.news.try_recv().ok()
    }

    pub fn ask(&self, request: ToGame) {
        _ = self.requests.send(request);
    }
}

fn write_requests(stream: &TcpStream, asked: &Receiver<ToGame>) {
    let mut codec = Codec::default();
    loop {
        let request = match asked.recv_timeout(HEARTBEAT) {
            Ok(request) => request,
            Err(RecvTimeoutError::Timeout) => ToGame::StillHere,
            Err(RecvTimeoutError::Disconnected) => return drop(stream.shutdown(Shutdown::Both)),
        };
        if frames::write(stream, &request.with_input(|input| Some(codec.pack(&input)))).is_err() {
            return;
        }
    }
}

fn read_messages(stream: &TcpStream, heard: &SyncSender<FromGame>) {
    let (mut reader, mut codec) = (BufReader::new(stream), Codec::default());
    loop {
        let news = match frames::read(&mut reader, MESSAGE_BYTES) {
            Ok(news) => codec.unpack_message(news),
            Err(error) if error.kind() == ErrorKind::InvalidData => FromGame::Goodbye(error.to_string()),
            Err(_) => FromGame::Goodbye(LOST.to_owned()),
        };
        let is_last = matches!(news, FromGame::Goodbye(_));
        if heard.send(news).is_err() || is_last {
            return;
        }
    }
}
