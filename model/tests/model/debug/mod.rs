//! Going back in time, and asking why.

mod branches;
mod breakpoints;
mod explanations;
mod recorded_casts;
mod recordings;
mod seeking;
pub mod support;
