//! The waypoints that a walker has left, and how the walk along them is going.

use glam::DVec2;
use mien_base::ids::PersonId;
use mien_base::time::Tick;

use crate::world::terrain::{NavMesh, Waypoints};

/// Within this, a waypoint is passed in any case.
const AT_WAYPOINT_M: f64 = 0.003;

#[derive(Clone, Debug, Default)]
pub(super) struct Path {
    pub waypoints: Waypoints,
    pub planned: Tick,
    /// A spot that could not be got past, and which routes go round if they can.
    pub avoid_m: Option<DVec2>,
    /// Whether the walker may have left the straight line to the next waypoint.
    pub is_astray: bool,
    /// Whether the straight line to the end is known to be clear and of cost 1, which saves looking at the ground.
    pub is_plain: bool,
    /// When it last gained ground, and where that left it.
    pub progress: (Tick, DVec2),
    /// When someone was last in the way.
    pub last_blocked: Tick,
}

/// How a path is to be walked just now.
#[derive(Clone, Copy)]
pub(super) struct Leg {
    pub speed_m_per_s: f64,
    /// The walk cannot end in less than this.
    pub left_m: f64,
    /// Whom it leads to, and so does not keep away from.
    pub toward: Option<PersonId>,
}

impl Path {
    pub fn new(waypoints: Waypoints, from: DVec2, tick: Tick) -> Self {
        Self {
            waypoints,
            planned: tick,
            avoid_m: None,
            is_astray: true,
            is_plain: false,
            progress: (tick, from),
            last_blocked: tick,
        }
    }

    /// The next waypoint comes first.
    pub fn points(&self) -> impl Iterator<Item = DVec2> + Clone {
        self.waypoints.iter().rev().copied()
    }

    pub fn end_m(&self) -> Option<DVec2> {
        self.waypoints.first().copied()
    }

    pub fn move_end(&mut self, to: DVec2) {
        (self.waypoints[0], self.is_plain) = (to, false);
    }

    pub fn is_plain(&self) -> bool {
        self.is_plain && !self.is_astray
    }

    pub fn is_on_last_leg(&self) -> bool {
        self.waypoints.len() == 1
    }

    pub fn length_m(&self, from: DVec2) -> f64 {
        self.points().fold((0.0, from), |(length_m, last), next| (length_m + last.distance(next), next)).0
    }

    /// The walker was moved by something else, and has not been held up meanwhile.
    pub fn resume(&mut self, from: DVec2, tick: Tick) {
        (self.is_astray, self.is_plain, self.progress) = (true, false, (tick, from));
    }

    pub fn pass_waypoints(&mut self, here: DVec2, within_m: f64, mesh: &NavMesh) {
        while let [.., after, next] = self.waypoints[..]
            && here.distance(next) < within_m
            && (here.distance(next) < AT_WAYPOINT_M || mesh.is_clear(here, after))
        {
            self.is_astray = here.distance(next) < AT_WAYPOINT_M;
            self.waypoints.pop();
            self.is_plain = self.is_on_last_leg() && mesh.is_plain(here, after);
        }
    }
}
