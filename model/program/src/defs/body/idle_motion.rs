use glam::{Vec3, vec3};
use mien_base::random::Rng;
use mien_base::time::{Tick, seconds};

use super::easing::{hump, wave};
use super::{Joint, PoseParam, PoseValues};

/// There is one blink, at a random time, in each period of this length.
const BLINK_EVERY_TICKS: Tick = 110;
const BLINK_TICKS: Tick = 6;

/// The small movements that never stop: breathing, swaying, blinking, and the mouth in speech.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct IdleMotion {
    pub seed: u64,
    pub age: Tick,
}

impl IdleMotion {
    pub fn apply(&self, shape: &mut PoseValues, talking: f32) {
        let mut habits = Rng::new(self.seed, &[]);
        let mut rhythm = |period_s: f64| {
            wave((seconds(self.age) / (period_s * habits.between(0.85, 1.15)) + habits.unit()).fract() as f32)
        };
        let breath = rhythm(4.0);
        shape.add(Joint::Chest, Vec3::NEG_X * 0.8 * breath);
        shape.add(Joint::Neck, Vec3::X * 0.7 * breath);
        for shoulder in [Joint::LeftShoulder, Joint::RightShoulder] {
            shape.add(shoulder, Vec3::Y * 0.9 * breath);
        }

        let sway = 0.7 * rhythm(13.0) + 0.3 * rhythm(5.5);
        shape[PoseParam::ShiftLeft] += 0.018 * sway;
        shape[PoseParam::ShiftForward] += 0.006 * rhythm(7.0);
        shape.add(Joint::Hips, Vec3::NEG_Y * 1.6 * sway);
        shape.add(Joint::Chest, Vec3::Y * 1.8 * sway);
        shape.add(Joint::Head, vec3(rhythm(6.0), rhythm(9.0), 1.5 * rhythm(8.0)));

        let (syllable, stress) = (rhythm(0.23), rhythm(0.9));
        shape[PoseParam::MouthOpen] += talking * (0.3 + 0.22 * syllable + 0.12 * stress).max(0.0);
        shape[PoseParam::BrowsUp] += talking * 0.15 * rhythm(2.3).max(0.0);
        shape.add(Joint::Head, Vec3::X * 1.3 * stress * talking);
        shape[PoseParam::EyesClosed] += self.blink();
    }

    fn blink(&self) -> f32 {
        let (spell, tick) = (self.age / BLINK_EVERY_TICKS, self.age % BLINK_EVERY_TICKS);
        let start =
            Rng::new(self.seed.wrapping_add(spell), &["blink"]).below((BLINK_EVERY_TICKS - BLINK_TICKS) as usize);
        hump((tick as f32 - start as f32) / BLINK_TICKS as f32).max(0.0)
    }
}
