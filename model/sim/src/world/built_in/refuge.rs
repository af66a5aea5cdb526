//! Where someone can stand to let another pass.

use std::f64::consts::FRAC_1_SQRT_2;

use glam::DVec2;
use mien_base::ids::PersonId;

use super::crowd::{Crowd, Stance, TOUCHING_M};
use crate::world::terrain::{NavMesh, Waypoints, nearest_on_segment};

/// How far a refuge is from the route that it frees.
const CLEARANCE_M: f64 = TOUCHING_M + 0.15;
/// Refuges are looked for beside points of the route that are this far apart, and so many of them.
const STATION_M: f64 = 0.4;
const MOST_STATIONS: usize = 120;
/// How far from a station they are looked for, and in which directions from the route's.
const STEPS_M: [f64; 3] = [0.35, CLEARANCE_M + 0.05, 1.1];
const TURNS: [DVec2; 8] = [
    DVec2::NEG_Y,
    DVec2::Y,
    DVec2::new(FRAC_1_SQRT_2, -FRAC_1_SQRT_2),
    DVec2::new(FRAC_1_SQRT_2, FRAC_1_SQRT_2),
    DVec2::new(-FRAC_1_SQRT_2, -FRAC_1_SQRT_2),
    DVec2::new(-FRAC_1_SQRT_2, FRAC_1_SQRT_2),
    DVec2::X,
    DVec2::NEG_X,
];
/// Having to move someone else on counts as much as this walk.
const DISPLACING_M: f64 = 1.5;

pub(super) struct Refuge {
    pub waypoints: Waypoints,
    /// The point of the route that is beside it, and the route's direction there.
    pub passing: (DVec2, DVec2),
    /// The way there, and the trouble to others.
    pub effort_m: f64,
}

pub(super) struct RefugeSearch<'a> {
    pub mesh: &'a NavMesh,
    pub crowd: &'a Crowd,
    pub yielder: PersonId,
    pub passer: PersonId,
    /// The passer's position, then their waypoints.
    pub route: &'a [DVec2],
}

/// A point from which the yielder can step aside.
#[derive(Clone, Copy)]
struct Station {
    at_m: DVec2,
    onward: DVec2,
    /// How far the yielder walks to it.
    travel_m: f64,
}

