//! The history of a run: the inputs that reproduce it, and a timeline of what everyone did.

mod lanes;
mod log;
mod mark;
mod script;

pub use lanes::{Difference, Lane, Lanes};
pub use log::Log;
pub use mark::{Mark, MarkKind};
pub use script::{Cue, Script};
