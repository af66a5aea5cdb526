use crate::ids::{PersonId, ProfileId};

/// What someone is doing by way of talk.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Stance {
    pub with: Option<PersonId>,
    /// A line of their own takes the floor at once.
    pub is_saying: bool,
    pub takes_turns: bool,
    pub profile: Option<ProfileId>,
    pub talkativeness: f64,
    pub turn_length_s: f64,
}
