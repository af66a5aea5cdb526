//! The ground: where one can walk and sit, what its places are called, and what blocks sight.

mod disjoint_sets;
mod funnel;
mod nav_mesh;
mod outline;
mod partition;
mod places;
mod reachability;
mod route;
mod seats;
mod tile_mesh;
mod tiles;

use std::sync::Arc;

use glam::DVec2;
use mien_base::geometry::Shape;
use mien_base::ids::PlaceId;
use mien_program::defs::{Area, AreaKind};
pub(super) use nav_mesh::NavMesh;
pub use nav_mesh::WalkableCell;
pub(super) use outline::nearest_on_segment;
use places::Places;
pub use reachability::unreachable_places;
pub(super) use route::{Router, Waypoints};
pub(super) use seats::SeatId;
use seats::{Seats, chairs};
use smallvec::SmallVec;
use tiles::Tiles;

use crate::scene::{Occluders, Scene};

/// A body is a disc.
pub const BODY_RADIUS_M: f64 = 0.25;
/// How near counts as at an object.
pub(super) const ARMS_REACH_M: f64 = 1.2;
/// A search for the nearest of something widens in these steps, so that its cost does not grow with the ground.
const SEARCH_REACHES_M: [f64; 3] = [20.0, 80.0, f64::MAX];

/// It never changes during a run.
#[derive(Debug)]
pub(super) struct Terrain {
    pub mesh: NavMesh,
    pub places: Places,
    pub seats: Seats,
    pub occluders: Arc<Occluders>,
}

impl Terrain {
    pub fn new(scene: &Scene) -> Self {
        let (size_m, areas) = (scene.size_m, &scene.areas);
        let (tiles, first_tile) =
            (Tiles::new(size_m, scene.tiling.tiles_per_side()), &areas[..scene.scenario.areas.len()]);
        // A game finds its own routes and seats.
        let (mesh, seats) = walkable(size_m, tiles, if scene.is_hosted { &[] } else { first_tile });
        Self { mesh, seats, places: Places::new(tiles, first_tile), occluders: scene.occluders().clone() }
    }

    /// `point`, or the nearest spot to it on which someone can stand.
    pub fn standable_near(&self, point: DVec2) -> DVec2 {
        let point = self.mesh.on_ground(point);
        self.mesh.nearest(point, f64::MAX, |_| true).unwrap_or(point)
    }

    /// The spot nearest to `point`, and within `reach_m` of it, that someone at `from` can walk to.
    pub fn reachable_near(&self, from: DVec2, point: DVec2, reach_m: f64) -> Option<DVec2> {
        let own = self.mesh.region_at(from)?;
        self.mesh.nearest(point, reach_m, |region| region == own)
    }

    /// Adds the places that someone is in: those at their position, and then those that a game has `given` them.
    #[inline]
    pub fn add_places(&self, position_m: DVec2, given: &[PlaceId], inside: &mut SmallVec<[PlaceId; 4]>) {
        self.places.for_each_at(position_m, |place| inside.push(place));
        given.iter().for_each(|&place| inside.push(place));
    }
}

fn walkable(size_m: DVec2, tiles: Tiles, areas: &[Area]) -> (NavMesh, Seats) {
    let mut surfaces = Vec::<(Shape, Option<f64>)>::new();
    for area in areas {
        match area.kind {
            AreaKind::Ground { cost } => surfaces.push((area.shape, Some(cost))),
            _ if area.blocks_walking() => surfaces.extend(chairs(area).chain([area.shape]).map(|shape| (shape, None))),
            _ => {}
        }
    }
    let mesh = NavMesh::new(size_m, tiles, &surfaces);
    let seats = Seats::new(tiles, areas, &mesh);
    (mesh, seats)
}
