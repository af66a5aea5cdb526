//! Finds why no character can take a transition.

use std::cell::OnceCell;

use mien_base::ids::{Id, StateId, TraitId};

use super::arrivals::barred_by_trait;
use super::possible::can_hold;
use crate::defs::Vocabulary;
use crate::defs::expr::{Operator, Term, Var};
use crate::defs::machine::{Machine, WeightTerm, WeightedChoice};

/// Only this many sibling transitions are compared. That can only lose a warning, and keeps a huge state quick to
/// check.
const MAX_RIVALS: usize = 32;

/// In a machine with more transitions than this, trait values are propagated through conditions only, and not weights.
const MAX_FOLLOWED: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    LeavesEnd,
    NeverHolds,
    /// Whenever the transition is enabled its weight is 0, and a sibling's is above 0.
    Outweighed,
    /// Like `Outweighed`, except at the very end of the range of a trait, a mood or an attitude.
    NearlyOutweighed,
    /// No character that reaches the transition's state has the needed value of this trait.
    Trait(TraitId),
}

impl Obstacle {
    pub(crate) fn lets_some_through(self) -> bool {
        self == Self::NearlyOutweighed
    }
}

/// For each transition, why it cannot be taken, if it cannot.
pub fn obstacles(
    machine: &Machine,
    start: StateId,
    fixed_traits: &[TraitId],
    vocabulary: &Vocabulary,
) -> Vec<Option<Obstacle>> {
    let (mut found, mut needs) = (vec![None; machine.transitions.len()], vec![None; machine.transitions.len()]);
    let mut is_known = vec![false; machine.transitions.len()];
    // Which reactions compete depends on what happens, so each is judged alone.
    let draws = machine.states.values().flat_map(|state| {
        [&state.exits[..]].into_iter().chain(state.reactions.chunks(1)).map(move |options| (state, options))
    });
    for (state, options) in draws {
        let choices = || options.iter().map(|&exit| &machine.transitions[exit].choice);
        let rivals = OnceCell::new();
        let rivals = || -> &Vec<_> {
            rivals.get_or_init(|| choices().filter(|choice| !choice.weight.is_zero()).take(MAX_RIVALS).collect())
        };
        for (exit, choice) in options.iter().zip(choices()) {
            // One that several states offer has other rivals in each, and is open if it is open in any.
            let is_shared = std::mem::replace(&mut is_known[exit.index()], true);
            needs[exit.index()] =
                if !is_shared && choice.weight.base() == 0.0 && machine.transitions.len() <= MAX_FOLLOWED {
                    Some(Term::Any([has_weight(choice, false), is_unrivalled(choice, rivals(), false)].into()))
                } else {
                    choice.condition.as_ref().map(|condition| condition.term().clone())
                };
            if is_shared && found[exit.index()].is_none_or(Obstacle::lets_some_through) {
                continue;
            }
            found[exit.index()] = match &choice.condition {
                _ if state.is_end => Some(Obstacle::LeavesEnd),
                None if !choice.weight.is_zero() => None,
                Some(condition) if !can_hold(condition.term(), vocabulary) => Some(Obstacle::NeverHolds),
                _ if choice.weight.base() > 0.0 || can_hold(&has_weight(choice, false), vocabulary) => None,
                _ if !can_hold(&is_unrivalled(choice, rivals(), false), vocabulary) => Some(Obstacle::Outweighed),
                _ if !can_hold(&is_unrivalled(choice, rivals(), true), vocabulary) => Some(Obstacle::NearlyOutweighed),
                _ => None,
            };
        }
    }
    let open: Vec<_> = found.iter().map(|obstacle| obstacle.is_none_or(Obstacle::lets_some_through)).collect();
    let barred = barred_by_trait(machine, start, &open, &needs, fixed_traits, vocabulary);
    barred.into_iter().zip(found).map(|(by_trait, own)| by_trait.map(Obstacle::Trait).or(own)).collect()
}

/// A condition that holds when a choice is enabled and no sibling has any weight, so that all are equally likely.
fn is_unrivalled(choice: &WeightedChoice, rivals: &[&WeightedChoice], ignores_extremes: bool) -> Term {
    let weightless = rivals.iter().map(|rival| Term::Not(Box::new(has_weight(rival, ignores_extremes))));
    Term::All(choice.condition.iter().map(|condition| condition.term().clone()).chain(weightless).collect())
}

/// A condition that holds when a choice is enabled and its weight is above 0.
fn has_weight(choice: &WeightedChoice, ignores_extremes: bool) -> Term {
    let is_above_least = |term: &WeightTerm| {
        // Unlike a trait or a feeling, a fact is often at the end of its range.
        if ignores_extremes && matches!(term.var, Var::Trait(..) | Var::Mood(..) | Var::Attitude(..)) {
            return Term::Number(1.0);
        }
        let (operator, end) = if term.is_opposite { (Operator::Less, 1) } else { (Operator::Greater, 0) };
        Term::Chain(Box::new(Term::Var(term.var)), [(operator, Term::Number(term.range[end]))].into())
    };
    let terms = choice.weight.terms().iter().filter(|term| term.weight > 0.0).map(is_above_least);
    let weighs = Term::Any(terms.chain([Term::Number(choice.weight.base())]).collect());
    let is_multiplied = choice
        .times
        .iter()
        .map(|times| Term::Chain(Box::new(times.term().clone()), [(Operator::Greater, Term::Number(0.0))].into()));
    let conditions = choice.condition.iter().map(|condition| condition.term().clone());
    Term::All(conditions.chain(is_multiplied).chain([weighs]).collect())
}
