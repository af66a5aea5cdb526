use glam::vec3;
use smallvec::SmallVec;

use super::easing::{Eased, hump, ramp, sane, smooth};
use super::walk::Walk;
use super::{Cues, Dial, Gait, Joint, Library, Motion, Shape};
use crate::format::Plays;
use crate::ids::{Id, MotionId};

const POSTURE_CHANGE_S: f32 = 0.9;
const GESTURE_CHANGE_S: f32 = 0.35;
const ARM_CHANGE_S: f32 = 0.6;
/// A motion with less than this weight cannot own an arm.
const LEAST_CLAIM: f32 = 0.12;
/// A bonus for an arm's current owner, so that motions of similar weight do not swap the arm back and forth.
const POSSESSION: f32 = 0.05;

/// The postures and gestures that are showing, or fading.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Layers {
    pub layers: SmallVec<[Layer; 12]>,
    /// The motion that owns each arm.
    pub holders: [Holder; 2],
}

/// A motion's index plus 1, or 0 for none. With an `Option`, optimised code compares the uninitialised payload, and
/// valgrind reports that to games on every tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Holder(u32);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Layer {
    pub motion: MotionId,
    pub wanted: f32,
    pub weight: Eased,
    pub time_s: f32,
    /// How far each arm has blended into this layer's pose, from 0 to 1.
    pub holds: [f32; 2],
}

/// All layers blended together.
pub(super) struct Blend {
    pub shape: Shape,
    /// For each arm, the share from 0 to 1 that no motion owns.
    pub free_arms: [f32; 2],
}

impl Holder {
    pub fn of(motion: MotionId) -> Self {
        Self(motion.0 + 1)
    }

    pub fn motion(self) -> Option<MotionId> {
        self.0.checked_sub(1).map(MotionId)
    }
}

impl Layers {
    /// Advances the weights by `step_s`, and the gestures' playback by `played_s`.
    pub fn follow(&mut self, cues: &Cues<'_>, library: &Library, step_s: f32, played_s: f32) {
        self.layers.iter_mut().for_each(|layer| layer.wanted = 0.0);
        let mut claims = [(LEAST_CLAIM - f32::EPSILON, Holder::default()); 2];
        for &(id, weight) in cues.weights.iter().filter(|(_, weight)| *weight > 0.0) {
            let Some(motion) = self.want(id, weight, cues, library) else { continue };
            // While walking, postures release the arms so that they can swing.
            for arm in (0..2).filter(|&arm| motion.takes[arm] && (motion.is_gesture || !cues.is_walking())) {
                let claim = weight.min(1.0) + if self.holders[arm] == Holder::of(id) { POSSESSION } else { 0.0 };
                if claim > claims[arm].0 {
                    claims[arm] = (claim, Holder::of(id));
                }
            }
        }
        self.holders = claims.map(|(_, holder)| holder);
        if let Some(motion) = cues.animation.and_then(|id| self.want(id, 1.0, cues, library)) {
            for arm in (0..2).filter(|&arm| motion.takes[arm] || motion.moves[arm]) {
                self.holders[arm] = cues.animation.filter(|_| motion.takes[arm]).map(Holder::of).unwrap_or_default();
            }
        }

        let holders = self.holders;
        self.layers.retain(|layer| {
            let Some(motion) = find(library, layer.motion) else { return false };
            let change_s = if motion.is_gesture { GESTURE_CHANGE_S } else { POSTURE_CHANGE_S };
            layer.weight.follow(layer.wanted, change_s, step_s);
            layer.time_s = motion.wrapped_s(layer.time_s + played_s);
            for (hold, holder) in layer.holds.iter_mut().zip(holders) {
                ramp(hold, holder == Holder::of(layer.motion), step_s / ARM_CHANGE_S);
            }
            layer.weight.value > 0.0 || layer.holds != [0.0; 2]
        });
    }

