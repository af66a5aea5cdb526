//! All that passes between minds and a world. Each tick the world sends a report, and gets intents back.

mod intent;
mod party;
mod report;
mod stimulus;

pub use intent::{Action, Company, Field, Gait, Intent, Order};
pub use party::Party;
pub(crate) use report::USUAL_SIGHTINGS;
pub use report::{FailureReason, Happening, Outcome, Percept, Report, Sighting};
pub use stimulus::{Errand, Stimulus};
