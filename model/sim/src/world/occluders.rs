//! The walls that block sight.

use glam::DVec2;
use mien_base::geometry::Shape;
use smallvec::SmallVec;

use super::spatial_grid::{Bounds, SpatialGrid};

#[derive(Debug)]
pub(super) struct Occluders {
    occluders: Vec<Occluder>,
    grid: SpatialGrid<u32>,
}

#[derive(Debug)]
pub(super) struct Occluder {
    shape: Shape,
    bounds: Bounds,
}

impl Occluders {
    pub fn new(ground_m: DVec2, shapes: impl Iterator<Item = Shape>) -> Self {
        let occluders: Vec<_> = shapes.map(|shape| Occluder { shape, bounds: shape.bounds() }).collect();
        let mut grid = SpatialGrid::new(ground_m);
        grid.fill(occluders.iter().map(|occluder| occluder.bounds).zip(0..));
        Self { occluders, grid }
    }

    /// Those that may reach into `bounds`, each once.
    pub fn within(&self, bounds: Bounds) -> SmallVec<[&Occluder; 16]> {
        let mut found = SmallVec::<[&Occluder; 16]>::new();
        for row in self.grid.rows_within(bounds) {
            for occluder in row.iter().map(|&index| &self.occluders[index as usize]) {
                if occluder.overlaps(bounds) && !found.iter().any(|&known| std::ptr::eq(known, occluder)) {
                    found.push(occluder);
                }
            }
        }
        found
    }

    pub fn hide(&self, from: DVec2, to: DVec2) -> bool {
        self.within((from.min(to), from.max(to))).iter().any(|occluder| occluder.hides(from, to))
    }
}

impl Occluder {
    fn overlaps(&self, (low, high): Bounds) -> bool {
        (self.bounds.0.cmple(high) & self.bounds.1.cmpge(low)).bitmask() == 0b11
    }

    #[inline]
    pub fn hides(&self, from: DVec2, to: DVec2) -> bool {
        self.overlaps((from.min(to), from.max(to))) && self.shape.cuts(from, to)
    }
}
