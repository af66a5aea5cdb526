//! Finds the people near a point, wherever in the plane they are.

use std::ops::Range;

use glam::{DVec2, IVec2};
use mien_base::ids::{Id, PersonId};

use crate::protocol::BodyStatus;

const CELL_M: f64 = 10.0;
const FEWEST_CELLS: usize = 64;
/// Added to a coordinate in cells, so that rounding toward zero rounds down.
const BIAS: f64 = (1 << 24) as f64;

/// A grid that repeats across the plane. It has about a cell for each person, however far apart they stand.
#[derive(Debug, Default)]
pub(super) struct PeopleGrid {
    /// The width and the height, which are powers of two.
    size: IVec2,
    /// Where each cell's people begin, row by row, and then their end.
    starts: Vec<u32>,
    people: Vec<(PersonId, DVec2)>,
    /// Each person's cell, while the grid is being filled.
    cells: Vec<u32>,
}

impl PeopleGrid {
    pub fn fill(&mut self, statuses: &[BodyStatus]) {
        let count = statuses.len().next_power_of_two().max(FEWEST_CELLS);
        let bits = count.trailing_zeros();
        self.size = IVec2::new(1 << bits.div_ceil(2), 1 << (bits / 2));
        // The absent go into one more cell, which no search reaches.
        self.starts.clear();
        self.starts.resize(count + 1, 0);
        self.cells.clear();
        for status in statuses {
            let cell = cell_of(status.position_m) & (self.size - 1);
            let cell = if status.is_absent { count as u32 } else { (cell.y * self.size.x + cell.x) as u32 };
            self.starts[cell as usize] += 1;
            self.cells.push(cell);
        }
        self.starts.iter_mut().fold(0, |sum, start| {
            *start += sum;
            *start
        });
        self.people.resize(statuses.len(), Default::default());
        for (index, (&cell, status)) in self.cells.iter().zip(statuses).enumerate().rev() {
            let start = &mut self.starts[cell as usize];
            *start -= 1;
            self.people[*start as usize] = (PersonId::new(index), status.position_m);
        }
    }

    /// Calls `visit` with runs of people. Everyone in the box is in one run, and so are some who are outside it.
    #[inline]
    pub fn for_each_run(&self, low_m: DVec2, high_m: DVec2, mut visit: impl FnMut(&[(PersonId, DVec2)])) {
        let low = cell_of(low_m);
        let (span, first) = ((cell_of(high_m) - low + 1).min(self.size), low & (self.size - 1));
        let mut run = |cells: Range<i32>| {
            visit(&self.people[self.starts[cells.start as usize] as usize..self.starts[cells.end as usize] as usize])
        };
        let (width, end) = (self.size.x, first.x + span.x);
        for row in (first.y..first.y + span.y).map(|y| (y & (self.size.y - 1)) * width) {
            run(row + first.x..row + end.min(width));
            if end > width {
                run(row..row + end - width);
            }
        }
    }
}

/// It is filled anew in every tick, so a snapshot needs none of it.
impl Clone for PeopleGrid {
    fn clone(&self) -> Self {
        Self::default()
    }
}

#[inline]
fn cell_of(point_m: DVec2) -> IVec2 {
    (point_m * CELL_M.recip() + BIAS).as_ivec2()
}

#[cfg(test)]
mod tests {
    use mien_base::random::Rng;

    use super::*;

    #[test]
    fn a_search_finds_everyone_present_in_its_box_once() {
        let (mut rng, mut grid) = (Rng::new(1, &[]), PeopleGrid::default());
        for side_m in [5.0, 90.0, 700.0, 2e6] {
            let mut point = || DVec2::new(rng.between(-side_m, side_m), rng.between(-side_m, side_m));
            let status = |index| BodyStatus { position_m: point(), is_absent: index % 7 == 0, ..BodyStatus::default() };
            let statuses: Vec<_> = (0..300).map(status).collect();
            grid.fill(&statuses);
            for [a, b] in (0..50).map(|_| [point(), point()]) {
                let is_within = |at: DVec2| at.cmpge(a.min(b)).all() && at.cmple(a.max(b)).all();
                let mut found = Vec::new();
                grid.for_each_run(a.min(b), a.max(b), |run| {
                    found.extend(run.iter().filter(|(_, at)| is_within(*at)).map(|(person, _)| person.index()))
                });
                found.sort_unstable();
                let wanted =
                    (0..300).filter(|&index| !statuses[index].is_absent && is_within(statuses[index].position_m));
                assert!(found.into_iter().eq(wanted));
            }
        }
    }
}
