//! When a walker plans again, arrives or gives up.

use glam::DVec2;
use mien_base::time::{TICKS_PER_SECOND, Tick, seconds};

use super::agent::{AgentTick, Task};
use super::crowd::{Stance, TOUCHING_M};
use super::path::Leg;
use super::walk::{Allowance, Arrival, ON_SPOT_M, Walk};
use crate::protocol::{FailureReason, OrderOutcome};
use crate::world::terrain::ARMS_REACH_M;

/// Someone whom others keep from a spot stops within this of it. The longer they are held up the farther off will do,
/// since a large crowd covers more ground.
const CROWDED_OUT_M: f64 = 2.0;
const CROWDED_OUT_M_PER_S: f64 = 2.0;
/// The least time between two searches for a route to someone who moves.
const REPLAN_AFTER: Tick = TICKS_PER_SECOND;
/// How often the course to someone who moves is corrected.
const PURSUIT: Tick = 5;
/// How much waiting for one's turn is not counted.
const PATIENCE: Tick = 120 * TICKS_PER_SECOND;

impl AgentTick<'_> {
    pub fn walk(&mut self, last_stride_m: DVec2) {
        let Task::Walk(mut walk) = std::mem::take(&mut self.agent.task) else { return };
        self.agent.stepped_m = 0.0;
        match self.walk_on(&mut walk, last_stride_m) {
            Ok(false) => self.agent.task = Task::Walk(walk),
            Ok(true) => self.arrive(&walk),
            Err(reason) => self.fail(reason),
        }
    }

    /// Returns whether the walk has arrived.
    fn walk_on(&mut self, walk: &mut Walk, last_stride_m: DVec2) -> Result<bool, FailureReason> {
        let (here, world, target) = (self.body.position_m, self.world, self.body.attending());
        if let Some(target) = target {
            walk.goal_m = world.crowd.position_m(target);
            self.wake_in(PURSUIT);
        }
        let is_in_sight = |walk: &Walk| !(walk.must_see_goal() && world.terrain.occluders.hide(here, walk.goal_m));
        let distance_m = here.distance(walk.goal_m);
        if distance_m <= walk.within_m && is_in_sight(walk) {
            return Ok(true);
        }
        let speed = self.agent.gait.speed_m_per_s(walk.hurry);
        self.update_path(walk, speed).ok_or(FailureReason::NoRoute)?;
        if distance_m <= walk.within_m && is_in_sight(walk) {
            return Ok(true);
        }
        // Costly ground slows the walker, and the clock with it.
        let slowing = if walk.path.is_plain() { 1.0 } else { world.terrain.mesh.cost_at(here).unwrap_or(1.0).sqrt() };
        let leg = Leg { speed_m_per_s: speed / slowing, left_m: distance_m - walk.within_m, toward: target };
        let blocker = self.follow(&mut walk.path, leg, last_stride_m);
        let is_queueing = blocker.is_some_and(|blocker| !matches!(blocker.stance, Stance::Fixed | Stance::Seated));
        if is_queueing {
            walk.make_up_for_others(here, speed);
        }
        if !walk.spend_time(world.tick, is_queueing, slowing.recip()) {
            self.motion.stride_m = glam::Vec2::ZERO;
            return Err(FailureReason::TooSlow);
        }
        let Some(blocker) = blocker else { return Ok(false) };
        if self.is_crowded_out(walk, blocker.stance) && is_in_sight(walk) {
            self.motion.stride_m = glam::Vec2::ZERO;
            return Ok(true);
        }
        if matches!(walk.arrival, Arrival::Sit { .. }) && !is_queueing {
            self.try_another_entrance(walk);
        }
        self.ask_way(&mut walk.path, blocker);
        if self.motion.stride_m == glam::Vec2::ZERO && self.body.facing.dot(self.motion.heading()) < 0.9 {
            self.turn_to(self.motion.heading());
        }
        Ok(false)
    }

    /// Without this, people would circle a spot that someone else stands on, or push each other off it in turn.
    fn is_crowded_out(&self, walk: &Walk, blocker: Stance) -> bool {
        let (here, crowd) = (self.body.position_m, self.world.crowd);
        let is_at_rest = |stance| matches!(stance, Stance::Standing | Stance::Seated | Stance::Fixed);
        let held_s = seconds(self.agent.precedence.held_for(self.world.tick));
        let mut at_goal = crowd.near(walk.goal_m, walk.within_m + TOUCHING_M).filter(|&(other, _)| other != self.me);
        matches!(walk.arrival, Arrival::Stop | Arrival::Meet | Arrival::Home)
            && is_at_rest(blocker)
            && walk.path.is_on_last_leg()
            && here.distance(walk.goal_m)
                < walk.within_m + CROWDED_OUT_M + CROWDED_OUT_M_PER_S * (held_s - 1.0).max(0.0)
            && at_goal.any(|(_, other)| is_at_rest(other.stance))
            && (here.distance(walk.goal_m) < walk.within_m + CROWDED_OUT_M || self.is_in_throng(walk))
    }

    /// Whether people stand all the way from here to the goal.
    fn is_in_throng(&self, walk: &Walk) -> bool {
        let way = walk.goal_m - self.body.position_m;
        let mut spots =
            (1..way.length() as u32).map(|metres| self.body.position_m + way.normalize() * f64::from(metres));
        spots.all(|spot| !self.world.crowd.has_room(self.me, spot, 2.0 * TOUCHING_M))
    }

    /// Gives nothing where there is no way.
    fn update_path(&mut self, walk: &mut Walk, speed: f64) -> Option<()> {
        let (here, terrain, tick) = (self.body.position_m, self.world.terrain, self.world.tick);
        let moved_m = walk.planned_goal_m.distance(walk.goal_m);
        let is_at_end =
            walk.path.is_on_last_leg() && walk.path.end_m().is_some_and(|end| end.distance(here) < ON_SPOT_M);
        let is_stale = moved_m > 1.0 && tick >= walk.path.planned + REPLAN_AFTER || moved_m > 0.0 && is_at_end;
        if walk.time_left.is_some() && !is_stale {
            if moved_m > 0.0 && walk.path.is_on_last_leg() && terrain.mesh.is_clear(here, walk.goal_m) {
                walk.path.move_end(walk.goal_m);
            }
            return Some(());
        }
        let start = terrain.standable_near(here);
        let end = terrain.reachable_near(start, walk.goal_m, walk.within_m.max(ARMS_REACH_M))?;
        if walk.must_see_goal() && end != walk.goal_m && terrain.occluders.hide(end, walk.goal_m) {
            return self.look_through_gap(walk, start, speed);
        }
        self.plan(walk, [start, end], speed)
    }

    /// The nearest spot to the goal is behind a wall from it, but it may be seen from another that is near enough.
    fn look_through_gap(&mut self, walk: &mut Walk, start: DVec2, speed: f64) -> Option<()> {
        const DIRECTIONS: u32 = 32;
        let (terrain, goal_m, within_m) = (self.world.terrain, walk.goal_m, walk.within_m);
        let angles = (0..DIRECTIONS).map(|step| std::f64::consts::TAU * f64::from(step) / f64::from(DIRECTIONS));
        let spots = angles.map(|angle| goal_m + mien_base::geometry::heading(angle) * within_m);
        let mut reachable = spots.filter_map(|spot| terrain.reachable_near(start, spot, 0.0));
        let end = reachable.find(|&spot| !terrain.occluders.hide(spot, goal_m))?;
        self.plan(walk, [start, end], speed)
    }

    fn plan(&mut self, walk: &mut Walk, [start, end]: [DVec2; 2], speed: f64) -> Option<()> {
        if end != walk.goal_m {
            // Someone on a solid bench cannot be stood beside, so the end of the route has to be near enough.
            walk.within_m = walk.within_m.max(end.distance(walk.goal_m) + 2.5 * ON_SPOT_M);
        }
        self.find_path(&mut walk.path, start, end)?;
        walk.planned_goal_m = walk.goal_m;
        let walking = walk.ticks_allowed(start, speed);
        walk.time_left.get_or_insert(Allowance { as_of: self.world.tick, walking, waiting: PATIENCE as u32 });
        Some(())
    }

    fn arrive(&mut self, walk: &Walk) {
        match walk.arrival {
            Arrival::Stop | Arrival::Meet | Arrival::Home => self.finish(OrderOutcome::Done),
            Arrival::Sit { ticks } => self.start_sitting_down(ticks),
            Arrival::Vanish => {
                self.agent.task = Task::Vanish;
                self.wake_in(1);
            }
        }
    }
}
