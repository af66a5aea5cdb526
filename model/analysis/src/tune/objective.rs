//! Measures the targets' chances for any setting of the knobs: by solving a chain, or else by sampled runs.

use std::rc::Rc;

use mien_base::ids::MachineId;
use mien_base::progress::Progress;
use mien_program::defs::machine::Machine;
use mien_program::defs::{AssumedScope, TuningTarget};
use rayon::prelude::*;

use super::exact::{self, MachineFlow};
use super::knobs::{Knob, Knobs};
use super::unfolded::UnfoldedTarget;
use crate::forecasts::{Counts, Dependencies, Sampler};
use crate::odds::Odds;

/// The runs behind the reported figures. Their seeds differ from those used in the search, so overfitting cannot
/// flatter them.
pub const AUDIT_RUNS: u64 = 100_000;
const SEARCH_RUNS: u64 = 100_000;
const SLOPE_RUNS: u64 = 4_000;
/// Runs are made in batches, each with a seed of its own, so that they can be spread over threads, and stopped.
const BATCH: u64 = 2_000;
const AUDIT_SEED: u64 = 1_000;
/// A sampled slope compares the same runs with a knob turned by this much each way.
const NUDGE: f64 = 0.3;
/// How far a machine is unfolded for one target, and for all of them together.
const MAX_NODES: [usize; 2] = [6_000, 120_000];

#[derive(Clone)]
pub struct Objective<'a> {
    /// Of the machine of the knobs.
    pub dependencies: &'a Dependencies<'a>,
    pub knobs: &'a Knobs,
    pub targets: Vec<&'a TuningTarget>,
    /// For each target.
    methods: Vec<Rc<Method<'a>>>,
}

enum Method<'a> {
    /// See [`exact::returns`].
    Solved {
        returns: Vec<f64>,
    },
    Unfolded(UnfoldedTarget<'a>),
    Sampled,
}

/// A chance to report.
#[derive(Clone, Copy)]
pub struct Audit {
    pub chance: f64,
    /// The 95% interval, where it is sampled.
    pub interval: Option<[f64; 2]>,
    /// How many sampled runs were given up for their length.
    pub cut_off: u64,
    /// Whether it was solved with no proven bound on its error.
    pub is_estimate: bool,
}

