use crate::defs::Vocabulary;
use crate::defs::expr::{BuiltinPersonVar, BuiltinVar, ExprRole, PartyVar, Var};
use crate::files::format::FactScope;

/// Where an expression appears, which decides what it can read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExprContext {
    /// A setting, a sense or a mood's resting value: the character's own traits and groups.
    Traits,
    /// An attitude's resting value: the traits and groups of the character and of the attitude's target.
    TraitsAndTarget,
    /// A character's appearance, pace and idle behaviours: anything about the character and the user.
    Alone,
    /// A goal, or a machine that waits for no event. It may have a target.
    Goal,
    /// A step, or a machine that waits for events. `actor` is that of the last event which the goal reacted to.
    Step,
    /// A transition with `on`, which is about its `actor`.
    Reaction,
    /// A `pick`'s condition and score, which are about the `other`.
    Pick,
    /// A condition of the scene and of nobody in it: world facts, the time, and the state of objects.
    World,
    /// A controller's input. `other` is the partner that the controller is running for.
    Controller,
    /// A watch or a breakpoint. It can read the behaviour's `target`, and the partner as `other`.
    Watch,
    Rule {
        has_event: bool,
        ranges: bool,
    },
    ActionRule {
        ranges: bool,
    },
}

impl ExprContext {
    pub fn has(self, role: ExprRole) -> bool {
        match (role, self) {
            (ExprRole::Me, _) | (ExprRole::Target, Self::TraitsAndTarget | Self::Goal | Self::ActionRule { .. }) => {
                true
            }
            (ExprRole::Target | ExprRole::Actor, Self::Step | Self::Reaction | Self::Pick) => true,
            (ExprRole::Other, Self::Pick) => true,
            (ExprRole::User, _) => !matches!(self, Self::Traits | Self::TraitsAndTarget | Self::World),
            (ExprRole::Other, Self::Controller) | (ExprRole::Other | ExprRole::Target, Self::Watch) => true,
            (ExprRole::Actor | ExprRole::Target, Self::Rule { has_event, .. }) => has_event,
            (ExprRole::Other, Self::Rule { ranges, .. } | Self::ActionRule { ranges }) => ranges,
            _ => false,
        }
    }

    /// Whom an attitude or a pair fact is about when nobody is named.
    pub fn subject(self) -> Option<ExprRole> {
        match self {
            Self::Step => Some(ExprRole::Target),
            _ => [ExprRole::Other, ExprRole::Actor, ExprRole::Target].into_iter().find(|&role| self.has(role)),
        }
    }

    pub(crate) fn can_read(self, var: Var, vocabulary: &Vocabulary) -> bool {
        if self == Self::World {
            return match var {
                Var::Fact(_, id) => vocabulary.facts[id].scope == FactScope::World,
                _ => matches!(var, Var::Own(BuiltinVar::Time) | Var::Of(PartyVar::Free | PartyVar::Line, _)),
            };
        }
        let is_lasting = matches!(
            var,
            Var::Trait(..) | Var::Member(..) | Var::About(_, BuiltinPersonVar::IsUser | BuiltinPersonVar::IsAlly)
        );
        is_lasting || !matches!(self, Self::Traits | Self::TraitsAndTarget)
    }
}
