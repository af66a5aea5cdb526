//! The timeline: what each character has been doing.

mod axis;

use std::borrow::Cow;
use std::ops::Range;

use axis::TimeAxis;
pub use axis::TimeWindow;
use egui::{
    Align2, Color32, Painter, Rangef, Rect, Response, ScrollArea, Sense, Shape, Stroke, StrokeKind, Ui, WidgetType,
    pos2, vec2,
};

use crate::input::accessibility;
use crate::input::table::{self, CellCursor};
use crate::theme::{font, space};
use crate::{Theme, text};

const ROW_HEIGHT: f32 = 22.0;
const RULER_HEIGHT: f32 = 18.0;
const OVERVIEW_HEIGHT: f32 = 9.0;
const PIN_RADIUS: f32 = 4.5;

/// Lanes under a ruler, filling the remaining space. `lane` is called only for visible rows.
///
/// It is labelled "Lanes", each lane "Lane NAME" and the ruler "Playhead". Up and down move a cursor, and Enter picks a
/// lane. Dragging the ruler scrubs, dragging the lanes pans, and Ctrl with the wheel zooms.
#[must_use]
#[derive(Clone, Copy)]
pub struct TimelineChart<'a> {
    pub rows: usize,
    /// A row's lane, given the ticks in view. Spans outside them may be left out.
    pub lane: &'a dyn Fn(usize, Range<u64>) -> TimelineLane<'a>,
    /// Where the run begins.
    pub start_tick: u64,
    pub now_tick: u64,
    /// The last simulated tick. Spans after the playhead are drawn fainter.
    pub end_tick: u64,
    pub is_playing: bool,
    pub ticks_per_second: f32,
    /// Scrolled into view when they change.
    pub selected_rows: Option<[usize; 2]>,
    pub flags: &'a [TimeMarker<'a>],
}

#[derive(Clone, Debug, Default)]
pub struct TimelineLane<'a> {
    pub name: Cow<'a, str>,
    /// It belongs to the lane above.
    pub is_indented: bool,
    /// Sorted by time, ascending or descending.
    pub spans: Vec<LaneSpan<'a>>,
}

#[derive(Clone, Debug, Default)]
pub struct LaneSpan<'a> {
    pub start_tick: u64,
    /// Clamped to the end of the run, so it may be `u64::MAX`. A span of zero length is drawn as a pin.
    pub end_tick: u64,
    pub label: Cow<'a, str>,
    /// `None` is grey.
    pub color: Option<Color32>,
    /// Whether it matches the current search.
    pub is_found: bool,
}

/// A line across all lanes.
#[derive(Clone, Copy, Debug)]
pub struct TimeMarker<'a> {
    pub tick: u64,
    pub label: &'a str,
    pub color: Color32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LaneAction {
    /// With the start of the span that was clicked, if one was.
    Pick {
        row: usize,
        start_tick: Option<u64>,
    },
    Seek(u64),
}

