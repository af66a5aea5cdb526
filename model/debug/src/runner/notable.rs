//! What a client would have noticed, in plain sentences for the record of a visit.

use mien_base::ids::{Id, Name};
use mien_base::time::{TICKS_PER_SECOND, Tick};
use mien_replay::history::TickLog;
use mien_sim::protocol::{BodyAction, Stimulus};
use mien_sim::simulation::Simulation;
use mien_sim::trace::{TraceEntry, TraceRecord};

/// The same sentence is not taken down again within this, so that a crowd does not flood a record.
const QUIET: Tick = 10 * TICKS_PER_SECOND;

#[derive(Clone, Debug, PartialEq)]
pub struct NotableEvent {
    /// Missing where it is about the client alone.
    pub character: Option<Name>,
    pub sentence: Name,
}

/// Takes down the tick that has just run.
pub(super) fn follow(log: &mut TickLog<NotableEvent>, simulation: &Simulation, was_on_route: bool) {
    let (scene, tick) = (simulation.scene(), simulation.report().tick);
    let exposure = &scene.scenario.exposure;
    if exposure.controls.is_empty() {
        return;
    }
    for record in simulation.records() {
        if let TraceRecord::Of(person, TraceEntry::Act { behaviour, is_resumed: false, .. }) = record
            && let Some((_, sentence)) = exposure.notable.iter().find(|(notable, _)| notable == behaviour)
        {
            add(log, tick, Some(scene.people.name(*person)), sentence);
        }
    }
    for (person, intent) in scene.people.ids().zip(simulation.minds().intents()) {
        if let Some(BodyAction::Ask { line, .. }) = intent.order.as_ref().map(|order| &order.action) {
            add(log, tick, Some(scene.people.name(person)), &format!("Someone asked the client: “{line}”"));
        }
    }
    if was_on_route && !simulation.world().is_on_route() {
        add(log, tick, None, "The client reached the end of the route");
    }
}

/// Takes down a stimulus that is about to be applied.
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
    log.add(simulation.tick(), NotableEvent { character: Some(character.clone()), sentence: sentence.into() });
    Some(())
}

fn add(log: &mut TickLog<NotableEvent>, tick: Tick, character: Option<&Name>, sentence: &str) {
    if !log.within(tick.saturating_sub(QUIET)..tick + 1).any(|(_, earlier)| *earlier.sentence == *sentence) {
        log.add(tick, NotableEvent { character: character.cloned(), sentence: sentence.into() });
    }
}
