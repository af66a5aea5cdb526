//! Iterates until the flows balance: by sweeps while those are quick, and then by multilevel cycles.

use super::anderson::Anderson;
use super::balance::{Balance, Tolerance};
use super::multilevel::Hierarchy;

/// Progress is judged after each round of this many sweeps, or cycles.
const SWEEPS_IN_A_ROUND: usize = 8;
const CYCLES_IN_A_ROUND: usize = 4;
/// About how many sweeps take as long as one cycle.
const SWEEPS_IN_A_CYCLE: usize = 10;
/// A method is given up after this many rounds in a row that fail to cut the imbalance to a third. Cycles
/// are slow at first where the counts lie many powers of ten apart.
const SLOW_ROUNDS_OF_SWEEPS: usize = 2;
const SLOW_ROUNDS_OF_CYCLES: usize = 8;

/// How long to iterate, counted in sweeps.
#[derive(Clone, Copy)]
pub(super) enum Effort {
    /// There is another way to solve it, so stop as soon as progress is slow.
    Trial(usize),
    LastResort(usize),
}

/// The visits, and how many times the tolerance they are from balance.
pub(super) fn settle(balance: &Balance, tolerance: Tolerance, effort: Effort) -> (Vec<f64>, f64) {
    let (Effort::Trial(sweeps_left) | Effort::LastResort(sweeps_left)) = effort;
    let mut settling =
        Settling { balance, tolerance, visits: vec![1.0; balance.size()], imbalance: f64::MAX, sweeps_left };
    settling.sweep(SLOW_ROUNDS_OF_SWEEPS);
    if settling.imbalance > 1.0 {
        settling.cycle();
    }
    if let Effort::LastResort(_) = effort {
        settling.sweep(usize::MAX);
    }
    (settling.visits, settling.imbalance)
}

struct Settling<'a> {
    balance: &'a Balance,
    tolerance: Tolerance,
    visits: Vec<f64>,
    imbalance: f64,
    sweeps_left: usize,
}

impl Settling<'_> {
    fn sweep(&mut self, patience: usize) {
        let balance = self.balance;
        self.repeat(SWEEPS_IN_A_ROUND, patience, |visits| {
            for _ in 0..SWEEPS_IN_A_ROUND {
                balance.rescale(visits);
                balance.sweep(visits, 0..balance.size());
            }
        });
    }

    fn cycle(&mut self) {
        let (balance, swept) = (self.balance, (self.visits.clone(), self.imbalance));
        let (mut hierarchy, mut anderson) = (Hierarchy::new(balance, &self.visits), Anderson::default());
        self.repeat(CYCLES_IN_A_ROUND * SWEEPS_IN_A_CYCLE, SLOW_ROUNDS_OF_CYCLES, |visits| {
            for _ in 0..CYCLES_IN_A_ROUND {
                let before = visits.to_vec();
                hierarchy.cycle(balance, visits);
                anderson.extrapolate(&before, visits);
            }
        });
        if self.imbalance > swept.1 {
            (self.visits, self.imbalance) = swept;
        }
    }

    /// Runs rounds, each as long as `sweeps`, until the flows balance or the effort or the patience runs out.
    fn repeat(&mut self, sweeps: usize, patience: usize, mut round: impl FnMut(&mut [f64])) {
        let (mut last_good, mut slow_rounds) = (self.imbalance, 0);
        while self.imbalance > 1.0 && self.sweeps_left >= sweeps && slow_rounds < patience {
            round(&mut self.visits);
            self.sweeps_left -= sweeps;
            self.imbalance = self.balance.imbalance(&self.visits, self.tolerance);
            slow_rounds = if self.imbalance < last_good / 3.0 { 0 } else { slow_rounds + 1 };
            last_good = last_good.min(self.imbalance);
        }
    }
}
