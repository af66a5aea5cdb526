//! Small controls that choose or switch.

use egui::{Align2, Color32, Rect, Response, Sense, Ui, WidgetType, lerp, pos2, vec2};

use super::focus_ring;
use crate::input::accessibility;
use crate::theme::{font, space};
use crate::{Icon, Theme, text};

/// A row of options of which one is on. Returns the index of another one when it is chosen.
pub fn segmented(ui: &mut Ui, options: &[&str], selected: usize) -> Option<usize> {
    let theme = Theme::of(ui.ctx());
    let text_widths: Vec<f32> = options.iter().map(|label| text::width(ui.painter(), label, font::strong())).collect();
    let (text_total, count) = (text_widths.iter().sum::<f32>(), options.len().max(1) as f32);
    // When space is short, the padding shrinks first, and then the text.
    let padding = ((ui.available_width() - text_total) / count).clamp(space::M, space::XL);
    let natural = text_total + padding * count;
    let squeeze = (ui.available_width() / natural).clamp(0.3, 1.0);
    let (rect, whole) = ui.allocate_exact_size(vec2(natural * squeeze, space::CONTROL), Sense::hover());
    let painter = ui.painter();
    painter.rect_filled(rect, space::RADIUS + 1.0, theme.canvas);

    let mut chosen = None;
    let mut left = rect.left();
    for (index, (label, text_width)) in options.iter().zip(text_widths).enumerate() {
        let cell = rect.with_min_x(left).with_max_x(left + (text_width + padding) * squeeze);
        left = cell.right();
        let response = ui.interact(cell, whole.id.with(index), Sense::click());
        let is_on = index == selected;
        if is_on {
            painter.rect_filled(cell.shrink(1.0), space::RADIUS, theme.selected);
        }
        let color = if is_on || response.hovered() { theme.text } else { theme.muted };
        let font = if is_on { font::strong() } else { font::body() };
        text::paint(painter, cell.shrink(3.0), Align2::CENTER_CENTER, label, font, color);
        focus_ring(painter, &response, cell, space::RADIUS);
        accessibility::selectable(&response, WidgetType::RadioButton, label, is_on);
        if response.clicked() && !is_on {
            chosen = Some(index);
        }
    }
    chosen
}

/// A switch, whose label is not drawn: put it in a [`row`](super::row). Returns the new value when it is flipped.
pub fn toggle(ui: &mut Ui, label: &str, is_on: bool) -> Option<bool> {
    let theme = Theme::of(ui.ctx());
    let (rect, response) = ui.allocate_exact_size(vec2(32.0, space::CONTROL), Sense::click());
    let track = Rect::from_center_size(rect.center(), vec2(32.0, 18.0));
    let travel = ui.ctx().animate_bool_responsive(response.id.with(label), is_on);
    let painter = ui.painter();
    painter.rect_filled(track, 9.0, theme.border_strong.lerp_to_gamma(theme.accent, travel));
    let knob = pos2(lerp(track.left() + 9.0..=track.right() - 9.0, travel), track.center().y);
    painter.circle_filled(knob, 6.5, theme.knob);
    focus_ring(painter, &response, track.expand(3.0), 12.0);
    accessibility::selectable(&response, WidgetType::Checkbox, label, is_on);
    response.clicked().then_some(!is_on)
}

/// A small pill, such as a tag.
#[must_use]
#[derive(Clone, Copy, Debug)]
pub struct Chip<'a> {
    label: &'a str,
    color: Option<Color32>,
    is_removable: bool,
}

pub struct ChipResponse {
    pub response: Response,
    /// The cross was clicked.
    pub removed: bool,
}

impl<'a> Chip<'a> {
    pub fn new(label: &'a str) -> Self {
        Self { label, color: None, is_removable: false }
    }

    pub fn color(self, color: Color32) -> Self {
        Self { color: Some(color), ..self }
    }

    /// Adds a cross, labelled "Remove LABEL".
    pub fn removable(self) -> Self {
        Self { is_removable: true, ..self }
    }

    pub fn show(self, ui: &mut Ui) -> ChipResponse {
        let theme = Theme::of(ui.ctx());
        let color = self.color.unwrap_or(theme.muted);
        let padding = if self.is_removable { 32.0 } else { 18.0 };
        let room = (ui.max_rect().width() - padding).clamp(30.0, 220.0);
        let galley = text::line(ui.painter(), self.label, font::regular(12.0), room);
        let (rect, response) = ui.allocate_exact_size(vec2(galley.size().x + padding, 22.0), Sense::click());
        let (painter, foreground) = (ui.painter(), color.lerp_to_gamma(theme.text, 0.55));
        painter.rect_filled(rect, 11.0, theme.tint(color, if response.hovered() { 0.28 } else { 0.18 }));
        text::place(painter, rect.left_center() + vec2(9.0, 0.0), Align2::LEFT_CENTER, galley, foreground);
        focus_ring(painter, &response, rect, 11.0);
        accessibility::label(&response, WidgetType::Button, self.label);
        let removed = self.is_removable
            && cross(ui, &response, rect.right_center() - vec2(12.0, 0.0), &format!("Remove {}", self.label)).clicked();
        ChipResponse { response, removed }
    }
}

/// A small close button on top of `owner`.
pub(super) fn cross(ui: &Ui, owner: &Response, center: egui::Pos2, label: &str) -> Response {
    let theme = Theme::of(ui.ctx());
    let rect = Rect::from_center_size(center, vec2(18.0, 18.0));
    let response = ui.interact(rect, owner.id.with("cross"), Sense::click());
    if response.hovered() {
        ui.painter().rect_filled(rect, 9.0, theme.hover);
    }
    Icon::Close.paint(ui.painter(), center, 12.0, if response.hovered() { theme.text } else { theme.muted });
    focus_ring(ui.painter(), &response, rect, 9.0);
    accessibility::label(&response, WidgetType::Button, label);
    response
}
