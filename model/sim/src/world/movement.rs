//! Moves a body through one tick of its task.

use glam::DVec2;
use mien_base::ids::{Id, PersonId};
use mien_base::time::{TICK_S, TICKS_PER_SECOND, Tick};

use super::body::{Body, BodyTask, FADE};
use super::environment::Environment;
use super::walk::WAYPOINT_M;
use crate::protocol::{ConversationSpacing, FailureReason, Intent, OrderOutcome, WalkSettings};

/// The cosine and sine of the most that a body turns in a tick: 12 degrees.
const TURN_PER_TICK: DVec2 = DVec2::new(0.978_147_600_733_805_7, 0.207_911_690_817_759_34);
/// A step fails after a moment, so that one which always fails is not retried in every tick.
const HESITATION: Tick = TICKS_PER_SECOND / 2;
/// Two people who lean in and gesture would touch if they stepped nearer than this.
const GESTURE_ROOM_M: f64 = 1.05;
/// The farthest that someone steps toward their company or back, and how fast.
const STEP_M: f64 = 0.4;
const SHUFFLE_M_PER_S: f64 = 0.35;
/// How much of a change of course is made in one tick. Pushes that flip from tick to tick then cancel, and do not shake.
const AGILITY: f64 = 0.25;

impl Body {
    pub(super) fn advance(&mut self, me: PersonId, intent: &Intent, environment: &Environment<'_>) {
        self.presence =
            (self.presence + if matches!(self.task, BodyTask::Vanish) { -FADE } else { FADE }).clamp(0.0, 1.0);
        match &self.task {
            BodyTask::Vanish if self.is_absent() => self.task = BodyTask::Nothing,
            BodyTask::Nothing | BodyTask::Vanish | BodyTask::Assigned(..) => {}
            BodyTask::Walk(_) => {
                self.stepped_m = 0.0;
                self.walk(me, intent.gait, environment);
            }
            &BodyTask::Converse { until } => {
                if let Some(company) = intent.company.filter(|_| !self.is_seated) {
                    self.keep_company(me, company, environment);
                }
                if environment.tick + 1 >= until {
                    self.finish(OrderOutcome::Done);
                }
            }
            &BodyTask::Stand { until, attend, look, then } => {
                self.turn_to(attend.map_or(look, |other| environment.positions[other.index()] - self.position_m));
                if environment.tick + 1 >= until {
                    self.finish(then);
                }
            }
        }
    }

    fn keep_company(&mut self, me: PersonId, company: ConversationSpacing, environment: &Environment<'_>) {
        let toward = (company.centre_m - self.position_m).normalize_or(self.facing);
        self.turn_to(toward);
        // Rounded to half-steps, since following every small change of `approach` would make the feet slide.
        let wanted_m = (2.0 * company.approach).round() / 2.0 * STEP_M;
        let stride_m = (wanted_m - self.stepped_m).clamp(-SHUFFLE_M_PER_S * TICK_S, SHUFFLE_M_PER_S * TICK_S);
        if stride_m.abs() > 1e-9
            && environment.has_room(me, self.position_m, self.position_m + toward * stride_m, GESTURE_ROOM_M)
        {
            self.position_m += toward * stride_m;
            self.stepped_m += stride_m;
        }
    }

    pub(super) fn turn_to(&mut self, direction: DVec2) {
        let wanted = direction.normalize_or(self.facing);
        let turn = TURN_PER_TICK * DVec2::new(1.0, self.facing.perp_dot(wanted).signum());
        self.facing =
            if self.facing.dot(wanted) >= TURN_PER_TICK.x { wanted } else { self.facing.rotate(turn).normalize() };
    }

    pub(super) fn stand(&self, environment: &Environment<'_>, ticks: Tick, attend: Option<PersonId>) -> BodyTask {
        BodyTask::Stand {
            until: environment.tick.saturating_add(ticks),
            attend,
            look: self.facing,
            then: OrderOutcome::Done,
        }
    }

    pub(super) fn failing(&self, environment: &Environment<'_>, reason: FailureReason) -> BodyTask {
        BodyTask::Stand {
            until: environment.tick + HESITATION,
            attend: None,
            look: self.facing,
            then: OrderOutcome::Failed(reason),
        }
    }

    pub(super) fn walk(&mut self, me: PersonId, gait: WalkSettings, environment: &Environment<'_>) {
        let BodyTask::Walk(walk) = &mut self.task else { return };
        let (here, terrain) = (self.position_m, environment.terrain);
        if let Some(target_person) = walk.target_person {
            walk.goal_m = environment.positions[target_person.index()];
        }
        if walk.has_arrived(here, terrain) {
            return self.arrive(environment);
        }
        let speed = gait.speed_m_per_s(walk.hurry);
        let is_lost = walk.needs_route(environment.tick) && walk.plan(here, speed, gait, environment).is_none();
        if is_lost || walk.deadline.is_some_and(|deadline| environment.tick > deadline) {
            self.task =
                self.failing(environment, if is_lost { FailureReason::NoRoute } else { FailureReason::TooSlow });
            return;
        }
        let cost = terrain.cost_at(here);
        let stride_m = speed * TICK_S / cost.unwrap_or(1.0).sqrt();
        if let Some(deadline) =
            walk.deadline.as_mut().filter(|_| cost > Some(1.0) && !environment.tick.is_multiple_of(8))
        {
            // Costly ground slows the walker, so the deadline moves too.
            *deadline += 1;
        }
        let is_passed = |next: &DVec2| cost.is_some() && next.distance(here) < WAYPOINT_M.max(stride_m);
        while walk.waypoints.last().is_some_and(is_passed) {
            walk.waypoints.pop();
        }
        let ahead = (walk.waypoints.last().unwrap_or(&walk.goal_m) - here).normalize_or(self.facing);
        let push = environment.avoidance(me, ahead, walk.target_person, gait);
        walk.settle_if_crowded_out(here, push != DVec2::ZERO, environment.tick);
        let steered = walk.course.lerp((ahead + push).clamp_length_max(1.0), AGILITY);
        // Someone who rises from a solid seat has to cross it, so they may go anywhere.
        let course =
            if cost.is_some() { environment.free_course(here, stride_m, [steered, ahead]) } else { Some(ahead) };
        if let Some(plan) = &mut walk.planned {
            plan.is_obstructed |= cost.is_some() && course != Some(steered);
        }
        walk.course = course.unwrap_or_default();
        let (stride, look) = (walk.course * stride_m, walk.course + ahead);
        self.position_m = terrain.on_ground(here + stride);
        self.turn_to(look);
    }

    fn arrive(&mut self, environment: &Environment<'_>) {
        let BodyTask::Walk(walk) = &self.task else { return };
        if walk.then_vanish {
            self.task = BodyTask::Vanish;
            return;
        }
        let Some((ticks, seat)) = walk.then_sit.zip(self.seat) else { return self.finish(OrderOutcome::Done) };
        let seat = environment.terrain.seats[seat];
        self.position_m = self.position_m.move_towards(environment.terrain.on_ground(seat.position_m), TICK_S);
        if self.position_m == environment.terrain.on_ground(seat.position_m) {
            self.is_seated = true;
            self.task = BodyTask::Stand {
                until: environment.tick.saturating_add(ticks),
                attend: None,
                look: seat.facing,
                then: OrderOutcome::Done,
            };
        }
    }
}
