use std::f32::consts::{PI, TAU};

use glam::Vec2;
use mien_base::time::{TICK_S, Tick};

use super::easing::{hump, smooth};

/// A foot takes a step once the body has turned this far from it.
const SLACK_RAD: f32 = 0.17;
/// A foot that lags by more than this pivots in place, since the turn is too quick for its steps.
const MAX_LAG_RAD: f32 = 0.75;
const STEP_S: f32 = 0.24;
const LIFT_M: f32 = 0.035;
/// If the figure has not been drawn for this long, its feet are reset to lie under the body.
const MEMORY: Tick = 15;

/// Keeps the feet planted while a body turns on the spot, and brings them round in steps. Only visible figures need
/// this, so the renderer owns it and it is not part of the simulation.
#[derive(Clone, Copy, Debug, Default)]
pub struct FootPlanter {
    /// The tick of the last update, and the feet's target yaw at that time.
    seen: Option<(Tick, f32)>,
    /// How far each foot is to the left of its target yaw, left foot first.
    lags_rad: [f32; 2],
    /// The foot that is in the air, and how much of its step is done.
    step: Option<(usize, f32)>,
}

/// A foot's offset from where it would be if it turned with the body.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct FootLag {
    pub yaw_rad: f32,
    pub lift_m: f32,
}

impl FootPlanter {
    /// The feet's target is `yaw_rad` to the left of `facing`. `standing` is 0 while the body walks or sits.
    pub(super) fn follow(&mut self, tick: Tick, facing: Vec2, yaw_rad: f32, standing: f32) -> [FootLag; 2] {
        let wanted_rad = yaw_rad - libm::atan2f(facing.y, facing.x);
        match self.seen.filter(|&(then, _)| (then..=then + MEMORY).contains(&tick)) {
            Some((then, before_rad)) => {
                let turned_rad = (wanted_rad - before_rad + PI).rem_euclid(TAU) - PI;
                (then..tick).for_each(|_| self.advance(turned_rad / (tick - then) as f32, standing));
            }
            None => *self = Self::default(),
        }
        self.seen = Some((tick, wanted_rad));
        [0, 1].map(|foot| {
            let done = self.step.filter(|&(lifted, _)| lifted == foot).map_or(0.0, |(_, done)| done);
            FootLag { yaw_rad: self.lags_rad[foot], lift_m: LIFT_M * hump(done) * standing }
        })
    }

    fn advance(&mut self, turned_rad: f32, standing: f32) {
        let most_rad = MAX_LAG_RAD * standing;
        self.lags_rad = self.lags_rad.map(|lag_rad| (lag_rad - turned_rad).clamp(-most_rad, most_rad));
        let [left_rad, right_rad] = self.lags_rad;
        // If both lag equally, the foot on the side of the turn steps first, so that the toes do not cross.
        let leader = if left_rad == right_rad { left_rad > 0.0 } else { right_rad.abs() > left_rad.abs() }.into();
        let wants_step = left_rad.abs().max(right_rad.abs()) > SLACK_RAD;
        if let Some((foot, before)) = self.step.or(wants_step.then_some((leader, 0.0))) {
            let done = before + TICK_S as f32 / STEP_S;
            self.lags_rad[foot] *= (1.0 - smooth(done)) / (1.0 - smooth(before));
            self.step = (done < 1.0).then_some((foot, done));
        }
    }
}
