//! The inspector's fields for several nodes at once, and for a group.

use egui::Ui;
use mien_editor::controller::{ControllerPart, ControllerPartKind, ControllerUnit, Inlet};
use mien_editor::graph_document::PartKind;
use mien_json::diagnostic::capitalised;
use mien_widgets::controls::{NumberField, heading, hint, row, section};

use super::inspector::ControllerInspector;
use super::rename_group;
use crate::window::context::command::CanvasCommand;
use crate::window::editors::forms::MultiForm;
use crate::window::editors::graph::{command_link, name_field};
use crate::window::shared::display::counted;

impl ControllerInspector<'_> {
    pub(super) fn multiple(&self, ui: &mut Ui, parts: &[ControllerPart]) {
        let units: Vec<_> = parts.iter().filter_map(|part| self.graph_doc.unit(part)).collect();
        let Some(first) = units.first() else { return };
        section(ui, &counted(units.len(), "node", "nodes"));
        for name in first.inlets.iter().map(|inlet| &inlet.name) {
            if let Some(inlets) = units.iter().map(|unit| unwired(unit, name)).collect::<Option<Vec<_>>>() {
                self.shared_number(ui, &capitalised(name), &inlets);
            }
        }
        if units.iter().all(|unit| unit.kind == ControllerPartKind::Node) {
            let entries = units.iter().map(|unit| unit.kind.pointer(&unit.name));
            MultiForm::new(self.cx, self.graph_doc.document, entries).note(ui);
        }
        command_link(ui, self.cx, CanvasCommand::Group, "Group in a frame");
    }

    fn shared_number(&self, ui: &mut Ui, label: &str, inlets: &[&Inlet]) {
        let values: Vec<_> = inlets.iter().map(|inlet| inlet.number.unwrap_or(inlet.resting)).collect();
        let field = NumberField::new(label, values[0]).step(0.05).mixed(values.iter().any(|value| *value != values[0]));
        let form = MultiForm::new(self.cx, self.graph_doc.document, inlets.iter().map(|inlet| inlet.pointer.clone()));
        form.follow(label, row(ui, label, |ui| field.show(ui)), |index, number| inlets[index].clamped(number));
    }

    /// Returns the group under its new name, if it was given one.
    pub(super) fn group(&self, ui: &mut Ui, name: &str) -> Option<ControllerPart> {
        heading(ui, name, "group");
        let typed = name_field(ui, name);
        hint(ui, "Its nodes move, copy and delete with it. To add nodes, select them with the group and group again.");
        command_link(ui, self.cx, CanvasCommand::Ungroup, CanvasCommand::Ungroup.label());
        rename_group(self.cx, self.graph_doc, name, &typed?)
    }
}

fn unwired<'u>(unit: &'u ControllerUnit, name: &str) -> Option<&'u Inlet> {
    unit.inlets.iter().find(|inlet| inlet.name == name && inlet.source.is_none() && !inlet.is_spare())
}
