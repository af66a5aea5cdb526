//! A translation: each of the project's lines, with a field for it in the other language.

use egui::Ui;
use mien_widgets::controls::{TextField, hint, section};
use serde_json::json;

use super::JsonForm;

pub fn show(ui: &mut Ui, form: &JsonForm<'_>) {
    let (lines, texts) = (&form.cx.draft().lines, form.at("lines"));
    let done = lines.names().filter(|id| texts.get(id).is_some()).count();
    hint(ui, "Choose this under Language in Project settings to have it said. A line left empty is said as written.");
    section(ui, &format!("{done} of {} lines translated", lines.len()));
    for (_, id, line) in lines.iter() {
        ui.push_id(id, |ui| {
            hint(ui, &line.text).on_hover_text(&**id);
            let label = format!("Translation of {}", line.text);
            if let Some(typed) = TextField::new(&label, texts.text_of(id).unwrap_or_default()).show(ui) {
                texts.set_or_clear(id, (!typed.trim().is_empty()).then(|| json!(typed)));
            }
            texts.at(id).problems_within(ui);
        });
    }
    let orphans: Vec<_> = texts.members().filter(|member| lines.id(&member.key).is_none()).collect();
    if !orphans.is_empty() {
        section(ui, "Without a line");
    }
    for orphan in orphans {
        texts.at(&orphan.key).removable(ui, &orphan.key, |ui| ui.label(orphan.value.text().unwrap_or_default()));
    }
}
