use egui::Ui;
use mien_model::unstable::diagnostic::capitalised;
use mien_model::unstable::json::Pointer;
use mien_widgets::controls::{Edit, NamePicker, Pick, SliderRow, hint};

use crate::window::forms::{Form, own_traits_first};
use crate::window::{Cx, Request};

/// The selected character's traits. A placed character's are saved in their file; anyone else's hold for this run.
pub fn show(ui: &mut Ui, cx: Cx<'_>) {
    let (subject, scene) = (cx.subject, &cx.view.scene);
    let file = subject.file.as_deref().filter(|_| subject.owns_file).and_then(|path| cx.editor.document(path));
    ui.horizontal(|ui| {
        let placed = scene.scenario.placements.iter().map(|placed| &*placed.name);
        let names: Vec<_> = placed
            .chain(scene.people.iter().filter(|(.., person)| !person.is_placed).map(|(_, name, _)| &**name))
            .collect();
        let picker = NamePicker::new("Selected character", Some(&subject.name)).width(ui.available_width() * 0.5);
        if let Some(Pick::Name(name)) = picker.show(ui, &names) {
            cx.ask(Request::Focus(name.into()));
        }
        hint(ui, if file.is_some() { "Part of the project" } else { "For this run only" });
    });
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.push_id(&subject.name, |ui| match file {
        Some(file) => Form::new(cx, file, Pointer::default()).trait_sliders(ui, "traits", &subject.personality),
        None => adjust(ui, cx),
    });
}

fn adjust(ui: &mut Ui, cx: Cx<'_>) {
    for (id, name) in own_traits_first(&cx.draft().vocabulary) {
        let (value, before_drag) = (cx.subject.personality.get(id), ui.id().with(("before the drag", name)));
        let Some(edit) = SliderRow::new(&capitalised(name), value.round(), 0.0..=100.0).show(ui) else { continue };
        let value = ui.data_mut(|memory| match edit {
            Edit::Changed(new) => {
                memory.get_temp_mut_or(before_drag, value);
                new
            }
            Edit::Finished(new) => {
                memory.remove::<f64>(before_drag);
                new
            }
            Edit::Cancelled => memory.remove_temp(before_drag).unwrap_or(value),
        });
        cx.ask(Request::Adjust { pole: name.clone(), value });
    }
}
