use mien_base::ids::MachineId;
use mien_base::progress::Progress;
use mien_base::random::Rng;
use mien_program::defs::expr::Var;
use mien_program::defs::personality::Personality;
use mien_program::defs::{AssumedScope, Program};
use rayon::prelude::*;

use super::counts::Counts;
use super::dependencies::Dependencies;
use super::forecast::{Forecast, ForecastBasis};
use super::sampler::Sampler;
use crate::odds::{Odds, representable_chances};

/// How many people's odds are held at once.
const BATCH: usize = 32;
/// How many transitions sampling makes between two reports of its progress.
const WORK_PER_REPORT: u64 = 10_000;
/// Where the number of runs is open, no more are begun after this many transitions, once there are the fewest.
const MAX_WORK: u64 = 20_000_000;
const FEWEST_RUNS: u64 = 200;

/// How many runs to sample.
#[derive(Clone, Copy, Debug)]
pub enum SampleSize {
    Exactly(u64),
    /// Fewer where the runs are long.
    UpTo(u64),
}

/// A request for one machine's forecast for some people. Its methods return `None` if the machine has no start state,
/// if there are no people, or if the [`Progress`] cancels.
#[derive(Clone, Copy)]
pub struct ForecastQuery<'a> {
    pub program: &'a Program,
    pub machine: MachineId,
    pub people: &'a [Personality],
    /// The assumed values. If a variable is listed twice, the later value wins.
    pub values: &'a [(Var, f64)],
    /// The sets of states whose chance of being reached is wanted.
    pub destinations: &'a [Vec<bool>],
    pub within: Option<u64>,
}

impl<'a> ForecastQuery<'a> {
    /// Solves the machine exactly or, if it changes facts that it reads, samples `runs` runs.
    pub fn forecast(&self, size: SampleSize, seed: u64, progress: Progress<'_>) -> Option<Forecast> {
        let dependencies = self.dependencies();
        if !dependencies.is_self_changing() {
            return self.solve_with(&dependencies, progress);
        }
        let machine = &self.program.machines[self.machine];
        let at_first = representable_chances(machine, &self.scope(self.people.first()?)).0;
        Some(Forecast::sampled(machine, self.sample(size, seed, progress)?, &at_first))
    }

    pub fn dependencies(&self) -> Dependencies<'a> {
        Dependencies::given(self.program, self.machine, self.values)
    }

    /// The mean of everyone's odds, with all that the machine reads held still.
    pub fn solve(&self, progress: Progress<'_>) -> Option<Forecast> {
        self.solve_with(&self.dependencies(), progress)
    }

    fn solve_with(&self, dependencies: &Dependencies<'_>, progress: Progress<'_>) -> Option<Forecast> {
        let mut forecast = self.mean_odds(progress)?;
        if let (ForecastBasis::Exact, Some(proviso)) = (&forecast.basis, dependencies.proviso()) {
            forecast.basis = ForecastBasis::Solved(proviso);
        }
        Some(forecast)
    }

    fn mean_odds(&self, progress: Progress<'_>) -> Option<Forecast> {
        let solve = |person| {
            Odds::of(self.machine, &self.scope(person))
                .map(|odds| Forecast::solved(odds, self.destinations, self.within))
        };
        if let [person] = self.people {
            return solve(person);
        }
        let mut sum: Option<Forecast> = None;
        for (done, batch) in self.people.chunks(BATCH).enumerate() {
            progress((done * BATCH) as f32 / self.people.len() as f32).then_some(())?;
            // Summed in order, so that the last digits do not depend on the number of threads.
            for forecast in batch.par_iter().map(solve).collect::<Option<Vec<_>>>()? {
                match &mut sum {
                    Some(sum) => sum.add(forecast),
                    None => sum = Some(forecast),
                }
            }
        }
        Some(sum?.divided_by(self.people.len()))
    }

    /// Samples runs, each for a person who is drawn at random.
    pub fn sample(&self, size: SampleSize, seed: u64, progress: Progress<'_>) -> Option<Counts> {
        let (machine, dependencies) = (&self.program.machines[self.machine], self.dependencies());
        machine.start?;
        let destinations = self.destinations.iter().map(Vec::as_slice);
        let mut sampler = Sampler::new(machine, &dependencies).reaching(destinations, self.within);
        let (runs, most_work) = match size {
            SampleSize::Exactly(runs) => (runs, u64::MAX),
            SampleSize::UpTo(runs) => (runs, MAX_WORK),
        };
        let (mut rng, mut next_report) = (Rng::new(seed, &["odds"]), 0);
        for run in 0..runs {
            let work = sampler.work() + run;
            if work >= most_work && run >= FEWEST_RUNS {
                break;
            } else if work >= next_report {
                progress((run as f32 / runs as f32).max(work as f32 / most_work as f32).min(1.0)).then_some(())?;
                next_report = work + WORK_PER_REPORT;
            }
            let person = self.people.get(rng.below(self.people.len()))?;
            sampler.run(&self.scope(person), &mut rng);
        }
        Some(sampler.counts().clone())
    }

    fn scope(&self, personality: &'a Personality) -> AssumedScope<'a> {
        AssumedScope { program: self.program, personality, values: self.values }
    }
}
