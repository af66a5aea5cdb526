//! The game's end of the link. Nothing here blocks the game's own thread.

use std::io::{self, BufReader, ErrorKind};
use std::net::{Ipv4Addr, Shutdown, TcpListener, TcpStream};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender, TryRecvError};
use std::sync::{Arc, OnceLock};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use mien_base::parallel::on_own_thread;

use super::frames::{self, DeadlineReader, HELLO_BYTES, MESSAGE_BYTES, faulty};
use super::listing::{Listing, ListingFile};
use super::messages::{Codec, FromGameOnWire, Hello, PROTOCOL, ToGameOnWire};
use super::{BACKLOG, Disconnected, FromGame, PATIENCE, ToGame};
use crate::recording::MAKER;

/// How often the link's threads check whether they should stop.
const GLANCE: Duration = Duration::from_millis(50);
const HELLO_WITHIN: Duration = Duration::from_secs(1);
const NAME_CHARS: usize = 200;

pub struct Listener {
    arrivals: Option<Receiver<EditorConnection>>,
    is_closing: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
    _posted: ListingFile,
}

/// An editor that has sent the right token. Dropping this disconnects it.
pub struct EditorConnection {
    requests: Receiver<ToGame>,
    news: SyncSender<FromGame>,
    disconnect_reason: Arc<OnceLock<String>>,
}

impl Listener {
    pub fn open(name: &str, folder: &Path) -> io::Result<Self> {
        let socket = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        socket.set_nonblocking(true)?;
        let mut secret = [0; 32];
        getrandom::fill(&mut secret).map_err(|error| io::Error::other(error.to_string()))?;
        let token: String = secret.iter().map(|byte| format!("{byte:02x}")).collect();
        let (name, port) = (name.chars().take(NAME_CHARS).collect(), socket.local_addr()?.port());
        let (listing, folder) =
            (Listing { name, process: std::process::id(), port, token: token.clone() }, folder.to_owned());
        let posted = on_own_thread(move || listing.post(&folder))?;
        let ((door, arrivals), is_closing) = (mpsc::channel(), Arc::new(AtomicBool::new(false)));
        let closing = is_closing.clone();
        let thread = thread::Builder::new()
            .name("mien link".into())
            .spawn(move || accept_loop(&socket, &token, &door, &closing))?;
        Ok(Self { arrivals: Some(arrivals), is_closing, thread: Some(thread), _posted: posted })
    }

    pub fn arrival(&self) -> Option<EditorConnection> {
        self.arrivals.as_ref()?.try_iter().last()
    }
}

impl Drop for Listener {
    /// Waits for the threads, since a game may unload this library next.
    fn drop(&mut self) {
        self.is_closing.store(true, Ordering::Relaxed);
        self.arrivals = None;
        self.thread.take().into_iter().for_each(|thread| _ = thread.join());
    }
}

impl EditorConnection {
    pub fn hear(&self) -> Result<Option<ToGame>, Disconnected> {
        match self.requests.try_recv() {
            Ok(request) => Ok(Some(request)),
            Err(TryRecvError::Empty) => Ok(None),
            Err(TryRecvError::Disconnected) => Err(Disconnected),
        }
    }

    pub fn tell(&self, news: FromGame) -> Result<(), Disconnected> {
        self.news.try_send(news).map_err(|_| {
            self.disconnect_reason
                .get_or_init(|| "The editor fell too far behind, so the game went on without it.".to_owned());
            Disconnected
        })
    }
}

fn accept_loop(socket: &TcpListener, token: &str, door: &Sender<EditorConnection>, is_closing: &AtomicBool) {
    let mut stay: Option<JoinHandle<()>> = None;
    while !is_closing.load(Ordering::Relaxed) {
        let Ok((stream, _)) = socket.accept() else {
            thread::sleep(GLANCE);
            continue;
        };
        match admit(&stream, token, stay.as_ref()) {
            Ok(()) => {
                let door = door.clone();
                let next = thread::Builder::new().name("mien editor".into()).spawn(move || serve(&stream, &door));
                std::mem::replace(&mut stay, next.ok()).into_iter().for_each(|earlier| _ = earlier.join());
            }
            Err(error) if error.kind() == ErrorKind::InvalidData => part(&stream, error.to_string()),
            Err(_) => {}
        }
    }
    stay.into_iter().for_each(|stay| _ = stay.join());
}

