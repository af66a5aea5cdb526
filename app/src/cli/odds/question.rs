use indexmap::IndexMap;
use mien_model::unstable::analysis::{Sampler, Stop};
use mien_model::unstable::expr::Var;
use mien_model::unstable::ids::{Id, MachineId};
use mien_model::unstable::odds::Odds;
use mien_model::unstable::personality::Personality;
use mien_model::unstable::program::{Assumed, Program};
use mien_model::unstable::random::Stream;
use rayon::prelude::*;

use super::answer::{Answer, Observed, TransitionOdds};
use crate::cli::output::progress;

/// How many people's odds are held at once.
const BATCH: usize = 32;

/// What one machine will do for some people.
pub struct Question<'a> {
    pub program: &'a Program,
    pub machine: MachineId,
    /// Never empty.
    pub people: Vec<Personality>,
    pub values: Vec<(Var, f64)>,
    /// Each name or tag to be reached, with the states that have it.
    pub destinations: IndexMap<&'a str, Vec<bool>>,
    pub within: Option<u64>,
}

impl<'a> Question<'a> {
    /// The mean of everyone's exact odds. Gives nothing for a machine with no start.
    pub fn answer(&self) -> Option<Answer<'a>> {
        let bar = progress(self.people.len() as u64, "Solving");
        let mut sum: Option<Answer<'a>> = None;
        for batch in self.people.chunks(BATCH) {
            // Summed in order, so that the last digits do not depend on the number of threads.
            for answer in batch.par_iter().map(|person| self.answer_for(person)).collect::<Option<Vec<_>>>()? {
                match &mut sum {
                    Some(sum) => sum.add(answer),
                    None => sum = Some(answer),
                }
            }
            bar.inc(batch.len() as u64);
        }
        sum.map(Answer::averaged)
    }

    /// Each run is of a person drawn from the cast.
    pub fn sample(&self, runs: u64, seed: u64) -> Observed<'a> {
        let machine = &self.program.machines[self.machine];
        let (mut stream, mut counts) = (Stream::new(seed, &["odds"]), vec![0; machine.states.len()]);
        let mut sampler = Sampler::new(machine);
        for _ in progress(runs, "Sampling").wrap_iter(0..runs) {
            let person = &self.people[stream.below(self.people.len())];
            if let Stop::End(end) = sampler.run(&self.scope(person), &mut stream) {
                counts[end.index()] += 1;
            }
        }
        Observed { runs, ends: self.by_end(counts) }
    }

    fn answer_for(&self, person: &Personality) -> Option<Answer<'a>> {
        let odds = Odds::of(self.machine, &self.scope(person))?;
        let machine = &self.program.machines[self.machine];
        let transitions = machine.transitions.iter().map(|(id, name, transition)| {
            let (from, to) = (&**machine.states.name(transition.from), &**machine.states.name(transition.to));
            let (chance, expected_uses) = (odds.chances[id.index()], odds.expected_uses[id.index()]);
            (
                &**name,
                TransitionOdds { from, to, chance: chance.unwrap_or(0.0), expected_uses, blocked: chance.is_none() },
            )
        });
        let reach: Vec<_> = self.destinations.values().map(|marked| odds.reach(marked, self.within)).collect();
        Some(Answer {
            transitions: transitions.collect(),
            stuck: odds.stuck,
            forever: odds.forever,
            expected_steps: odds.expected_steps().unwrap_or(f64::INFINITY),
            reach: self.destinations.keys().copied().zip(reach.iter().map(|reach| reach.chance)).collect(),
            within: self.within,
            people: 1,
            exact: odds.is_exact && reach.iter().all(|reach| reach.converged),
            observed: None,
            ends: self.by_end(odds.ends),
        })
    }

    fn scope<'s>(&'s self, personality: &'s Personality) -> Assumed<'s> {
        Assumed { program: self.program, personality, values: &self.values }
    }

    fn by_end<T>(&self, by_state: Vec<T>) -> IndexMap<&'a str, T> {
        let states = self.program.machines[self.machine].states.iter().zip(by_state);
        states.filter(|((.., state), _)| state.is_end).map(|((_, name, _), value)| (&**name, value)).collect()
    }
}
