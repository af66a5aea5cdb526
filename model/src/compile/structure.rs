//! Warnings about a machine's shape.

use super::source::Source;
use crate::chain::spread;
use crate::diagnostic::quoted;
use crate::expr::{Operator, Term};
use crate::format::MachineFile;
use crate::ids::Id;
use crate::machine::{Machine, Transition};
use crate::program::Vocabulary;

const ANY: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];

impl Source<'_, '_> {
    /// `machine` must have all of `file`'s states and transitions, so that they line up.
    pub fn check_structure(&mut self, machine: &Machine, file: &MachineFile) {
        let Some(start) = machine.start else { return };
        let has_sure_weight = |exit: &Transition| exit.choice.condition.is_none() && !exit.choice.weight.is_zero();
        let outweighs_zero: Vec<bool> = machine
            .states
            .values()
            .map(|state| state.exits.iter().any(|&exit| has_sure_weight(&machine.transitions[exit])))
            .collect();
        let mut links = Vec::new();
        for (transition, (name, _)) in machine.transitions.values().zip(file.transitions.iter()) {
            let condition = transition.choice.condition.as_ref();
            let (why, way_out) = if machine.states[transition.from].is_end {
                ("it leaves an end state", "Remove it, or make that state no end.")
            } else if condition.is_some_and(|condition| bounds(condition.term(), &self.compiler.vocabulary) == [0.0; 2])
            {
                (
                    "its condition can never hold",
                    "Change the condition. Traits go from 0 to 100, and moods from -10 to 10.",
                )
            } else {
                links.push((transition.from, transition.to));
                if !(transition.choice.weight.is_zero() && outweighs_zero[transition.from.index()]) {
                    continue;
                }
                ("it has no weight, and another way out has", "Give it a base or a weight.")
            };
            self.warning(name.span, format!("Nobody takes {}: {why}", quoted(name)), way_out);
        }

        let count = machine.states.len();
        let reachable = spread(count, links.iter().copied(), [start]);
        let mut has_exit = vec![false; count];
        links.iter().for_each(|(from, _)| has_exit[from.index()] = true);
        let stops = machine.states.ids().filter(|id| !has_exit[id.index()]);
        let can_stop = spread(count, links.iter().map(|&(from, to)| (to, from)), stops);
        for ((id, _, state), (name, _)) in machine.states.iter().zip(file.states.iter()) {
            let (cause, way_out) = if !reachable[id.index()] {
                ("cannot be reached from the start", "Draw a transition to it, or remove it.")
            } else if !state.is_end && !has_exit[id.index()] {
                ("is a dead end", "Draw a transition from it, or make it an end.")
            } else if !can_stop[id.index()] {
                (
                    "is in or before a loop with no way out",
                    "Draw a transition that leads to an end, if the goal should finish.",
                )
            } else {
                continue;
            };
            self.warning(name.span, format!("The state {} {cause}", quoted(name)), way_out);
        }
    }
}

/// An interval that holds every value that `term` can have.
fn bounds(term: &Term, vocabulary: &Vocabulary) -> [f64; 2] {
    let truth = |term: &Term| {
        let [low, high] = bounds(term, vocabulary);
        [f64::from(low > 0.0 || high < 0.0), f64::from(low != 0.0 || high != 0.0)]
    };
    match term {
        Term::Number(number) => [*number; 2],
        Term::Var(var) => vocabulary.range(*var).unwrap_or(ANY),
        Term::Not(term) => combine(Operator::Subtract, [1.0; 2], truth(term)),
        Term::Abs(term) => [0.0, bounds(term, vocabulary).into_iter().map(f64::abs).fold(0.0, f64::max)],
        Term::All(terms) => terms.iter().map(truth).fold([1.0; 2], |all, next| combine(Operator::Min, all, next)),
        Term::Any(terms) => terms.iter().map(truth).fold([0.0; 2], |any, next| combine(Operator::Max, any, next)),
        Term::Chain(first, rest) => rest.iter().fold(bounds(first, vocabulary), |left, (operator, right)| {
            combine(*operator, left, bounds(right, vocabulary))
        }),
    }
}

fn combine(operator: Operator, left: [f64; 2], right: [f64; 2]) -> [f64; 2] {
    let overlap = left[0] <= right[1] && right[0] <= left[1];
    let corners = [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(l, r)| operator.apply(left[l], right[r]));
    match operator {
        Operator::Equal | Operator::Unequal if overlap => [0.0, 1.0],
        Operator::Divide if right[0] <= 0.0 && right[1] >= 0.0 => ANY,
        _ if corners.iter().any(|corner| corner.is_nan()) => ANY,
        // Every other operator is monotonic in each side, so its extremes are at the corners.
        _ => [corners.into_iter().fold(ANY[1], f64::min), corners.into_iter().fold(ANY[0], f64::max)],
    }
}
