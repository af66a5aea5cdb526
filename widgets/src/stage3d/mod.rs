//! The scene in three dimensions.

#![allow(dead_code, reason = "the scenery will use the rest")]

mod camera;
mod chance;
mod figure;
mod frame;
mod gpu;
mod mesh;
mod studio;

pub use figure::{JOINTS_AT_REST_M, Pose};
pub use gpu::{can_draw, install};
pub use studio::{TALKING_DISTANCE_M, show_figures};
