//! The sorts of thing that a scenario has, and where its file keeps each.

use egui::{Vec2, vec2};
use mien_json::Pointer;
use mien_program::defs::Namespace;
use mien_widgets::Icon;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum ScenarioEntryKind {
    User,
    Character,
    Crowd,
    Wall,
    Zone,
    Ground,
    Object,
    Door,
    /// A stop on the user's route.
    Stop,
    Arrival,
    Path,
    /// A scheduled event. It is on the stage if it happens at a spot.
    Event,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct ScenarioEntry {
    pub kind: ScenarioEntryKind,
    pub name: String,
    /// One of the points of a path, or of an object's line.
    pub point: Option<usize>,
}

impl ScenarioEntryKind {
    pub const PLACED: [Self; 10] = [
        Self::Character,
        Self::Crowd,
        Self::Arrival,
        Self::Wall,
        Self::Zone,
        Self::Ground,
        Self::Object,
        Self::Door,
        Self::Path,
        Self::Stop,
    ];

    /// Its key in the file, what one is called, and its icon.
    fn facts(self) -> (&'static str, &'static str, Icon) {
        match self {
            Self::User => ("user", "user", Icon::User),
            Self::Character => ("characters", "character", Icon::Character),
            Self::Crowd => ("crowds", "crowd", Icon::Crowd),
            Self::Wall => ("walls", "wall", Icon::Wall),
            Self::Zone => ("zones", "zone", Icon::Zone),
            Self::Ground => ("ground", "ground", Icon::Ground),
            Self::Object => ("objects", "object", Icon::Object),
            Self::Door => ("doors", "door", Icon::Door),
            Self::Stop => ("route", "route stop", Icon::Route),
            Self::Arrival => ("arrivals", "arrival", Icon::Arrival),
            Self::Path => ("paths", "path", Icon::Path),
            Self::Event => ("events", "scheduled event", Icon::Event),
        }
    }

    /// The kind whose entries the file lists by name under this key.
    pub fn under(key: &str) -> Option<Self> {
        Self::PLACED.into_iter().chain([Self::Event]).find(|kind| kind.key() == key)
    }

    pub fn key(self) -> &'static str {
        self.facts().0
    }

    pub fn noun(self) -> &'static str {
        self.facts().1
    }

    pub fn icon(self) -> Icon {
        self.facts().2
    }

    pub fn usual_size_m(self) -> Vec2 {
        match self {
            Self::Wall => vec2(6.0, 0.5),
            Self::Object => vec2(2.0, 0.6),
            _ => vec2(6.0, 6.0),
        }
    }

    /// The namespace in which other entries refer to those of this kind.
    pub fn space(self, scenario: &str) -> Option<Namespace> {
        match self {
            Self::Character | Self::Crowd | Self::Arrival => Some(Namespace::Person(scenario.into())),
            Self::Zone | Self::Object | Self::Path => Some(Namespace::Place),
            _ => None,
        }
    }
}

impl ScenarioEntry {
    pub fn new(kind: ScenarioEntryKind, name: impl Into<String>) -> Self {
        Self { kind, name: name.into(), point: None }
    }

    /// The list that holds its points.
    pub fn points(&self) -> Pointer {
        self.pointer().key(if self.kind == ScenarioEntryKind::Path { "points" } else { "line" })
    }

    pub fn pointer(&self) -> Pointer {
        let map = Pointer::to([self.kind.key()]);
        if self.kind == ScenarioEntryKind::User { map } else { map.key(&self.name) }
    }
}
