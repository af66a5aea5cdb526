//! What is kept of a run beside its state: the inputs that made it, and marks of what everyone did.

mod lanes;
mod log;
mod mark;
mod script;

pub use lanes::{Difference, Lane, Lanes};
pub use log::Log;
pub use mark::{Mark, MarkKind};
pub use script::{Cue, Script};
