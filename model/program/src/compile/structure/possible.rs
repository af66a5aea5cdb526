//! Decides by interval arithmetic whether a condition can hold. It may wrongly say yes, but never wrongly no.

use indexmap::IndexMap;

use crate::defs::Vocabulary;
use crate::defs::expr::{Operator, Term, Var};

const ANY: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];
/// A search that has looked at this many boxes gives up, and the condition counts as possible.
const MAX_BOXES: usize = 1_000;

/// The values that variables can have: those in `narrowed`, or else their whole range.
#[derive(Clone)]
pub struct VarRanges<'a> {
    pub vocabulary: &'a Vocabulary,
    pub narrowed: Vec<(Var, [f64; 2])>,
}

pub fn can_hold(condition: &Term, vocabulary: &Vocabulary) -> bool {
    let whole = VarRanges { vocabulary, narrowed: Vec::new() };
    let mut counts = IndexMap::<Var, usize>::new();
    condition.visit(&mut |term| {
        if let Term::Var(var) = term {
            *counts.entry(*var).or_default() += 1;
        }
    });
    // Interval arithmetic treats two uses of one variable as independent, so only repeated variables are worth
    // splitting.
    let repeated: Vec<_> = counts.into_iter().filter(|&(_, count)| count > 1).map(|(var, _)| var).collect();
    whole.may_hold(condition)
        && repeated.iter().take(8).all(|&var| whole.survives_splitting(condition, &[var]))
        && (repeated.len() < 2 || whole.survives_splitting(condition, &repeated))
}

impl VarRanges<'_> {
    pub(crate) fn may_hold(&self, condition: &Term) -> bool {
        self.truth(condition)[1] > 0.0
    }

    /// Bisects each variable in turn, and returns whether any box is left in which the condition may hold.
    fn survives_splitting(&self, condition: &Term, vars: &[Var]) -> bool {
        let narrowed = vars.iter().map(|&var| (var, self.range(var))).collect();
        let mut pending = vec![(Self { narrowed, ..*self }, 0)];
        for _ in 0..MAX_BOXES {
            let Some((region, turn)) = pending.pop() else { return false };
            let [always, ever] = region.truth(condition);
            if ever == 0.0 {
                continue;
            }
            let mut turns = (turn..turn + vars.len()).map(|turn| turn % vars.len());
            let split = turns.find(|&place| region.narrowed[place].1[0] < region.narrowed[place].1[1]);
            let Some(place) = split.filter(|_| always == 0.0) else { return true };
            for half in halves(region.narrowed[place].1) {
                let mut part = region.clone();
                part.narrowed[place].1 = half;
                pending.push((part, place + 1));
            }
        }
        true
    }

    fn range(&self, var: Var) -> [f64; 2] {
        let narrowed = self.narrowed.iter().find(|(known, _)| *known == var).map(|&(_, range)| range);
        narrowed.or_else(|| self.vocabulary.range(var)).unwrap_or([f64::MIN, f64::MAX])
    }

    /// Returns `[always holds, may hold]` over these ranges, each as 0 or 1.
    pub(crate) fn truth(&self, term: &Term) -> [f64; 2] {
        let [low, high] = self.bounds(term);
        [f64::from(low > 0.0 || high < 0.0), f64::from(low != 0.0 || high != 0.0)]
    }

    /// An interval that holds every value that `term` can have.
    fn bounds(&self, term: &Term) -> [f64; 2] {
        let truth = |term| self.truth(term);
        match term {
            Term::Number(number) => [*number; 2],
            Term::Var(var) => self.range(*var),
            Term::Not(term) => combine(Operator::Subtract, [1.0; 2], truth(term)),
            Term::Abs(term) => {
                let [low, high] = self.bounds(term);
                [low.max(-high).max(0.0), high.max(-low)]
            }
            Term::All(terms) => terms.iter().map(truth).fold([1.0; 2], |all, next| combine(Operator::Min, all, next)),
            Term::Any(terms) => terms.iter().map(truth).fold([0.0; 2], |any, next| combine(Operator::Max, any, next)),
            Term::Chain(first, rest) => rest
                .iter()
                .fold(self.bounds(first), |left, (operator, right)| combine(*operator, left, self.bounds(right))),
        }
    }
}

/// Splits an interval exactly in two. It splits by the count of floats, so any single float is reached within 64 steps.
fn halves([low, high]: [f64; 2]) -> [[f64; 2]; 2] {
    let rank = |value: f64| i128::from(value.abs().to_bits()) * if value < 0.0 { -1 } else { 1 };
    let number = |rank: i128| f64::from_bits(rank.unsigned_abs() as u64).copysign(rank as f64);
    let middle = (rank(low) + rank(high)).div_euclid(2);
    [[low, number(middle)], [number(middle + 1), high]]
}

fn combine(operator: Operator, left: [f64; 2], right: [f64; 2]) -> [f64; 2] {
    let overlap = left[0] <= right[1] && right[0] <= left[1];
    let corners = [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(l, r)| operator.apply(left[l], right[r]));
    match operator {
        _ if left[0] == left[1] && right[0] == right[1] => [corners[0]; 2],
        Operator::Equal | Operator::Unequal if overlap => [0.0, 1.0],
        Operator::Divide if right[0] <= 0.0 && right[1] >= 0.0 => ANY,
        // Every other operator is monotonic in each side, so its extremes are at the corners.
        _ => [corners.into_iter().fold(ANY[1], f64::min), corners.into_iter().fold(ANY[0], f64::max)],
    }
}
