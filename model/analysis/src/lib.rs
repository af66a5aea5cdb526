//! What a machine or a scene is likely to do, and the weights that make it do what is wanted. No game links it.
//!
//! This crate is internal to Mien, and may change in any release. Games use `mien_model::host`.

pub mod batch;
pub mod expect;
pub mod forecasts;
pub mod odds;
pub mod scenes;
pub mod stay;
pub mod suite;
pub mod tune;
