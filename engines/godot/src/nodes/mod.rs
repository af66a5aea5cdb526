//! The nodes that scripts and the inspector see.

mod arguments;
mod character;
pub mod world;

/// Godot's groups, by which the two kinds of node find each other.
const WORLDS: &str = "_mien_worlds";
const CHARACTERS: &str = "_mien_characters";

pub const POSE_SCRIPT: &str = "res://addons/mien/mien_pose.gd";
