//! What the machine editor and the controller editor share: a canvas with its selection, toolbar, menu and commands.

mod commands;
mod ids;

use egui::{Align, Frame, Layout, Margin, Ui};
pub use ids::{Drawn, Ids, point};
use mien_model::unstable::format::Kind;
use mien_model::unstable::json::Pointer;
use mien_model::unstable::project::Document;
use mien_widgets::Icon;
use mien_widgets::canvas::{Action, CanvasState, Item};
use mien_widgets::controls::{Button, TextField, heading, hint, row, scrolling};
use mien_widgets::theme::space;

use crate::editor::sheet::{Parts, Sheet};
use crate::window::command::{CanvasCommand, Command};
use crate::window::debug::DebugCommand;
use crate::window::forms::Form;
use crate::window::{Cx, Request};

pub struct Board<S> {
    pub canvas: CanvasState,
    pub ids: Ids<S>,
    /// A part that counts as selected though the canvas cannot draw it.
    pub stray: Option<(S, String)>,
}

impl<S> Default for Board<S> {
    fn default() -> Self {
        Self { canvas: CanvasState::default(), ids: Ids::default(), stray: None }
    }
}

impl<S: Drawn> Board<S> {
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
                    cx.ask(Request::Command(Command::Canvas(command)));
                }
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.spacing_mut().item_spacing.x = space::S;
                right_side(ui);
            });
        };
        Frame::new().inner_margin(Margin::symmetric(space::S as i8, space::XS as i8)).show(ui, |ui| ui.horizontal(bar));
    }

    /// Carries out what any canvas can ask for.
    pub fn act<Own>(&mut self, action: Action<Own>, cx: Cx<'_>, sheet: &impl Sheet<Sort = S>) {
        match action {
            Action::Move(moves) => {
                let moves = moves.into_iter().filter_map(|(item, to)| Some((self.ids.part(item)?.clone(), to.into())));
                cx.apply(sheet.move_parts("Move", moves));
            }
            Action::AddNote { text, pos } => {
                let (change, note) = sheet.add_note(&text, pos.into());
                cx.apply(change);
                self.select([note]);
            }
            Action::Rename { item, text } => {
                let Some(part @ (sort, name)) = self.ids.part(item) else { return };
                match sort.space(sheet.document().name()) {
                    Some(space) => cx.ask(Request::Rename(space.of(name), text)),
                    None => cx.apply(sheet.set("Change a note", part, "text", &text)),
                }
            }
            Action::Own(_) => {}
        }
    }

    pub fn context_menu(&mut self, ui: &Ui, cx: Cx<'_>) {
        use CanvasCommand::*;
        let mut add_at = None;
        self.canvas.context_menu(ui, |ui, request| {
            ui.set_min_width(210.0);
            let commands: &[_] = match request.item {
                Some(Item::Edge(_)) if !S::HAS_NAMED_EDGES => &[Connect, Delete],
                Some(Item::Node(_) | Item::Edge(_)) => &[Rename, Connect, Cut, Copy, Duplicate, Delete],
                Some(Item::Note(_)) => &[Rename, Cut, Copy, Duplicate, Delete],
                None => &[Add, Paste, SelectAll, Arrange, Fit],
            };
            for &command in commands {
                match Command::Canvas(command).menu_entry(ui, command.label(), None) {
                    true if command == Add => add_at = Some(request.pos_in_canvas),
                    true => cx.ask(Request::Command(Command::Canvas(command))),
                    false => {}
                }
            }
            let debugging: &[_] = match (S::KIND, request.item) {
                (Kind::Machine, Some(Item::Node(_))) => &[DebugCommand::Breakpoint],
                (Kind::Machine, Some(Item::Edge(_))) => &[DebugCommand::Breakpoint, DebugCommand::WhyNot],
                (_, Some(Item::Node(_))) => &[DebugCommand::Watch],
                _ => return,
            };
            ui.separator();
            for command in debugging
                .iter()
                .copied()
                .map(Command::Debug)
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
        self.stray = None;
    }

    pub fn sole_part(&self) -> Option<&(S, String)> {
        self.ids.part(self.canvas.sole_selection()?)
    }

    pub fn selected(&self) -> Parts<S> {
        let drawn: Parts<_> = self.canvas.selection.iter().filter_map(|&item| self.ids.part(item)).cloned().collect();
        if drawn.is_empty() { self.stray.iter().cloned().collect() } else { drawn }
    }

    /// Selects the part at a place in the file, and brings it into view.
    pub fn reveal(&mut self, pointer: &Pointer) {
        self.select([]);
        if let Some(part) = S::part_at(pointer) {
            self.canvas.reveal(self.ids.item(part));
        }
    }

    /// The inspector. `fields` is for one selected part that is no note or, given none, for the whole file.
    pub fn inspect(
        &mut self,
        ui: &mut Ui,
        cx: Cx<'_>,
        document: &Document,
        fields: impl FnOnce(&mut Ui, Option<&(S, String)>),
    ) {
        let mut selected = self.selected();
        let exists = |sort: S, name: &str| document.root().is_some_and(|root| root.at(&sort.pointer(name)).is_some());
        selected.retain(|(sort, name)| !S::LISTED.contains(sort) || exists(*sort, name));
        if selected.len() > 1 {
            heading(ui, &format!("{} things selected", selected.len()), "");
            hint(ui, "Drag, copy, duplicate or delete them together. Select one to see its fields.");
            return;
        }
        let part = selected.pop_first();
        ui.push_id((document.path(), part.clone().map(|part| self.ids.item(part))), |ui| {
            scrolling(ui, |ui| match &part {
                Some((sort, name)) if *sort == S::NOTE => {
                    heading(ui, "Note", "");
                    Form::new(cx, document, sort.pointer(name)).paragraph(ui, "text", "Text");
                }
                part => fields(ui, part.as_ref()),
            })
        });
    }
}

/// Gives the new name when one is typed.
pub fn name_field(ui: &mut Ui, name: &str) -> Option<String> {
    row(ui, "Name", |ui| TextField::new("Name", name).show(ui))
}
