//! The link between a game and an editor on the same machine.
//!
//! The game sends its state once, and then the inputs of each tick. From those the editor runs its own copy of the minds,
//! so it can go back and explain without asking the game. Sockets and JSON stay on the link's own threads.

mod connection;
mod frames;
mod listener;
mod listing;
mod messages;

use std::time::Duration;

pub use connection::{GameConnection, GameStart};
pub use listener::{EditorConnection, Listener};
pub use listing::{Listing, games_folder};
pub use messages::{FromGame, ToGame};

/// How often an editor sends a keep-alive.
const HEARTBEAT: Duration = Duration::from_millis(250);
/// A game disconnects an editor that has not sent, or not read, for this long.
pub const PATIENCE: Duration = Duration::from_secs(3);
/// How many messages may wait at either end: ten seconds of ticks.
const BACKLOG: usize = 300;

/// The other end has left, or has fallen too far behind.
#[derive(Debug)]
pub struct Disconnected;
