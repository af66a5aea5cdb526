//! Converts an [`AnimationState`] to and from its form in a saved game.
//!
//! A file format: a field may be added with a default, and none may change its meaning.

use glam::Vec3;
use mien_base::ids::Name;
use mien_base::time::{LATEST, Tick};
use serde::{Deserialize, Serialize};

use super::animation_state::HeldInput;
use super::easing::{Eased, clamp_or_zero};
use super::gaze::LookAtState;
use super::layers::{ArmOwner, MotionLayer, MotionLayers};
use super::walk::WalkCycle;
use super::{AnimationState, MotionLibrary};

/// An eased number: its value, and its first smoothing stage.
pub type SavedEased = [f32; 2];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SavedAnimation {
    pub motions: Vec<SavedMotion>,
    pub arm_holders: [Option<Name>; 2],
    pub stride_phase: f32,
    pub speed_m_per_s: SavedEased,
    pub walking: f32,
    pub seated: f32,
    pub talking: f32,
    pub attending: SavedEased,
    pub bearing_deg: SavedEased,
    pub side: SavedEased,
    pub turns_right: bool,
    pub head_deg: [SavedEased; 2],
    pub look_at_m: Option<[f32; 3]>,
    pub age: Tick,
    #[serde(default)]
    pub look_targets: [f32; 4],
    #[serde(default)]
    pub held: HeldInput,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SavedMotion {
    pub name: Name,
    pub weight: SavedEased,
    pub time_s: f32,
    pub arm_holds: [f32; 2],
    #[serde(default)]
    pub wanted: f32,
}

impl AnimationState {
    pub fn saved(&self, library: &MotionLibrary) -> SavedAnimation {
        let Self { layers, walk, gaze, idle_motion, seated, talking, held, .. } = self;
        let pair = |eased: Eased| [eased.value, eased.ahead];
        let motion = |layer: &MotionLayer| SavedMotion {
            name: library.name(layer.motion).clone(),
            weight: pair(layer.weight),
            time_s: layer.time_s,
            arm_holds: layer.holds,
            wanted: layer.wanted,
        };
        SavedAnimation {
            motions: layers.layers.iter().map(motion).collect(),
            arm_holders: layers.holders.map(|holder| holder.motion().map(|id| library.name(id).clone())),
            stride_phase: walk.phase,
            speed_m_per_s: pair(walk.speed_m_per_s),
            walking: walk.under_way,
            seated: *seated,
            talking: *talking,
            attending: pair(gaze.attending),
            bearing_deg: pair(gaze.bearing),
            side: pair(gaze.side),
            turns_right: gaze.turns_right,
            head_deg: gaze.head.map(pair),
            look_at_m: gaze.look_at_m.map(Into::into),
            age: idle_motion.age,
            look_targets: gaze.targets,
            held: *held,
        }
    }

    pub fn restore(&mut self, saved: &SavedAnimation, library: &MotionLibrary) {
        let within = |pair: SavedEased, least: f32, most: f32| {
            let [value, ahead] = pair.map(|number| number.clamp(least, most));
            Eased { value, ahead }
        };
        let angle = |pair| within(pair, -360.0, 360.0);
        let layer = |motion: &SavedMotion| {
            let id = library.id(&motion.name)?;
            Some(MotionLayer {
                motion: id,
                wanted: clamp_or_zero(motion.wanted, 1.0),
                weight: within(motion.weight, 0.0, 1.0),
                time_s: clamp_or_zero(motion.time_s, library[id].length_s()),
                holds: motion.arm_holds.map(|hold| clamp_or_zero(hold, 1.0)),
            })
        };
        self.layers = MotionLayers {
            layers: saved.motions.iter().filter_map(layer).collect(),
            holders: saved
                .arm_holders
                .each_ref()
                .map(|name| name.as_ref().and_then(|name| library.id(name)).map(ArmOwner::of).unwrap_or_default()),
        };
        self.walk = WalkCycle {
            phase: clamp_or_zero(saved.stride_phase, 1.0),
            speed_m_per_s: within(saved.speed_m_per_s, 0.0, 100.0),
            under_way: clamp_or_zero(saved.walking, 1.0),
        };
        self.gaze = LookAtState {
            attending: within(saved.attending, 0.0, 1.0),
            bearing: angle(saved.bearing_deg),
            side: within(saved.side, -1.0, 1.0),
            turns_right: saved.turns_right,
            head: saved.head_deg.map(angle),
            look_at_m: saved.look_at_m.map(Vec3::from).filter(|point_m| point_m.length_squared().is_finite()),
            targets: saved.look_targets.map(|target| target.clamp(-360.0, 360.0)),
        };
        self.held = saved.held;
        (self.seated, self.talking) = (clamp_or_zero(saved.seated, 1.0), clamp_or_zero(saved.talking, 1.0));
        self.idle_motion.age = saved.age.min(LATEST);
    }
}
