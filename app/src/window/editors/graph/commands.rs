use egui::{Context, ViewportCommand};
use mien_editor::graph_document::GraphDocument;
use mien_widgets::canvas::{CanvasItem, snap};

use super::{CanvasPartKind, GraphEditor};
use crate::window::context::command::CanvasCommand::{self, *};
use crate::window::context::{Cx, Request};

const ZOOM_STEP: f32 = 1.25;

impl<S: CanvasPartKind> GraphEditor<S> {
    pub fn refusal(&self, command: CanvasCommand) -> Option<&'static str> {
        let is_edge = |item: &CanvasItem| matches!(item, CanvasItem::Edge(_));
        match command {
            Cut | Copy | Paste | Duplicate | Delete | Arrange | Group | Ungroup | Fold if self.canvas.is_busy() => {
                Some("Finish what you are doing on the canvas first.")
            }
            Cut | Copy | Duplicate | Delete if self.selected().is_empty() => {
                Some("Select something on the canvas first.")
            }
            Rename | Connect if self.canvas.sole_selection().is_none() => Some("Select one thing on the canvas first."),
            Rename | Cut | Copy | Duplicate if !S::HAS_NAMED_EDGES && self.canvas.selection.iter().all(is_edge) => {
                Some("A wire belongs to its nodes. Select a node first.")
            }
            _ => None,
        }
    }

    /// Runs a canvas command. `arranged` computes a new centre for each node, in the order of `places`.
    pub fn run<D: GraphDocument<Kind = S>>(
        &mut self,
        ctx: &Context,
        command: CanvasCommand,
        cx: Cx<'_>,
        graph_doc: &D,
        clipboard: &mut String,
        arranged: impl FnOnce() -> Vec<[f64; 2]>,
    ) {
        let selected = self.selected();
        let pointer = self.canvas.pointer_pos().map(|pos| if self.canvas.snap { snap(pos) } else { pos }.into());
        let mut paste = |text: &str, at| match graph_doc.paste(command.label(), text, at) {
            Some((change, pasted)) => {
                cx.apply(change);
                self.select(pasted);
            }
            None => cx.ask(Request::Alert(Some(format!("There is nothing here to paste. {}", D::PASTE_ADVICE)))),
        };
        match command {
            Duplicate => paste(&graph_doc.copy(&selected), None),
            Paste if clipboard.is_empty() => ctx.send_viewport_cmd(ViewportCommand::RequestPaste),
            Paste => paste(clipboard, pointer),
            Copy | Cut => {
                *clipboard = graph_doc.copy(&selected);
                ctx.copy_text(clipboard.clone());
                if command == Cut {
                    self.delete(cx, graph_doc);
                }
            }
            Delete => self.delete(cx, graph_doc),
            Arrange => {
                let parts = graph_doc.places().map(|(kind, name, _)| (kind, name.to_owned()));
                let places = arranged().into_iter().map(|at| at.map(|coordinate| coordinate as f32));
                cx.apply(graph_doc.arrange(command.label(), parts.zip(places)));
                self.canvas.fit();
            }
            SelectAll => self.canvas.select_all(),
            Rename => {
                if let Some(item) = self.canvas.sole_selection() {
                    self.canvas.begin_rename(item);
                }
            }
            Add => self.canvas.open_add_search(),
            Connect => self.canvas.begin_connect(),
            Fit => self.canvas.fit(),
            ZoomIn => self.canvas.zoom_by(ZOOM_STEP),
            ZoomOut => self.canvas.zoom_by(ZOOM_STEP.recip()),
            SwitchSnap => self.canvas.snap = !self.canvas.snap,
            Group | Ungroup | Fold | SwitchHeat => {}
        }
    }

    pub fn delete(&mut self, cx: Cx<'_>, graph_doc: &impl GraphDocument<Kind = S>) {
        cx.apply(graph_doc.delete(&self.selected()));
        // A wire's id is its inlet's index, which may now belong to the next wire.
        self.select([]);
    }
}
