use glam::DVec2;
use mien_base::geometry::Shape;
use mien_program::defs::{Area, AreaKind};

/// Keeps a huge crowd in a detailed scenario from filling memory with copies of its walls.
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
    /// `factor` is by how much the area must grow. The ground never shrinks.
    pub(super) fn new(authored_m: DVec2, factor: f64) -> Self {
        let per_side = factor.max(1.0).sqrt();
        Self { authored_m, tiles_per_side: per_side as usize, stretch: per_side / per_side.floor() }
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

    /// Tile by tile. The first tile's are always there, and the terrain is made from those.
    pub(super) fn areas(self, authored: &[Area]) -> Vec<Area> {
        let in_tile = |area: &Area, tile| {
            let mut shape = self.shape(area.shape, tile);
            if let AreaKind::Object { .. } = area.kind {
                shape.half_size = area.shape.half_size;
            }
            Area { shape, ..area.clone() }
        };
        let tiles = (0..self.tiles()).flat_map(|tile| authored.iter().map(move |area| (area, tile)));
        tiles.take(MAX_AREAS.max(authored.len())).map(|(area, tile)| in_tile(area, tile)).collect()
    }
}
