//! A chart of a client's ratings over time, with event markers.

use egui::{Align2, Painter, Pos2, Rect, Sense, Shape, Stroke, Ui, Vec2, WidgetType, pos2, vec2};
use mien_base::time::clock;

use crate::input::accessibility;
use crate::theme::{font, space};
use crate::{Theme, text};

/// How near the pointer must be to a rating or a mark.
const REACH: f32 = 8.0;
const LONGEST_LABEL: f32 = 170.0;

#[derive(Clone, Copy, Debug)]
pub struct Ratings<'a> {
    /// The scale runs from 0 to this.
    pub top: f64,
    pub end_s: f64,
    /// Each line's name, and its points as seconds and value. A legend is shown if there are several.
    pub lines: &'a [(String, Vec<[f64; 2]>)],
    pub expected: Option<f64>,
    /// Event markers. Where labels would overlap, the earlier in this list wins.
    pub marks: &'a [(f64, String)],
    pub cursor_s: Option<f64>,
}

impl Ratings<'_> {
    /// Returns the time that was clicked.
    pub fn show(&self, ui: &mut Ui, label: &str, size: Vec2) -> Option<f64> {
        let (rect, response) = ui.allocate_exact_size(size.max(vec2(120.0, 70.0)), Sense::CLICK);
        let plot = Rect::from_min_max(rect.min + vec2(30.0, 22.0), rect.max - vec2(space::L, 20.0));
        let (theme, painter) = (Theme::of(ui.ctx()), &ui.painter_at(rect));
        self.paint_axes(painter, plot);
        self.paint_marks(painter, plot, rect);
        if let Some(value) = self.expected {
            let ends = [0.0, self.end_s].map(|at_s| self.place(plot, [at_s, value]));
            painter.extend(Shape::dashed_line(&ends, Stroke::new(1.0, theme.category(1)), 6.0, 4.0));
            let align = if value > self.top / 2.0 { Align2::RIGHT_TOP } else { Align2::RIGHT_BOTTOM };
            painter.text(ends[1], align, "expected", font::small(), theme.category(1));
        }
        if let Some(at_s) = self.cursor_s {
            painter.vline(self.place(plot, [at_s, 0.0]).x, plot.y_range(), Stroke::new(1.5, theme.text));
        }
        let mut legend = rect.with_min_x(plot.left());
        for (index, (name, points)) in self.lines.iter().enumerate() {
            let places: Vec<_> = points.iter().map(|&point| self.place(plot, point)).collect();
            let color = theme.category(index);
            painter.extend(places.iter().map(|&place| Shape::circle_filled(place, 4.0, color)));
            painter.line(places, Stroke::new(2.0, color));
            if self.lines.len() > 1 {
                legend.min.x =
                    text::paint(painter, legend, Align2::LEFT_TOP, name, font::strong(), color).right() + space::L;
            }
        }

        accessibility::label(&response, WidgetType::Image, label);
        let said =
            self.lines.iter().flat_map(|(name, points)| points.iter().map(move |&point| self.format(name, point)));
        accessibility::describe(&response, &said.collect::<Vec<_>>().join(", "));
        let clicked = response.interact_pointer_pos().filter(|_| response.clicked());
        if let Some(words) = response.hover_pos().and_then(|pointer| self.under(plot, pointer)) {
            response.on_hover_text_at_pointer(words);
        }
        clicked.map(|pos| f64::from(egui::remap_clamp(pos.x, plot.x_range(), 0.0..=1.0)) * self.end_s)
    }

    fn place(&self, plot: Rect, [at_s, value]: [f64; 2]) -> Pos2 {
        plot.lerp_inside(vec2((at_s / self.end_s) as f32, 1.0 - (value / self.top) as f32))
    }

    fn format(&self, name: &str, [at_s, value]: [f64; 2]) -> String {
        let whose = if self.lines.len() > 1 { format!("{name}: ") } else { String::new() };
        format!("{whose}{} at {}", (value * 1000.0).round() / 1000.0, clock(at_s))
    }

    fn under(&self, plot: Rect, pointer: Pos2) -> Option<String> {
        let ratings = self.lines.iter().flat_map(|(name, points)| points.iter().map(move |&point| (name, point)));
        let ratings = ratings.filter(|&(_, point)| self.place(plot, point).distance(pointer) < REACH);
        let marks = self.marks.iter().filter(|(at_s, _)| (self.place(plot, [*at_s, 0.0]).x - pointer.x).abs() < REACH);
        let marks = marks.map(|(at_s, words)| format!("{}  {words}", clock(*at_s)));
        let found: Vec<_> = ratings.map(|(name, point)| self.format(name, point)).chain(marks).take(8).collect();
        (!found.is_empty()).then(|| found.join("\n"))
    }

    fn paint_axes(&self, painter: &Painter, plot: Rect) {
        let theme = Theme::of(painter.ctx());
        for value in [0.0, self.top / 2.0, self.top] {
            let left = self.place(plot, [0.0, value]);
            painter.hline(plot.x_range(), left.y, Stroke::new(1.0, theme.border));
            painter.text(left - vec2(space::S, 0.0), Align2::RIGHT_CENTER, value, font::small(), theme.muted);
        }
        let step_s = text::round_seconds(self.end_s * f64::from(80.0 / plot.width()));
        for at_s in (0..100).map(|step| f64::from(step) * step_s).take_while(|&at_s| at_s <= self.end_s) {
            let under = self.place(plot, [at_s, 0.0]) + vec2(0.0, 5.0);
            painter.text(under, Align2::CENTER_TOP, clock(at_s), font::small(), theme.muted);
        }
    }

    /// A mark with no room for its label is a notch on the axis.
    fn paint_marks(&self, painter: &Painter, plot: Rect, whole: Rect) {
        let (theme, mut taken) = (Theme::of(painter.ctx()), Vec::<Rect>::new());
        let stroke = Stroke::new(1.0, theme.border_strong);
        for (at_s, words) in self.marks {
            let foot = self.place(plot, [*at_s, 0.0]);
            let galley = text::line(painter, words, font::small(), LONGEST_LABEL);
            let left = (foot.x - galley.size().x / 2.0).min(whole.right() - galley.size().x).max(whole.left());
            let label = Rect::from_min_size(pos2(left, whole.top()), galley.size());
            if taken.iter().any(|other| other.expand(space::S).intersects(label)) {
                painter.line_segment([foot, foot - vec2(0.0, 6.0)], stroke);
            } else {
                painter.extend(Shape::dashed_line(&[foot, pos2(foot.x, label.bottom() + 2.0)], stroke, 3.0, 3.0));
                painter.galley(label.min, galley, theme.muted);
                taken.push(label);
            }
        }
    }
}
