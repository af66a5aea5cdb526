use crate::controller::Signals;
use crate::ids::PersonId;

/// The character's controller, as it runs toward one other.
#[derive(Clone, Debug)]
pub(super) struct Regard {
    pub other: Option<PersonId>,
    /// They are more than a passer-by.
    pub is_interaction: bool,
    pub signals: Signals,
    /// The share of time to spend looking at them.
    pub gaze_share: f64,
    /// The seconds of looking that are due to them: while talking, while they talk, and otherwise.
    pub owed_s: [f64; 3],
}

impl Regard {
    pub fn new(other: Option<PersonId>, is_interaction: bool, signals: Signals) -> Self {
        Self { other, is_interaction, signals, gaze_share: 0.0, owed_s: [0.0; 3] }
    }
}
