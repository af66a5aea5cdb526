//! Puts chances or observed frequencies on a machine's edges. The two are never shown as one.

use mien_model::unstable::expr::Var;
use mien_model::unstable::ids::{Id, MachineId};
use mien_model::unstable::machine::{Machine, Transition};
use mien_model::unstable::odds::Odds;
use mien_model::unstable::personality::Personality;
use mien_model::unstable::program::Assumed;
use mien_model::unstable::runner::Observation;
use mien_model::unstable::time::TICKS_PER_SECOND;
use mien_widgets::canvas::{Edge, Node};

use crate::window::Cx;
use crate::window::words::percent;

/// Endings are solved again whenever a mood moves, which for more states than this would cost frames.
const MOST_STATES_SOLVED: usize = 300;
const PULSE_TICKS: f32 = TICKS_PER_SECOND as f32 * 0.6;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Heat {
    #[default]
    Chance,
    Observed,
}

/// What the edges show now, so that only what has changed is worked out again.
#[derive(Default)]
pub(super) struct Heating {
    chances_for: Option<(Personality, Vec<(Var, f64)>)>,
    observations: Vec<Option<Observation>>,
    badged: Option<usize>,
}

impl Heating {
    pub fn apply(&mut self, cx: Cx<'_>, id: MachineId, heat: Heat, nodes: &mut [Node], edges: &mut [Edge]) {
        let (name, machine) = (cx.draft().machines.name(id), &cx.draft().machines[id]);
        let observations: Vec<_> = machine.transitions.names().map(observer(cx, name)).collect();
        match heat {
            Heat::Chance => self.show_chances(cx, id, nodes, edges),
            Heat::Observed => self.show_observations(&observations, nodes, edges),
        }
        for (edge, observation) in edges.iter_mut().zip(&observations) {
            let age =
                observation.last_taken.filter(|_| cx.view.is_playing).map(|tick| cx.view.tick.saturating_sub(tick));
            edge.pulse = age.map_or(0.0, |age| (1.0 - age as f32 / PULSE_TICKS).max(0.0));
        }
        let running = &cx.view.scene.program.machines;
        let state = cx
            .subject
            .whereabouts(cx.view, name)
            .and_then(|place| machine.states.id(running[place.machine].states.name(place.state)));
        if let Some(last) = std::mem::replace(&mut self.badged, state.map(Id::index)) {
            nodes[last].badge.clear();
        }
        if let Some(index) = self.badged {
            nodes[index].badge = cx.subject.name.to_string();
        }
    }

    fn show_chances(&mut self, cx: Cx<'_>, id: MachineId, nodes: &mut [Node], edges: &mut [Edge]) {
        let (personality, values) = (&cx.subject.personality, cx.subject.circumstances(cx.view, cx.draft(), id));
        if self.chances_for.as_ref().is_some_and(|shown| (&shown.0, &shown.1) == (personality, &values)) {
            return;
        }
        let (scope, machine) =
            (Assumed { program: cx.draft(), personality, values: &values }, &cx.draft().machines[id]);
        let is_fresh = self.chances_for.is_none();
        for ((edge, transition), chance) in
            edges.iter_mut().zip(machine.transitions.values()).zip(machine.chances(&scope))
        {
            let heat = Some(chance.unwrap_or_default() as f32);
            if is_fresh || edge.heat != heat || chance.is_none() || edge.blocked.is_some() {
                edge.blocked = chance.is_none().then(|| blocker(machine, transition, &scope));
                (edge.heat, edge.value) = (heat, percent(chance.unwrap_or_default()));
                (edge.detail, edge.tooltip) = Default::default();
            }
        }
        let odds = (nodes.len() <= MOST_STATES_SOLVED).then(|| Odds::of(id, &scope)).flatten();
        for (node, chance) in
            nodes.iter_mut().zip(odds.map(|odds| odds.ends).unwrap_or_default()).filter(|(node, _)| node.is_end)
        {
            node.caption = format!("ends here {}", percent(chance));
        }
        self.observations.clear();
        self.chances_for = Some((personality.clone(), values));
    }

    fn show_observations(&mut self, observations: &[Observation], nodes: &mut [Node], edges: &mut [Edge]) {
        if self.chances_for.take().is_some() {
            nodes.iter_mut().for_each(|node| node.caption.clear());
        }
        self.observations.resize(edges.len(), None);
        for ((edge, shown), &observation) in edges.iter_mut().zip(&mut self.observations).zip(observations) {
            if shown.replace(observation) != Some(observation) {
                (edge.heat, edge.blocked) = (observation.frequency().map(|frequency| frequency as f32), None);
                (edge.value, edge.detail) = brief(observation);
                edge.tooltip = in_full(observation);
            }
        }
    }
}

/// Looks up what the run has seen of a machine's transitions. It goes by name, as a draft's ids may not be the run's.
pub(super) fn observer<'a>(cx: Cx<'a>, machine: &str) -> impl Fn(&str) -> Observation + use<'a> {
    let machines = &cx.view.scene.program.machines;
    let running = machines.id(machine).map(|id| (&machines[id], &cx.view.tallies[id.index()]));
    move |name| running.and_then(|(machine, tally)| Some(tally.of(machine.transitions.id(name)?))).unwrap_or_default()
}

pub(super) fn blocker(machine: &Machine, transition: &Transition, scope: &Assumed<'_>) -> String {
    let clause = transition.choice.condition.as_ref().and_then(|condition| condition.failing_clause(scope));
    match clause.filter(|_| !machine.states[transition.from].is_end) {
        Some(clause) => format!("needs {clause}"),
        None => "leaves an end state".to_owned(),
    }
}

fn interval(observation: Observation) -> String {
    let [low, high] = observation.interval().map(|bound| (bound * 100.0).round());
    format!("{low}–{high}%")
}

/// The count, and under it the interval and what was expected.
fn brief(observation: Observation) -> (String, String) {
    let Some(expected) = observation.expected_frequency() else { return (String::new(), "no draws yet".to_owned()) };
    let count = format!("{} of {}", observation.taken, observation.draws);
    (count, format!("{}, expected {}", interval(observation), percent(expected)))
}

pub(super) fn in_full(observation: Observation) -> String {
    match observation.frequency().zip(observation.expected_frequency()) {
        Some((frequency, expected)) => format!(
            "Taken in {} of {} draws: {}, with a 95% interval of {}. Their chances led to expect {}.",
            observation.taken,
            observation.draws,
            percent(frequency),
            interval(observation),
            percent(expected)
        ),
        None => "Nobody has drawn in its state since its weights last changed.".to_owned(),
    }
}
