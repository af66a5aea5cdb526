//! What a client would have noticed, in plain sentences for the record of a visit.

use std::sync::Arc;

use mien_base::ids::{Id, Name, PersonId};
use mien_base::time::{TICKS_PER_SECOND, Tick};
use mien_replay::history::TickLog;
use mien_sim::protocol::{BodyAction, Stimulus};
use mien_sim::simulation::Simulation;
use mien_sim::trace::{TraceEntry, TraceRecord};
use mien_sim::world::Question;

/// One person's behaviour is not logged again within this, so that a loop does not flood a record.
const QUIET: Tick = 10 * TICKS_PER_SECOND;

#[derive(Clone, Debug, PartialEq)]
pub struct NotableEvent {
    /// Missing where it is about the client alone.
    pub character: Option<Name>,
    pub sentence: Name,
    pub kind: NotableKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NotableKind {
    /// One that the scenario names as notable.
    Behaviour,
    Question,
    Unanswered,
    /// The first time that someone looks at the client.
    Look,
    /// What the client did.
    Client,
}

/// What [`follow`] compares a tick's outcome with.
pub(super) struct BeforeTick {
    is_on_route: bool,
    questions: Vec<(PersonId, Arc<Question>)>,
}

impl BeforeTick {
    pub fn of(simulation: &Simulation) -> Self {
        let (scene, world) = (simulation.scene(), simulation.world());
        let bodies = if scene.scenario.exposure.controls.is_empty() { &[] } else { world.bodies() };
        let questions =
            scene.people.slots().zip(bodies).filter_map(|(person, body)| Some((person, body.question.clone()?)));
        Self { is_on_route: world.is_on_route(), questions: questions.collect() }
    }
}

/// Logs the tick that has just run.
pub(super) fn follow(log: &mut TickLog<NotableEvent>, simulation: &Simulation, before: &BeforeTick) {
    let (scene, tick) = (simulation.scene(), simulation.report().tick);
    let exposure = &scene.scenario.exposure;
    if exposure.controls.is_empty() {
        return;
    }
    let by = |person: PersonId, kind, sentence: &str| NotableEvent {
        character: Some(scene.people.name(person).clone()),
        sentence: sentence.into(),
        kind,
    };
    for record in simulation.records() {
        if let TraceRecord::Of(person, TraceEntry::Act { behaviour, is_resumed: false, .. }) = record
            && let Some((_, sentence)) = exposure.notable.iter().find(|(notable, _)| notable == behaviour)
        {
            let notable = by(*person, NotableKind::Behaviour, sentence);
            if !log.within(tick.saturating_sub(QUIET)..tick + 1).any(|(_, earlier)| *earlier == notable) {
                log.add(tick, notable);
            }
        }
    }
    // An answer ends its question between ticks, so one that ends within a tick got none.
    for (person, question) in &before.questions {
        if !simulation.world().bodies()[person.index()].question.as_ref().is_some_and(|now| Arc::ptr_eq(now, question))
        {
            log.add(
                tick,
                by(*person, NotableKind::Unanswered, &format!("The client gave no answer: “{}”", question.line)),
            );
        }
    }
    let intents = simulation.minds().intents();
    for (person, intent) in intents.awake.iter().map(|&person| (person, &intents.each[person.index()])) {
        if let Some(BodyAction::Ask { line, .. }) = intent.order.as_ref().map(|order| &order.action) {
            log.add(tick, by(person, NotableKind::Question, &format!("Someone asked the client: “{line}”")));
        }
        let is_their_look = |earlier: &NotableEvent| {
            earlier.kind == NotableKind::Look && earlier.character.as_ref() == Some(scene.people.name(person))
        };
        if simulation.world().has(person)
            && simulation.minds().body_language(person).looks_at == Some(scene.user)
            && !log.iter().any(|(_, earlier)| is_their_look(earlier))
        {
            log.add(tick, by(person, NotableKind::Look, "Someone looked at the client"));
        }
    }
    if before.is_on_route && !simulation.world().is_on_route() {
        let sentence = "The client reached the end of the route".into();
        log.add(tick, NotableEvent { character: None, sentence, kind: NotableKind::Client });
    }
}

/// Logs a stimulus that is about to be applied.
pub(super) fn hear(log: &mut TickLog<NotableEvent>, simulation: &Simulation, stimulus: &Stimulus) -> Option<()> {
    let scene = simulation.scene();
    let (Stimulus::Answer { character, .. } | Stimulus::Touch { character }) = stimulus else { return None };
    let person =
        scene.people.id(character).filter(|&id| id != scene.user && !scene.scenario.exposure.controls.is_empty())?;
    let body = Some(&simulation.world().bodies()[person.index()]).filter(|body| !body.is_absent())?;
    let sentence = match stimulus {
        Stimulus::Answer { choice, .. } => {
            format!("The client answered: “{}”", body.question.as_ref()?.choices.get(*choice)?)
        }
        _ => "The client greeted someone".to_owned(),
    };
    log.add(
        simulation.tick(),
        NotableEvent { character: Some(character.clone()), sentence: sentence.into(), kind: NotableKind::Client },
    );
    Some(())
}
