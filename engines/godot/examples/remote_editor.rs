//! Stands in for Mien's editor in the add-on's tests. It attaches to the game of the process that is named, and passes on
//! each line of its input: `pause`, `tick` or `run`.

use std::error::Error;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use mien_replay::link::{GameConnection, Listing, ToGame, games_folder};

fn main() -> Result<(), Box<dyn Error>> {
    let process: u32 = std::env::args().nth(1).ok_or("Usage: remote_editor PROCESS")?.parse()?;
    let games = Listing::all(&games_folder().ok_or("There is no folder of games.")?);
    let game = games.iter().find(|game| game.process == process).ok_or("That game is not listening.")?;
    let (connection, _) = GameConnection::open(game, || true)?;

    let (send, lines) = mpsc::channel();
    std::thread::spawn(move || std::io::stdin().lines().map_while(Result::ok).try_for_each(|line| send.send(line)));
    loop {
        // A game lets go of an editor that does not read.
        while connection.hear().is_some() {}
        match lines.recv_timeout(Duration::from_millis(2)).as_deref() {
            Ok("pause") => connection.ask(ToGame::Pause),
            Ok("tick") => connection.ask(ToGame::Tick),
            Ok("run") => connection.ask(ToGame::Run),
            Ok(other) => return Err(format!("Unknown request {other}.").into()),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
        }
    }
}
