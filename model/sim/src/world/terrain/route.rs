//! Path finding: A* over the mesh's portals, then pulled straight.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::hash_map::Entry;
use std::ops::ControlFlow;

use glam::DVec2;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::BODY_RADIUS_M;
use super::funnel::{Funnel, pull_through};
use super::nav_mesh::{CellId, NavMesh};
use super::outline::nearest_on_segment;

/// The estimate of what is left is slightly too high, so that among equal routes A* expands one and not all.
const GREED: f64 = 1.02;
/// Where there is room, a route keeps this much more than a body's radius from a corner.
const CORNER_ROOM_M: f64 = 0.2;
/// The buffers of a search with more visits than this are not kept.
const KEPT_VISITS: usize = 1024;

/// The points of a route, last first, so that the next one is popped.
pub(in crate::world) type Waypoints = SmallVec<[DVec2; 2]>;

/// Finds routes for one walker.
#[derive(Clone, Copy)]
pub(in crate::world) struct Router<'a> {
    pub mesh: &'a NavMesh,
    pub reluctance: f64,
    /// A spot that cannot be got past.
    pub avoid_m: Option<DVec2>,
}

/// One way of entering a cell.
#[derive(Clone, Copy)]
struct Visit {
    cell: CellId,
    parent: usize,
    portal: [DVec2; 2],
    /// Where the portal is best crossed on the way to the goal.
    crossing: DVec2,
    /// Whether the effort of a metre changes at the portal, which fixes the crossing.
    is_fixed: bool,
    funnel: Funnel,
}

/// What a search works in. Each thread keeps one, since most searches are too short to pay for allocating it.
#[derive(Default)]
struct SearchBuffers {
    visits: Vec<Visit>,
    /// For each portal, its best visit and that visit's estimate, which is 0 once it has been expanded.
    best: FxHashMap<(CellId, CellId), (usize, f64)>,
    open: BinaryHeap<Reverse<(u64, usize)>>,
}

thread_local! {
    static BUFFERS: RefCell<SearchBuffers> = RefCell::default();
}

impl SearchBuffers {
    /// Gives back the room that a long search took.
    fn clear(&mut self) {
        if self.visits.len() > KEPT_VISITS {
            *self = Self::default();
        }
        self.visits.clear();
        self.best.clear();
        self.open.clear();
    }
}

