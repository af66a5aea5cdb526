//! Text layout with elision, and number formats.

use std::sync::Arc;

use egui::text::{LayoutJob, TextWrapping};
use egui::{Align2, Color32, FontId, Galley, Painter, Pos2, Rect};
use mien_base::percent::{self, Precision};

/// Lays out at most `max_rows` rows, ending in an ellipsis if there is more. The colour is chosen when painting.
pub fn wrapped(painter: &Painter, text: &str, font: FontId, max_width: f32, max_rows: usize) -> Arc<Galley> {
    let mut job = LayoutJob::simple_singleline(text.to_owned(), font, Color32::PLACEHOLDER);
    job.break_on_newline = max_rows > 1;
    job.wrap =
        TextWrapping { max_width: max_width.max(0.0), max_rows, break_anywhere: max_rows == 1, ..Default::default() };
    painter.layout_job(job)
}

/// Lays out one row, elided to `max_width`.
pub fn line(painter: &Painter, text: &str, font: FontId, max_width: f32) -> Arc<Galley> {
    // The width is part of the key in egui's cache, so leave it out for text that fits.
    let whole = wrapped(painter, text, font.clone(), f32::INFINITY, 1);
    if whole.size().x <= max_width + 0.5 { whole } else { wrapped(painter, text, font, max_width.floor(), 1) }
}

pub fn width(painter: &Painter, text: &str, font: FontId) -> f32 {
    line(painter, text, font, f32::INFINITY).size().x
}

/// Paints one elided row inside `rect`, and returns the space that it took.
pub fn paint(painter: &Painter, rect: Rect, align: Align2, text: &str, font: FontId, color: Color32) -> Rect {
    if rect.width() < font.size * 0.6 {
        return Rect::from_pos(align.pos_in_rect(&rect));
    }
    place(painter, align.pos_in_rect(&rect), align, line(painter, text, font, rect.width()), color)
}

/// Paints laid-out text at an anchor, and returns the space that it took.
pub fn place(painter: &Painter, pos: Pos2, anchor: Align2, galley: Arc<Galley>, color: Color32) -> Rect {
    let rect = anchor.anchor_size(pos, galley.size());
    painter.galley(rect.min, galley, color);
    rect
}

/// A chance as a whole percentage.
pub fn percent(chance: impl Into<f64>) -> String {
    percent::percent(chance.into(), Precision::Decimals(0))
}

/// The smallest step of a time axis that is at least `least_s` and looks round on a clock.
pub fn round_seconds(least_s: f64) -> f64 {
    let round_s = [1.0, 2.0, 5.0, 10.0, 15.0, 30.0, 60.0, 120.0, 300.0, 600.0, 1800.0];
    round_s.into_iter().find(|&step_s| step_s >= least_s).unwrap_or((least_s / 3600.0).ceil() * 3600.0)
}
