//! The world as a stand-in for a game's. The game moves the bodies; this works out who perceives whom, and keeps time.

use std::sync::Arc;

use super::World;
use super::body::{Body, Question, Task};
use super::orders::TURNING;
use super::terrain::ARMS_REACH_M;
use crate::exchange::{Action, FailureReason, Happening, Intent, Order, Outcome, Party, Report};
use crate::feed::{self, Assignment, Feed, News, Spot};
use crate::ids::{Id, Name, PersonId, SenseId};
use crate::saved;
use crate::scene::Scene;
use crate::time::Tick;

impl World {
    /// Who comes and goes is not for a world to take in: that makes a new scene.
    pub fn feed(&mut self, feed: &Feed) {
        match feed {
            Feed::Moved(moves) => {
                for &(person, spot) in moves {
                    self.bodies.get_mut(person as usize).into_iter().for_each(|body| body.put_at(spot));
                }
            }
            Feed::Hidden(hidden) => self.hidden.clone_from(hidden),
            Feed::Added(_) | Feed::Removed(_) => {}
        }
    }

    /// Gives nothing for news that names what is not there.
    pub(super) fn hear(&mut self, news: &News) -> Option<()> {
        let (people, words) = (&self.scene.people, &self.scene.program.vocabulary);
        match news {
            News::Event { event, actor, target, strength } => {
                let person = |name: &Option<Name>| name.as_ref().map_or(Some(None), |name| people.id(name).map(Some));
                let (event, actor, target) = (words.events.id(event)?, person(actor)?, person(target)?);
                self.events.push(Happening { event, actor, target, strength: *strength });
            }
            News::StepEnded { character, since, has_failed } => {
                let body = &mut self.bodies[people.id(character)?.index()];
                body.assignment().filter(|assignment| assignment.since == *since)?;
                body.finish(game_outcome(*has_failed));
            }
            News::Seated { character, is_seated } => self.bodies[people.id(character)?.index()].is_seated = *is_seated,
            News::Inside { character, places } => {
                self.bodies[people.id(character)?.index()].places =
                    places.iter().filter_map(|name| words.places.id(name)).collect();
            }
        }
        Some(())
    }

    /// Takes out of a report what a game's filter refuses.
    pub fn hide(hidden: &[(u32, u32, u16)], report: &mut Report) {
        for &(observer, other, senses) in hidden {
            let Some(percept) = report.percepts.get_mut(observer as usize) else { continue };
            let Ok(index) = percept.sightings.binary_search_by_key(&other, |sighting| sighting.person.0) else {
                continue;
            };
            // Attention is a part of view.
            percept.sightings[index].senses &= !(senses | (senses >> SenseId::VIEW.0 & 1) << SenseId::ATTENTION.0);
            if percept.sightings[index].senses == 0 {
                percept.sightings.remove(index);
            }
        }
    }

    /// Hands on each order, and ends the steps whose time is up.
    pub(super) fn assign(&mut self, tick: Tick, intents: &[Intent]) {
        for (body, intent) in self.bodies.iter_mut().zip(intents) {
            if let Some(order) = &intent.order {
                body.take_on(assignment(order, intent, tick, &self.scene), &self.scene);
            }
            if body
                .assignment()
                .is_some_and(|step| step.action.is_timed() && tick + 1 >= step.since.saturating_add(step.ticks))
            {
                body.finish(Outcome::Done);
            }
        }
    }

    /// The events that the last tick sent.
    pub(crate) fn unreported(&self) -> impl Iterator<Item = News> {
        let name = |person: Option<PersonId>| person.map(|person| self.scene.people.name(person).clone());
        self.events.iter().map(move |&Happening { event, actor, target, strength }| News::Event {
            event: self.scene.program.vocabulary.events.name(event).clone(),
            actor: name(actor),
            target: name(target),
            strength,
        })
    }

