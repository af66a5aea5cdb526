//! A table of any length, whose heading and first column stay in view. Only the cells in view are asked for.

use std::ops::Range;

use egui::{
    Align2, Color32, Key, Pos2, Rect, Response, ScrollArea, Sense, Stroke, StrokeKind, Ui, WidgetType, pos2, vec2,
};

use crate::input::table::CellCursor;
use crate::input::{accessibility, keys};
use crate::theme::{font, space};
use crate::{Icon, Theme, text};

const ROW_HEIGHT: f32 = 24.0;
const HEADING_HEIGHT: f32 = 38.0;

pub struct Column<'a> {
    pub title: &'a str,
    /// A line under the title.
    pub detail: &'a str,
    /// It is wider if its heading needs that.
    pub min_width: f32,
}

pub struct Cell {
    pub text: String,
    /// With none, the text is muted, except in the first column.
    pub highlight: Option<Color32>,
}

/// The first column names the rows.
pub struct DataTable<'a> {
    pub label: &'a str,
    pub columns: &'a [Column<'a>],
    pub rows: usize,
    /// Takes the row and the column.
    pub cell: &'a dyn Fn(usize, usize) -> Cell,
    /// The column, and whether it descends.
    pub sorted_by: Option<(usize, bool)>,
    pub selected_row: Option<usize>,
    /// A row and a column to outline.
    pub marked: Option<(usize, usize)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TableAction {
    Sort(usize),
    Pick { row: usize, column: usize },
}

/// A cell or, with no row, a column's heading.
type Place = (Option<usize>, usize);

/// Where the cells are on screen.
struct Grid {
    view: Rect,
    /// Where the table's corner would be if nothing stayed in view.
    origin: Pos2,
    /// The left edge of each column from the corner, and then the right edge of the last.
    edges: Vec<f32>,
    rows: usize,
}

impl Grid {
    fn rect(&self, (row, column): Place) -> Rect {
        let left = if column == 0 { self.view.left() } else { self.origin.x + self.edges[column] };
        let (top, height) = row.map_or((self.view.top(), HEADING_HEIGHT), |row| {
            (self.origin.y + HEADING_HEIGHT + row as f32 * ROW_HEIGHT, ROW_HEIGHT)
        });
        Rect::from_min_size(pos2(left, top), vec2(self.edges[column + 1] - self.edges[column], height))
    }

    /// The part of a place that the heading and the first column do not cover.
    fn visible_rect(&self, place: Place) -> Rect {
        let covered = vec2(self.edges[1] * f32::from(place.1 > 0), HEADING_HEIGHT * f32::from(place.0.is_some()));
        self.rect(place).intersect(Rect::from_min_max(self.view.min + covered, self.view.max))
    }

    fn visible_rows(&self) -> Range<usize> {
        let row_at = |y: f32| (y - self.origin.y - HEADING_HEIGHT) / ROW_HEIGHT;
        row_at(self.view.top() + HEADING_HEIGHT) as usize..(row_at(self.view.bottom()).ceil() as usize).min(self.rows)
    }

    fn visible_places(&self) -> impl Iterator<Item = Place> {
        let rows = [None].into_iter().chain(self.visible_rows().map(Some));
        let places = rows.flat_map(|row| (0..self.edges.len() - 1).map(move |column| (row, column)));
        places.filter(|&place| self.visible_rect(place).is_positive())
    }
}

