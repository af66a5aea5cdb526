//! Other tools' files: diagrams, personality tables and sheets of lines, and the layout of imported graphs. No game links it.
//!
//! This crate is internal to Mien, and may change in any release. Games use `mien_model::host`.

pub mod diagrams;
pub mod layout;
pub mod lines;
pub mod table;