    pub fn saved(&self, person: PersonId) -> saved::Body {
        let body = &self.bodies[person.index()];
        saved::Body {
            spot: body.spot(),
            is_seated: body.is_seated,
            places: body.places.iter().map(|&place| self.scene.program.vocabulary.places.name(place).clone()).collect(),
            step: body.assignment().cloned(),
            has_failed: body.outcome.map(|outcome| matches!(outcome, Outcome::Failed(_))),
        }
    }

    /// For a world that has not run.
    pub fn restore(&mut self, saved: &saved::Run) {
        let scene = self.scene.clone();
        for (person, saved::Person { body: saved, .. }) in scene.people.known(&saved.people) {
            let body = &mut self.bodies[person.index()];
            saved.spot.into_iter().for_each(|spot| body.put_at(spot));
            saved.step.iter().for_each(|step| body.take_on(step.clone(), &scene));
            body.outcome = saved.has_failed.map(game_outcome);
            body.is_seated = saved.is_seated;
            self.hear(&News::Inside { character: scene.people.name(person).clone(), places: saved.places.clone() });
        }
        saved.events.iter().for_each(|event| _ = self.hear(event));
    }
}

impl Body {
    /// Missing until the game has placed it.
    pub fn spot(&self) -> Option<Spot> {
        (!self.is_absent()).then(|| Spot::of(self.position_m, self.facing))
    }

    pub(crate) fn assignment(&self) -> Option<&Assignment> {
        if let Task::Assigned(assignment, _) = &self.task { Some(assignment) } else { None }
    }

    pub fn places(&self) -> &[crate::ids::PlaceId] {
        &self.places
    }

    fn put_at(&mut self, spot: Spot) {
        (self.position_m, self.facing, self.presence) = (spot.position_m(), spot.facing(), 1.0);
    }

    fn take_on(&mut self, assignment: Assignment, scene: &Scene) {
        let line = assignment.line.clone();
        let question = line.clone().filter(|_| assignment.action == feed::Action::Ask);
        self.question = question.map(|line| Arc::new(Question { line, choices: assignment.choices.clone() }));
        let toward = assignment.target.as_ref().and_then(|target| scene.party(target)?.person());
        (self.outcome, self.speech, self.task) = (None, line, Task::Assigned(Arc::new(assignment), toward));
    }
}

fn game_outcome(has_failed: bool) -> Outcome {
    if has_failed { Outcome::Failed(FailureReason::Game) } else { Outcome::Done }
}

fn assignment(order: &Order, intent: &Intent, since: Tick, scene: &Scene) -> Assignment {
    let step = |action, target: Option<Party>, ticks| Assignment {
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
    let walk = |action, target, distance_m, hurry| Assignment { distance_m, hurry, ..step(action, target, 0) };
    match order.action.clone() {
        Action::Stand { ticks } => step(feed::Action::Stand, None, ticks),
        Action::Converse { ticks } => step(feed::Action::Converse, None, ticks),
        Action::Face { target } => step(feed::Action::Face, target, TURNING),
        Action::Sit { on, ticks } => {
            Assignment { hurry: 1.0, ..step(feed::Action::Sit, Some(Party::Place(on)), ticks) }
        }
        Action::Say { line, to, ticks } => {
            Assignment { line: Some(line), ..step(feed::Action::Say, to.map(Party::Person), ticks) }
        }
        Action::Ask { line, choices, ticks } => {
            Assignment { line: Some(line), choices, ..step(feed::Action::Ask, Some(scene.user.into()), ticks) }
        }
        Action::GoTo { target, within_m, hurry } => {
            let usual_m =
                if let Some(Party::Person(_)) = target { intent.gait.personal_distance_m } else { ARMS_REACH_M };
            walk(feed::Action::GoTo, target, within_m.unwrap_or(usual_m), hurry)
        }
        Action::GoAway { target, distance_m, hurry } => walk(feed::Action::GoAway, target, distance_m, hurry),
        Action::Wander { distance_m, hurry } => walk(feed::Action::Wander, None, distance_m, hurry),
        // A game has no controls to send anyone in or out.
        Action::WalkIn | Action::WalkOut => step(feed::Action::Stand, None, 0),
    }
}
