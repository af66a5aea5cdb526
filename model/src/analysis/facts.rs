use smallvec::SmallVec;

use super::feedback::{stored_as, written_var};
use crate::expr::{Scope, Var};
use crate::machine::Transition;
use crate::personality::Personality;
use crate::program::{Assumed, Program, Step};

/// The assumptions, under what one sampled run has changed.
#[derive(Clone)]
pub(super) struct Facts<'a> {
    assumed: Assumed<'a>,
    changed: SmallVec<[(Var, f64); 4]>,
}

impl<'a> Facts<'a> {
    pub fn new(assumed: &Assumed<'a>) -> Self {
        Self { assumed: *assumed, changed: SmallVec::new() }
    }

    pub fn program(&self) -> &'a Program {
        self.assumed.program
    }

    /// The same for any two runs whose facts agree.
    pub fn changes(&self) -> Vec<(Var, u64)> {
        let changed = self.changed.iter().filter(|&&(var, value)| value != self.assumed.value(var));
        let mut changes: Vec<_> = changed.map(|&(var, value)| (var, value.to_bits())).collect();
        changes.sort_by_cached_key(|&(var, _)| self.program().vocabulary.spell(var));
        changes
    }

    /// Goes through the transition's behaviour, and says whether any fact took a new value.
    pub fn perform(&mut self, transition: &Transition) -> bool {
        let Program { behaviours, vocabulary, .. } = self.program();
        let mut has_changed = false;
        for step in transition.behaviour.iter().flat_map(|&id| &behaviours[id].steps) {
            let (Step::Change(change) | Step::Ask { unanswered: change, .. }) = step else { continue };
            let Some(var) = written_var(vocabulary, change) else { continue };
            let old = self.value(var);
            let new = match step {
                // The user always gives the assumed answer.
                Step::Ask { .. } => self.assumed.value(var),
                _ => vocabulary.facts[change.fact]
                    .clamped(change.value.value(self) + if change.adds { old } else { 0.0 }),
            };
            if new != old {
                self.changed.retain(|(known, _)| *known != var);
                self.changed.push((var, new));
                has_changed = true;
            }
        }
        has_changed
    }
}

impl Scope for Facts<'_> {
    #[inline]
    fn personality(&self) -> &Personality {
        self.assumed.personality
    }

    fn value(&self, var: Var) -> f64 {
        let stored = stored_as(&self.program().vocabulary, var);
        let changed = self.changed.iter().find(|(known, _)| *known == stored);
        changed.map_or_else(|| self.assumed.value(var), |&(_, value)| value)
    }
}
