//! Characters in a game that owns the world.

mod attaching;
mod flights;
pub mod guards;
mod playing;
mod roster;
mod saving;
pub mod support;
