//! Mien's own world, which moves the bodies itself.

use std::sync::Arc;

use mien_base::ids::{Id, PersonId};
use mien_base::parallel::for_each;
use mien_base::time::Tick;

use super::route_walk::RouteWalk;
use super::state::WorldState;
use super::terrain::Terrain;
use super::{doors, seating};
use crate::protocol::{Intent, Stimulus};
use crate::scene::{Migration, Scene};

#[derive(Clone, Debug)]
pub(super) struct BuiltInDriver {
    route_walk: RouteWalk,
}

impl BuiltInDriver {
    pub fn new(scene: Arc<Scene>, terrain: Arc<Terrain>) -> (Self, WorldState) {
        let route_walk = RouteWalk::new(scene.walks_route && !scene.scenario.exposure.route.is_empty());
        let mut state = WorldState::new(scene, terrain, Scene::starts_present);
        seating::seat_crowds(&state.scene, &state.terrain, &mut state.bodies);
        (Self { route_walk }, state)
    }

    pub fn is_on_route(&self) -> bool {
        self.route_walk.is_walking
    }

    /// Starts or stops the user's walk along the route.
    pub fn apply(&mut self, state: &WorldState, stimulus: &Stimulus) {
        match stimulus {
            Stimulus::FollowRoute { is_walking } => {
                self.route_walk.is_walking = *is_walking && !state.scene.scenario.exposure.route.is_empty();
            }
            Stimulus::MoveUser { .. } | Stimulus::WalkUser { .. } => self.route_walk.is_walking = false,
            _ => {}
        }
    }

    pub fn advance(&mut self, state: &mut WorldState, tick: Tick, intents: &[Intent], awake: &[PersonId]) {
        let mut intents = intents.to_vec();
        intents
            .iter_mut()
            .enumerate()
            .filter(|(i, _)| awake.binary_search(&PersonId::new(*i)).is_err())
            .for_each(|(_, i)| i.order = None);
        let intents = &intents[..];
        seating::claim_seats(&state.terrain, &mut state.bodies, intents);
        let (bodies, environment) = state.split(tick);
        self.route_walk.advance(bodies, &environment);
        for_each(bodies, |index, body| {
            if body.is_absent() || index == environment.scene.user.index() {
                return;
            }
            if let Some(order) = &intents[index].order {
                body.obey(&order.action, intents[index].gait, &environment);
            }
            body.advance(PersonId::new(index), &intents[index], &environment);
        });
        doors::admit(state, intents);
    }

    /// After a reload, whoever was given another start goes there, and nobody is left inside a new obstacle.
    pub fn migrated(
        old: &WorldState,
        scene: Arc<Scene>,
        terrain: Arc<Terrain>,
        migration: &Migration<'_>,
    ) -> WorldState {
        let (_, mut state) = Self::new(scene, terrain.clone());
        state.inherit(old, migration, |body, placed, [was, now]| {
            let was_moved = migration.old.people[was].start != migration.new.people[now].start;
            if was_moved {
                (body.position_m, body.facing) = (placed.position_m, placed.facing);
            }
            if was_moved || !Arc::ptr_eq(&terrain, &old.terrain) {
                body.adapt_to(&terrain);
            }
        });
        state
    }
}
