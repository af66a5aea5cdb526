//! Path finding: A* over the terrain's cells, then pulled straight.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::f64::consts::SQRT_2;

use glam::{DVec2, IVec2};

use super::terrain::Terrain;

/// How many cells beyond its ends a search may stray. Most routes are found in the first, small window.
const MARGINS: [i32; 3] = [24, 120, 600];
/// A search that has looked at this many cells gives up.
const MAX_VISITS: usize = 400_000;
const STEPS: [(i32, i32); 8] = [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)];

/// Finds routes for one walker.
pub(super) struct Router<'a> {
    pub terrain: &'a Terrain,
    pub reluctance: f64,
}

impl Router<'_> {
    /// The waypoints from `from` to `to`, last first. Both must be standable.
    pub fn route(&self, from: DVec2, to: DVec2) -> Option<Vec<DVec2>> {
        let straight = self.effort_along(from, to);
        if straight <= from.distance(to) * 1.001 {
            return Some(vec![to]);
        }
        let (start, goal) = (self.terrain.cell_at(from), self.terrain.cell_at(to));
        // Going round costly ground can mean a wide detour, which the smallest window would hide.
        let margins = &MARGINS[usize::from(straight.is_finite())..];
        let cells = margins.iter().find_map(|&margin| self.search(start, goal, margin))?;
        let turns =
            cells.windows(3).filter(|run| run[1] - run[0] != run[2] - run[1]).map(|run| self.terrain.centre_of(run[1]));
        let ends = [goal, start].map(|cell| self.terrain.centre_of(cell));
        Some(self.pull_straight(&[to, ends[0]].into_iter().chain(turns).chain([ends[1], from]).collect::<Vec<_>>()))
    }

    fn effort_per_m(&self, cost: Option<f64>) -> f64 {
        cost.map_or(f64::INFINITY, |cost| 1.0 + self.reluctance * (cost - 1.0))
    }

    /// Infinite where the line is blocked.
    fn effort_along(&self, from: DVec2, to: DVec2) -> f64 {
        let length = from.distance(to);
        let samples = (length / self.terrain.cell_m * 3.0).ceil().max(1.0);
        let mut sum = 0.0;
        for sample in 0..samples as usize {
            sum += self.effort_per_m(self.terrain.cost_at(from.lerp(to, (sample as f64 + 0.5) / samples)));
            if sum.is_infinite() {
                return sum;
            }
        }
        sum * length / samples
    }

    /// The cells of the easiest way, from the goal back to the start.
    fn search(&self, start: IVec2, goal: IVec2, margin: i32) -> Option<Vec<IVec2>> {
        let low = (start.min(goal) - margin).max(IVec2::ZERO);
        let size = (start.max(goal) + margin).min(self.terrain.size - 1) - low + 1;
        let index = |cell: IVec2| ((cell.y - low.y) * size.x + cell.x - low.x) as usize;
        let cost =
            |cell: IVec2| (cell.cmpge(low).all() && cell.cmplt(low + size).all()).then(|| self.terrain.cost(cell))?;
        let at_least = |cell: IVec2| {
            let gap = (goal - cell).abs().as_dvec2();
            // The heuristic is slightly too high, so that among equal routes A* expands one and not all.
            (gap.max_element() + (SQRT_2 - 1.0) * gap.min_element()) * 1.01
        };
        // The bits of a positive float sort as the float does.
        let key = |effort: f32, cell: IVec2| Reverse(((effort + at_least(cell) as f32).to_bits(), cell.x, cell.y));
        let mut reached = vec![(f32::INFINITY, 0u8, false); size.element_product() as usize];
        reached[index(start)].0 = 0.0;
        let mut open = BinaryHeap::from([key(0.0, start)]);
        for _ in 0..MAX_VISITS {
            let Reverse((_, x, y)) = open.pop()?;
            let cell = IVec2::new(x, y);
            if cell == goal {
                let back = |&cell: &IVec2| {
                    (cell != start).then(|| cell - IVec2::from(STEPS[usize::from(reached[index(cell)].1)]))
                };
                return Some(std::iter::successors(Some(goal), back).collect());
            }
            let (effort, _, is_closed) = &mut reached[index(cell)];
            let effort = *effort;
            if std::mem::replace(is_closed, true) {
                continue;
            }
            for (direction, step) in (0..).zip(STEPS.map(IVec2::from)) {
                let (next, is_diagonal) = (cell + step, direction >= 4);
                let cuts_corner = || cost(cell + step.with_x(0)).is_none() || cost(cell + step.with_y(0)).is_none();
                let Some(next_cost) = cost(next).filter(|_| !(is_diagonal && cuts_corner())) else { continue };
                let total =
                    effort + (self.effort_per_m(Some(next_cost)) * if is_diagonal { SQRT_2 } else { 1.0 }) as f32;
                let best = &mut reached[index(next)];
                if total < best.0 && !best.2 {
                    *best = (total, direction, false);
                    open.push(key(total, next));
                }
            }
        }
        None
    }

    /// Leaves out each point that a straight line passes by at no more effort, and the last, where the walker stands.
    fn pull_straight(&self, points: &[DVec2]) -> Vec<DVec2> {
        let mut kept = vec![points[0]];
        let (mut anchor, mut effort) = (points[0], 0.0);
        for pair in points.windows(2) {
            let leg = self.effort_along(pair[0], pair[1]);
            let shortcut = self.effort_along(anchor, pair[1]);
            if shortcut.is_finite() && shortcut <= (effort + leg) * 1.001 {
                effort = shortcut;
            } else {
                (anchor, effort) = (pair[0], leg);
                kept.push(anchor);
            }
        }
        kept
    }
}
