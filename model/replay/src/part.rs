//! A named part of a project, such as a state or a rule. Breakpoints, "why not?" questions and links refer to these.

use mien_base::ids::{BehaviourId, Name};
use mien_program::defs::{BehaviourOrigin, Namespace, Program, Renames};
use mien_program::files::format::Kind;
use mien_sim::trace::RuleBase;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum ProjectPart {
    State { machine: Name, name: Name },
    Transition { machine: Name, name: Name },
    Goal { name: Name },
    Rule { file: Name, base: RuleBase, name: Name },
    Profile { name: Name },
    Behaviour { name: Name },
}

impl ProjectPart {
    /// Where a behaviour's steps are written: in its file, or in a transition.
    pub fn of_behaviour(program: &Program, id: BehaviourId) -> Self {
        let mut transitions = program.machines.iter().flat_map(|(_, machine, def)| {
            def.transitions.iter().map(move |(_, name, transition)| (machine, name, transition))
        });
        let is_in_place = program.behaviours[id].origin == BehaviourOrigin::InPlace;
        match is_in_place.then(|| transitions.find(|(.., transition)| transition.behaviour == Some(id))).flatten() {
            Some((machine, name, _)) => Self::Transition { machine: machine.clone(), name: name.clone() },
            None => Self::Behaviour { name: program.behaviours.name(program.shown_behaviour(id)).clone() },
        }
    }

    /// Every part of a program. A rule that no character has is left out, since it is never run.
    pub fn all(program: &Program) -> Vec<Self> {
        let mut parts = Vec::new();
        for (_, machine, within) in program.machines.iter() {
            parts.extend(
                within.transitions.names().map(|name| Self::Transition { machine: machine.clone(), name: name.into() }),
            );
            parts.extend(within.states.names().map(|name| Self::State { machine: machine.clone(), name: name.into() }));
        }
        parts.extend(program.goals.names().map(|name| Self::Goal { name: name.into() }));
        let mut rules = Vec::new();
        for character in program.characters.values() {
            rules.extend(character.feeling_rules.iter().map(|rule| (&rule.file, RuleBase::Feeling, &rule.name)));
            rules.extend(character.goal_rules.iter().map(|rule| (&rule.file, RuleBase::Goal, &rule.name)));
            rules.extend(character.action_rules.iter().map(|rule| (&rule.file, RuleBase::Action, &rule.name)));
        }
        rules.sort_by_key(|&(file, base, name)| (file, base as u8, name));
        rules.dedup();
        parts.extend(rules.into_iter().map(|(file, base, name)| Self::Rule {
            file: file.clone(),
            base,
            name: name.clone(),
        }));
        parts.extend(program.profiles.names().map(|name| Self::Profile { name: name.into() }));
        parts.extend(program.behaviours.names().map(|name| Self::Behaviour { name: name.into() }));
        parts
    }

    pub(crate) fn is_in(&self, program: &Program) -> bool {
        match self {
            Self::State { machine, name } => {
                program.machines.get(machine).is_some_and(|found| found.states.id(name).is_some())
            }
            Self::Transition { machine, name } => {
                program.machines.get(machine).is_some_and(|found| found.transitions.id(name).is_some())
            }
            Self::Goal { name } => program.goals.id(name).is_some(),
            Self::Profile { name } => program.profiles.id(name).is_some(),
            Self::Behaviour { name } => program.behaviours.id(name).is_some(),
            Self::Rule { file, base, name } => {
                program.characters.values().any(|character| character.has_rule(file, *base, name))
            }
        }
    }

    pub fn name(&self) -> &Name {
        let (Self::State { name, .. }
        | Self::Transition { name, .. }
        | Self::Goal { name }
        | Self::Rule { name, .. }
        | Self::Profile { name }
        | Self::Behaviour { name }) = self;
        name
    }

    pub fn has_why_not(&self) -> bool {
        matches!(self, Self::Transition { .. } | Self::Goal { .. } | Self::Rule { .. })
    }

    pub fn noun(&self) -> &'static str {
        match self {
            Self::State { .. } => "state",
            Self::Transition { .. } => "transition",
            Self::Rule { .. } => "rule",
            _ => self.file().0.word(),
        }
    }

    /// The asset file that defines this part.
    pub fn file(&self) -> (Kind, &Name) {
        match self {
            Self::State { machine, .. } | Self::Transition { machine, .. } => (Kind::Machine, machine),
            Self::Goal { name } => (Kind::Goal, name),
            Self::Rule { file, .. } => (Kind::Rules, file),
            Self::Profile { name } => (Kind::Profile, name),
            Self::Behaviour { name } => (Kind::Behaviour, name),
        }
    }

    /// The JSON keys that lead to this part within its file.
    pub fn keys(&self) -> Vec<&str> {
        match self {
            Self::State { name, .. } => vec!["states", name],
            Self::Transition { name, .. } => vec!["transitions", name],
            Self::Rule { base, name, .. } => vec![base.word(), name],
            _ => Vec::new(),
        }
    }

    #[must_use]
    pub fn renamed(&self, renames: &Renames) -> Self {
        let (kind, file) = self.file();
        let new_file = renames.follow(Namespace::Asset(kind).of(file)).name;
        let within = |space: fn(Name) -> Namespace| renames.follow(space(file.clone()).of(self.name())).name;
        match self {
            Self::State { .. } => Self::State { name: within(Namespace::State), machine: new_file },
            Self::Transition { .. } => Self::Transition { name: within(Namespace::Transition), machine: new_file },
            Self::Goal { .. } => Self::Goal { name: new_file },
            Self::Rule { base, name, .. } => Self::Rule { file: new_file, base: *base, name: name.clone() },
            Self::Profile { .. } => Self::Profile { name: new_file },
            Self::Behaviour { .. } => Self::Behaviour { name: new_file },
        }
    }
}

impl std::fmt::Display for ProjectPart {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{} “{}”", self.noun(), self.name())?;
        if self.keys().is_empty() { Ok(()) } else { write!(formatter, " in {}", self.file().1) }
    }
}
