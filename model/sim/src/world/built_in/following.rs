//! Following waypoints among other people.

use glam::DVec2;
use mien_base::time::{TICK_S, TICKS_PER_SECOND, Tick};

use super::agent::AgentTick;
use super::crowd::{Neighbour, Neighbours};
use super::path::{Leg, Path};
use super::steering::Steering;
use crate::world::terrain::Router;

/// Within this of a waypoint, a walker turns to the next as soon as the way there is clear.
const TURN_IN_M: f64 = 0.6;
/// After this long with no headway and nobody in the way, a gap has proved too tight.
const WEDGED_AFTER: Tick = 2 * TICKS_PER_SECOND;
/// A walker is heading for the point that is this far along their path.
const HEADING_M: f64 = 1.2;
/// The least time between two searches by someone who was pushed off their route.
const REPLAN_AFTER: Tick = TICKS_PER_SECOND / 3;
/// A walker is held up who, for this long, gains ground at less than this share of their speed.
const HELD_AFTER: Tick = 8;
const HELD_BELOW: f64 = 0.3;
/// After this long with no headway, a walker looks for a way round the queue.
const QUEUEING: Tick = 2 * TICKS_PER_SECOND;

impl AgentTick<'_> {
    /// Gives nothing, and leaves the path as it is, where there is no way.
    pub fn find_path(&self, path: &mut Path, from: DVec2, to: DVec2) -> Option<()> {
        let router = Router { mesh: &self.world.terrain.mesh, reluctance: self.agent.gait.reluctance, avoid_m: None };
        let round = path.avoid_m.and_then(|_| Router { avoid_m: path.avoid_m, ..router }.route(from, to));
        let waypoints = round.or_else(|| router.route(from, to))?;
        if path.waypoints.is_empty() {
            path.progress = (self.world.tick, from);
        }
        (path.waypoints, path.planned, path.is_astray) = (waypoints, self.world.tick, false);
        path.is_plain =
            path.is_on_last_leg() && from == self.body.position_m && self.world.terrain.mesh.is_plain(from, to);
        Some(())
    }

    /// Sets the body's stride along a path. Gives whoever has been holding it up.
    pub fn follow(&mut self, path: &mut Path, leg: Leg, last_stride_m: DVec2) -> Option<Neighbour> {
        let (here, tick, mesh) = (self.body.position_m, self.world.tick, &self.world.terrain.mesh);
        let full_stride_m = leg.speed_m_per_s * TICK_S;
        let turn_in_m = TURN_IN_M.max(4.0 * full_stride_m);
        path.pass_waypoints(here, turn_in_m, mesh);
        if path.is_astray && tick >= path.planned + REPLAN_AFTER {
            path.is_astray = false;
            let next = path.points().next()?;
            path.is_plain = path.is_on_last_leg() && mesh.is_plain(here, next);
            if !path.is_plain && !mesh.is_clear(here, next) {
                let end = path.end_m()?;
                self.find_path(path, self.world.terrain.standable_near(here), end);
                path.pass_waypoints(here, turn_in_m, mesh);
            }
        }
        let way = path.points().next()? - here;
        let (way_m, ahead) = (way.length(), way.normalize_or(self.body.facing));
        let beyond = path.points().nth(1).filter(|_| way_m < HEADING_M);
        let heading = beyond.map_or(ahead, |after| {
            (way + (after - here - way).normalize_or_zero() * (HEADING_M - way_m)).normalize_or(ahead)
        });
        self.motion.set_heading(heading);
        let mut neighbours = Neighbours::none();
        self.world.crowd.find_neighbours(self.me, &mut neighbours);
        let steering = Steering {
            mesh,
            here,
            ahead,
            heading,
            stride_m: full_stride_m.min(way_m),
            last_stride_m,
            free_run_m: if path.is_on_last_leg() { leg.left_m.max(0.0).min(way_m) } else { way_m + turn_in_m },
            personal_distance_m: self.agent.gait.personal_distance_m,
            toward: leg.toward,
            is_way_clear: path.is_plain(),
            is_patient: tick < path.progress.0 + QUEUEING,
            neighbours: &neighbours,
        };
        // The next decision is due on arriving, or a little before the next bend.
        let until_m = match path.is_on_last_leg() {
            true if leg.left_m > 0.0 => (leg.left_m + 0.999 * full_stride_m).min(way_m),
            true => 0.0,
            false => (way_m - turn_in_m / 2.0).min(leg.left_m + full_stride_m),
        };
        let latest = ((until_m / full_stride_m) as Tick).min(Tick::from(self.motion.coasting) + 1).max(1);
        let course = steering.course(latest);
        self.motion.stride_m = course.stride_m.as_vec2();
        self.wake_in(course.ticks);
        path.is_astray |= course.stride_m.perp_dot(ahead).abs() > 1e-6;

        let gained_m = (here - path.progress.1).dot(ahead);
        let is_under_way = course.blocker.is_none() && course.stride_m.dot(ahead) > 0.5 * full_stride_m;
        if is_under_way || gained_m > HELD_BELOW * full_stride_m * HELD_AFTER as f64 {
            path.progress = (tick, here);
        }
        path.last_blocked = if course.blocker.is_some() { tick } else { path.last_blocked };
        if tick >= path.progress.0.max(path.last_blocked) + WEDGED_AFTER {
            path.avoid_m = Some(here + ahead * way_m.min(TURN_IN_M / 2.0));
            path.progress = (tick, here);
            self.find_path(path, here, path.end_m()?);
            path.is_astray = true;
        }
        let blocker = course.blocker.filter(|_| tick >= path.progress.0 + HELD_AFTER)?;
        self.agent.precedence.note_held(tick);
        Some(blocker)
    }
}
