use egui::{Context, ViewportCommand};
use mien_model::unstable::layout;
use mien_model::unstable::project::Document;

use mien_widgets::canvas::snap;

use super::MachineEditor;
use super::graph::shape_of;
use crate::editor::machine::Sort;
use crate::window::command::CanvasCommand::{self, *};
use crate::window::{Cx, Request};

const ZOOM_STEP: f32 = 1.25;

impl MachineEditor {
    pub fn refusal(&self, command: CanvasCommand) -> Option<&'static str> {
        match command {
            Cut | Copy | Paste | Duplicate | Delete | Arrange if self.canvas.is_busy() => {
                Some("Finish what you are doing on the canvas first.")
            }
            Cut | Copy | Duplicate | Delete if self.selected().is_empty() => {
                Some("Select something on the canvas first.")
            }
            Rename | Connect if self.canvas.sole_selection().is_none() => Some("Select one state or transition first."),
            _ => None,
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
        let Some(drawing) = self.graph.drawing(cx, document) else { return };
        let selected = self.selected();
        let pointer = self.canvas.pointer_pos().map(|pos| if self.canvas.snap { snap(pos) } else { pos }.into());
        let mut paste = |text: &str, at| match drawing.paste(command.label(), text, at) {
            Some((change, pasted)) => {
                cx.apply(change);
                self.select(pasted);
            }
            None => cx.ask(Request::Alert(Some(
                "There is nothing here to paste. Copy states, or transitions whose states this machine has.".to_owned(),
            ))),
        };
        match command {
            Duplicate => paste(&drawing.copy(&selected), None),
            Paste if clipboard.is_empty() => ctx.send_viewport_cmd(ViewportCommand::RequestPaste),
            Paste => paste(clipboard, pointer),
            Copy | Cut => {
                *clipboard = drawing.copy(&selected);
                ctx.copy_text(clipboard.clone());
                if command == Cut {
                    cx.apply(drawing.delete(&selected));
                }
            }
            Delete => cx.apply(drawing.delete(&selected)),
            Arrange => {
                let (widths, links, start) = shape_of(drawing.machine);
                let places = drawing.machine.states.names().zip(layout::arrange(&widths, &links, start));
                cx.apply(drawing.move_parts(
                    command.label(),
                    places.map(|(name, at)| ((Sort::State, name.to_owned()), at.map(|at| at as f32))),
                ));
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
}
