//! Following a route, around obstacles and other people.

use glam::DVec2;
use smallvec::SmallVec;

use super::Ground;
use super::body::{Body, Task};
use super::route::Router;
use super::steering::SHOULDERS_M;
use super::terrain::{ARMS_REACH_M, Terrain};
use crate::exchange::{FailureReason, Gait, Outcome};
use crate::ids::{Id, PersonId};
use crate::time::{TICK_S, TICKS_PER_SECOND, Tick, ticks};

/// How much of a change of course is made in one tick. Pushes that flip from tick to tick then cancel, and do not shake.
const AGILITY: f64 = 0.25;
/// A walker this near the goal, whom others have kept from getting nearer for this long, stops there.
const CROWDED_OUT_M: f64 = 2.0;
const CROWDED_OUT_AFTER: Tick = TICKS_PER_SECOND / 2;
const WAYPOINT_M: f64 = 0.25;
/// The least time between two searches for a route.
const REPLAN_AFTER: Tick = TICKS_PER_SECOND;

/// A walk fails once it has taken this many times as long as its route should, and then some.
const PATIENCE: f64 = 3.0;
const GRACE_S: f64 = 6.0;

#[derive(Clone, Debug)]
pub(super) struct Walk {
    pub goal_m: DVec2,
    /// Where the goal is a person, who may move.
    pub quarry: Option<PersonId>,
    pub within_m: f64,
    pub hurry: f64,
    pub then_sit: Option<Tick>,
    /// The goal is a door.
    pub then_vanish: bool,
    /// Last first.
    pub waypoints: SmallVec<[DVec2; 4]>,
    pub planned: Option<Plan>,
    pub deadline: Option<Tick>,
    /// The last stride, as a share of a full one.
    pub course: DVec2,
    /// When it last gained ground, and how far from the goal that left it.
    pub progress: (Tick, f64),
}

/// When and for what a route was found.
#[derive(Clone, Copy, Debug)]
pub(super) struct Plan {
    tick: Tick,
    goal_m: DVec2,
    is_obstructed: bool,
}

impl Walk {
    pub fn to(goal_m: DVec2, within_m: f64) -> Self {
        Self {
            goal_m,
            quarry: None,
            within_m,
            hurry: 1.0,
            then_sit: None,
            then_vanish: false,
            waypoints: SmallVec::new(),
            planned: None,
            deadline: None,
            course: DVec2::ZERO,
            progress: (0, f64::INFINITY),
        }
    }

    pub fn forget_route(&mut self) {
        (self.planned, self.deadline) = (None, None);
    }

    fn has_arrived(&self, here: DVec2, terrain: &Terrain) -> bool {
        let least_m = if self.quarry.is_some() { SHOULDERS_M } else { terrain.cell_m };
        // An object may be set into a wall, but a person or a seat behind one has not been reached.
        let must_see = self.quarry.is_some() || self.then_sit.is_some() || self.then_vanish;
        here.distance(self.goal_m) <= self.within_m.max(least_m)
            && !(must_see && terrain.screens.hide(here, self.goal_m))
    }

    /// Without this, people would circle a spot that someone else stands on until their patience ran out.
    fn settle_if_crowded_out(&mut self, here: DVec2, is_jostled: bool, tick: Tick) {
        let (distance_m, (since, best_m)) = (here.distance(self.goal_m), self.progress);
        if !is_jostled || self.then_vanish || distance_m < best_m - 0.05 {
            self.progress = (tick, distance_m);
        } else if tick >= since + CROWDED_OUT_AFTER && distance_m < self.within_m + CROWDED_OUT_M {
            self.within_m += CROWDED_OUT_M;
        }
    }

    fn needs_route(&self, tick: Tick) -> bool {
        self.planned.is_none_or(|plan| {
            let is_stale = plan.is_obstructed || self.waypoints.is_empty() || plan.goal_m.distance(self.goal_m) > 1.0;
            is_stale && (tick >= plan.tick + REPLAN_AFTER || self.waypoints.is_empty() && plan.goal_m != self.goal_m)
        })
    }

