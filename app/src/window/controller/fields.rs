//! The fields of each type of node.

use std::collections::BTreeSet;

use egui::Ui;
use mien_model::unstable::compile::Context;
use mien_model::unstable::controller::Controller;
use mien_model::unstable::diagnostic::capitalised;
use mien_model::unstable::format::Kind;
use mien_model::unstable::ids::free_name;
use mien_model::unstable::json::{self, Node};
use mien_widgets::Icon;
use mien_widgets::controls::{Button, Edit, NamePicker, NumberField, Pick, TextField, hint, row};
use mien_widgets::plot::{CurveEdit, curve_editor};
use mien_widgets::theme::space;
use serde_json::{Value, json};

use super::follow_number;
use super::inspector::Inspected;
use crate::editor::controller::{Inlet, NodeType, Role, Sort, Unit, node_of};
use crate::editor::sheet::Sheet;
use crate::window::Request;
use crate::window::forms::Form;

const NUMBER_WIDTH: f32 = 60.0;

impl Inspected<'_> {
    pub(super) fn fields(&self, ui: &mut Ui, unit: &Unit, form: &Form<'_>) {
        if unit.node_type == Some(NodeType::Controller) {
            form.asset(ui, "controller", "Runs", Kind::Controller, None);
        }
        self.operands(ui, unit);
        match unit.node_type {
            Some(NodeType::Parameter) => self.parameter(ui, unit, form),
            Some(NodeType::Input) => form.formula(ui, "value", "Value", Context::Controller, "such as talking"),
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

    pub(super) fn operands(&self, ui: &mut Ui, unit: &Unit) {
        for inlet in &unit.inlets {
            if !inlet.is_spare() {
                self.operand(ui, unit, inlet);
                self.form(inlet.pointer.clone()).problems_within(ui);
                inlet
                    .list_item()
                    .filter(|_| inlet.role == Role::Weight)
                    .into_iter()
                    .for_each(|term| self.form(term).own_problems(ui));
                continue;
            }
            let label = if inlet.role == Role::SpareTerm { "Add a term" } else { "Add a factor" };
            if ui.add(Button::link(label).with_icon(Icon::Plus)).clicked() {
                self.cx.apply(self.drawing.change(label, [inlet.unwire()]));
            }
        }
    }

    /// What an inlet reads or, beside that choice, its number.
    pub(super) fn operand(&self, ui: &mut Ui, unit: &Unit, inlet: &Inlet) {
        let label = capitalised(&inlet.name);
        let (has_number, item) = (inlet.source.is_none(), inlet.list_item());
        row(ui, &label, |ui| {
            if inlet.role != Role::Setting {
                let none = if inlet.role == Role::Binding { "From profiles" } else { "A number" };
                let shown = if inlet.number.is_some() { "A number" } else { none };
                let room = |is_needed: bool, width: f32| if is_needed { width + space::S } else { 0.0 };
                let width =
                    ui.available_width() - room(has_number, NUMBER_WIDTH) - room(item.is_some(), space::CONTROL);
                let slots = self.values.controller.own_slots().map(|(_, name)| &**name);
                let sources: Vec<_> =
                    slots.filter(|name| unit.sort == Sort::Output || node_of(name) != unit.name).collect();
                let reads = format!("{label} reads");
                let current = inlet.source.as_deref().or((shown != none).then_some(shown));
                match NamePicker::new(&reads, current)
                    .allow_none(none)
                    .placeholder(none)
                    .width(width)
                    .show(ui, &sources)
                {
                    Some(Pick::None) => self.cx.apply(self.drawing.change("Disconnect", [inlet.unwire()])),
                    pick => pick.and_then(Pick::into_name).iter().for_each(|source| self.connect(source, unit, inlet)),
                }
            }
            if has_number {
                let field =
                    NumberField::new(&label, inlet.number.unwrap_or(inlet.resting)).step(0.05).width(NUMBER_WIDTH);
                follow_number(self.cx, self.drawing.document, inlet, field.show(ui));
            }
            if let Some(item) = item.filter(|_| inlet.role != Role::Weight)
                && ui.add(Button::icon(Icon::Close, &format!("Remove {}", inlet.name))).clicked()
            {
                self.form(item).remove();
            }
        });
    }

    fn connect(&self, source: &str, unit: &Unit, inlet: &Inlet) {
        let index =
            |sort, name: &str| self.drawing.units.iter().position(|unit| unit.sort == sort && unit.name == name);
        let ends = index(Sort::Node, node_of(source)).zip(index(unit.sort, &unit.name));
        let refusal = ends.and_then(|(from, to)| self.graph.shown(self.values).refusal(from, to));
        self.cx.ask(Request::Apply(refusal.map_or_else(|| Ok(self.drawing.connect(source, inlet, None)), Err)));
    }

    fn mix(&self, ui: &mut Ui, unit: &Unit, form: &Form<'_>) {
        for (index, part) in unit.parts.iter().enumerate() {
            let label = format!("Part {}", index + 1);
            row(ui, &label, |ui| {
                let width = ui.available_width() - space::CONTROL - space::S;
                if let Some(name) =
                    TextField::new(&label, part).width(width).show(ui).filter(|name| name.trim() != part)
                {
                    self.cx.ask(Request::Apply(self.drawing.rename_part(unit, index, name.trim())));
                }
                let reason = (unit.parts.len() == 1).then_some("A mix needs at least one part.");
                if ui.add(Button::icon(Icon::Close, &format!("Remove {part}")).disabled(reason)).clicked() {
                    self.cx.apply(self.drawing.remove_part(unit, index));
                }
            });
        }
        form.at("parts").problems_within(ui);
        if ui.add(Button::link("Add a part").with_icon(Icon::Plus)).clicked() {
            form.at("parts").push(json!(free_name("part 1", |name| unit.parts.iter().any(|part| part == name))));
        }
        form.pair(ui, "every", "Changes every", [3.0, 8.0], ["Least seconds", "Most seconds"], "s");
    }

    fn curve(&self, ui: &mut Ui, unit: &Unit, list: &Form<'_>) {
        let point = |item: &Node| [0, 1].map(|axis| item.items().get(axis).and_then(Node::number).unwrap_or_default());
        let points: Vec<_> = list.items().iter().map(point).collect();
        let fed =
            unit.inlets.first().and_then(|of| of.source.as_ref().map_or(of.number, |source| self.value_of(source)));
        match curve_editor(ui, "Curve", &points, fed.zip(self.value_of(&unit.name)).map(Into::into)) {
            Some(CurveEdit::Dragging(index, point)) => {
                list.nth(index).follow(Some(Edit::Changed(0.0)), |_| pair(point))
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
    numbers.into_iter().map(json::number).collect()
}

/// The points and one more, from left to right.
fn with_point(points: &[[f64; 2]], point: [f64; 2]) -> Value {
    let mut points = [points, &[point]].concat();
    points.sort_by(|a, b| a[0].total_cmp(&b[0]));
    points.into_iter().map(pair).collect()
}
