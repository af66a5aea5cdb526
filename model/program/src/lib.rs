//! A project's files, and the program that they compile to.
//!
//! `files` is what is on disk, `defs` is what a simulation runs, and `compile` turns the first into the second.
//!
//! This crate is internal to Mien, and may change in any release. Games use `mien_model::host`.

pub mod chain;
pub mod compile;
pub mod defs;
pub mod files;
