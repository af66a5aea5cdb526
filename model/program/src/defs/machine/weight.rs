use mien_base::ids::{Id, Name};

use crate::defs::expr::{ExprRole, Scope, Var};
use crate::defs::personality::{BIG_FIVE, PoleLevels};

/// `base + sum over poles of weight[pole] * level[pole]`.
#[derive(Clone, Debug, Default)]
pub struct Weight {
    base: f64,
    /// The weights on Big Five poles, laid out like their levels. Most weights are these, and one pass sums them.
    big_five: PoleLevels,
    /// Every term; those on the Big Five come first.
    terms: Vec<WeightTerm>,
    big_five_terms: usize,
}

/// The weight on one pole.
#[derive(Clone, Debug, PartialEq)]
pub struct WeightTerm {
    pub pole: Name,
    pub var: Var,
    pub range: [f64; 2],
    pub is_opposite: bool,
    pub weight: f64,
}

impl Weight {
    pub fn new(base: f64, mut terms: Vec<WeightTerm>) -> Self {
        terms.sort_by_key(|term| term.big_five_slot().is_none());
        let (mut big_five, mut big_five_terms) = (PoleLevels::default(), 0);
        for (slot, weight) in terms.iter().filter_map(|term| Some((term.big_five_slot()?, term.weight))) {
            big_five[slot] += weight;
            big_five_terms += 1;
        }
        Self { base, big_five, terms, big_five_terms }
    }

    #[inline]
    pub fn value(&self, scope: &impl Scope) -> f64 {
        let levels = scope.personality().levels();
        // Summed as a tree, so that the processor need not wait for each addition before it begins the next.
        let product = |slot: usize| self.big_five[slot] * levels[slot];
        let side = |first: usize| {
            (product(first) + product(first + 2)) + (product(first + 4) + product(first + 6)) + product(first + 8)
        };
        let sum = self.base + (side(0) + side(1));
        if self.terms.len() == self.big_five_terms { sum } else { sum + self.beyond_big_five(scope) }
    }

    #[inline(never)]
    fn beyond_big_five(&self, scope: &impl Scope) -> f64 {
        self.terms[self.big_five_terms..].iter().map(|term| term.weight * term.level(scope)).sum()
    }

    pub fn base(&self) -> f64 {
        self.base
    }

    pub fn terms(&self) -> &[WeightTerm] {
        &self.terms
    }

    /// Whether the weight is 0 for every character.
    pub fn is_zero(&self) -> bool {
        self.base == 0.0 && self.terms.iter().all(|term| term.weight == 0.0)
    }
}

impl WeightTerm {
    /// The pole's value, scaled to 0..1.
    pub fn level(&self, scope: &impl Scope) -> f64 {
        let [low, high] = self.range;
        let value = scope.value(self.var).clamp(low, high);
        (if self.is_opposite { high - value } else { value - low }) / (high - low)
    }

    fn big_five_slot(&self) -> Option<usize> {
        match self.var {
            Var::Trait(ExprRole::Me, id) if id.index() < BIG_FIVE.len() => {
                Some(2 * id.index() + usize::from(self.is_opposite))
            }
            _ => None,
        }
    }
}
