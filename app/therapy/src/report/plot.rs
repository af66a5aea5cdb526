//! A line chart, as shapes.

use super::fonts::ReportFonts;
use super::shapes::{BLUE, GREY, ORANGE, PageShape, Rgb, TextStyle};
use crate::record::number;

const LABEL: TextStyle = TextStyle::regular(8.0, GREY);
const LONGEST_MARK: usize = 30;

#[derive(Clone, Debug, Default)]
pub struct ReportPlot {
    /// For those who cannot see it.
    pub description: String,
    pub height: f32,
    pub x_range: [f64; 2],
    pub y_range: [f64; 2],
    /// A label that would touch an earlier one is left out. The same holds for marks.
    pub ticks: Vec<(f64, String)>,
    pub marks: Vec<(f64, String)>,
    /// One or two, each with its name. Two get a legend.
    pub series: Vec<(&'static str, Vec<[f64; 2]>)>,
    pub expected: Option<f64>,
}

/// The stretches of one row of labels that are used up.
#[derive(Default)]
struct LabelRow(Vec<[f32; 2]>);

impl LabelRow {
    /// Gives the left end of a label that is centred on `middle` as far as the row allows, if it has room.
    fn place(&mut self, middle: f32, width: f32, row_width: f32) -> Option<f32> {
        let left = (middle - width / 2.0).min(row_width - width).max(0.0);
        let is_free = self.0.iter().all(|&[from, to]| left + width + 8.0 < from || to + 8.0 < left);
        is_free.then(|| self.0.push([left, left + width])).map(|()| left)
    }
}

impl ReportPlot {
    pub fn shapes(&self, width: f32, fonts: &ReportFonts) -> Vec<PageShape> {
        let has_top_row = self.series.len() > 1 || !self.marks.is_empty();
        let (left, right, top, bottom) = (28.0, width - 8.0, if has_top_row { 22.0 } else { 8.0 }, self.height - 18.0);
        let share = |value: f64, [low, high]: [f64; 2]| ((value - low) / (high - low)).clamp(0.0, 1.0) as f32;
        let x = |value| left + (right - left) * share(value, self.x_range);
        let y = |value| bottom - (bottom - top) * share(value, self.y_range);
        let dashed = |points: [[f32; 2]; 2], color: Rgb| PageShape::Line {
            points: points.into(),
            width: 0.6,
            is_dashed: true,
            color,
        };

        let (mut shapes, [low, high]) = (Vec::new(), self.y_range);
        for value in [low, (low + high) / 2.0, high] {
            let label = number(value);
            shapes.push(PageShape::rule([[left, y(value)], [right, y(value)]]));
            shapes.push(LABEL.text([left - 6.0 - fonts.width(&label, LABEL), y(value) + 3.0], &label));
        }
        let mut row = LabelRow::default();
        for (at, label) in &self.ticks {
            let place = row.place(x(*at), fonts.width(label, LABEL), width);
            shapes.extend(place.map(|left| LABEL.text([left, bottom + 14.0], label)));
        }
        let mut row = LabelRow::default();
        for (at, words) in &self.marks {
            let mut label: String = words.chars().take(LONGEST_MARK).collect();
            label.extend((label.len() < words.len()).then_some('…'));
            if let Some(left) = row.place(x(*at), fonts.width(&label, LABEL), width) {
                shapes.extend([
                    dashed([[x(*at), top - 6.0], [x(*at), bottom]], GREY),
                    LABEL.text([left, top - 10.0], &label),
                ]);
            }
        }
        if let Some(value) = self.expected {
            let label = TextStyle { color: ORANGE, ..LABEL };
            let baseline = y(value) + if value > (low + high) / 2.0 { 10.0 } else { -4.0 };
            shapes.push(dashed([[left, y(value)], [right, y(value)]], ORANGE));
            shapes.push(label.text([right - fonts.width("expected", label), baseline], "expected"));
        }
        let mut legend_x = left;
        for ((name, points), color) in self.series.iter().zip([BLUE, ORANGE]) {
            let points: Vec<_> = points.iter().map(|&[at, value]| [x(at), y(value)]).collect();
            // Dashes tell the second line from the first on a printer with no colour.
            let line = |points: Vec<[f32; 2]>| PageShape::Line { points, width: 1.5, is_dashed: color != BLUE, color };
            shapes.extend((points.len() > 1).then(|| line(points.clone())));
            shapes.extend(points.into_iter().map(|at| PageShape::Dot { at, radius: 2.6, color }));
            if self.series.len() > 1 {
                let style = TextStyle::bold(8.5, color);
                shapes.extend([
                    line(vec![[legend_x, 8.0], [legend_x + 16.0, 8.0]]),
                    style.text([legend_x + 21.0, 11.0], name),
                ]);
                legend_x += fonts.width(name, style) + 37.0;
            }
        }
        shapes
    }
}
