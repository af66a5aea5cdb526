use egui::{
    Align2, CursorIcon, Event, Key, Rangef, Rect, Response, Sense, Shape, Stroke, Ui, WidgetInfo, WidgetType, pos2,
    vec2,
};

use super::number::{clamp_to, round_off_noise};
use super::{NumberEdit, focus_ring};
use crate::input::pointer::{PointerStep, PointerTracker};
use crate::input::{accessibility, keys};
use crate::theme::{font, space};
use crate::{Theme, text};

const RULER_HEIGHT: f32 = 20.0;
const KEY_RADIUS: f32 = 7.0;
/// Dragged times are rounded to this, so it is also the minimum gap between two keys.
const GRAIN_S: f64 = 0.01;
const ARROW_STEP_S: f64 = 0.05;

/// Key frames on a time line, labelled "Key frame 1" and so on, over a ruler labelled "Playhead".
#[must_use]
#[derive(Clone, Copy, Debug)]
pub struct KeyStrip<'a> {
    pub times_s: &'a [f64],
    pub length_s: f64,
    pub selected: Option<usize>,
    pub playhead_s: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum KeyAction {
    Scrub(f64),
    Select(usize),
    /// A key stays between its neighbours.
    Move(usize, NumberEdit),
    Delete(usize),
}

/// A drag in progress, and the time that it last reported.
#[derive(Clone, Default)]
struct KeyDrag {
    pointer: PointerTracker,
    time_s: Option<f64>,
}

