//! The editor for postures and gestures.

use egui::Ui;

use super::Form;

pub fn show(ui: &mut Ui, form: &Form<'_>) {
    form.note(ui);
}
