//! Runs one scenario with many seeds, and counts how often each outcome occurs.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use mien_base::ids::{Name, PersonId};
use mien_base::progress::Progress;
use mien_base::time::Tick;
use mien_program::compile::Watch;
use mien_program::defs::{Program, Scenario};
use mien_sim::scene::{Scene, Setup};
use mien_sim::simulation::Simulation;
use rayon::prelude::*;

#[derive(Clone, Debug)]
pub struct Batch {
    pub program: Arc<Program>,
    /// The first seed is this setup's, or else the scenario's.
    pub setup: Setup,
    pub seeds: u64,
    pub ticks: Tick,
    pub outcomes: Vec<Watch>,
    /// Only this character is counted. `None` counts every character.
    pub character: Option<Name>,
    /// Whether a run ends as soon as every outcome has occurred.
    pub stops_early: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SeedResult {
    pub seed: u64,
    /// One for each outcome. `None` if it never occurred.
    pub hits: Vec<Option<OutcomeHit>>,
}

/// When an outcome first held.
#[derive(Clone, Debug, PartialEq)]
pub struct OutcomeHit {
    pub tick: Tick,
    /// For whom it held or, if it is about the world, who made it true. `None` is nobody.
    pub character: Option<Name>,
    /// For how many people it held at some time in the run.
    pub people: usize,
}

impl Batch {
    /// Runs the seeds in parallel, and returns the results in seed order.
    pub fn run(&self, progress: Progress<'_>) -> Option<Vec<SeedResult>> {
        let (done, all) = (AtomicU64::new(0), self.seeds as f32 * self.ticks as f32);
        let count_tick = || progress(done.fetch_add(1, Ordering::Relaxed) as f32 / all);
        let first = Scene::new(self.program.clone(), &self.setup).seed;
        (0..self.seeds).into_par_iter().map(|offset| self.run_seed(first.wrapping_add(offset), &count_tick)).collect()
    }

    pub fn start(&self, seed: u64) -> Simulation {
        Simulation::new(self.program.clone(), Setup { seed: Some(seed), ..self.setup.clone() })
    }

    /// Those of the counted people for whom an outcome holds now. An impersonal one needs nobody but the user.
    pub fn holders(&self, outcome: &Watch, simulation: &Simulation) -> Vec<PersonId> {
        let mut values = simulation.watch(outcome, self.character.as_deref());
        if outcome.is_impersonal && values.is_empty() {
            values = simulation.watch(outcome, Some(Scenario::USER));
        }
        values.into_iter().filter(|(_, value)| *value != 0.0).map(|(person, _)| person).collect()
    }

    fn run_seed(&self, seed: u64, count_tick: &impl Fn() -> bool) -> Option<SeedResult> {
        let mut simulation = self.start(seed);
        let mut hits: Vec<Option<OutcomeHit>> = vec![None; self.outcomes.len()];
        let mut counted = vec![BTreeSet::new(); self.outcomes.len()];
        for tick in 0..self.ticks {
            count_tick().then_some(())?;
            if self.stops_early && hits.iter().all(Option::is_some) {
                continue;
            }
            simulation.step();
            for ((watch, hit), counted) in self.outcomes.iter().zip(&mut hits).zip(&mut counted) {
                let holders = self.holders(watch, &simulation);
                // By name, since a newcomer may get the id of someone who has left.
                let name = |person| simulation.scene().people.name(person).clone();
                counted.extend(holders.iter().copied().map(name));
                if !holders.is_empty() {
                    let first = || OutcomeHit {
                        tick,
                        character: simulation.person_behind(watch, &holders).map(name),
                        people: 0,
                    };
                    hit.get_or_insert_with(first).people = counted.len();
                }
            }
        }
        Some(SeedResult { seed, hits })
    }
}
