//! A walk under way: its goal, its route, and when to plan again or give up.

use glam::DVec2;
use mien_base::ids::PersonId;
use mien_base::time::{TICKS_PER_SECOND, Tick, ticks};
use smallvec::SmallVec;

use super::environment::Environment;
use super::route::Router;
use super::steering::SHOULDERS_M;
use super::terrain::{ARMS_REACH_M, Terrain};
use crate::protocol::WalkSettings;

/// A walker who is within this of the goal, and has been blocked by others for `CROWDED_OUT_AFTER`, counts as arrived.
const CROWDED_OUT_M: f64 = 2.0;
const CROWDED_OUT_AFTER: Tick = TICKS_PER_SECOND / 2;
pub(super) const WAYPOINT_M: f64 = 0.25;
/// The least time between two searches for a route.
const REPLAN_AFTER: Tick = TICKS_PER_SECOND;

/// A walk fails once it has taken this many times as long as its route should, and then some.
const TIMEOUT_FACTOR: f64 = 3.0;
const GRACE_S: f64 = 6.0;

#[derive(Clone, Debug)]
pub(super) struct Walk {
    pub goal_m: DVec2,
    /// The person who is walked to, if the goal is one. The goal then follows them.
    pub target_person: Option<PersonId>,
    pub within_m: f64,
    pub hurry: f64,
    pub then_sit: Option<Tick>,
    /// The goal is a door.
    pub then_vanish: bool,
    /// In reverse order, so that the next one is popped.
    pub waypoints: SmallVec<[DVec2; 4]>,
    pub planned: Option<RoutePlan>,
    pub deadline: Option<Tick>,
    /// The last stride, as a share of a full one.
    pub course: DVec2,
    /// When it last gained ground, and how far from the goal that left it.
    pub progress: (Tick, f64),
}

/// When and for what a route was found.
#[derive(Clone, Copy, Debug)]
pub(super) struct RoutePlan {
    tick: Tick,
    goal_m: DVec2,
    pub is_obstructed: bool,
}

impl Walk {
    pub fn to(goal_m: DVec2, within_m: f64) -> Self {
        Self {
            goal_m,
            target_person: None,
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

    pub fn has_arrived(&self, here: DVec2, terrain: &Terrain) -> bool {
        let least_m = if self.target_person.is_some() { SHOULDERS_M } else { terrain.cell_m };
        // An object may be set into a wall, but a person or a seat behind one has not been reached.
        let must_see = self.target_person.is_some() || self.then_sit.is_some() || self.then_vanish;
        here.distance(self.goal_m) <= self.within_m.max(least_m)
            && !(must_see && terrain.occluders.hide(here, self.goal_m))
    }

    /// Without this, people would circle a spot that someone else stands on until the walk timed out.
    pub fn settle_if_crowded_out(&mut self, here: DVec2, is_jostled: bool, tick: Tick) {
        let (distance_m, (since, best_m)) = (here.distance(self.goal_m), self.progress);
        if !is_jostled || self.then_vanish || distance_m < best_m - 0.05 {
            self.progress = (tick, distance_m);
        } else if tick >= since + CROWDED_OUT_AFTER && distance_m < self.within_m + CROWDED_OUT_M {
            self.within_m += CROWDED_OUT_M;
        }
    }

    pub fn needs_route(&self, tick: Tick) -> bool {
        self.planned.is_none_or(|plan| {
            let is_stale = plan.is_obstructed || self.waypoints.is_empty() || plan.goal_m.distance(self.goal_m) > 1.0;
            is_stale && (tick >= plan.tick + REPLAN_AFTER || self.waypoints.is_empty() && plan.goal_m != self.goal_m)
        })
    }

    /// Gives nothing where there is no way.
    pub fn plan(&mut self, from: DVec2, speed: f64, gait: WalkSettings, environment: &Environment<'_>) -> Option<()> {
        let terrain = environment.terrain;
        let start = terrain.standable_near(from);
        let end = terrain.reachable_near(from, self.goal_m, self.within_m.max(ARMS_REACH_M).max(terrain.cell_m))?;
        // Someone on a solid bench cannot be stood beside, so the end of the route has to be near enough.
        self.within_m = self.within_m.max(end.distance(self.goal_m) + WAYPOINT_M);
        self.waypoints = SmallVec::from_slice(&Router { terrain, reluctance: gait.reluctance }.route(start, end)?);
        self.waypoints.extend((start != from).then_some(start));
        let length_m: f64 =
            self.waypoints.iter().zip(self.waypoints[1..].iter().chain([&from])).map(|(a, b)| a.distance(*b)).sum();
        self.deadline.get_or_insert(environment.tick + ticks(TIMEOUT_FACTOR * length_m / speed + GRACE_S));
        self.planned = Some(RoutePlan { tick: environment.tick, goal_m: self.goal_m, is_obstructed: false });
        Some(())
    }
}
