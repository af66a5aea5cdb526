//! The sizes of things on the canvas, in canvas units.

use std::collections::HashMap;

use egui::{Color32, Context, FontId, Vec2, vec2};

use super::Note;
use crate::theme::font;

pub const NODE_FONT: f32 = 14.0;
pub const LABEL_FONT: f32 = 12.0;
pub const FINE_FONT: f32 = 10.5;
pub const NOTE_WIDTH: f32 = 200.0;
pub const NOTE_PADDING: f32 = 10.0;

/// Measures text by adding up its letters, which is close enough and far faster than laying it out.
#[derive(Default)]
pub struct TextMeasurer {
    /// The width of each letter at size 1, in regular and in semibold.
    widths: HashMap<(char, bool), f32>,
}

impl TextMeasurer {
    pub fn note(&self, ctx: &Context, note: &Note) -> Vec2 {
        // Wrapped a little early, since lines break differently at other sizes.
        let (font, width) = (font::regular(LABEL_FONT), NOTE_WIDTH - 2.0 * NOTE_PADDING - 4.0);
        let galley = ctx.fonts_mut(|fonts| fonts.layout(note.text.clone(), font, Color32::PLACEHOLDER, width));
        vec2(NOTE_WIDTH, (galley.size().y + 2.0 * NOTE_PADDING + 2.0).clamp(44.0, 600.0))
    }

    pub fn text(&mut self, ctx: &Context, text: &str, is_semibold: bool) -> f32 {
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

/// The font size for `size` at this zoom, rounded down to a few steps because each size takes room in the font atlas.
pub fn font_size(size: f32, zoom: f32) -> f32 {
    let exact = size * zoom;
    let step = match exact {
        ..11.0 => 0.5,
        ..20.0 => 1.0,
        _ => 2.0,
    };
    ((exact / step + 0.01).floor() * step).max(1.0)
}
