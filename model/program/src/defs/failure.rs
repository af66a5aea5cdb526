use serde::{Deserialize, Serialize};

/// Why a step could not be done.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FailureReason {
    NoTarget,
    NoPlace,
    NoRoute,
    NoSeat,
    TooSlow,
    Game,
    NothingFits,
    NoRoom,
    NoTurn,
}

impl FailureReason {
    /// Each reason with its name, and with what follows "it failed, because".
    pub const ALL: [(Self, &str, &str); 9] = [
        (Self::NoTarget, "no_target", "there was no person or place to go to"),
        (Self::NoPlace, "no_place", "the scenario has no such place"),
        (Self::NoRoute, "no_route", "there was no way to get there"),
        (Self::NoSeat, "no_seat", "there was no free seat within reach"),
        (Self::TooSlow, "too_slow", "the walk took far longer than it should"),
        (Self::Game, "game", "the game said that it could not be done"),
        (Self::NothingFits, "nothing_fits", "there was nobody and nothing to pick"),
        (Self::NoRoom, "no_room", "there was no room left to reserve"),
        (Self::NoTurn, "no_turn", "its turn did not come in time"),
    ];

    pub fn word(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    pub fn phrase(self) -> &'static str {
        Self::ALL[self as usize].2
    }
}
