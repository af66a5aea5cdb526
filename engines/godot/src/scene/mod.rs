//! The Godot nodes that make up a character. Positions here are in metres, in 2D too: x east, y up and z south.

pub mod animator;
pub mod body;
pub mod navigator;
pub mod space;
