//! Finds the people near a point, wherever in the plane they are.

use std::ops::Range;

use glam::{DVec2, IVec2};
use mien_base::ids::{Id, PersonId};

use super::lanes::LANES;
use crate::protocol::MM_PER_M;

/// A cell's width and height in millimetres, as powers of two: about 8 by 16 m. A search pays for each row.
const CELL_BITS: IVec2 = IVec2::new(13, 14);
const FEWEST_CELLS: usize = 64;
/// The spot of someone who is absent. No position rounds to it.
pub(super) const NOWHERE: IVec2 = IVec2::MIN;

/// A grid that repeats across the plane. It has about a cell for each person, however far apart they stand.
#[derive(Default)]
pub(super) struct PeopleGrid {
    /// The width and the height, which are powers of two.
    size: IVec2,
    /// Where each cell's people begin, row by row, and then their end.
    starts: Vec<u32>,
    /// These three are in the order of cells, and go on for [`LANES`] more.
    pub people: Vec<PersonId>,
    pub east_mm: Vec<i32>,
    pub south_mm: Vec<i32>,
}

impl PeopleGrid {
    /// `spots` are indexed by person.
    pub fn fill(&mut self, spots: &[IVec2]) {
        let count = (spots.len() / 2).next_power_of_two().max(FEWEST_CELLS);
        let bits = count.trailing_zeros();
        let size = IVec2::new(1 << (bits / 2 + 1), 1 << (bits.div_ceil(2) - 1));
        // The absent go into one more cell, which no search reaches.
        let index_of = |spot: IVec2| {
            let cell = (spot >> CELL_BITS) & (size - 1);
            if spot.x == NOWHERE.x { count } else { (cell.y * size.x + cell.x) as usize }
        };
        self.size = size;
        self.starts.clear();
        self.starts.resize(count + 1, 0);
        spots.iter().for_each(|&spot| self.starts[index_of(spot)] += 1);
        self.starts.iter_mut().fold(0, |sum, start| {
            *start += sum;
            *start
        });
        self.people.resize(spots.len() + LANES, PersonId::default());
        self.east_mm.resize(spots.len() + LANES, 0);
        self.south_mm.resize(spots.len() + LANES, 0);
        for (index, &spot) in spots.iter().enumerate().rev() {
            let start = &mut self.starts[index_of(spot)];
            *start -= 1;
            let at = *start as usize;
            (self.people[at], self.east_mm[at], self.south_mm[at]) = (PersonId::new(index), spot.x, spot.y);
        }
    }

    /// Calls `visit` with runs of people. Everyone in the box is in one run, and so are some who are outside it.
    #[inline]
    pub fn for_each_run(&self, low_m: DVec2, high_m: DVec2, mut visit: impl FnMut(Range<usize>)) {
        let [low, high] = [low_m, high_m].map(|corner| spot_of(corner) >> CELL_BITS);
        let (span, first) = ((high - low + 1).min(self.size), low & (self.size - 1));
        let (width, end) = (self.size.x, first.x + span.x);
        let parts = [first.x..end.min(width), 0..end - width];
        for columns in &parts[..1 + usize::from(end > width)] {
            for row in (first.y..first.y + span.y).map(|y| (y & (self.size.y - 1)) * width) {
                visit(
                    self.starts[(row + columns.start) as usize] as usize
                        ..self.starts[(row + columns.end) as usize] as usize,
                );
            }
        }
    }
}

/// It is filled anew in every tick, so it is no part of the state.
impl Clone for PeopleGrid {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl std::fmt::Debug for PeopleGrid {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("PeopleGrid").finish_non_exhaustive()
    }
}

/// A position to the nearest millimetre.
#[inline]
pub(super) fn spot_of(point_m: DVec2) -> IVec2 {
    let point_mm = point_m * MM_PER_M;
    (point_mm + point_mm.map(|coordinate| 0.5_f64.copysign(coordinate))).as_ivec2().max(NOWHERE + 1)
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
            let spots: Vec<_> = (0..300).map(|index| if index % 7 == 0 { NOWHERE } else { spot_of(point()) }).collect();
            grid.fill(&spots);
            for [a, b] in (0..50).map(|_| [point(), point()]) {
                let is_within = |spot: IVec2| spot.clamp(spot_of(a.min(b)), spot_of(a.max(b))) == spot;
                let mut found = Vec::new();
                grid.for_each_run(a.min(b), a.max(b), |run| {
                    let within = run.filter(|&at| is_within(IVec2::new(grid.east_mm[at], grid.south_mm[at])));
                    found.extend(within.map(|at| grid.people[at].index()))
                });
                found.sort_unstable();
                assert!(found.into_iter().eq((0..300).filter(|&index| is_within(spots[index]))));
            }
        }
    }
}
