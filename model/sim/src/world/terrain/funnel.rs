//! The shortest line through a row of portals. Each portal is given by its end on the side of `perp()`, then the other.

use glam::DVec2;

use super::outline::least_on;

/// For each end of a portal, the sign of the side that it lies on.
const SIDES: [f64; 2] = [1.0, -1.0];

/// The last bend of a route so far, and the two corners between which the way ahead can be seen from there. A search
/// measures routes with it, since a line through the middles of large cells is far too long.
#[derive(Clone, Copy)]
pub(super) struct Funnel {
    apex: DVec2,
    /// From the start to the apex.
    effort: f64,
    /// A corner that is the apex itself hides nothing.
    corners: [DVec2; 2],
}

impl Funnel {
    pub fn at(apex: DVec2, effort: f64) -> Self {
        Self { apex, effort, corners: [apex; 2] }
    }

    fn is_hidden_by(&self, side: usize, point: DVec2) -> bool {
        SIDES[side] * (self.corners[side] - self.apex).perp_dot(point - self.apex) > 0.0
    }

    fn round(&self, side: usize, per_m: f64) -> Self {
        Self::at(self.corners[side], self.effort + per_m * self.apex.distance(self.corners[side]))
    }

    /// The funnel at `portal`, which comes after `previous`.
    pub fn through(mut self, previous: [DVec2; 2], portal: [DVec2; 2], per_m: f64) -> Self {
        for corners in [Some(previous), None] {
            let Some(side) = (0..2).find(|&side| self.is_hidden_by(side, portal[1 - side])) else { break };
            self = self.round(side, per_m);
            self.corners =
                corners.filter(|corners| !corners.iter().any(|&end| is_same(end, self.apex))).unwrap_or(self.corners);
        }
        let narrowed = |side| match portal[side] {
            end if self.is_hidden_by(side, end) => self.corners[side],
            end if is_same(end, self.apex) => self.apex,
            end => end,
        };
        Self { corners: [narrowed(0), narrowed(1)], ..self }
    }

    /// Where to cross the funnel's last portal on the way to `goal`, and the effort up to there. `onward_per_m` is given
    /// if the effort of a metre changes there.
    pub fn crossing(&self, portal: [DVec2; 2], goal: DVec2, per_m: f64, onward_per_m: Option<f64>) -> (DVec2, f64) {
        let best_from = |from: DVec2| match onward_per_m {
            None => straightest(portal, from, goal),
            Some(onward_per_m) => least_on(portal, |at| per_m * from.distance(at) + onward_per_m * at.distance(goal)),
        };
        let direct = best_from(self.apex);
        let (last, crossing) = match (0..2).find(|&side| self.is_hidden_by(side, direct)) {
            Some(side) => (self.round(side, per_m), best_from(self.corners[side])),
            None => (*self, direct),
        };
        (crossing, last.effort + per_m * last.apex.distance(crossing))
    }
}

/// The point of a segment by which the way between two others is shortest.
fn straightest([start, end]: [DVec2; 2], from: DVec2, to: DVec2) -> DVec2 {
    let along = end - start;
    let [near, far] = [from, to].map(|point| along.perp_dot(point - start).abs());
    let between = from.lerp(to, near / (near + far).max(f64::MIN_POSITIVE));
    start + along * ((between - start).dot(along) / along.length_squared()).clamp(0.0, 1.0)
}

/// The points of the shortest line through the gates. The first and the last gate are single points.
pub(super) fn pull_through(gates: &[[DVec2; 2]]) -> Vec<DVec2> {
    let mut points = vec![gates[0][0]];
    let (mut funnel, mut corner_gates, mut next) = (Funnel::at(gates[0][0], 0.0), [0; 2], 1);
    while let Some(&gate) = gates.get(next) {
        if let Some(side) = (0..2).find(|&side| funnel.is_hidden_by(side, gate[1 - side])) {
            funnel = funnel.round(side, 0.0);
            points.push(funnel.apex);
            next = corner_gates[side];
        } else {
            for side in 0..2 {
                if !funnel.is_hidden_by(side, gate[side]) {
                    let is_apex = is_same(gate[side], funnel.apex);
                    (funnel.corners[side], corner_gates[side]) = (if is_apex { funnel.apex } else { gate[side] }, next);
                }
            }
        }
        next += 1;
    }
    points.push(gates[gates.len() - 1][0]);
    points
}

/// Two portals that meet at a corner give it with different rounding.
fn is_same(a: DVec2, b: DVec2) -> bool {
    a.distance_squared(b) < 1e-12
}
