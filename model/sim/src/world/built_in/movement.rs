//! Carries out a body's task. Between two decisions it only coasts.

use glam::{DVec2, Vec2};
use mien_base::ids::Id;
use mien_base::time::{TICK_S, TICKS_PER_SECOND, Tick};

use super::agent::{AgentTick, Request, Task};
use super::crowd::{Motion, Stance};
use crate::protocol::{ConversationSpacing, FailureReason, OrderOutcome};
use crate::world::body::{Body, BodyTask};

/// How much of someone comes or goes in a tick, for a door that can be seen.
pub(super) const FADE: f32 = 1.0 / 16.0;
/// The cosine and sine of the most that a body turns in a tick: 12 degrees.
const TURN_PER_TICK: DVec2 = DVec2::new(0.978_147_600_733_805_7, 0.207_911_690_817_759_34);
/// The share of a small turn that a walker makes in a tick, which hides that its course changes in steps.
const TURN_EASING: f64 = 0.35;
/// The tangent of a turn that is too small to need easing.
const UNSEEN_TURN: f64 = 0.03;
/// A stride much shorter than this is a sidestep: the walker goes on facing where they are heading.
const SIDESTEP_M: f64 = 0.7 * TICK_S;
/// A step fails after a moment, so that one which always fails is not retried in every tick.
const HESITATION: Tick = TICKS_PER_SECOND / 2;
/// How often someone who faces a person at rest checks that they still do.
const GLANCE: Tick = 4;
/// Two people who lean in and gesture would touch if they stepped nearer than this.
const GESTURE_ROOM_M: f64 = 1.05;
/// The farthest that someone steps toward their company or back, and how fast.
const STEP_M: f64 = 0.4;
const STEP_M_PER_S: f64 = 0.35;

impl AgentTick<'_> {
    /// Decides how the body moves in this tick, and for how long it can go on like that.
    pub fn decide(&mut self) {
        let last_stride_m = std::mem::take(&mut self.motion.stride_m).as_dvec2();
        self.motion.coasting = u8::MAX;
        if !self.fade() {
            return;
        }
        if matches!(self.body.task, BodyTask::Nothing) {
            self.agent.task = Task::Nothing;
        }
        let is_free = !self.get_up() && !self.give_way(last_stride_m);
        match self.agent.task {
            Task::Nothing | Task::Vanish => {}
            Task::Walk(_) if is_free => self.walk(last_stride_m),
            Task::Walk(_) => {}
            Task::SitDown { ticks, .. } => self.sit_down(ticks),
            Task::Converse { until } => {
                if let Some(company) = self.agent.company.filter(|_| is_free && !self.body.is_seated) {
                    self.keep_company(company);
                }
                self.finish_at(until, OrderOutcome::Done);
            }
            Task::Stand { until, look, then } => {
                if self.motion.stride_m == Vec2::ZERO {
                    self.watch(look);
                }
                self.finish_at(until, then);
            }
        }
        self.motion.stance = self.stance();
    }

    fn stance(&self) -> Stance {
        match self.agent.task {
            _ if self.body.is_seated => Stance::Seated,
            _ if self.agent.seat_exit.is_some() => Stance::Shuffling,
            _ if self.agent.detour.is_some() => Stance::GivingWay,
            Task::Walk(_) => Stance::Walking,
            Task::Vanish => Stance::Fixed,
            _ if self.me == self.world.scene.user => Stance::Fixed,
            _ => Stance::Standing,
        }
    }

    /// Returns whether the body is still there.
    fn fade(&mut self) -> bool {
        let is_leaving = matches!(self.agent.task, Task::Vanish);
        if !self.body.is_absent() && (is_leaving || self.body.presence < 1.0) {
            self.body.presence = (self.body.presence + if is_leaving { -FADE } else { FADE }).clamp(0.0, 1.0);
            self.wake_in(1);
            if self.body.is_absent() {
                self.agent.vanish(self.body);
                self.ask(Request::Unlist);
            }
        }
        !self.body.is_absent()
    }

    pub fn finish(&mut self, outcome: OrderOutcome) {
        self.body.finish(outcome);
        self.agent.task = Task::Nothing;
        if matches!(outcome, OrderOutcome::Failed(_)) {
            self.agent.leave_seat(self.body);
            self.wake_in(1);
        }
    }

    fn finish_at(&mut self, until: Tick, outcome: OrderOutcome) {
        match until.saturating_sub(self.world.tick + 1) {
            0 => self.finish(outcome),
            left => self.wake_in(left),
        }
    }

    /// Gives up the task, after a moment.
    pub fn fail(&mut self, reason: FailureReason) {
        self.agent.task = Task::failing(reason, self.body.facing, self.world.tick);
        self.body.task = BodyTask::Ordered(None);
        self.wake_in(1);
    }

    fn watch(&mut self, look: DVec2) {
        let Some(other) = self.body.attending() else { return self.turn_to(look) };
        let Motion { position_m, stride_m, .. } = self.world.crowd.motions[other.index()];
        self.turn_to(position_m - self.body.position_m);
        self.wake_in(if stride_m == Vec2::ZERO { GLANCE } else { 1 });
    }

    pub fn turn_to(&mut self, direction: DVec2) {
        let wanted = direction.normalize_or(self.body.facing);
        self.body.facing = turned(self.body.facing, wanted);
        if self.body.facing != wanted {
            self.wake_in(1);
        }
    }

    fn keep_company(&mut self, company: ConversationSpacing) {
        let (here, world) = (self.body.position_m, self.world);
        let toward = (company.centre_m - here).normalize_or(self.body.facing);
        self.turn_to(toward);
        // Rounded to half-steps, since following every small change of `approach` would make the feet slide.
        let wanted_m = (2.0 * company.approach).round() / 2.0 * STEP_M;
        let stride_m = (wanted_m - self.agent.stepped_m).clamp(-STEP_M_PER_S * TICK_S, STEP_M_PER_S * TICK_S);
        if stride_m.abs() < 1e-6 {
            return;
        }
        let next = here + toward * stride_m;
        let mut others = world.crowd.near(next, GESTURE_ROOM_M).filter(|&(other, _)| other != self.me);
        let is_nearer = |(_, other): (_, &Motion)| next.distance(other.position_m) < here.distance(other.position_m);
        if !others.any(is_nearer) && world.terrain.mesh.is_clear(here, here + 2.0 * (next - here)) {
            self.motion.stride_m = (next - here).as_vec2();
            self.agent.stepped_m += stride_m;
            self.wake_in(1);
        } else {
            self.wake_in(GLANCE);
        }
    }
}

