use glam::DVec2;
use mien_base::limits;
use mien_sim::simulation::Simulation;

/// The ground grows in steps of this, so that the picture seldom shifts.
const STEP_M: f64 = 20.0;
const MARGIN_M: f64 = 2.0;

/// The part of the world that the stage shows. A game with no scenario can put its characters anywhere, so there it is
/// wherever they have been.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct StageBounds(Option<[DVec2; 2]>);

impl StageBounds {
    pub fn follow(&mut self, simulation: &Simulation) {
        let scene = simulation.scene();
        if !scene.is_hosted || scene.scenario_name.is_some() {
            return;
        }
        let bodies = scene.people.slots().zip(simulation.world().bodies());
        for (_, body) in bodies.filter(|(person, body)| *person != scene.user && !body.is_absent()) {
            let (low, high) = (body.position_m - MARGIN_M, body.position_m + MARGIN_M);
            let own = [(low / STEP_M).floor() * STEP_M, (high / STEP_M).ceil() * STEP_M];
            let grown = self.0.map_or(own, |[low, high]| [low.min(own[0]), high.max(own[1])]);
            if (grown[1] - grown[0]).max_element() <= limits::GROUND_SIDE_M {
                self.0 = Some(grown);
            }
        }
    }

    /// Its north-west corner, and its size.
    pub fn placed(self, simulation: &Simulation) -> (DVec2, DVec2) {
        self.0.map_or((DVec2::ZERO, simulation.scene().size_m), |[low, high]| (low, high - low))
    }
}
