//! One tick of a scene: the minds, their world, and the protocol between the two.
//!
//! This crate is internal to Mien, and may change in any release. Games use `mien_model::host`.

pub mod controls;
pub mod host_batch;
pub mod mind;
pub mod protocol;
pub mod saved;
pub mod scene;
pub mod simulation;
pub mod trace;
pub mod world;
