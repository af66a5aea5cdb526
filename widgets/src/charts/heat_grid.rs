//! Chances as a grid: transitions against a trait, or against the people of a cast.

use egui::{Align2, Rect, Response, ScrollArea, Sense, Stroke, Ui, WidgetType, pos2, vec2};

use crate::input::accessibility;
use crate::input::table::CellCursor;
use crate::paint::batch::ShapeBatch;
use crate::theme::{font, space};
use crate::{Theme, text};

const ROW_HEIGHT: f32 = 18.0;
const AXIS_HEIGHT: f32 = 18.0;
/// Columns narrower than this are merged.
const MIN_CELL_WIDTH: f32 = 3.0;
/// A merged cell shows the mean of at most this many of its columns, evenly spread.
const MAX_SAMPLES: usize = 8;

/// A grid that fills the width and scrolls its rows. The callbacks are called only for visible cells.
///
/// It is labelled "Heat grid" and each row "Heat of NAME". Arrows move a cursor over the cells, and Enter picks one.
#[must_use]
#[derive(Clone, Copy)]
pub struct HeatGrid<'a> {
    pub rows: usize,
    pub columns: usize,
    pub row_name: &'a dyn Fn(usize) -> String,
    /// Such as "Extraversion 80", or a person's name.
    pub column_name: &'a dyn Fn(usize) -> String,
    /// The chance at a row and a column, or `None` where the transition is blocked.
    pub chance: &'a dyn Fn(usize, usize) -> Option<f32>,
    /// Labels under the left end, the middle and the right end.
    pub axis: [&'a str; 3],
    /// A line through a column, which may be fractional, and its label.
    pub marker: Option<(f32, &'a str)>,
    pub selected_row: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HeatCell {
    pub row: usize,
    /// `None` for the name of the row.
    pub column: Option<usize>,
}

impl HeatGrid<'_> {
    /// Returns the cell that was clicked.
    pub fn show(self, ui: &mut Ui) -> Option<HeatCell> {
        let theme = Theme::of(ui.ctx());
        let width = ui.available_width();
        let name_width = (width * 0.13).clamp(96.0, 150.0).min(width / 2.0).round();
        let plot_of = |rect: Rect| rect.with_min_x(rect.left() + name_width).with_max_x(rect.left() + width - space::S);
        let add_contents = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let header = plot_of(ui.allocate_space(vec2(width, AXIS_HEIGHT)).1);
            let height = (ui.available_height() - AXIS_HEIGHT).max(ROW_HEIGHT);
            let area = ScrollArea::vertical().id_salt("heat grid").max_height(height).min_scrolled_height(ROW_HEIGHT);
            let body = area.show(ui, |ui| {
                let (rect, response) =
                    ui.allocate_exact_size(vec2(width, self.rows as f32 * ROW_HEIGHT), Sense::click());
                self.show_body(ui, response, plot_of(rect))
            });
            let footer = plot_of(ui.allocate_space(vec2(width, AXIS_HEIGHT)).1);

            let painter = ui.painter();
            let aligns = [Align2::LEFT_BOTTOM, Align2::CENTER_BOTTOM, Align2::RIGHT_BOTTOM];
            for (label, align) in self.axis.into_iter().zip(aligns) {
                let room = align.align_size_within_rect(vec2(footer.width() / 3.0, AXIS_HEIGHT), footer);
                text::paint(painter, room, align, label, font::small(), theme.muted);
            }
            if let Some((column, label)) = self.marker.filter(|(column, _)| column.is_finite() && self.columns > 0) {
                let x = header.left() + header.width() * ((column + 0.5) / self.columns as f32).clamp(0.0, 1.0);
                let line = [pos2(x, header.bottom() - 2.0), pos2(x, footer.top() + 2.0)];
                painter.line_segment(line, Stroke::new(4.0, theme.panel.gamma_multiply(0.7)));
                painter.line_segment(line, Stroke::new(2.0, theme.text));
                let galley = text::line(painter, label, font::semibold(font::SMALL), header.width());
                let left = (x - galley.size().x / 2.0).min(header.right() - galley.size().x).max(header.left());
                text::place(painter, pos2(left, header.top()), Align2::LEFT_TOP, galley, theme.text);
            }
            body.inner
        };
        ui.vertical(add_contents).inner
    }

    fn show_body(&self, ui: &Ui, response: Response, plot: Rect) -> Option<HeatCell> {
        accessibility::label(&response, WidgetType::Other, "Heat grid");
        if self.rows == 0 || self.columns == 0 || plot.width() < 1.0 {
            return None;
        }
        let (theme, painter) = (Theme::of(ui.ctx()), ui.painter());
        let (mut batch, mut asked_for) = (ShapeBatch::new(painter), None);
        for row in crate::input::table::visible(ui, plot.top(), ROW_HEIGHT, self.rows) {
            let rect =
                Rect::from_min_size(plot.min + vec2(0.0, row as f32 * ROW_HEIGHT), vec2(plot.width(), ROW_HEIGHT));
            let room = rect.with_min_x(response.rect.left()).with_max_x(plot.left() - space::S);
            let (name, is_selected) = ((self.row_name)(row), self.selected_row == Some(row));
            let (font, color) =
                if is_selected { (font::semibold(12.0), theme.accent) } else { (font::regular(12.0), theme.text) };
            text::paint(painter, room, Align2::RIGHT_CENTER, &name, font, color);
            if accessibility::expose_part(ui, response.id.with(row), rect, &format!("Heat of {name}"), is_selected) {
                asked_for = Some(HeatCell { row, column: None });
            }
            self.paint_row(&mut batch, theme, row, rect.shrink2(vec2(0.0, 1.0)));
        }
        batch.paint(painter);

        let column_width = plot.width() / self.columns as f32;
        let outline = |row: usize, column: usize| {
            let center = plot.min + vec2((column as f32 + 0.5) * column_width, (row as f32 + 0.5) * ROW_HEIGHT);
            let rect = Rect::from_center_size(center, vec2(column_width.max(4.0), ROW_HEIGHT));
            painter.rect_stroke(rect, 2.0, Stroke::new(1.5, theme.text), egui::StrokeKind::Middle);
            rect
        };
        let cell_at = |pos: egui::Pos2| HeatCell {
            row: (((pos.y - plot.top()) / ROW_HEIGHT) as usize).min(self.rows - 1),
            column: (pos.x >= plot.left())
                .then(|| (((pos.x - plot.left()) / column_width) as usize).min(self.columns - 1)),
        };
        if let Some(cursor) = CellCursor::follow(ui, &response, self.rows, self.columns) {
            let rect = outline(cursor.row, cursor.column);
            if cursor.has_moved {
                ui.scroll_to_rect(rect, None);
            }
            accessibility::describe(&response, &self.accessible_text(cursor.row, cursor.column));
            if response.clicked() && response.interact_pointer_pos().is_none() {
                return Some(HeatCell { row: cursor.row, column: Some(cursor.column) });
            }
        }
        let clicked = response.interact_pointer_pos().filter(|_| response.clicked()).map(cell_at);
        if let Some(HeatCell { row, column: Some(column) }) = response.hover_pos().map(cell_at) {
            outline(row, column);
            response.on_hover_text_at_pointer(self.accessible_text(row, column));
        }
        clicked.or(asked_for)
    }

    fn paint_row(&self, batch: &mut ShapeBatch, theme: &Theme, row: usize, rect: Rect) {
        let cells = ((rect.width() / MIN_CELL_WIDTH) as usize).clamp(1, self.columns);
        let cell_width = rect.width() / cells as f32;
        let gap = if cell_width >= 10.0 { 1.0 } else { 0.0 };
        let x_of = |cell: usize| (rect.left() + cell as f32 * cell_width).round();
        for cell in 0..cells {
            let columns = cell * self.columns / cells..(cell + 1) * self.columns / cells;
            let samples = columns.clone().step_by(columns.len().div_ceil(MAX_SAMPLES).max(1));
            let chances = samples.filter_map(|column| (self.chance)(row, column));
            let (sum, count) = chances.fold((0.0, 0.0), |(sum, count), chance| (sum + chance, count + 1.0));
            let cell = rect.with_min_x(x_of(cell)).with_max_x(x_of(cell + 1) - gap);
            if count > 0.0 {
                batch.rect(cell, theme.heat(sum / count));
            } else {
                batch.rect(cell, theme.card);
                hatch(batch, cell, theme.border_strong);
            }
        }
    }

    fn accessible_text(&self, row: usize, column: usize) -> String {
        let chance = (self.chance)(row, column).map_or_else(|| "blocked".to_owned(), text::percent);
        format!("{} · {}: {chance}", (self.row_name)(row), (self.column_name)(column))
    }
}

/// Diagonal lines that carry on from one cell into the next.
fn hatch(batch: &mut ShapeBatch, cell: Rect, color: egui::Color32) {
    const SPACING: f32 = 8.0;
    let first = ((cell.left() - cell.height()) / SPACING).ceil() as i32;
    for foot in (first..=(cell.right() / SPACING) as i32).map(|line| line as f32 * SPACING) {
        let (from, to) = (foot.max(cell.left()), (foot + cell.height()).min(cell.right()));
        if from < to {
            batch.line(&[from, to].map(|x| pos2(x, cell.bottom() - (x - foot))), 1.0, color);
        }
    }
}
