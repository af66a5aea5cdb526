//! How one metric of one machine varies with traits and weights.

use std::cell::Cell;

use mien_base::ids::{MachineId, TraitId};
use mien_base::progress::Progress;
use mien_program::defs::AssumedScope;
use mien_program::defs::machine::Machine;
use mien_program::defs::personality::{Personality, TRAIT_RANGE};

use super::dependencies::Dependencies;
use super::forecast::Proviso;
use super::sampler::Sampler;
use crate::odds::Odds;

/// The runs for each value of a machine that has to be sampled. All values share one seed, so that they do not differ
/// by chance.
pub const RUNS_PER_FIGURE: u64 = 2_000;

#[derive(Clone, Debug, PartialEq)]
pub enum Metric {
    /// The chance of getting to a marked state, ever or within so many transitions.
    Reach {
        marked: Vec<bool>,
        within: Option<u64>,
    },
    Stuck,
    Forever,
    /// The mean number of transitions in a run; infinite where a run may never stop.
    Steps,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct MetricValue {
    pub value: f64,
    /// The 95% interval of a sampled figure. A solved one has none. It allows for wherever runs that were cut off might
    /// have ended.
    pub interval: Option<[f64; 2]>,
}

/// As the basis of a forecast, for many figures together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StudyBasis {
    Exact,
    Solved(Proviso),
    Estimated,
    Sampled { has_cut_off: bool },
}

/// Computes a metric for varying traits. Methods that take a [`Progress`] return `None` if it cancels.
pub struct MetricStudy<'a> {
    pub(super) scope: AssumedScope<'a>,
    pub(super) machine: &'a Machine,
    outcome: &'a Metric,
    dependencies: Dependencies<'a>,
    has_estimates: Cell<bool>,
    has_cut_off: Cell<bool>,
}

impl<'a> MetricStudy<'a> {
    pub fn new(machine: MachineId, scope: AssumedScope<'a>, outcome: &'a Metric) -> Self {
        let (dependencies, machine) =
            (Dependencies::given(scope.program, machine, scope.values), &scope.program.machines[machine]);
        Self { scope, machine, outcome, dependencies, has_estimates: Cell::new(false), has_cut_off: Cell::new(false) }
    }

    /// What the figures given so far rest on.
    pub fn basis(&self) -> StudyBasis {
        match self.dependencies.is_self_changing() {
            true => StudyBasis::Sampled { has_cut_off: self.has_cut_off.get() },
            false if self.has_estimates.get() => StudyBasis::Estimated,
            false => self.dependencies.proviso().map_or(StudyBasis::Exact, StudyBasis::Solved),
        }
    }

    /// The metric for the scope's own character.
    pub fn figure(&self) -> MetricValue {
        self.figure_of(self.machine, self.scope.personality)
    }

    /// The metric at `points` even steps of a trait from 0 to 100.
    pub fn against_trait(&self, id: TraitId, points: usize, progress: Progress<'_>) -> Option<Vec<MetricValue>> {
        let person = |point| self.scope.personality.clone().with([(id, trait_at(point, points))]);
        self.for_people((0..points).map(person), progress)
    }

    /// The metric on a `side` by `side` grid of two traits, row by row. The first trait increases along a row.
    pub fn against_two(
        &self,
        [across, up]: [TraitId; 2],
        side: usize,
        progress: Progress<'_>,
    ) -> Option<Vec<MetricValue>> {
        let traits = |cell: usize| [(across, trait_at(cell % side, side)), (up, trait_at(cell / side, side))];
        self.for_people((0..side * side).map(|cell| self.scope.personality.clone().with(traits(cell))), progress)
    }

    pub fn for_people(
        &self,
        people: impl ExactSizeIterator<Item = Personality>,
        progress: Progress<'_>,
    ) -> Option<Vec<MetricValue>> {
        let count = people.len() as f32;
        let figure = |(done, person)| progress(done as f32 / count).then(|| self.figure_of(self.machine, &person));
        people.enumerate().map(figure).collect()
    }

    pub(super) fn figure_of(&self, machine: &Machine, personality: &Personality) -> MetricValue {
        let scope = AssumedScope { personality, ..self.scope };
        if self.dependencies.is_self_changing() {
            return self.sampled(machine, &scope);
        }
        let Some(odds) = Odds::of_machine(machine, &scope) else { return MetricValue::default() };
        let (value, is_exact) = match self.outcome {
            Metric::Reach { marked, within } => {
                let reach = odds.reach(marked, *within);
                (reach.chance, reach.converged)
            }
            Metric::Stuck => (odds.stuck, true),
            Metric::Forever => (odds.forever, true),
            Metric::Steps => (odds.expected_steps().unwrap_or(f64::INFINITY), true),
        };
        self.has_estimates.set(self.has_estimates.get() || !(is_exact && odds.is_exact));
        MetricValue { value, interval: None }
    }

    fn sampled(&self, machine: &Machine, scope: &AssumedScope<'_>) -> MetricValue {
        let mut sampler = Sampler::new(machine, &self.dependencies);
        if let Metric::Reach { marked, within } = self.outcome {
            sampler = sampler.reaching([marked.as_slice()], *within);
        }
        let counts = sampler.sample(scope, RUNS_PER_FIGURE, 1);
        self.has_cut_off.set(self.has_cut_off.get() || counts.cut_off > 0);
        let share = |count: u64| (count as f64 / RUNS_PER_FIGURE as f64, counts.widest_interval(count));
        let (value, interval) = match self.outcome {
            Metric::Reach { .. } => share(counts.reached[0]),
            Metric::Stuck => share(counts.stuck),
            Metric::Forever => share(counts.forever),
            Metric::Steps if counts.forever + counts.cut_off > 0 => (f64::INFINITY, [f64::INFINITY; 2]),
            Metric::Steps => counts.mean(counts.steps),
        };
        MetricValue { value, interval: Some(interval) }
    }
}

/// The value at one of `points` even steps from 0 to 100.
pub fn trait_at(point: usize, points: usize) -> f64 {
    TRAIT_RANGE[1] * point as f64 / (points.max(2) - 1) as f64
}
