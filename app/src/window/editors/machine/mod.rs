//! The machine editor: a canvas with heat, its inspector, and the heat grid.

mod chances;
mod forecast;
mod graph;
pub mod grid;
mod heat;
mod inspector;
mod labels;
mod multiple;
mod placement;
mod transition;

use egui::{Context, Ui};
use graph::MachineGraph;
pub use heat::HeatMode;
use mien_base::ids::Name;
use mien_editor::machine::{ANYWHERE, MachineDocument, MachinePartKind};
use mien_json::Pointer;
use mien_program::defs::Namespace;
use mien_program::files::format::Kind;
use mien_program::files::project::Document;
use mien_replay::part::ProjectPart;
use mien_widgets::Icon;
use mien_widgets::canvas::{self, CanvasAction, CanvasItem, EdgeEnd, MachineAction, RouteEdit, RoutePart};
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
            Self::State | Self::Anywhere => CanvasItem::Node(id),
            Self::Transition => CanvasItem::Edge(id),
            Self::Note => CanvasItem::Note(id),
        }
    }

    fn space(self, machine: &str) -> Option<Namespace> {
        match self {
            Self::State => Some(Namespace::State(machine.into())),
            Self::Transition => Some(Namespace::Transition(machine.into())),
            Self::Note | Self::Anywhere => None,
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
        if let Some(item) = self.graph_editor.canvas.sole_selection().filter(|&item| self.graph.uncover(item)) {
            self.graph_editor.canvas.reveal(item);
        }
        let actions = canvas::show(ui, &mut self.graph_editor.canvas, self.graph.shown());
        if let Some(graph_doc) = self.graph.graph_doc(cx, document, &mut self.graph_editor.ids) {
            for action in actions {
                match action {
                    CanvasAction::Own(action) => self.act(action, cx, &graph_doc),
                    CanvasAction::Rename { item, .. } if self.is_marker(item) => {}
                    common => self.graph_editor.act(common, cx, &graph_doc),
                }
            }
        }
        let graph = &self.graph;
        self.graph_editor.context_menu(ui, cx, |part, id| match part {
            MachinePartKind::State if graph.is_parent(id) => {
                &[CanvasCommand::Group, CanvasCommand::Ungroup, CanvasCommand::Fold]
            }
            MachinePartKind::State => &[CanvasCommand::Group],
            _ => &[],
        });
    }

    fn is_marker(&self, item: CanvasItem) -> bool {
        self.graph_editor.ids.part(item).is_some_and(|(kind, _)| *kind == MachinePartKind::Anywhere)
    }

    /// The id of the selected parent, if nothing else is selected.
    fn selected_parent(&self) -> Option<u64> {
        let CanvasItem::Node(id) = self.graph_editor.canvas.sole_selection()? else { return None };
        self.graph.is_parent(id).then_some(id)
    }

    pub fn refusal(&self, command: CanvasCommand) -> Option<&'static str> {
        let has_state = || self.graph_editor.selected().iter().any(|(kind, _)| *kind == MachinePartKind::State);
        self.graph_editor.refusal(command).or_else(|| match command {
            CanvasCommand::Rename if self.graph_editor.canvas.selection.iter().any(|&item| self.is_marker(item)) => {
                Some("This marker has no name to change.")
            }
            CanvasCommand::Group if !has_state() => Some("Select the states to group first."),
            CanvasCommand::Ungroup | CanvasCommand::Fold if self.selected_parent().is_none() => {
                Some("Select one state that has others within it first.")
            }
            _ => None,
        })
    }

    fn act(&mut self, action: MachineAction, cx: Cx<'_>, graph_doc: &MachineDocument<'_>) {
        let ids = &self.graph_editor.ids;
        let node = |id: u64| ids.part(CanvasItem::Node(id));
        match action {
            MachineAction::AddState { name, pos, is_end, from, parent } => {
                let parent = parent.and_then(node).map(|(_, name)| name.as_str());
                cx.apply(graph_doc.add_state(&name, pos.into(), is_end, from.and_then(node), parent));
                self.graph_editor.select([(MachinePartKind::State, name)]);
            }
            MachineAction::AddAnywhere { pos } => {
                cx.apply(graph_doc.add_anywhere(pos.into()));
                self.graph_editor.select([(MachinePartKind::Anywhere, ANYWHERE.to_owned())]);
            }
            MachineAction::SwitchFold(id) => self.graph.switch_fold(id),
            MachineAction::Route { edge, part, edit } => {
                let Some((_, transition)) = ids.part(CanvasItem::Edge(edge)) else { return };
                let change = |offset: egui::Vec2| match part {
                    RoutePart::Bend => graph_doc.bend(transition, offset.into()),
                    RoutePart::Label => graph_doc.move_label(transition, offset.into()),
                };
                match edit {
                    RouteEdit::Dragged(offset) => cx.ask(Request::Preview(change(offset))),
                    RouteEdit::Dropped(offset) => cx.apply(change(offset)),
                    RouteEdit::Cancelled => cx.ask(Request::AbortGesture),
                }
            }
            MachineAction::Connect { from, to } => {
                let Some((from, (_, to))) = node(from).zip(node(to)) else { return };
                let (change, transition) = graph_doc.connect(from, to);
                cx.apply(change);
                self.graph_editor.select([transition]);
            }
            MachineAction::Reconnect { edge, end, node: id } => {
                let Some(((_, transition), (kind, state))) = ids.part(CanvasItem::Edge(edge)).zip(node(id)) else {
                    return;
                };
                cx.apply(match end {
                    EdgeEnd::From => {
                        graph_doc.set_sources(&[transition], (*kind == MachinePartKind::State).then_some(state))
                    }
                    EdgeEnd::To => graph_doc.set_destination(transition, state),
                });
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
        let (parent, editor) = (self.selected_parent(), &mut self.graph_editor);
        match command {
            CanvasCommand::Group => {
                let Some((change, parent)) = graph_doc.group(&editor.selected()) else { return };
                cx.apply(change);
                editor.canvas.begin_rename(editor.ids.item(parent));
            }
            CanvasCommand::Ungroup => {
                let Some((change, members)) = editor.sole_part().and_then(|(_, name)| graph_doc.ungroup(name)) else {
                    return;
                };
                cx.apply(change);
                editor.select(members);
            }
            CanvasCommand::Fold => parent.into_iter().for_each(|id| self.graph.switch_fold(id)),
            _ => editor.run(ctx, command, cx, &graph_doc, clipboard, || placement::arranged(graph_doc.machine)),
        }
    }

    pub fn selected_part(&self, machine: &Name) -> Option<ProjectPart> {
        let ((kind, name), machine) = (self.graph_editor.sole_part()?, machine.clone());
        match kind {
            MachinePartKind::State => Some(ProjectPart::State { machine, name: name.as_str().into() }),
            MachinePartKind::Transition => Some(ProjectPart::Transition { machine, name: name.as_str().into() }),
            MachinePartKind::Note | MachinePartKind::Anywhere => None,
        }
    }

    /// Problems can lead to a transition that the canvas cannot draw, because one of its ends is unknown.
    pub fn reveal(&mut self, pointer: &Pointer) {
        self.graph_editor.reveal(pointer);
        self.graph_editor.undrawn_selection = MachinePartKind::part_at(pointer);
    }
}
