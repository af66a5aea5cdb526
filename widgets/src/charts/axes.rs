//! The scales and axes shared by the charts.

use egui::{Align2, Painter, Pos2, Rect, Response, Sense, Stroke, Ui, WidgetType, pos2, vec2};
use mien_base::percent::{self, Precision};

use crate::input::accessibility;
use crate::theme::{font, space};
use crate::{Theme, text};

const MIN_HEIGHT: f32 = 180.0;
/// Room for a marker's label above, the marks on the left, and the marks and the title below.
const ABOVE: f32 = 22.0;
const LEFT: f32 = 44.0;
const BELOW: f32 = 44.0;

/// What the numbers in a chart are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueKind {
    /// From 0 to 1.
    Chance,
    /// From 0 up, and perhaps infinite.
    Amount,
}

/// An axis from 0 to a round number.
#[derive(Clone, Copy)]
pub(super) struct AxisScale {
    pub top: f64,
    step: f64,
    measure: ValueKind,
}

pub(super) struct ChartAxes {
    pub response: Response,
    pub painter: Painter,
    /// The plot area, inside the tick labels and titles.
    pub rect: Rect,
    pub theme: &'static Theme,
    scales: [AxisScale; 2],
}

impl ValueKind {
    /// Formats a chance to 0.1%, and an amount to about three digits. Rounding never turns a value into 0 or 100%.
    pub fn format(self, value: f64) -> String {
        match self {
            _ if !value.is_finite() => "unbounded".to_owned(),
            Self::Chance => percent::percent(value, Precision::Decimals(1)),
            Self::Amount if 0.0 < value && value < 0.005 => "<0.01".to_owned(),
            Self::Amount if value >= 1e6 => format!("{value:.1e}"),
            Self::Amount => format!("{value:.*}", usize::from(value < 100.0) + usize::from(value < 10.0)),
        }
    }
}

impl AxisScale {
    pub const TRAIT: Self = Self { top: 100.0, step: 25.0, measure: ValueKind::Amount };

    /// The smallest round scale that holds `values`. Chances use 0 to 100% unless all are small, so that the axis does
    /// not jump while a slider moves.
    pub fn holding(values: impl Iterator<Item = f64>, measure: ValueKind) -> Self {
        let most = values.filter(|value| value.is_finite()).fold(0.0, f64::max).min(1e300);
        if most < 1e-6 || measure == ValueKind::Chance && most > 0.1 {
            return Self { top: 1.0, step: 0.25, measure };
        }
        let power = 10_f64.powf((most / 5.0).log10().floor());
        let step = [1.0, 2.0, 5.0].map(|digit| digit * power).into_iter().find(|step| step * 5.0 >= most);
        let step = step.unwrap_or(10.0 * power);
        Self { top: step * (most / step).ceil(), step, measure }
    }

    pub fn of_counts(most: usize) -> Self {
        Self::holding([most.max(5) as f64].into_iter(), ValueKind::Amount)
    }

    pub fn share(self, value: f64) -> f32 {
        if value.is_nan() { 0.0 } else { (value / self.top).clamp(0.0, 1.0) as f32 }
    }

    fn marks(self) -> impl Iterator<Item = (f32, String)> {
        (0..=(self.top / self.step).round() as u32).map(move |mark| {
            let value = f64::from(mark) * self.step;
            let words = match self.measure {
                ValueKind::Chance => format!("{}%", (value * 1e8).round() / 1e6),
                ValueKind::Amount if value >= 1e5 => format!("{value:.1e}"),
                ValueKind::Amount => ((value * 1e8).round() / 1e8).to_string(),
            };
            (self.share(value), words)
        })
    }
}

impl ChartAxes {
    /// Allocates the remaining space. Call [`Self::paint_marks`] to draw the axes.
    pub fn allocate(ui: &mut Ui, label: &str, scales: [AxisScale; 2]) -> Self {
        let size =
            vec2(ui.available_width(), ui.available_height().clamp(MIN_HEIGHT, ui.available_width().max(MIN_HEIGHT)));
        let (frame, response) = ui.allocate_exact_size(size, Sense::click());
        accessibility::label(&response, WidgetType::Image, label);
        let rect = Rect::from_min_max(frame.min + vec2(LEFT, ABOVE), frame.max - vec2(space::L, BELOW));
        Self { painter: ui.painter_at(frame), theme: Theme::of(ui.ctx()), response, rect, scales }
    }

    pub fn paint_marks(&self, across: &str) {
        let (rect, [x_scale, y_scale]) = (self.rect, self.scales);
        for (share, words) in y_scale.marks() {
            let y = rect.bottom() - share * rect.height();
            let color = if share == 0.0 { self.theme.border_strong } else { self.theme.border };
            self.painter.hline(rect.x_range(), y, Stroke::new(1.0, color));
            self.write(pos2(rect.left() - space::S, y), Align2::RIGHT_CENTER, &words);
        }
        for (share, words) in x_scale.marks() {
            self.write(pos2(rect.left() + share * rect.width(), rect.bottom() + 6.0), Align2::CENTER_TOP, &words);
        }
        self.paint_title(across);
    }

    pub fn paint_title(&self, across: &str) {
        let room = self.rect.with_max_y(self.response.rect.bottom() - space::XS);
        text::paint(&self.painter, room, Align2::CENTER_BOTTOM, across, font::semibold(12.0), self.theme.muted);
    }

    /// Paints a labelled vertical line at `value`.
    pub fn paint_marker(&self, value: f64, label: &str) {
        let (x, rect) = (self.project([value, 0.0]).x, self.rect);
        self.painter.vline(x, rect.top() - 3.0..=rect.bottom(), Stroke::new(1.5, self.theme.text));
        let galley = text::line(&self.painter, label, font::semibold(12.0), rect.width());
        let left = (x - galley.size().x / 2.0).min(rect.right() - galley.size().x).max(rect.left());
        text::place(&self.painter, pos2(left, rect.top() - 5.0), Align2::LEFT_BOTTOM, galley, self.theme.text);
    }

    pub fn write(&self, pos: Pos2, anchor: Align2, words: &str) {
        text::place(
            &self.painter,
            pos,
            anchor,
            text::line(&self.painter, words, font::small(), 60.0),
            self.theme.muted,
        );
    }

    pub fn project(&self, [x, y]: [f64; 2]) -> Pos2 {
        self.rect.lerp_inside(vec2(self.scales[0].share(x), 1.0 - self.scales[1].share(y)))
    }

    /// How far across and up the pointer is, from 0 to 1.
    pub fn pointed_at(&self) -> Option<[f32; 2]> {
        let pos = self.rect.clamp(self.response.hover_pos().filter(|&pos| self.rect.expand(space::S).contains(pos))?);
        Some([(pos.x - self.rect.left()) / self.rect.width(), (self.rect.bottom() - pos.y) / self.rect.height()])
    }

    /// Shows `words` as the tooltip and the accessible description.
    pub fn read_out(&self, words: &str) {
        accessibility::describe(&self.response, words);
        if self.response.hovered() {
            self.response.clone().on_hover_text_at_pointer(words);
        } else {
            self.response.show_tooltip_text(words);
        }
    }
}
