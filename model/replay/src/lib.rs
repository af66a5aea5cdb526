//! A run's past: its inputs and events, recordings, breakpoints, and the link that carries them from a game.
//!
//! This crate is internal to Mien, and may change in any release. Games use `mien_model::host`.

pub mod breakpoint;
pub mod history;
pub mod link;
pub mod part;
pub mod recording;
