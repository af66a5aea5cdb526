//! Runs a machine by drawing, with no world. Events, timers and failures come by their stated chances, and what
//! behaviours change takes effect as far as [`Dependencies`] follows it.

use std::collections::BTreeSet;
use std::mem;

use mien_base::ids::{Id, StateId, TransitionId};
use mien_base::limits;
use mien_base::random::Rng;
use mien_program::defs::AssumedScope;
use mien_program::defs::machine::Machine;

use super::counts::Counts;
use super::dependencies::Dependencies;
use super::run_state::RunState;
use crate::stay::Stay;

/// A run is cut off after this many transitions, since a count that grows for ever cannot be told from a slow way out.
const LONGEST_RUN: u64 = limits::STATES as u64;
/// Once so many have been, the rest get a few times the length of the longest run that did stop, and at least the least.
const LONG_TRIES: u64 = 3;
const MIN_LIMIT: u64 = 2_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RunEnd {
    End(StateId),
    /// The run stopped in a state that is not an end.
    Stuck,
    /// It has no way to stop.
    Forever,
    /// It was given up for its length.
    CutOff,
}

/// Counts runs of one machine, which may be a changed copy of one in the program.
pub struct Sampler<'a> {
    machine: &'a Machine,
    dependencies: &'a Dependencies<'a>,
    /// The sets of states for which arrivals are counted.
    destinations: Vec<&'a [bool]>,
    within: u64,
    counts: Counts,
    stay: Stay,
    run: SampledRun,
    /// The most transitions in a run that stopped, and those of all runs together. Inner machines count.
    longest_stopped: u64,
    work: u64,
}

/// The current run. Only `all_steps` includes the steps of inner machines.
#[derive(Default)]
struct SampledRun {
    steps: u64,
    all_steps: u64,
    limit: u64,
    has_reached: Vec<bool>,
    uses: Vec<u64>,
    used: Vec<TransitionId>,
}

impl<'a> Sampler<'a> {
    pub fn new(machine: &'a Machine, dependencies: &'a Dependencies<'a>) -> Self {
        let (states, transitions) = (machine.states.len(), machine.transitions.len());
        let counts = Counts {
            ends: vec![0; states],
            draws: vec![0; states],
            uses: vec![Default::default(); transitions],
            ..Counts::default()
        };
        let run = SampledRun { uses: vec![0; transitions], ..SampledRun::default() };
        Self {
            machine,
            dependencies,
            destinations: Vec::new(),
            within: u64::MAX,
            counts,
            stay: Stay::default(),
            run,
            longest_stopped: 0,
            work: 0,
        }
    }

    /// Also counts the runs that get to each set of marked states, ever or within so many transitions.
    #[must_use]
    pub fn reaching(mut self, destinations: impl IntoIterator<Item = &'a [bool]>, within: Option<u64>) -> Self {
        self.destinations = destinations.into_iter().collect();
        self.within = within.unwrap_or(u64::MAX);
        self.counts.reached = vec![0; self.destinations.len()];
        self
    }

    /// Samples `runs` runs. Each has its own generator, so that with one seed a small change to a weight changes few of
    /// the runs.
    pub fn sample(mut self, scope: &AssumedScope<'_>, runs: u64, seed: u64) -> Counts {
        let first = Rng::new(seed, &["runs"]).unit().to_bits();
        for run in 0..runs {
            self.run(scope, &mut Rng::new(first.wrapping_add(run), &[]));
        }
        self.counts
    }

