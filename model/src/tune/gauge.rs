//! Measures the targets' chances for any setting of the knobs: exactly, or else by sampled runs.

use rayon::prelude::*;

use super::exact::{self, Flow};
use super::knobs::{Knob, Knobs};
use crate::analysis::{Counts, Sampler};
use crate::ids::Id;
use crate::machine::Machine;
use crate::program::{Assumed, Program, Target};

/// Behind the figures that are reported. Their seeds are not those that were tuned to, so luck cannot flatter them.
pub const AUDIT_RUNS: u64 = 100_000;
const SEARCH_RUNS: u64 = 40_000;
/// Runs are made in batches, each with a seed of its own, so that they can be spread over threads, and stopped.
const BATCH: u64 = 2_000;
const AUDIT_SEED: u64 = 1_000;
/// A sampled slope compares the same runs with a knob turned by this much.
const NUDGE: f64 = 0.3;

/// Says whether to go on. A method that takes one gives nothing once it says to stop.
pub type Go<'a> = &'a (dyn Fn() -> bool + Sync);

#[derive(Clone)]
pub struct Gauge<'a> {
    program: &'a Program,
    pub knobs: &'a Knobs,
    pub targets: Vec<&'a Target>,
    pub is_sampled: bool,
    /// For each target; see [`exact::returns`].
    returns: Vec<Vec<f64>>,
}

impl<'a> Gauge<'a> {
    pub fn new(program: &'a Program, knobs: &'a Knobs, targets: Vec<&'a Target>, is_sampled: bool) -> Self {
        let mut gauge = Self { program, knobs, targets, is_sampled, returns: Vec::new() };
        gauge.returns =
            gauge.targets.iter().map(|target| exact::returns(&knobs.machine, &gauge.scope(target))).collect();
        gauge
    }

    /// For some of the targets alone.
    pub fn only(&self, chosen: &[usize]) -> Self {
        Self::new(self.program, self.knobs, chosen.iter().map(|&index| self.targets[index]).collect(), self.is_sampled)
    }

    fn scope<'t>(&'t self, target: &'t Target) -> Assumed<'t> {
        Assumed { program: self.program, personality: &target.personality, values: &target.values }
    }

    pub fn chances(&self, values: &[f64], go: Go<'_>) -> Option<Vec<f64>> {
        let machine = self.knobs.set(values);
        let chance = |(target, returns): (&&Target, &Vec<f64>)| match self.is_sampled {
            true => Some(self.arrivals(&machine, target, SEARCH_RUNS, 0, go)? as f64 / SEARCH_RUNS as f64),
            false => go().then(|| Flow::new(&machine, &self.scope(target), &target.marked, returns).chance()),
        };
        self.targets.iter().zip(&self.returns).map(chance).collect()
    }

    /// The chances to report, each with its 95% interval where it is sampled.
    pub(crate) fn audit(&self, values: &[f64], go: Go<'_>) -> Option<Vec<(f64, Option<[f64; 2]>)>> {
        if !self.is_sampled {
            return Some(self.chances(values, go)?.into_iter().map(|chance| (chance, None)).collect());
        }
        let machine = self.knobs.set(values);
        let figure = |target: &&Target| {
            let count = self.arrivals(&machine, target, AUDIT_RUNS, AUDIT_SEED, go)?;
            let counts = Counts { runs: AUDIT_RUNS, ..Default::default() };
            Some((count as f64 / AUDIT_RUNS as f64, Some(counts.share(count).interval())))
        };
        self.targets.iter().map(figure).collect()
    }

    /// For each target, how fast its chance grows as each knob turns.
    pub(crate) fn slopes(&self, values: &[f64], go: Go<'_>) -> Option<Vec<Vec<f64>>> {
        let machine = self.knobs.set(values);
        let row = |(target, returns): (&&Target, &Vec<f64>)| {
            if self.is_sampled {
                return self.sampled_slopes(values, target, go);
            }
            let scope = self.scope(target);
            let by_transition = go().then(|| Flow::new(&machine, &scope, &target.marked, returns).slopes(&scope))?;
            let slope = |(knob, value): (&Knob, &f64)| {
                let terms = machine.transitions[knob.transition].choice.weight.terms();
                let level = knob.term.as_ref().map_or(1.0, |(index, _)| terms[*index].level(&scope));
                by_transition[knob.transition.index()] * level * (value + knob.cushion)
            };
            Some(self.knobs.list.iter().zip(values).map(slope).collect())
        };
        self.targets.iter().zip(&self.returns).map(row).collect()
    }

    fn sampled_slopes(&self, values: &[f64], target: &Target, go: Go<'_>) -> Option<Vec<f64>> {
        let share =
            |values: &[f64]| Some(self.arrivals(&self.knobs.set(values), target, BATCH, 0, go)? as f64 / BATCH as f64);
        let here = share(values)?;
        let slope = |(index, knob): (usize, &Knob)| {
            let mut nudged = values.to_vec();
            nudged[index] += (values[index] + knob.cushion) * libm::expm1(NUDGE);
            Some((share(&nudged)? - here) / NUDGE)
        };
        self.knobs.list.par_iter().enumerate().map(slope).collect()
    }

    fn arrivals(&self, machine: &Machine, target: &Target, runs: u64, first_seed: u64, go: Go<'_>) -> Option<u64> {
        let scope = self.scope(target);
        let batch =
            |seed| Sampler::new(machine).reaching([&target.marked[..]], None).sample(&scope, BATCH, seed).reached[0];
        (first_seed..first_seed + runs / BATCH).into_par_iter().map(|seed| go().then(|| batch(seed))).sum()
    }
}
