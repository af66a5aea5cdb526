//! The timeline: what each character has been doing.

use std::borrow::Cow;
use std::ops::Range;

use egui::{
    Align2, Painter, Rangef, Rect, Response, ScrollArea, Sense, Stroke, StrokeKind, Ui, WidgetType, pos2, vec2,
};

use crate::rows::{self, CellCursor};
use crate::theme::{font, space};
use crate::{Theme, access, text};

const ROW_HEIGHT: f32 = 22.0;
const RULER_HEIGHT: f32 = 18.0;
/// How far across the playhead travels before time starts to scroll under it.
const PLAYHEAD_LIMIT: f64 = 0.92;

/// A lane for each character, filling the space that is left. Only the lanes in view are asked for.
///
/// It is labelled "Lanes" and each lane "Lane NAME". Up and down move a cursor, and Enter picks a lane.
#[must_use]
#[derive(Clone, Copy)]
pub struct Lanes<'a> {
    pub rows: usize,
    /// A row's lane, given the ticks in view. Spans outside them may be left out.
    pub lane: &'a dyn Fn(usize, Range<u64>) -> Lane<'a>,
    pub now_tick: u64,
    pub ticks_per_second: f32,
    /// How much time the width shows.
    pub window_s: f32,
    /// Scrolled into view when it changes.
    pub selected_row: Option<usize>,
}

#[derive(Clone, Debug, Default)]
pub struct Lane<'a> {
    pub name: Cow<'a, str>,
    pub spans: Vec<Span<'a>>,
}

#[derive(Clone, Debug, Default)]
pub struct Span<'a> {
    pub start_tick: u64,
    /// Cut off at the present, so `u64::MAX` will do for a span that has not ended.
    pub end_tick: u64,
    pub label: Cow<'a, str>,
    /// `None` is a quiet grey.
    pub color: Option<egui::Color32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LaneClick {
    pub row: usize,
    /// An index into [`Lane::spans`].
    pub span: Option<usize>,
    /// `None` for the name of the lane.
    pub tick: Option<u64>,
}

/// Maps ticks to the screen.
struct TimeAxis {
    x: Rangef,
    first_tick: f64,
    ticks: f64,
    ticks_per_second: f64,
}

