//! What a run's characters chose, beside what their chances led one to expect.

use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::IndexMap;
use mien_base::ids::Id;
use mien_base::observation::Observation;
use mien_base::time::{Tick, seconds};
use mien_base::words::counted;
use mien_debug::runner::TransitionTally;
use mien_json::diagnostic::quoted;
use mien_sim::protocol::FailureReason;
use mien_sim::scene::Scene;
use mien_sim::trace::{FailedStep, TraceEntry, TraceRecord};
use serde::Serialize;

use super::hunt::HuntHit;
use crate::cli::columns::{interval, percent, table};

pub struct DecisionCounter {
    scene: Arc<Scene>,
    decisions: usize,
    idle_decisions: usize,
    arrived: usize,
    left: usize,
    /// One for each machine.
    tallies: Vec<TransitionTally>,
    failures: BTreeMap<FailedStep, usize>,
}

#[derive(Serialize)]
pub struct RunReport<'a> {
    scenario: &'a str,
    seed: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    level: Option<&'a str>,
    /// Those who are there at the start. The user is not one.
    characters: usize,
    crowd: usize,
    /// How many came in during the run, and how many left.
    arrived: usize,
    left: usize,
    ticks: Tick,
    seconds: f64,
    decisions: usize,
    idle_decisions: usize,
    machines: IndexMap<&'a str, IndexMap<&'a str, TransitionCount<'a>>>,
    /// The commonest first.
    failures: Vec<FailureCount<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    until: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hit: Option<HuntHit>,
}

#[derive(Serialize)]
struct TransitionCount<'a> {
    /// `None` for one from anywhere.
    from: Option<&'a str>,
    /// The mean of its chances in the draws that were made.
    expected_chance: Option<f64>,
    observed: ObservedCount,
}

#[derive(Serialize)]
struct FailureCount<'a> {
    behaviour: &'a str,
    step: usize,
    reason: FailureReason,
    count: usize,
}

#[derive(Serialize)]
struct ObservedCount {
    count: u64,
    draws: u64,
    frequency: Option<f64>,
    interval: [f64; 2],
}

impl DecisionCounter {
    pub fn new(scene: Arc<Scene>) -> Self {
        Self {
            tallies: scene.program.machines.values().map(TransitionTally::new).collect(),
            scene,
            decisions: 0,
            idle_decisions: 0,
            arrived: 0,
            left: 0,
            failures: BTreeMap::new(),
        }
    }

    pub fn count(&mut self, record: &TraceRecord, tick: Tick) {
        match record {
            TraceRecord::Of(_, TraceEntry::Noticed(_, Some(step))) => *self.failures.entry(*step).or_default() += 1,
            TraceRecord::Of(_, TraceEntry::Entered) => self.arrived += 1,
            TraceRecord::Of(_, TraceEntry::Left) => self.left += 1,
            _ => {}
        }
        let TraceRecord::Of(_, TraceEntry::Decision(decision)) = record else { return };
        self.decisions += 1;
        let Some((_, machine, _)) = decision.site else {
            self.idle_decisions += 1;
            return;
        };
        self.tallies[machine.index()].count(decision, tick);
    }

    pub fn summary<'a>(&'a self, ticks: Tick, until: Option<&'a str>, hit: Option<HuntHit>) -> RunReport<'a> {
        let scene = &*self.scene;
        let machines = scene.program.machines.iter().zip(&self.tallies).map(|((_, name, machine), tally)| {
            let transitions = machine.transitions.iter().map(|(id, name, transition)| {
                (&**name, TransitionCount::new(transition.from.map(|from| &**machine.states.name(from)), &tally.of(id)))
            });
            (&**name, transitions.collect())
        });
        let present = || scene.people.iter().filter(|&(id, ..)| scene.starts_present(id)).map(|(.., person)| person);
        let level = scene.scenario.exposure.levels.iter().find(|level| level.values == scene.controls);
        let failures = self.failures.iter().map(|(step, &count)| FailureCount {
            behaviour: scene.program.behaviours.name(step.behaviour),
            step: step.number,
            reason: step.reason,
            count,
        });
        let mut failures: Vec<_> = failures.collect();
        failures.sort_by_key(|failure| std::cmp::Reverse(failure.count));
        RunReport {
            scenario: scene.scenario_name.as_deref().unwrap_or_default(),
            seed: scene.seed,
            level: level.map(|level| &*level.name),
            characters: present().filter(|person| person.character.is_some()).count(),
            crowd: present().filter(|person| !person.is_placed).count(),
            arrived: self.arrived,
            left: self.left,
            ticks,
            seconds: seconds(ticks),
            decisions: self.decisions,
            idle_decisions: self.idle_decisions,
            machines: machines.collect(),
            failures,
            until,
            hit,
        }
    }
}

impl RunReport<'_> {
    pub fn readable(&self) -> Vec<String> {
        let Self { scenario, seed, crowd, ticks, seconds, idle_decisions, .. } = self;
        let level = self.level.map(|level| format!(" at the level {}", quoted(level))).unwrap_or_default();
        let mut lines = vec![
            format!("Ran {scenario}{level} for {ticks} ticks ({seconds:.1} s) with seed {seed}."),
            format!(
                "{} ({crowd} in crowds) made {} ({idle_decisions} while idle).",
                counted(self.characters, "character", "characters"),
                counted(self.decisions, "decision", "decisions")
            ),
        ];
        let Self { arrived, left, .. } = self;
        lines.extend((arrived + left > 0).then(|| format!("{arrived} more arrived, and {left} left.")));
        lines.extend(
            self.until
                .map(|until| self.hit.as_ref().map_or(format!("{} never held.", quoted(until)), HuntHit::sentence)),
        );
        let rows = self.machines.iter().flat_map(|(machine, transitions)| {
            transitions.iter().filter_map(|(name, transition)| transition.row(machine, name))
        });
        lines.extend(table(["Machine", "Transition", "Expected", "Observed", "Count", "95% interval"], 2, rows));
        let failures = self.failures.iter().map(|FailureCount { behaviour, step, reason, count }| {
            [format!("{behaviour}, step {step}"), reason.phrase().to_owned(), count.to_string()]
        });
        lines.extend(table(["Failed step", "Because", "Count"], 2, failures));
        lines
    }
}

impl<'a> TransitionCount<'a> {
    fn new(from: Option<&'a str>, seen: &Observation) -> Self {
        let observed = ObservedCount {
            count: seen.taken,
            draws: seen.draws,
            frequency: seen.frequency(),
            interval: seen.interval(),
        };
        Self { from, expected_chance: seen.expected_frequency(), observed }
    }

    /// `None` if nobody reached the transition's state.
    fn row(&self, machine: &str, name: &str) -> Option<[String; 6]> {
        let ObservedCount { count, draws, frequency, .. } = self.observed;
        Some([
            machine.to_owned(),
            name.to_owned(),
            percent(self.expected_chance?),
            percent(frequency?),
            format!("{count} of {draws}"),
            interval(self.observed.interval),
        ])
    }
}
