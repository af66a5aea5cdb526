//! The walls that block sight.

use glam::{DVec2, Vec4};
use mien_base::geometry::Shape;

use super::spatial_grid::{Bounds, SpatialGrid};
use crate::protocol::{BodyStatus, SenseCone};

/// The cells of each grid, and their margin. A cell also lists the walls within that of it, so that one list serves a
/// view of the usual reach, or in the finer grid the usual attention.
const CELLS_AND_MARGINS_M: [(f64, f64); 2] = [(12.0, 5.0), (25.0, 25.0)];
/// Boxes are this much larger, to make up for their single precision.
const ROUNDING_M: f64 = 0.01;

/// Each wall's box, as its low corner and then its high corner negated, and its index.
type WallGrid = SpatialGrid<([f32; 4], u32)>;

#[derive(Debug)]
pub(crate) struct Occluders {
    shapes: Vec<Shape>,
    grids: [WallGrid; 2],
}

impl Occluders {
    pub fn new(ground_m: DVec2, shapes: impl Iterator<Item = Shape>) -> Self {
        let shapes: Vec<_> = shapes.collect();
        let grids = CELLS_AND_MARGINS_M.map(|(cell_m, margin_m)| {
            let mut grid = SpatialGrid::with_cells(ground_m, cell_m);
            grid.fill(shapes.iter().map(|shape| shape.bounds()).zip(0..).map(|((low, high), index)| {
                ((low - margin_m, high + margin_m), (packed(low - ROUNDING_M, high + ROUNDING_M).to_array(), index))
            }));
            grid
        });
        Self { shapes, grids }
    }

    pub fn shape(&self, index: u32) -> &Shape {
        &self.shapes[index as usize]
    }

    /// Replaces `found` with the walls that may reach into `bounds`, each once.
    #[inline]
    pub fn find(&self, bounds: Bounds, found: &mut Vec<u32>) {
        let (limits, mut kept) = (packed(bounds.1, bounds.0), 0);
        let (grid, (low, high)) = self.core_of(bounds);
        let mut add = |row: &[([f32; 4], u32)]| {
            found.resize(kept + row.len(), 0);
            for &(corners, index) in row {
                found[kept] = index;
                kept += usize::from(Vec4::from(corners).cmple(limits).all());
            }
        };
        if low == high {
            add(grid.at(low));
            return found.truncate(kept);
        }
        grid.rows_within((low, high)).for_each(add);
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
        let (grid, core) = self.core_of((low, high));
        let (limits, mut walls) = (packed(high, low), grid.rows_within(core).flatten());
        walls.any(|&(corners, index)| Vec4::from(corners).cmple(limits).all() && self.shape(index).cuts(from, to))
    }

    /// The grid that suits a box, and the part of the box whose cells list all the walls that reach into it.
    #[inline]
    fn core_of(&self, (low, high): Bounds) -> (&WallGrid, Bounds) {
        let level = usize::from((high - low).max_element() > 2.0 * CELLS_AND_MARGINS_M[0].1);
        let (middle, (_, margin_m)) = ((low + high) * 0.5, CELLS_AND_MARGINS_M[level]);
        (&self.grids[level], (middle.min(low + margin_m), middle.max(high - margin_m)))
    }
}

/// Two boxes overlap if `packed(low, high)` of one is at most `packed(high, low)` of the other.
#[inline]
fn packed(first: DVec2, negated: DVec2) -> Vec4 {
    Vec4::from((first.as_vec2(), -negated.as_vec2()))
}
