//! Other tools' files: diagrams and personality tables, and the layout of imported graphs. No game links it.
//!
//! This crate is internal to Mien, and may change in any release. Games use `mien_model::host`.

pub mod diagrams;
pub mod layout;
pub mod table;
