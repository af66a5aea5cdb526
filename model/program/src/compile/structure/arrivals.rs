//! Finds transitions that need a trait value which no character that reaches their state can have.

use mien_base::ids::{Id, StateId, TraitId};

use super::possible::VarRanges;
use crate::defs::Vocabulary;
use crate::defs::expr::{ExprRole, Term, Var};
use crate::defs::machine::Machine;

/// A set of one trait's values, as bits: one for each integer from 0 to 100, and one for each open interval between
/// them.
type TraitValueSet = [u128; 2];

const PARTS: u8 = 201;
const NONE: TraitValueSet = [0; 2];
const ALL: TraitValueSet = [u128::MAX; 2];

/// For each transition, the trait that makes it impossible, if any. A transition can be passed only if it is `open` and
/// its entry in `needs` holds. Only the `fixed_traits` are sure to keep their values on the way.
pub fn barred_by_trait(
    machine: &Machine,
    start: StateId,
    open: &[bool],
    needs: &[Option<Term>],
    fixed_traits: &[TraitId],
    vocabulary: &Vocabulary,
) -> Vec<Option<TraitId>> {
    let mut barred = vec![None; open.len()];
    for &id in fixed_traits {
        let var = Var::Trait(ExprRole::Me, id);
        let needs: Vec<_> = needs.iter().map(|need| need.as_ref().filter(|need| reads(need, var))).collect();
        if needs.iter().flatten().nth(1).is_none() {
            continue;
        }
        let allowed = needs.iter().zip(open).map(|(need, &is_open)| {
            if is_open { need.map_or(ALL, |need| allowed_by(need, var, vocabulary)) } else { NONE }
        });
        let allowed: Vec<_> = allowed.collect();
        let arriving = arriving(machine, start, &allowed);
        let mut offered_to = vec![NONE; open.len()];
        for (state, exit) in machine.offers() {
            offered_to[exit.index()] = joined(offered_to[exit.index()], arriving[state.index()]);
        }
        for (exit, there) in offered_to.into_iter().enumerate().filter(|&(exit, _)| open[exit]) {
            if there != NONE && common(there, allowed[exit]) == NONE {
                barred[exit] = Some(id);
            }
        }
    }
    barred
}

fn reads(need: &Term, var: Var) -> bool {
    let mut is_read = false;
    need.visit(&mut |term| is_read |= matches!(term, Term::Var(read) if *read == var));
    is_read
}

/// The trait values for which `need` may hold, found by bisecting the trait's range.
fn allowed_by(need: &Term, var: Var, vocabulary: &Vocabulary) -> TraitValueSet {
    let (mut values, mut pending) = (NONE, vec![[0, PARTS - 1]]);
    while let Some([first, last]) = pending.pop() {
        let low = if first % 2 == 0 { f64::from(first / 2) } else { f64::from(first / 2).next_up() };
        let high = if last % 2 == 0 { f64::from(last / 2) } else { f64::from(last / 2 + 1).next_down() };
        let [always, ever] = VarRanges { vocabulary, narrowed: vec![(var, [low, high])] }.truth(need);
        if always == ever || first == last {
            (first..=last).for_each(|part| values[usize::from(part % 2)] |= u128::from(ever > 0.0) << (part / 2));
        } else {
            pending.extend([[first, first.midpoint(last)], [first.midpoint(last) + 1, last]]);
        }
    }
    values
}

/// For each state, the trait values with which a character can reach it.
fn arriving(machine: &Machine, start: StateId, allowed: &[TraitValueSet]) -> Vec<TraitValueSet> {
    let (mut arriving, mut pending) = (vec![NONE; machine.states.len()], vec![start]);
    arriving[start.index()] = ALL;
    while let Some(state) = pending.pop() {
        for exit in machine.states[state].offered() {
            let (to, passing) = (machine.transitions[exit].to, common(arriving[state.index()], allowed[exit.index()]));
            let there = &mut arriving[to.index()];
            if common(passing, *there) != passing {
                *there = joined(*there, passing);
                pending.push(to);
            }
        }
    }
    arriving
}

fn joined(a: TraitValueSet, b: TraitValueSet) -> TraitValueSet {
    [a[0] | b[0], a[1] | b[1]]
}

fn common(a: TraitValueSet, b: TraitValueSet) -> TraitValueSet {
    [a[0] & b[0], a[1] & b[1]]
}