impl DataTable<'_> {
    /// Fills the space that is left. A heading is labelled "Sort by TITLE", and a cell "NAME, TITLE: TEXT". The arrow
    /// keys move among both, and Enter does what a click does.
    pub fn show(self, ui: &mut Ui) -> Option<TableAction> {
        self.columns.first()?;
        let mut edges = vec![0.0];
        for Column { title, detail, min_width } in self.columns {
            let title_width = text::width(ui.painter(), title, font::semibold(12.0)) + space::M;
            let needed = title_width.max(text::width(ui.painter(), detail, font::small())) + 2.0 * space::S;
            edges.push(edges[edges.len() - 1] + needed.min(220.0).max(*min_width).ceil());
        }
        let size = vec2(edges[edges.len() - 1], HEADING_HEIGHT + self.rows as f32 * ROW_HEIGHT);
        let area = ScrollArea::both().id_salt(self.label).auto_shrink(false);
        let shown = area.show_viewport(ui, |ui, viewport| {
            let (_, whole) = ui.allocate_space(size);
            let grid =
                Grid { view: viewport.translate(whole.min.to_vec2()), origin: whole.min, edges, rows: self.rows };
            let response = ui.interact(grid.view.intersect(whole), ui.id().with("cells"), Sense::click());
            accessibility::label(&response, WidgetType::Other, self.label);
            self.show_grid(ui, &grid, &response)
        });
        shown.inner.map(|(row, column)| row.map_or(TableAction::Sort(column), |row| TableAction::Pick { row, column }))
    }

    fn show_grid(&self, ui: &Ui, grid: &Grid, response: &Response) -> Option<Place> {
        let under = |pos: Pos2| grid.visible_places().find(|&place| grid.visible_rect(place).contains(pos));
        let hovered = response.hover_pos().and_then(under);
        // The cursor's first row is the heading.
        let cursor = CellCursor::follow(ui, response, self.rows + 1, self.columns.len());
        let at_cursor = cursor.map(|cursor| (cursor.row.checked_sub(1), cursor.column));
        if let Some(place) = at_cursor.filter(|_| cursor.is_some_and(|cursor| cursor.has_moved)) {
            let rect = grid.rect(place);
            let covered = vec2(grid.edges[1] * f32::from(place.1 > 0), HEADING_HEIGHT * f32::from(place.0.is_some()));
            ui.scroll_to_rect(Rect::from_min_max(rect.min - covered, rect.max), None);
        }
        let mut picked = at_cursor.filter(|_| keys::take(ui.ctx(), Key::Enter));
        if let Some((row, column)) = response.interact_pointer_pos().filter(|_| response.clicked()).and_then(under) {
            let cursor = CellCursor { row: row.map_or(0, |row| row + 1), column, has_moved: false };
            ui.data_mut(|data| data.insert_temp(response.id, cursor));
            response.request_focus();
            picked = Some((row, column));
        }
        if hovered.is_some() {
            ui.ctx().set_cursor_icon(egui::CursorIcon::PointingHand);
        }
        let is_read_out = accessibility::is_on(response);
        for place in grid.visible_places() {
            let label = match place {
                (None, column) => self.paint_heading(ui, grid, column, hovered == Some(place)),
                (Some(row), column) => self.paint_cell(ui, grid, (row, column), hovered),
            };
            let (theme, rect) = (Theme::of(ui.ctx()), grid.visible_rect(place));
            let is_marked = self.marked.is_some_and(|(row, column)| place == (Some(row), column));
            if is_marked || at_cursor == Some(place) {
                let color = if is_marked { theme.accent } else { theme.muted };
                ui.painter().rect_stroke(rect, 3.0, Stroke::new(1.5, color), StrokeKind::Inside);
            }
            if is_read_out && accessibility::expose_part(ui, response.id.with(place), rect, &label, is_marked) {
                picked = Some(place);
            }
        }
        picked
    }

    /// Returns its accessible label, as `paint_cell` does.
    fn paint_heading(&self, ui: &Ui, grid: &Grid, column: usize, is_hovered: bool) -> String {
        let (theme, rect) = (Theme::of(ui.ctx()), grid.rect((None, column)));
        let painter = ui.painter().with_clip_rect(grid.visible_rect((None, column)));
        painter.rect_filled(rect, 0.0, if is_hovered { theme.hover } else { theme.card });
        let Column { title, detail, .. } = self.columns[column];
        let (upper, lower) = rect.shrink2(vec2(space::S, 3.0)).split_top_bottom_at_fraction(0.5);
        let (room, align) = if column == 0 {
            (upper.with_max_x(upper.right() - space::M), Align2::LEFT_CENTER)
        } else {
            (upper.with_min_x(upper.left() + space::M), Align2::RIGHT_CENTER)
        };
        let used = text::paint(&painter, room, align, title, font::semibold(12.0), theme.text);
        text::paint(&painter, lower, align, detail, font::small(), theme.muted);
        if let Some((_, is_descending)) = self.sorted_by.filter(|&(sorted, _)| sorted == column) {
            let x = if column == 0 { used.right() + space::S } else { used.left() - space::S };
            let icon = if is_descending { Icon::ArrowDown } else { Icon::ArrowUp };
            icon.paint(&painter, pos2(x, used.center().y), 12.0, theme.accent);
        }
        format!("Sort by {title}")
    }

    fn paint_cell(&self, ui: &Ui, grid: &Grid, (row, column): (usize, usize), hovered: Option<Place>) -> String {
        let (theme, place) = (Theme::of(ui.ctx()), (Some(row), column));
        let (rect, painter) = (grid.rect(place), ui.painter().with_clip_rect(grid.visible_rect(place)));
        let Cell { text: words, highlight } = (self.cell)(row, column);
        if self.selected_row == Some(row) {
            painter.rect_filled(rect, 0.0, theme.selected);
        } else if hovered.is_some_and(|(hovered, _)| hovered == Some(row)) {
            painter.rect_filled(rect, 0.0, theme.hover);
        }
        if let Some(color) = highlight {
            painter.rect_filled(rect.shrink(2.0), 3.0, color);
        }
        painter.hline(rect.x_range(), rect.bottom() - 0.5, Stroke::new(1.0, theme.border));
        let color = if column == 0 || highlight.is_some() || hovered == Some(place) { theme.text } else { theme.muted };
        let align = if column == 0 { Align2::LEFT_CENTER } else { Align2::RIGHT_CENTER };
        text::paint(&painter, rect.shrink2(vec2(space::S, 0.0)), align, &words, font::regular(12.5), color);
        match column {
            0 => format!("Select {words}"),
            _ => format!("{}, {}: {words}", (self.cell)(row, 0).text, self.columns[column].title),
        }
    }
}