impl RefugeSearch<'_> {
    /// The nearest, backing along the route as far as is needed.
    pub fn best(&self) -> Option<Refuge> {
        let stations = self.stations(self.crowd.position_m(self.yielder));
        let mut best = None::<(f64, usize, DVec2)>;
        for (index, &station) in stations.iter().enumerate() {
            if best.is_some_and(|(effort_m, ..)| effort_m <= station.travel_m + STEPS_M[0]) {
                break;
            }
            let spots = STEPS_M.into_iter().flat_map(|step_m| TURNS.map(|turn| station.onward.rotate(turn) * step_m));
            let clear = spots.map(|offset| station.at_m + offset).filter(|&spot| self.is_off_route(spot));
            for spot in clear.chain((index == 0).then(|| self.against_wall(station)).flatten()) {
                let least_m = station.travel_m + station.at_m.distance(spot);
                if best.is_none_or(|(effort_m, ..)| least_m < effort_m)
                    && let Some(effort_m) = self.trouble_m(station.at_m, spot).map(|trouble_m| least_m + trouble_m)
                    && best.is_none_or(|(known_m, ..)| effort_m < known_m)
                {
                    best = Some((effort_m, index, spot));
                }
            }
        }
        let (effort_m, index, spot) = best?;
        let Station { at_m, onward, .. } = stations[index];
        let waypoints =
            [spot].into_iter().chain(stations[1..=index].iter().rev().map(|station| station.at_m)).collect();
        let on_route = self.legs().map(|(from, to)| nearest_on_segment(from, to, at_m));
        let beside_m = on_route.min_by(|a, b| a.distance_squared(at_m).total_cmp(&b.distance_squared(at_m)))?;
        Some(Refuge { waypoints, passing: (beside_m, onward), effort_m })
    }

    /// The last point of the route that the yielder can get to.
    pub fn at_end(&self) -> Option<Refuge> {
        let stations = self.stations(self.crowd.position_m(self.yielder));
        let [_, .., Station { at_m, onward, travel_m }] = stations[..] else { return None };
        let waypoints = stations[1..].iter().rev().map(|station| station.at_m).collect();
        Some(Refuge { waypoints, passing: (at_m, onward), effort_m: travel_m })
    }

    fn legs(&self) -> impl Iterator<Item = (DVec2, DVec2)> {
        self.route.windows(2).map(|leg| (leg[0], leg[1]))
    }

    /// Where the yielder stands, then the points of the route that they can get to without going by the passer.
    fn stations(&self, here: DVec2) -> Vec<Station> {
        let mut points = Vec::new();
        for (from, to) in self.legs().filter(|(from, to)| from != to) {
            let (count, onward) = ((from.distance(to) / STATION_M).ceil(), (to - from).normalize());
            let steps = (1..=count as usize).take(MOST_STATIONS - points.len());
            points.extend(steps.map(|step| (from.lerp(to, step as f64 / count), onward)));
        }
        let gap = |index: usize| points[index].0.distance_squared(here);
        // The yielder is within a few metres of the passer, though the route may come back past them later.
        let nearest = (0..points.len().min(12)).min_by(|&a, &b| gap(a).total_cmp(&gap(b))).unwrap_or(0);
        let own = points.get(nearest).map(|&(_, onward)| Station { at_m: here, onward, travel_m: 0.0 });
        let mut stations = Vec::from_iter(own);
        for &(at_m, onward) in points.iter().skip(nearest) {
            let last = stations[stations.len() - 1];
            if self.mesh.is_clear(last.at_m, at_m) && !is_in_way(self.route[0], last.at_m, at_m) {
                stations.push(Station { at_m, onward, travel_m: last.travel_m + last.at_m.distance(at_m) });
            }
        }
        stations
    }

    fn is_off_route(&self, spot: DVec2) -> bool {
        self.legs()
            .all(|(from, to)| nearest_on_segment(from, to, spot).distance_squared(spot) >= CLEARANCE_M * CLEARANCE_M)
    }

    /// In a passage that is just wide enough for two, its nearer side.
    fn against_wall(&self, station: Station) -> Option<DVec2> {
        let across = station.onward.perp();
        let [right_m, left_m] = [across, -across].map(|side| self.mesh.room_m(station.at_m, side, CLEARANCE_M));
        let (side, room_m) = if right_m < left_m { (across, right_m) } else { (-across, left_m) };
        let is_passage = right_m.max(left_m) < CLEARANCE_M && right_m + left_m > TOUCHING_M + 0.1;
        (is_passage && room_m > 0.1).then(|| station.at_m + side * (room_m - 0.005))
    }

    /// What the step from a station to a spot asks of others. Nothing if it cannot be made.
    fn trouble_m(&self, from: DVec2, spot: DVec2) -> Option<f64> {
        self.mesh.is_clear(from, spot).then_some(())?;
        let mut displaced = 0;
        for (other, motion) in self.crowd.near(spot, from.distance(spot) + TOUCHING_M) {
            if other != self.yielder && is_in_way(motion.position_m, from, spot) {
                let is_fixed = matches!(motion.stance, Stance::Seated | Stance::Shuffling | Stance::Fixed);
                displaced += (other != self.passer && !is_fixed).then_some(1)?;
            }
        }
        Some(DISPLACING_M * f64::from(displaced))
    }
}

/// Whether someone who stands at `there` keeps another from walking straight from `from` to `to`.
fn is_in_way(there: DVec2, from: DVec2, to: DVec2) -> bool {
    let room_m = TOUCHING_M + 0.03;
    to.distance(there) < room_m
        || nearest_on_segment(from, to, there).distance(there) < room_m.min(there.distance(from) - 1e-3)
}
