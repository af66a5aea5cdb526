//! One stride: around other people, and along whatever is in the way.

use glam::DVec2;
use mien_base::ids::{Id, PersonId};

use super::environment::Environment;
use crate::protocol::WalkSettings;

/// Two people come no nearer than this of their own accord.
pub(super) const SHOULDERS_M: f64 = 0.55;
/// Within this, the push away from someone grows fast enough to stop a walker at `SHOULDERS_M`.
const ELBOWS_M: f64 = 1.5 * SHOULDERS_M;

impl Environment<'_> {
    /// A push away from those within the personal distance, and to the side of those who are in the way.
    /// It is measured against the pull of the route, which is 1.
    pub fn avoidance(&self, me: PersonId, ahead: DVec2, target_person: Option<PersonId>, gait: WalkSettings) -> DVec2 {
        let (here, room_m) = (self.positions[me.index()], gait.personal_distance_m.max(2.0 * SHOULDERS_M));
        let mut push = DVec2::ZERO;
        for &(other, there) in self.crowd.near(here, room_m) {
            let offset = there - here;
            if offset.length_squared() < room_m * room_m && other != me && Some(other) != target_person {
                let (distance, toward) = (offset.length(), offset.normalize_or(ahead));
                let (closeness, crush) = (1.0 - distance / room_m, (1.0 - distance / ELBOWS_M).max(0.0));
                // Head on, both keep to their right.
                let side = if ahead.perp_dot(toward) > 0.05 { -ahead.perp() } else { ahead.perp() };
                push +=
                    side * (2.5 * closeness * ahead.dot(toward).max(0.0)) - toward * (0.5 * closeness + 3.0 * crush);
            }
        }
        push
    }

    /// Whether `next` can be stood on, and brings nobody nearer than `room_m` who was not so already.
    pub fn has_room(&self, me: PersonId, here: DVec2, next: DVec2, room_m: f64) -> bool {
        let bumps = |&(other, there): &(PersonId, DVec2)| {
            other != me && next.distance(there) < here.distance(there).min(room_m)
        };
        self.terrain.cost_at(next).is_some() && !self.crowd.near(next, room_m).any(bumps)
    }

    /// Where a straight walk ends. It slides along walls, and stops short of people.
    pub fn walked(&self, me: PersonId, from: DVec2, to: DVec2) -> DVec2 {
        const STRIDE_M: f64 = 0.1;
        const FARTHEST_M: f64 = 10.0;
        let way = (self.terrain.on_ground(to) - from).clamp_length_max(FARTHEST_M);
        let strides = (way.length() / STRIDE_M).ceil();
        (0..strides as usize).fold(from, |here, _| {
            let options = [way, way.with_y(0.0), way.with_x(0.0)].map(|way| here + way / strides);
            options.into_iter().find(|&next| self.has_room(me, here, next, SHOULDERS_M)).unwrap_or(here)
        })
    }

    /// The first of `courses` that is free for a stride or, failing that, its part along the obstacle.
    pub fn free_course(&self, here: DVec2, stride_m: f64, courses: [DVec2; 2]) -> Option<DVec2> {
        let mut options = courses.into_iter().flat_map(|course| {
            let slides = [course.with_y(0.0), course.with_x(0.0)];
            [course].into_iter().chain(slides.into_iter().filter(|slide| slide.length_squared() > 0.1))
        });
        options.find(|&course| self.terrain.cost_at(here + course * stride_m).is_some())
    }
}
