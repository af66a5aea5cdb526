//! The text that a field holds between the first key and the commit.

use egui::text::{CCursor, CCursorRange};
use egui::{Align, Context, Id, Key, Margin, Response, TextEdit, vec2};

use crate::input::keys;
use crate::theme::space;

/// What has been typed into a field, kept in egui's memory while the field has the focus.
#[derive(Clone, Debug)]
pub struct TextDraft {
    pub text: String,
    id: Id,
    /// The value when editing began. If the value changes, the draft is stale and is dropped.
    original: String,
    /// The last pass in which the field had the focus.
    focused_pass: Option<u64>,
}

/// How editing ended.
pub enum DraftEnd {
    Committed(String),
    Reverted,
}

impl TextDraft {
    pub fn load(ctx: &Context, id: Id, value: &str) -> Self {
        let pass = ctx.cumulative_pass_nr();
        ctx.data(|data| data.get_temp::<Self>(id))
            .filter(|draft| draft.original == value && draft.focused_pass.is_some_and(|last| last + 1 >= pass))
            .unwrap_or_else(|| Self { text: value.to_owned(), id, original: value.to_owned(), focused_pass: None })
    }

    /// Whether the field had the focus in the last pass.
    pub fn is_open(&self) -> bool {
        self.focused_pass.is_some()
    }

    /// Stores the draft while the field has the focus. When the focus leaves, returns how editing ended.
    pub fn finish(mut self, ctx: &Context) -> Option<DraftEnd> {
        let id = self.id;
        if ctx.memory(|memory| memory.has_focus(id)) {
            self.focused_pass = Some(ctx.cumulative_pass_nr());
            ctx.data_mut(|data| data.insert_temp(id, self));
            return None;
        }
        self.focused_pass?;
        ctx.data_mut(|data| data.remove::<Self>(id));
        ctx.request_repaint();
        if keys::take(ctx, Key::Escape) {
            return Some(DraftEnd::Reverted);
        }
        (self.text != self.original).then_some(DraftEnd::Committed(self.text))
    }
}

impl DraftEnd {
    pub fn committed(self) -> Option<String> {
        match self {
            Self::Committed(text) => Some(text),
            Self::Reverted => None,
        }
    }
}

pub const FIELD_MARGIN: Margin = Margin::symmetric(8, 4);

/// A one-line editor with the size of every other control.
pub fn line_edit(text: &mut String, id: Id, width: f32) -> TextEdit<'_> {
    TextEdit::singleline(text)
        .id(id)
        .margin(FIELD_MARGIN)
        .desired_width(width)
        .min_size(vec2(0.0, space::CONTROL))
        .vertical_align(Align::Center)
}

/// Sets a text editor's accessible label, without replacing its accessible value.
pub fn name(response: &Response, label: &str) {
    response.ctx.accesskit_node_builder(response.id, |node| node.set_label(label));
}

/// Selects the characters from `start` to `end` in a text editor.
pub fn select(ctx: &Context, id: Id, start: usize, end: usize) {
    let mut state = TextEdit::load_state(ctx, id).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(start), CCursor::new(end))));
    state.store(ctx, id);
}
