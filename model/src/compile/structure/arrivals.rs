//! Transitions that ask for a trait which nobody who gets to their state can have.

use std::collections::BTreeMap;

use super::possible::Region;
use crate::expr::{Expr, Role, Var};
use crate::ids::{Id, StateId, TraitId};
use crate::machine::Machine;
use crate::program::Vocabulary;

/// A set of one trait's values: a bit for each whole number from 0 to 100, and a bit for all between it and the next.
type Values = [u128; 2];

const NONE: Values = [0; 2];
const ALL: Values = [u128::MAX; 2];

/// For each transition, the trait that keeps everyone from it, if any. Only those that are `open` lead anywhere.
pub fn barred_by_trait(
    machine: &Machine,
    start: StateId,
    open: &[bool],
    vocabulary: &Vocabulary,
) -> Vec<Option<TraitId>> {
    let mut barred = vec![None; open.len()];
    for id in vocabulary.traits.ids() {
        let var = Var::Trait(Role::Me, id);
        let conditions = machine.transitions.values().map(|transition| transition.choice.condition.as_ref());
        let conditions = conditions.map(|condition| condition.filter(|condition| condition.vars().contains(&var)));
        if !machine.reads.contains(&var) || conditions.flatten().nth(1).is_none() {
            continue;
        }
        let mut known = BTreeMap::new();
        let allowed =
            machine.transitions.values().zip(open).map(|(transition, &is_open)| match &transition.choice.condition {
                _ if !is_open => NONE,
                Some(condition) if condition.vars().contains(&var) => {
                    *known.entry(condition.source()).or_insert_with(|| allowed_by(condition, var, vocabulary))
                }
                _ => ALL,
            });
        let allowed: Vec<_> = allowed.collect();
        let arriving = arriving(machine, start, &allowed);
        for (exit, _, transition) in machine.transitions.iter().filter(|(exit, ..)| open[exit.index()]) {
            let there = arriving[transition.from.index()];
            if there != NONE && common(there, allowed[exit.index()]) == NONE {
                barred[exit.index()] = Some(id);
            }
        }
    }
    barred
}

fn allowed_by(condition: &Expr, var: Var, vocabulary: &Vocabulary) -> Values {
    let (mut values, mut region) = (NONE, Region { vocabulary, narrowed: vec![(var, [0.0; 2])] });
    for whole in 0..=100_u8 {
        let value = f64::from(whole);
        let between = (whole < 100).then(|| [value.next_up(), (value + 1.0).next_down()]);
        for (bits, range) in values.iter_mut().zip([[value; 2]].into_iter().chain(between)) {
            region.narrowed[0].1 = range;
            *bits |= u128::from(region.may_hold(condition.term())) << whole;
        }
    }
    values
}

/// The values with which someone can be in each state.
fn arriving(machine: &Machine, start: StateId, allowed: &[Values]) -> Vec<Values> {
    let (mut arriving, mut pending) = (vec![NONE; machine.states.len()], vec![start]);
    arriving[start.index()] = ALL;
    while let Some(state) = pending.pop() {
        for &exit in &machine.states[state].exits {
            let (to, passing) = (machine.transitions[exit].to, common(arriving[state.index()], allowed[exit.index()]));
            let there = &mut arriving[to.index()];
            if common(passing, *there) != passing {
                *there = [there[0] | passing[0], there[1] | passing[1]];
                pending.push(to);
            }
        }
    }
    arriving
}

fn common(a: Values, b: Values) -> Values {
    [a[0] & b[0], a[1] & b[1]]
}
