//! A small histogram whose bars can be clicked.

use egui::{Align2, Rect, Sense, Stroke, StrokeKind, Ui, WidgetType, pos2, vec2};

use crate::input::accessibility;
use crate::theme::{font, space};
use crate::{Theme, text};

const HEIGHT: f32 = 96.0;
/// Room for the counts above, and for the marks below.
const ABOVE: f32 = 14.0;
const BELOW: f32 = 18.0;
const WIDEST_BAR: f32 = 72.0;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bin {
    /// Written under the bar, where there is room.
    pub mark: String,
    /// What the bar stands for, in full.
    pub meaning: String,
    pub count: usize,
    /// Its share of an earlier set of runs, which is drawn as an outline.
    pub share_before: Option<f32>,
    /// Whether it stands apart from the scale, as the runs do in which something never came.
    pub is_apart: bool,
}

/// Returns the bar that was clicked. Each bar with a count is a button, labelled "NAME, MEANING: 3 runs".
pub fn bin_chart(ui: &mut Ui, name: &str, bins: &[Bin]) -> Option<usize> {
    let theme = Theme::of(ui.ctx());
    let (frame, whole) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::hover());
    let total = bins.iter().map(|bin| bin.count).sum::<usize>().max(1) as f32;
    let shares = |bin: &Bin| [bin.count as f32 / total, bin.share_before.unwrap_or(0.0)];
    // A bar that stands apart is cut short, with a break in it, so that the rest can be seen where it holds nearly all runs.
    let tallest = |apart: bool| bins.iter().filter(|bin| bin.is_apart == apart).flat_map(shares).fold(0.0, f32::max);
    let top = if tallest(false) > 0.0 { tallest(false).max(tallest(true).min(3.0 * tallest(false))) } else { 1.0 };
    let gaps = bins.iter().filter(|bin| bin.is_apart).count() as f32 * space::L;
    let width = ((frame.width() - gaps) / bins.len().max(1) as f32).min(WIDEST_BAR);
    let (floor, painter) = (frame.bottom() - BELOW, ui.painter().clone());
    let height = |share: f32| ((HEIGHT - ABOVE - BELOW) * (share / top).min(1.0)).max(2.0);
    let widest_mark = bins
        .iter()
        .filter(|bin| !bin.is_apart)
        .map(|bin| text::width(&painter, &bin.mark, font::small()))
        .fold(0.0, f32::max);
    let marked_every = ((widest_mark + space::S) / width).ceil().max(1.0) as usize;
    let (mut left, mut clicked) = (frame.left(), None);
    for (index, bin) in bins.iter().enumerate() {
        left += if bin.is_apart { space::L } else { 0.0 };
        let column = Rect::from_x_y_ranges(left..=left + width, frame.top()..=floor);
        left += width;
        let bar = |share: f32| column.shrink2(vec2(1.5, 0.0)).with_min_y(floor - height(share));
        let write = |y: f32, anchor, words: &str| {
            let galley = text::line(&painter, words, font::small(), frame.width());
            let reach = galley.size().x / 2.0;
            let x = column.center().x.min(frame.right() - reach).max(frame.left() + reach);
            text::place(&painter, pos2(x, y), anchor, galley, theme.muted);
        };
        painter.hline(column.x_range(), floor, Stroke::new(1.0, theme.border_strong));
        if bin.is_apart || index % marked_every == 0 {
            write(floor + 3.0, Align2::CENTER_TOP, &bin.mark);
        }
        let [share, before] = shares(bin);
        if bin.count > 0 {
            let response = ui.interact(column, whole.id.with(index), Sense::click());
            let words = format!("{}: {} {}", bin.meaning, bin.count, if bin.count == 1 { "run" } else { "runs" });
            accessibility::label(&response, WidgetType::Button, &format!("{name}, {words}"));
            let color = if bin.is_apart { theme.muted } else { theme.accent };
            let is_lit = response.hovered() || response.has_focus();
            painter.rect_filled(bar(share), 2.0, if is_lit { color } else { theme.tint(color, 0.65) });
            if share > top {
                let (gap, cut) = (Stroke::new(3.0, theme.card), bar(share));
                painter.line_segment([cut.left_top() + vec2(0.0, 14.0), cut.right_top() + vec2(0.0, 8.0)], gap);
            }
            if text::width(&painter, &bin.count.to_string(), font::small()) < width {
                write(bar(share).top() - 1.0, Align2::CENTER_BOTTOM, &bin.count.to_string());
            }
            clicked = response.clicked().then_some(index).or(clicked);
            response
                .on_hover_cursor(egui::CursorIcon::PointingHand)
                .on_hover_text(format!("{words}. Click to watch one."));
        }
        if before > 0.0 {
            painter.rect_stroke(bar(before), 2.0, Stroke::new(1.0, theme.text), StrokeKind::Inside);
        }
    }
    clicked
}
