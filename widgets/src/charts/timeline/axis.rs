//! The timeline's visible time range, its ruler, and the overview strip of the whole run.

use egui::{Align2, Key, Painter, Rangef, Rect, Response, Sense, Stroke, Ui, WidgetInfo, WidgetType, pos2};
use mien_base::time::clock;

use super::TimelineChart;
use crate::input::{accessibility, keys};
use crate::theme::{font, space};
use crate::{Theme, text};

/// The fraction of the width that the playhead reaches before the view scrolls.
const PLAYHEAD_LIMIT: f64 = 0.92;
const SPAN_S: [f64; 2] = [1.0, 1800.0];

/// How the user has zoomed and panned.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TimeWindow {
    first_s: f64,
    span_s: f64,
    /// Where the playhead was. The window follows it only when it moves, so that a paused run can be panned.
    followed_s: Option<f64>,
}

/// Maps ticks to the screen.
pub(super) struct TimeAxis {
    pub x: Rangef,
    pub first_tick: f64,
    pub ticks: f64,
    ticks_per_second: f64,
}

impl Default for TimeWindow {
    fn default() -> Self {
        Self { first_s: 0.0, span_s: 50.0, followed_s: None }
    }
}

impl TimeWindow {
    /// Zooms around the playhead. A factor above 1 zooms in.
    pub fn zoom(&mut self, factor: f64) {
        self.zoom_at(self.followed_s.unwrap_or_default().clamp(self.first_s, self.first_s + self.span_s), factor);
    }

    fn zoom_at(&mut self, pivot_s: f64, factor: f64) {
        let span_s = (self.span_s / factor).clamp(SPAN_S[0], SPAN_S[1]);
        (self.first_s, self.span_s) = (pivot_s - (pivot_s - self.first_s) * span_s / self.span_s, span_s);
    }

    /// Applies wheel input, follows the playhead, and returns the axis for this frame.
    pub(super) fn axis(&mut self, ui: &Ui, lanes: &TimelineChart<'_>, x: Rangef) -> TimeAxis {
        let ticks_per_second = f64::from(lanes.ticks_per_second.max(0.001)).min(1.0e6);
        if let Some(pointer) = ui
            .input(|input| input.pointer.hover_pos())
            .filter(|_| ui.rect_contains_pointer(ui.available_rect_before_wrap()))
        {
            let (zoom, sideways) = ui.input(|input| (input.zoom_delta(), input.smooth_scroll_delta.x));
            let pivot_s = self.first_s + self.span_s * f64::from((x.clamp(pointer.x) - x.min) / x.span());
            self.zoom_at(pivot_s, zoom.into());
            self.pan(sideways / x.span());
        }
        let [start_s, now_s, end_s] =
            [lanes.start_tick, lanes.now_tick, lanes.end_tick].map(|tick| tick as f64 / ticks_per_second);
        if self.followed_s.replace(now_s) != Some(now_s) {
            let limit_s = self.first_s + self.span_s * if lanes.is_playing { PLAYHEAD_LIMIT } else { 1.0 };
            if now_s > limit_s && lanes.is_playing {
                self.first_s = now_s - self.span_s * PLAYHEAD_LIMIT;
            } else if !(self.first_s..=limit_s).contains(&now_s) {
                self.first_s = now_s - self.span_s / 2.0;
            }
        }
        self.first_s = self.first_s.min(end_s - self.span_s * PLAYHEAD_LIMIT).max(start_s);
        TimeAxis {
            x,
            first_tick: self.first_s * ticks_per_second,
            ticks: self.span_s * ticks_per_second,
            ticks_per_second,
        }
    }

    /// Pans by a fraction of the width.
    pub(super) fn pan(&mut self, share: f32) {
        self.first_s -= self.span_s * f64::from(share);
    }
}

impl TimeAxis {
    pub fn x_of(&self, tick: u64) -> f32 {
        self.x.min + self.x.span() * ((tick as f64 - self.first_tick) / self.ticks) as f32
    }

    pub fn tick_at(&self, x: f32) -> u64 {
        (self.first_tick + f64::from((self.x.clamp(x) - self.x.min) / self.x.span()) * self.ticks) as u64
    }

    pub fn clock(&self, tick: u64) -> String {
        clock(tick as f64 / self.ticks_per_second)
    }

