//! The layout of a page of targets.

use egui::{Frame, Margin, Panel, Ui};
use mien_widgets::Theme;
use mien_widgets::controls::scrolling;
use mien_widgets::theme::space;

/// Narrower than this, the side goes under the targets.
const SIDE_BY_SIDE: f32 = 660.0;

pub fn side_by_side(ui: &mut Ui, mut side: Option<impl FnOnce(&mut Ui)>, targets: impl FnOnce(&mut Ui)) {
    let frame = Frame::new().inner_margin(Margin::symmetric(space::L as i8, space::M as i8));
    if let Some(side) = side.take_if(|_| ui.available_width() >= SIDE_BY_SIDE) {
        let panel = Panel::right("proposal").resizable(false).exact_size((ui.available_width() * 0.38).min(420.0));
        panel.frame(frame.fill(Theme::of(ui.ctx()).panel)).show(ui, |ui| scrolling(ui, side));
    }
    frame.show(ui, |ui| {
        scrolling(ui, |ui| {
            targets(ui);
            side.into_iter().for_each(|side| side(ui));
        });
    });
}
