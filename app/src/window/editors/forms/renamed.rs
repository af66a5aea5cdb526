//! The renames that the project lists for saved games.

use egui::{Label, Ui};
use mien_json::diagnostic::capitalised;
use mien_widgets::controls::hint;

use super::JsonForm;

/// `list` is the manifest's `renamed`.
pub fn show(ui: &mut Ui, list: &JsonForm<'_>) {
    hint(
        ui,
        match list.items().is_empty() {
            true => "Renaming something that a saved game can hold lists it here, so that old saves follow.",
            false => "Saved games follow these, from the top. Without its entry, an old save loses what had that name.",
        },
    );
    for entry in (0..list.items().len()).map(|index| list.nth(index)) {
        let [kind, from, to] = ["kind", "from", "to"].map(|key| entry.text_of(key).unwrap_or("?"));
        let within = entry.text_of("within").map(|owner| format!(" of {owner}")).unwrap_or_default();
        let words = format!("{}{within}: {from} → {to}", capitalised(kind));
        entry.removable(ui, &format!("the rename of {from} to {to}"), |ui| {
            ui.horizontal(|ui| ui.add(Label::new(words).truncate()))
        });
    }
}
