//! What the charts share: a scale with round marks, and a frame with two of them.

use egui::{Align2, Painter, Pos2, Rect, Response, Sense, Stroke, Ui, WidgetType, pos2, vec2};

use crate::theme::{font, space};
use crate::{Theme, access, text};

const LEAST_HEIGHT: f32 = 180.0;
/// Room for a marker's label above, the marks on the left, and the marks and the title below.
const ABOVE: f32 = 22.0;
const LEFT: f32 = 44.0;
const BELOW: f32 = 44.0;

/// What the numbers in a chart are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    /// From 0 to 1.
    Chance,
    /// From 0 up, and perhaps infinite.
    Amount,
}

/// From 0 to a round number.
#[derive(Clone, Copy)]
pub(super) struct Scale {
    pub top: f64,
    step: f64,
    measure: Measure,
}

pub(super) struct Axes {
    pub response: Response,
    pub painter: Painter,
    /// Within the marks and titles.
    pub rect: Rect,
    pub theme: &'static Theme,
    scales: [Scale; 2],
}

impl Measure {
    /// To a tenth of a percent, or to about three digits. Rounding never passes for none or for all.
    pub fn words(self, value: f64) -> String {
        match self {
            _ if !value.is_finite() => "unbounded".to_owned(),
            Self::Chance if 0.0 < value && value < 0.0005 => "<0.1%".to_owned(),
            Self::Chance if (0.9995..1.0 - 1e-12).contains(&value) => ">99.9%".to_owned(),
            Self::Chance => format!("{:.1}%", value * 100.0),
            Self::Amount if 0.0 < value && value < 0.005 => "<0.01".to_owned(),
            Self::Amount if value >= 1e6 => format!("{value:.1e}"),
            Self::Amount => format!("{value:.*}", usize::from(value < 100.0) + usize::from(value < 10.0)),
        }
    }
}

impl Scale {
    pub const TRAIT: Self = Self { top: 100.0, step: 25.0, measure: Measure::Amount };

    /// Chances keep their whole scale unless all are small, so that it holds still while a slider moves.
    pub fn holding(values: impl Iterator<Item = f64>, measure: Measure) -> Self {
        let most = values.filter(|value| value.is_finite()).fold(0.0, f64::max).min(1e300);
        if most < 1e-6 || measure == Measure::Chance && most > 0.1 {
            return Self { top: 1.0, step: 0.25, measure };
        }
        let power = 10_f64.powf((most / 5.0).log10().floor());
        let step = [1.0, 2.0, 5.0].map(|digit| digit * power).into_iter().find(|step| step * 5.0 >= most);
        let step = step.unwrap_or(10.0 * power);
        Self { top: step * (most / step).ceil(), step, measure }
    }

    pub fn of_counts(most: usize) -> Self {
        Self::holding([most.max(5) as f64].into_iter(), Measure::Amount)
    }

    pub fn share(self, value: f64) -> f32 {
        if value.is_nan() { 0.0 } else { (value / self.top).clamp(0.0, 1.0) as f32 }
    }

    fn marks(self) -> impl Iterator<Item = (f32, String)> {
        (0..=(self.top / self.step).round() as u32).map(move |mark| {
            let value = f64::from(mark) * self.step;
            let words = match self.measure {
                Measure::Chance => format!("{}%", (value * 1e8).round() / 1e6),
                Measure::Amount if value >= 1e5 => format!("{value:.1e}"),
                Measure::Amount => ((value * 1e8).round() / 1e8).to_string(),
            };
            (self.share(value), words)
        })
    }
}

impl Axes {
    /// Fills the room that is left. It draws no marks yet.
    pub fn allocate(ui: &mut Ui, label: &str, scales: [Scale; 2]) -> Self {
        let size = vec2(
            ui.available_width(),
            ui.available_height().clamp(LEAST_HEIGHT, ui.available_width().max(LEAST_HEIGHT)),
        );
        let (frame, response) = ui.allocate_exact_size(size, Sense::click());
        access::label(&response, WidgetType::Image, label);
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

    /// A line down through one value, under its label.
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

    /// Says what the pointer or the keyboard is on.
    pub fn read_out(&self, words: &str) {
        access::describe(&self.response, words);
        if self.response.hovered() {
            self.response.clone().on_hover_text_at_pointer(words);
        } else {
            self.response.show_tooltip_text(words);
        }
    }
}
