//! The selected character's profile stack, beside the adjectives of their main profile.

mod cell;
mod grid;

use egui::{Align, Layout, Ui, vec2};
use mien_editor::assets;
use mien_json::{Edit, Pointer};
use mien_program::defs::profile::StackChange;
use mien_program::files::format::{Kind, ProfileKind};
use mien_sim::protocol::Stimulus;
use mien_widgets::Icon;
use mien_widgets::controls::{Button, NamePicker, Pick, empty_state, hint, scrolling, short_hint};
use mien_widgets::theme::space;
use serde_json::json;

use super::mind::{NOBODY, party_name};
use super::personality;
use crate::window::context::stack_layers::StackLayers;
use crate::window::context::{Cx, Request};
use crate::window::editors::forms::JsonForm;

const ADJECTIVES_WIDTH: f32 = 270.0;

pub fn show(ui: &mut Ui, cx: Cx<'_>) {
    let Some(mind_view) = cx.subject.mind_view(cx.view) else {
        empty_state(ui, Icon::Profile, NOBODY, None);
        return;
    };
    let layers = StackLayers::new(cx.draft(), cx.view, mind_view);
    let size = ui.available_size();
    ui.horizontal_top(|ui| {
        let width = ADJECTIVES_WIDTH.min(size.x * 0.36);
        ui.allocate_ui_with_layout(vec2(width, size.y), Layout::top_down(Align::Min), |ui| {
            ui.set_width(width);
            ui.spacing_mut().item_spacing.y = space::XS;
            personality::subject_picker(ui, cx, "Whose profiles", width - space::S);
            ui.push_id("adjectives", |ui| scrolling(ui, |ui| adjectives(ui, cx)));
        });
        ui.vertical(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let added = ui.horizontal(|ui| toolbar(ui, cx, &layers)).inner;
            grid::show(ui, cx, &layers, added);
        });
    });
}

/// Returns the name of a column to add.
fn toolbar(ui: &mut Ui, cx: Cx<'_>, layers: &StackLayers<'_>) -> Option<String> {
    let is_loaded =
        |name: &str| layers.rows.iter().any(|row| **row.name == *name && row.layer.cause.person().is_none());
    let loadable = cx
        .draft()
        .profiles
        .iter()
        .filter(|(_, name, profile)| profile.kind != ProfileKind::Adjective && !is_loaded(name));
    let names: Vec<_> = loadable.map(|(_, name, _)| name).collect();
    if let Some(profile) = NamePicker::adder("Load a profile").show(ui, &names).and_then(Pick::into_name) {
        let character = cx.subject.name.clone();
        cx.stimulate(Stimulus::Stack { character, profile: profile.into(), toward: None, change: StackChange::Load });
    }
    let settable: Vec<_> = cx.draft().vocabulary.settable_names().collect();
    let added = NamePicker::adder("Add a column").show(ui, &settable).and_then(Pick::into_name);
    let toward = layers.toward.map(|other| format!("Toward {}. ", party_name(cx, other.into()))).unwrap_or_default();
    short_hint(ui, &format!("{toward}The topmost required value wins, or else the topmost."));
    added
}

fn adjectives(ui: &mut Ui, cx: Cx<'_>) {
    let (scene, project) = (&cx.view.scene, cx.editor.project());
    let main = cx.subject.person.and_then(|person| scene.body_language_def(person).profile);
    match main.and_then(|id| project.find(Kind::Profile, scene.program.profiles.name(id))) {
        Some(document) => JsonForm::new(cx, document, Pointer::default()).adjective_sliders(ui),
        None => offer_main_profile(ui, cx),
    }
}

fn offer_main_profile(ui: &mut Ui, cx: Cx<'_>) {
    let (scene, project) = (&cx.view.scene, cx.editor.project());
    let scenario =
        || Some((project.find(Kind::Scenario, scene.scenario_name.as_ref()?)?.path(), Pointer::to(["user"])));
    let owner = cx.subject.file.as_deref().map(|file| (file, Pointer::default())).or_else(scenario);
    let Some((file, place)) = owner else { return };
    hint(ui, "Adjectives are sliders of a main profile, and this character has none yet.");
    if ui.add(Button::secondary("Give them a main profile")).clicked() {
        let character = cx.editor.document(file).filter(|document| document.kind() == Kind::Character);
        let name =
            assets::free_asset_name(project, Kind::Profile, character.map_or(&cx.subject.name, |file| file.name()));
        let naming = [Edit::Set(place.key("profile"), json!(name))];
        cx.ask(Request::Apply(
            assets::create(project, Kind::Profile, &name).map(|(change, _)| change.edit(file, naming)),
        ));
    }
}
