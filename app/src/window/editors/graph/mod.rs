//! What the machine editor and the controller editor share: a canvas with its selection, toolbar, menu and commands.

mod commands;
mod ids;
mod state;

use egui::{Align, Frame, Layout, Margin, Ui};
pub use ids::{CanvasIds, CanvasPartKind, offset, point};
use mien_editor::graph_document::{GraphDocument, PartKind, PartSet};
use mien_json::Pointer;
use mien_program::files::format::Kind;
use mien_program::files::project::Document;
use mien_widgets::Icon;
use mien_widgets::canvas::{CanvasAction, CanvasItem, CanvasState};
use mien_widgets::controls::{Button, TextField, heading, hint, row, scrolling};
use mien_widgets::theme::space;

use super::forms::JsonForm;
use crate::window::context::command::{CanvasCommand, WindowCommand};
use crate::window::context::debug_command::DebugCommand;
use crate::window::context::{Cx, Request};

pub struct GraphEditor<S> {
    pub canvas: CanvasState,
    pub ids: CanvasIds<S>,
    /// A part that counts as selected though the canvas cannot draw it.
    pub undrawn_selection: Option<(S, String)>,
}

impl<S> Default for GraphEditor<S> {
    fn default() -> Self {
        Self { canvas: CanvasState::default(), ids: CanvasIds::default(), undrawn_selection: None }
    }
}

