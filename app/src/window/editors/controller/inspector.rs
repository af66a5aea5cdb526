//! The inspector for a controller, and for whatever is selected on its canvas.

use egui::Ui;
use mien_base::ids::Id;
use mien_base::time::seconds;
use mien_editor::controller::{ControllerDocument, ControllerPart, ControllerPartKind, ControllerUnit, NodeType};
use mien_editor::graph_document::PartKind;
use mien_json::Pointer;
use mien_json::diagnostic::capitalised;
use mien_program::files::project::Document;
use mien_widgets::canvas::circuit::SignalReadings;
use mien_widgets::charts::Series;
use mien_widgets::controls::{Button, NamePicker, Pick, heading, hint, row, section};

use super::graph::{ControllerGraph, color};
use super::offers::free_channels;
use super::values::NodeValues;
use super::{ControllerEditor, rename_output};
use crate::window::context::command::{CanvasCommand, WindowCommand};
use crate::window::context::{Cx, Request};
use crate::window::editors::forms::JsonForm;
use crate::window::editors::graph::{CanvasPartKind, name_field};
use crate::window::shared::display;
use crate::window::shared::ui_helpers::plot_all;

const HISTORY_S: f64 = 10.0;
const PLOT_HEIGHT: f32 = 110.0;
/// More lines than this in one plot cannot be told apart.
const MAX_PLOTTED: usize = 8;

/// The inspector's view of a controller, with the selected character's values.
#[derive(Clone, Copy)]
pub(super) struct ControllerInspector<'a> {
    pub cx: Cx<'a>,
    pub graph_doc: ControllerDocument<'a>,
    pub graph: &'a ControllerGraph,
    pub values: &'a NodeValues<'a>,
}

impl ControllerEditor {
    pub fn inspect(&mut self, ui: &mut Ui, cx: Cx<'_>, document: &Document) {
        let Some(controller) = self.refresh_if_stale(cx, document) else { return };
        let (values, graph_doc) =
            (self.live_slots.values(cx, document, controller), self.graph.graph_doc(cx, document));
        let inspector = ControllerInspector { cx, graph_doc, graph: &self.graph, values: &values };
        let mut renamed = None;
        self.graph_editor.inspect(ui, cx, document, |ui, parts| {
            match (parts, parts.first().and_then(|part| graph_doc.unit(part))) {
                ([_, _, ..], _) => inspector.multiple(ui, parts),
                ([wire @ (ControllerPartKind::Wire, _)], _) => inspector.wire(ui, wire),
                ([(ControllerPartKind::Group, name)], _) => renamed = inspector.group(ui, name),
                (_, Some(unit)) if unit.kind == ControllerPartKind::Output => renamed = inspector.output(ui, unit),
                (_, Some(unit)) => inspector.node(ui, unit),
                _ => inspector.whole(ui),
            }
        });
        renamed.into_iter().for_each(|part| self.graph_editor.select([part]));
    }
}

