//! Going back in time, and asking why.

mod branches;
mod breakpoints;
mod explanations;
mod memory;
mod recorded_casts;
mod recordings;
mod reloads;
mod seeking;
pub mod support;
