//! A slider with words at its ends, for users who do not work with numbers.

use egui::{Align2, Rect, Sense, Shape, Stroke, Ui, pos2, vec2};

use super::{KNOB_RADIUS, SliderRow};
use crate::controls::NumberEdit;
use crate::theme::{font, space};
use crate::{Theme, text};

const HEIGHT: f32 = 50.0;

impl SliderRow<'_> {
    /// Shows the label over the track, and a word under each end. The knob stays within `allowed`, and the rest of the
    /// track is shaded. Returns the value on release, which is not clamped to `allowed`.
    pub fn show_plain(self, ui: &mut Ui, ends: [&str; 2], allowed: [f64; 2]) -> Option<f64> {
        self.show_barred(ui, ends, allowed, allowed)
    }

    /// Like [`Self::show_plain`], for setting the limit itself: the knob can enter the shaded part.
    pub fn show_limit(self, ui: &mut Ui, ends: [&str; 2], unbarred: [f64; 2]) -> Option<f64> {
        self.show_barred(ui, ends, unbarred, [f64::MIN, f64::MAX])
    }

    fn show_barred(self, ui: &mut Ui, ends: [&str; 2], unbarred: [f64; 2], allowed: [f64; 2]) -> Option<f64> {
        let (theme, (_, rect)) = (Theme::of(ui.ctx()), ui.allocate_space(vec2(ui.available_width(), HEIGHT)));
        ui.add_space(space::XS + 2.0);
        let track = Rect::from_center_size(rect.center() + vec2(0.0, 1.0), vec2(rect.width(), 24.0));
        let response = ui.interact(track, ui.make_persistent_id(("slider", self.label)), Sense::click_and_drag());
        let rail = track.shrink2(vec2(KNOB_RADIUS, 10.0));
        for (limit, end) in unbarred.into_iter().zip([*self.range.start(), *self.range.end()]) {
            if limit != end {
                self.paint_bar(ui, rail, limit, end);
            }
        }
        let (edit, shown) = self.run_track(ui, &response, rail, allowed);

        let number = ((shown * 100.0).round() / 100.0 + 0.0).to_string();
        let number = text::paint(ui.painter(), rect, Align2::RIGHT_TOP, &number, font::body(), theme.muted);
        text::paint(
            ui.painter(),
            rect.with_max_x(number.left() - 4.0),
            Align2::LEFT_TOP,
            self.label,
            font::strong(),
            theme.text,
        );
        let (left, right) = rect.split_left_right_at_fraction(0.5);
        text::paint(ui.painter(), left, Align2::LEFT_BOTTOM, ends[0], font::small(), theme.muted);
        text::paint(ui.painter(), right, Align2::RIGHT_BOTTOM, ends[1], font::small(), theme.muted);
        if let Some(NumberEdit::Finished(value)) = edit { Some(value) } else { None }
    }

    /// Shows only the track, at full width. Returns every value during a drag.
    pub fn show_bare(self, ui: &mut Ui) -> Option<f64> {
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), space::CONTROL));
        let response = ui.interact(rect, ui.make_persistent_id(("slider", self.label)), Sense::click_and_drag());
        let rail = Rect::from_center_size(rect.center(), vec2(rect.width() - 2.0 * KNOB_RADIUS, 4.0));
        match self.run_track(ui, &response, rail, [f64::MIN, f64::MAX]).0? {
            NumberEdit::Changed(value) | NumberEdit::Finished(value) => Some(value),
            NumberEdit::Cancelled => None,
        }
    }

    fn paint_bar(&self, ui: &Ui, rail: Rect, limit: f64, end: f64) {
        let theme = Theme::of(ui.ctx());
        let x_of =
            |value| egui::remap(value, self.range.clone(), f64::from(rail.left())..=f64::from(rail.right())) as f32;
        let [top, bottom] = [-7.0, 7.0].map(|down| pos2(x_of(limit), rail.center().y + down));
        let barred = Rect::from_two_pos(top, pos2(x_of(end), bottom.y));
        ui.painter().rect_filled(barred, 2.0, theme.tint(theme.warning, 0.22));
        ui.painter().add(Shape::line_segment([top, bottom], Stroke::new(2.0, theme.warning)));
    }
}
