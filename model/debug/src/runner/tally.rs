use mien_base::ids::{Id, MachineId, TransitionId};
use mien_base::observation::Observation;
use mien_base::time::Tick;
use mien_program::defs::machine::{Machine, Transition};
use mien_sim::scene::Migration;
use mien_sim::trace::Decision;

/// How often everyone together took each transition of one machine.
#[derive(Clone, Debug)]
pub struct TransitionTally {
    /// One for each transition.
    observations: Vec<Observation>,
}

impl TransitionTally {
    pub fn new(machine: &Machine) -> Self {
        Self { observations: vec![Observation::default(); machine.transitions.len()] }
    }

    pub fn of(&self, transition: TransitionId) -> Observation {
        self.observations[transition.index()]
    }

    pub fn count(&mut self, decision: &Decision, tick: Tick) {
        for (position, option) in decision.options.iter().enumerate() {
            let Some(exit) = option.transition else { continue };
            let observation = &mut self.observations[exit.index()];
            observation.draws += 1;
            observation.expected += option.chance;
            if position == decision.chosen {
                observation.taken += 1;
                observation.last_taken = Some(tick);
            }
        }
    }

    /// Keeps the counts of each state whose exits are drawn as they were. The others start again.
    pub(super) fn inherit(&mut self, old: &Self, (was, now): (MachineId, MachineId), migration: &Migration<'_>) {
        let (before, after) = (&migration.old.program.machines[was], &migration.new.program.machines[now]);
        let mut changed = Vec::new();
        for (old_state, new_state) in migration.states(was).pairs() {
            let unchanged = |exit: TransitionId| {
                let new = migration.transitions(was).get(exit)?;
                let is_same =
                    after.offers_in(new_state, new) && draws_alike(&before.transitions[exit], &after.transitions[new]);
                is_same.then_some((exit, new))
            };
            let offered = after.states[new_state].offered();
            let pairs: Option<Vec<_>> = before.states[old_state].offered().map(unchanged).collect();
            match pairs.filter(|pairs| pairs.len() == offered.clone().count()) {
                Some(pairs) => pairs.into_iter().for_each(|(exit, new)| self.observations[new.index()] = old.of(exit)),
                None => changed.extend(offered),
            }
        }
        // One that several states offer starts again if any of them has changed.
        changed.into_iter().for_each(|exit| self.observations[exit.index()] = Observation::default());
    }
}

fn draws_alike(before: &Transition, after: &Transition) -> bool {
    let described = |transition: &Transition| {
        let choice = &transition.choice;
        let formulas = [choice.condition.as_ref(), choice.times.as_ref(), transition.delay_s()];
        let terms: Vec<_> = choice.weight.terms().iter().map(|term| (term.pole.clone(), term.weight)).collect();
        (formulas.map(|formula| formula.map(|formula| formula.source().to_owned())), choice.weight.base(), terms)
    };
    before.trigger.is_some() == after.trigger.is_some() && described(before) == described(after)
}
