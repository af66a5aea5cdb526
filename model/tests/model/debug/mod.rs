//! Going back in time, and asking why.

mod branches;
mod breakpoints;
mod explanations;
mod recordings;
mod seeking;
pub mod support;
