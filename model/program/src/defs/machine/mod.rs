//! Probabilistic state machines, and the weighted draw that moves them.

mod choice;
mod weight;

pub use choice::{Weighing, WeightedChoice, vars_of};
use mien_base::ids::{BehaviourId, Catalog, Id, MachineId, Name, StateId, TransitionId};
pub use weight::{Weight, WeightTerm};

use crate::defs::expr::{Scope, Var};

#[derive(Clone, Debug, Default)]
pub struct Machine {
    /// `None` only in a machine with errors.
    pub start: Option<StateId>,
    pub states: Catalog<StateId, State>,
    pub transitions: Catalog<TransitionId, Transition>,
    /// The values of variables to use when odds are computed outside a simulation.
    pub assumed: Vec<(Var, f64)>,
    /// The distinct variables that the machine's conditions and weights read.
    pub reads: Vec<Var>,
}

#[derive(Clone, Debug, Default)]
pub struct State {
    pub is_end: bool,
    pub tags: Vec<Name>,
    /// The transitions that leave it, in file order.
    pub exits: Vec<TransitionId>,
}

#[derive(Clone, Debug)]
pub struct Transition {
    pub from: StateId,
    pub to: StateId,
    pub behaviour: Option<BehaviourId>,
    pub inner: Option<MachineId>,
    pub choice: WeightedChoice,
}

impl Machine {
    /// Weighs the exits of `state`, in their order. An end state has no exits.
    #[inline]
    pub fn weigh(&self, state: StateId, scope: &impl Scope, weighing: &mut Weighing) {
        let state = &self.states[state];
        let exits = if state.is_end { &[] } else { state.exits.as_slice() };
        weighing.weigh(exits.iter().map(|&exit| &self.transitions[exit].choice), scope);
    }

    /// One transition's weight and chance among its siblings. `None` if it is blocked.
    pub fn weigh_one(&self, id: TransitionId, scope: &impl Scope, weighing: &mut Weighing) -> Option<(f64, f64)> {
        let from = self.transitions[id].from;
        self.weigh(from, scope, weighing);
        let position = self.states[from].exits.binary_search(&id).ok()?;
        (*weighing.weights().get(position)?).zip(weighing.chances().nth(position)?)
    }

    /// Draws the transition to take from `state`, with `roll` from 0 to 1. `None` if no transition is enabled.
    #[inline]
    pub fn step(&self, state: StateId, scope: &impl Scope, roll: f64, weighing: &mut Weighing) -> Option<TransitionId> {
        self.weigh(state, scope, weighing);
        Some(self.states[state].exits[weighing.draw(roll)?])
    }

    /// Each transition's chance from its own state, or `None` if it is blocked.
    pub fn chances(&self, scope: &impl Scope) -> Vec<Option<f64>> {
        let mut chances = vec![None; self.transitions.len()];
        let mut weighing = Weighing::default();
        for (id, _, state) in self.states.iter() {
            self.weigh(id, scope, &mut weighing);
            for (exit, chance) in state.exits.iter().zip(weighing.chances()) {
                chances[exit.index()] = chance;
            }
        }
        chances
    }

    /// Which states have this name or tag.
    pub fn marked(&self, name_or_tag: &str) -> Vec<bool> {
        let is_marked = |name: &Name, state: &State| [name].into_iter().chain(&state.tags).any(|n| &**n == name_or_tag);
        self.states.iter().map(|(_, name, state)| is_marked(name, state)).collect()
    }
}
