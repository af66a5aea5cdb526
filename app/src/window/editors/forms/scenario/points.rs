//! The points on a scenario's plan: those of its paths and its objects' lines, and the spots of its events.

use egui::{Color32, Pos2, Ui};
use glam::DVec2;
use mien_base::geometry::Shape;
use mien_program::defs::{AreaKind, Scenario};
use mien_widgets::controls::{Button, row};
use mien_widgets::{Icon, Theme};
use serde_json::Value;

use super::entries::{ScenarioEntry, ScenarioEntryKind};
use crate::window::editors::forms::JsonForm;
use crate::window::shared::coordinates::point;

const NEW_LEG_M: f64 = 2.0;

pub(super) struct PlanPoint {
    pub entry: ScenarioEntry,
    pub label: String,
    pub at_m: Pos2,
    /// Where the leg that begins here ends.
    pub next_m: Option<Pos2>,
}

impl PlanPoint {
    pub fn color(&self, theme: &Theme) -> Color32 {
        match self.entry.kind {
            ScenarioEntryKind::Path => theme.category(3),
            ScenarioEntryKind::Object => theme.positive,
            _ => theme.category(5),
        }
    }
}

/// `form` is the scenario's whole file.
pub(super) fn plan_points(scenario: &Scenario, form: &JsonForm<'_>) -> Vec<PlanPoint> {
    let mut all = Vec::new();
    let mut add = |kind, name: &str, title: &str, points_m: &[DVec2], end_m: Option<DVec2>| {
        all.extend(points_m.iter().enumerate().map(|(index, &at_m)| PlanPoint {
            entry: ScenarioEntry { point: Some(index), ..ScenarioEntry::new(kind, name) },
            label: format!("{title} {}", index + 1),
            at_m: point(at_m),
            next_m: points_m.get(index + 1).copied().or(end_m).map(point),
        }));
    };
    for path in &scenario.paths {
        let name = form.cx.draft().vocabulary.places.name(path.label);
        add(
            ScenarioEntryKind::Path,
            name,
            name,
            &path.points_m,
            path.points_m.first().copied().filter(|_| path.is_loop),
        );
    }
    for object in scenario.areas.iter().filter(|area| matches!(area.kind, AreaKind::Object { .. })) {
        let points_m: Vec<_> = object.line_m.iter().map(|&local| object.shape.to_world(local)).collect();
        add(ScenarioEntryKind::Object, &object.name, &format!("{} line", object.name), &points_m, None);
    }
    let events = form.at(ScenarioEntryKind::Event.key());
    all.extend(events.members().filter_map(|event| {
        let [x, y] = event.value.get("at")?.items() else { return None };
        let (entry, at_m) =
            (ScenarioEntry::new(ScenarioEntryKind::Event, &*event.key), DVec2::new(x.number()?, y.number()?));
        Some(PlanPoint { entry, label: event.key.to_string(), at_m: point(at_m), next_m: None })
    }));
    all
}

pub(super) fn object_shape(scenario: &Scenario, name: &str) -> Option<Shape> {
    let mut objects = scenario.areas.iter().filter(|area| matches!(area.kind, AreaKind::Object { .. }));
    objects.find(|object| *object.name == *name).map(|object| object.shape)
}

/// A position as JSON, rounded to the centimetre.
pub(super) fn position(metres: DVec2) -> Value {
    metres.to_array().into_iter().map(|value| mien_json::number((value * 100.0).round() / 100.0 + 0.0)).collect()
}

/// A row for each point of a list. A new one goes on in the direction of the last, and the first is at `first_m`.
pub(super) fn point_list(ui: &mut Ui, list: &JsonForm<'_>, add: &str, axes: [&str; 2], first_m: DVec2) {
    for index in 0..list.items().len() {
        let (item, label) = (list.nth(index), format!("Point {}", index + 1));
        let axes = axes.map(|axis| format!("{label} {axis}"));
        item.removable(ui, &label, |ui| {
            row(ui, &label, |ui| item.pair_fields(ui, [0.0; 2], [&axes[0], &axes[1]], "m"))
        });
    }
    if ui.add(Button::link(add).with_icon(Icon::Plus)).clicked() {
        let at = |item: &mien_json::JsonNode| {
            DVec2::from([0, 1].map(|axis| item.items().get(axis).and_then(|value| value.number()).unwrap_or_default()))
        };
        list.push(position(match list.items() {
            [] => first_m,
            [only] => at(only) + DVec2::Y * NEW_LEG_M,
            [.., before, last] => at(last) + (at(last) - at(before)).normalize_or(DVec2::Y) * NEW_LEG_M,
        }));
    }
}
