//! The machine editor: a canvas with heat, its inspector, and the heat grid.

mod graph;
pub mod grid;
mod heat;
mod inspector;
mod outlook;

use egui::{Context, Ui};
use graph::{MachineGraph, shape_of};
pub use heat::Heat;
use mien_model::unstable::format::Kind;
use mien_model::unstable::ids::Name;
use mien_model::unstable::json::Pointer;
use mien_model::unstable::layout;
use mien_model::unstable::part::Part;
use mien_model::unstable::program::Space;
use mien_model::unstable::project::Document;
use mien_widgets::Icon;
use mien_widgets::canvas::{self, Action, EdgeEnd, Item, MachineAction};
use mien_widgets::controls::{Button, segmented, short_hint};

use super::board::{Board, Drawn};
use super::command::{CanvasCommand, Command};
use super::{Cx, Request};
use crate::editor::machine::{Drawing, Sort};
use crate::editor::sheet::Sheet;

#[derive(Default)]
pub struct MachineEditor {
    pub board: Board<Sort>,
    graph: MachineGraph,
}

impl Drawn for Sort {
    const KIND: Kind = Kind::Machine;
    const HAS_NAMED_EDGES: bool = true;

    fn item(self, id: u64) -> Item {
        match self {
            Self::State => Item::Node(id),
            Self::Transition => Item::Edge(id),
            Self::Note => Item::Note(id),
        }
    }

    fn space(self, machine: &str) -> Option<Space> {
        match self {
            Self::State => Some(Space::State(machine.into())),
            Self::Transition => Some(Space::Transition(machine.into())),
            Self::Note => None,
        }
    }
}

impl MachineEditor {
    pub fn show(&mut self, ui: &mut Ui, cx: Cx<'_>, document: &Document, heat: &mut Heat) {
        self.board.toolbar(ui, cx, |ui| {
            let tune = Button::secondary("Tune").with_icon(Icon::Targets);
            if ui.add(tune.tooltip("Say what should happen to whom, and let Mien find the weights")).clicked() {
                cx.ask(Request::Command(Command::Tune));
            }
            if ui.add(Button::secondary("Analysis").with_icon(Icon::Chart)).clicked() {
                cx.ask(Request::Command(Command::Analyse(None)));
            }
            if let Some(index) = segmented(ui, &["Chance", "Flow", "Observed"], *heat as usize) {
                *heat = Heat::ALL[index];
            }
            short_hint(ui, &self.graph.legend(cx, *heat));
        });
        self.graph.update(ui.ctx(), cx, document, &mut self.board.ids, *heat);
        self.graph.mark_breakpoints(cx.marked, document.name());
        let actions = canvas::show(ui, &mut self.board.canvas, self.graph.shown());
        if let Some(drawing) = self.graph.drawing(cx, document, &mut self.board.ids) {
            for action in actions {
                match action {
                    Action::Own(action) => self.act(action, cx, &drawing),
                    common => self.board.act(common, cx, &drawing),
                }
            }
        }
        self.board.context_menu(ui, cx);
    }

    fn act(&mut self, action: MachineAction, cx: Cx<'_>, drawing: &Drawing<'_>) {
        let state = |id: u64| self.board.ids.part(Item::Node(id)).map(|(_, name)| name.clone());
        match action {
            MachineAction::AddState { name, pos, is_end, from } => {
                cx.apply(drawing.add_state(&name, pos.into(), is_end, from.and_then(state).as_deref()));
                self.board.select([(Sort::State, name)]);
            }
            MachineAction::Connect { from, to } => {
                let Some((from, to)) = state(from).zip(state(to)) else { return };
                let (change, transition) = drawing.connect(&from, &to);
                cx.apply(change);
                self.board.select([transition]);
            }
            MachineAction::Reconnect { edge, end, node } => {
                let Some((transition, state)) = self.board.ids.part(Item::Edge(edge)).zip(state(node)) else { return };
                let key = if end == EdgeEnd::From { "from" } else { "to" };
                cx.apply(drawing.set("Reconnect", transition, key, &state));
            }
        }
    }

    pub fn run(
        &mut self,
        ctx: &Context,
        command: CanvasCommand,
        cx: Cx<'_>,
        document: &Document,
        clipboard: &mut String,
    ) {
        let Some(drawing) = self.graph.drawing(cx, document, &mut self.board.ids) else { return };
        self.board.run(ctx, command, cx, &drawing, clipboard, || {
            let (widths, links, start) = shape_of(drawing.machine);
            layout::arrange(&widths, &links, start)
        });
    }

    pub fn selected_part(&self, machine: &Name) -> Option<Part> {
        let ((sort, name), machine) = (self.board.sole_part()?, machine.clone());
        match sort {
            Sort::State => Some(Part::State { machine, name: name.as_str().into() }),
            Sort::Transition => Some(Part::Transition { machine, name: name.as_str().into() }),
            Sort::Note => None,
        }
    }

    /// Problems can lead to a transition that the canvas cannot draw, because one of its ends is unknown.
    pub fn reveal(&mut self, pointer: &Pointer) {
        self.board.reveal(pointer);
        self.board.stray = Sort::part_at(pointer);
    }
}
