//! Following a route, around obstacles and other people.

use glam::DVec2;

use super::Ground;
use super::body::{Body, Task};
use super::route::Router;
use crate::exchange::{Gait, Outcome};
use crate::ids::{Id, PersonId};
use crate::time::{TICK_S, TICKS_PER_SECOND, Tick, ticks};

/// Two people come no nearer than this of their own accord.
const SHOULDERS_M: f64 = 0.55;
const WAYPOINT_M: f64 = 0.25;
/// The least time between two searches for a route.
const REPLAN_AFTER: Tick = TICKS_PER_SECOND;
const SLOWEST_M_PER_S: f64 = 0.05;
const FASTEST_M_PER_S: f64 = 12.0;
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
    /// Last first.
    pub waypoints: Vec<DVec2>,
    pub planned: Option<Plan>,
    pub deadline: Option<Tick>,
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
            waypoints: Vec::new(),
            planned: None,
            deadline: None,
        }
    }

    pub fn forget_route(&mut self) {
        (self.planned, self.deadline) = (None, None);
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
        let (start, end) = (
            terrain.standable_near(from),
            terrain.reachable_near(from, self.goal_m, self.within_m.max(terrain.cell_m))?,
        );
        self.waypoints = Router { terrain, reluctance: gait.reluctance }.route(start, end)?;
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
        let near_enough = walk.within_m.max(if walk.quarry.is_some() { SHOULDERS_M } else { terrain.cell_m });
        if here.distance(walk.goal_m) <= near_enough {
            return self.arrive(ground);
        }
        let speed = (gait.pace_m_per_s * walk.hurry).clamp(SLOWEST_M_PER_S, FASTEST_M_PER_S);
        let is_lost = walk.needs_route(ground.tick) && walk.plan(here, speed, gait, ground).is_none();
        if is_lost || walk.deadline.is_some_and(|deadline| ground.tick > deadline) {
            self.task = self.failing(ground);
            return;
        }
        let cost = terrain.cost_at(here);
        let stride_m = speed * TICK_S / cost.unwrap_or(1.0).sqrt();
        if let Some(deadline) = walk.deadline.as_mut().filter(|_| cost > Some(1.0) && !ground.tick.is_multiple_of(8)) {
            // Hard ground is slow, and that is no reason to give up.
            *deadline += 1;
        }
        while walk.waypoints.last().is_some_and(|next| next.distance(here) < WAYPOINT_M.max(stride_m)) && cost.is_some()
        {
            walk.waypoints.pop();
        }
        let ahead = (walk.waypoints.last().unwrap_or(&walk.goal_m) - here).normalize_or(self.facing);
        let steered = (ahead + ground.avoidance(me, ahead, walk.quarry, gait)).normalize_or(ahead);
        // Someone who rises from a solid seat has to cross it, so they may go anywhere.
        let is_free = |direction: &DVec2| cost.is_none() || terrain.cost_at(here + *direction * stride_m).is_some();
        let direction = if cost.is_some() { [steered, ahead].into_iter().find(is_free) } else { Some(ahead) };
        if let (None, Some(plan)) = (direction, &mut walk.planned) {
            plan.is_obstructed = true;
        }
        let sliding = || [ahead.with_y(0.0), ahead.with_x(0.0)].map(DVec2::normalize_or_zero).into_iter().find(is_free);
        self.position_m = terrain.on_ground(here + direction.or_else(sliding).unwrap_or_default() * stride_m);
        self.turn_to(direction.map_or(ahead, |direction| direction + ahead));
    }

    fn arrive(&mut self, ground: &Ground<'_>) {
        let Task::Walk(walk) = &self.task else { return };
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

impl Ground<'_> {
    /// A push away from those within the personal distance, and to the right of those who are in the way.
    fn avoidance(&self, me: PersonId, ahead: DVec2, quarry: Option<PersonId>, gait: Gait) -> DVec2 {
        let (here, room_m) = (self.positions[me.index()], gait.personal_distance_m.max(2.0 * SHOULDERS_M));
        let mut push = DVec2::ZERO;
        for &(other, there) in self.crowd.near(here, room_m) {
            let offset = there - here;
            if offset.length_squared() < room_m * room_m && other != me && Some(other) != quarry {
                let (distance, toward) = (offset.length(), offset.normalize_or(ahead));
                let closeness = 1.0 - distance / room_m;
                let side = if ahead.perp_dot(toward) > 0.05 { -ahead.perp() } else { ahead.perp() };
                push += side * (2.5 * closeness * ahead.dot(toward).max(0.0))
                    - toward * (0.5 * closeness + f64::from(distance < SHOULDERS_M));
            }
        }
        push
    }
}
