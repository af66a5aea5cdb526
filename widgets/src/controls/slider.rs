mod plain;

use std::ops::RangeInclusive;

use egui::accesskit::Action;
use egui::{Key, Rect, Response, Sense, Stroke, Ui, WidgetInfo, pos2, vec2};

use super::number::{clamp_to, round_off_noise};
use super::{NumberEdit, NumberField, layout};
use crate::Theme;
use crate::input::keys;
use crate::input::pointer::{PointerStep, PointerTracker};
use crate::theme::space;

const KNOB_RADIUS: f32 = 7.0;
const NUMBER_WIDTH: f32 = 54.0;

/// A label, a track and a number. The track is labelled "LABEL", and the number "LABEL value".
#[must_use]
#[derive(Clone, Debug)]
pub struct SliderRow<'a> {
    label: &'a str,
    value: f64,
    range: RangeInclusive<f64>,
    typed_range: RangeInclusive<f64>,
    step: f64,
    label_width: Option<f32>,
    is_mixed: bool,
}

/// A drag in progress, and the value that it last reported.
#[derive(Clone, Default)]
struct SliderDrag {
    pointer: PointerTracker,
    value: Option<f64>,
}

impl<'a> SliderRow<'a> {
    pub fn new(label: &'a str, value: f64, range: RangeInclusive<f64>) -> Self {
        let step = if range.end() - range.start() > 20.0 { 1.0 } else { 0.1 };
        Self { label, value, typed_range: range.clone(), range, step, label_width: None, is_mixed: false }
    }

    /// What a drag rounds to, and how far an arrow key goes. By default 1, or 0.1 in a range of 20 or less.
    pub fn step(self, step: f64) -> Self {
        Self { step, ..self }
    }

    /// Lets typed numbers go beyond the ends of the track.
    pub fn typed_range(self, typed_range: RangeInclusive<f64>) -> Self {
        Self { typed_range, ..self }
    }

    /// For a slider that has no others to line up with.
    pub fn label_width(self, width: f32) -> Self {
        Self { label_width: Some(width), ..self }
    }

    /// Stands for several numbers that differ, and so has no knob.
    pub fn mixed(self, is_mixed: bool) -> Self {
        Self { is_mixed, ..self }
    }

