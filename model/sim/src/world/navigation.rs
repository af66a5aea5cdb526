//! What the stage can show of walking. A game's world has none of it.

use std::sync::Arc;

use glam::DVec2;
use mien_base::ids::PersonId;

use super::terrain::Terrain;
use super::{WalkableCell, World, WorldDriver};

/// The ground on which the middle of a body can be. A copy is cheap.
#[derive(Clone, Debug)]
pub struct WalkableGround(Arc<Terrain>);

impl WalkableGround {
    /// All of its pieces within `reach_m` of a point, and some beyond.
    pub fn cells_near(&self, point: DVec2, reach_m: f64) -> impl Iterator<Item = WalkableCell> {
        self.0.mesh.cells_near(point, reach_m)
    }
}

impl World {
    pub fn walkable_ground(&self) -> Option<WalkableGround> {
        matches!(self.driver, WorldDriver::BuiltIn(_)).then(|| WalkableGround(self.state.terrain.clone()))
    }

    /// The points that someone is about to walk through, in order. Empty unless they are on their way somewhere.
    pub fn route(&self, person: PersonId) -> Vec<DVec2> {
        if let WorldDriver::BuiltIn(driver) = &self.driver { driver.route(person) } else { Vec::new() }
    }
}
