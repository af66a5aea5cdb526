//! Which of a machine's events, timers and failures have a stated chance, and which transitions are left out for want
//! of one.

use indexmap::{IndexMap, IndexSet};
use mien_base::ids::{MachineId, Name, StateId, TransitionId};
use mien_base::percent::{Precision, percent};
use mien_base::time::ticks;
use mien_json::diagnostic::quoted;
use mien_program::defs::AssumedScope;
use mien_program::defs::expr::{Term, Var};
use mien_program::defs::machine::Machine;

use crate::stay::{ROUNDING, StatedChances, Stay, draws_in, has_work, stated_for};

/// A sentence names this many things, and counts the rest.
const MAX_NAMED: usize = 6;

/// For a machine and those that it runs. A timer that is sure to end its state is not here, since it needs no chance.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TriggerChances {
    pub triggers: Vec<TriggerChance>,
    pub left_out: Vec<LeftOut>,
    /// The states that have exits, and in which the stated chances sum to more than 1.
    pub overfull: Vec<String>,
    /// The timers that have no stated chance, and are taken to run out whenever nothing else comes.
    pub fallbacks: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct TriggerChance {
    pub var: Var,
    /// Of the event, or of the transition with the timer.
    pub name: Name,
    pub stated: Option<f64>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct LeftOut {
    pub machine: MachineId,
    pub transition: TransitionId,
    /// The transition's, with its machine's if that is an inner one.
    pub name: String,
    pub trigger: Name,
}

impl TriggerChances {
    pub fn of(outer: MachineId, scope: &AssumedScope<'_>) -> Self {
        let (program, mut triggers) = (scope.program, IndexMap::new());
        let (mut left_out, mut overfull) = (IndexMap::new(), Vec::new());
        let (mut stay, mut fallbacks) = (Stay::default(), IndexMap::new());
        for id in program.machines_within(outer) {
            let machine = &program.machines[id];
            let titled = |name: &Name| match id == outer {
                true => name.to_string(),
                false => format!("{name} (in {})", program.machines.name(id)),
            };
            for (state, name, _) in machine.states.iter().filter(|(.., state)| !state.reactions.is_empty()) {
                let draws = draws_in(machine, state).filter(|rivals| machine.transitions[rivals[0]].trigger.is_some());
                let (draws, are_timers_sure, mut sum) = (Vec::from_iter(draws), are_timers_sure(machine, state), 0.0);
                stay.weigh(machine, state, scope);
                for rivals in &draws {
                    let stated = stated_for(machine, rivals, scope);
                    let is_sure = are_timers_sure && machine.transitions[rivals[0]].delay_s().is_some();
                    sum += stated.unwrap_or_default();
                    for &transition in rivals.iter().filter(|_| !is_sure || stated.is_some() && draws.len() > 1) {
                        let Some(trigger) = &machine.transitions[transition].trigger else { continue };
                        let var @ Var::Chance(key) = trigger.chance else { continue };
                        let name = program.vocabulary.triggers.name(key);
                        triggers.insert(var, TriggerChance { var, name: name.clone(), stated: scope.stated(var) });
                        if stated.is_none()
                            && stay.ways().iter().any(|way| way.transition == transition && way.share > 0.0)
                        {
                            fallbacks.insert((id, transition), titled(machine.transitions.name(transition)));
                        } else if stated.is_none() {
                            let (trigger, name) = (name.clone(), titled(machine.transitions.name(transition)));
                            left_out.insert((id, transition), LeftOut { machine: id, transition, name, trigger });
                        }
                    }
                }
                overfull
                    .extend((sum > 1.0 + ROUNDING && !machine.states[state].exits.is_empty()).then(|| titled(name)));
            }
        }
        left_out.retain(|key, _| !fallbacks.contains_key(key));
        left_out.sort_by_key(|&(machine, transition), _| (machine != outer, machine, transition));
        Self {
            triggers: triggers.into_values().collect(),
            left_out: left_out.into_values().collect(),
            overfull,
            fallbacks: fallbacks.into_values().collect(),
        }
    }

    /// Whether the odds need no stated chance.
    pub fn is_empty(&self) -> bool {
        self.triggers.is_empty()
    }

    pub fn stated(&self) -> impl Iterator<Item = (&Name, f64)> {
        self.triggers.iter().filter_map(|trigger| Some((&trigger.name, trigger.stated?)))
    }

    pub fn is_left_out(&self, machine: MachineId, transition: TransitionId) -> bool {
        self.left_out.iter().any(|it| (it.machine, it.transition) == (machine, transition))
    }

    /// What is left out, what is stated, and where that is too much.
    pub fn sentences(&self) -> Vec<String> {
        let stated =
            self.stated().map(|(name, chance)| format!("{} {}", quoted(name), percent(chance, Precision::Digits(4))));
        let stated = listed(stated, "and").map(|stated| format!("The odds use the chances that are stated: {stated}."));
        let fallbacks = listed(self.fallbacks.iter().map(|name| quoted(name)), "or");
        let fallbacks = fallbacks.map(|names| {
            format!("No chance is stated for {names}, so its time is taken to run out unless something else comes.")
        });
        [self.left_out_sentence(), stated, fallbacks, self.overfull_sentence()].into_iter().flatten().collect()
    }

    pub fn left_out_sentence(&self) -> Option<String> {
        let transitions = listed(self.left_out.iter().map(|it| quoted(&it.name)), "and")?;
        let triggers = listed(self.left_out.iter().map(|it| quoted(&it.trigger)), "or")?;
        let verb = if self.left_out.len() == 1 { "is" } else { "are" };
        Some(format!("{transitions} {verb} left out, since \"assume\" states no chance for {triggers}."))
    }

    pub fn overfull_sentence(&self) -> Option<String> {
        let states = listed(self.overfull.iter().map(|name| quoted(name)), "and")?;
        Some(format!(
            "In {states} the stated chances sum to more than 1. They are scaled down, and leave nothing for other exits."
        ))
    }
}

/// Whether a state only waits, and it is known which of its timers ends the wait unless an event does.
fn are_timers_sure(machine: &Machine, state: StateId) -> bool {
    let timers = draws_in(machine, state).filter(|rivals| machine.transitions[rivals[0]].delay_s().is_some());
    let (timers, mut lengths) = (Vec::from_iter(timers), IndexSet::new());
    // A later timer can cut short what an earlier one does, and a parent's may have run for any time.
    let is_plain = |&id: &TransitionId| {
        let transition = &machine.transitions[id];
        !has_work(transition) && transition.from.is_none_or(|from| from == state)
    };
    let mut is_distinct = |id: TransitionId| match machine.transitions[id].delay_s().map(|delay_s| delay_s.term()) {
        Some(&Term::Number(delay_s)) => lengths.insert(ticks(delay_s)),
        _ => false,
    };
    machine.states[state].exits.is_empty()
        && (timers.len() == 1 || timers.iter().all(|rivals| rivals.iter().all(is_plain) && is_distinct(rivals[0])))
}

/// Such as `a, b and c`, each once. Nothing for an empty list.
fn listed(items: impl Iterator<Item = String>, conjunction: &str) -> Option<String> {
    let mut items = Vec::from_iter(items.collect::<IndexSet<_>>());
    let more = items.len().saturating_sub(MAX_NAMED);
    items.truncate(MAX_NAMED);
    let last = if more > 0 { format!("{more} more") } else { items.pop()? };
    Some(if items.is_empty() { last } else { format!("{} {conjunction} {last}", items.join(", ")) })
}
