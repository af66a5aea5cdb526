//! Plots of a result against one trait, and against two.

use egui::{Align2, Mesh, Rect, Stroke, StrokeKind, Ui, Vec2, pos2, vec2};

use super::axes::{AxisScale, ChartAxes, ValueKind};
use crate::input::table::CellCursor;
use crate::theme::{font, space};
use crate::{Theme, text};

/// A line plot over even steps of a trait from 0 to 100. The arrow keys step through the points.
#[derive(Clone, Copy)]
pub struct SweepPlot<'a> {
    pub label: &'a str,
    pub across: &'a str,
    pub measure: ValueKind,
    /// Each value, with its interval if it was sampled. The line has a gap where one is infinite.
    pub points: &'a [(f64, Option<[f64; 2]>)],
    /// One person's trait and result, and the marker's label.
    pub marker: ([f64; 2], &'a str),
}

/// A heat map over even steps of two traits from 0 to 100, with the value in each cell.
#[derive(Clone, Copy)]
pub struct SweepMap<'a> {
    pub label: &'a str,
    /// The x axis and the y axis.
    pub traits: [&'a str; 2],
    pub measure: ValueKind,
    /// Row by row, from the bottom.
    pub values: &'a [f64],
    /// One person's two traits, and the marker's text in the legend.
    pub marker: ([f64; 2], &'a str),
}

fn trait_at(step: usize, steps: usize) -> f64 {
    100.0 * step as f64 / (steps.max(2) - 1) as f64
}

impl SweepPlot<'_> {
    pub fn show(self, ui: &mut Ui) {
        let highs = self.points.iter().map(|&(value, interval)| interval.map_or(value, |[_, high]| high));
        let axes = ChartAxes::allocate(ui, self.label, [AxisScale::TRAIT, AxisScale::holding(highs, self.measure)]);
        axes.paint_marks(self.across);
        let (theme, painter, count) = (axes.theme, &axes.painter, self.points.len());
        let at = |step: usize, value: f64| axes.project([trait_at(step, count), value]);
        let steps: Vec<_> = self.points.iter().copied().enumerate().collect();
        for run in steps.split(|(_, (value, _))| !value.is_finite()) {
            let mut band = Mesh::default();
            for (index, &(step, (value, interval))) in (0..).zip(run) {
                let fill = theme.accent.gamma_multiply(if interval.is_some() { 0.3 } else { 0.1 });
                interval
                    .unwrap_or([0.0, value])
                    .into_iter()
                    .for_each(|bound| band.colored_vertex(at(step, bound), fill));
                if index > 0 {
                    band.indices.extend([2, 1, 0, 1, 0, -1].map(|back: i32| (2 * index - back) as u32));
                }
            }
            painter.add(band);
            painter
                .line(run.iter().map(|&(step, (value, _))| at(step, value)).collect(), Stroke::new(2.5, theme.accent));
        }
        for &(step, _) in steps.iter().filter(|(_, (value, _))| !value.is_finite()) {
            painter.circle_filled(at(step, f64::INFINITY), 2.0, theme.warning);
        }
        let (place, label) = self.marker;
        axes.paint_marker(place[0], label);
        painter.circle(axes.project(place), 5.0, theme.knob, Stroke::new(2.0, theme.accent));

        let cursor = CellCursor::follow(ui, &axes.response, 1, count).map(|cursor| cursor.column);
        let pointed = axes.pointed_at().map(|[x, _]| (x * count.saturating_sub(1) as f32).round() as usize);
        if let Some(&(step, (value, interval))) = pointed.or(cursor).and_then(|step| steps.get(step)) {
            painter.circle_filled(at(step, value), 4.5, theme.text);
            let [value, low, high] = [value, interval.unwrap_or_default()[0], interval.unwrap_or_default()[1]]
                .map(|it| self.measure.format(it));
            let interval = interval.map(|_| format!(", with a 95% interval of {low} to {high}")).unwrap_or_default();
            axes.read_out(&format!("{} {}: {value}{interval}", self.across, trait_at(step, count)));
        }
    }
}

