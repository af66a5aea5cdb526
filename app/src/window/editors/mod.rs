//! The editor of each kind of file, and the analysis that can take its place.

pub mod analysis;
pub mod controller;
pub mod forms;
pub mod graph;
pub mod machine;
mod result_completions;
pub mod watch_field;
