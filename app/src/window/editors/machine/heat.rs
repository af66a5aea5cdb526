//! Labels and colours a machine's edges by chance, flow or observed frequency, one mode at a time.

use mien_base::ids::{Id, MachineId, StateId};
use mien_base::observation::Observation;
use mien_base::percent::percent_interval;
use mien_base::time::TICKS_PER_SECOND;
use mien_program::defs::AssumedScope;
use mien_program::defs::machine::{Machine, Transition};
use mien_widgets::canvas::{StateNode, TransitionEdge};

use super::chances::{ChanceRange, chance_ranges};
use super::forecast::MachineForecast;
use crate::window::context::Cx;
use crate::window::editors::analysis::AnalysisCase;
use crate::window::shared::display::percent;

const PULSE_TICKS: f32 = TICKS_PER_SECOND as f32 * 0.6;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum HeatMode {
    #[default]
    Chance,
    Flow,
    Observed,
}

/// Caches what the edges show, so that only changes are recomputed.
#[derive(Default)]
pub(super) struct HeatOverlay {
    chances_for: Option<(HeatMode, AnalysisCase, Option<StateId>)>,
    /// What the edges were last labelled with.
    ranges: Vec<ChanceRange>,
    forecast: MachineForecast,
    hottest: Option<String>,
    observations: Vec<Option<Observation>>,
    badged: Vec<StateId>,
}

impl HeatMode {
    pub const ALL: [Self; 3] = [Self::Chance, Self::Flow, Self::Observed];

    pub fn next(self) -> Self {
        Self::ALL[(self as usize + 1) % Self::ALL.len()]
    }
}

impl HeatOverlay {
    /// Clears the cache after the nodes and edges are rebuilt. The last forecast is kept, so that nothing flickers in a
    /// drag.
    pub fn reset(&mut self) {
        *self = Self { forecast: std::mem::take(&mut self.forecast), ..Self::default() };
    }

    pub fn hottest(&self) -> Option<&str> {
        self.hottest.as_deref()
    }

    pub fn legend(&self, heat: HeatMode, subject: &str) -> String {
        match heat {
            HeatMode::Chance => match self.forecast.proviso() {
                Some(proviso) => format!("For {subject} now, {}", proviso.title().to_lowercase()),
                None => format!("Exact, for {subject} now"),
            },
            HeatMode::Flow => format!("{}: uses in a run of {subject}", self.forecast.basis()),
            HeatMode::Observed => "Everyone in this run, with 95% intervals".to_owned(),
        }
    }

    pub fn apply(
        &mut self,
        ctx: &egui::Context,
        cx: Cx<'_>,
        id: MachineId,
        heat: HeatMode,
        nodes: &mut [StateNode],
        edges: &mut [TransitionEdge],
    ) {
        let (name, machine) = (cx.draft().machines.name(id), &cx.draft().machines[id]);
        let observations: Vec<_> = machine.transitions.names().map(observer(cx, name)).collect();
        let states = occupied_states(cx, id);
        let state = states.first().copied();
        match heat {
            HeatMode::Chance | HeatMode::Flow => {
                let case = AnalysisCase::new(cx, id, cx.subject.variable_values(cx.view, cx.draft(), id));
                self.show_odds(ctx, (heat, case, state), nodes, edges);
            }
            HeatMode::Observed => self.show_observations(&observations, nodes, edges),
        }
        for (edge, observation) in edges.iter_mut().zip(&observations) {
            let age =
                observation.last_taken.filter(|_| cx.view.is_playing).map(|tick| cx.view.tick.saturating_sub(tick));
            edge.pulse = age.map_or(0.0, |age| (1.0 - age as f32 / PULSE_TICKS).max(0.0));
        }
        self.badged.drain(..).for_each(|state| nodes[state.index()].badge.clear());
        for &own in &states {
            let waiting = if state == Some(own) { "" } else { ", on hold" };
            nodes[own.index()].badge = match states.iter().filter(|&&other| other == own).count() {
                1 => format!("{}{waiting}", cx.subject.name),
                copies => format!("{} ×{copies}{waiting}", cx.subject.name),
            };
        }
        self.badged = states;
    }

