use egui::{Key, KeyboardShortcut, Modifiers, TextEdit, Ui};

use super::draft::{self, TextDraft};
use crate::input::keys;

/// A text field that keeps its own draft. Enter or leaving the field commits it, and Escape reverts it.
#[must_use]
#[derive(Clone, Copy, Debug)]
pub struct TextField<'a> {
    label: &'a str,
    value: &'a str,
    hint: &'a str,
    width: f32,
    rows: Option<usize>,
    takes_focus: bool,
}

impl<'a> TextField<'a> {
    pub fn new(label: &'a str, value: &'a str) -> Self {
        Self { label, value, hint: "", width: f32::INFINITY, rows: None, takes_focus: false }
    }

    /// Shown while the field is empty.
    pub fn hint(self, hint: &'a str) -> Self {
        Self { hint, ..self }
    }

    /// Without this, the field fills the row.
    pub fn width(self, width: f32) -> Self {
        Self { width, ..self }
    }

    /// Wraps the text over at least `rows` rows. Shift+Enter starts a new line.
    pub fn multiline(self, rows: usize) -> Self {
        Self { rows: Some(rows), ..self }
    }

    /// Takes the focus and selects the text. Pass `true` for one frame.
    pub fn focus(self, takes_focus: bool) -> Self {
        Self { takes_focus, ..self }
    }

    /// Returns the new text when a change is committed.
    pub fn show(self, ui: &mut Ui) -> Option<String> {
        let id = ui.make_persistent_id(("text", self.label));
        let mut draft = TextDraft::load(ui.ctx(), id, self.value);
        let edit = match self.rows {
            Some(rows) => multiline_edit(&mut draft.text, id, self.width).desired_rows(rows),
            None => draft::line_edit(&mut draft.text, id, self.width),
        };
        let response = ui.add(edit.hint_text(self.hint));
        draft::name(&response, self.label);
        if self.takes_focus {
            response.request_focus();
            draft::select(ui.ctx(), id, 0, draft.text.chars().count());
        } else if draft.is_open() && !ui.input(|input| input.modifiers.shift) && keys::take(ui.ctx(), Key::Enter) {
            response.surrender_focus();
        }
        draft.finish(ui.ctx())?.committed()
    }
}

/// An editor in which Shift+Enter starts a new line, which leaves Enter free to commit.
pub(crate) fn multiline_edit(text: &mut String, id: egui::Id, width: f32) -> TextEdit<'_> {
    let new_line = KeyboardShortcut::new(Modifiers::SHIFT, Key::Enter);
    TextEdit::multiline(text).id(id).margin(draft::FIELD_MARGIN).desired_width(width).return_key(new_line)
}