    /// Gives nothing where there is no way.
    fn plan(&mut self, from: DVec2, speed: f64, gait: Gait, ground: &Ground<'_>) -> Option<()> {
        let terrain = ground.terrain;
        let start = terrain.standable_near(from);
        let end = terrain.reachable_near(from, self.goal_m, self.within_m.max(ARMS_REACH_M).max(terrain.cell_m))?;
        // Someone on a solid bench cannot be stood beside, so the end of the route has to be near enough.
        self.within_m = self.within_m.max(end.distance(self.goal_m) + WAYPOINT_M);
        self.waypoints = SmallVec::from_slice(&Router { terrain, reluctance: gait.reluctance }.route(start, end)?);
        self.waypoints.extend((start != from).then_some(start));
        let length_m: f64 =
            self.waypoints.iter().zip(self.waypoints[1..].iter().chain([&from])).map(|(a, b)| a.distance(*b)).sum();
        self.deadline.get_or_insert(ground.tick + ticks(PATIENCE * length_m / speed + GRACE_S));
        self.planned = Some(Plan { tick: ground.tick, goal_m: self.goal_m, is_obstructed: false });
        Some(())
    }
}

impl Body {
    pub(super) fn walk(&mut self, me: PersonId, gait: Gait, ground: &Ground<'_>) {
        let Task::Walk(walk) = &mut self.task else { return };
        let (here, terrain) = (self.position_m, ground.terrain);
        if let Some(quarry) = walk.quarry {
            walk.goal_m = ground.positions[quarry.index()];
        }
        if walk.has_arrived(here, terrain) {
            return self.arrive(ground);
        }
        let speed = gait.speed_m_per_s(walk.hurry);
        let is_lost = walk.needs_route(ground.tick) && walk.plan(here, speed, gait, ground).is_none();
        if is_lost || walk.deadline.is_some_and(|deadline| ground.tick > deadline) {
            self.task = self.failing(ground, if is_lost { FailureReason::NoRoute } else { FailureReason::TooSlow });
            return;
        }
        let cost = terrain.cost_at(here);
        let stride_m = speed * TICK_S / cost.unwrap_or(1.0).sqrt();
        if let Some(deadline) = walk.deadline.as_mut().filter(|_| cost > Some(1.0) && !ground.tick.is_multiple_of(8)) {
            // Hard ground is slow, and that is no reason to give up.
            *deadline += 1;
        }
        let is_passed = |next: &DVec2| cost.is_some() && next.distance(here) < WAYPOINT_M.max(stride_m);
        while walk.waypoints.last().is_some_and(is_passed) {
            walk.waypoints.pop();
        }
        let ahead = (walk.waypoints.last().unwrap_or(&walk.goal_m) - here).normalize_or(self.facing);
        let push = ground.avoidance(me, ahead, walk.quarry, gait);
        walk.settle_if_crowded_out(here, push != DVec2::ZERO, ground.tick);
        let steered = walk.course.lerp((ahead + push).clamp_length_max(1.0), AGILITY);
        // Someone who rises from a solid seat has to cross it, so they may go anywhere.
        let course = if cost.is_some() { ground.free_course(here, stride_m, [steered, ahead]) } else { Some(ahead) };
        if let Some(plan) = &mut walk.planned {
            plan.is_obstructed |= cost.is_some() && course != Some(steered);
        }
        walk.course = course.unwrap_or_default();
        let (stride, look) = (walk.course * stride_m, walk.course + ahead);
        self.position_m = terrain.on_ground(here + stride);
        self.turn_to(look);
    }

    fn arrive(&mut self, ground: &Ground<'_>) {
        let Task::Walk(walk) = &self.task else { return };
        if walk.then_vanish {
            self.task = Task::Vanish;
            return;
        }
        let Some((ticks, seat)) = walk.then_sit.zip(self.seat) else { return self.finish(Outcome::Done) };
        let seat = ground.terrain.seats[seat];
        self.position_m = self.position_m.move_towards(ground.terrain.on_ground(seat.position_m), TICK_S);
        if self.position_m == ground.terrain.on_ground(seat.position_m) {
            self.is_seated = true;
            self.task = Task::Stand {
                until: ground.tick.saturating_add(ticks),
                attend: None,
                look: seat.facing,
                then: Outcome::Done,
            };
        }
    }
}
