//! The list of panels. The variant names are stored in saved layouts.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Pane {
    Project,
    Editor,
    HeatGrid,
    Problems,
    Timeline,
    Stage,
    Inspector,
    Mind,
    Feelings,
    Personality,
    Profiles,
    Chat,
    Changes,
    Why,
    WhyNot,
    Tick,
    Breakpoints,
    Watches,
    Senses,
    WhatIf,
}

impl Pane {
    pub const ALL: [Self; 20] = [
        Self::Project,
        Self::Editor,
        Self::HeatGrid,
        Self::Problems,
        Self::Timeline,
        Self::Stage,
        Self::Inspector,
        Self::Mind,
        Self::Feelings,
        Self::Personality,
        Self::Profiles,
        Self::Chat,
        Self::Changes,
        Self::Why,
        Self::WhyNot,
        Self::Tick,
        Self::Breakpoints,
        Self::Watches,
        Self::Senses,
        Self::WhatIf,
    ];

    pub fn title(self) -> &'static str {
        match self {
            Self::Project => "Project",
            Self::Editor => "Editor",
            Self::HeatGrid => "Heat grid",
            Self::Problems => "Problems",
            Self::Timeline => "Timeline",
            Self::Stage => "Stage",
            Self::Inspector => "Inspector",
            Self::Mind => "Mind",
            Self::Feelings => "Feelings",
            Self::Personality => "Personality",
            Self::Profiles => "Profile stack",
            Self::Chat => "Chat",
            Self::Changes => "Changes",
            Self::Why => "Why",
            Self::WhyNot => "Why not",
            Self::Tick => "This tick",
            Self::Breakpoints => "Breakpoints",
            Self::Watches => "Watches",
            Self::Senses => "Senses",
            Self::WhatIf => "What if",
        }
    }

    /// These are in the Debug workspace only.
    pub fn is_for_debugging(self) -> bool {
        matches!(
            self,
            Self::Why | Self::WhyNot | Self::Tick | Self::Breakpoints | Self::Watches | Self::Senses | Self::WhatIf
        )
    }

    /// These are drawn last, so that they show a slider's effect in the very frame in which it moved.
    pub fn shows_heat(self) -> bool {
        matches!(self, Self::Editor | Self::HeatGrid)
    }
}
