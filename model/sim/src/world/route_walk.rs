//! Walks the user along the scenario's route.

use glam::DVec2;
use mien_base::geometry::heading;
use mien_base::ids::Id;
use mien_base::time::Tick;

use super::body::{Body, BodyTask};
use super::environment::Environment;
use super::walk::Walk;
use crate::protocol::WalkSettings;

const GAIT: WalkSettings = WalkSettings { pace_m_per_s: 1.0, personal_distance_m: 1.0, reluctance: 1.0 };
/// Seen in the first person, a faster turn is dizzying.
const TURN_PER_TICK_RAD: f64 = 0.04;
/// The walk waits for someone who speaks to the user from within this.
const SPEAKING_DISTANCE_M: f64 = 3.5;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct RouteWalk {
    pub is_walking: bool,
    /// The stop that the user is on the way to, or at.
    stop: usize,
    /// What is left of the stay, once there.
    staying: Option<Tick>,
}

impl RouteWalk {
    pub fn new(is_walking: bool) -> Self {
        Self { is_walking, ..Self::default() }
    }

    pub fn advance(&mut self, bodies: &mut [Body], environment: &Environment<'_>) {
        let (scene, user) = (environment.scene, environment.scene.user);
        let Some(stop) = scene.scenario.exposure.route.get(self.stop).filter(|_| self.is_walking) else {
            *self = if self.is_walking { Self::default() } else { *self };
            bodies[user.index()].task = BodyTask::Nothing;
            return;
        };
        let (here, faced) = (bodies[user.index()].position_m, bodies[user.index()].facing);
        let is_addressing = |body: &&Body| {
            let is_near = || body.position_m.distance(here) <= SPEAKING_DISTANCE_M;
            body.question.is_some() || body.speech.is_some() && body.attending() == Some(user) && is_near()
        };
        let speaker = bodies.iter().find(is_addressing).map(|body| body.position_m - here);
        let body = &mut bodies[user.index()];
        let task = std::mem::replace(&mut body.task, BodyTask::Nothing);
        let look = match (speaker, self.staying) {
            (Some(toward), _) => toward,
            (None, Some(left)) => {
                self.staying = left.checked_sub(1);
                self.stop += usize::from(self.staying.is_none());
                stop.facing_rad.map_or(faced, heading)
            }
            (None, None) => {
                let set_out = || BodyTask::Walk(Walk::to(scene.tiling.point(stop.at_m), 0.0));
                body.task = if matches!(task, BodyTask::Walk(_)) { task } else { set_out() };
                body.walk(user, GAIT, environment);
                // A stop that cannot be reached counts as reached, so that the route goes on.
                if !matches!(body.task, BodyTask::Walk(_)) {
                    (body.task, body.outcome, self.staying) = (BodyTask::Nothing, None, Some(stop.wait));
                }
                body.facing
            }
        };
        body.facing = turned(faced, look);
    }
}

fn turned(facing: DVec2, toward: DVec2) -> DVec2 {
    let angle = libm::atan2(facing.perp_dot(toward), facing.dot(toward));
    facing.rotate(heading(angle.clamp(-TURN_PER_TICK_RAD, TURN_PER_TICK_RAD))).normalize()
}
