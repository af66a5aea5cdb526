use super::{FEELING_RANGE, Feeling, Program};
use crate::expr::{Aspect, Role, Scope, Var};
use crate::ids::Id;
use crate::personality::Personality;

/// A character outside any world. What is not given is at rest, or has its default, or is 0.
#[derive(Clone, Copy)]
pub struct Assumed<'a> {
    pub program: &'a Program,
    pub personality: &'a Personality,
    /// Of two values for one variable, the later holds.
    pub values: &'a [(Var, f64)],
}

impl Assumed<'_> {
    fn at_rest(&self, feeling: &Feeling) -> f64 {
        // A resting value reads no mood or attitude, so this ends.
        feeling.rest.value(self).clamp(FEELING_RANGE[0], FEELING_RANGE[1])
    }
}

impl Scope for Assumed<'_> {
    #[inline]
    fn personality(&self) -> &Personality {
        self.personality
    }

    fn value(&self, var: Var) -> f64 {
        let vocabulary = &self.program.vocabulary;
        match (var, self.values.iter().rfind(|(given, _)| *given == var)) {
            (Var::Trait(Role::Me, id), _) => self.personality.get(id),
            (_, Some((_, value))) => *value,
            (Var::Trait(_, id), None) => vocabulary.traits[id],
            (Var::Mood(Role::Me, id), None) => self.at_rest(&self.program.moods[id.index()]),
            (Var::Attitude(id, _), None) => self.at_rest(&self.program.attitudes[id.index()]),
            (Var::Fact(_, id) | Var::PairFact(id, _), None) => vocabulary.facts[id].default,
            (Var::About(_, Aspect::Exists), None) => 1.0,
            (_, None) => 0.0,
        }
    }
}
