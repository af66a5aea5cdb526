use mien_base::ids::{PersonId, ProfileId};

/// What a person wants to do in conversation on this tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct TalkIntent {
    pub with: Option<PersonId>,
    /// Whether they are saying a line of their own, which makes them the speaker at once.
    pub is_saying: bool,
    pub takes_turns: bool,
    pub profile: Option<ProfileId>,
    pub talkativeness: f64,
    pub turn_length_s: f64,
}
