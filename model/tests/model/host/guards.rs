//! Who may attach, and what a game does about an editor that misbehaves. Each test talks only to a game of its own.

use std::io::{Read, Write};
use std::net::TcpStream;

use mien_model::host::Game;
use mien_replay::link::Listing;
use mien_testing::Files;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::support::{TICK_S, Town, eventually};

pub fn listening() -> (Game, Listing, TempDir) {
    let ((_, mut game), folder) = (Town::new(&Files::shipped("square"), 1, 3), tempfile::tempdir().unwrap());
    game.listen_in("Town", &folder.path().join("games")).unwrap();
    (game, Listing::all(&folder.path().join("games")).remove(0), folder)
}

pub fn send(stream: &mut TcpStream, message: &Value) {
    stream.write_all(&framed(&message.to_string())).unwrap();
}

pub fn framed(text: &str) -> Vec<u8> {
    [&(text.len() as u32).to_be_bytes(), text.as_bytes()].concat()
}

fn hello(listing: &Listing) -> Value {
    json!({"link": 1, "mien": env!("CARGO_PKG_VERSION"), "token": listing.token})
}

fn connected(listing: &Listing) -> TcpStream {
    TcpStream::connect(("127.0.0.1", listing.port)).unwrap()
}

pub fn attached(game: &mut Game, listing: &Listing) -> TcpStream {
    let mut stream = connected(listing);
    send(&mut stream, &hello(listing));
    eventually(|| game.advance(0.0).is_ok() && game.is_attached());
    stream
}

fn goodbye(stream: &mut TcpStream) -> String {
    std::iter::repeat_with(|| receive(stream))
        .find_map(|message| Some(message["goodbye"].as_str()?.to_owned()))
        .unwrap()
}

pub fn receive(stream: &mut TcpStream) -> Value {
    let mut length = [0; 4];
    stream.read_exact(&mut length).unwrap();
    serde_json::from_reader(stream.take(u32::from_be_bytes(length).into())).unwrap()
}

#[test]
fn a_wrong_token_or_version_or_an_oversized_hello_is_refused_with_the_reason() {
    let (mut game, listing, _folder) = listening();
    let with = |key: &str, value: Value| {
        let mut hello = hello(&listing);
        hello[key] = value;
        hello
    };
    let cases = [
        (with("token", json!("0".repeat(64))), "The token is wrong"),
        (with("token", json!("")), "The token is wrong"),
        (with("link", json!(2)), "(link 2). Use the same version in both"),
        (with("mien", json!("9.9.9")), "the editor 9.9.9"),
        (with("padding", json!("x".repeat(5000))), "is over the limit of 4096 bytes"),
        (json!("pause"), "makes no sense"),
    ];
    for (message, words) in cases {
        let mut stream = connected(&listing);
        send(&mut stream, &message);
        let why = goodbye(&mut stream);
        assert!(why.contains(words), "{why}");
        assert_eq!((game.advance(TICK_S), game.is_attached()), (Ok(1), false));
    }
}

#[test]
fn an_oversized_message_ends_the_stay_with_the_reason() {
    let (mut game, listing, _folder) = listening();
    let mut stream = attached(&mut game, &listing);
    stream.write_all(&u32::MAX.to_be_bytes()).unwrap();
    assert_eq!(goodbye(&mut stream), "A message of 4294967295 bytes is over the limit of 268435456 bytes.");
    eventually(|| game.advance(0.0).is_ok() && !game.is_attached());
}

#[test]
fn a_game_carries_on_when_the_editor_that_paused_it_falls_silent() {
    let (mut game, listing, _folder) = listening();
    let mut stream = attached(&mut game, &listing);
    send(&mut stream, &json!("pause"));
    eventually(|| game.advance(TICK_S) == Ok(0));
    let mut second = connected(&listing);
    send(&mut second, &hello(&listing));
    send(&mut stream, &json!("still_here"));
    assert!(goodbye(&mut second).starts_with("Another editor is attached"));

    eventually(|| game.advance(TICK_S) == Ok(1));
    assert!(goodbye(&mut stream).starts_with("The editor was silent for 3 seconds"));
    attached(&mut game, &listing);
}

#[test]
fn a_game_is_listed_only_while_it_listens() {
    let (mut game, _, folder) = listening();
    let games = folder.path().join("games");
    let file = games.read_dir().unwrap().next().unwrap().unwrap().path();
    // As a crash would leave it: there, and not locked.
    std::fs::copy(&file, games.join("crashed.game")).unwrap();
    assert_eq!((Listing::all(&games).len(), games.read_dir().unwrap().count()), (1, 1));
    game.stop_listening();
    assert_eq!(games.read_dir().unwrap().count(), 0);
}

#[cfg(target_os = "linux")]
#[test]
fn the_port_is_on_loopback_and_the_token_is_for_this_user_alone() {
    use std::os::unix::fs::PermissionsExt;
    let (_game, listing, folder) = listening();
    let games = folder.path().join("games");
    let file = games.read_dir().unwrap().next().unwrap().unwrap().path();
    assert_eq!([games, file].map(|path| path.metadata().unwrap().permissions().mode() & 0o777), [0o700, 0o600]);
    let sockets = std::fs::read_to_string("/proc/net/tcp").unwrap();
    assert!(sockets.contains(&format!(" 0100007F:{:04X} 00000000:0000 0A", listing.port)), "{sockets}");
    assert_ne!(listing.token, listening().1.token);
}
