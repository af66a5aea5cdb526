use egui::Ui;
use mien_editor::autosave::RecoveredWork;
use mien_widgets::controls::{Button, hint};

use super::{DialogResult, body, buttons};
use crate::window::shared::ui_helpers::title;

/// Offers to restore an autosave after a crash. `recovered` is taken if the user restores or discards it.
pub fn show(ui: &mut Ui, recovered: &mut Option<RecoveredWork>) -> Option<DialogResult> {
    let work = &recovered.as_ref()?.work;
    title(ui, "Restore your unsaved work?");
    ui.label(format!("Mien closed before these changes to {} were saved.", work.project.display()));
    body(ui, |ui| work.changes.paths().for_each(|path| _ = hint(ui, &path.to_string_lossy())));
    match buttons(ui, [Button::primary("Restore"), Button::secondary("Discard"), Button::secondary("Not now")])? {
        0 => return recovered.take().map(DialogResult::Restore),
        1 => recovered.take()?.discard(),
        _ => {}
    }
    Some(DialogResult::Dismissed)
}
