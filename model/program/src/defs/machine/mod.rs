//! Probabilistic state machines, and the weighted draw that moves them.

mod choice;
mod weight;

pub use choice::{Weighing, WeightedChoice, vars_of};
use mien_base::ids::{BehaviourId, Catalog, EventId, Id, MachineId, Name, StateId, TransitionId};
pub use weight::{Weight, WeightTerm};

use crate::defs::expr::{Expr, Scope, Var};

#[derive(Clone, Debug, Default)]
pub struct Machine {
    /// Never a parent. `None` only in a machine with errors.
    pub start: Option<StateId>,
    pub states: Catalog<StateId, State>,
    pub transitions: Catalog<TransitionId, Transition>,
    /// The values of variables to use when odds are computed outside a simulation.
    pub assumed: Vec<(Var, f64)>,
    /// The distinct variables that the machine's conditions and weights read.
    pub reads: Vec<Var>,
    /// The events that its transitions wait for, sorted.
    pub awaited: Vec<EventId>,
}

#[derive(Clone, Debug, Default)]
pub struct State {
    pub is_end: bool,
    pub tags: Vec<Name>,
    pub parent: Option<StateId>,
    /// Whether other states lie within it. A run is then only ever in one of those, so it offers nothing itself.
    pub is_parent: bool,
    /// For a parent, the state that its `start` names.
    pub start: Option<StateId>,
    /// The transitions without a trigger that it offers, in file order: its own, its parents' and those from anywhere.
    pub exits: Vec<TransitionId>,
    /// Likewise, those with a trigger.
    pub reactions: Vec<TransitionId>,
}

#[derive(Clone, Debug)]
pub struct Transition {
    /// `None` is anywhere.
    pub from: Option<StateId>,
    /// Where a run comes to be, which is never a parent.
    pub to: StateId,
    /// The state that the file names as `to`.
    pub named_to: StateId,
    pub trigger: Option<Trigger>,
    pub behaviour: Option<BehaviourId>,
    pub inner: Option<MachineId>,
    pub choice: WeightedChoice,
}

/// What must happen before a transition is offered.
#[derive(Clone, Debug)]
pub struct Trigger {
    pub kind: TriggerKind,
    /// The variable by which `assume` states its chance.
    pub chance: Var,
}

#[derive(Clone, Debug)]
pub enum TriggerKind {
    Event(EventId),
    /// So many seconds in the state.
    Timer(Expr),
}

impl State {
    /// Every transition that it offers: the exits, then the reactions.
    pub fn offered(&self) -> impl Iterator<Item = TransitionId> + Clone {
        self.exits.iter().chain(&self.reactions).copied()
    }
}

impl Transition {
    pub fn event(&self) -> Option<EventId> {
        if let TriggerKind::Event(event) = self.trigger.as_ref()?.kind { Some(event) } else { None }
    }

    pub fn delay_s(&self) -> Option<&Expr> {
        if let TriggerKind::Timer(delay_s) = &self.trigger.as_ref()?.kind { Some(delay_s) } else { None }
    }
}

impl Machine {
    /// A state, then each parent from the nearest.
    pub fn lineage(&self, state: StateId) -> impl Iterator<Item = StateId> {
        std::iter::successors(Some(state), |&state| self.states[state].parent)
    }

    /// Whether `state` is `outer`, or lies within it.
    pub fn is_within(&self, state: StateId, outer: StateId) -> bool {
        self.lineage(state).any(|each| each == outer)
    }

    /// Each state with each transition that it offers.
    pub fn offers(&self) -> impl Iterator<Item = (StateId, TransitionId)> {
        self.states.iter().flat_map(|(id, _, state)| state.offered().map(move |transition| (id, transition)))
    }

    /// Whether a state offers a transition.
    pub fn offers_in(&self, state: StateId, id: TransitionId) -> bool {
        let State { exits, reactions, .. } = &self.states[state];
        exits.binary_search(&id).is_ok() || reactions.binary_search(&id).is_ok()
    }

    /// Weighs the exits of `state`, in their order. An end state has no exits.
    #[inline]
    pub fn weigh(&self, state: StateId, scope: &impl Scope, weighing: &mut Weighing) {
        let state = &self.states[state];
        let exits = if state.is_end { &[] } else { state.exits.as_slice() };
        weighing.weigh(exits.iter().map(|&exit| &self.transitions[exit].choice), scope);
    }

    /// One transition's weight and chance among its siblings. `None` if it is blocked.
    pub fn weigh_one(&self, id: TransitionId, scope: &impl Scope, weighing: &mut Weighing) -> Option<(f64, f64)> {
        let from = self.transitions[id].from?;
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

    /// Which states have this name or tag, or lie within one that has.
    pub fn marked(&self, name_or_tag: &str) -> Vec<bool> {
        let is_marked = |name: &Name, state: &State| [name].into_iter().chain(&state.tags).any(|n| &**n == name_or_tag);
        let own: Vec<_> = self.states.iter().map(|(_, name, state)| is_marked(name, state)).collect();
        self.states.ids().map(|id| self.lineage(id).any(|each| own[each.index()])).collect()
    }
}
