//! Zones and objects, by their names and tags.

use glam::DVec2;
use mien_base::geometry::Shape;
use mien_base::ids::PlaceId;
use mien_program::defs::{Area, AreaKind};

use super::nav_mesh::{NavMesh, Region};
use super::tiles::Tiles;
use super::{ARMS_REACH_M, BODY_RADIUS_M, SEARCH_REACHES_M};
use crate::scene::SpatialGrid;

const FINE_CELLS: f64 = 512.0;

#[derive(Debug)]
pub(in crate::world) struct Places {
    tiles: Tiles,
    overhang_m: DVec2,
    /// Those of the first tile.
    grid: SpatialGrid<Place>,
    /// The same in smaller cells, so that most points need no test at all.
    fine_grid: SpatialGrid<Place>,
}

/// A zone or an object, under one of its names.
#[derive(Clone, Copy, Debug)]
pub(in crate::world) struct Place {
    pub shape: Shape,
    pub is_zone: bool,
    pub(super) label: PlaceId,
}

impl Places {
    pub(super) fn new(tiles: Tiles, areas: &[Area]) -> Self {
        let places = areas.iter().flat_map(|Area { shape, kind, labels, .. }| {
            let is_zone = *kind == AreaKind::Zone;
            labels.iter().map(move |&label| (shape.bounds(), Place { shape: *shape, is_zone, label }))
        });
        let (mut grid, overhang_m) =
            (SpatialGrid::new(tiles.tile_m), tiles.overhang_m(places.clone().map(|(at, _)| at)));
        grid.fill(places.clone());
        let mut fine_grid = SpatialGrid::with_at_least(tiles.tile_m, FINE_CELLS);
        fine_grid.fill(places);
        Self { tiles, overhang_m, grid, fine_grid }
    }

    #[inline]
    pub fn for_each_at(&self, point: DVec2, mut visit: impl FnMut(PlaceId)) {
        let mut in_tile = |tile| {
            let local = point - self.tiles.origin_m(tile);
            self.fine_grid.at(local).iter().filter(|place| place.shape.contains(local)).for_each(|it| visit(it.label));
        };
        match self.overhang_m {
            DVec2::ZERO => in_tile(self.tiles.at(point)),
            overhang_m => self.tiles.near(point, overhang_m).for_each(in_tile),
        }
    }

    pub fn nearest(&self, from: DVec2, label: PlaceId) -> Option<Place> {
        SEARCH_REACHES_M.into_iter().find_map(|reach_m| {
            let tiles = self.tiles.near(from, self.tiles.tile_m.min(DVec2::splat(reach_m)) + self.overhang_m);
            let found = tiles.map(|tile| self.tiles.origin_m(tile)).flat_map(|origin_m| {
                let named = self.grid.near(from - origin_m, reach_m).filter(|place| place.label == label);
                named.map(move |&place| {
                    let shape = Shape { centre: place.shape.centre + origin_m, ..place.shape };
                    (shape.nearest_point(from).distance(from), Place { shape, ..place })
                })
            });
            let within = found.filter(|&(distance_m, _)| distance_m <= reach_m);
            within.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, place)| place)
        })
    }
}

impl Place {
    /// A point of the place that is within `within_m` of a wanted region, or within an arm's reach for an object. It is
    /// the one nearest to `from` if that will do.
    pub fn reachable_point(
        &self,
        mesh: &NavMesh,
        from: DVec2,
        within_m: f64,
        is_wanted: impl Fn(Region) -> bool,
    ) -> Option<DVec2> {
        // A zone that is drawn against a wall counts as reached by someone who stands over it.
        let reach_m = within_m.max(if self.is_zone { 1.2 * BODY_RADIUS_M } else { ARMS_REACH_M });
        let nearest = self.shape.nearest_point(from);
        if mesh.nearest(nearest, reach_m, &is_wanted).is_some() {
            return Some(nearest);
        }
        let spot = mesh.spot_near_shape(self.shape, reach_m, is_wanted)?;
        Some(self.shape.nearest_point(spot))
    }
}
