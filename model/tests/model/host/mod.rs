//! Characters in a game that owns the world.

mod attaching;
mod flights;
mod guards;
mod playing;
mod saving;
mod support;
