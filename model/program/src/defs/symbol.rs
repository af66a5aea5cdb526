use mien_base::ids::Name;

use crate::files::format::Kind;

/// Something that can be named, referred to and renamed.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Symbol {
    pub space: Namespace,
    pub name: Name,
}

/// A set of names within which each is unique.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Namespace {
    Asset(Kind),
    /// The states of the machine with this name. `Transition` and `Tag` are also per machine.
    State(Name),
    Transition(Name),
    Tag(Name),
    /// The nodes of the controller with this name.
    Node(Name),
    /// The placed characters and crowds of the scenario with this name.
    Person(Name),
    /// The controls of the scenario with this name.
    Control(Name),
    /// The parameters of the behaviour with this name.
    Parameter(Name),
    Pole,
    Fact,
    Group,
    Sense,
    Event,
    Place,
}

impl Namespace {
    pub fn of(self, name: &str) -> Symbol {
        Symbol { space: self, name: name.into() }
    }

    pub fn word(&self) -> &'static str {
        match self {
            Self::Asset(kind) => kind.word(),
            Self::State(_) => "state",
            Self::Transition(_) => "transition",
            Self::Tag(_) => "tag",
            Self::Node(_) => "node",
            Self::Person(_) => "character",
            Self::Control(_) => "control",
            Self::Parameter(_) => "parameter",
            Self::Pole => "pole",
            Self::Fact => "fact",
            Self::Group => "group",
            Self::Sense => "sense",
            Self::Event => "event",
            Self::Place => "place",
        }
    }
}
