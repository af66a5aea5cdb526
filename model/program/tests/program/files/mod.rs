//! Files: reading them, editing them, and what they compile to.

mod contract;
mod controllers;
mod edits;
mod every_kind;
mod expressions;
mod limits;
mod problems;
mod random_edits;
mod renames;
mod saving;
mod scenes;
mod shipped;
