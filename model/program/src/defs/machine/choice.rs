use indexmap::IndexSet;
use mien_base::limits;

use super::Weight;
use crate::defs::expr::{Expr, Scope, Term, Var};

/// An option in a weighted draw: a transition, or an idle behaviour.
#[derive(Clone, Debug, Default)]
pub struct WeightedChoice {
    pub condition: Option<Expr>,
    pub weight: Weight,
    pub times: Option<Expr>,
}

/// The weights of one decision's options. The simulation, the heat display and the exact odds all use this, so they
/// always agree.
#[derive(Clone, Debug, Default)]
pub struct Weighing {
    /// `None` for an option that is blocked.
    weights: Vec<Option<f64>>,
    total: f64,
    enabled: usize,
}

impl WeightedChoice {
    #[inline]
    pub fn is_enabled(&self, scope: &impl Scope) -> bool {
        self.condition.as_ref().is_none_or(|condition| condition.holds(scope))
    }

    /// What its `times` multiplies the weight by.
    pub fn factor(&self, scope: &impl Scope) -> f64 {
        self.times.as_ref().map_or(1.0, |times| times.value(scope).clamp(0.0, limits::WEIGHT))
    }

    /// Its weight, if it is enabled.
    #[inline]
    pub fn weighed(&self, scope: &impl Scope) -> Option<f64> {
        let weight = self.is_enabled(scope).then(|| self.weight.value(scope))?;
        Some(if self.times.is_some() { weight * self.factor(scope) } else { weight })
    }
}

/// Everything that the conditions and weights of some choices read, each once.
pub fn vars_of<'a>(choices: impl Iterator<Item = &'a WeightedChoice>) -> Vec<Var> {
    // A draw records these, and searching the few that it has is quicker than hashing them.
    const FEW: usize = 16;
    let (mut vars, mut later) = (Vec::new(), Vec::new());
    let mut add = |var: Var| match vars.len() {
        _ if vars.contains(&var) => {}
        ..FEW => vars.push(var),
        _ => later.push(var),
    };
    for choice in choices {
        for formula in choice.condition.iter().chain(&choice.times) {
            formula.term().visit(&mut |term| {
                if let Term::Var(var) = term {
                    add(*var);
                }
            });
        }
        choice.weight.terms().iter().for_each(|term| add(term.var));
    }
    if !later.is_empty() {
        vars.extend(later.into_iter().collect::<IndexSet<_>>());
    }
    vars
}

impl Weighing {
    #[inline]
    pub fn weigh<'a>(&mut self, choices: impl Iterator<Item = &'a WeightedChoice>, scope: &impl Scope) {
        self.fill(choices.map(|choice| choice.weighed(scope)));
    }

    /// Takes weights that were computed elsewhere, such as those of goals.
    #[inline]
    pub fn fill(&mut self, weights: impl Iterator<Item = Option<f64>>) {
        let (mut total, mut enabled) = (0.0, 0);
        self.weights.clear();
        self.weights.extend(weights.inspect(|weight| {
            total += weight.unwrap_or_default();
            enabled += usize::from(weight.is_some());
        }));
        (self.total, self.enabled) = (total, enabled);
    }

    pub fn weights(&self) -> &[Option<f64>] {
        &self.weights
    }

    /// The sum of the enabled weights.
    pub fn total(&self) -> f64 {
        self.total
    }

    pub fn has_enabled(&self) -> bool {
        self.enabled > 0
    }

    /// Each option's chance, or `None` if it is blocked. If all enabled weights are 0, they are equally likely.
    pub fn chances(&self) -> impl Iterator<Item = Option<f64>> {
        let chance = |weight: f64| if self.total > 0.0 { weight / self.total } else { 1.0 / self.enabled as f64 };
        self.weights.iter().map(move |weight| weight.map(chance))
    }

    /// The option that `roll`, from 0 to 1, falls on.
    #[inline]
    pub fn draw(&self, roll: f64) -> Option<usize> {
        let mut enabled = self.weights.iter().enumerate().filter_map(|(index, weight)| Some((index, (*weight)?)));
        if self.total <= 0.0 {
            return enabled.nth((roll * self.enabled as f64) as usize).map(|(index, _)| index);
        }
        // Counts the options that end at or before the roll. This avoids a branch that the processor cannot predict.
        let (mark, mut end) = (roll * self.total, 0.0);
        let is_passed = |weight: &&Option<f64>| {
            end += weight.unwrap_or_default();
            end <= mark
        };
        let passed = self.weights.iter().filter(is_passed).count();
        // Rounding can put the mark at the very end, which then belongs to the last option with any weight.
        if passed < self.weights.len() {
            Some(passed)
        } else {
            self.weights.iter().rposition(|&weight| weight > Some(0.0))
        }
    }
}
