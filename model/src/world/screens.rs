//! The walls that block sight.

use glam::DVec2;
use smallvec::SmallVec;

use super::buckets::{Bounds, Buckets};
use crate::geometry::Shape;

#[derive(Debug)]
pub(super) struct Screens {
    screens: Vec<Screen>,
    buckets: Buckets<u32>,
}

#[derive(Debug)]
pub(super) struct Screen {
    shape: Shape,
    bounds: Bounds,
}

impl Screens {
    pub fn new(ground_m: DVec2, shapes: impl Iterator<Item = Shape>) -> Self {
        let screens: Vec<_> = shapes.map(|shape| Screen { shape, bounds: shape.bounds() }).collect();
        let mut buckets = Buckets::new(ground_m);
        buckets.fill(screens.iter().map(|screen| screen.bounds).zip(0..));
        Self { screens, buckets }
    }

    /// Those that may reach into `bounds`, each once.
    pub fn within(&self, bounds: Bounds) -> SmallVec<[&Screen; 16]> {
        let mut found = SmallVec::<[&Screen; 16]>::new();
        for row in self.buckets.rows_within(bounds) {
            for screen in row.iter().map(|&index| &self.screens[index as usize]) {
                if screen.overlaps(bounds) && !found.iter().any(|&known| std::ptr::eq(known, screen)) {
                    found.push(screen);
                }
            }
        }
        found
    }

    pub fn hide(&self, from: DVec2, to: DVec2) -> bool {
        self.within((from.min(to), from.max(to))).iter().any(|screen| screen.hides(from, to))
    }
}

impl Screen {
    fn overlaps(&self, (low, high): Bounds) -> bool {
        (self.bounds.0.cmple(high) & self.bounds.1.cmpge(low)).bitmask() == 0b11
    }

    #[inline]
    pub fn hides(&self, from: DVec2, to: DVec2) -> bool {
        self.overlaps((from.min(to), from.max(to))) && self.shape.cuts(from, to)
    }
}
