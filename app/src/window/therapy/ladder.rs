//! A client's ladder of steps across all scenes, and the visit that is prepared from one of them.

use egui::Ui;
use mien_therapy::{Client, Course, LadderStep, PreparedVisit, StepScene, number};
use mien_widgets::Icon;
use mien_widgets::controls::{Button, NamePicker, Pick, TextField, caption, card, hint, toggle};
use mien_widgets::theme::space;

use super::parts;
use super::scenes::Scenes;
use crate::window::shared::ui_helpers;

const REAL_LIFE: &str = "In real life";

/// Gives why a change is refused.
pub fn show(ui: &mut Ui, course: &mut Course, client: &Client, scenes: &Scenes) -> Option<String> {
    parts::subtitle(ui, "Next visit");
    let mut refusal = next_visit(ui, course, client, scenes);
    ui.add_space(space::S);
    parts::subtitle(ui, "Ladder");
    if course.ladder.is_empty() {
        hint(ui, "List the steps from the easiest to the hardest, in any scene or in real life.");
    }
    let (count, mut swapped, mut removed) = (course.ladder.len(), None, None);
    for (index, step) in course.ladder.iter_mut().enumerate() {
        let name = format!("step {}", index + 1);
        card(ui, |ui| {
            ui_helpers::from_right(ui, |ui| {
                ui.spacing_mut().item_spacing.x = 0.0;
                let mut button =
                    |icon, label: String, refusal| ui.add(Button::icon(icon, &label).disabled(refusal)).clicked();
                if button(Icon::Trash, format!("Remove {name}"), None) {
                    removed = Some(index);
                }
                if button(
                    Icon::ArrowDown,
                    format!("Move {name} down"),
                    (index + 1 == count).then_some("It is the last."),
                ) {
                    swapped = Some(index);
                }
                if button(Icon::ArrowUp, format!("Move {name} up"), (index == 0).then_some("It is the first.")) {
                    swapped = Some(index - 1);
                }
                let why_not = step.scene.is_none().then_some("Pick a scene for it first.");
                if button(Icon::Play, format!("Prepare {name} for the next visit"), why_not) {
                    course.next_visit.get_or_insert_default().step = step.clone();
                }
                ui.spacing_mut().item_spacing.x = space::S;
                ui.add_space(space::S);
                caption(ui, "Done");
                step.is_done = toggle(ui, &format!("Done: {name}"), step.is_done).unwrap_or(step.is_done);
                parts::edit(
                    ui,
                    TextField::new(&format!("Text of {name}"), &step.what.clone()).multiline(1),
                    &mut step.what,
                );
            });
            refusal = place_and_distress(ui, &name, step, client, scenes).or(refusal.take());
        });
    }
    swapped.into_iter().for_each(|index| course.ladder.swap(index, index + 1));
    removed.into_iter().for_each(|index| _ = course.ladder.remove(index));
    let added = parts::new_item(ui, "New step", "Add a step, such as ordering a coffee");
    course.ladder.extend(added.map(|what| LadderStep { what, ..LadderStep::default() }));
    refusal
}

fn next_visit(ui: &mut Ui, course: &mut Course, client: &Client, scenes: &Scenes) -> Option<String> {
    let Some(PreparedVisit { step, feared, notes }) = &mut course.next_visit else {
        if ui.add(Button::secondary("Prepare the next visit")).clicked() {
            let next = course.ladder.iter().find(|step| !step.is_done && step.scene.is_some());
            course.next_visit =
                Some(PreparedVisit { step: next.cloned().unwrap_or_default(), ..PreparedVisit::default() });
        }
        return None;
    };
    let (refusal, is_dropped) = card(ui, |ui| {
        let refusal = place_and_distress(ui, "the next visit", step, client, scenes);
        let prompt = "What does the client fear will happen?";
        parts::edit(ui, TextField::new("Feared in the next visit", &feared.clone()).hint(prompt).multiline(1), feared);
        parts::edit(
            ui,
            TextField::new("Notes for the next visit", &notes.clone()).hint("Your notes for the visit").multiline(2),
            notes,
        );
        let is_dropped = ui_helpers::from_right(ui, |ui| {
            let is_dropped = ui.add(Button::icon(Icon::Trash, "Drop the prepared visit")).clicked();
            ui_helpers::from_left(ui, |ui| hint(ui, "It waits under Visits until you begin it."));
            is_dropped
        });
        (refusal, is_dropped)
    })
    .inner;
    course.next_visit.take_if(|_| is_dropped);
    refusal
}

/// A row with the step's scene, its level and the distress that is expected of it.
fn place_and_distress(
    ui: &mut Ui,
    name: &str,
    step: &mut LadderStep,
    client: &Client,
    scenes: &Scenes,
) -> Option<String> {
    let (scale, label) = (client.scale, format!("Expected distress of {name}"));
    ui_helpers::from_right(ui, |ui| {
        let expected = step.expected_distress.map(|value| number(scale.of_hundred(value))).unwrap_or_default();
        let typed = TextField::new(&label, &expected).hint(&format!("0–{}", scale.top())).width(56.0).show(ui);
        caption(ui, "Expected");
        let width = ((ui.available_width() - 2.0 * space::S) / 2.0).floor();
        ui_helpers::from_left(ui, |ui| {
            let (label, titles) =
                (format!("Scene of {name}"), scenes.starts().map(|start| &start.title).collect::<Vec<_>>());
            let picker = NamePicker::new(&label, step.scene.as_ref().map(|scene| &*scene.title));
            if let Some(pick) = picker.allow_none(REAL_LIFE).placeholder(REAL_LIFE).width(width).show(ui, &titles) {
                let start = pick.into_name().and_then(|title| scenes.starts().find(|start| start.title == title));
                step.scene =
                    start.map(|start| StepScene { key: start.scene.clone(), title: start.title.clone(), level: None });
            }
            if let Some(scene) = &mut step.scene {
                let (label, levels) = (format!("Level of {name}"), scenes.level_names(client, scene));
                if let Some(Pick::Name(picked)) =
                    NamePicker::new(&label, scene.level.as_deref()).placeholder("Level").width(width).show(ui, &levels)
                {
                    scene.level = Some(picked);
                }
            }
        });
        let parsed = parts::optional_rating(scale, &typed?);
        parsed.map(|value| step.expected_distress = value.map(|value| scale.to_hundred(value))).err()
    })
}
