use egui::Ui;
use mien_base::ids::free_name;
use mien_json::diagnostic::capitalised;
use mien_widgets::Icon;
use mien_widgets::controls::{Button, NamePicker, Pick, card, hint, row, section};
use serde_json::json;

use super::JsonForm;
use crate::window::shared::display;

/// A cast can hold thousands, so it shows their means and one person at a time.
pub fn show(ui: &mut Ui, form: &JsonForm<'_>) {
    let (draft, people) = (form.cx.draft(), form.at("people"));
    let Some(cast) = draft.casts.get(form.document.name()) else { return };
    section(ui, &display::counted(cast.people.len(), "person", "people"));
    let means = draft.vocabulary.traits.iter().filter_map(|(id, name, _)| {
        let values = cast.people.iter().flat_map(|(_, traits)| traits).filter(|(given, _)| *given == id);
        let (sum, count) = values.fold((0.0, 0u32), |(sum, count), (_, value)| (sum + value, count + 1));
        (count > 0).then(|| format!("{} {:.1}", capitalised(name), sum / f64::from(count)))
    });
    let means: Vec<_> = means.collect();
    if !means.is_empty() {
        hint(ui, &format!("Means: {}.", means.join(" · ")));
    }
    hint(ui, "To put them on the stage, select a crowd in a scenario and choose this cast for it.");

    let (id, names) = (ui.id().with("person"), cast.people.iter().map(|(name, _)| &**name).collect::<Vec<_>>());
    let revealed =
        form.cx.revealed.filter(|_| people.is_revealed()).and_then(|(_, pointer)| pointer.key_at(1).map(str::to_owned));
    let remembered =
        revealed.or_else(|| ui.data(|memory| memory.get_temp::<String>(id))).filter(|name| people.get(name).is_some());
    let mut chosen = remembered.or(names.first().map(|name| (*name).to_owned()));
    if let Some(name) = chosen.clone() {
        let person = people.at(&name);
        card(ui, |ui| {
            let picked = row(ui, "Person", |ui| NamePicker::new("Person", Some(&name)).show(ui, &names))
                .and_then(Pick::into_name);
            ui.push_id(&name, |ui| {
                chosen = picked.or(person.name_field(ui, None)).or(chosen.take());
                person.some_traits(ui);
            });
            if ui.add(Button::link("Remove this person")).clicked() {
                person.remove();
            }
        });
    }
    if ui.add(Button::link("Add a person").with_icon(Icon::Plus)).clicked() {
        let name = chosen.insert(free_name("Someone", |name| people.get(name).is_some()));
        people.set(name, json!({}));
    }
    if let Some(name) = chosen {
        ui.data_mut(|memory| memory.insert_temp(id, name));
    }
}
