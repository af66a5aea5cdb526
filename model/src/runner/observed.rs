use crate::ids::{Id, MachineId, StateId, TransitionId};
use crate::machine::{Choice, Machine};
use crate::scene::Migration;
use crate::time::Tick;
use crate::trace::Decision;

/// How often everyone together took each transition of one machine.
#[derive(Clone, Debug)]
pub struct Tally {
    /// One for each transition.
    observations: Vec<Observation>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Observation {
    /// How many draws were made in the transition's state.
    pub draws: u64,
    pub taken: u64,
    /// The sum of the chances that it had in those draws.
    pub expected: f64,
    pub last_taken: Option<Tick>,
}

impl Tally {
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

fn draws_alike(before: &Choice, after: &Choice) -> bool {
    let condition = |choice: &'_ Choice| choice.condition.as_ref().map(|condition| condition.source().to_owned());
    let terms = |choice: &'_ Choice| {
        choice.weight.terms().iter().map(|term| (term.pole.clone(), term.weight)).collect::<Vec<_>>()
    };
    before.weight.base() == after.weight.base()
        && condition(before) == condition(after)
        && terms(before) == terms(after)
}

impl Observation {
    /// Nothing before the first draw.
    pub fn frequency(&self) -> Option<f64> {
        (self.draws > 0).then(|| self.taken as f64 / self.draws as f64)
    }

    pub fn expected_frequency(&self) -> Option<f64> {
        (self.draws > 0).then(|| self.expected / self.draws as f64)
    }

    /// Wilson's 95% interval for the frequency, which stays honest at small counts and near 0 and 1.
    pub fn interval(&self) -> [f64; 2] {
        const Z: f64 = 1.959_963_984_540_054;
        let Some(share) = self.frequency() else { return [0.0, 1.0] };
        let pull = Z * Z / self.draws as f64;
        let half_width = (pull * share * (1.0 - share) + pull * pull / 4.0).sqrt();
        [-half_width, half_width].map(|offset| ((share + pull / 2.0 + offset) / (1.0 + pull)).clamp(0.0, 1.0))
    }
}
