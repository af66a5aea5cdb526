//! Horizontal bar charts.

use egui::{Align2, Color32, Rect, Response, Sense, Stroke, Ui, WidgetType, pos2, vec2};

use super::axes::ValueKind;
use crate::input::accessibility;
use crate::theme::{font, space};
use crate::{Theme, text};

const FIGURE_HEIGHT: f32 = 22.0;
const FIGURE_WIDTH: f32 = 84.0;
const FIGURE_WITH_UNIT_WIDTH: f32 = 116.0;
const SWING_HEIGHT: f32 = 32.0;
/// Space for the value's label, beyond each end of the longest bar.
const CHANGE_WIDTH: f32 = 44.0;

/// A name, a bar and a figure. Its accessible label is "NAME, FIGURE", then ", DETAIL" if there is one.
#[derive(Clone, Copy, Default)]
pub struct Bar<'a> {
    pub name: &'a str,
    /// From 0 to 1.
    pub length: f64,
    /// In place of the heat of its length.
    pub color: Option<Color32>,
    /// Drawn as a whisker.
    pub interval: Option<[f64; 2]>,
    pub figure: &'a str,
    /// In a muted column after the figure.
    pub detail: &'a str,
}

/// One row of a tornado chart: how much a result changes when an input is lowered, and when it is raised.
#[derive(Clone, Copy)]
pub struct TornadoBar<'a> {
    pub name: &'a str,
    /// Under the name.
    pub detail: &'a str,
    pub changes: [f64; 2],
    /// The change that fills half the width.
    pub widest: f64,
    pub measure: ValueKind,
}

impl Bar<'_> {
    pub fn show(self, ui: &mut Ui) -> Response {
        let theme = Theme::of(ui.ctx());
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), FIGURE_HEIGHT), Sense::hover());
        let painter = ui.painter();
        let (name, rest) = rect.split_left_right_at_x(rect.left() + (rect.width() * 0.28).min(220.0));
        let detail_width = if self.detail.is_empty() { 0.0 } else { (rect.width() * 0.36).min(220.0) };
        let (rest, detail) = rest.split_left_right_at_x(rest.right() - detail_width);
        text::paint(painter, name, Align2::LEFT_CENTER, self.name, font::body(), theme.text);
        text::paint(painter, rest, Align2::RIGHT_CENTER, self.figure, font::strong(), self.color.unwrap_or(theme.text));
        text::paint(
            painter,
            detail.shrink2(vec2(space::S, 0.0)).translate(vec2(space::S, 0.0)),
            Align2::RIGHT_CENTER,
            self.detail,
            font::small(),
            theme.muted,
        );
        // The rows of one chart share their unit, and so their scale.
        let figure_width = if self.figure.contains(' ') { FIGURE_WITH_UNIT_WIDTH } else { FIGURE_WIDTH };
        let track = Rect::from_min_size(
            rest.left_center() + vec2(space::S, -4.0),
            vec2((rest.width() - figure_width).max(0.0), 8.0),
        );
        let x_of = |share: f64| track.left() + track.width() * share.clamp(0.0, 1.0) as f32;
        painter.rect_filled(track, 4.0, theme.border);
        if self.length > 0.0 {
            painter.rect_filled(
                track.with_max_x(x_of(self.length).max(track.left() + 2.0)),
                4.0,
                self.color.unwrap_or_else(|| theme.heat(self.length as f32)),
            );
        }
        if let Some([low, high]) = self.interval.map(|bounds| bounds.map(x_of)) {
            let stroke = Stroke::new(1.5, theme.text);
            painter.hline(low..=high, track.center().y, stroke);
            [low, high].into_iter().for_each(|x| _ = painter.vline(x, track.y_range().expand(2.0), stroke));
        }
        let words = [self.name, self.figure, self.detail].join(", ");
        let words = words.trim_end_matches(", ");
        accessibility::label(&response, WidgetType::Label, words);
        response.on_hover_text_at_pointer(words)
    }
}

impl TornadoBar<'_> {
    /// The colours of the bars for lowering and for raising.
    pub fn colors(theme: &Theme) -> [Color32; 2] {
        [theme.negative, theme.positive]
    }

    /// Its accessible label is "NAME, DETAIL: −5.0 if lowered, +9.1 if raised". A chance changes in percentage points.
    pub fn show(self, ui: &mut Ui) -> Response {
        let theme = Theme::of(ui.ctx());
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), SWING_HEIGHT), Sense::click());
        let painter = ui.painter();
        if response.hovered() || response.has_focus() {
            painter.rect_filled(rect, space::RADIUS, theme.hover);
        }
        let (name, plot) = rect.split_left_right_at_x(rect.left() + (rect.width() * 0.34).min(240.0));
        let name = name.shrink2(vec2(space::XS, 1.0));
        text::paint(painter, name, Align2::LEFT_TOP, self.name, font::body(), theme.text);
        text::paint(painter, name, Align2::LEFT_BOTTOM, self.detail, font::small(), theme.muted);
        let words = self.changes.map(|change| match self.measure {
            ValueKind::Chance => format!("{:+.1}", change * 100.0).replace('-', "−"),
            ValueKind::Amount => format!("{change:+.2}").replace('-', "−"),
        });
        // Bars that point the same way are drawn one above the other.
        let lanes =
            if self.changes[0] * self.changes[1] > 0.0 || self.changes.contains(&0.0) { [-7.0, 7.0] } else { [0.0; 2] };
        for (side, color) in Self::colors(theme).into_iter().enumerate() {
            let share = (self.changes[side] / self.widest.max(f64::MIN_POSITIVE)).clamp(-1.0, 1.0) as f32;
            let root = plot.center() + vec2(0.0, lanes[side]);
            let tip = root + vec2(share * (plot.width() / 2.0 - CHANGE_WIDTH).max(0.0), 0.0);
            painter.rect_filled(Rect::from_two_pos(root, tip).expand2(vec2(0.0, 6.0)), 2.0, color);
            let (anchor, gap) = if share < 0.0 { (Align2::RIGHT_CENTER, -5.0) } else { (Align2::LEFT_CENTER, 5.0) };
            let galley = text::line(painter, &words[side], font::small(), CHANGE_WIDTH);
            text::place(painter, pos2(tip.x + gap, tip.y), anchor, galley, theme.text);
        }
        painter.vline(plot.center().x, rect.y_range(), Stroke::new(1.0, theme.border_strong));
        let label = format!("{}, {}: {} if lowered, {} if raised", self.name, self.detail, words[0], words[1]);
        accessibility::label(&response, WidgetType::Button, &label);
        response
    }
}