impl SweepMap<'_> {
    pub fn show(self, ui: &mut Ui) {
        let (side, scale) = (self.values.len().isqrt(), AxisScale::holding(self.values.iter().copied(), self.measure));
        let axes = ChartAxes::allocate(ui, self.label, [AxisScale::TRAIT; 2]);
        let (theme, painter, rect) = (axes.theme, &axes.painter, axes.rect);
        let size = rect.size() / side.max(1) as f32;
        let centre = |column: f32, row: f32| rect.left_bottom() + vec2(column + 0.5, -row - 0.5) * size;
        let cell = |index: usize| Rect::from_center_size(centre((index % side) as f32, (index / side) as f32), size);
        for (index, &value) in self.values.iter().enumerate().take(side * side) {
            let fill = theme.heat(scale.share(value));
            painter.rect_filled(cell(index).shrink(0.5), 2.0, fill);
            let foreground = if fill.intensity() > 0.48 { Theme::LIGHT.text } else { Theme::LIGHT.panel };
            if size.x >= 30.0 && size.y >= 14.0 {
                text::paint(painter, cell(index), Align2::CENTER_CENTER, &self.brief(value), font::small(), foreground);
            }
        }
        for step in 0..side {
            let (pos, words) = (centre(step as f32, step as f32), trait_at(step, side).round().to_string());
            axes.write(pos2(pos.x, rect.bottom() + 6.0), Align2::CENTER_TOP, &words);
            axes.write(pos2(rect.left() - space::S, pos.y), Align2::RIGHT_CENTER, &words);
        }
        axes.paint_title(&format!("{} →", self.traits[0]));
        let header = axes.response.rect.with_max_y(rect.top() - 5.0).with_max_x(rect.right());
        let up = text::paint(
            painter,
            header,
            Align2::LEFT_BOTTOM,
            &format!("↑ {}", self.traits[1]),
            font::semibold(12.0),
            theme.muted,
        );
        let room = header.with_min_x(up.right() + space::XL);
        let legend = text::paint(painter, room, Align2::RIGHT_BOTTOM, self.marker.1, font::semibold(12.0), theme.text);
        let [column, row] = self.marker.0.map(|value| (value / 100.0) as f32 * side.saturating_sub(1) as f32);
        // An outline around the nearest cell, since a dot would hide its figure.
        let own = Rect::from_center_size(centre(column.round(), row.round()), size);
        for outlined in [own, Rect::from_center_size(legend.left_center() - vec2(12.0, 0.0), Vec2::splat(11.0))] {
            painter.rect_stroke(outlined, 3.0, Stroke::new(4.5, theme.panel), StrokeKind::Middle);
            painter.rect_stroke(outlined, 3.0, Stroke::new(2.0, theme.text), StrokeKind::Middle);
        }

        let cursor =
            CellCursor::follow(ui, &axes.response, side, side).map(|cursor| [cursor.column, side - 1 - cursor.row]);
        let pointed = axes
            .pointed_at()
            .filter(|_| side > 0)
            .map(|shares| shares.map(|it| ((it * side as f32) as usize).min(side - 1)));
        if let Some([column, row]) = pointed.or(cursor) {
            painter.rect_stroke(cell(row * side + column), 2.0, Stroke::new(1.5, theme.text), StrokeKind::Inside);
            let ([across, up], figure) = (self.traits, self.measure.format(self.values[row * side + column]));
            axes.read_out(&format!("{across} {}, {up} {}: {figure}", trait_at(column, side), trait_at(row, side)));
        }
    }

    fn brief(&self, value: f64) -> String {
        match self.measure {
            ValueKind::Chance => text::percent(value),
            ValueKind::Amount if value.is_finite() => self.measure.format(value),
            ValueKind::Amount => "∞".to_owned(),
        }
    }
}