impl<'a> Objective<'a> {
    pub fn new(
        machine: MachineId,
        dependencies: &'a Dependencies<'a>,
        knobs: &'a Knobs,
        targets: &'a [TuningTarget],
    ) -> Self {
        let max_nodes = MAX_NODES[0].min(MAX_NODES[1] / targets.len().max(1));
        let method = |target: &'a TuningTarget| match dependencies.is_self_changing() {
            true => {
                UnfoldedTarget::new(machine, dependencies, target, max_nodes).map_or(Method::Sampled, Method::Unfolded)
            }
            false => Method::Solved { returns: exact::returns(&knobs.machine, &scope(dependencies, target)) },
        };
        let methods = targets.iter().map(method).map(Rc::new).collect();
        Self { dependencies, knobs, targets: targets.iter().collect(), methods }
    }

    /// The objective for a subset of the targets.
    pub fn only(&self, chosen: &[usize]) -> Self {
        let targets = chosen.iter().map(|&index| self.targets[index]).collect();
        Self { targets, methods: chosen.iter().map(|&index| self.methods[index].clone()).collect(), ..*self }
    }

    /// The same, but sampling each target of which too little was unfolded to give the `audited` chance.
    pub fn sampling_where_wrong(&self, values: &[f64], audited: &[Audit]) -> Self {
        let (machine, mut objective) = (self.knobs.set(values), self.clone());
        for (method, audit) in objective.methods.iter_mut().zip(audited) {
            if let (Method::Unfolded(unfolded), Some([low, high])) = (&**method, audit.interval)
                && !unfolded.is_complete()
                && (unfolded.flow(&machine).chance() - audit.chance).abs() > high - low
            {
                *method = Rc::new(Method::Sampled);
            }
        }
        objective
    }

    /// Whether the chances that the search sees have noise.
    pub fn is_sampled(&self) -> bool {
        self.methods.iter().any(|method| matches!(**method, Method::Sampled))
    }

    pub fn chances(&self, values: &[f64], progress: Progress<'_>) -> Option<Vec<f64>> {
        let machine = self.knobs.set(values);
        let chance = |(&target, method): (&&TuningTarget, &Rc<Method<'_>>)| match &**method {
            Method::Solved { returns } => {
                let scope = scope(self.dependencies, target);
                progress(0.0).then(|| MachineFlow::new(&machine, &scope, &target.marked, returns).flow.chance())
            }
            Method::Unfolded(unfolded) => progress(0.0).then(|| unfolded.flow(&machine).chance()),
            Method::Sampled => self.frequency(&machine, target, SEARCH_RUNS, progress),
        };
        self.targets.iter().zip(&self.methods).map(chance).collect()
    }

    /// The chances to report, worked out as `mien odds` would.
    pub fn audit(&self, values: &[f64], progress: Progress<'_>) -> Option<Vec<Audit>> {
        let machine = self.knobs.set(values);
        let audit = |target: &&TuningTarget| {
            if !self.dependencies.is_self_changing() {
                let odds = progress(0.0).then(|| Odds::of_machine(&machine, &scope(self.dependencies, target)))?;
                let reach = odds.map(|odds| (odds.reach(&target.marked, None), odds.is_exact));
                let (chance, is_exact) =
                    reach.map_or((0.0, true), |(it, is_exact)| (it.chance, is_exact && it.converged));
                return Some(Audit { chance, interval: None, cut_off: 0, is_estimate: !is_exact });
            }
            let [arrived, cut_off] = self.sample(&machine, target, (AUDIT_RUNS, AUDIT_SEED), progress)?;
            let interval = Counts { runs: AUDIT_RUNS, cut_off, ..Counts::default() }.widest_interval(arrived);
            let chance = arrived as f64 / AUDIT_RUNS as f64;
            Some(Audit { chance, interval: Some(interval), cut_off, is_estimate: false })
        };
        self.targets.iter().map(audit).collect()
    }

    /// For each target, how fast its chance grows as each knob turns.
    pub fn slopes(&self, values: &[f64], progress: Progress<'_>) -> Option<Vec<Vec<f64>>> {
        let (machine, knobs) = (self.knobs.set(values), &self.knobs.list);
        let row = |(&target, method): (&&TuningTarget, &Rc<Method<'_>>)| {
            progress(0.0).then_some(())?;
            match &**method {
                Method::Solved { returns } => {
                    let scope = scope(self.dependencies, target);
                    Some(MachineFlow::new(&machine, &scope, &target.marked, returns).slopes(&scope, knobs, values))
                }
                Method::Unfolded(unfolded) => Some(unfolded.slopes(&machine, knobs, values)),
                Method::Sampled => self.sampled_slopes(values, target, progress),
            }
        };
        self.targets.iter().zip(&self.methods).map(row).collect()
    }

    fn sampled_slopes(&self, values: &[f64], target: &TuningTarget, progress: Progress<'_>) -> Option<Vec<f64>> {
        let slope = |(index, knob): (usize, &Knob)| {
            let at = |turn: f64| {
                let mut nudged = values.to_vec();
                nudged[index] = (values[index] + (values[index] + knob.cushion) * libm::expm1(turn)).max(0.0);
                let frequency = self.frequency(&self.knobs.set(&nudged), target, SLOPE_RUNS, progress)?;
                Some((libm::log(nudged[index] + knob.cushion), frequency))
            };
            let (low, high) = (at(-NUDGE)?, at(NUDGE)?);
            Some((high.1 - low.1) / (high.0 - low.0))
        };
        self.knobs.list.iter().enumerate().map(slope).collect()
    }

    fn frequency(&self, machine: &Machine, target: &TuningTarget, runs: u64, progress: Progress<'_>) -> Option<f64> {
        Some(self.sample(machine, target, (runs, 0), progress)?[0] as f64 / runs as f64)
    }

    /// How many runs get there, and how many are cut off.
    fn sample(
        &self,
        machine: &Machine,
        target: &TuningTarget,
        (runs, seed): (u64, u64),
        progress: Progress<'_>,
    ) -> Option<[u64; 2]> {
        let (dependencies, scope) = (self.dependencies, scope(self.dependencies, target));
        let batch = |seed| {
            let sampler = progress(0.0).then(|| Sampler::new(machine, dependencies))?;
            let counts = sampler.reaching([&target.marked[..]], None).sample(&scope, BATCH, seed);
            Some([counts.reached[0], counts.cut_off])
        };
        (seed..seed + runs / BATCH)
            .into_par_iter()
            .map(batch)
            .try_reduce(|| [0; 2], |a, b| Some([a[0] + b[0], a[1] + b[1]]))
    }
}

fn scope<'a>(dependencies: &Dependencies<'a>, target: &'a TuningTarget) -> AssumedScope<'a> {
    AssumedScope { program: dependencies.program, personality: &target.personality, values: &target.values }
}
