//! The history of a run: the inputs that reproduce it, and a timeline of what everyone did.

mod input_log;
mod lanes;
mod log;
mod mark;

pub use input_log::{InputLog, LoggedInput};
pub use lanes::{Difference, Lane, Lanes};
pub use log::TickLog;
pub use mark::{Mark, MarkKind};
