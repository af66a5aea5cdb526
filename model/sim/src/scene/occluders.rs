//! The walls that block sight.

use glam::{DVec2, Vec4};
use mien_base::geometry::Shape;

use super::spatial_grid::{Bounds, SpatialGrid};
use crate::protocol::{BodyStatus, SenseCone};

const CELL_M: f64 = 25.0;
/// Each cell also lists the walls this far outside it, so that one list serves a view of the usual reach.
const MARGIN_M: f64 = 25.0;
/// Boxes are this much larger, to make up for their single precision.
const ROUNDING_M: f64 = 0.01;

#[derive(Debug)]
pub(crate) struct Occluders {
    shapes: Vec<Shape>,
    /// Each wall's box, as its low corner and then its high corner negated, and its index.
    grid: SpatialGrid<([f32; 4], u32)>,
}

impl Occluders {
    pub fn new(ground_m: DVec2, shapes: impl Iterator<Item = Shape>) -> Self {
        let (shapes, mut grid) = (shapes.collect::<Vec<_>>(), SpatialGrid::with_cells(ground_m, CELL_M));
        grid.fill(shapes.iter().map(|shape| shape.bounds()).zip(0..).map(|((low, high), index)| {
            ((low - MARGIN_M, high + MARGIN_M), (packed(low - ROUNDING_M, high + ROUNDING_M).to_array(), index))
        }));
        Self { shapes, grid }
    }

    pub fn shape(&self, index: u32) -> &Shape {
        &self.shapes[index as usize]
    }

    /// Replaces `found` with the walls that may reach into `bounds`, each once.
    #[inline]
    pub fn find(&self, bounds: Bounds, found: &mut Vec<u32>) {
        let (limits, mut kept) = (packed(bounds.1, bounds.0), 0);
        let (low, high) = core_of(bounds);
        let mut add = |row: &[([f32; 4], u32)]| {
            found.resize(kept + row.len(), 0);
            for &(corners, index) in row {
                found[kept] = index;
                kept += usize::from(Vec4::from(corners).cmple(limits).all());
            }
        };
        if low == high {
            add(self.grid.at(low));
            return found.truncate(kept);
        }
        self.grid.rows_within((low, high)).for_each(add);
        found.truncate(kept);
        found.sort_unstable();
        found.dedup();
    }

    /// Whether one of someone's senses reaches a point.
    #[inline]
    pub fn is_within_sense(&self, observer: &BodyStatus, cone: SenseCone, point_m: DVec2) -> bool {
        let offset_m = point_m - observer.position_m;
        offset_m.length() <= cone.reach_m
            && offset_m.normalize_or(observer.facing).dot(observer.facing).max(-1.0) >= cone.half_angle_cos
            && (cone.through_walls || !self.hide(observer.position_m, point_m))
    }

    pub fn hide(&self, from: DVec2, to: DVec2) -> bool {
        let (low, high) = (from.min(to), from.max(to));
        let (limits, mut walls) = (packed(high, low), self.grid.rows_within(core_of((low, high))).flatten());
        walls.any(|&(corners, index)| Vec4::from(corners).cmple(limits).all() && self.shape(index).cuts(from, to))
    }
}

/// Two boxes overlap if `packed(low, high)` of one is at most `packed(high, low)` of the other.
#[inline]
fn packed(first: DVec2, negated: DVec2) -> Vec4 {
    Vec4::from((first.as_vec2(), -negated.as_vec2()))
}

/// The part of a box whose cells list all the walls that reach into it.
#[inline]
fn core_of((low, high): Bounds) -> Bounds {
    let middle = (low + high) * 0.5;
    (middle.min(low + MARGIN_M), middle.max(high - MARGIN_M))
}
