//! Finds what a machine's own behaviours change in time for its conditions and weights to read it.

use std::collections::BTreeMap;

use indexmap::{IndexMap, IndexSet};
use mien_base::ids::{BehaviourId, Id, MachineId, StateId, TransitionId};
use mien_program::chain::spread;
use mien_program::defs::expr::Var;
use mien_program::defs::machine::{Machine, Transition, vars_of};

use super::own_writes::OwnWrites;

/// What one machine reads and does, with the machines that it runs.
#[derive(Default)]
pub(super) struct FactFeedback {
    pub reads: IndexSet<Var>,
    pub behaviours: IndexSet<BehaviourId>,
    /// Each variable that a run can read after a behaviour has changed it.
    pub read_back: IndexSet<(Var, BehaviourId)>,
}

impl FactFeedback {
    /// The machine may be a changed copy of one in the program.
    pub fn of(writes: &OwnWrites<'_>, machine: &Machine) -> Self {
        Self::nested(writes, machine, &mut BTreeMap::new())
    }

    fn nested(writes: &OwnWrites<'_>, machine: &Machine, found: &mut BTreeMap<MachineId, Self>) -> Self {
        let mut own = Self { reads: machine.reads.iter().copied().collect(), ..Self::default() };
        for id in live(machine).filter_map(|transition| transition.inner).collect::<IndexSet<_>>() {
            if !found.contains_key(&id) {
                let inner = Self::nested(writes, &writes.program.machines[id], found);
                found.insert(id, inner);
            }
            own.reads.extend(&found[&id].reads);
            own.read_back.extend(&found[&id].read_back);
        }
        let (mut changed_by, mut leads_to_reader) = (BTreeMap::<_, Vec<Var>>::new(), IndexMap::new());
        for transition in live(machine) {
            let inner = transition.inner.map(|id| &found[&id]);
            let within = inner.into_iter().flat_map(|inner| &inner.behaviours).map(|&id| (id, None));
            for (behaviour, runs_next) in transition.behaviour.map(|id| (id, inner)).into_iter().chain(within) {
                own.behaviours.insert(behaviour);
                let is_changed = |var: &Var| writes.of(behaviour).into_iter().any(|it| writes.affects(it, *var));
                let changed = || own.reads.iter().copied().filter(is_changed).collect();
                for &var in changed_by.entry(behaviour).or_insert_with(changed).iter() {
                    let reads = |transition: &Transition| {
                        vars_of([&transition.choice].into_iter()).contains(&var)
                            || transition.inner.is_some_and(|inner| found[&inner].reads.contains(&var))
                    };
                    if runs_next.is_some_and(|inner| inner.reads.contains(&var))
                        || leads_to_reader.entry(var).or_insert_with(|| leading_to(machine, reads))
                            [transition.to.index()]
                    {
                        own.read_back.insert((var, behaviour));
                    }
                }
            }
        }
        own
    }
}

/// The offers that can be taken: all except those of an end state.
fn live_offers(machine: &Machine) -> impl Iterator<Item = (StateId, TransitionId)> {
    machine.offers().filter(|&(state, _)| !machine.states[state].is_end)
}

/// The transitions of those offers, each once and in their order.
fn live(machine: &Machine) -> impl Iterator<Item = &Transition> {
    let mut is_live = vec![false; machine.transitions.len()];
    live_offers(machine).for_each(|(_, id)| is_live[id.index()] = true);
    machine.transitions.values().zip(is_live).filter_map(|(transition, is_live)| is_live.then_some(transition))
}

/// Marks the states from which a run can come to weigh a transition that `is_wanted`.
fn leading_to(machine: &Machine, is_wanted: impl Fn(&Transition) -> bool) -> Vec<bool> {
    let is_wanted: Vec<_> = machine.transitions.values().map(is_wanted).collect();
    let links = live_offers(machine).map(|(state, id)| (machine.transitions[id].to, state));
    let seeds = live_offers(machine).filter(|(_, id)| is_wanted[id.index()]).map(|(state, _)| state);
    spread(machine.states.len(), links, seeds)
}
