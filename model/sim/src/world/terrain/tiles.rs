use glam::{DVec2, IVec2};

/// The ground as a square of equal tiles. The terrain holds one tile's contents, however many there are.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tiles {
    pub tile_m: DVec2,
    tiles_per_m: DVec2,
    pub per_side: i32,
}

impl Tiles {
    pub fn new(size_m: DVec2, per_side: usize) -> Self {
        let tile_m = size_m / per_side as f64;
        Self { tile_m, tiles_per_m: tile_m.recip(), per_side: per_side as i32 }
    }

    /// The nearest tile, for a point off the ground.
    pub fn at(&self, point: DVec2) -> IVec2 {
        (point * self.tiles_per_m).as_ivec2().clamp(IVec2::ZERO, IVec2::splat(self.per_side - 1))
    }

    pub fn has(&self, tile: IVec2) -> bool {
        tile.min_element() >= 0 && tile.max_element() < self.per_side
    }

    pub fn origin_m(&self, tile: IVec2) -> DVec2 {
        tile.as_dvec2() * self.tile_m
    }

    pub fn index(&self, tile: IVec2) -> usize {
        (tile.y * self.per_side + tile.x) as usize
    }

    pub fn with_index(&self, index: usize) -> IVec2 {
        IVec2::new(index as i32 % self.per_side, index as i32 / self.per_side)
    }

    pub fn count(&self) -> usize {
        self.per_side.pow(2) as usize
    }

    /// Those that a square round a point touches.
    pub fn near(&self, point: DVec2, reach_m: DVec2) -> impl Iterator<Item = IVec2> + use<> {
        between(self.at(point - reach_m), self.at(point + reach_m))
    }

    /// How far the boxes of the first tile stick out of it. Only the tiles next to it count, or one stray wall far off the
    /// ground would make every tile depend on every other.
    pub fn overhang_m(&self, bounds: impl Iterator<Item = (DVec2, DVec2)>) -> DVec2 {
        bounds.fold(DVec2::ZERO, |most, (low, high)| most.max(-low).max(high - self.tile_m)).min(self.tile_m)
    }
}

/// Row by row, both corners included.
pub(super) fn between(low: IVec2, high: IVec2) -> impl Iterator<Item = IVec2> {
    (low.y..high.y + 1).flat_map(move |y| (low.x..high.x + 1).map(move |x| IVec2::new(x, y)))
}
