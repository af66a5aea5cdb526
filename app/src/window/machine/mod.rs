//! The machine editor: a canvas with heat, its inspector, and the heat grid.

mod commands;
mod graph;
pub mod grid;
mod heat;
mod inspector;

use std::collections::BTreeSet;

use egui::{Align, Frame, Layout, Margin, Ui};
use graph::MachineGraph;
pub use heat::Heat;
use mien_model::unstable::json::Pointer;
use mien_model::unstable::program::{Renames, Space};
use mien_model::unstable::project::Document;
use mien_widgets::Icon;
use mien_widgets::canvas::{self, Action, CanvasState, EdgeEnd, Item};
use mien_widgets::controls::{Button, segmented, short_hint};
use mien_widgets::theme::space;

use super::command::{CanvasCommand, Command};
use super::{Cx, Request};
use crate::editor::machine::{Drawing, Part, Sort};

#[derive(Default)]
pub struct MachineEditor {
    canvas: CanvasState,
    graph: MachineGraph,
    /// A transition that the canvas cannot draw, because one of its ends is unknown. Problems leads to it.
    stray: Option<Part>,
}

impl MachineEditor {
    pub fn show(&mut self, ui: &mut Ui, cx: Cx<'_>, document: &Document, heat: &mut Heat) {
        Frame::new()
            .inner_margin(Margin::symmetric(space::S as i8, space::XS as i8))
            .show(ui, |ui| self.toolbar(ui, cx, heat));
        self.graph.update(cx, document, *heat);
        let output = canvas::show(ui, &mut self.canvas, self.graph.shown());
        if let Some(drawing) = self.graph.drawing(cx, document) {
            output.actions.into_iter().for_each(|action| self.act(action, cx, &drawing));
        }
        self.context_menu(ui, cx);
    }

    fn toolbar(&mut self, ui: &mut Ui, cx: Cx<'_>, heat: &mut Heat) {
        ui.horizontal(|ui| {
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
                if let Some(index) = segmented(ui, &["Chance", "Observed"], usize::from(*heat == Heat::Observed)) {
                    *heat = [Heat::Chance, Heat::Observed][index];
                }
                let legend = match heat {
                    Heat::Chance => format!("Exact, for {} now", cx.subject.name),
                    Heat::Observed => "Everyone in this run, with 95% intervals".to_owned(),
                };
                short_hint(ui, &legend);
            });
        });
    }

    fn act(&mut self, action: Action, cx: Cx<'_>, drawing: &Drawing<'_>) {
        let state = |id: u64| self.graph.part(Item::Node(id)).map(|(_, name)| name.clone());
        match action {
            Action::Move(moves) => {
                let moves =
                    moves.into_iter().filter_map(|(item, to)| Some((self.graph.part(item)?.clone(), to.into())));
                cx.apply(drawing.move_parts("Move", moves));
            }
            Action::AddState { name, pos, is_end, from } => {
                cx.apply(drawing.add_state(&name, pos.into(), is_end, from.and_then(state).as_deref()));
                self.select([(Sort::State, name)]);
            }
            Action::AddNote { text, pos } => {
                let (change, note) = drawing.add_note(&text, pos.into());
                cx.apply(change);
                self.select([note]);
            }
            Action::Connect { from, to } => {
                let Some((from, to)) = state(from).zip(state(to)) else { return };
                let (change, transition) = drawing.connect(&from, &to);
                cx.apply(change);
                self.select([transition]);
            }
            Action::Reconnect { edge, end, node } => {
                let Some((transition, state)) = self.graph.part(Item::Edge(edge)).zip(state(node)) else { return };
                cx.apply(drawing.set(
                    "Reconnect",
                    transition,
                    if end == EdgeEnd::From { "from" } else { "to" },
                    &state,
                ));
            }
            Action::Rename { item, text } => match self.graph.part(item) {
                Some(note @ (Sort::Note, _)) => cx.apply(drawing.set("Change a note", note, "text", &text)),
                Some((sort, name)) => cx.ask(Request::Rename(space_of(*sort, drawing.document.name()).of(name), text)),
                None => {}
            },
        }
    }

    fn context_menu(&mut self, ui: &Ui, cx: Cx<'_>) {
        use CanvasCommand::*;
        let mut add_at = None;
        self.canvas.context_menu(ui, |ui, request| {
            ui.set_min_width(210.0);
            let commands: &[_] = match request.item {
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
        });
        if let Some(pos) = add_at {
            self.canvas.open_add_search_at(pos);
        }
    }

    fn select(&mut self, parts: impl IntoIterator<Item = Part>) {
        self.canvas.selection = parts.into_iter().map(|part| self.graph.item(part)).collect();
        self.stray = None;
    }

    fn selected(&self) -> BTreeSet<Part> {
        let drawn: BTreeSet<_> =
            self.canvas.selection.iter().filter_map(|&item| self.graph.part(item)).cloned().collect();
        if drawn.is_empty() { self.stray.iter().cloned().collect() } else { drawn }
    }

    /// Selects the part at a place in the file, and brings it into view.
    pub fn reveal(&mut self, pointer: &Pointer) {
        let sort =
            [Sort::State, Sort::Transition, Sort::Note].into_iter().find(|sort| pointer.key_at(0) == Some(sort.key()));
        self.select([]);
        if let Some(part) = sort.zip(pointer.key_at(1).map(str::to_owned)) {
            self.canvas.reveal(self.graph.item(part.clone()));
            self.stray = Some(part);
        }
    }

    pub fn follow(&mut self, renames: &Renames) {
        self.graph.follow(renames);
    }
}

fn space_of(sort: Sort, machine: &str) -> Space {
    if sort == Sort::State { Space::State(machine.into()) } else { Space::Transition(machine.into()) }
}
