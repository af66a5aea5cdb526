//! The fields of each type of node.

use std::collections::BTreeSet;

use egui::Ui;
use mien_base::ids::free_name;
use mien_editor::controller::{ControllerPartKind, ControllerUnit, Inlet, InletRole, NodeType, node_of};
use mien_editor::graph_document::GraphDocument;
use mien_json::JsonNode;
use mien_json::diagnostic::capitalised;
use mien_program::compile::ExprContext;
use mien_program::defs::controller::Controller;
use mien_program::files::format::Kind;
use mien_widgets::Icon;
use mien_widgets::charts::{CurveEdit, curve_editor};
use mien_widgets::controls::{Button, NamePicker, NumberEdit, NumberField, Pick, TextField, hint, row};
use mien_widgets::theme::space;
use serde_json::{Value, json};

use super::follow_number;
use super::inspector::ControllerInspector;
use crate::window::context::Request;
use crate::window::editors::forms::JsonForm;

const NUMBER_WIDTH: f32 = 60.0;

impl ControllerInspector<'_> {
    pub(super) fn fields(&self, ui: &mut Ui, unit: &ControllerUnit, form: &JsonForm<'_>) {
        if unit.node_type == Some(NodeType::Controller) {
            form.asset(ui, "controller", "Runs", Kind::Controller, None);
        }
        self.operands(ui, unit);
        match unit.node_type {
            Some(NodeType::Parameter) => self.parameter(ui, unit, form),
            Some(NodeType::Input) => form.formula(ui, "value", "Value", ExprContext::Controller, "such as talking"),
            Some(NodeType::Other) => {
                let nodes = self.cx.draft().controllers.values().flat_map(Controller::own_slots);
                let names: BTreeSet<_> = nodes.map(|(_, name)| &**name).collect();
                form.pick(ui, "node", "Partner's node", &Vec::from_iter(names), None);
            }
            Some(NodeType::Mix) => self.mix(ui, unit, form),
            Some(NodeType::Curve) => self.curve(ui, unit, &form.at("points")),
            _ => {}
        }
    }

    pub(super) fn operands(&self, ui: &mut Ui, unit: &ControllerUnit) {
        for inlet in &unit.inlets {
            if !inlet.is_spare() {
                self.operand(ui, unit, inlet);
                self.form(inlet.pointer.clone()).problems_within(ui);
                inlet
                    .list_item()
                    .filter(|_| inlet.role == InletRole::Weight)
                    .into_iter()
                    .for_each(|term| self.form(term).own_problems(ui));
                continue;
            }
            let label = if inlet.role == InletRole::SpareTerm { "Add a term" } else { "Add a factor" };
            if ui.add(Button::link(label).with_icon(Icon::Plus)).clicked() {
                self.cx.apply(self.graph_doc.change(label, [inlet.unwire()]));
            }
        }
    }

    /// A row with the picker for an inlet's source and, if it is not wired, its number.
    pub(super) fn operand(&self, ui: &mut Ui, unit: &ControllerUnit, inlet: &Inlet) {
        let label = capitalised(&inlet.name);
        let (has_number, item) = (inlet.source.is_none(), inlet.list_item());
        row(ui, &label, |ui| {
            if inlet.role != InletRole::Setting {
                let none = if inlet.role == InletRole::Binding { "From profiles" } else { "A number" };
                let shown = if inlet.number.is_some() { "A number" } else { none };
                let room = |is_needed: bool, width: f32| if is_needed { width + space::S } else { 0.0 };
                let width =
                    ui.available_width() - room(has_number, NUMBER_WIDTH) - room(item.is_some(), space::CONTROL);
                let slots = self.values.controller.own_slots().map(|(_, name)| &**name);
                let sources: Vec<_> = slots
                    .filter(|name| unit.kind == ControllerPartKind::Output || node_of(name) != unit.name)
                    .collect();
                let reads = format!("{label} reads");
                let current = inlet.source.as_deref().or((shown != none).then_some(shown));
                match NamePicker::new(&reads, current)
                    .allow_none(none)
                    .placeholder(none)
                    .width(width)
                    .show(ui, &sources)
                {
                    Some(Pick::None) => self.cx.apply(self.graph_doc.change("Disconnect", [inlet.unwire()])),
                    pick => pick.and_then(Pick::into_name).iter().for_each(|source| self.connect(source, unit, inlet)),
                }
            }
            if has_number {
                let field =
                    NumberField::new(&label, inlet.number.unwrap_or(inlet.resting)).step(0.05).width(NUMBER_WIDTH);
                follow_number(self.cx, self.graph_doc.document, inlet, field.show(ui));
            }
            if let Some(item) = item.filter(|_| inlet.role != InletRole::Weight)
                && ui.add(Button::icon(Icon::Close, &format!("Remove {}", inlet.name))).clicked()
            {
                self.form(item).remove();
            }
        });
    }

    fn connect(&self, source: &str, unit: &ControllerUnit, inlet: &Inlet) {
        let index =
            |kind, name: &str| self.graph_doc.units.iter().position(|unit| unit.kind == kind && unit.name == name);
        let ends = index(ControllerPartKind::Node, node_of(source)).zip(index(unit.kind, &unit.name));
        let refusal = ends.and_then(|(from, to)| self.graph.shown(self.values).refusal(from, to));
        self.cx.ask(Request::Apply(refusal.map_or_else(|| Ok(self.graph_doc.connect(source, inlet, None)), Err)));
    }

    fn mix(&self, ui: &mut Ui, unit: &ControllerUnit, form: &JsonForm<'_>) {
        for (index, part) in unit.parts.iter().enumerate() {
            let label = format!("Part {}", index + 1);
            row(ui, &label, |ui| {
                let width = ui.available_width() - space::CONTROL - space::S;
                if let Some(name) =
                    TextField::new(&label, part).width(width).show(ui).filter(|name| name.trim() != part)
                {
                    self.cx.ask(Request::Apply(self.graph_doc.rename_part(unit, index, name.trim())));
                }
                let reason = (unit.parts.len() == 1).then_some("A mix needs at least one part.");
                if ui.add(Button::icon(Icon::Close, &format!("Remove {part}")).disabled(reason)).clicked() {
                    self.cx.apply(self.graph_doc.remove_part(unit, index));
                }
            });
        }
        form.at("parts").problems_within(ui);
        if ui.add(Button::link("Add a part").with_icon(Icon::Plus)).clicked() {
            form.at("parts").push(json!(free_name("part 1", |name| unit.parts.iter().any(|part| part == name))));
        }
        form.pair(ui, "every", "Changes every", [3.0, 8.0], ["Minimum seconds", "Maximum seconds"], "s");
    }

    fn curve(&self, ui: &mut Ui, unit: &ControllerUnit, list: &JsonForm<'_>) {
        let point =
            |item: &JsonNode| [0, 1].map(|axis| item.items().get(axis).and_then(JsonNode::number).unwrap_or_default());
        let points: Vec<_> = list.items().iter().map(point).collect();
        let fed =
            unit.inlets.first().and_then(|of| of.source.as_ref().map_or(of.number, |source| self.value_of(source)));
        match curve_editor(ui, "Curve", &points, fed.zip(self.value_of(&unit.name)).map(Into::into)) {
            Some(CurveEdit::Dragging(index, point)) => {
                list.nth(index).follow(Some(NumberEdit::Changed(0.0)), |_| pair(point))
            }
            Some(CurveEdit::Dropped(index, point)) => list.nth(index).put(pair(point)),
            Some(CurveEdit::Cancelled) => self.cx.ask(Request::AbortGesture),
            Some(CurveEdit::Add(point)) => list.put(with_point(&points, point)),
            Some(CurveEdit::Remove(index)) => list.nth(index).remove(),
            None => {}
        }
        hint(ui, "Drag a point. A double click adds one, and a right click removes one.");
        for index in 0..points.len() {
            let (item, name) = (list.nth(index), format!("Point {}", index + 1));
            let parts = [format!("{name} in"), format!("{name} out")];
            item.removable(ui, &name.to_lowercase(), |ui| {
                row(ui, &name, |ui| item.pair_fields(ui, [0.0; 2], [&parts[0], &parts[1]], ""));
            });
        }
        if ui.add(Button::link("Add a point").with_icon(Icon::Plus)).clicked() {
            let halfway = |[a, b]: &[[f64; 2]; 2]| [0, 1].map(|axis| a[axis] / 2.0 + b[axis] / 2.0);
            let beyond = || points.first().map_or([0.0; 2], |[x, y]| [x + 1.0, *y]);
            list.put(with_point(&points, points.last_chunk().map_or_else(beyond, halfway)));
        }
    }
}

pub(super) fn pair(numbers: [f64; 2]) -> Value {
    numbers.into_iter().map(mien_json::number).collect()
}

/// The points with `point` added, sorted by x.
fn with_point(points: &[[f64; 2]], point: [f64; 2]) -> Value {
    let mut points = [points, &[point]].concat();
    points.sort_by(|a, b| a[0].total_cmp(&b[0]));
    points.into_iter().map(pair).collect()
}