fn admit(stream: &TcpStream, token: &str, stay: Option<&JoinHandle<()>>) -> io::Result<()> {
    stream.set_nonblocking(false)?;
    stream.set_nodelay(true)?;
    stream.set_write_timeout(Some(PATIENCE))?;
    let deadline = Instant::now() + HELLO_WITHIN;
    let hello: Hello = frames::read(DeadlineReader(stream, deadline), HELLO_BYTES)?;
    // A constant-time comparison, so that timing reveals nothing about the token.
    let differences = hello.token.bytes().zip(token.bytes()).fold(0, |bits, (given, own)| bits | (given ^ own));
    if hello.token.len() != token.len() || differences != 0 {
        return Err(faulty("The token is wrong. Pick the game from the list again."));
    }
    if (hello.link, &*hello.mien) != (PROTOCOL, MAKER) {
        let Hello { link, mien, .. } = hello;
        return Err(faulty(format!(
            "The game has Mien {MAKER} (link {PROTOCOL}), and the editor {mien} (link {link}). Use the same version in both."
        )));
    }
    // The thread of an editor that has just disconnected may not have ended yet, so wait a little.
    while stay.is_some_and(|stay| !stay.is_finished()) {
        if Instant::now() >= deadline {
            return Err(faulty("Another editor is attached to this game. Detach it first."));
        }
        thread::sleep(GLANCE);
    }
    stream.set_read_timeout(Some(PATIENCE))
}

fn serve(stream: &TcpStream, door: &Sender<EditorConnection>) {
    let ((heard, requests), (news, told)) = (mpsc::sync_channel(BACKLOG), mpsc::sync_channel(BACKLOG));
    let disconnect_reason = Arc::new(OnceLock::new());
    if door.send(EditorConnection { requests, news, disconnect_reason: disconnect_reason.clone() }).is_err() {
        return;
    }
    thread::scope(|scope| {
        let reader = scope.spawn(|| read_requests(stream, heard, &disconnect_reason));
        let mut codec = Codec::default();
        loop {
            match told.recv_timeout(GLANCE).map(|news| frames::write(stream, &codec.pack_message(news))) {
                Ok(Ok(())) | Err(RecvTimeoutError::Timeout) if reader.is_finished() => break,
                Ok(Ok(())) | Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
                Ok(Err(error)) if error.kind() == ErrorKind::InvalidData => {
                    break drop(disconnect_reason.set(error.to_string()));
                }
                // After a partial write the framing is broken, so no goodbye can be sent.
                Ok(Err(_)) => break drop(stream.shutdown(Shutdown::Both)),
            }
        }
        drop(told);
        let why = disconnect_reason.get_or_init(|| "The game has ended, or has stopped listening.".to_owned());
        _ = frames::write(stream, &FromGameOnWire::Goodbye(why.clone()));
        _ = stream.shutdown(Shutdown::Both);
    });
}

/// Reads the editor's requests. Reloads are compiled on this thread, so that they do not stall the game.
fn read_requests(stream: &TcpStream, heard: SyncSender<ToGame>, disconnect_reason: &OnceLock<String>) {
    let (mut reader, mut codec) = (BufReader::new(stream), Codec::default());
    let error = loop {
        match frames::read::<ToGameOnWire>(&mut reader, MESSAGE_BYTES) {
            Ok(ToGame::StillHere) => {}
            Ok(request) => {
                if heard.send(request.with_input(|line| codec.unpack(line))).is_err() {
                    return;
                }
            }
            Err(error) => break error,
        }
    };
    match error.kind() {
        ErrorKind::InvalidData => _ = disconnect_reason.set(error.to_string()),
        ErrorKind::WouldBlock | ErrorKind::TimedOut => {
            _ = disconnect_reason.set(format!(
                "The editor was silent for {} seconds, so the game went on without it.",
                PATIENCE.as_secs()
            ));
        }
        _ => {}
    }
}

/// Sends a goodbye and drains the socket. Closing with unread bytes would reset the connection, and could lose the
/// message.
fn part(stream: &TcpStream, why: String) {
    _ = frames::write(stream, &FromGameOnWire::Goodbye(why));
    _ = stream.shutdown(Shutdown::Write);
    _ = io::copy(&mut DeadlineReader(stream, Instant::now() + 4 * GLANCE), &mut io::sink());
}
