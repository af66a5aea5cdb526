//! Characters in a game that owns the world.

mod actions;
mod attaching;
mod control;
mod flights;
pub mod guards;
mod patches;
mod playing;
mod roster;
mod saving;
mod senses;
mod streaming;
pub mod support;
