//! Bodies: a skeleton, the postures and gestures that move it, and the pose that they blend to.

mod carriage;
mod dial;
mod easing;
mod feet;
mod gaze;
mod layers;
mod legs;
mod library;
mod life;
mod motion;
mod pose;
mod saving;
mod shape;
mod walk;

pub use carriage::{Carriage, Cues};
pub use dial::{Axis, Dial};
pub use feet::Feet;
pub use gaze::{EYES_IN_HEAD_M, HALO_POINTS, halo_point};
pub use library::{Library, animation_named};
pub use motion::{KeyFrame, Motion};
pub use pose::{Expression, Pose};
pub use saving::SavedAnimation;
pub use shape::Shape;
pub use walk::Gait;

pub use crate::skeleton::{Joint, eye_height_m};
