//! Going back in time, and asking why.

mod branches;
mod breakpoints;
mod explanations;
mod map;
mod memory;
mod recorded_casts;
mod recordings;
mod reloads;
mod scenes;
mod seeking;
pub mod support;
mod values;
