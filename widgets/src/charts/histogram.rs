use egui::{Rect, Stroke, StrokeKind, Ui, vec2};

use super::axes::{AxisScale, ChartAxes, ValueKind};
use crate::input::table::CellCursor;

const BINS: usize = 20;

/// A histogram of one value across people. The arrow keys step through the bins.
#[derive(Clone, Copy)]
pub struct Histogram<'a> {
    pub label: &'a str,
    pub across: &'a str,
    pub measure: ValueKind,
    /// In ascending order. Infinite values are left out.
    pub sorted: &'a [f64],
    /// One person's value, and its label.
    pub marker: (f64, &'a str),
}

impl Histogram<'_> {
    pub fn show(self, ui: &mut Ui) {
        let finite = &self.sorted[..self.sorted.partition_point(|value| value.is_finite())];
        let scale = AxisScale::holding(finite.last().copied().into_iter().chain([self.marker.0]), self.measure);
        let edge = |bin: usize| scale.top * bin as f64 / BINS as f64;
        let below =
            |bin: usize| if bin == BINS { finite.len() } else { finite.partition_point(|&value| value < edge(bin)) };
        let counts: [usize; BINS] = std::array::from_fn(|bin| below(bin + 1) - below(bin));
        let axes =
            ChartAxes::allocate(ui, self.label, [scale, AxisScale::of_counts(counts.into_iter().max().unwrap_or(0))]);
        axes.paint_marks(self.across);
        let bar = |bin: usize| {
            let corners = [[edge(bin), 0.0], [edge(bin + 1), counts[bin] as f64]].map(|corner| axes.project(corner));
            let bar = Rect::from_points(&corners).shrink2(vec2(1.0, 0.0));
            bar.with_min_y(bar.top().min(bar.bottom() - 1.5))
        };
        for bin in (0..BINS).filter(|&bin| counts[bin] > 0) {
            axes.painter.rect_filled(bar(bin), 2.0, axes.theme.heat((bin as f32 + 0.5) / BINS as f32));
        }
        axes.paint_marker(self.marker.0, self.marker.1);

        let cursor = CellCursor::follow(ui, &axes.response, 1, BINS).map(|cursor| cursor.column);
        if let Some(bin) = axes.pointed_at().map(|[x, _]| ((x * BINS as f32) as usize).min(BINS - 1)).or(cursor) {
            axes.painter.rect_stroke(bar(bin), 2.0, Stroke::new(1.5, axes.theme.text), StrokeKind::Outside);
            let [low, high] = [bin, bin + 1].map(|bin| self.measure.format(edge(bin)));
            axes.read_out(&format!("{low} to {high}: {} of {}", counts[bin], self.sorted.len()));
        }
    }
}
