use crate::expr::{Aspect, Role, Var};

/// Where an expression appears, which decides what it can read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Context {
    /// A setting, a sense or a mood's resting value: the character's own traits and groups.
    Traits,
    /// An attitude's resting value: the traits and groups of the character and of the attitude's target.
    TraitsAndTarget,
    /// A character's appearance, pace and idle behaviours: anything about the character and the user.
    Alone,
    /// A machine, a goal or a behaviour, which may have a target.
    Goal,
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

impl Context {
    pub fn has(self, role: Role) -> bool {
        match (role, self) {
            (Role::Me, _) | (Role::Target, Self::TraitsAndTarget | Self::Goal | Self::ActionRule { .. }) => true,
            (Role::User, _) => !matches!(self, Self::Traits | Self::TraitsAndTarget),
            (Role::Other, Self::Controller) | (Role::Other | Role::Target, Self::Watch) => true,
            (Role::Actor | Role::Target, Self::Rule { has_event, .. }) => has_event,
            (Role::Other, Self::Rule { ranges, .. } | Self::ActionRule { ranges }) => ranges,
            _ => false,
        }
    }

    /// Whom an attitude or a pair fact is about when nobody is named.
    pub fn subject(self) -> Option<Role> {
        [Role::Other, Role::Actor, Role::Target].into_iter().find(|&role| self.has(role))
    }

    pub(crate) fn can_read(self, var: Var) -> bool {
        let is_lasting =
            matches!(var, Var::Trait(..) | Var::Member(..) | Var::About(_, Aspect::IsUser | Aspect::IsAlly));
        is_lasting || !matches!(self, Self::Traits | Self::TraitsAndTarget)
    }
}
