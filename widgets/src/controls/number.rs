use std::ops::RangeInclusive;

use egui::{Align, Frame, Key, Ui};

use super::draft::{self, DraftEnd, TextDraft};
use crate::input::keys;
use crate::{Theme, numbers};

/// About the width of a digit, in points.
const DIGIT_WIDTH: f32 = 7.6;

/// One step of a gesture that changes a number. Every gesture ends in `Finished` or `Cancelled`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NumberEdit {
    /// The value so far, during a drag.
    Changed(f64),
    /// The final value. A click, a key or a typed number sends only this.
    Finished(f64),
    /// Escape was pressed: go back to the value from before the gesture.
    Cancelled,
}

/// A number to type in. The up and down arrows step it, ten times as far with Shift.
#[must_use]
#[derive(Clone, Debug)]
pub struct NumberField<'a> {
    label: &'a str,
    value: f64,
    range: RangeInclusive<f64>,
    step: f64,
    suffix: &'a str,
    width: f32,
    is_bare: bool,
    is_mixed: bool,
}

impl<'a> NumberField<'a> {
    pub fn new(label: &'a str, value: f64) -> Self {
        Self {
            label,
            value,
            range: f64::MIN..=f64::MAX,
            step: 1.0,
            suffix: "",
            width: 72.0,
            is_bare: false,
            is_mixed: false,
        }
    }

    /// A number outside the range is clamped.
    pub fn range(self, range: RangeInclusive<f64>) -> Self {
        Self { range, ..self }
    }

    /// How far an arrow key goes. Typed numbers are not rounded to it.
    pub fn step(self, step: f64) -> Self {
        Self { step, ..self }
    }

    /// A unit, such as "m".
    pub fn suffix(self, suffix: &'a str) -> Self {
        Self { suffix, ..self }
    }

    pub fn width(self, width: f32) -> Self {
        Self { width, ..self }
    }

    /// Stands for several numbers that differ. Whatever is typed is then a change.
    pub fn mixed(self, is_mixed: bool) -> Self {
        Self { is_mixed, ..self }
    }

    /// Looks like plain text until it is pointed at.
    pub(super) fn bare(self) -> Self {
        Self { is_bare: true, ..self }
    }

    pub fn show(self, ui: &mut Ui) -> Option<NumberEdit> {
        let id = ui.make_persistent_id(("number", self.label));
        let text = if self.is_mixed { String::new() } else { format_number(self.value, self.step) };
        let mut draft = TextDraft::load(ui.ctx(), id, &text);
        let has_focus = ui.memory(|memory| memory.has_focus(id));
        let steps = if has_focus { keys::take_scaled_steps(ui, Key::ArrowDown, Key::ArrowUp) } else { 0.0 };
        let stepped =
            (steps != 0.0).then(|| round_off_noise(parse(&draft.text).unwrap_or(self.value) + steps * self.step));

        let is_hovered = ui.ctx().read_response(id).is_some_and(|response| response.hovered());
        let color = parse(&draft.text).is_none().then_some(Theme::of(ui.ctx()).error);
        let was_open = draft.is_open();
        // A number that would be cut off is abridged, until the field is opened.
        let margins = if self.is_bare { 8.0 } else { 16.0 };
        let length = (((self.width - margins) / DIGIT_WIDTH) as usize).saturating_sub(self.suffix.chars().count());
        let is_cut = text.len() > length.max(5) && !has_focus && !was_open;
        let mut abridged = is_cut.then(|| numbers::within(self.value, length.max(5)));
        let mut edit =
            draft::line_edit(abridged.as_mut().unwrap_or(&mut draft.text), id, self.width).text_color_opt(color);
        if self.is_mixed {
            edit = edit.hint_text(super::MIXED);
        }
        if !self.suffix.is_empty() {
            edit = edit.suffix(egui::RichText::new(self.suffix).weak());
        }
        if self.is_bare {
            let margin = egui::Margin::symmetric(4, 4);
            edit = edit.horizontal_align(Align::Max).margin(margin);
            if !has_focus && !is_hovered {
                edit = edit.frame(Frame::new().inner_margin(margin));
            }
        }
        let response = ui.add(edit);
        draft::name(&response, self.label);
        if response.has_focus() && !was_open {
            draft::select(ui.ctx(), id, 0, draft.text.chars().count());
        }

        let typed = match draft.finish(ui.ctx()) {
            Some(DraftEnd::Reverted) => return Some(NumberEdit::Cancelled),
            Some(DraftEnd::Committed(text)) => parse(&text),
            None => stepped,
        };
        let value = clamp_to(typed?, &self.range);
        (value != self.value || self.is_mixed).then_some(NumberEdit::Finished(value))
    }
}

/// Accepts a decimal comma and a typographic minus too.
fn parse(text: &str) -> Option<f64> {
    text.trim().replace(',', ".").replace('−', "-").parse().ok().filter(|value: &f64| value.is_finite())
}

/// Every digit of the value, and at least as many decimals as the step has.
fn format_number(value: f64, step: f64) -> String {
    let decimals = |text: &str| text.split_once('.').map_or(0, |(_, fraction)| fraction.len());
    let (text, least) = (numbers::exact(value), decimals(&numbers::exact(step)).min(6));
    if text.contains('e') || decimals(&text) >= least { text } else { format!("{:.least$}", value + 0.0) }
}

/// Removes the noise that sums of decimal steps leave, so that 0.1 + 0.2 is saved as 0.3.
pub(super) fn round_off_noise(value: f64) -> f64 {
    if value.abs() < 1.0e6 { (value * 1.0e9).round() / 1.0e9 + 0.0 } else { value }
}

/// Like `f64::clamp`, but accepts any range and any value.
pub(super) fn clamp_to(value: f64, range: &RangeInclusive<f64>) -> f64 {
    value.max(*range.start()).min(*range.end())
}
