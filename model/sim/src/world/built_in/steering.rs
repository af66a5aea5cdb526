//! One walker's next strides: round other people, and along whatever is in the way.
//!
//! A few courses are weighed by the ground that they gain against the encounters that they lead to. The best is then
//! cut down to what is certain to touch nobody.

use glam::DVec2;
use mien_base::ids::PersonId;
use mien_base::time::{TICKS_PER_SECOND, Tick};
use smallvec::SmallVec;

use super::crowd::{Neighbour, Neighbours, Stance, TOUCHING_M, is_ahead};
use crate::world::terrain::NavMesh;

/// A course that passes someone nearer than this counts as running into them.
const BRUSHING_M: f64 = TOUCHING_M + 0.05;
/// How many ticks ahead encounters are foreseen.
const HORIZON: f64 = 2.0 * TICKS_PER_SECOND as f64;
/// How far along a course walls count.
const WALL_LOOKOUT_M: f64 = 0.6;
/// How long a course is kept, at most: with nobody about, on a free way, while passing someone or turning, and while waiting.
const ALONE: Tick = 15;
const CRUISE: Tick = 10;
const MANOEUVRE: Tick = 4;
const WAIT: Tick = 3;
/// How much of a change of course is still to be made after each number of ticks.
const INERTIA: [f64; MANOEUVRE as usize + 1] = [1.0, 0.75, 0.56, 0.42, 0.32];
/// The courses that are tried to either side, as the cosine and sine of a turn, and a share of the full stride.
const COURSES: [(f64, f64, f64); 10] = [
    (0.990, 0.139, 1.0),
    (0.956, 0.292, 1.0),
    (0.883, 0.469, 1.0),
    (0.766, 0.643, 0.95),
    (0.574, 0.819, 0.85),
    (0.940, 0.342, 0.5),
    (0.707, 0.707, 0.5),
    (0.423, 0.906, 0.55),
    (0.174, 0.985, 0.55),
    (0.0, 1.0, 0.5),
];

/// What counts against a course, where losing all headway counts 1.
const SIDESTEP_COST: f64 = 0.4;
const CHANGE_COST: f64 = 0.4;
const INTRUSION_COST: f64 = 0.55;
/// For each encounter, divided by the ticks until it.
const COLLISION_COST: f64 = 13.0;
/// Head on, both keep to their right.
const LEFT_COST: f64 = 0.02;
/// Waiting is of no use behind someone who is not going anywhere, and in a queue it is better than milling about.
const IDLE_WAIT_COST: f64 = 0.35;
const QUEUE_WAIT_COST: f64 = -0.25;
/// Someone slow who is ahead and nearer than this is the end of a queue.
const QUEUE_M: f64 = 1.2;

/// The distance kept from someone ahead, and from the way that they want to go, at this share of one's own speed.
const FOLLOWING_M: f64 = 0.7;
const RIGHT_OF_WAY_M: f64 = 0.6;
const RIGHT_OF_WAY_PACE: f64 = 0.7;
/// How much someone counts who is behind.
const FOLLOWER_WEIGHT: f64 = 0.3;

pub(super) struct Steering<'a> {
    pub mesh: &'a NavMesh,
    pub here: DVec2,
    /// The direction of the next waypoint.
    pub ahead: DVec2,
    /// The direction of the path a little farther on.
    pub heading: DVec2,
    /// The length of a full stride.
    pub stride_m: f64,
    pub last_stride_m: DVec2,
    /// Whoever is farther along than this is not in the way.
    pub free_run_m: f64,
    pub personal_distance_m: f64,
    pub toward: Option<PersonId>,
    /// False once waiting has got the walker nowhere for a while.
    pub is_patient: bool,
    /// Whether it is known that no wall is straight ahead.
    pub is_way_clear: bool,
    pub neighbours: &'a Neighbours,
}

pub(super) struct Course {
    pub stride_m: DVec2,
    /// For how many ticks it is safe.
    pub ticks: Tick,
    /// The first person on the straight way.
    pub blocker: Option<Neighbour>,
}

/// One way in which a neighbour may move, and the distances to keep from them.
#[derive(Clone, Copy)]
struct Hazard<'a> {
    other: &'a Neighbour,
    stride_m: DVec2,
    /// To come nearer counts as running into them.
    berth_m: f64,
    comfort_m: f64,
    weight: f64,
}

type Hazards<'a> = SmallVec<[Hazard<'a>; 8]>;

/// How a course passes someone.
struct Encounter {
    intrusion: f64,
    /// In how many ticks it runs into them.
    collision: Option<f64>,
}

