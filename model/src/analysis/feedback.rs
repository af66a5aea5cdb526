//! Finds the facts that a machine changes and then reads. Exact odds do not hold for such a machine.

use std::collections::BTreeMap;

use indexmap::{IndexMap, IndexSet};

use crate::chain::spread;
use crate::expr::{Role, Var};
use crate::format::FactScope;
use crate::ids::{BehaviourId, Id, MachineId};
use crate::machine::{Machine, Transition, vars_of};
use crate::program::{FactChange, Program, Step, Vocabulary};

/// A fact that a run can change before a condition or a weight reads it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Feedback {
    pub var: Var,
    /// Those that change it in time to matter.
    pub behaviours: Vec<BehaviourId>,
}

/// Empty where exact odds hold. The machines that it runs count too. The answer to an `ask` is the user's, so it is an
/// assumption and no feedback.
pub fn feedback(program: &Program, machine: MachineId) -> Vec<Feedback> {
    let mut found = BTreeMap::new();
    trace(program, machine, &mut found);
    let mut by_var = IndexMap::<Var, Vec<BehaviourId>>::new();
    for &(var, behaviour) in &found[&machine].read_back {
        by_var.entry(var).or_default().push(behaviour);
    }
    by_var.into_iter().map(|(var, behaviours)| Feedback { var, behaviours }).collect()
}

/// What one machine does to facts, with the machines that it runs.
#[derive(Default)]
struct Traffic {
    reads: IndexSet<Var>,
    writes: IndexSet<(Var, BehaviourId)>,
    read_back: IndexSet<(Var, BehaviourId)>,
}

fn trace(program: &Program, id: MachineId, found: &mut BTreeMap<MachineId, Traffic>) {
    let (machine, vocabulary) = (&program.machines[id], &program.vocabulary);
    for inner in live(machine).filter_map(|transition| transition.inner) {
        if !found.contains_key(&inner) {
            trace(program, inner, found);
        }
    }
    let mut own = Traffic::default();
    own.reads.extend(machine.reads.iter().map(|&var| stored_as(vocabulary, var)));
    let mut late_writes = Vec::new();
    for transition in live(machine) {
        let inner = transition.inner.map(|inner| &found[&inner]);
        let writes = transition.behaviour.into_iter().flat_map(|behaviour| {
            let written = program.behaviours[behaviour].steps.iter().filter_map(|step| match step {
                Step::Change(change) => written_var(vocabulary, change),
                _ => None,
            });
            written.map(move |var| (var, behaviour))
        });
        if let Some(inner) = inner {
            own.reads.extend(&inner.reads);
            own.read_back.extend(writes.clone().filter(|(var, _)| inner.reads.contains(var)));
            own.read_back.extend(&inner.read_back);
        }
        let all = writes.chain(inner.into_iter().flat_map(|inner| inner.writes.iter().copied()));
        late_writes.extend(all.map(|write| (write, transition.to)));
    }
    let mut leads_to_reader = IndexMap::new();
    for ((var, behaviour), to) in late_writes {
        own.writes.insert((var, behaviour));
        let reads = |transition: &Transition| {
            vars_of([&transition.choice].into_iter()).into_iter().any(|read| stored_as(vocabulary, read) == var)
                || transition.inner.is_some_and(|inner| found[&inner].reads.contains(&var))
        };
        if own.reads.contains(&var)
            && leads_to_reader.entry(var).or_insert_with(|| leading_to(machine, reads))[to.index()]
        {
            own.read_back.insert((var, behaviour));
        }
    }
    found.insert(id, own);
}

/// Nothing leaves an end state.
fn live(machine: &Machine) -> impl Iterator<Item = &Transition> {
    machine.transitions.values().filter(|transition| !machine.states[transition.from].is_end)
}

/// Marks the states from which a run can come to weigh a transition that `is_wanted`.
fn leading_to(machine: &Machine, is_wanted: impl Fn(&Transition) -> bool) -> Vec<bool> {
    let links = live(machine).map(|transition| (transition.to, transition.from));
    let seeds = live(machine).filter(|transition| is_wanted(transition)).map(|transition| transition.from);
    spread(machine.states.len(), links, seeds)
}

/// A fact of the world or of the goal is the same whoever is asked for it.
pub(super) fn stored_as(vocabulary: &Vocabulary, var: Var) -> Var {
    match var {
        Var::Fact(_, id) if vocabulary.facts[id].scope != FactScope::Character => Var::Fact(Role::Me, id),
        _ => var,
    }
}

pub(super) fn written_var(vocabulary: &Vocabulary, change: &FactChange) -> Option<Var> {
    match vocabulary.facts[change.fact].scope {
        FactScope::Pair => change.about.map(|toward| Var::PairFact(change.fact, toward)),
        _ => Some(Var::Fact(Role::Me, change.fact)),
    }
}
