//! The controller editor: nodes and wires with live values, and their inspector.

mod fields;
mod graph;
mod inspector;
mod offers;
mod parameter;
mod values;

use egui::{Context, Ui};
use graph::ControllerGraph;
use mien_model::unstable::controller::Controller;
use mien_model::unstable::format::Kind;
use mien_model::unstable::program::Space;
use mien_model::unstable::project::Document;
use mien_widgets::canvas::circuit::{self, CircuitAction};
use mien_widgets::canvas::{Action, EdgeEnd, Item, Socket};
use mien_widgets::controls::{Edit, short_hint};
use values::Matching;

use super::board::{Board, Drawn};
use super::command::CanvasCommand;
use super::forms::Form;
use super::{Cx, Request};
use crate::editor::controller::{Drawing, Hookup, Inlet, Part, Sort};
use crate::editor::sheet::{PartSort, Sheet};

#[derive(Default)]
pub struct ControllerEditor {
    pub board: Board<Sort>,
    graph: ControllerGraph,
    matching: Matching,
}

impl Drawn for Sort {
    const KIND: Kind = Kind::Controller;
    const HAS_NAMED_EDGES: bool = false;

    fn item(self, id: u64) -> Item {
        match self {
            Self::Node | Self::Output => Item::Node(id),
            Self::Wire => Item::Edge(id),
            Self::Note => Item::Note(id),
        }
    }

    fn space(self, controller: &str) -> Option<Space> {
        (self == Self::Node).then(|| Space::Node(controller.into()))
    }
}

impl ControllerEditor {
    /// Brings the cards up to date, and gives the draft that they stand for.
    fn catch_up<'a>(&mut self, cx: Cx<'a>, document: &Document) -> Option<&'a Controller> {
        let controller = cx.draft().controllers.get(document.name())?;
        if self.board.ids.catch_up(cx, document) {
            self.graph.rebuild(cx, document, controller, &mut self.board.ids);
        }
        Some(controller)
    }

    pub fn show(&mut self, ui: &mut Ui, cx: Cx<'_>, document: &Document) {
        let Some(controller) = self.catch_up(cx, document) else { return };
        let values = self.matching.values(cx, document, controller);
        self.board.toolbar(ui, cx, |ui| _ = short_hint(ui, &values.origin(cx, document)));
        for action in circuit::show(ui, &mut self.board.canvas, self.graph.shown(&values)) {
            let drawing = self.graph.drawing(cx, document);
            match action {
                Action::Own(action) => _ = self.act(action, cx, document),
                Action::Rename { item, text } if let Some(part @ (Sort::Output, _)) = self.board.ids.part(item) => {
                    let renamed = rename_output(cx, drawing, part, &text);
                    renamed.into_iter().for_each(|part| self.board.select([part]));
                }
                common => self.board.act(common, cx, &drawing),
            }
        }
        self.board.context_menu(ui, cx);
    }

    /// Gives nothing where the action names something that is gone.
    fn act(&mut self, action: CircuitAction, cx: Cx<'_>, document: &Document) -> Option<()> {
        let (graph, drawing) = (&self.graph, self.graph.drawing(cx, document));
        let unit = |id: u64| graph.index_of(id).map(|index| &graph.units[index]);
        let source = |socket: Socket| unit(socket.node)?.sources().nth(socket.port);
        let inlet = |socket: Socket| unit(socket.node)?.inlets.get(socket.port);
        match action {
            CircuitAction::Add { offer, pos, wired } => {
                let hookup = match wired {
                    Some((socket, EdgeEnd::From)) => Some(Hookup::Reads(&source(socket)?)),
                    Some((socket, EdgeEnd::To)) => Some(Hookup::Feeds(inlet(socket)?)),
                    None => None,
                };
                let added = drawing.add(graph.additions.get(offer)?, pos.into(), hookup);
                self.board.select(added.iter().map(|(_, part)| part.clone()));
                cx.ask(Request::Apply(added.map(|(change, _)| change)));
            }
            CircuitAction::Connect { from, to, moved } => {
                let moved = moved.and_then(|id| self.board.ids.part(Item::Edge(id)));
                cx.apply(drawing.connect(&source(from)?, inlet(to)?, moved));
                self.board.select([unit(to.node)?.part()]);
            }
            CircuitAction::Disconnect(id) => {
                self.board.canvas.select(Item::Edge(id));
                self.board.delete(cx, &drawing);
            }
            CircuitAction::Number(socket, edit) => follow_number(cx, document, inlet(socket)?, Some(edit)),
            CircuitAction::Open(id) => {
                let inner = drawing.node(&Sort::Node.pointer(&unit(id)?.name))?.get("controller")?.text()?;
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
        if self.catch_up(cx, document).is_some() {
            self.board
                .run(ctx, command, cx, &self.graph.drawing(cx, document), clipboard, || self.graph.flow().arrange());
        }
    }
}

fn follow_number(cx: Cx<'_>, document: &Document, inlet: &Inlet, edit: Option<Edit>) {
    Form::new(cx, document, inlet.pointer.clone()).follow(edit, |number| inlet.confined(number));
}

/// Gives the output under its new name, unless that was refused.
fn rename_output(cx: Cx<'_>, drawing: Drawing<'_>, output: &Part, name: &str) -> Option<Part> {
    let change = drawing.rename_output(drawing.unit(output)?, name.trim());
    let renamed = change.is_ok().then(|| (Sort::Output, name.trim().to_owned()));
    cx.ask(Request::Apply(change));
    renamed
}
