use mien_base::ids::PersonId;
use mien_program::defs::controller::Signals;

/// The state of a character's controller and gaze toward one other person.
#[derive(Clone, Debug)]
pub(super) struct PartnerState {
    pub other: Option<PersonId>,
    /// True for a conversation partner or a behaviour's target, and false for a passer-by.
    pub is_interaction: bool,
    pub signals: Signals,
    /// The share of time to spend looking at them.
    pub gaze_share: f64,
    /// How many seconds the gaze is behind `gaze_share`, counted separately for three cases: while this character
    /// talks, while the other talks, and otherwise.
    pub owed_s: [f64; 3],
}

impl PartnerState {
    pub fn new(other: Option<PersonId>, is_interaction: bool, signals: Signals) -> Self {
        Self { other, is_interaction, signals, gaze_share: 0.0, owed_s: [0.0; 3] }
    }

    /// Keeps the controller's values, so that the posture does not jump.
    pub fn turn_to(&mut self, other: Option<PersonId>, is_interaction: bool) {
        if other != self.other {
            (self.other, self.gaze_share, self.owed_s) = (other, 0.0, [0.0; 3]);
        }
        self.is_interaction = is_interaction;
    }
}
