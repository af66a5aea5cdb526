//! Files: reading them, editing them, and what they compile to.

mod controllers;
mod edits;
mod every_kind;
mod expressions;
mod limits;
mod mutations;
mod odds;
mod problems;
mod random_edits;
mod renames;
mod saving;
mod shipped;
pub mod support;
