//! Bodies: a skeleton, the postures and gestures that move it, and the pose that they blend to.

mod carriage;
mod motion;
mod pose;
mod skeleton;

pub use carriage::{Carriage, Cues, HALO_POINTS, halo_point};
pub use motion::{Library, Motion};
pub use pose::{Expression, Pose};
pub use skeleton::{Joint, eye_height_m};
