//! A world that a game owns. The game moves the bodies; this works out who perceives whom, and keeps time.

use std::sync::Arc;

use mien_base::ids::{Id, Name, PersonId};
use mien_base::time::Tick;

use super::body::{Body, BodyTask, Question, TURNING};
use super::perception::hide_sightings;
use super::state::WorldState;
use super::terrain::{ARMS_REACH_M, BODY_RADIUS_M, Terrain};
use crate::protocol::host_input::{self, HostBatch, HostEvent, HostStep, PackedTransform};
use crate::protocol::{
    BodyAction, BodyOrder, FailureReason, Intent, Intents, OrderOutcome, Party, SensedPerson, WorldEvent, WorldReport,
};
use crate::scene::Scene;

#[derive(Clone, Debug, Default)]
pub(super) struct HostedDriver {
    /// The sightings that the game's sense filter refuses in the next tick.
    hidden: Vec<(PersonId, PersonId, u16)>,
}

impl HostedDriver {
    /// Nobody is there until the game has placed them.
    pub fn new(scene: Arc<Scene>, terrain: Arc<Terrain>) -> (Self, WorldState) {
        (Self::default(), WorldState::new(scene, terrain, |_, _| false))
    }

    /// Takes in moves and hidden sightings.
    pub fn apply_host_batch(&mut self, state: &mut WorldState, host_batch: &HostBatch) {
        let person = |rank: u32| state.scene.people.at_rank(rank as usize);
        match host_batch {
            HostBatch::Moved(moves) => {
                for (person, spot) in moves.iter().filter_map(|&(rank, spot)| Some((person(rank)?, spot))) {
                    state.bodies[person.index()].put_at(spot);
                }
            }
            HostBatch::Hidden(hidden) => {
                let known = |&(observer, other, senses)| Some((person(observer)?, person(other)?, senses));
                self.hidden = hidden.iter().filter_map(known).collect();
            }
            HostBatch::Added(_) | HostBatch::Removed(_) => {}
        }
    }

    pub fn filter(&mut self, report: &mut WorldReport) {
        for own in self.hidden.chunk_by(|a, b| a.0 == b.0) {
            hide_sightings(report, own[0].0, own.iter().map(|&(_, person, senses)| SensedPerson { person, senses }));
        }
        self.hidden.clear();
    }

    /// The hidden sightings go by ids, which may soon mean others.
    pub fn forget(&mut self) {
        self.hidden.clear();
    }

    /// Turns each order into a step for the game, and ends the steps whose time is up.
    pub fn advance(state: &mut WorldState, tick: Tick, intents: &Intents) {
        for &person in &intents.awake {
            let intent = &intents.each[person.index()];
            if let Some(order) = &intent.order {
                state.bodies[person.index()].take_on(assignment(order, intent, tick, &state.scene), &state.scene);
            }
        }
        let is_over = |step: &HostStep| step.action.is_timed() && tick + 1 >= step.since.saturating_add(step.ticks);
        for body in state.bodies.iter_mut().filter(|body| body.assignment().is_some_and(is_over)) {
            body.finish(OrderOutcome::Done);
        }
    }
}

/// Takes in what the game reports. Gives nothing if that names someone or something that is not there.
pub(super) fn receive(state: &mut WorldState, host_event: &HostEvent) -> Option<()> {
    let (people, words) = (&state.scene.people, &state.scene.program.vocabulary);
    match host_event {
        HostEvent::Event { event, actor, target, strength, at, is_echo } => {
            let person = |name: &Option<Name>| name.as_ref().map_or(Some(None), |name| people.id(name).map(Some));
            let (event, actor, target) = (words.events.id(event)?, person(actor)?, person(target)?);
            state.events.push(WorldEvent { event, actor, target, strength: *strength, at: *at, is_echo: *is_echo });
        }
        HostEvent::StepEnded { character, since, has_failed } => {
            let body = &mut state.bodies[people.id(character)?.index()];
            body.assignment().filter(|assignment| assignment.since == *since)?;
            body.finish(game_outcome(*has_failed));
        }
        HostEvent::Seated { character, is_seated } => {
            state.bodies[people.id(character)?.index()].is_seated = *is_seated
        }
        HostEvent::Inside { character, places } => {
            let person = people.id(character)?;
            state.bodies[person.index()].places = places.iter().filter_map(|name| words.places.id(name)).collect();
            state.relocated.push(person);
        }
        HostEvent::Detail { .. } => {}
    }
    Some(())
}

impl Body {
    pub(super) fn put_at(&mut self, spot: PackedTransform) {
        (self.position_m, self.facing, self.presence) = (spot.position_m(), spot.facing(), 1.0);
    }

    pub(super) fn take_on(&mut self, assignment: HostStep, scene: &Scene) {
        let line = assignment.line.clone();
        let question = line.clone().filter(|_| assignment.action == host_input::Action::Ask);
        self.question = question.map(|line| Arc::new(Question { line, choices: assignment.choices.clone() }));
        let toward = assignment.target.as_ref().and_then(|target| scene.party(target)?.person());
        (self.outcome, self.speech, self.task) = (None, line, BodyTask::Assigned(Arc::new(assignment), toward));
    }
}

pub(super) fn game_outcome(has_failed: bool) -> OrderOutcome {
    if has_failed { OrderOutcome::Failed(FailureReason::Game) } else { OrderOutcome::Done }
}

fn assignment(order: &BodyOrder, intent: &Intent, since: Tick, scene: &Scene) -> HostStep {
    let step = |action, target: Option<Party>, ticks| HostStep {
        since,
        behaviour: scene.program.behaviours.name(order.behaviour).clone(),
        animation: order.animation.clone(),
        action,
        target: target.map(|party| scene.named(party)),
        ticks,
        distance_m: 0.0,
        hurry: 0.0,
        line: None,
        choices: Vec::new(),
    };
    let walk = |action, target, distance_m, hurry| HostStep { distance_m, hurry, ..step(action, target, 0) };
    match order.action.clone() {
        BodyAction::Stand { ticks } => step(host_input::Action::Stand, None, ticks),
        BodyAction::Converse { ticks } => step(host_input::Action::Converse, None, ticks),
        BodyAction::Face { target } => step(host_input::Action::Face, target, TURNING),
        BodyAction::Sit { on, ticks } => {
            HostStep { hurry: 1.0, ..step(host_input::Action::Sit, Some(Party::Place(on)), ticks) }
        }
        BodyAction::Say { line, to, ticks } => {
            HostStep { line: Some(line), ..step(host_input::Action::Say, to.map(Party::Person), ticks) }
        }
        BodyAction::Ask { line, choices, ticks } => {
            HostStep { line: Some(line), choices, ..step(host_input::Action::Ask, Some(scene.user.into()), ticks) }
        }
        BodyAction::GoTo { target, within_m, hurry } => {
            let usual_m = match target {
                Some(Party::Person(_)) => intent.gait.personal_distance_m,
                Some(Party::Spot(_)) => 2.0 * BODY_RADIUS_M,
                _ => ARMS_REACH_M,
            };
            walk(host_input::Action::GoTo, target, within_m.unwrap_or(usual_m), hurry)
        }
        BodyAction::GoAway { target, distance_m, hurry } => walk(host_input::Action::GoAway, target, distance_m, hurry),
        BodyAction::Wander { distance_m, hurry } => walk(host_input::Action::Wander, None, distance_m, hurry),
        BodyAction::WalkOut => walk(host_input::Action::Leave, None, 0.0, 1.0),
        // A game has no controls to send anyone in.
        BodyAction::WalkIn => step(host_input::Action::Stand, None, 0),
    }
}
