use mien_base::ids::{Id, MachineId, StateId, TransitionId};
use mien_base::observation::Observation;
use mien_base::time::Tick;
use mien_program::defs::machine::{Machine, WeightedChoice};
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

    pub fn count(&mut self, machine: &Machine, state: StateId, decision: &Decision, tick: Tick) {
        for (position, (exit, option)) in machine.states[state].exits.iter().zip(&decision.options).enumerate() {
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
        for (old_state, new_state) in migration.states(was).pairs() {
            let (old_exits, new_exits) = (&before.states[old_state].exits, &after.states[new_state].exits);
            let unchanged = |&exit: &TransitionId| {
                let new = migration.transitions(was).get(exit)?;
                let is_same = after.transitions[new].from == new_state
                    && draws_alike(&before.transitions[exit].choice, &after.transitions[new].choice);
                is_same.then_some((exit, new))
            };
            let pairs: Option<Vec<_>> = old_exits.iter().map(unchanged).collect();
            for (exit, new) in pairs.filter(|pairs| pairs.len() == new_exits.len()).unwrap_or_default() {
                self.observations[new.index()] = old.of(exit);
            }
        }
    }
}

fn draws_alike(before: &WeightedChoice, after: &WeightedChoice) -> bool {
    let condition =
        |choice: &'_ WeightedChoice| choice.condition.as_ref().map(|condition| condition.source().to_owned());
    let terms = |choice: &'_ WeightedChoice| {
        choice.weight.terms().iter().map(|term| (term.pole.clone(), term.weight)).collect::<Vec<_>>()
    };
    before.weight.base() == after.weight.base()
        && condition(before) == condition(after)
        && terms(before) == terms(after)
}
