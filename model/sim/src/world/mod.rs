//! Bodies on a ground. The world carries out the minds' intents, and reports what each person perceives.

mod body;
mod built_in;
mod doors;
mod environment;
mod hosted;
mod movement;
mod occluders;
mod orders;
mod perception;
mod route;
mod route_walk;
mod saving;
mod seating;
mod spatial_grid;
mod state;
mod steering;
mod terrain;
mod walk;

use std::sync::Arc;

pub use body::{Body, Question};
use built_in::BuiltInDriver;
use hosted::HostedDriver;
pub use hosted::hide_sightings;
use mien_base::ids::{Id, PersonId};
use mien_base::time::Tick;
use state::WorldState;
use terrain::Terrain;

use crate::protocol::host_input::HostBatch;
use crate::protocol::{Intent, Stimulus, WorldReport};
use crate::scene::{Migration, Scene};

#[derive(Clone, Debug)]
pub struct World {
    state: WorldState,
    driver: WorldDriver,
}

/// What moves the bodies.
#[derive(Clone, Debug)]
enum WorldDriver {
    BuiltIn(BuiltInDriver),
    Hosted(HostedDriver),
}

impl World {
    pub fn new(scene: Arc<Scene>) -> Self {
        let terrain = Arc::new(Terrain::new(scene.size_m, scene.areas.clone()));
        if scene.is_hosted {
            let (driver, state) = HostedDriver::new(scene, terrain);
            Self { state, driver: WorldDriver::Hosted(driver) }
        } else {
            let (driver, state) = BuiltInDriver::new(scene, terrain);
            Self { state, driver: WorldDriver::BuiltIn(driver) }
        }
    }

    pub fn bodies(&self) -> &[Body] {
        &self.state.bodies
    }

    /// Whether someone is in the scene.
    pub fn has(&self, person: PersonId) -> bool {
        !self.state.bodies[person.index()].is_absent()
    }

    /// Whether the user is being walked along the scenario's route.
    pub fn is_on_route(&self) -> bool {
        matches!(&self.driver, WorldDriver::BuiltIn(driver) if driver.is_on_route())
    }

    /// Takes in what the user or the game did.
    pub fn apply(&mut self, stimulus: &Stimulus) {
        match (&mut self.driver, stimulus) {
            (WorldDriver::BuiltIn(driver), _) => driver.apply(&self.state, stimulus),
            (WorldDriver::Hosted(_), Stimulus::Game(host_event)) => _ = hosted::receive(&mut self.state, host_event),
            (WorldDriver::Hosted(_), _) => {}
        }
        if matches!(stimulus, Stimulus::WalkUser { .. }) {
            self.index_positions();
        }
        self.state.apply(stimulus);
    }

    /// Makes everyone else absent at once, with no walk to a door. A game's bodies are left to the game.
    pub fn keep_only(&mut self, is_wanted: impl Fn(PersonId) -> bool) {
        let WorldState { scene, bodies, .. } = &mut self.state;
        if matches!(self.driver, WorldDriver::BuiltIn(_)) {
            scene
                .people
                .ids()
                .zip(bodies)
                .filter(|(person, _)| !is_wanted(*person))
                .for_each(|(_, body)| body.vanish());
        }
    }

    /// Takes in what a game tells in bulk.
    pub fn apply_host_batch(&mut self, host_batch: &HostBatch) {
        if let WorldDriver::Hosted(driver) = &mut self.driver {
            driver.apply_host_batch(&mut self.state, host_batch);
        }
    }

    /// Fills in `report` for its tick. `intents` are the latest, which say how far each sense reaches.
    pub fn report(&mut self, intents: &[Intent], report: &mut WorldReport) {
        self.observe(intents, report);
        if let WorldDriver::Hosted(driver) = &mut self.driver {
            driver.filter(report);
        }
        self.state.report_events(report);
    }

    /// Fills in where everyone is and whom they perceive. It changes nothing that a run depends on.
    pub(crate) fn observe(&mut self, intents: &[Intent], report: &mut WorldReport) {
        self.index_positions();
        self.state.perceive(intents, report);
    }

    fn index_positions(&mut self) {
        if let WorldDriver::Hosted(_) = self.driver {
            HostedDriver::fit_grid(&mut self.state);
        }
        self.state.index_positions();
    }

    /// Carries out one tick's intents.
    pub fn advance(&mut self, tick: Tick, intents: &[Intent]) {
        self.state.events.extend(intents.iter().flat_map(|intent| &intent.emitted));
        match &mut self.driver {
            WorldDriver::BuiltIn(driver) => driver.advance(&mut self.state, tick, intents),
            WorldDriver::Hosted(_) => HostedDriver::advance(&mut self.state, tick, intents),
        }
    }

    /// `scene` is the migration's new one.
    pub fn migrate(&mut self, scene: Arc<Scene>, migration: &Migration<'_>) {
        let old = &self.state;
        let is_same_ground = (scene.size_m, &scene.areas) == (old.scene.size_m, &old.scene.areas);
        let terrain = if is_same_ground {
            old.terrain.clone()
        } else {
            Arc::new(Terrain::new(scene.size_m, scene.areas.clone()))
        };
        self.state = match &mut self.driver {
            WorldDriver::BuiltIn(_) => BuiltInDriver::migrated(old, scene, terrain, migration),
            WorldDriver::Hosted(driver) => {
                // The hidden sightings go by the old scene's ids.
                let (fresh, mut state) = HostedDriver::new(scene, terrain);
                state.inherit(old, migration, |_, _, _| {});
                *driver = fresh;
                state
            }
        };
    }
}