    /// Shows the ruler. Returns the tick that the user seeks to, by dragging or with the arrow keys.
    pub fn ruler(&self, ui: &Ui, lanes: &TimelineChart<'_>, rect: Rect) -> Option<u64> {
        let response = ui.interact(rect, ui.id().with("ruler"), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::slider(true, lanes.now_tick as f64, "Playhead"));
        self.paint_ruler(ui.painter(), rect);
        let stepped = keys::hold_focus(&response, keys::HORIZONTAL_ARROWS).then(|| {
            let ticks = keys::take_steps(ui, Key::ArrowLeft, Key::ArrowRight) as f64 * self.ticks / 50.0;
            lanes.now_tick.saturating_add_signed(ticks.abs().ceil().copysign(ticks) as i64)
        });
        let tick = held_x(ui, &response).map(|x| self.tick_at(x)).or(stepped)?;
        Some(tick.min(lanes.end_tick)).filter(|&tick| tick != lanes.now_tick)
    }

    /// Shows the whole run, with the visible range marked. Returns the tick that the user drags to.
    pub fn overview(&self, ui: &Ui, lanes: &TimelineChart<'_>, rect: Rect) -> Option<u64> {
        let (theme, start) = (Theme::of(ui.ctx()), lanes.start_tick as f64);
        let whole = (lanes.end_tick as f64).max(self.first_tick + self.ticks) - start;
        let response = ui.interact(rect, ui.id().with("overview"), Sense::click_and_drag() - Sense::FOCUSABLE);
        accessibility::label(&response, WidgetType::Other, "The whole run");
        let x_of = |tick: f64| rect.left() + rect.width() * ((tick - start) / whole) as f32;
        let stretch = |from: f64, to: f64| {
            rect.shrink2(egui::vec2(0.0, 2.5)).with_min_x(x_of(from)).with_max_x(x_of(to).max(x_of(from) + 2.0))
        };
        ui.painter().rect_filled(stretch(start, lanes.end_tick as f64), 2.0, theme.border);
        ui.painter().rect_filled(
            stretch(self.first_tick, (self.first_tick + self.ticks).min(lanes.end_tick as f64)),
            2.0,
            theme.border_strong,
        );
        for flag in lanes.flags {
            ui.painter().vline(x_of(flag.tick as f64), rect.y_range(), Stroke::new(1.5, flag.color));
        }
        ui.painter().circle_filled(pos2(x_of(lanes.now_tick as f64), rect.center().y), 3.5, theme.accent);
        let tick = (start + f64::from((held_x(ui, &response)? - rect.left()) / rect.width()) * whole) as u64;
        Some(tick.min(lanes.end_tick)).filter(|&tick| tick != lanes.now_tick)
    }

    fn paint_ruler(&self, painter: &Painter, ruler: Rect) {
        let theme = Theme::of(painter.ctx());
        let least_s = 70.0 / f64::from(self.x.span()) * self.ticks / self.ticks_per_second;
        let step = text::round_seconds(least_s) * self.ticks_per_second;
        let marks = (0..200).map(|mark| (((self.first_tick / step).ceil() + f64::from(mark)) * step) as u64);
        for (tick, x) in marks.map(|tick| (tick, self.x_of(tick))).take_while(|&(_, x)| x <= self.x.max) {
            painter.vline(x, ruler.top() + 3.0..=ruler.bottom() - 2.0, Stroke::new(1.0, theme.border_strong));
            let galley = text::line(painter, &self.clock(tick), font::regular(10.5), f32::INFINITY);
            if x + space::XS + galley.size().x <= ruler.right() {
                text::place(painter, pos2(x + space::XS, ruler.top() + 1.0), Align2::LEFT_TOP, galley, theme.muted);
            }
        }
    }
}

/// The pointer's x if it has just clicked or moved. A held pointer does not seek, even if the view scrolls under it.
fn held_x(ui: &Ui, response: &Response) -> Option<f32> {
    let is_news = response.clicked() || response.dragged() && ui.input(|input| input.pointer.delta().x != 0.0);
    response
        .clone()
        .on_hover_cursor(egui::CursorIcon::ResizeHorizontal)
        .interact_pointer_pos()
        .filter(|_| is_news)
        .map(|pos| pos.x)
}
