use mien_base::ids::Id;
use mien_program::defs::machine::Machine;

use super::counts::Counts;
use crate::odds::{Odds, Offer, mean_chances};

/// What a machine will do, averaged over some people. Each list is indexed by its transitions or states, as in
/// [`Odds`].
#[derive(Clone, Debug)]
pub struct Forecast {
    /// Each transition's chance in a state that offers it. `None` if it is blocked for everyone.
    pub chances: Vec<Option<f64>>,
    pub expected_uses: Vec<f64>,
    pub ends: Vec<f64>,
    pub stuck: f64,
    pub forever: f64,
    /// The share of sampled runs that were given up for their length.
    pub cut_off: f64,
    /// Infinite where a run may never stop, or was cut off.
    pub expected_steps: f64,
    /// The chance of reaching each destination in the query.
    pub reach: Vec<f64>,
    pub basis: ForecastBasis,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ForecastBasis {
    Exact,
    Solved(Proviso),
    /// No bound on the error is proven: a tangle of states was too large, or weights too far apart.
    Estimated,
    Sampled(Box<Counts>),
}

/// Why solved odds are not exact for the machine as it runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Proviso {
    /// They use the chances that are stated for events, timers and failures.
    Stated,
    /// They are as if nothing changed what the machine reads, though something can.
    HeldStill,
    /// Some transitions wait for something that has no stated chance.
    LeftOut,
}

impl Proviso {
    pub fn title(self) -> &'static str {
        match self {
            Self::Stated => "With stated chances",
            Self::HeldStill => "Values held still",
            Self::LeftOut => "Transitions left out",
        }
    }
}

impl Forecast {
    pub(super) fn solved(odds: Odds, destinations: &[Vec<bool>], within: Option<u64>) -> Self {
        let reach: Vec<_> = destinations.iter().map(|marked| odds.reach(marked, within)).collect();
        let is_exact = odds.is_exact && reach.iter().all(|reach| reach.converged);
        Self {
            expected_steps: odds.expected_steps().unwrap_or(f64::INFINITY),
            chances: odds.chances,
            expected_uses: odds.expected_uses,
            ends: odds.ends,
            stuck: odds.stuck,
            forever: odds.forever,
            cut_off: 0.0,
            reach: reach.iter().map(|reach| reach.chance).collect(),
            basis: if is_exact { ForecastBasis::Exact } else { ForecastBasis::Estimated },
        }
    }

    /// A forecast from sampled runs. A transition whose state no run reached gets its chance from `at_first`.
    pub(super) fn sampled(machine: &Machine, counts: Counts, at_first: &[Offer]) -> Self {
        let per_run = |count: u64| count as f64 / counts.runs.max(1) as f64;
        let (at_first, mut draws) = (mean_chances(machine, at_first, |_| 1.0), vec![0; machine.transitions.len()]);
        machine.offers().for_each(|(state, id)| draws[id.index()] += counts.draws[state.index()]);
        let chances = machine.transitions.ids().map(|id| match (counts.uses[id.index()].total, draws[id.index()]) {
            (_, 0) => at_first[id.index()],
            (0, _) => at_first[id.index()].and(Some(0.0)),
            (taken, draws) => Some(taken as f64 / draws as f64),
        });
        Self {
            chances: chances.collect(),
            expected_uses: counts.uses.iter().map(|uses| per_run(uses.total)).collect(),
            ends: counts.ends.iter().copied().map(per_run).collect(),
            stuck: per_run(counts.stuck),
            forever: per_run(counts.forever),
            cut_off: per_run(counts.cut_off),
            expected_steps: if counts.forever + counts.cut_off > 0 {
                f64::INFINITY
            } else {
                per_run(counts.steps.total)
            },
            reach: counts.reached.iter().copied().map(per_run).collect(),
            basis: ForecastBasis::Sampled(Box::new(counts)),
        }
    }

    /// Adds another person's figures.
    pub(super) fn add(&mut self, mut other: Self) {
        for (own, other) in self.chances.iter_mut().zip(&mut other.chances).filter(|(own, other)| own != other) {
            (*own, *other) = (own.or(Some(0.0)), other.or(Some(0.0)));
        }
        self.figures().zip(other.figures()).for_each(|(sum, figure)| *sum += *figure);
        if other.basis != ForecastBasis::Exact {
            self.basis = other.basis;
        }
    }

    pub(super) fn divided_by(mut self, people: usize) -> Self {
        self.figures().for_each(|sum| *sum /= people as f64);
        self
    }

    fn figures(&mut self) -> impl Iterator<Item = &mut f64> {
        let lists = [&mut self.expected_uses, &mut self.ends, &mut self.reach].into_iter().flatten();
        let totals = [&mut self.stuck, &mut self.forever, &mut self.cut_off, &mut self.expected_steps];
        self.chances.iter_mut().flatten().chain(lists).chain(totals)
    }
}
