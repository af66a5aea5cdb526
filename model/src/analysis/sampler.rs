//! Runs a machine by drawing, with no world. Its behaviours take no time and never fail, and their `set` and `add`
//! steps take effect.

use std::collections::BTreeSet;
use std::mem;

use super::counts::Counts;
use super::facts::Facts;
use crate::ids::{Id, StateId, TransitionId};
use crate::limits;
use crate::machine::{Machine, Weighing};
use crate::program::Assumed;
use crate::random::Stream;

/// A run is given up after this many transitions,
const LONGEST_RUN: u64 = limits::STATES as u64;
/// or once its facts have changed this often, since a count that grows for ever cannot be told from a slow way out.
const MOST_CHANGES: u64 = 2_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    End(StateId),
    /// In a state that is no end.
    Stuck,
    /// It could never stop, or was given up.
    Unfinished,
}

/// Counts runs of one machine, which may be a changed copy of one in the program.
pub struct Sampler<'a> {
    machine: &'a Machine,
    /// Each marks the states that count as getting there.
    destinations: Vec<&'a [bool]>,
    within: u64,
    counts: Counts,
    weighing: Weighing,
    run: Run,
}

/// The run under way. Only `all_steps` counts what happens in inner machines.
#[derive(Default)]
struct Run {
    steps: u64,
    all_steps: u64,
    changes: u64,
    has_reached: Vec<bool>,
    uses: Vec<u64>,
    used: Vec<TransitionId>,
}

impl<'a> Sampler<'a> {
    pub fn new(machine: &'a Machine) -> Self {
        let (states, transitions) = (machine.states.len(), machine.transitions.len());
        let counts = Counts {
            ends: vec![0; states],
            draws: vec![0; states],
            uses: vec![Default::default(); transitions],
            ..Counts::default()
        };
        let run = Run { uses: vec![0; transitions], ..Run::default() };
        Self { machine, destinations: Vec::new(), within: u64::MAX, counts, weighing: Weighing::default(), run }
    }

    /// Also counts the runs that get to each set of marked states, ever or within so many transitions.
    #[must_use]
    pub fn reaching(mut self, destinations: impl IntoIterator<Item = &'a [bool]>, within: Option<u64>) -> Self {
        self.destinations = destinations.into_iter().collect();
        self.within = within.unwrap_or(u64::MAX);
        self.counts.reached = vec![0; self.destinations.len()];
        self
    }

    /// Each run has a stream of its own, so that with one seed a small change to a weight changes few of the runs.
    pub fn sample(mut self, scope: &Assumed<'_>, runs: u64, seed: u64) -> Counts {
        let first = Stream::new(seed, &["runs"]).unit().to_bits();
        for run in 0..runs {
            self.run(scope, &mut Stream::new(first.wrapping_add(run), &[]));
        }
        self.counts
    }

    /// Makes one more run, which starts from the facts of `scope`.
    pub fn run(&mut self, scope: &Assumed<'_>, stream: &mut Stream) -> Stop {
        (self.run.steps, self.run.all_steps, self.run.changes) = (0, 0, 0);
        self.run.has_reached.clear();
        self.run.has_reached.resize(self.destinations.len(), false);
        let stop = self.walk(self.machine, true, &mut Facts::new(scope), stream);

        let Self { counts, run, .. } = self;
        counts.runs += 1;
        *match stop {
            Stop::End(state) => &mut counts.ends[state.index()],
            Stop::Stuck => &mut counts.stuck,
            Stop::Unfinished => &mut counts.unfinished,
        } += 1;
        counts.reached.iter_mut().zip(&run.has_reached).for_each(|(count, &has)| *count += u64::from(has));
        run.used.drain(..).for_each(|id| counts.uses[id.index()].add(mem::take(&mut run.uses[id.index()])));
        counts.steps.add(run.steps);
        stop
    }

    pub fn counts(&self) -> &Counts {
        &self.counts
    }

    fn walk(&mut self, machine: &Machine, is_outer: bool, facts: &mut Facts<'_>, stream: &mut Stream) -> Stop {
        let Some(mut state) = machine.start else { return Stop::Stuck };
        // A search costs about as much as this many steps, so a trapped run is found out at little cost to the others.
        let search_every = 16 + machine.states.len() + machine.transitions.len();
        let mut steps = 0;
        loop {
            if is_outer && self.run.steps <= self.within {
                let arrivals = self.run.has_reached.iter_mut().zip(&self.destinations);
                arrivals.for_each(|(has_reached, marked)| *has_reached |= marked[state.index()]);
            }
            if machine.states[state].is_end {
                return Stop::End(state);
            }
            (steps, self.run.all_steps) = (steps + 1, self.run.all_steps + 1);
            let is_spent = self.run.all_steps > LONGEST_RUN || self.run.changes > MOST_CHANGES;
            if is_spent || steps % search_every == 0 && self.is_trapped(machine, is_outer, state, facts) {
                return Stop::Unfinished;
            }
            let Some(taken) = machine.step(state, facts, stream.unit(), &mut self.weighing) else { return Stop::Stuck };
            if is_outer {
                self.count_draw(state, taken);
            }
            let transition = &machine.transitions[taken];
            self.run.changes += u64::from(facts.perform(transition));
            if let Some(inner) = transition.inner {
                let stop = self.walk(&facts.program().machines[inner], false, facts, stream);
                if !matches!(stop, Stop::End(_)) {
                    return stop;
                }
            }
            state = transition.to;
        }
    }

    fn count_draw(&mut self, state: StateId, taken: TransitionId) {
        self.counts.draws[state.index()] += 1;
        self.run.steps += 1;
        self.run.uses[taken.index()] += 1;
        if self.run.uses[taken.index()] == 1 {
            self.run.used.push(taken);
        }
    }

    /// Whether nothing that counts can happen any more: no stop, no new destination, and no change to a fact.
    fn is_trapped(&mut self, own: &Machine, is_outer: bool, from: StateId, facts: &Facts<'_>) -> bool {
        let (mut seen, mut pending) = (BTreeSet::new(), vec![(None, from)]);
        while let Some((inner, id)) = pending.pop() {
            if !seen.insert((inner, id)) {
                continue;
            }
            let machine = inner.map_or(own, |inner| &facts.program().machines[inner]);
            let mut destinations = self.destinations.iter().zip(&self.run.has_reached);
            let is_news = is_outer
                && inner.is_none()
                && self.run.steps < self.within
                && destinations.any(|(marked, has_reached)| marked[id.index()] && !has_reached);
            machine.weigh(id, facts, &mut self.weighing);
            let returns = inner.is_some() && machine.states[id].is_end;
            if is_news || !returns && !self.weighing.has_enabled() {
                return false;
            }
            let exits = machine.states[id].exits.iter().zip(self.weighing.chances());
            for transition in exits.filter(|(_, chance)| *chance > Some(0.0)).map(|(&id, _)| &machine.transitions[id]) {
                if facts.clone().perform(transition) {
                    return false;
                }
                pending.push((inner, transition.to));
                pending.extend(transition.inner.and_then(|id| Some((Some(id), facts.program().machines[id].start?))));
            }
        }
        true
    }
}