impl KeyStrip<'_> {
    pub const HEIGHT: f32 = RULER_HEIGHT + 30.0;

    pub fn show(self, ui: &mut Ui) -> Option<KeyAction> {
        let (id, rect) = ui.allocate_space(vec2(ui.available_width(), Self::HEIGHT));
        let track = rect.x_range().shrink(space::L);
        let ruler = ui.interact(rect, id.with("ruler"), Sense::click_and_drag());
        ruler.widget_info(|| WidgetInfo::slider(true, self.playhead_s, "Playhead"));
        self.paint_ruler(ui, rect, track);
        focus_ring(ui.painter(), &ruler, rect, space::RADIUS);

        let (mut action, mut is_on_key) = (None, false);
        for (index, &time_s) in self.times_s.iter().enumerate() {
            let centre = pos2(self.x_of(time_s, track), (rect.top() + RULER_HEIGHT + rect.bottom()) / 2.0);
            let area = Rect::from_center_size(centre, vec2(18.0, 24.0));
            let key = ui.interact(area, id.with(index), Sense::click_and_drag());
            let key = key.on_hover_cursor(CursorIcon::ResizeHorizontal);
            let label = format!("Key frame {}", index + 1);
            accessibility::selectable(&key, WidgetType::Button, &label, self.selected == Some(index));
            accessibility::describe(&key, &format!("At {time_s} s"));
            self.paint_key(ui, &key, index);
            is_on_key |= key.hovered() || key.is_pointer_button_down_on();
            action = action.or(self.handle_key(ui, &key, index, track));
        }
        action.or_else(|| self.handle_ruler(ui, &ruler, track, is_on_key))
    }

    fn x_of(&self, time_s: f64, track: Rangef) -> f32 {
        egui::lerp(track, clamp_to(time_s / self.length_s, &(0.0..=1.0)) as f32)
    }

    fn time_at(&self, x: f32, track: Rangef) -> f64 {
        (f64::from((x - track.min) / track.span()) * self.length_s / GRAIN_S).round() * GRAIN_S
    }

    fn handle_ruler(&self, ui: &Ui, ruler: &Response, track: Rangef, is_on_key: bool) -> Option<KeyAction> {
        let pressed = ruler.interact_pointer_pos().filter(|_| !is_on_key).map(|pos| self.time_at(pos.x, track));
        let time_s = pressed.or(arrow_step_s(ui, ruler).map(|step_s| self.playhead_s + step_s))?;
        Some(KeyAction::Scrub(clamp_to(round_off_noise(time_s), &(0.0..=self.length_s))))
    }

    fn handle_key(&self, ui: &Ui, key: &Response, index: usize, track: Rangef) -> Option<KeyAction> {
        let earliest_s = index.checked_sub(1).map_or(0.0, |before| self.times_s[before] + GRAIN_S);
        let latest_s = self.times_s.get(index + 1).map_or(self.length_s, |after_s| after_s - GRAIN_S);
        let kept = |time_s: f64| round_off_noise(clamp_to(time_s, &(earliest_s..=latest_s)).max(0.0));

        let mut drag: KeyDrag = ui.data(|data| data.get_temp(key.id)).unwrap_or_default();
        let (before_s, mut ending) = (drag.time_s, None);
        for step in drag.pointer.steps(key) {
            match step {
                PointerStep::DragTo(pos) => drag.time_s = Some(kept(self.time_at(pos.x, track))),
                PointerStep::DragEnd => ending = drag.time_s.take().map(NumberEdit::Finished),
                PointerStep::DragCancel => ending = drag.time_s.take().map(|_| NumberEdit::Cancelled),
                PointerStep::Click(_) | PointerStep::DoubleClick(_) | PointerStep::DragStart(_) => {}
            }
        }
        let dragged = drag.time_s.filter(|_| drag.time_s != before_s).map(NumberEdit::Changed);
        ui.data_mut(|data| data.insert_temp(key.id, drag));
        let nudged = arrow_step_s(ui, key).map(|step_s| NumberEdit::Finished(kept(self.times_s[index] + step_s)));
        if let Some(edit) = ending.or(dragged).or(nudged) {
            Some(KeyAction::Move(index, edit))
        } else if key.has_focus() && is_delete_pressed(ui) {
            Some(KeyAction::Delete(index))
        } else {
            (key.clicked() || key.gained_focus()).then_some(KeyAction::Select(index))
        }
    }

    fn paint_ruler(&self, ui: &Ui, rect: Rect, track: Rangef) {
        let (theme, painter) = (Theme::of(ui.ctx()), ui.painter());
        painter.rect_filled(rect, space::RADIUS, theme.canvas);
        let lane = Rangef::new(rect.top() + RULER_HEIGHT, rect.bottom() - space::XS);
        let least_s = self.length_s * f64::from(56.0 / track.span().max(1.0));
        let step_s = [0.1, 0.2, 0.5].into_iter().find(|&step_s| step_s >= least_s);
        let step_s = step_s.unwrap_or_else(|| text::round_seconds(least_s));
        for time_s in
            (0..).map(|count| round_off_noise(f64::from(count) * step_s)).take_while(|&time_s| time_s <= self.length_s)
        {
            let x = self.x_of(time_s, track);
            painter.vline(x, lane, Stroke::new(1.0, theme.border));
            let label = Rect::from_center_size(pos2(x, rect.top() + 11.0), vec2(52.0, RULER_HEIGHT));
            text::paint(painter, label, Align2::CENTER_CENTER, &format!("{time_s} s"), font::small(), theme.muted);
        }
        painter.hline(track, lane.center() + space::XS / 2.0, Stroke::new(2.0, theme.border_strong));
        painter.vline(self.x_of(self.playhead_s, track), lane.expand(2.0), Stroke::new(2.0, theme.accent));
    }

    fn paint_key(&self, ui: &Ui, key: &Response, index: usize) {
        let (theme, centre) = (Theme::of(ui.ctx()), key.rect.center());
        if key.hovered() || key.has_focus() {
            ui.painter().circle_filled(centre, KEY_RADIUS + 5.0, theme.accent.gamma_multiply(0.25));
        }
        let [fill, outline] =
            if self.selected == Some(index) { [theme.accent, theme.text] } else { [theme.raised, theme.muted] };
        let corners = [vec2(0.0, -1.0), vec2(1.0, 0.0), vec2(0.0, 1.0), vec2(-1.0, 0.0)];
        let corners = corners.map(|corner| centre + corner * KEY_RADIUS).to_vec();
        ui.painter().add(Shape::convex_polygon(corners, fill, Stroke::new(1.5, outline)));
    }
}

/// Reads the raw input, since a window's own Delete command takes the key before any widget is shown.
fn is_delete_pressed(ui: &Ui) -> bool {
    let is_delete =
        |event: &Event| matches!(event, Event::Key { key: Key::Delete | Key::Backspace, pressed: true, .. });
    ui.input(|input| input.raw.events.iter().any(is_delete))
}

/// The time step from the left and right arrow keys, while `response` has the focus.
fn arrow_step_s(ui: &Ui, response: &Response) -> Option<f64> {
    if !keys::hold_focus(response, keys::HORIZONTAL_ARROWS) {
        return None;
    }
    Some(keys::take_scaled_steps(ui, Key::ArrowLeft, Key::ArrowRight) * ARROW_STEP_S).filter(|&step_s| step_s != 0.0)
}
