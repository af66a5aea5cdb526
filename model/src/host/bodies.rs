//! Body language, as weights for a game's own animations or as a whole pose.

use mien_base::time::TICK_S;
use mien_program::defs::body::{FacialExpression, Joint, SkeletonPose};

use super::{Character, Error, Game};

/// A joint of the skeleton, which is 1.72 m tall. In its own space, +x is to its left, +y is up, and +z is ahead. At rest
/// no joint is turned, and the arms and legs hang straight down.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bone {
    /// Such as `left_forearm`.
    pub name: &'static str,
    /// Its name in the standard humanoid of VRM, Godot and Unity, such as `LeftLowerArm`.
    pub humanoid: &'static str,
    /// Its parent's place in the [`skeleton`], which is earlier than its own.
    pub parent: Option<usize>,
    /// From its parent or, for the hips, from the ground.
    pub offset_m: [f32; 3],
}

/// A body at one moment, in its own space.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pose {
    /// For each joint of the [`skeleton`], its turn against its parent, as a quaternion: x, y, z, w.
    pub rotations: Vec<[f32; 4]>,
    /// How far the hips are from their place at rest.
    pub shift_m: [f32; 3],
    /// How far the eyes are turned in the head: to the figure's left, and up.
    pub eyes_rad: [f32; 2],
    /// From an open hand at 0 to a fist at 1: the left, then the right.
    pub grips: [f32; 2],
    /// Its expression.
    pub face: Face,
}

/// The expression of a [`Pose`]. Each part is from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Face {
    /// The corners of the mouth up.
    pub smile: f32,
    /// Brows down and together, and the corners of the mouth down.
    pub frown: f32,
    /// Brows raised.
    pub brows_up: f32,
    /// It moves with speech.
    pub mouth_open: f32,
    /// It includes blinking.
    pub eyes_closed: f32,
}

/// The joints that a [`Pose`] turns. Later versions may add more at the end.
pub fn skeleton() -> impl ExactSizeIterator<Item = Bone> {
    Joint::TABLE.into_iter().map(|(joint, name, parent, offset_m)| Bone {
        name,
        humanoid: joint.humanoid_name(),
        parent: parent.map(|parent| parent as usize),
        offset_m: offset_m.into(),
    })
}

impl Game {
    /// The outputs of someone's controller, by name: each posture's and gesture's weight, and any of the project's own.
    pub fn weights(&self, character: Character) -> Result<impl Iterator<Item = (&str, f64)>, Error> {
        let running = self.person(character)?.and_then(|person| {
            Some((self.simulation.scene().controller(person)?, self.simulation.minds().signals(person).0))
        });
        Ok(running.into_iter().flat_map(|(controller, signals)| {
            controller.outputs.iter().map(|output| (&*output.name, signals.of(output.value)))
        }))
    }

    /// Someone's whole body, with postures, gestures, walking and gaze blended. It is worked out when asked, so ask only
    /// for those in view.
    pub fn pose(&self, character: Character) -> Result<Pose, Error> {
        let library = &self.simulation.scene().program.motions;
        let posed = self.person(character)?.map(|person| self.simulation.minds().animation_state(person).pose(library));
        Ok(Pose::of(posed.unwrap_or_default()))
    }

    /// Like [`pose`](Self::pose), but as of the frame's own moment between two ticks, for a game that draws more than 30
    /// frames a second. It takes twice as long.
    pub fn smooth_pose(&self, character: Character) -> Result<Pose, Error> {
        let Some(person) = self.person(character)?.filter(|_| self.leftover_s > 0.0) else {
            return self.pose(character);
        };
        let (minds, library) = (self.simulation.minds(), &self.simulation.scene().program.motions);
        let states = [minds.animation_state(person), minds.next_animation_state(person, self.simulation.report())];
        let [last, next] = states.map(|state| state.pose(library));
        Ok(Pose::of(last.blended(&next, (self.leftover_s / TICK_S) as f32)))
    }
}

impl Pose {
    fn of(SkeletonPose { rotations, shift_m, expression, eyes_rad }: SkeletonPose) -> Self {
        let FacialExpression { smile, frown, brows_up, mouth_open, eyes_closed, left_grip, right_grip } = expression;
        Self {
            rotations: rotations.map(Into::into).into(),
            shift_m: shift_m.into(),
            eyes_rad: eyes_rad.into(),
            grips: [left_grip, right_grip],
            face: Face { smile, frown, brows_up, mouth_open, eyes_closed },
        }
    }
}