impl<'a> ControllerInspector<'a> {
    pub fn form(&self, pointer: Pointer) -> JsonForm<'a> {
        JsonForm::new(self.cx, self.graph_doc.document, pointer)
    }

    /// The value of a node or a part.
    pub fn value_of(&self, source: &str) -> Option<f64> {
        self.values.now(self.signal_of(source)?)
    }

    fn signal_of(&self, source: &str) -> Option<usize> {
        self.values.controller.slots.id(source).map(Id::index)
    }

    fn whole(&self, ui: &mut Ui) {
        let count = |kind| self.graph_doc.units.iter().filter(|unit| unit.kind == kind).count();
        let size = [
            display::counted(count(ControllerPartKind::Node), "node", "nodes"),
            display::counted(count(ControllerPartKind::Output), "output", "outputs"),
        ];
        heading(ui, self.graph_doc.document.name(), &size.join(", "));
        self.form(Pointer::default()).note(ui);
        if count(ControllerPartKind::Output) == 0 {
            hint(
                ui,
                "Nothing reaches the body yet. Drag from a node's right port to empty canvas, and choose an output.",
            );
        }
        if !self.values.is_live() {
            hint(ui, "To see live values, give this controller to a character, and select them on the stage.");
        }
        hint(
            ui,
            "Double-click the canvas to add a node, and drag between ports to wire it. Drag a number to change it.",
        );
    }

    fn node(&self, ui: &mut Ui, unit: &ControllerUnit) {
        let form = self.form(ControllerPartKind::Node.pointer(&unit.name));
        heading(ui, &unit.name, unit.node_type.map_or("", |node_type| node_type.word()));
        if let Some(node_type) = unit.node_type {
            hint(ui, &format!("{}.", capitalised(node_type.meaning())));
        }
        form.own_problems(ui);
        form.at("type").problems_within(ui);
        if let Some((name, space)) =
            name_field(ui, &unit.name).zip(ControllerPartKind::Node.space(self.graph_doc.document.name()))
        {
            self.cx.ask(Request::Rename(space.of(&unit.name), name));
        }
        self.type_picker(ui, unit);
        self.fields(ui, unit, &form);
        form.note(ui);
        self.history(ui, unit.sources(), color(unit.node_type));
    }

    fn type_picker(&self, ui: &mut Ui, unit: &ControllerUnit) {
        // A controller node needs a file to run, so it is added and not chosen here.
        let types = NodeType::ALL.into_iter().filter(|&(node_type, ..)| node_type != NodeType::Controller);
        let (words, current): (Vec<_>, _) =
            (types.clone().map(|(_, word, _)| word).collect(), unit.node_type.map(NodeType::word));
        let pick = row(ui, "Type", |ui| NamePicker::new("Type", current).show(ui, &words)).and_then(Pick::into_name);
        for (node_type, ..) in types.filter(|&(_, word, _)| pick.as_deref() == Some(word) && current != Some(word)) {
            self.cx.apply(self.graph_doc.retype(unit, node_type));
        }
    }

    /// Returns the output's new name, if it was given another channel.
    fn output(&self, ui: &mut Ui, unit: &ControllerUnit) -> Option<ControllerPart> {
        heading(ui, &unit.name, "output");
        let channels: Vec<_> = free_channels(self.cx.draft(), self.values.controller).collect();
        let pick =
            row(ui, "Channel", |ui| NamePicker::new("Channel", Some(&unit.name)).allow_new().show(ui, &channels));
        self.operands(ui, unit);
        self.history(ui, unit.inlets.iter().filter_map(|inlet| inlet.source.clone()), color(None));
        rename_output(self.cx, self.graph_doc, &unit.part(), &pick.and_then(Pick::into_name)?)
    }

    fn wire(&self, ui: &mut Ui, wire: &ControllerPart) {
        let Some((_, unit, index)) = self.graph_doc.wires().find(|(part, ..)| part == wire) else { return };
        let inlet = &unit.inlets[index];
        heading(ui, "Wire", &format!("{} → {}", inlet.source.as_deref().unwrap_or_default(), unit.name));
        self.operand(ui, unit, inlet);
        if self.graph_doc.is_bent(wire) && ui.add(Button::link("Reset the curve")).clicked() {
            self.graph_doc.bend(wire, None).into_iter().for_each(|change| self.cx.apply(change));
        }
        if ui.add(Button::link("Disconnect")).clicked() {
            self.cx.ask(Request::Command(WindowCommand::Canvas(CanvasCommand::Delete)));
        }
        self.history(ui, inlet.source.iter().cloned(), 0);
    }

    /// The last ten seconds of some nodes or parts.
    fn history(&self, ui: &mut Ui, sources: impl Iterator<Item = String>, first_color: usize) {
        let (now_s, step_s) = (seconds(self.cx.view.tick), HISTORY_S / self.values.capacity() as f64);
        let line = |source: String| {
            let (now, past) = (self.value_of(&source)?, self.values.past(self.signal_of(&source)?));
            let time_s = |index: usize| (now_s - (past.len() - index) as f64 * step_s).max(0.0);
            let points = past.iter().enumerate().map(|(index, &value)| [time_s(index), f64::from(value)]);
            Some((source, points.chain([[now_s, now]]).collect::<Vec<_>>()))
        };
        let lines: Vec<_> = sources.filter_map(line).take(MAX_PLOTTED).collect();
        let Some((_, points)) = lines.first() else { return };
        if !self.values.is_live() {
            let value = display::number(points[0][1]);
            hint(ui, &format!("It comes to {value}, worked out once with every parameter at its default."));
            return;
        }
        let series = lines.iter().zip(first_color..).map(|((source, points), color)| Series {
            name: source.split_once('.').map_or(source, |(_, part)| part),
            points,
            resting: None,
            color,
        });
        section(ui, "The last ten seconds");
        plot_all(ui, "History", &series.collect::<Vec<_>>(), PLOT_HEIGHT);
    }
}