    fn show_odds(
        &mut self,
        ctx: &egui::Context,
        wanted: (HeatMode, AnalysisCase, Option<StateId>),
        nodes: &mut [StateNode],
        edges: &mut [TransitionEdge],
    ) {
        let (heat, case, current) = &wanted;
        if !self.forecast.follow(ctx, case) && self.chances_for.as_ref() == Some(&wanted) {
            return;
        }
        let (scope, machine) = (case.scope(), case.machine());
        let ranges = chance_ranges(machine, &scope, *current);
        let is_fresh = !matches!(self.chances_for, Some((HeatMode::Chance, ..)));
        for (index, (edge, transition)) in edges.iter_mut().zip(machine.transitions.values()).enumerate() {
            let range = ranges[index];
            if !is_fresh && range.is_some() && self.ranges.get(index) == Some(&range) {
                continue;
            }
            let [low, high] = range.unwrap_or_default();
            let (most, least) = (percent(high), (low < high).then(|| percent(low)));
            edge.blocked = range.is_none().then(|| blocker(machine, transition, &scope));
            (edge.heat, edge.detail, edge.tooltip) = (Some(high as f32), String::new(), String::new());
            edge.value = match least.filter(|least| *least != most) {
                Some(least) => {
                    edge.tooltip = "Its chance differs among the states that offer it.".to_owned();
                    format!("{}–{most}", least.trim_end_matches('%'))
                }
                None => most,
            };
        }
        self.ranges = ranges;
        self.hottest = (*heat == HeatMode::Flow).then(|| self.forecast.show_flow(edges));
        self.forecast.show_endings(nodes);
        self.observations.clear();
        self.chances_for = Some(wanted);
    }

    fn show_observations(
        &mut self,
        observations: &[Observation],
        nodes: &mut [StateNode],
        edges: &mut [TransitionEdge],
    ) {
        if self.chances_for.take().is_some() {
            nodes.iter_mut().for_each(|node| node.caption.clear());
            self.hottest = None;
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

/// The states of a draft machine that the selected character is in, one for each goal that runs it.
fn occupied_states(cx: Cx<'_>, id: MachineId) -> Vec<StateId> {
    let (machines, running) = (&cx.draft().machines, &cx.view.scene.program.machines);
    let places = cx.subject.machine_positions(cx.view, machines.name(id)).into_iter();
    places.filter_map(|place| machines[id].states.id(running[place.machine].states.name(place.state))).collect()
}

/// The first of those, which is the current goal's if that runs the machine.
pub(super) fn current_state(cx: Cx<'_>, id: MachineId) -> Option<StateId> {
    occupied_states(cx, id).first().copied()
}

/// Looks up what the run has seen of a machine's transitions. It goes by name, as a draft's ids may not be the run's.
pub(super) fn observer<'a>(cx: Cx<'a>, machine: &str) -> impl Fn(&str) -> Observation + use<'a> {
    let machines = &cx.view.scene.program.machines;
    let running = machines.id(machine).map(|id| (&machines[id], &cx.view.tallies[id.index()]));
    move |name| running.and_then(|(machine, tally)| Some(tally.of(machine.transitions.id(name)?))).unwrap_or_default()
}

pub(super) fn blocker(machine: &Machine, transition: &Transition, scope: &AssumedScope<'_>) -> String {
    let clause = transition.choice.condition.as_ref().and_then(|condition| condition.failing_clause(scope));
    match (clause, transition.from) {
        (_, Some(from)) if machine.states[from].is_end => "leaves an end state".to_owned(),
        (Some(clause), _) => format!("needs {clause}"),
        (None, _) => "leaves only end states".to_owned(),
    }
}

fn interval(observation: Observation) -> String {
    percent_interval(observation.interval(), 0)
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