impl Router<'_> {
    /// Both ends must be standable.
    pub fn route(&self, from: DVec2, to: DVec2) -> Option<Waypoints> {
        let straight = self.effort_along(from, to);
        if straight <= from.distance(to) * self.effort_per_m(self.mesh.least_cost) * 1.001 + 1e-9 {
            return Some(smallvec![to]);
        }
        let corridor = BUFFERS.with_borrow_mut(|buffers| {
            let corridor = self.search(from, to, straight, buffers);
            buffers.clear();
            corridor
        });
        let Some(corridor) = corridor else {
            return straight.is_finite().then(|| smallvec![to]);
        };
        let mut points = self.through(&corridor, to);
        self.cut_corners(&mut points);
        self.widen_bends(&mut points);
        Some(points[1..].iter().rev().copied().collect())
    }

    fn effort_per_m(&self, cost: f64) -> f64 {
        1.0 + self.reluctance * (cost - 1.0)
    }

    fn passes_avoided(&self, from: DVec2, to: DVec2) -> bool {
        // Someone who is already that near may still walk away.
        let room_m = |at: DVec2| (1.9 * BODY_RADIUS_M).min(from.distance(at) - 1e-3);
        self.avoid_m.is_some_and(|at| nearest_on_segment(from, to, at).distance(at) < room_m(at))
    }

    /// Infinite where the line is blocked.
    fn effort_along(&self, from: DVec2, to: DVec2) -> f64 {
        let mut mean = 0.0;
        let flow = self.mesh.along(from, to, |cost, span| {
            mean += self.effort_per_m(cost.map_or(ControlFlow::Break(()), ControlFlow::Continue)?)
                * (span.end - span.start);
            ControlFlow::Continue(())
        });
        if flow.is_break() || self.passes_avoided(from, to) { f64::INFINITY } else { mean * from.distance(to) }
    }

    /// The cells of the easiest way, from the start to the goal, if it takes less effort than `limit`.
    fn search(&self, from: DVec2, to: DVec2, limit: f64, buffers: &mut SearchBuffers) -> Option<Vec<Visit>> {
        let SearchBuffers { visits, best, open } = buffers;
        let (start, goal) = (self.mesh.cell_at(from)?, self.mesh.cell_at(to)?);
        let least_per_m = self.effort_per_m(self.mesh.least_cost) * GREED;
        let funnel = Funnel::at(from, 0.0);
        visits.push(Visit { cell: start, parent: 0, portal: [from; 2], crossing: from, is_fixed: true, funnel });
        best.insert((start, start), (0, 0.0));
        open.push(Reverse((0, 0)));
        while let Some(Reverse((_, index))) = open.pop() {
            let visit = visits[index];
            let behind = visits[visit.parent].cell;
            let Some((_, estimate)) = best.get_mut(&(behind, visit.cell)).filter(|best| best.0 == index) else {
                continue;
            };
            *estimate = 0.0;
            if visit.cell == goal && index > 0 {
                let back = |&index: &usize| (index > 0).then(|| visits[index].parent);
                let mut corridor: Vec<_> =
                    std::iter::successors(Some(index), back).map(|index| visits[index]).collect();
                corridor.reverse();
                return Some(corridor);
            }
            let per_m = self.effort_per_m(self.mesh.cost_of(visit.cell));
            self.mesh.for_each_portal(visit.cell, |portal| {
                if portal.to == behind {
                    return;
                }
                let next_per_m = self.effort_per_m(self.mesh.cost_of(portal.to));
                let onward_per_m = if portal.to == goal { next_per_m } else { least_per_m };
                let (funnel, is_fixed) = (visit.funnel.through(visit.portal, portal.ends, per_m), next_per_m != per_m);
                let (crossing, effort) = funnel.crossing(portal.ends, to, per_m, is_fixed.then_some(onward_per_m));
                let estimate = effort + onward_per_m * crossing.distance(to);
                let is_barred = self.passes_avoided(visit.crossing, crossing)
                    || portal.to == goal && self.passes_avoided(crossing, to);
                if estimate >= limit * GREED || portal.to == goal && estimate >= limit || is_barred {
                    return;
                }
                match best.entry((visit.cell, portal.to)) {
                    Entry::Occupied(known) if known.get().1 <= estimate => return,
                    entry => _ = entry.insert_entry((visits.len(), estimate)),
                }
                // The bits of a positive float sort as the float does.
                open.push(Reverse((estimate.to_bits(), visits.len())));
                let funnel = if is_fixed { Funnel::at(crossing, effort) } else { funnel };
                visits.push(Visit { cell: portal.to, parent: index, portal: portal.ends, crossing, is_fixed, funnel });
            });
        }
        None
    }

    /// The shortest line through a corridor, with both ends.
    fn through(&self, corridor: &[Visit], to: DVec2) -> Vec<DVec2> {
        let gates = corridor.iter().map(|visit| if visit.is_fixed { [visit.crossing; 2] } else { visit.portal });
        let points = pull_through(&gates.chain([[to; 2]]).collect::<Vec<_>>());
        if points.windows(2).all(|leg| self.effort_along(leg[0], leg[1]).is_finite()) {
            return points;
        }
        // Cells are convex, so the line from each crossing to the next is always clear.
        corridor.iter().map(|visit| visit.crossing).chain([to]).collect()
    }

    /// Leaves out each point that a straight line passes by at no more effort.
    fn cut_corners(&self, points: &mut Vec<DVec2>) {
        let (mut kept, mut effort) = (1, self.effort_along(points[0], points[1]));
        for next in 2..points.len() {
            let leg = self.effort_along(points[next - 1], points[next]);
            let shortcut = self.effort_along(points[kept - 1], points[next]);
            if shortcut.is_finite() && shortcut <= (effort + leg) * 1.001 {
                effort = shortcut;
            } else {
                (points[kept], effort) = (points[next - 1], leg);
                kept += 1;
            }
        }
        points.drain(kept..points.len() - 1);
    }

    /// Moves each bend away from the corner that it goes round, at most to the middle of a narrow passage.
    fn widen_bends(&self, points: &mut [DVec2]) {
        let mut last_bend = points[0];
        for index in 1..points.len() - 1 {
            let [before, bend, after] = [points[index - 1], points[index], points[index + 1]];
            let away = |from: DVec2| (bend - from).normalize_or_zero();
            let outward = (away(std::mem::replace(&mut last_bend, bend)) + away(after)).normalize_or_zero();
            let room_m = self.mesh.room_m(bend, outward, 2.0 * CORNER_ROOM_M);
            let effort = |via| self.effort_along(before, via) + self.effort_along(via, after);
            let most = effort(bend) + 2.0 * CORNER_ROOM_M;
            let mut spots = [0.5, 0.1, 0.01].into_iter().map(|share| bend + outward * room_m * share);
            points[index] = spots.find(|&spot| effort(spot) < most).unwrap_or(bend);
        }
    }
}