    /// Sets a motion's target weight and returns the motion, unless its `plays` setting rules it out now.
    fn want<'l>(&mut self, id: MotionId, weight: f32, cues: &Cues<'_>, library: &'l Library) -> Option<&'l Motion> {
        let motion = find(library, id).filter(|motion| match motion.plays {
            Plays::Still => !cues.is_walking(),
            Plays::Talking => cues.is_talking || cues.is_playing && cues.animation == Some(id),
            Plays::Walking => cues.is_stepping(),
            Plays::Always => true,
        })?;
        let wanted = sane(weight, 1.0);
        match self.layers.iter_mut().find(|layer| layer.motion == id) {
            Some(layer) => layer.wanted = layer.wanted.max(wanted),
            None => self.layers.push(Layer { motion: id, wanted, ..Layer::default() }),
        }
        Some(motion)
    }

    pub fn seek(&mut self, time_s: f32) {
        self.layers.iter_mut().for_each(|layer| layer.time_s = time_s);
    }

    pub fn migrate(&mut self, new_id: impl Fn(MotionId) -> Option<MotionId>) {
        self.holders = self.holders.map(|holder| holder.motion().and_then(&new_id).map(Holder::of).unwrap_or_default());
        self.layers.retain(|layer| new_id(layer.motion).map(|id| layer.motion = id).is_some());
    }

    fn with_motions<'a>(&'a self, library: &'a Library) -> impl Iterator<Item = (&'a Layer, &'a Motion)> {
        self.layers.iter().filter_map(|layer| Some((layer, find(library, layer.motion)?)))
    }

    pub fn gait(&self, library: &Library) -> Gait {
        let gaits = self.with_motions(library).filter(|(_, motion)| motion.plays == Plays::Walking);
        gaits.fold(Gait::PLAIN, |gait, (layer, motion)| gait.lerp(motion.gait, layer.weight.value))
    }

    /// Postures are a weighted sum, normalised for any parameter whose weights exceed 1. Gestures are summed in the
    /// same way and added on top. An owned arm follows its owner alone.
    pub fn blend(&self, library: &Library, walk: &Walk) -> Blend {
        let (legs_in_use, arms_in_use) = (walk.share(), walk.brisk_share());
        let mut sums: [(Shape, Shape); 2] = Default::default();
        let (mut held, mut holds) = (Shape::default(), [0.0_f32; 2]);
        let mut passing = [0.0_f32; 2];
        for (layer, motion) in self.with_motions(library) {
            let time_s = if motion.plays == Plays::Walking { walk.phase * motion.length_s() } else { layer.time_s };
            let (shape, hold) = (motion.shape_at(time_s), layer.holds.map(smooth));
            let (sum, asked) = &mut sums[usize::from(motion.is_gesture)];
            for &dial in motion.dials.iter() {
                match dial.arm().map(|arm| arm as usize).filter(|&arm| motion.takes[arm]) {
                    Some(arm) => held[dial] += hold[arm] * shape[dial],
                    None => {
                        let weight = match dial.arm() {
                            _ if motion.is_gesture => layer.weight.value,
                            Some(_) => layer.weight.value * (1.0 - arms_in_use),
                            None if dial.is_stance() => layer.weight.value * (1.0 - legs_in_use),
                            None => layer.weight.value,
                        };
                        sum[dial] += weight * shape[dial];
                        asked[dial] += weight;
                    }
                }
            }
            for arm in 0..2 {
                holds[arm] += hold[arm];
                passing[arm] = passing[arm].max(hump(hold[arm]));
            }
        }

        let free_arms = holds.map(|hold| (1.0 - hold).max(0.0));
        let mut shape = Shape::default();
        for dial in Dial::all() {
            let summed: f32 = sums.iter().map(|(sum, asked)| sum[dial] / asked[dial].max(1.0)).sum();
            shape[dial] = match dial.arm() {
                Some(arm) => summed * free_arms[arm as usize] + held[dial] / holds[arm as usize].max(1.0),
                None => summed,
            };
        }
        // Moves the arms outward while they change owner, since a straight blend can pass through the belly.
        for (arm, passing) in [Joint::LeftArm, Joint::RightArm].into_iter().zip(passing) {
            shape.add(arm, vec3(12.0, 3.0, 14.0) * passing);
        }
        Blend { shape, free_arms }
    }
}

fn find(library: &Library, id: MotionId) -> Option<&Motion> {
    (id.index() < library.len()).then(|| &library[id])
}
