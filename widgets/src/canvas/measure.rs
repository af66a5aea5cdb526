//! The sizes of things on the canvas, in canvas units.

use std::collections::HashMap;

use egui::{Color32, Context, FontId, Vec2, vec2};

use super::{Edge, Node, Note};
use crate::theme::font;

pub const NODE_HEIGHT: f32 = 44.0;
pub const NODE_FONT: f32 = 14.0;
pub const LABEL_HEIGHT: f32 = 24.0;
pub const LABEL_FONT: f32 = 12.0;
pub const LABEL_PADDING: f32 = 10.0;
pub const FINE_FONT: f32 = 10.5;
pub const NOTE_WIDTH: f32 = 200.0;
pub const NOTE_PADDING: f32 = 10.0;

/// Measures text by adding up its letters, which is close enough and far faster than laying it out.
#[derive(Default)]
pub struct Ruler {
    /// The width of each letter at size 1, in regular and in semibold.
    widths: HashMap<(char, bool), f32>,
}

impl Ruler {
    pub fn node(&mut self, ctx: &Context, node: &Node) -> Vec2 {
        let name = self.text(ctx, &node.name, true) * NODE_FONT;
        vec2((name + 36.0).clamp(120.0, 240.0).round(), NODE_HEIGHT)
    }

    pub fn label(&mut self, ctx: &Context, edge: &Edge) -> Vec2 {
        let name = (self.text(ctx, &edge.name, false) * LABEL_FONT + 2.0).min(170.0);
        let first_row = name + value_width(&edge.value);

        let second_row = match &edge.blocked {
            Some(reason) => (self.text(ctx, reason, false) * FINE_FONT + 3.0).min(190.0),
            None => detail_width(&edge.detail),
        };
        let second_row = (!edge.second_row().is_empty()).then_some(second_row);
        let width = first_row.max(second_row.unwrap_or(0.0)) + 2.0 * LABEL_PADDING;
        vec2(width, LABEL_HEIGHT + second_row.map_or(0.0, |_| 14.0))
    }

    pub fn note(&self, ctx: &Context, note: &Note) -> Vec2 {
        // Wrapped a little early, since lines break differently at other sizes.
        let (font, width) = (font::regular(LABEL_FONT), NOTE_WIDTH - 2.0 * NOTE_PADDING - 4.0);
        let galley = ctx.fonts_mut(|fonts| fonts.layout(note.text.clone(), font, Color32::PLACEHOLDER, width));
        vec2(NOTE_WIDTH, (galley.size().y + 2.0 * NOTE_PADDING + 2.0).clamp(NODE_HEIGHT, 600.0))
    }

    fn text(&mut self, ctx: &Context, text: &str, is_semibold: bool) -> f32 {
        let font: fn(f32) -> FontId = if is_semibold { font::semibold } else { font::regular };
        let measure = |letter| ctx.fonts_mut(|fonts| fonts.glyph_width(&font(NODE_FONT), letter)) / NODE_FONT;
        // A glyph that is missing now may come with a fallback font, and is then likely to be a wide one.
        let at_least = |letter: char| match letter {
            '\u{2e80}'.. => 1.0,
            '\u{530}'..'\u{1e00}' => 0.65,
            _ => 0.0,
        };
        let width =
            |letter| *self.widths.entry((letter, is_semibold)).or_insert_with(|| measure(letter).max(at_least(letter)));
        text.chars().take(64).map(width).sum()
    }
}

/// The room kept for a value. It depends only on the length, so that nothing shifts as the digits change.
pub fn value_width(value: &str) -> f32 {
    match value.chars().count() {
        0 => 0.0,
        letters => 9.0 + 7.0 * letters.clamp(4, 30) as f32,
    }
}

/// The room kept for a detail, in coarse steps for the same reason.
pub fn detail_width(detail: &str) -> f32 {
    5.7 * detail.chars().count().next_multiple_of(4).min(48) as f32
}

/// The nearest of a few font sizes that is no larger than `size` at this zoom. Each size fills more of the font atlas.
pub fn font_size(size: f32, zoom: f32) -> f32 {
    let exact = size * zoom;
    let step = match exact {
        ..11.0 => 0.5,
        ..20.0 => 1.0,
        _ => 2.0,
    };
    ((exact / step + 0.01).floor() * step).max(1.0)
}
