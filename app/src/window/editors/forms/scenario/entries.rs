//! Converts a scenario's entries to shapes and figures on the 2D stage.

use egui::{Color32, Vec2, vec2};
use mien_json::Pointer;
use mien_program::defs::{AreaKind, Namespace, Program, Scenario};
use mien_widgets::Icon;
use mien_widgets::stage2d::{self, Outline, RelationArrow, ShapeKind, ShapeTransform, StageFigure, StageShape};

use crate::window::shared::display;
use crate::window::shared::stage2d::{placement, point, seats, shape};

/// A door is a point, drawn about as large as a doorway.
const DOOR_M: Vec2 = Vec2::splat(1.4);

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
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct ScenarioEntry {
    pub kind: ScenarioEntryKind,
    pub name: String,
}

/// A scenario prepared for the stage. An id is an index into `entries`: areas, crowds, doors, stops, characters, and
/// the user.
pub(super) struct StagedScenario<'a> {
    scenario: &'a Scenario,
    entries: Vec<ScenarioEntry>,
    seats: Vec<Vec<Vec2>>,
}

impl ScenarioEntryKind {
    pub const PLACED: [Self; 8] =
        [Self::Character, Self::Crowd, Self::Wall, Self::Zone, Self::Ground, Self::Object, Self::Door, Self::Stop];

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
        }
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
            Self::Character | Self::Crowd => Some(Namespace::Person(scenario.into())),
            Self::Zone | Self::Object => Some(Namespace::Place),
            _ => None,
        }
    }
}

impl ScenarioEntry {
    pub fn pointer(&self) -> Pointer {
        let map = Pointer::to([self.kind.key()]);
        if self.kind == ScenarioEntryKind::User { map } else { map.key(&self.name) }
    }
}

impl<'a> StagedScenario<'a> {
    pub fn new(scenario: &'a Scenario) -> Self {
        let areas = scenario.areas.iter().map(|area| {
            let kind = match area.kind {
                AreaKind::Wall { .. } => ScenarioEntryKind::Wall,
                AreaKind::Zone => ScenarioEntryKind::Zone,
                AreaKind::Ground { .. } => ScenarioEntryKind::Ground,
                AreaKind::Object { .. } => ScenarioEntryKind::Object,
            };
            (kind, &*area.name)
        });
        let crowds = scenario.crowds.iter().map(|crowd| (ScenarioEntryKind::Crowd, &*crowd.name));
        let people = scenario
            .placements
            .iter()
            .map(|placed| (ScenarioEntryKind::Character, &*placed.name))
            .chain([(ScenarioEntryKind::User, Scenario::USER)]);
        let doors = scenario.exposure.doors.iter().map(|(name, _)| (ScenarioEntryKind::Door, &**name));
        let stops = scenario.exposure.route.iter().map(|stop| (ScenarioEntryKind::Stop, &*stop.name));
        let entries = areas
            .chain(crowds)
            .chain(doors)
            .chain(stops)
            .chain(people)
            .map(|(kind, name)| ScenarioEntry { kind, name: name.to_owned() });
        Self { scenario, entries: entries.collect(), seats: seats(&scenario.areas) }
    }

    pub fn thing(&self, id: u64) -> Option<&ScenarioEntry> {
        self.entries.get(id as usize)
    }

    pub fn on_stage(&self, thing: &ScenarioEntry) -> Option<stage2d::StageItem> {
        let id = self.entries.iter().position(|staged| staged == thing)? as u64;
        Some(
            if matches!(thing.kind, ScenarioEntryKind::User | ScenarioEntryKind::Character | ScenarioEntryKind::Stop) {
                stage2d::StageItem::Figure(id)
            } else {
                stage2d::StageItem::Shape(id)
            },
        )
    }

    /// The ids of the things of one sort.
    fn ids(&self, kind: ScenarioEntryKind) -> impl Iterator<Item = u64> {
        (0..).zip(&self.entries).filter(move |(_, thing)| thing.kind == kind).map(|(id, _)| id)
    }

    /// A crowd that starts anywhere has no shape. The inspector lists it.
    pub fn shapes(&self) -> Vec<StageShape<'_>> {
        let areas = (0..).zip(&self.scenario.areas).zip(&self.seats).map(|((id, area), seats)| shape(id, area, seats));
        let crowds = self.ids(ScenarioEntryKind::Crowd).zip(&self.scenario.crowds).filter_map(|(id, crowd)| {
            Some(StageShape {
                id,
                kind: ShapeKind::Crowd,
                placement: placement(crowd.area?),
                label: &crowd.name,
                ..StageShape::default()
            })
        });
        let doors = self.ids(ScenarioEntryKind::Door).zip(&self.scenario.exposure.doors).map(|(id, (label, at_m))| {
            StageShape {
                id,
                kind: ShapeKind::Zone,
                outline: Outline::Ellipse,
                placement: ShapeTransform { center_m: point(*at_m), size_m: DOOR_M, rotation_rad: 0.0 },
                label,
                ..StageShape::default()
            }
        });
        areas.chain(crowds).chain(doors).collect()
    }

    /// An arrow for each leg of the route.
    pub fn legs(&self, color: Color32) -> Vec<RelationArrow> {
        let stops = || self.scenario.exposure.route.iter().map(|stop| point(stop.at_m));
        let starts = [point(self.scenario.user_at_m)].into_iter().chain(stops());
        starts.zip(stops()).map(|(from_m, to_m)| RelationArrow { from_m, to_m, color }).collect()
    }

    /// A stop is a faint figure, where the user will stand.
    pub fn figures(&self, program: &Program, route_color: Color32) -> Vec<StageFigure<'a>> {
        let scenario = self.scenario;
        let placed = self.ids(ScenarioEntryKind::Character).zip(&scenario.placements).filter_map(|(id, placed)| {
            let tint = program.characters[placed.character].colour.map(display::color);
            Some(StageFigure {
                id,
                name: &placed.name,
                pos_m: point(placed.at_m?),
                facing: Vec2::angled(placed.facing_rad as f32),
                tint,
                is_named: true,
                ..StageFigure::default()
            })
        });
        let (pos_m, facing_rad) = (point(scenario.user_at_m), scenario.user_facing_rad as f32);
        let stops = self.ids(ScenarioEntryKind::Stop).zip(&scenario.exposure.route).map(|(id, stop)| StageFigure {
            id,
            name: &stop.name,
            pos_m: point(stop.at_m),
            facing: Vec2::angled(stop.facing_rad.unwrap_or_default() as f32),
            tint: Some(route_color),
            opacity: Some(0.55),
            is_named: true,
            ..StageFigure::default()
        });
        stops
            .chain(placed)
            .chain([StageFigure {
                id: self.entries.len() as u64 - 1,
                name: Scenario::USER,
                pos_m,
                facing: Vec2::angled(facing_rad),
                is_user: true,
                ..StageFigure::default()
            }])
            .collect()
    }
}
