use egui::Ui;
use mien_base::ids::CharacterId;
use mien_json::Pointer;
use mien_json::diagnostic::capitalised;
use mien_program::defs::Scenario;
use mien_program::files::format::Kind;
use mien_widgets::controls::{NamePicker, NumberEdit, Pick, SliderRow, hint, short_hint};

use crate::window::context::{Cx, Request};
use crate::window::editors::forms::JsonForm;
use crate::window::shared::display;
use crate::window::shared::trait_order::own_traits_first;

/// The selected character's traits. A placed character's are saved in their file; anyone else's hold for this run.
pub fn show(ui: &mut Ui, cx: Cx<'_>) {
    let subject = cx.subject;
    let file = subject.file.as_deref().filter(|_| subject.owns_file).and_then(|path| cx.editor.document(path));
    ui.horizontal(|ui| {
        subject_picker(ui, cx, "Selected character", ui.available_width() * 0.5);
        hint(ui, if file.is_some() { "Part of the project" } else { "For this run only" });
    });
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.push_id(&subject.name, |ui| match file {
        Some(file) => JsonForm::new(cx, file, Pointer::default()).trait_sliders(ui, "traits", &subject.own_personality),
        None => adjust(ui, cx),
    });
    for (id, profile) in &subject.masks {
        let (name, value) =
            (capitalised(cx.draft().vocabulary.traits.name(*id)), display::number(subject.personality.get(*id)));
        hint(ui, &format!("{name} is {value} while “{profile}” is loaded."));
    }
}

/// The traits of someone who is selected in a scenario, but is not in the run.
pub fn show_outside_run(ui: &mut Ui, cx: Cx<'_>, name: &str, character: CharacterId) {
    let characters = &cx.draft().characters;
    let Some(file) = cx.editor.project().find(Kind::Character, characters.name(character)) else { return };
    ui.horizontal(|ui| short_hint(ui, &format!("{name}, from the character “{}”", file.name())));
    ui.spacing_mut().item_spacing.y = 0.0;
    let form = JsonForm::new(cx, file, Pointer::default());
    ui.push_id(file.path(), |ui| form.trait_sliders(ui, "traits", &characters[character].personality));
}

/// A picker of the selected character: placed characters first, then the user, then crowds.
pub fn subject_picker(ui: &mut Ui, cx: Cx<'_>, label: &str, width: f32) {
    let scene = &cx.view.scene;
    let placed = scene.scenario.placements.iter().map(|placed| &*placed.name).chain([Scenario::USER]);
    let names: Vec<_> = placed
        .chain(cx.view.figures_by_name().filter(|(_, figure)| !figure.is_placed).map(|(_, figure)| &*figure.name))
        .collect();
    if let Some(Pick::Name(name)) = NamePicker::new(label, Some(&cx.subject.name)).width(width).show(ui, &names) {
        cx.ask(Request::Focus(name.into()));
    }
}

fn adjust(ui: &mut Ui, cx: Cx<'_>) {
    for (id, name) in own_traits_first(&cx.draft().vocabulary) {
        let (value, before_drag) = (cx.subject.own_personality.get(id), ui.id().with(("before the drag", name)));
        let Some(edit) = SliderRow::new(&capitalised(name), value.round(), 0.0..=100.0).show(ui) else { continue };
        let value = ui.data_mut(|memory| match edit {
            NumberEdit::Changed(new) => {
                memory.get_temp_mut_or(before_drag, value);
                new
            }
            NumberEdit::Finished(new) => {
                memory.remove::<f64>(before_drag);
                new
            }
            NumberEdit::Cancelled => memory.remove_temp(before_drag).unwrap_or(value),
        });
        cx.ask(Request::Adjust { pole: name.clone(), value });
    }
}