impl Lanes<'_> {
    pub fn show(self, ui: &mut Ui) -> Option<LaneClick> {
        let theme = Theme::of(ui.ctx());
        let add_contents = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let (_, ruler) = ui.allocate_space(vec2(ui.available_width(), RULER_HEIGHT));
            let axis = self.axis(ruler);
            axis.paint_ruler(ui.painter(), theme, ruler);
            let body = ScrollArea::vertical().id_salt("lanes").min_scrolled_height(ROW_HEIGHT).auto_shrink(false).show(
                ui,
                |ui| {
                    let size = vec2(ruler.width(), self.rows as f32 * ROW_HEIGHT);
                    let (_, response) = ui.allocate_exact_size(size, Sense::click());
                    self.show_body(ui, &response, &axis)
                },
            );
            let x = axis.x_of(self.now_tick as f64);
            ui.painter().vline(x, ruler.bottom() - 3.0..=body.inner_rect.bottom(), Stroke::new(2.0, theme.accent));
            ui.painter().circle_filled(pos2(x, ruler.bottom() - 2.0), 3.0, theme.accent);
            body.inner
        };
        ui.vertical(add_contents).inner
    }

    fn axis(&self, ruler: Rect) -> TimeAxis {
        let name_width = (ruler.width() * 0.09).clamp(76.0, 130.0).round();
        let ticks_per_second = f64::from(self.ticks_per_second.max(0.001)).min(1.0e6);
        let ticks = f64::from(self.window_s.max(1.0)).min(1.0e7) * ticks_per_second;
        let left = ruler.left() + name_width;
        let x = Rangef::new(left, (ruler.right() - space::S).max(left + 1.0));
        TimeAxis { x, first_tick: (self.now_tick as f64 - ticks * PLAYHEAD_LIMIT).max(0.0), ticks, ticks_per_second }
    }

    fn show_body(&self, ui: &Ui, response: &Response, axis: &TimeAxis) -> Option<LaneClick> {
        let theme = Theme::of(ui.ctx());
        let row_rect = |row: usize| {
            let top = response.rect.top() + row as f32 * ROW_HEIGHT;
            response.rect.with_min_y(top).with_max_y(top + ROW_HEIGHT)
        };
        access::label(response, WidgetType::Other, "Lanes");
        let last_selected =
            ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(response.id), self.selected_row));
        if let Some(row) = self.selected_row.filter(|_| last_selected != self.selected_row) {
            ui.scroll_to_rect(row_rect(row), None);
        }

        let mut clicked = None;
        for row in rows::visible(ui, response.rect.top(), ROW_HEIGHT, self.rows) {
            let lane = (self.lane)(row, axis.first_tick as u64..self.now_tick.saturating_add(1));
            let (rect, is_selected) = (row_rect(row), self.selected_row == Some(row));
            self.paint_lane(ui.painter(), &lane, rect, axis, is_selected);
            let name_rect = rect.with_max_x(axis.x.min);
            if access::expose_part(ui, response.id.with(row), name_rect, &format!("Lane {}", lane.name), is_selected) {
                clicked = Some(LaneClick { row, span: None, tick: None });
            }
            let Some(pointer) = response.hover_pos().filter(|&pos| rect.contains(pos)) else { continue };
            let tick = (pointer.x >= axis.x.min).then(|| axis.tick_at(pointer.x));
            let past_tick = tick.filter(|&tick| tick <= self.now_tick);
            let span = past_tick
                .and_then(|tick| lane.spans.iter().position(|span| (span.start_tick..span.end_tick).contains(&tick)));
            if response.clicked_by(egui::PointerButton::Primary) {
                clicked = Some(LaneClick { row, span, tick: tick.map(|tick| tick.min(self.now_tick)) });
            }
            if let Some(span) = span.map(|index| &lane.spans[index]) {
                let [from, to] =
                    [span.start_tick, span.end_tick.min(self.now_tick)].map(|tick| axis.clock(tick as f64));
                response.clone().on_hover_text_at_pointer(format!("{}: {}, {from} to {to}", lane.name, span.label));
            }
        }

        if let Some(cursor) = CellCursor::follow(ui, response, self.rows, 1) {
            let rect = row_rect(cursor.row);
            ui.painter().rect_stroke(rect, space::RADIUS, Stroke::new(1.5, theme.accent), StrokeKind::Inside);
            if cursor.has_moved {
                ui.scroll_to_rect(rect, None);
            }
            if response.clicked() {
                clicked.get_or_insert(LaneClick { row: cursor.row, span: None, tick: None });
            }
        }
        clicked
    }

    fn paint_lane(&self, painter: &Painter, lane: &Lane<'_>, rect: Rect, axis: &TimeAxis, is_selected: bool) {
        let theme = Theme::of(painter.ctx());
        if is_selected {
            painter.rect_filled(rect, space::RADIUS, theme.wash(theme.accent, 0.1));
        }
        let (font, color) =
            if is_selected { (font::semibold(12.0), theme.text) } else { (font::regular(12.0), theme.muted) };
        let name_rect = rect.with_max_x(axis.x.min).shrink2(vec2(6.0, 0.0));
        text::paint(painter, name_rect, Align2::LEFT_CENTER, &lane.name, font, color);
        for span in &lane.spans {
            let left = axis.x_of(span.start_tick as f64).max(axis.x.min);
            let right = axis.x_of(span.end_tick.min(self.now_tick) as f64);
            if right <= left {
                continue;
            }
            let bar = rect.shrink2(vec2(0.0, 2.0)).with_min_x(left).with_max_x((right - 1.5).max(left + 1.0));
            let strength = if theme.is_dark { 0.38 } else { 0.26 };
            let fill = span.color.map_or(theme.wash(theme.muted, 0.24), |color| theme.wash(color, strength));
            painter.rect_filled(bar, 4.0, fill);
            if bar.width() > 30.0 {
                text::paint(
                    painter,
                    bar.shrink2(vec2(6.0, 0.0)),
                    Align2::LEFT_CENTER,
                    &span.label,
                    font::small(),
                    theme.text,
                );
            }
        }
    }
}

impl TimeAxis {
    fn x_of(&self, tick: f64) -> f32 {
        self.x.min + self.x.span() * ((tick - self.first_tick) / self.ticks) as f32
    }

    fn tick_at(&self, x: f32) -> u64 {
        (self.first_tick + f64::from((x - self.x.min) / self.x.span()) * self.ticks) as u64
    }

    fn clock(&self, tick: f64) -> String {
        text::clock(tick / self.ticks_per_second)
    }

    fn paint_ruler(&self, painter: &Painter, theme: &Theme, ruler: Rect) {
        let least_s = 70.0 / f64::from(self.x.span()) * self.ticks / self.ticks_per_second;
        let step = text::round_seconds(least_s) * self.ticks_per_second;
        let marks = (0..200).map(|mark| ((self.first_tick / step).ceil() + f64::from(mark)) * step);
        for (tick, x) in marks.map(|tick| (tick, self.x_of(tick))).take_while(|&(_, x)| x <= self.x.max) {
            painter.vline(x, ruler.top() + 3.0..=ruler.bottom() - 2.0, Stroke::new(1.0, theme.border_strong));
            let galley = text::line(painter, &self.clock(tick), font::regular(10.5), f32::INFINITY);
            if x + space::XS + galley.size().x <= ruler.right() {
                text::place(painter, pos2(x + space::XS, ruler.top() + 1.0), Align2::LEFT_TOP, galley, theme.muted);
            }
        }
    }
}