impl Task {
    pub fn failing(reason: FailureReason, look: DVec2, tick: Tick) -> Self {
        Self::Stand { until: tick + HESITATION, look, then: OrderOutcome::Failed(reason) }
    }
}

impl Motion {
    #[inline]
    pub fn is_moving(&self) -> bool {
        (self.stride_m.x != 0.0) | (self.stride_m.y != 0.0)
    }

    /// Moves a body by one stride.
    #[inline]
    pub fn stride(&mut self, body: &mut Body) {
        self.position_m += self.stride_m.as_dvec2();
        body.position_m = self.position_m;
    }

    /// Whether this is a walker who does not yet face where they go.
    #[inline]
    pub fn must_turn(&self, facing: DVec2) -> bool {
        let look = self.look();
        matches!(self.stance, Stance::Walking | Stance::GivingWay)
            & (facing.perp_dot(look).abs() >= 1e-3 * facing.dot(look))
    }

    #[inline]
    pub fn turn(&self, body: &mut Body) {
        let look = self.look();
        let (across, along) = (body.facing.perp_dot(look).abs(), body.facing.dot(look));
        let wanted = look.normalize_or(body.facing);
        let is_eased = along > 0.0 && across > UNSEEN_TURN * along;
        let eased = if is_eased { body.facing.lerp(wanted, TURN_EASING).normalize_or(wanted) } else { wanted };
        body.facing = turned(body.facing, eased);
    }

    /// The direction that a walker is to face, of any length.
    #[inline]
    fn look(&self) -> DVec2 {
        let stride_m = self.stride_m.as_dvec2();
        stride_m + self.heading() * (SIDESTEP_M - stride_m.dot(self.heading())).max(0.0)
    }
}

fn turned(facing: DVec2, wanted: DVec2) -> DVec2 {
    if facing.dot(wanted) >= TURN_PER_TICK.x {
        return wanted;
    }
    facing.rotate(TURN_PER_TICK * DVec2::new(1.0, if facing.perp_dot(wanted) < 0.0 { -1.0 } else { 1.0 })).normalize()
}
