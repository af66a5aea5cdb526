use indexmap::IndexSet;
use rayon::prelude::*;

use super::Progress;
use super::counts::Counts;
use super::feedback::feedback;
use super::forecast::Forecast;
use super::sampler::Sampler;
use crate::expr::{Role, Var};
use crate::ids::MachineId;
use crate::odds::Odds;
use crate::personality::Personality;
use crate::program::{Assumed, Program, Step};
use crate::random::Stream;

/// How many people's odds are held at once.
const BATCH: usize = 32;

/// Asks what one machine will do for some people. An answer is missing where the machine has no start, where there
/// are no people, or once the [`Progress`] says to stop.
#[derive(Clone, Copy)]
pub struct Inquiry<'a> {
    pub program: &'a Program,
    pub machine: MachineId,
    pub people: &'a [Personality],
    /// Of two values for one variable, the later holds.
    pub values: &'a [(Var, f64)],
    /// Each marks the states that count as getting there.
    pub destinations: &'a [Vec<bool>],
    pub within: Option<u64>,
}

impl<'a> Inquiry<'a> {
    /// Solved where that is right, and from so many runs where the machine changes what it reads.
    pub fn forecast(&self, runs: u64, seed: u64, progress: Progress<'_>) -> Option<Forecast> {
        if feedback(self.program, self.machine).is_empty() {
            return self.solve(progress);
        }
        let machine = &self.program.machines[self.machine];
        let at_first = machine.chances(&self.scope(self.people.first()?));
        Some(Forecast::sampled(machine, self.sample(runs, seed, progress)?, &at_first))
    }

    /// The mean of everyone's exact odds, if facts and moods hold still.
    pub fn solve(&self, progress: Progress<'_>) -> Option<Forecast> {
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

    /// Each run is of someone drawn from the people.
    pub fn sample(&self, runs: u64, seed: u64, progress: Progress<'_>) -> Option<Counts> {
        let machine = &self.program.machines[self.machine];
        machine.start?;
        let mut sampler = Sampler::new(machine).reaching(self.destinations.iter().map(Vec::as_slice), self.within);
        let mut stream = Stream::new(seed, &["odds"]);
        for run in 0..runs {
            (run % 64 != 0 || progress(run as f32 / runs as f32)).then_some(())?;
            let person = self.people.get(stream.below(self.people.len()))?;
            sampler.run(&self.scope(person), &mut stream);
        }
        Some(sampler.counts().clone())
    }

    fn scope(&self, personality: &'a Personality) -> Assumed<'a> {
        Assumed { program: self.program, personality, values: self.values }
    }
}

/// Everything but the character's own traits that a machine's odds rest on: what it and the machines that it runs
/// read, and what goes into the facts that they change and read back.
pub fn assumed_vars(program: &Program, machine: MachineId) -> Vec<Var> {
    let read = program.machines_within(machine).into_iter().flat_map(|id| program.machines[id].reads.iter().copied());
    let changers = feedback(program, machine).into_iter().flat_map(|found| found.behaviours);
    let steps = changers.flat_map(|id| &program.behaviours[id].steps);
    let inputs = steps.flat_map(|step| if let Step::Change(change) = step { change.value.vars() } else { Vec::new() });
    let all: IndexSet<_> = read.chain(inputs).filter(|var| !matches!(var, Var::Trait(Role::Me, _))).collect();
    all.into_iter().collect()
}