impl<S: CanvasPartKind> GraphEditor<S> {
    /// `right_side` adds its widgets from right to left.
    pub fn toolbar(&self, ui: &mut Ui, cx: Cx<'_>, right_side: impl FnOnce(&mut Ui)) {
        let bar = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = space::XS;
            for (icon, command) in [
                (Icon::Plus, CanvasCommand::Add),
                (Icon::AutoLayout, CanvasCommand::Arrange),
                (Icon::Fit, CanvasCommand::Fit),
                (Icon::Snap, CanvasCommand::SwitchSnap),
            ] {
                let is_on = command == CanvasCommand::SwitchSnap && self.canvas.snap;
                if ui.add(Button::icon(icon, command.label()).selected(is_on)).clicked() {
                    cx.ask(Request::Command(WindowCommand::Canvas(command)));
                }
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.spacing_mut().item_spacing.x = space::S;
                right_side(ui);
            });
        };
        Frame::new().inner_margin(Margin::symmetric(space::S as i8, space::XS as i8)).show(ui, |ui| ui.horizontal(bar));
    }

    /// Applies the actions common to every canvas: moving, renaming and adding notes.
    pub fn act<Own>(&mut self, action: CanvasAction<Own>, cx: Cx<'_>, graph_doc: &impl GraphDocument<Kind = S>) {
        match action {
            CanvasAction::Move(moves) => {
                let moves = moves.into_iter().filter_map(|(item, to)| Some((self.ids.part(item)?.clone(), to.into())));
                cx.apply(graph_doc.move_parts("Move", moves));
            }
            CanvasAction::AddNote { text, pos } => {
                let (change, note) = graph_doc.add_note(&text, pos.into());
                cx.apply(change);
                self.select([note]);
            }
            CanvasAction::Rename { item, text } => {
                let Some(part @ (kind, name)) = self.ids.part(item) else { return };
                match kind.space(graph_doc.document().name()) {
                    Some(space) => cx.ask(Request::Rename(space.of(name), text)),
                    None => cx.apply(graph_doc.set("Change a note", part, "text", &text)),
                }
            }
            CanvasAction::Own(_) => {}
        }
    }

    /// `more` gives further commands for a node, by its kind and id.
    pub fn context_menu(&mut self, ui: &Ui, cx: Cx<'_>, more: impl Fn(S, u64) -> &'static [CanvasCommand]) {
        use CanvasCommand::*;
        let mut add_at = None;
        self.canvas.context_menu(ui, |ui, request| {
            ui.set_min_width(210.0);
            let commands: &[_] = match request.item {
                Some(CanvasItem::Edge(_)) if !S::HAS_NAMED_EDGES => &[Connect, Delete],
                Some(CanvasItem::Node(_) | CanvasItem::Edge(_)) => &[Rename, Connect, Cut, Copy, Duplicate, Delete],
                Some(CanvasItem::Note(_)) => &[Rename, Cut, Copy, Duplicate, Delete],
                None => &[Add, Paste, SelectAll, Arrange, Fit],
            };
            let part = request.item.and_then(|item| self.ids.part(item));
            let more = match (part, request.item) {
                (Some((kind, _)), Some(CanvasItem::Node(id))) => more(*kind, id),
                _ => &[],
            };
            for &command in commands.iter().chain(more) {
                match WindowCommand::Canvas(command).menu_entry(ui, command.label(), None) {
                    true if command == Add => add_at = Some(request.pos_in_canvas),
                    true => cx.ask(Request::Command(WindowCommand::Canvas(command))),
                    false => {}
                }
            }
            let debugging: &[_] = match (S::KIND, request.item) {
                _ if part.is_some_and(|(kind, _)| !S::LISTED.contains(kind)) => return,
                (Kind::Machine, Some(CanvasItem::Node(_))) => &[DebugCommand::Breakpoint],
                (Kind::Machine, Some(CanvasItem::Edge(_))) => &[DebugCommand::Breakpoint, DebugCommand::WhyNot],
                (_, Some(CanvasItem::Node(_))) => &[DebugCommand::Watch],
                _ => return,
            };
            ui.separator();
            for command in debugging
                .iter()
                .copied()
                .map(WindowCommand::Debug)
                .filter(|command| command.menu_entry(ui, &command.label(), None))
            {
                cx.ask(Request::Command(command));
            }
        });
        if let Some(pos) = add_at {
            self.canvas.open_add_search_at(pos);
        }
    }

    pub fn select(&mut self, parts: impl IntoIterator<Item = (S, String)>) {
        self.canvas.selection = parts.into_iter().map(|part| self.ids.item(part)).collect();
        self.undrawn_selection = None;
    }

    pub fn sole_part(&self) -> Option<&(S, String)> {
        self.ids.part(self.canvas.sole_selection()?)
    }

    pub fn selected(&self) -> PartSet<S> {
        let drawn: PartSet<_> = self.canvas.selection.iter().filter_map(|&item| self.ids.part(item)).cloned().collect();
        if drawn.is_empty() { self.undrawn_selection.iter().cloned().collect() } else { drawn }
    }

    /// Selects the part at a place in the file, and brings it into view.
    pub fn reveal(&mut self, pointer: &Pointer) {
        self.select([]);
        if let Some(part) = S::part_at(pointer) {
            self.canvas.reveal(self.ids.item(part));
        }
    }

    /// Shows the inspector. `fields` gets the selected parts, unless that is one note. With none, it is for the file.
    pub fn inspect(
        &mut self,
        ui: &mut Ui,
        cx: Cx<'_>,
        document: &Document,
        fields: impl FnOnce(&mut Ui, &[(S, String)]),
    ) {
        let mut selected = self.selected();
        let exists = |kind: S, name: &str| document.root().is_some_and(|root| root.at(&kind.pointer(name)).is_some());
        selected.retain(|(kind, name)| !S::LISTED.contains(kind) || exists(*kind, name));
        let parts = Vec::from_iter(selected);
        let items: Vec<_> = parts.iter().map(|part| self.ids.item(part.clone())).collect();
        ui.push_id((document.path(), items), |ui| {
            scrolling(ui, |ui| match &parts[..] {
                [(kind, name)] if *kind == S::NOTE => {
                    heading(ui, "Note", "");
                    JsonForm::new(cx, document, kind.pointer(name)).paragraph(ui, "text", "Text");
                }
                [] | [_] => fields(ui, &parts),
                _ => {
                    heading(ui, &format!("{} things selected", parts.len()), "");
                    hint(ui, "A change to a field sets it for all of them.");
                    fields(ui, &parts);
                }
            })
        });
    }
}

/// The names of the parts of one kind.
pub fn names_of<S: PartKind>(parts: &[(S, String)], kind: S) -> Vec<&str> {
    parts.iter().filter(|part| part.0 == kind).map(|(_, name)| name.as_str()).collect()
}

pub fn command_link(ui: &mut Ui, cx: Cx<'_>, command: CanvasCommand, label: &str) {
    if ui.add(Button::link(label)).clicked() {
        cx.ask(Request::Command(WindowCommand::Canvas(command)));
    }
}

/// Returns the new name when one is typed.
pub fn name_field(ui: &mut Ui, name: &str) -> Option<String> {
    row(ui, "Name", |ui| TextField::new("Name", name).show(ui))
}
