use std::sync::Arc;

use glam::DVec2;
use mien_base::limits;
use mien_sim::protocol::Spot;
use mien_sim::simulation::Simulation;

/// The ground grows in steps of this, so that the picture seldom shifts.
const STEP_M: f64 = 20.0;
const MARGIN_M: f64 = 2.0;

type Walls = Arc<[[Spot; 2]]>;

/// The part of the world that the stage shows. A game can put its walls and things anywhere, so it takes those in and,
/// with no scenario, wherever the characters have been since the walls last changed.
#[derive(Clone, Debug, Default)]
pub(super) struct StageBounds {
    corners_m: Option<[DVec2; 2]>,
    /// The walls and the scenario's size that it started from.
    start: Option<(Walls, Option<DVec2>)>,
}

impl StageBounds {
    pub fn follow(&mut self, simulation: &Simulation) {
        let (scene, world) = (simulation.scene(), simulation.world());
        if !scene.is_hosted {
            return;
        }
        let (walls, size_m) = (world.shown_walls(), scene.scenario_name.as_ref().map(|_| scene.size_m));
        let is_same = |old: &Arc<[_]>| Arc::ptr_eq(old, walls) || old == walls;
        if !self.start.as_ref().is_some_and(|(old, old_size_m)| *old_size_m == size_m && is_same(old)) {
            self.corners_m = size_m.map(|size_m| [DVec2::ZERO, size_m]);
            let is_beyond = |at_m: &DVec2| size_m.is_none_or(|size_m| at_m.clamp(DVec2::ZERO, size_m) != *at_m);
            let ends_m = walls.iter().flatten().map(|end| end.position_m()).filter(is_beyond);
            ends_m.for_each(|at_m| self.grow([at_m - MARGIN_M, at_m + MARGIN_M]));
        }
        self.start = Some((walls.clone(), size_m));

        world.things().for_each(|(_, at)| self.take_in(at.position_m()));
        if size_m.is_none() {
            let bodies = scene.people.slots().zip(world.bodies());
            let placed =
                bodies.filter(|(person, body)| *person != scene.user && !body.is_absent() && !body.is_unplaced);
            placed.for_each(|(_, body)| self.take_in(body.position_m));
        }
    }

    fn take_in(&mut self, at_m: DVec2) {
        if self.corners_m.is_none_or(|[low, high]| at_m.clamp(low, high) != at_m) {
            self.grow([((at_m - MARGIN_M) / STEP_M).floor() * STEP_M, ((at_m + MARGIN_M) / STEP_M).ceil() * STEP_M]);
        }
    }

    fn grow(&mut self, own: [DVec2; 2]) {
        let grown = self.corners_m.map_or(own, |[low, high]| [low.min(own[0]), high.max(own[1])]);
        if (grown[1] - grown[0]).max_element() <= limits::GROUND_SIDE_M {
            self.corners_m = Some(grown);
        }
    }

    /// Its north-west corner, and its size. They cover what the game has told since the last tick too.
    pub fn placed(&self, simulation: &Simulation) -> (DVec2, DVec2) {
        let mut bounds = self.clone();
        bounds.follow(simulation);
        bounds.corners_m.map_or((DVec2::ZERO, simulation.scene().size_m), |[low, high]| (low, high - low))
    }
}