impl Steering<'_> {
    /// The course for at most `latest` ticks.
    pub fn course(&self, latest: Tick) -> Course {
        let straight = self.ahead * self.stride_m;
        let (mut intrusion, mut first) = (0.0, None::<(f64, &Neighbour)>);
        let hazards = self.hazards();
        for (other, encounter) in
            hazards.iter().filter_map(|hazard| Some((hazard.other, self.encounter(hazard, straight)?)))
        {
            intrusion += encounter.intrusion;
            if let Some(ticks) = encounter.collision.filter(|&ticks| first.is_none_or(|(sooner, _)| ticks < sooner)) {
                first = Some((ticks, other));
            }
        }
        let mut blocker = first.map(|(_, other)| *other);
        let is_free = blocker.is_none() && intrusion < 0.02;
        let wanted = if is_free { straight } else { self.best_stride(&hazards, blocker.as_ref()) };
        let is_steady = wanted.distance_squared(self.last_stride_m) < (0.2 * self.stride_m).powi(2);
        let longest = match wanted {
            DVec2::ZERO => WAIT,
            _ if is_steady && self.neighbours.list.is_empty() => ALONE,
            _ if is_free && is_steady => CRUISE,
            _ => MANOEUVRE,
        };
        let mut ticks = longest.min(latest);
        let stride_m = loop {
            let eased = if is_steady { wanted } else { wanted.lerp(self.last_stride_m, INERTIA[ticks as usize]) };
            let stride_m = match self.is_way_clear && eased == straight {
                true => straight,
                false => self.mesh.slide(self.here, eased * ticks as f64) / ticks as f64,
            };
            match self.safe_ticks(stride_m) {
                safe if safe >= ticks as f64 => break stride_m,
                safe if ticks > 1 => ticks = (safe as Tick).clamp(1, ticks - 1),
                _ => {
                    blocker = blocker.or_else(|| self.limiting(stride_m).copied());
                    break self.squeezed(stride_m);
                }
            }
        };
        // Nobody turns back without stopping first.
        if stride_m.dot(self.last_stride_m) < 0.0 {
            return Course { stride_m: DVec2::ZERO, ticks: WAIT.min(latest), blocker };
        }
        Course { stride_m, ticks, blocker }
    }

    /// Whom a course has to reckon with, and how.
    fn hazards(&self) -> Hazards<'_> {
        let (comfort_m, mut hazards) = ((0.45 + 0.4 * self.personal_distance_m).clamp(0.7, 1.6), Hazards::new());
        for other in self.neighbours.list.iter().filter(|other| Some(other.person) != self.toward) {
            let hazard = Hazard { other, stride_m: other.stride_m, berth_m: BRUSHING_M, comfort_m, weight: 1.0 };
            match is_ahead(other.offset_m, self.heading, other.heading).filter(|_| other.stance == Stance::Walking) {
                None => hazards.push(hazard),
                // Whoever is behind has to keep clear, so that two never wedge in a door.
                Some(false) => hazards.push(Hazard {
                    berth_m: TOUCHING_M + 0.01,
                    comfort_m: 0.0,
                    weight: FOLLOWER_WEIGHT,
                    ..hazard
                }),
                Some(true) => {
                    hazards.push(Hazard { berth_m: FOLLOWING_M, comfort_m: comfort_m.max(FOLLOWING_M), ..hazard });
                    let intended_m = other.heading * self.stride_m * RIGHT_OF_WAY_PACE;
                    if other.stride_m.length_squared() < intended_m.length_squared() {
                        hazards.push(Hazard {
                            stride_m: intended_m,
                            berth_m: RIGHT_OF_WAY_M,
                            comfort_m: 0.0,
                            ..hazard
                        });
                    }
                }
            }
        }
        hazards
    }

    fn encounter(&self, hazard: &Hazard<'_>, stride_m: DVec2) -> Option<Encounter> {
        let &Hazard { other, berth_m, comfort_m, .. } = hazard;
        let relative = stride_m - hazard.stride_m;
        let (closing, speed_squared) = (other.offset_m.dot(relative), relative.length_squared());
        if closing <= 1e-9 {
            return None;
        }
        let nearest = (closing / speed_squared).min(HORIZON).min(self.free_run_m / self.stride_m + 1.0);
        let miss_m = (other.offset_m - relative * nearest).length();
        let shortfall = (comfort_m.min(other.distance_m) - miss_m).max(0.0) / (comfort_m - 0.3);
        let intrusion = shortfall * shortfall / (1.0 + nearest / TICKS_PER_SECOND as f64);
        let collision = (miss_m < berth_m.min(other.distance_m - 0.002)).then(|| {
            let inside = closing * closing - speed_squared * (other.distance_m * other.distance_m - berth_m * berth_m);
            ((closing - inside.max(0.0).sqrt()) / speed_squared).max(0.0)
        });
        Some(Encounter { intrusion, collision })
    }

    fn cost(&self, hazards: &[Hazard<'_>], stride_m: DVec2) -> f64 {
        let (forward, sideways) =
            (stride_m.dot(self.ahead) / self.stride_m, self.ahead.perp_dot(stride_m) / self.stride_m);
        let change = stride_m.distance_squared(self.last_stride_m) / (self.stride_m * self.stride_m);
        let people = hazards.iter().filter_map(|hazard| {
            let Encounter { intrusion, collision } = self.encounter(hazard, stride_m)?;
            Some(
                hazard.weight
                    * (INTRUSION_COST * intrusion + collision.map_or(0.0, |ticks| COLLISION_COST / (ticks + 4.0))),
            )
        });
        1.0 - forward
            + SIDESTEP_COST * sideways * sideways
            + CHANGE_COST * change
            + if sideways < -0.01 { LEFT_COST } else { 0.0 }
            + people.sum::<f64>()
    }

    fn best_stride(&self, hazards: &[Hazard<'_>], blocker: Option<&Neighbour>) -> DVec2 {
        let straight = self.ahead * self.stride_m;
        let turned = COURSES.iter().flat_map(|&(cos, sin, share)| [sin, -sin].map(|sin| DVec2::new(cos, sin) * share));
        let strides = [1.0, 0.65, 0.35].map(|share| DVec2::X * share).into_iter().chain(turned);
        let wait_cost = blocker.map_or(0.0, |other| match other.stance {
            Stance::Standing | Stance::Seated | Stance::Fixed => IDLE_WAIT_COST,
            _ if self.is_queueing_behind(other) => QUEUE_WAIT_COST,
            _ => 0.0,
        });
        let mut best = (self.cost(hazards, DVec2::ZERO) + wait_cost, DVec2::ZERO);
        let mut options = SmallVec::<[(f64, DVec2); 24]>::new();
        let mut cheapest = best.0;
        for turn in strides {
            // No course costs less than the headway that it loses.
            if 1.0 - turn.x < cheapest + 0.3 {
                let stride_m = straight.rotate(turn);
                let cost = self.cost(hazards, stride_m);
                cheapest = cheapest.min(cost);
                options.push((cost, stride_m));
            }
        }
        // Walls are looked at last, and only for the courses that could still be the best.
        while let Some(index) = (0..options.len()).min_by(|&a, &b| options[a].0.total_cmp(&options[b].0))
            && options[index].0 < best.0
        {
            let (cost, stride_m) = options.swap_remove(index);
            let scale = (WALL_LOOKOUT_M.min(self.free_run_m) / self.stride_m).max(1.0);
            let slid = self.mesh.slide(self.here, stride_m * scale);
            let option = if slid == stride_m * scale {
                (cost, stride_m)
            } else {
                (self.cost(hazards, slid / scale), slid / scale)
            };
            best = if option.0 < best.0 { option } else { best };
        }
        best.1
    }

    fn is_queueing_behind(&self, other: &Neighbour) -> bool {
        self.is_patient
            && other.stance == Stance::Walking
            && other.distance_m < QUEUE_M
            && other.stride_m.length() < 0.5 * self.stride_m
            && is_ahead(other.offset_m, self.heading, other.heading) == Some(true)
    }

    /// How many such strides keep within every neighbour's allowance, and clear of those too far off to be listed.
    fn safe_ticks(&self, stride_m: DVec2) -> f64 {
        let unlisted = (self.neighbours.reach_m - TOUCHING_M).max(0.0) / 2.0 / stride_m.length().max(f64::MIN_POSITIVE);
        self.neighbours.list.iter().map(|other| strides_toward(other, stride_m)).fold(unlisted, f64::min)
    }

    fn limiting(&self, stride_m: DVec2) -> Option<&Neighbour> {
        self.neighbours.list.iter().find(|other| strides_toward(other, stride_m) < 1.0)
    }

    /// What can be kept of one stride that would come too near someone.
    fn squeezed(&self, mut stride_m: DVec2) -> DVec2 {
        for other in &self.neighbours.list {
            stride_m -= other.direction() * (stride_m.dot(other.direction()) - other.allowance_m()).max(0.0);
        }
        let slid = self.mesh.slide(self.here, stride_m);
        slid * self.safe_ticks(slid).min(1.0)
    }
}

/// How many strides fit into the allowance toward a neighbour.
pub(super) fn strides_toward(other: &Neighbour, stride_m: DVec2) -> f64 {
    match stride_m.dot(other.direction()) {
        ..=1e-9 => f64::INFINITY,
        approach_m => other.allowance_m() / approach_m,
    }
}
