use std::sync::Arc;

use glam::DVec2;
use mien_base::geometry::Shape;
use mien_base::ids::Name;
use mien_sim::protocol::Spot;
use mien_sim::world::World;

/// A game gives no sizes, so these are only for drawing.
const WALL_THICKNESS_M: f64 = 0.2;
const THING_WIDTH_M: f64 = 0.5;

/// The walls and things that a game has shown. Their shapes are placed from the stage's corner, as figures are.
#[derive(Clone, Debug, Default)]
pub struct GameScenery {
    /// Where the stage's corner is in the world. The scenario's areas must be shifted by it too.
    pub corner_m: DVec2,
    walls: Arc<[[Spot; 2]]>,
    things: Vec<(Name, Spot)>,
}

impl GameScenery {
    pub(super) fn of(world: &World, corner_m: DVec2) -> Self {
        let things = world.things().map(|(name, at)| (name.clone(), at)).collect();
        Self { corner_m, walls: world.shown_walls().clone(), things }
    }

    pub fn walls(&self) -> impl Iterator<Item = Shape> {
        self.walls.iter().map(|ends| {
            let [from_m, to_m] = ends.map(|end| end.position_m() - self.corner_m);
            let half_size = (DVec2::new(from_m.distance(to_m), 0.0) + WALL_THICKNESS_M) / 2.0;
            let axis = (to_m - from_m).normalize_or(DVec2::X);
            Shape { centre: from_m.midpoint(to_m), half_size, axis, is_round: false }
        })
    }

    pub fn things(&self) -> impl Iterator<Item = (&Name, Shape)> {
        self.things.iter().map(|(name, at)| {
            let (centre, half_size) = (at.position_m() - self.corner_m, DVec2::splat(THING_WIDTH_M / 2.0));
            (name, Shape { centre, half_size, axis: DVec2::X, is_round: true })
        })
    }
}

impl PartialEq for GameScenery {
    fn eq(&self, other: &Self) -> bool {
        let has_same_walls = Arc::ptr_eq(&self.walls, &other.walls) || self.walls == other.walls;
        self.corner_m == other.corner_m && has_same_walls && self.things == other.things
    }
}
