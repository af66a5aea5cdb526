//! A carriage, to and from a saved game.

use glam::Vec3;

use super::easing::{Eased, sane};
use super::gaze::Gaze;
use super::layers::{Holder, Layer, Layers};
use super::walk::Walk;
use super::{Carriage, Library};
use crate::saved::{self, LATEST};

impl Carriage {
    pub(crate) fn saved(&self, library: &Library) -> saved::Carriage {
        let Self { layers, walk, gaze, life, seated, talking } = self;
        let pair = |eased: Eased| [eased.value, eased.ahead];
        let motion = |layer: &Layer| saved::Motion {
            name: library.name(layer.motion).clone(),
            weight: pair(layer.weight),
            time_s: layer.time_s,
            arm_holds: layer.holds,
        };
        saved::Carriage {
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
            age: life.age,
        }
    }

    pub(crate) fn restore(&mut self, saved: &saved::Carriage, library: &Library) {
        let within = |pair: saved::Eased, least: f32, most: f32| {
            let [value, ahead] = pair.map(|number| number.clamp(least, most));
            Eased { value, ahead }
        };
        let angle = |pair| within(pair, -360.0, 360.0);
        let layer = |motion: &saved::Motion| {
            let id = library.id(&motion.name)?;
            Some(Layer {
                motion: id,
                wanted: 0.0,
                weight: within(motion.weight, 0.0, 1.0),
                time_s: sane(motion.time_s, library[id].length_s()),
                holds: motion.arm_holds.map(|hold| sane(hold, 1.0)),
            })
        };
        self.layers = Layers {
            layers: saved.motions.iter().filter_map(layer).collect(),
            holders: saved
                .arm_holders
                .each_ref()
                .map(|name| name.as_ref().and_then(|name| library.id(name)).map(Holder::of).unwrap_or_default()),
        };
        self.walk = Walk {
            phase: sane(saved.stride_phase, 1.0),
            speed_m_per_s: within(saved.speed_m_per_s, 0.0, 100.0),
            under_way: sane(saved.walking, 1.0),
        };
        self.gaze = Gaze {
            attending: within(saved.attending, 0.0, 1.0),
            bearing: angle(saved.bearing_deg),
            side: within(saved.side, -1.0, 1.0),
            turns_right: saved.turns_right,
            head: saved.head_deg.map(angle),
            look_at_m: saved.look_at_m.map(Vec3::from).filter(|point_m| point_m.length_squared().is_finite()),
        };
        (self.seated, self.talking) = (sane(saved.seated, 1.0), sane(saved.talking, 1.0));
        self.life.age = saved.age.min(LATEST);
    }
}
