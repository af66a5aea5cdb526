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
    /// The results of the game's action with this name. `Argument` is also per action.
    Result(Name),
    Argument(Name),
    Action,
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

    /// The machine, scenario or the like that holds these names.
    pub fn owner(&self) -> Option<&Name> {
        match self {
            Self::State(owner)
            | Self::Transition(owner)
            | Self::Tag(owner)
            | Self::Node(owner)
            | Self::Person(owner)
            | Self::Control(owner)
            | Self::Parameter(owner)
            | Self::Result(owner)
            | Self::Argument(owner) => Some(owner),
            _ => None,
        }
    }

    /// All namespaces of this owner or, with none, all that have none.
    pub fn all_within(owner: Option<&Name>) -> Vec<Self> {
        let owned = [
            Self::State,
            Self::Transition,
            Self::Tag,
            Self::Node,
            Self::Person,
            Self::Control,
            Self::Result,
            Self::Argument,
        ];
        let words = [Self::Action, Self::Pole, Self::Fact, Self::Group, Self::Sense, Self::Event, Self::Place];
        match owner {
            Some(owner) => owned.map(|space| space(owner.clone())).into(),
            None => Kind::ALL.map(Self::Asset).into_iter().chain(words).collect(),
        }
    }

    /// Whether a saved game can hold such a name, so that `mien.json` must record its renaming.
    pub fn is_saved(&self) -> bool {
        use Kind::{Behaviour, Character, Goal, Machine, Profile, Scenario};
        match self {
            Self::Asset(kind) => matches!(kind, Behaviour | Character | Goal | Machine | Profile | Scenario),
            Self::State(_) | Self::Transition(_) | Self::Result(_) => true,
            _ => self.owner().is_none(),
        }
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
            Self::Result(_) => "result",
            Self::Argument(_) => "argument",
            Self::Action => "action",
            Self::Pole => "pole",
            Self::Fact => "fact",
            Self::Group => "group",
            Self::Sense => "sense",
            Self::Event => "event",
            Self::Place => "place",
        }
    }
}