    /// Makes one more run, which starts from the facts of `scope`.
    pub fn run(&mut self, scope: &AssumedScope<'_>, rng: &mut Rng) -> RunEnd {
        let is_patient = self.counts.cut_off < LONG_TRIES;
        let limit = if is_patient { LONGEST_RUN } else { (4 * self.longest_stopped).clamp(MIN_LIMIT, LONGEST_RUN) };
        (self.run.steps, self.run.all_steps, self.run.limit) = (0, 0, limit);
        self.run.has_reached.clear();
        self.run.has_reached.resize(self.destinations.len(), false);
        let stop = self.walk(self.machine, true, &mut RunState::new(scope, self.dependencies), rng);
        self.work += self.run.all_steps;
        if let RunEnd::End(_) | RunEnd::Stuck = stop {
            self.longest_stopped = self.longest_stopped.max(self.run.all_steps);
        }

        let Self { counts, run, .. } = self;
        counts.runs += 1;
        *match stop {
            RunEnd::End(state) => &mut counts.ends[state.index()],
            RunEnd::Stuck => &mut counts.stuck,
            RunEnd::Forever => &mut counts.forever,
            RunEnd::CutOff => &mut counts.cut_off,
        } += 1;
        counts.reached.iter_mut().zip(&run.has_reached).for_each(|(count, &has)| *count += u64::from(has));
        run.used.drain(..).for_each(|id| counts.uses[id.index()].add(mem::take(&mut run.uses[id.index()])));
        counts.steps.add(run.steps);
        stop
    }

    pub fn counts(&self) -> &Counts {
        &self.counts
    }

    /// The transitions made so far.
    pub(super) fn work(&self) -> u64 {
        self.work
    }

    fn walk(&mut self, machine: &Machine, is_outer: bool, changes: &mut RunState<'_>, rng: &mut Rng) -> RunEnd {
        let Some(mut state) = machine.start else { return RunEnd::Stuck };
        // A check for a trap costs about as much as this many steps, so checking this often adds little to untrapped
        // runs.
        let search_every = 16 + machine.states.len() + machine.transitions.len();
        let mut steps = 0;
        loop {
            if is_outer && self.run.steps <= self.within {
                let arrivals = self.run.has_reached.iter_mut().zip(&self.destinations);
                arrivals.for_each(|(has_reached, marked)| *has_reached |= marked[state.index()]);
            }
            if machine.states[state].is_end {
                return RunEnd::End(state);
            }
            (steps, self.run.all_steps) = (steps + 1, self.run.all_steps + 1);
            let is_spent = self.run.all_steps > self.run.limit;
            if (is_spent || steps % search_every == 0) && self.is_trapped(machine, is_outer, state, changes) {
                return RunEnd::Forever;
            } else if is_spent {
                return RunEnd::CutOff;
            }
            changes.wait_for_exit(machine, state);
            let Some(taken) = self.stay.step(machine, state, changes, rng.unit()) else {
                return RunEnd::Stuck;
            };
            if is_outer {
                self.count_draw(state, taken);
            }
            let transition = &machine.transitions[taken];
            changes.perform(transition, |action| action.draw(rng.unit()));
            if changes.is_dropped() {
                return RunEnd::Stuck;
            }
            if let Some(inner) = transition.inner {
                let stop = self.walk(&changes.program().machines[inner], false, changes, rng);
                if !matches!(stop, RunEnd::End(_)) {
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

    /// Whether nothing that counts can happen any more: no stop, no new destination, and no change to what is read.
    fn is_trapped(&mut self, own: &Machine, is_outer: bool, from: StateId, changes: &RunState<'_>) -> bool {
        let (mut seen, mut pending) = (BTreeSet::new(), vec![(None, from)]);
        while let Some((inner, id)) = pending.pop() {
            if !seen.insert((inner, id)) {
                continue;
            }
            let machine = inner.map_or(own, |inner| &changes.program().machines[inner]);
            let mut destinations = self.destinations.iter().zip(&self.run.has_reached);
            let is_news = is_outer
                && inner.is_none()
                && self.run.steps < self.within
                && destinations.any(|(marked, has_reached)| marked[id.index()] && !has_reached);
            self.stay.weigh(machine, id, changes);
            let returns = inner.is_some() && machine.states[id].is_end;
            if is_news || !returns && !self.stay.can_end() {
                return false;
            }
            let drawable = self.stay.ways().iter().filter(|way| way.can_be_taken());
            for transition in drawable.map(|way| &machine.transitions[way.transition]) {
                if changes.endings(transition).iter().any(|ending| ending.has_changed) {
                    return false;
                }
                pending.push((inner, transition.to));
                pending.extend(transition.inner.and_then(|id| Some((Some(id), changes.program().machines[id].start?))));
            }
        }
        true
    }
}
