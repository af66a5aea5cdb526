use egui::{Frame, Label, Margin, Stroke, Ui};

use super::{Button, MessageLevel};
use crate::Theme;
use crate::theme::space;

/// A message across the panel, with buttons beneath it. Returns the index of the action that was clicked.
pub fn banner(ui: &mut Ui, severity: MessageLevel, message: &str, actions: &[&str]) -> Option<usize> {
    let theme = Theme::of(ui.ctx());
    let color = severity.color(theme);
    let frame = Frame::new()
        .fill(theme.tint(color, 0.11))
        .stroke(Stroke::new(1.0, theme.tint(color, 0.35)))
        .corner_radius(space::RADIUS_LARGE)
        .inner_margin(Margin::symmetric(10, 8));
    let mut clicked = None;
    let add_body = |ui: &mut Ui| {
        ui.add(Label::new(message).wrap());
        if !actions.is_empty() {
            ui.horizontal_wrapped(|ui| {
                for (index, action) in actions.iter().enumerate() {
                    if ui.add(Button::secondary(action)).clicked() {
                        clicked = Some(index);
                    }
                }
            });
        }
    };
    frame.show(ui, |ui| {
        ui.set_width(ui.available_width());
        let size = egui::vec2(ui.available_width(), space::ICON);
        ui.allocate_ui_with_layout(size, egui::Layout::left_to_right(egui::Align::Min), |ui| {
            severity.icon().show(ui, space::ICON, color);
            ui.vertical(add_body);
        });
    });
    clicked
}
