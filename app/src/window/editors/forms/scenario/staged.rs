//! Converts a scenario's entries to shapes and figures on the 2D stage.

use egui::{Color32, Vec2};
use mien_program::defs::{AreaKind, Program, Scenario};
use mien_widgets::Theme;
use mien_widgets::stage2d::{self, Outline, RelationArrow, ShapeKind, ShapeTransform, StageFigure, StageShape};

use super::entries::{ScenarioEntry, ScenarioEntryKind};
use super::points::{PlanPoint, plan_points};
use crate::window::editors::forms::JsonForm;
use crate::window::shared::coordinates::{placement, point};
use crate::window::shared::display;
use crate::window::shared::stage2d::{seats, shape};

/// A door is a point, drawn about as large as a doorway.
const DOOR_M: Vec2 = Vec2::splat(1.4);
const POINT_M: Vec2 = Vec2::splat(0.5);

/// A scenario prepared for the stage. An id is an index into `entries`: areas, crowds, doors, stops, arrivals,
/// points, characters, and the user.
pub(super) struct StagedScenario<'a> {
    scenario: &'a Scenario,
    entries: Vec<ScenarioEntry>,
    seats: Vec<Vec<Vec2>>,
    /// Each with its id.
    points: Vec<(u64, PlanPoint)>,
}

impl<'a> StagedScenario<'a> {
    pub fn new(scenario: &'a Scenario, form: &JsonForm<'_>) -> Self {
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
        let arrivals = scenario.arrivals.names().map(|name| (ScenarioEntryKind::Arrival, name));
        let entry = |(kind, name): (ScenarioEntryKind, &str)| ScenarioEntry::new(kind, name);
        let mut entries: Vec<_> = areas.chain(crowds).chain(doors).chain(stops).chain(arrivals).map(entry).collect();
        let points: Vec<_> = (entries.len() as u64..).zip(plan_points(scenario, form)).collect();
        entries.extend(points.iter().map(|(_, point)| point.entry.clone()).chain(people.map(entry)));
        Self { scenario, entries, seats: seats(&scenario.areas), points }
    }

    pub fn thing(&self, id: u64) -> Option<&ScenarioEntry> {
        self.entries.get(id as usize)
    }

    pub fn on_stage(&self, thing: &ScenarioEntry) -> Option<stage2d::StageItem> {
        let first_point =
            || self.entries.iter().position(|staged| (staged.kind, &staged.name) == (thing.kind, &thing.name));
        let id = self.entries.iter().position(|staged| staged == thing).or_else(first_point)? as u64;
        Some(
            if matches!(
                thing.kind,
                ScenarioEntryKind::User
                    | ScenarioEntryKind::Character
                    | ScenarioEntryKind::Stop
                    | ScenarioEntryKind::Arrival
            ) {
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
    pub fn shapes(&self, theme: &Theme) -> Vec<StageShape<'_>> {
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
        let points = self.points.iter().map(|(id, point)| StageShape {
            id: *id,
            kind: ShapeKind::Point,
            outline: Outline::Ellipse,
            placement: ShapeTransform { center_m: point.at_m, size_m: POINT_M, rotation_rad: 0.0 },
            label: &point.label,
            color: Some(point.color(theme)),
            ..StageShape::default()
        });
        areas.chain(crowds).chain(doors).chain(points).collect()
    }

    /// An arrow for each leg of the route, of a path and of a line.
    pub fn legs(&self, theme: &Theme) -> Vec<RelationArrow> {
        let stops = || self.scenario.exposure.route.iter().map(|stop| point(stop.at_m));
        let starts = [point(self.scenario.user_at_m)].into_iter().chain(stops());
        let route = starts.zip(stops()).map(|(from_m, to_m)| RelationArrow { from_m, to_m, color: theme.accent });
        let leg = |(_, point): &(u64, PlanPoint)| {
            Some(RelationArrow { from_m: point.at_m, to_m: point.next_m?, color: point.color(theme) })
        };
        route.chain(self.points.iter().filter_map(leg)).collect()
    }

    /// A stop is a faint figure where the user will stand, and an arrival one where people will appear.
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
        let arrivals = self.ids(ScenarioEntryKind::Arrival).zip(scenario.arrivals.iter()).filter_map(
            |(id, (_, name, arrival))| {
                Some(StageFigure {
                    id,
                    name,
                    pos_m: point(arrival.at_m?),
                    facing: Vec2::angled(arrival.facing_rad as f32),
                    opacity: Some(0.55),
                    is_named: true,
                    ..StageFigure::default()
                })
            },
        );
        stops
            .chain(arrivals)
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
