//! Form controls.
//!
//! A field's label is its accessible name, and also the id of its draft and its focus. Where labels repeat, or one form
//! edits different things in turn, wrap each thing in [`egui::Ui::push_id`].

mod banner;
mod button;
mod choice;
pub(crate) mod draft;
mod explain;
mod expression;
mod item_handle;
mod key_strip;
mod layout;
mod messages;
mod navigation;
mod number;
mod numbered;
mod palette;
mod picker;
pub(crate) mod search;
mod slider;
pub(crate) mod text_field;

pub use banner::banner;
pub use button::Button;
pub use choice::{Chip, ChipResponse, segmented, toggle};
use egui::{Color32, Painter, Rect, Response, Stroke, StrokeKind};
pub use explain::{draw_strip, sentence_link};
pub use expression::{ExpressionField, NameCompletion};
pub use item_handle::{ItemCommand, focus_item_handle, item_command, item_handle, list_has_focus};
pub use key_strip::{KeyAction, KeyStrip};
pub use layout::{caption, card, chance_bar, empty_state, heading, hint, row, scrolling, section, short_hint};
pub use messages::field_messages;
pub use navigation::{TabAction, TabLabel, TreeRow, tab_strip};
pub use number::{NumberEdit, NumberField};
pub use numbered::NumberedCard;
pub use palette::{CommandPalette, PaletteItem};
pub use picker::{NamePicker, Pick};
pub use slider::SliderRow;
pub use text_field::TextField;

use crate::{Icon, Theme};

/// What a field shows for several things whose values differ.
pub const MIXED: &str = "Mixed";

/// The severity of a message, which sets its colour and icon.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum MessageLevel {
    Info,
    Warning,
    Error,
}

impl MessageLevel {
    pub fn color(self, theme: &Theme) -> Color32 {
        match self {
            Self::Info => theme.accent,
            Self::Warning => theme.warning,
            Self::Error => theme.error,
        }
    }

    pub fn icon(self) -> Icon {
        match self {
            Self::Info => Icon::Info,
            Self::Warning => Icon::Warning,
            Self::Error => Icon::Error,
        }
    }
}

/// Outlines `rect` while the widget has keyboard focus.
fn focus_ring(painter: &Painter, response: &Response, rect: Rect, radius: f32) {
    if response.has_focus() {
        painter.rect_stroke(rect, radius, Stroke::new(1.5, Theme::of(&response.ctx).accent), StrokeKind::Inside);
    }
    if response.gained_focus() {
        response.scroll_to_me(None);
    }
}
