//! The controller editor: nodes and wires with live values, and their inspector.

mod fields;
mod graph;
mod inspector;
mod multiple;
mod offers;
mod parameter;
mod values;

use egui::{Context, Ui};
use graph::ControllerGraph;
use mien_editor::controller::{ControllerDocument, ControllerPart, ControllerPartKind, Inlet, NewUnitWiring};
use mien_editor::graph_document::{GraphDocument, PartKind};
use mien_program::defs::Namespace;
use mien_program::defs::controller::Controller;
use mien_program::files::format::Kind;
use mien_program::files::project::Document;
use mien_widgets::canvas::circuit::{self, CircuitAction};
use mien_widgets::canvas::{CanvasAction, CanvasItem, EdgeEnd, PortRef, RouteEdit};
use mien_widgets::controls::{NumberEdit, short_hint};
use values::LiveSlots;

use super::forms::JsonForm;
use super::graph::{CanvasPartKind, GraphEditor};
use crate::window::context::command::CanvasCommand;
use crate::window::context::{Cx, Request};

#[derive(Default)]
pub struct ControllerEditor {
    pub graph_editor: GraphEditor<ControllerPartKind>,
    graph: ControllerGraph,
    live_slots: LiveSlots,
}

impl CanvasPartKind for ControllerPartKind {
    const KIND: Kind = Kind::Controller;
    const HAS_NAMED_EDGES: bool = false;

    fn item(self, id: u64) -> CanvasItem {
        match self {
            Self::Node | Self::Output | Self::Group => CanvasItem::Node(id),
            Self::Wire => CanvasItem::Edge(id),
            Self::Note => CanvasItem::Note(id),
        }
    }

    fn space(self, controller: &str) -> Option<Namespace> {
        (self == Self::Node).then(|| Namespace::Node(controller.into()))
    }
}

