//! The buttons, keys and drags that copy, paste, reorder and remove the items of a list.

use egui::{Id, Rect, Response, StrokeKind, Ui, ViewportCommand};
use mien_editor::Change;
use mien_editor::assets::with_article;
use mien_editor::lists::ItemList;
use mien_json::{JsonNode, Pointer};
use mien_widgets::controls::{Button, ItemCommand, focus_item_handle, item_command, item_handle};
use mien_widgets::theme::space;
use mien_widgets::{Icon, Theme};

use super::JsonForm;
use crate::window::context::Request;
use crate::window::shared::ui_helpers::{from_left, from_right};

pub(super) struct ListEditor<'a> {
    list: &'a JsonForm<'a>,
    /// The word for one item, such as "step".
    noun: &'a str,
    is_named: bool,
    items: Vec<Pointer>,
    /// Whether a copied item belongs here, by its noun and its JSON.
    fits: &'a dyn Fn(&str, &JsonNode) -> bool,
    /// The handle and the frame of each item that has been shown.
    handles: Vec<Response>,
    frames: Vec<Rect>,
}

impl<'a> ListEditor<'a> {
    pub fn new(
        list: &'a JsonForm<'a>,
        noun: &'a str,
        is_named: bool,
        fits: &'a dyn Fn(&str, &JsonNode) -> bool,
    ) -> Self {
        let items = match is_named {
            true => list.members().map(|member| list.pointer.key(&member.key)).collect(),
            false => (0..list.items().len()).map(|index| list.pointer.index(index)).collect(),
        };
        Self { list, noun, is_named, items, fits, handles: Vec::new(), frames: Vec::new() }
    }

    /// The first line of the next item: its handle, `title` and its buttons.
    pub fn header<T>(&mut self, ui: &mut Ui, name: &str, title: impl FnOnce(&mut Ui) -> T) -> T {
        let index = self.handles.len();
        let (is_first, is_last) = (index == 0, index + 1 == self.items.len());
        let (handle, result) = from_right(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            for (icon, label, command, refusal) in [
                (Icon::Trash, format!("Remove {name}"), ItemCommand::Remove, None),
                (Icon::Duplicate, format!("Copy {name}"), ItemCommand::Copy, None),
                (
                    Icon::ArrowDown,
                    format!("Move {name} down"),
                    ItemCommand::MoveDown,
                    is_last.then_some("It is the last."),
                ),
                (Icon::ArrowUp, format!("Move {name} up"), ItemCommand::MoveUp, is_first.then_some("It is the first.")),
            ] {
                if ui.add(Button::icon(icon, &label).disabled(refusal)).clicked() {
                    self.run(ui, index, command);
                }
            }
            from_left(ui, |ui| {
                ui.spacing_mut().item_spacing.x = 2.0;
                (item_handle(ui, self.handle_id(&self.items[index]), &format!("Grip of {name}")), title(ui))
            })
        });
        if let Some(command) = item_command(&handle) {
            self.run(ui, index, command);
        }
        self.handles.push(handle);
        result
    }

    /// Records the whole of the item whose header was shown last.
    pub fn end_item(&mut self, frame: Rect) {
        self.frames.push(frame);
    }

    /// The line after the items: `adder`, and a button that pastes at the end.
    pub fn footer<T>(self, ui: &mut Ui, adder: impl FnOnce(&mut Ui) -> T) -> T {
        self.follow_drag(ui);
        let line = ui.horizontal(|ui| {
            let result = adder(ui);
            let paste = ui.add(Button::icon(Icon::Paste, &format!("Paste {}", with_article(self.noun))));
            if paste.clicked() {
                // The clipboard's text comes as an event, to whatever has the focus.
                paste.request_focus();
                ui.ctx().send_viewport_cmd(ViewportCommand::RequestPaste);
            }
            if let Some(ItemCommand::Paste(text)) = item_command(&paste) {
                self.apply(ui, self.file().paste(&text, None, self.fits));
            }
            result
        });
        line.inner
    }

    fn file(&self) -> ItemList<'_> {
        ItemList { document: self.list.document, pointer: &self.list.pointer, noun: self.noun, is_named: self.is_named }
    }

    fn handle_id(&self, item: &Pointer) -> Id {
        Id::new(("item handle", self.list.document.path(), item))
    }

    fn run(&self, ui: &Ui, index: usize, command: ItemCommand) {
        let (file, item) = (self.file(), &self.items[index]);
        let move_to = |to: Option<usize>| {
            if let Some(other) = to.and_then(|to| self.items.get(to)) {
                self.apply(ui, file.move_to(item, other));
            }
        };
        let paste = |text: &str| self.apply(ui, file.paste(text, Some(item), self.fits));
        let copied = || file.copy(item).unwrap_or_default();
        let remove = || JsonForm { pointer: item.clone(), ..*self.list }.remove();
        match command {
            ItemCommand::Copy => {
                ui.ctx().copy_text(copied());
                self.list.cx.ask(Request::Status(format!("Copied {}", with_article(self.noun))));
            }
            ItemCommand::Cut => {
                ui.ctx().copy_text(copied());
                remove();
            }
            ItemCommand::Paste(text) => paste(&text),
            ItemCommand::Duplicate => paste(&copied()),
            ItemCommand::Remove => remove(),
            ItemCommand::MoveUp => move_to(index.checked_sub(1)),
            ItemCommand::MoveDown => move_to(Some(index + 1)),
        }
    }

    /// The keyboard follows the item to its new place.
    fn apply(&self, ui: &Ui, result: Result<(Change, Pointer), String>) {
        if let Ok((_, place)) = &result {
            focus_item_handle(ui.ctx(), self.handle_id(place));
        }
        self.list.cx.ask(Request::Apply(result.map(|(change, _)| change)));
    }

    /// Outlines the item that has the keyboard, and marks where a dragged one would land.
    fn follow_drag(&self, ui: &Ui) {
        let accent = Theme::of(ui.ctx()).accent;
        for (from, (handle, frame)) in self.handles.iter().zip(&self.frames).enumerate() {
            if handle.has_focus() {
                ui.painter().rect_stroke(*frame, space::RADIUS_LARGE, (1.0, accent), StrokeKind::Inside);
            }
            let is_moving = handle.dragged() || handle.drag_stopped() && ui.input(|input| input.pointer.any_released());
            let Some(pos) = ui.ctx().pointer_latest_pos().filter(|_| is_moving) else { continue };
            let to = self.frames.iter().rposition(|frame| frame.top() <= pos.y).unwrap_or(0);
            if to != from && handle.dragged() {
                let landing = self.frames[to].expand(2.0);
                ui.painter().hline(
                    frame.x_range(),
                    if to < from { landing.top() } else { landing.bottom() },
                    (2.0, accent),
                );
            } else if to != from {
                self.apply(ui, self.file().move_to(&self.items[from], &self.items[to]));
            }
        }
    }
}
