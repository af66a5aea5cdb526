use std::f64::consts::TAU;
use std::sync::Arc;

use glam::DVec2;
use mien_base::geometry::heading;
use mien_base::ids::{Name, PersonId, PlaceId};
use mien_base::random::Rng;
use mien_base::time::Tick;

use super::terrain::Terrain;
use super::walk::Walk;
use crate::protocol::OrderOutcome;
use crate::protocol::host_input::{HostStep, PackedTransform};
use crate::scene::{Scene, StartPosition};

/// How much of someone comes or goes in a tick, for a door that can be seen.
pub(super) const FADE: f32 = 1.0 / 16.0;

#[derive(Clone, Debug)]
pub struct Body {
    pub position_m: DVec2,
    /// A unit vector.
    pub facing: DVec2,
    pub is_seated: bool,
    /// 0 for someone who is absent, and less than 1 in a doorway.
    pub presence: f32,
    pub speech: Option<Name>,
    pub question: Option<Arc<Question>>,
    pub(super) task: BodyTask,
    /// The places that a game says it is in.
    pub(super) places: Vec<PlaceId>,
    /// Where it starts, or walks to when it arrives.
    pub(super) home_m: DVec2,
    /// Claimed, though perhaps not yet reached.
    pub(super) seat: Option<usize>,
    pub(super) outcome: Option<OrderOutcome>,
    pub(super) rng: Rng,
    /// How far it has stepped toward its company since it last walked.
    pub(super) stepped_m: f64,
}

/// What a character is asking the user.
#[derive(Clone, Debug, PartialEq)]
pub struct Question {
    pub line: Name,
    pub choices: Vec<Name>,
}

#[derive(Clone, Debug)]
pub(super) enum BodyTask {
    Nothing,
    /// Stays put, turning to someone or else to `look`.
    Stand {
        until: Tick,
        attend: Option<PersonId>,
        look: DVec2,
        then: OrderOutcome,
    },
    Walk(Walk),
    /// A step that a game carries out, and the person whom it is aimed at.
    Assigned(Arc<HostStep>, Option<PersonId>),
    /// Goes through a door.
    Vanish,
    /// Faces its company, and steps toward them or back.
    Converse {
        until: Tick,
    },
}

impl Body {
    pub(super) fn new(scene: &Scene, terrain: &Terrain, person: PersonId, is_present: bool) -> Self {
        let mut rng = Rng::new(scene.run_seed, &[scene.people.name(person), "movement"]);
        let (position_m, facing_rad) = match scene.people[person].start {
            StartPosition::At { position_m, facing_rad } => (position_m, facing_rad),
            StartPosition::Within(area) | StartPosition::Seated(area, _) => {
                let mut spots = std::iter::repeat_with(|| area.point_at(rng.unit(), rng.unit())).take(20);
                (spots.find(|&spot| terrain.cost_at(spot).is_some()).unwrap_or(area.centre), rng.between(0.0, TAU))
            }
        };
        let position_m = terrain.standable_near(position_m);
        Self {
            position_m,
            home_m: position_m,
            presence: f32::from(is_present),
            facing: heading(facing_rad),
            is_seated: false,
            speech: None,
            question: None,
            task: BodyTask::Nothing,
            places: Vec::new(),
            seat: None,
            outcome: None,
            rng,
            stepped_m: 0.0,
        }
    }

    pub fn is_absent(&self) -> bool {
        self.presence == 0.0
    }

    /// Missing until the game has placed it.
    pub fn spot(&self) -> Option<PackedTransform> {
        (!self.is_absent()).then(|| PackedTransform::of(self.position_m, self.facing))
    }

    pub fn assignment(&self) -> Option<&HostStep> {
        if let BodyTask::Assigned(assignment, _) = &self.task { Some(assignment) } else { None }
    }

    pub fn places(&self) -> &[PlaceId] {
        &self.places
    }

    /// Whom it is speaking to, facing or walking up to.
    pub fn attending(&self) -> Option<PersonId> {
        match &self.task {
            BodyTask::Nothing | BodyTask::Vanish | BodyTask::Converse { .. } => None,
            BodyTask::Stand { attend, .. } | BodyTask::Assigned(_, attend) => *attend,
            BodyTask::Walk(walk) => walk.target_person,
        }
    }

    pub(super) fn finish(&mut self, outcome: OrderOutcome) {
        (self.task, self.outcome, self.speech, self.question) = (BodyTask::Nothing, Some(outcome), None, None);
        if matches!(outcome, OrderOutcome::Failed(_)) {
            self.leave_seat();
        }
    }

    pub(super) fn leave_seat(&mut self) {
        (self.seat, self.is_seated) = (None, false);
    }

    /// The ground has changed under it, or it was put elsewhere, so its seat and its route no longer hold.
    pub(super) fn adapt_to(&mut self, terrain: &Terrain) {
        if self.seat.is_some() && !matches!(self.task, BodyTask::Nothing) {
            self.finish(OrderOutcome::Done);
        }
        self.leave_seat();
        self.position_m = terrain.standable_near(self.position_m);
        if let BodyTask::Walk(walk) = &mut self.task {
            walk.forget_route();
        }
    }
}
