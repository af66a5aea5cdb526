use egui::{Context, ViewportCommand};
use mien_widgets::canvas::{Item, snap};

use super::{Board, Drawn};
use crate::editor::sheet::Sheet;
use crate::window::command::CanvasCommand::{self, *};
use crate::window::{Cx, Request};

const ZOOM_STEP: f32 = 1.25;

impl<S: Drawn> Board<S> {
    pub fn refusal(&self, command: CanvasCommand) -> Option<&'static str> {
        let is_edge = |item: &Item| matches!(item, Item::Edge(_));
        match command {
            Cut | Copy | Paste | Duplicate | Delete | Arrange if self.canvas.is_busy() => {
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

    /// `arranged` gives a new centre for each of the sheet's places.
    pub fn run<D: Sheet<Sort = S>>(
        &mut self,
        ctx: &Context,
        command: CanvasCommand,
        cx: Cx<'_>,
        drawing: &D,
        clipboard: &mut String,
        arranged: impl FnOnce() -> Vec<[f64; 2]>,
    ) {
        let selected = self.selected();
        let pointer = self.canvas.pointer_pos().map(|pos| if self.canvas.snap { snap(pos) } else { pos }.into());
        let mut paste = |text: &str, at| match drawing.paste(command.label(), text, at) {
            Some((change, pasted)) => {
                cx.apply(change);
                self.select(pasted);
            }
            None => cx.ask(Request::Alert(Some(format!("There is nothing here to paste. {}", D::PASTE_ADVICE)))),
        };
        match command {
            Duplicate => paste(&drawing.copy(&selected), None),
            Paste if clipboard.is_empty() => ctx.send_viewport_cmd(ViewportCommand::RequestPaste),
            Paste => paste(clipboard, pointer),
            Copy | Cut => {
                *clipboard = drawing.copy(&selected);
                ctx.copy_text(clipboard.clone());
                if command == Cut {
                    self.delete(cx, drawing);
                }
            }
            Delete => self.delete(cx, drawing),
            Arrange => {
                let parts = drawing.places().map(|(sort, name, _)| (sort, name.to_owned()));
                let places = arranged().into_iter().map(|at| at.map(|coordinate| coordinate as f32));
                cx.apply(drawing.move_parts(command.label(), parts.zip(places)));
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
            SwitchHeat => {}
        }
    }

    pub fn delete(&mut self, cx: Cx<'_>, drawing: &impl Sheet<Sort = S>) {
        cx.apply(drawing.delete(&self.selected()));
        // A wire is known by its place on a node, which the next wire may now have.
        self.select([]);
    }
}
