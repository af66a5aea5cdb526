use glam::DVec2;
use mien_base::ids::PersonId;
use mien_base::time::Tick;

use super::spatial_grid::SpatialGrid;
use super::terrain::Terrain;
use crate::scene::Scene;

/// What a body can read while it moves or perceives. Nothing in it changes during a tick, so bodies run in parallel.
pub(super) struct Environment<'a> {
    pub scene: &'a Scene,
    pub terrain: &'a Terrain,
    pub crowd: &'a SpatialGrid<(PersonId, DVec2)>,
    pub positions: &'a [DVec2],
    pub user_facing: DVec2,
    pub tick: Tick,
}
