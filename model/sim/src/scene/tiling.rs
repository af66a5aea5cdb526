use glam::DVec2;
use mien_base::geometry::Shape;
use mien_program::defs::{Area, AreaKind};

/// Keeps a huge crowd in a detailed scenario from filling memory with copies of its walls. It gets fewer tiles, which
/// are stretched more.
const MAX_AREAS: usize = 2_000_000;

/// How a scenario's ground grows for a larger crowd: it is repeated in a square of tiles, and stretched to make up the
/// remainder.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GroundTiling {
    authored_m: DVec2,
    tiles_per_side: usize,
    stretch: f64,
}

impl GroundTiling {
    /// `factor` is by how much the area must grow, and `areas` is how many the scenario has. The ground never shrinks.
    pub(super) fn new(authored_m: DVec2, factor: f64, areas: usize) -> Self {
        let per_side = factor.max(1.0).sqrt();
        let tiles_per_side = (per_side as usize).min((MAX_AREAS / areas.max(1)).isqrt()).max(1);
        Self { authored_m, tiles_per_side, stretch: per_side / tiles_per_side as f64 }
    }

    pub fn size_m(self) -> DVec2 {
        self.authored_m * self.stretch * self.tiles_per_side as f64
    }

    pub(crate) fn tiles_per_side(self) -> usize {
        self.tiles_per_side
    }

    pub(super) fn tiles(self) -> usize {
        self.tiles_per_side.pow(2)
    }

    /// Where a point of the scenario lies in the first tile.
    pub(crate) fn point(self, authored: DVec2) -> DVec2 {
        authored * self.stretch
    }

    pub(super) fn tile_at(self, position_m: DVec2) -> usize {
        let [column, row] = (position_m / self.point(self.authored_m)).to_array().map(|at| at as usize);
        row.min(self.tiles_per_side - 1) * self.tiles_per_side + column.min(self.tiles_per_side - 1)
    }

    pub(super) fn tile(self, tile: usize) -> Shape {
        let half_size = self.authored_m / 2.0;
        self.shape(Shape { centre: half_size, half_size, axis: DVec2::X, is_round: false }, tile)
    }

    /// A shape of the scenario in one tile.
    pub(super) fn shape(self, shape: Shape, tile: usize) -> Shape {
        let (column, row) = (tile % self.tiles_per_side, tile / self.tiles_per_side);
        let corner = DVec2::new(column as f64, row as f64) * self.authored_m;
        Shape { centre: self.point(corner + shape.centre), half_size: shape.half_size * self.stretch, ..shape }
    }

    /// Tile by tile. The terrain is made from the first tile's.
    pub(super) fn areas(self, authored: &[Area]) -> Vec<Area> {
        let in_tile = |area: &Area, tile| {
            let mut shape = self.shape(area.shape, tile);
            if let AreaKind::Object { .. } = area.kind {
                shape.half_size = area.shape.half_size;
            }
            Area { shape, ..area.clone() }
        };
        let tiles = (0..self.tiles()).flat_map(|tile| authored.iter().map(move |area| (area, tile)));
        tiles.map(|(area, tile)| in_tile(area, tile)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_detailed_scenario_gets_fewer_tiles_on_as_much_ground() {
        let authored_m = DVec2::new(30.0, 20.0);
        for (areas, tiles) in [(0, 10_000), (200, 10_000), (201, 9801), (20_000, 100), (MAX_AREAS + 1, 1)] {
            let tiling = GroundTiling::new(authored_m, 10_000.0, areas);
            assert_eq!(tiling.tiles(), tiles);
            assert!(tiling.size_m().abs_diff_eq(authored_m * 100.0, 1e-9));
        }
    }
}
