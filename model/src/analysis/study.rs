//! One outcome of one machine, as traits and weights vary.

use super::Progress;
use super::feedback::feedback;
use super::sampler::Sampler;
use crate::ids::{MachineId, TraitId};
use crate::machine::Machine;
use crate::odds::Odds;
use crate::personality::{Personality, TRAIT_RANGE};
use crate::program::Assumed;

/// Behind each figure of a machine that has to be sampled. All share one seed, so that luck makes no difference
/// between them.
pub const RUNS_PER_FIGURE: u64 = 2_000;

#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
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
pub struct Figure {
    pub value: f64,
    /// The 95% interval of a sampled figure. An exact one has none.
    pub interval: Option<[f64; 2]>,
}

/// The methods that take a [`Progress`] give nothing once it says to stop.
pub struct Study<'a> {
    pub(super) scope: Assumed<'a>,
    pub(super) machine: &'a Machine,
    outcome: &'a Outcome,
    is_sampled: bool,
}

impl<'a> Study<'a> {
    pub fn new(machine: MachineId, scope: Assumed<'a>, outcome: &'a Outcome) -> Self {
        let is_sampled = !feedback(scope.program, machine).is_empty();
        Self { scope, machine: &scope.program.machines[machine], outcome, is_sampled }
    }

    /// For the scope's own character.
    pub fn figure(&self) -> Figure {
        self.figure_of(self.machine, self.scope.personality)
    }

    /// At `points` even steps of a trait from 0 to 100.
    pub fn against_trait(&self, id: TraitId, points: usize, progress: Progress<'_>) -> Option<Vec<Figure>> {
        let person = |point| self.scope.personality.clone().with([(id, trait_at(point, points))]);
        self.for_people((0..points).map(person), progress)
    }

    /// A square of `side` even steps of each trait, row by row. The first trait grows along a row.
    pub fn against_two(&self, [across, up]: [TraitId; 2], side: usize, progress: Progress<'_>) -> Option<Vec<Figure>> {
        let traits = |cell: usize| [(across, trait_at(cell % side, side)), (up, trait_at(cell / side, side))];
        self.for_people((0..side * side).map(|cell| self.scope.personality.clone().with(traits(cell))), progress)
    }

    pub fn for_people(
        &self,
        people: impl ExactSizeIterator<Item = Personality>,
        progress: Progress<'_>,
    ) -> Option<Vec<Figure>> {
        let count = people.len() as f32;
        let figure = |(done, person)| progress(done as f32 / count).then(|| self.figure_of(self.machine, &person));
        people.enumerate().map(figure).collect()
    }

    pub(super) fn figure_of(&self, machine: &Machine, personality: &Personality) -> Figure {
        let scope = Assumed { personality, ..self.scope };
        if self.is_sampled {
            return self.sampled(machine, &scope);
        }
        let value = Odds::of_machine(machine, &scope).map_or(0.0, |odds| match self.outcome {
            Outcome::Reach { marked, within } => odds.reach(marked, *within).chance,
            Outcome::Stuck => odds.stuck,
            Outcome::Forever => odds.forever,
            Outcome::Steps => odds.expected_steps().unwrap_or(f64::INFINITY),
        });
        Figure { value, interval: None }
    }

    fn sampled(&self, machine: &Machine, scope: &Assumed<'_>) -> Figure {
        let sampler = match self.outcome {
            Outcome::Reach { marked, within } => Sampler::new(machine).reaching([marked.as_slice()], *within),
            _ => Sampler::new(machine),
        };
        let counts = sampler.sample(scope, RUNS_PER_FIGURE, 1);
        let share = |count: u64| (count as f64 / RUNS_PER_FIGURE as f64, counts.share(count).interval());
        let (value, interval) = match self.outcome {
            Outcome::Reach { .. } => share(counts.reached[0]),
            Outcome::Stuck => share(counts.stuck),
            Outcome::Forever => share(counts.unfinished),
            Outcome::Steps if counts.unfinished > 0 => (f64::INFINITY, [f64::INFINITY; 2]),
            Outcome::Steps => counts.mean(counts.steps),
        };
        Figure { value, interval: Some(interval) }
    }
}

/// The value at one of `points` even steps from 0 to 100.
pub fn trait_at(point: usize, points: usize) -> f64 {
    TRAIT_RANGE[1] * point as f64 / (points.max(2) - 1) as f64
}
