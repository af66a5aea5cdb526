//! Going back in time, and asking why.

mod branches;
mod breakpoints;
mod explanations;
mod map;
mod memory;
mod recorded_casts;
mod recordings;
mod reloads;
mod renames;
mod scenes;
mod seeking;
mod sightings;
pub mod support;
mod values;