    pub fn show(self, ui: &mut Ui) -> Option<NumberEdit> {
        let label_width = self.label_width.unwrap_or_else(|| layout::wide_label_width(ui));
        layout::labelled(ui, self.label, label_width, Theme::of(ui.ctx()).text, |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            let width = (ui.available_width() - NUMBER_WIDTH - 2.0).max(4.0 * KNOB_RADIUS);
            let (_, rect) = ui.allocate_space(vec2(width, space::CONTROL));
            let response = ui.interact(rect, ui.make_persistent_id(("slider", self.label)), Sense::click_and_drag());
            let rail = Rect::from_center_size(rect.center(), vec2(width - 2.0 * KNOB_RADIUS, 4.0));

            let (edit, shown) = self.run_track(ui, &response, rail, [f64::NEG_INFINITY, f64::INFINITY]);

            let label = format!("{} value", self.label);
            let number = NumberField::new(&label, shown).range(self.typed_range.clone()).step(self.step);
            edit.or(number.width(NUMBER_WIDTH).mixed(self.is_mixed).bare().show(ui))
        })
    }

    /// Handles input and paints the track. Also returns the displayed value, clamped to `allowed`.
    fn run_track(&self, ui: &Ui, response: &Response, rail: Rect, allowed: [f64; 2]) -> (Option<NumberEdit>, f64) {
        let mut drag: SliderDrag = ui.data(|data| data.get_temp(response.id)).unwrap_or_default();
        let edit = self.handle_pointer(response, rail, &mut drag).or_else(|| self.handle_keys(ui, response));
        let shown = match edit {
            Some(NumberEdit::Finished(value)) => value,
            _ => drag.value.unwrap_or(self.value),
        };
        let shown = if shown < allowed[0] {
            allowed[0]
        } else if shown > allowed[1] {
            allowed[1]
        } else {
            shown
        };
        ui.data_mut(|data| data.insert_temp(response.id, drag));
        self.paint(ui, response, rail, shown);
        self.expose_accessibility(response, shown);
        (edit, shown)
    }

    fn expose_accessibility(&self, response: &Response, shown: f64) {
        response.widget_info(|| WidgetInfo::slider(response.enabled(), shown, self.label));
        response.ctx.accesskit_node_builder(response.id, |node| {
            node.set_min_numeric_value(*self.range.start());
            node.set_max_numeric_value(*self.range.end());
            node.add_action(Action::Increment);
            node.add_action(Action::Decrement);
        });
    }

    fn handle_pointer(&self, response: &Response, rail: Rect, drag: &mut SliderDrag) -> Option<NumberEdit> {
        let value_at = |x: f32| {
            let value = egui::lerp(self.range.clone(), f64::from((x - rail.left()) / rail.width()));
            clamp_to(
                if self.step > 0.0 { round_off_noise((value / self.step).round() * self.step) } else { value },
                &self.range,
            )
        };
        let before = drag.value;
        for step in drag.pointer.steps(response) {
            match step {
                PointerStep::DragTo(pos) => drag.value = Some(value_at(pos.x)),
                PointerStep::DragEnd => return drag.value.take().map(NumberEdit::Finished),
                PointerStep::DragCancel => return drag.value.take().map(|_| NumberEdit::Cancelled),
                PointerStep::Click(press) | PointerStep::DoubleClick(press) => {
                    drag.value = None;
                    return Some(NumberEdit::Finished(value_at(press.pos.x)));
                }
                PointerStep::DragStart(_) => {}
            }
        }
        if let Some(pos) = drag.pointer.pending_press() {
            drag.value = Some(value_at(pos.x));
        }
        drag.value.filter(|_| drag.value != before).map(NumberEdit::Changed)
    }

    fn handle_keys(&self, ui: &Ui, response: &Response) -> Option<NumberEdit> {
        let requests = |action| ui.input(|input| input.num_accesskit_action_requests(response.id, action)) as f64;
        let mut steps = requests(Action::Increment) - requests(Action::Decrement);
        if keys::hold_focus(response, keys::HORIZONTAL_ARROWS) {
            steps += keys::take_scaled_steps(ui, Key::ArrowLeft, Key::ArrowRight);
            for (key, end) in [(Key::Home, self.range.start()), (Key::End, self.range.end())] {
                if keys::take(ui.ctx(), key) {
                    return Some(NumberEdit::Finished(*end));
                }
            }
        }
        let value = clamp_to(round_off_noise(self.value + steps * self.step), &self.range);
        (steps != 0.0 && value != self.value).then_some(NumberEdit::Finished(value))
    }

    fn paint(&self, ui: &Ui, response: &Response, rail: Rect, value: f64) {
        let (theme, painter) = (Theme::of(ui.ctx()), ui.painter());
        let x_of = |value: f64| {
            let fraction = (value - self.range.start()) / (self.range.end() - self.range.start());
            rail.left() + rail.width() * clamp_to(fraction, &(0.0..=1.0)) as f32
        };
        // A range on both sides of zero fills outward from zero.
        let (origin, knob) = (x_of(0.0), pos2(x_of(value), rail.center().y));
        painter.rect_filled(rail, 2.0, theme.border.lerp_to_gamma(theme.border_strong, 0.25));
        if self.is_mixed {
            return super::focus_ring(painter, response, rail.expand(KNOB_RADIUS), KNOB_RADIUS);
        }
        painter.rect_filled(rail.with_min_x(origin.min(knob.x)).with_max_x(origin.max(knob.x)), 2.0, theme.accent);
        if response.hovered() || response.has_focus() {
            painter.circle_filled(knob, KNOB_RADIUS + 4.0, theme.accent.gamma_multiply(0.25));
        }
        painter.circle(knob, KNOB_RADIUS - 1.0, theme.knob, Stroke::new(1.5, theme.accent));
    }
}
