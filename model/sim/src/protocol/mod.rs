//! All that passes between minds and a world. Each tick the world sends a report, and gets intents back.

pub mod host_input;
mod intent;
mod party;
mod report;
mod stimulus;

pub use intent::{BodyAction, BodyOrder, ConversationSpacing, Intent, SenseCone, WalkSettings};
pub use party::Party;
pub(crate) use report::TYPICAL_SIGHTINGS;
pub use report::{FailureReason, OrderOutcome, Percept, SensedPerson, WorldEvent, WorldReport};
pub use stimulus::{Instruction, Stimulus};