impl ControllerEditor {
    /// Rebuilds the cards if the project has changed, and returns the draft controller.
    fn refresh_if_stale<'a>(&mut self, cx: Cx<'a>, document: &Document) -> Option<&'a Controller> {
        let controller = cx.draft().controllers.get(document.name())?;
        if self.graph_editor.ids.refresh_if_stale(cx, document) {
            self.graph.rebuild(cx, document, controller, &mut self.graph_editor.ids);
        }
        Some(controller)
    }

    pub fn show(&mut self, ui: &mut Ui, cx: Cx<'_>, document: &Document) {
        let Some(controller) = self.refresh_if_stale(cx, document) else { return };
        let values = self.live_slots.values(cx, document, controller);
        self.graph_editor.toolbar(ui, cx, |ui| _ = short_hint(ui, &values.origin(cx, document)));
        for action in circuit::show(ui, &mut self.graph_editor.canvas, self.graph.shown(&values)) {
            let graph_doc = self.graph.graph_doc(cx, document);
            match action {
                CanvasAction::Own(action) => _ = self.act(action, cx, document),
                CanvasAction::Rename { item, text }
                    if let Some(part @ (ControllerPartKind::Output, _)) = self.graph_editor.ids.part(item) =>
                {
                    let renamed = rename_output(cx, graph_doc, part, &text);
                    renamed.into_iter().for_each(|part| self.graph_editor.select([part]));
                }
                CanvasAction::Rename { item, text }
                    if let Some((ControllerPartKind::Group, name)) = self.graph_editor.ids.part(item) =>
                {
                    let renamed = rename_group(cx, graph_doc, name, &text);
                    renamed.into_iter().for_each(|part| self.graph_editor.select([part]));
                }
                common => self.graph_editor.act(common, cx, &graph_doc),
            }
        }
        let graph = &self.graph;
        self.graph_editor.context_menu(ui, cx, |_, id| match graph.is_grouped(id) {
            true => &[CanvasCommand::Group, CanvasCommand::Ungroup],
            false => &[CanvasCommand::Group],
        });
    }

    pub fn refusal(&self, command: CanvasCommand) -> Option<&'static str> {
        let selection = self.graph_editor.canvas.selection.iter();
        let nodes: Vec<_> =
            selection.filter_map(|item| if let CanvasItem::Node(id) = item { Some(*id) } else { None }).collect();
        self.graph_editor.refusal(command).or_else(|| match command {
            CanvasCommand::Group if nodes.is_empty() => Some("Select the nodes to group first."),
            CanvasCommand::Ungroup if !nodes.iter().any(|&id| self.graph.is_grouped(id)) => {
                Some("Select a group, or a node in one, first.")
            }
            _ => None,
        })
    }

    /// Returns `None` if the action refers to something that no longer exists.
    fn act(&mut self, action: CircuitAction, cx: Cx<'_>, document: &Document) -> Option<()> {
        let (graph, graph_doc) = (&self.graph, self.graph.graph_doc(cx, document));
        let unit = |id: u64| graph.index_of(id).map(|index| &graph.units[index]);
        let source = |socket: PortRef| unit(socket.node)?.sources().nth(socket.port);
        let inlet = |socket: PortRef| unit(socket.node)?.inlets.get(socket.port);
        match action {
            CircuitAction::Add { offer, pos, wired } => {
                let wiring = match wired {
                    Some((socket, EdgeEnd::From)) => Some(NewUnitWiring::Reads(&source(socket)?)),
                    Some((socket, EdgeEnd::To)) => Some(NewUnitWiring::Feeds(inlet(socket)?)),
                    None => None,
                };
                let added = graph_doc.add(graph.new_units.get(offer)?, pos.into(), wiring);
                self.graph_editor.select(added.iter().map(|(_, part)| part.clone()));
                cx.ask(Request::Apply(added.map(|(change, _)| change)));
            }
            CircuitAction::Connect { from, to, moved } => {
                let moved = moved.and_then(|id| self.graph_editor.ids.part(CanvasItem::Edge(id)));
                cx.apply(graph_doc.connect(&source(from)?, inlet(to)?, moved));
                self.graph_editor.select([unit(to.node)?.part()]);
            }
            CircuitAction::Disconnect(id) => {
                self.graph_editor.canvas.select(CanvasItem::Edge(id));
                self.graph_editor.delete(cx, &graph_doc);
            }
            CircuitAction::Bend(id, edit) => {
                let wire = self.graph_editor.ids.part(CanvasItem::Edge(id));
                match edit {
                    RouteEdit::Dragged(by) => cx.ask(Request::Preview(graph_doc.bend(wire?, Some(by.into()))?)),
                    RouteEdit::Dropped(by) => cx.apply(graph_doc.bend(wire?, Some(by.into()))?),
                    RouteEdit::Cancelled => cx.ask(Request::AbortGesture),
                }
            }
            CircuitAction::Number(socket, edit) => follow_number(cx, document, inlet(socket)?, Some(edit)),
            CircuitAction::Open(id) => {
                let inner =
                    graph_doc.node(&ControllerPartKind::Node.pointer(&unit(id)?.name))?.get("controller")?.text()?;
                cx.open(cx.editor.project().find(Kind::Controller, inner)?.path());
            }
        }
        Some(())
    }

    pub fn run(
        &mut self,
        ctx: &Context,
        command: CanvasCommand,
        cx: Cx<'_>,
        document: &Document,
        clipboard: &mut String,
    ) {
        if self.refresh_if_stale(cx, document).is_none() {
            return;
        }
        let (editor, graph_doc) = (&mut self.graph_editor, self.graph.graph_doc(cx, document));
        match command {
            CanvasCommand::Group => {
                let Some((change, group)) = graph_doc.group(&editor.selected()) else { return };
                cx.apply(change);
                editor.canvas.begin_rename(editor.ids.item(group));
            }
            CanvasCommand::Ungroup => {
                let (change, members) = graph_doc.ungroup(&editor.selected());
                cx.apply(change);
                editor.select(members);
            }
            _ => editor.run(ctx, command, cx, &graph_doc, clipboard, || self.graph.arranged()),
        }
    }
}

/// Returns the group under its new name, unless that was refused.
fn rename_group(cx: Cx<'_>, graph_doc: ControllerDocument<'_>, old: &str, name: &str) -> Option<ControllerPart> {
    let change = graph_doc.rename_group(old, name.trim());
    let renamed = change.is_ok().then(|| (ControllerPartKind::Group, name.trim().to_owned()));
    cx.ask(Request::Apply(change));
    renamed
}

fn follow_number(cx: Cx<'_>, document: &Document, inlet: &Inlet, edit: Option<NumberEdit>) {
    JsonForm::new(cx, document, inlet.pointer.clone()).follow(edit, |number| inlet.clamped(number));
}

/// Returns the output under its new name, unless that was refused.
fn rename_output(
    cx: Cx<'_>,
    graph_doc: ControllerDocument<'_>,
    output: &ControllerPart,
    name: &str,
) -> Option<ControllerPart> {
    let change = graph_doc.rename_output(graph_doc.unit(output)?, name.trim());
    let renamed = change.is_ok().then(|| (ControllerPartKind::Output, name.trim().to_owned()));
    cx.ask(Request::Apply(change));
    renamed
}
