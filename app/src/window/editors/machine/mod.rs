//! The machine editor: a canvas with heat, its inspector, and the heat grid.

mod forecast;
mod graph;
pub mod grid;
mod heat;
mod inspector;

use egui::{Context, Ui};
use graph::{MachineGraph, shape_of};
pub use heat::HeatMode;
use mien_base::ids::Name;
use mien_editor::graph_document::GraphDocument;
use mien_editor::machine::{MachineDocument, MachinePartKind};
use mien_interop::layout;
use mien_json::Pointer;
use mien_program::defs::Namespace;
use mien_program::files::format::Kind;
use mien_program::files::project::Document;
use mien_replay::part::ProjectPart;
use mien_widgets::Icon;
use mien_widgets::canvas::{self, CanvasAction, CanvasItem, EdgeEnd, MachineAction};
use mien_widgets::controls::{Button, segmented, short_hint};

use super::graph::{CanvasPartKind, GraphEditor};
use crate::window::context::command::{CanvasCommand, WindowCommand};
use crate::window::context::{Cx, Request};

#[derive(Default)]
pub struct MachineEditor {
    pub graph_editor: GraphEditor<MachinePartKind>,
    graph: MachineGraph,
}

impl CanvasPartKind for MachinePartKind {
    const KIND: Kind = Kind::Machine;
    const HAS_NAMED_EDGES: bool = true;

    fn item(self, id: u64) -> CanvasItem {
        match self {
            Self::State => CanvasItem::Node(id),
            Self::Transition => CanvasItem::Edge(id),
            Self::Note => CanvasItem::Note(id),
        }
    }

    fn space(self, machine: &str) -> Option<Namespace> {
        match self {
            Self::State => Some(Namespace::State(machine.into())),
            Self::Transition => Some(Namespace::Transition(machine.into())),
            Self::Note => None,
        }
    }
}

impl MachineEditor {
    pub fn show(&mut self, ui: &mut Ui, cx: Cx<'_>, document: &Document, heat: &mut HeatMode) {
        self.graph_editor.toolbar(ui, cx, |ui| {
            let tune = Button::secondary("Tune").with_icon(Icon::Targets);
            if ui.add(tune.tooltip("Say what should happen to whom, and let Mien find the weights")).clicked() {
                cx.ask(Request::Command(WindowCommand::Tune));
            }
            if ui.add(Button::secondary("Analysis").with_icon(Icon::Chart)).clicked() {
                cx.ask(Request::Command(WindowCommand::Analyse(None)));
            }
            if let Some(index) = segmented(ui, &["Chance", "Flow", "Observed"], *heat as usize) {
                *heat = HeatMode::ALL[index];
            }
            short_hint(ui, &self.graph.legend(cx, *heat));
        });
        self.graph.update(ui.ctx(), cx, document, &mut self.graph_editor.ids, *heat);
        self.graph.mark_breakpoints(cx.marks, document.name());
        let actions = canvas::show(ui, &mut self.graph_editor.canvas, self.graph.shown());
        if let Some(graph_doc) = self.graph.graph_doc(cx, document, &mut self.graph_editor.ids) {
            for action in actions {
                match action {
                    CanvasAction::Own(action) => self.act(action, cx, &graph_doc),
                    common => self.graph_editor.act(common, cx, &graph_doc),
                }
            }
        }
        self.graph_editor.context_menu(ui, cx);
    }

    fn act(&mut self, action: MachineAction, cx: Cx<'_>, graph_doc: &MachineDocument<'_>) {
        let state = |id: u64| self.graph_editor.ids.part(CanvasItem::Node(id)).map(|(_, name)| name.clone());
        match action {
            MachineAction::AddState { name, pos, is_end, from } => {
                cx.apply(graph_doc.add_state(&name, pos.into(), is_end, from.and_then(state).as_deref()));
                self.graph_editor.select([(MachinePartKind::State, name)]);
            }
            MachineAction::Connect { from, to } => {
                let Some((from, to)) = state(from).zip(state(to)) else { return };
                let (change, transition) = graph_doc.connect(&from, &to);
                cx.apply(change);
                self.graph_editor.select([transition]);
            }
            MachineAction::Reconnect { edge, end, node } => {
                let Some((transition, state)) = self.graph_editor.ids.part(CanvasItem::Edge(edge)).zip(state(node))
                else {
                    return;
                };
                let key = if end == EdgeEnd::From { "from" } else { "to" };
                cx.apply(graph_doc.set("Reconnect", transition, key, &state));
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
        let Some(graph_doc) = self.graph.graph_doc(cx, document, &mut self.graph_editor.ids) else { return };
        self.graph_editor.run(ctx, command, cx, &graph_doc, clipboard, || {
            let (widths, links, start) = shape_of(graph_doc.machine);
            layout::arrange(&widths, &links, start)
        });
    }

    pub fn selected_part(&self, machine: &Name) -> Option<ProjectPart> {
        let ((kind, name), machine) = (self.graph_editor.sole_part()?, machine.clone());
        match kind {
            MachinePartKind::State => Some(ProjectPart::State { machine, name: name.as_str().into() }),
            MachinePartKind::Transition => Some(ProjectPart::Transition { machine, name: name.as_str().into() }),
            MachinePartKind::Note => None,
        }
    }

    /// Problems can lead to a transition that the canvas cannot draw, because one of its ends is unknown.
    pub fn reveal(&mut self, pointer: &Pointer) {
        self.graph_editor.reveal(pointer);
        self.graph_editor.undrawn_selection = MachinePartKind::part_at(pointer);
    }
}