impl TimelineChart<'_> {
    pub fn show(self, ui: &mut Ui, window: &mut TimeWindow) -> Option<LaneAction> {
        let theme = Theme::of(ui.ctx());
        let add_contents = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let room = ui.available_rect_before_wrap();
            let left = room.left() + (room.width() * 0.11).clamp(86.0, 140.0).round();
            let axis = window.axis(ui, &self, Rangef::new(left, (room.right() - space::S).max(left + 1.0)));
            let mut strip =
                |height| ui.allocate_space(vec2(room.width(), height)).1.with_min_x(axis.x.min).with_max_x(axis.x.max);
            let (overview, ruler) = (strip(OVERVIEW_HEIGHT), strip(RULER_HEIGHT));
            let sought = axis.overview(ui, &self, overview).or(axis.ruler(ui, &self, ruler));
            let body = ScrollArea::vertical().id_salt("lanes").min_scrolled_height(ROW_HEIGHT).auto_shrink(false).show(
                ui,
                |ui| {
                    let (_, response) = ui.allocate_exact_size(
                        vec2(room.width(), self.rows as f32 * ROW_HEIGHT),
                        Sense::click_and_drag(),
                    );
                    window.pan(response.drag_delta().x / axis.x.span());
                    self.show_body(ui, &response, &axis)
                },
            );
            let line = |tick, color, width| {
                let x = Some(axis.x_of(tick)).filter(|&x| axis.x.expand(0.5).contains(x))?;
                ui.painter().vline(x, ruler.bottom() - 3.0..=body.inner_rect.bottom(), Stroke::new(width, color));
                ui.painter().circle_filled(pos2(x, ruler.bottom() - 2.0), 3.0, color);
                Some(Rect::from_center_size(pos2(x, ruler.bottom() - 2.0), vec2(10.0, 10.0)))
            };
            for (index, flag) in self.flags.iter().enumerate() {
                if let Some(head) = line(flag.tick, flag.color, 1.0) {
                    ui.interact(head, ui.id().with(index), Sense::hover()).on_hover_text(flag.label);
                }
            }
            line(self.now_tick, theme.accent, 2.0);
            sought.map(LaneAction::Seek).or(body.inner)
        };
        ui.vertical(add_contents).inner
    }

    fn show_body(&self, ui: &Ui, response: &Response, axis: &TimeAxis) -> Option<LaneAction> {
        let theme = Theme::of(ui.ctx());
        let row_rect = |row: usize| {
            let top = response.rect.top() + row as f32 * ROW_HEIGHT;
            response.rect.with_min_y(top).with_max_y(top + ROW_HEIGHT)
        };
        accessibility::label(response, WidgetType::Other, "Lanes");
        let last_selected =
            ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(response.id), self.selected_rows));
        if let Some([first, last]) = self.selected_rows.filter(|_| last_selected != self.selected_rows) {
            ui.scroll_to_rect(row_rect(first).union(row_rect(last)), None);
        }

        let mut picked = None;
        for row in table::visible(ui, response.rect.top(), ROW_HEIGHT, self.rows) {
            let lane = (self.lane)(row, axis.first_tick as u64..(axis.first_tick + axis.ticks) as u64 + 1);
            let (rect, is_selected) =
                (row_rect(row), self.selected_rows.is_some_and(|[first, last]| (first..=last).contains(&row)));
            self.paint_lane(ui.painter(), &lane, rect, axis, is_selected);
            if accessibility::expose_part(
                ui,
                response.id.with(row),
                rect.with_max_x(axis.x.min),
                &format!("Lane {}", lane.name),
                is_selected,
            ) {
                picked = Some(LaneAction::Pick { row, start_tick: None });
            }
            let Some(pointer) = response.hover_pos().filter(|&pos| rect.contains(pos)) else { continue };
            let under =
                lane.spans.iter().filter(|span| self.reach(span, axis).is_some_and(|reach| reach.contains(pointer.x)));
            let under: Vec<_> = under.take(6).collect();
            if response.clicked_by(egui::PointerButton::Primary) {
                picked = Some(LaneAction::Pick { row, start_tick: under.first().map(|span| span.start_tick) });
            }
            let words = |span: &&LaneSpan<'_>| match [span.start_tick, span.end_tick.min(self.end_tick)] {
                [from, to] if from == to => format!("{}, at tick {from}", span.label),
                [from, to] => format!("{}, {} to {}", span.label, axis.clock(from), axis.clock(to)),
            };
            if !under.is_empty() {
                response.clone().on_hover_text_at_pointer(under.iter().map(words).collect::<Vec<_>>().join("\n"));
            }
        }

        if let Some(cursor) = CellCursor::follow(ui, response, self.rows, 1) {
            let rect = row_rect(cursor.row);
            ui.painter().rect_stroke(rect, space::RADIUS, Stroke::new(1.5, theme.accent), StrokeKind::Inside);
            if cursor.has_moved {
                ui.scroll_to_rect(rect, None);
            }
            if response.clicked() {
                picked.get_or_insert(LaneAction::Pick { row: cursor.row, start_tick: None });
            }
        }
        picked
    }

    /// A span's horizontal range on screen, if it is visible.
    fn reach(&self, span: &LaneSpan<'_>, axis: &TimeAxis) -> Option<Rangef> {
        let whole = Rangef::new(axis.x_of(span.start_tick), axis.x_of(span.end_tick.min(self.end_tick)));
        match span.start_tick == span.end_tick {
            true => axis.x.contains(whole.min).then(|| whole.expand(PIN_RADIUS)),
            false => Some(whole.intersection(axis.x)).filter(|shown| shown.span() > 0.0),
        }
    }

    fn paint_lane(&self, painter: &Painter, lane: &TimelineLane<'_>, rect: Rect, axis: &TimeAxis, is_selected: bool) {
        let theme = Theme::of(painter.ctx());
        if is_selected {
            painter.rect_filled(rect, 0.0, theme.tint(theme.accent, 0.1));
        }
        let (font, color) = match (lane.is_indented, is_selected) {
            (true, _) => (font::small(), theme.muted),
            (_, true) => (font::semibold(12.0), theme.text),
            _ => (font::regular(12.0), theme.muted),
        };
        let name_rect =
            rect.with_max_x(axis.x.min - 6.0).with_min_x(rect.left() + if lane.is_indented { 16.0 } else { 6.0 });
        text::paint(painter, name_rect, Align2::LEFT_CENTER, &lane.name, font, color);
        let mut last_x = f32::NAN;
        for span in &lane.spans {
            // Zoomed far out, many spans share a pixel.
            let is_hidden = |reach: &Rangef| (reach.center() - last_x).abs() < 1.5 && !span.is_found;
            let Some(reach) = self.reach(span, axis).filter(|reach| !is_hidden(reach)) else { continue };
            last_x = reach.center();
            let (is_future, is_pin) = (span.start_tick >= self.now_tick, span.start_tick == span.end_tick);
            let strength = match (is_pin, span.color) {
                (true, _) => 1.0,
                (_, None) => 0.24,
                _ if theme.is_dark => 0.38,
                _ => 0.26,
            };
            let fill =
                theme.tint(span.color.unwrap_or(theme.muted), if is_future { 0.45 * strength } else { strength });
            let outline = if span.is_found { Stroke::new(1.5, theme.warning) } else { Stroke::NONE };
            if is_pin {
                let corners = [vec2(0.0, -1.3), vec2(1.0, 0.0), vec2(0.0, 1.3), vec2(-1.0, 0.0)];
                let corners = corners.map(|corner| pos2(last_x, rect.center().y) + corner * PIN_RADIUS);
                painter.add(Shape::convex_polygon(corners.into(), fill, outline));
                continue;
            }
            let bar =
                rect.shrink2(vec2(0.0, 2.0)).with_min_x(reach.min).with_max_x((reach.max - 1.5).max(reach.min + 1.0));
            painter.rect(bar, 4.0, fill, outline, StrokeKind::Inside);
            if bar.width() > 30.0 {
                let foreground = if is_future { theme.muted } else { theme.text };
                text::paint(
                    painter,
                    bar.shrink2(vec2(6.0, 0.0)),
                    Align2::LEFT_CENTER,
                    &span.label,
                    font::small(),
                    foreground,
                );
            }
        }
    }
}
