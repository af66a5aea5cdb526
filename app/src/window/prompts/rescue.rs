use egui::Ui;
use mien_widgets::controls::{Button, hint};

use super::{Answer, body, buttons};
use crate::editor::rescue::Left;
use crate::window::pieces::title;

/// Offers the work that a crash left unsaved. It is given up along with the answer.
pub fn show(ui: &mut Ui, left: &mut Option<Left>) -> Option<Answer> {
    let work = &left.as_ref()?.work;
    title(ui, "Restore your unsaved work?");
    ui.label(format!("Mien closed before these changes to {} were saved.", work.project.display()));
    body(ui, |ui| work.changes.paths().for_each(|path| _ = hint(ui, &path.to_string_lossy())));
    match buttons(ui, [Button::primary("Restore"), Button::secondary("Discard"), Button::secondary("Not now")])? {
        0 => return left.take().map(Answer::Restore),
        1 => left.take()?.discard(),
        _ => {}
    }
    Some(Answer::Dismissed)
}
