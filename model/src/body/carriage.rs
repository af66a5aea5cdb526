use glam::{Vec3, vec3};

use super::{Library, Pose};
use crate::ids::MotionId;

pub const HALO_POINTS: u8 = 6;

/// What a body is told in one tick. Points are in the figure's own space.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cues<'a> {
    /// The controller's postures and gestures, each with its weight from 0 to 1.
    pub weights: &'a [(MotionId, f32)],
    /// The animation of the behaviour under way.
    pub animation: Option<MotionId>,
    /// Whether the step under way is `play`.
    pub is_playing: bool,
    pub animation_speed: f32,
    pub speed_m_per_s: f32,
    pub is_seated: bool,
    pub is_talking: bool,
    /// The eyes of the one to whom the head and the postures are turned.
    pub attend_to_m: Option<Vec3>,
    /// Where the eyes go: someone's eyes, or a halo point.
    pub look_at_m: Option<Vec3>,
}

/// What a body keeps from tick to tick, so that it moves smoothly.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Carriage {}

impl Carriage {
    /// `quirk` sets one person's rhythms apart from another's.
    pub fn new(_quirk: u64) -> Self {
        Self {}
    }

    /// Lets one tick pass.
    pub fn advance(&mut self, _cues: &Cues<'_>, _library: &Library) {}

    /// Takes the cues at once, with no time passing.
    pub fn settle(&mut self, _cues: &Cues<'_>, _library: &Library) {}

    /// Carries its ids across a reload.
    pub fn migrate(&mut self, _new_id: impl Fn(MotionId) -> Option<MotionId>) {}

    pub fn pose(&self, _library: &Library) -> Pose {
        Pose::default()
    }
}

/// One of the points beside a head at which averted eyes rest.
pub fn halo_point(eyes_m: Vec3, index: u8) -> Vec3 {
    eyes_m + vec3(if index.is_multiple_of(2) { 0.5 } else { -0.5 }, -0.2, 0.0)
}
