//! A client's plan: goals, anchors and safety behaviours. Each form edits a copy of the course, which its page stores.

use egui::{Label, Ui};
use mien_therapy::{Anchor, Course, RatingScale, number};
use mien_widgets::Icon;
use mien_widgets::controls::{Button, NamePicker, Pick, TextField, hint};
use mien_widgets::theme::space;

use super::parts;
use crate::window::shared::ui_helpers;

const RATING_INTERVALS: [(Option<u32>, &str); 5] = [
    (None, "Never"),
    (Some(30), "Every 30 seconds"),
    (Some(60), "Every minute"),
    (Some(120), "Every 2 minutes"),
    (Some(300), "Every 5 minutes"),
];
/// Out of 100.
const ANCHOR_POINTS: [f64; 5] = [0.0, 25.0, 50.0, 75.0, 100.0];

pub fn show(ui: &mut Ui, course: &mut Course, scale: RatingScale) {
    parts::subtitle(ui, "Goals");
    list(ui, "goal", "Add a goal", &mut course.goals);
    ui.add_space(space::S);
    parts::subtitle(ui, "Safety behaviours to drop");
    list(ui, "safety behaviour", "Add one, such as looking at the floor", &mut course.safety_behaviours);
    ui.add_space(space::S);
    parts::subtitle(ui, "What the ratings mean to this client");
    anchors(ui, &mut course.anchors, scale);
    ui.add_space(space::S);
    rating_interval(ui, course);
}

/// What a therapist may want to look up in a visit.
pub fn show_reminders(ui: &mut Ui, course: &Course, scale: RatingScale) {
    let anchors =
        course.anchors.iter().map(|anchor| format!("{}: {}", number(scale.of_hundred(anchor.distress)), anchor.words));
    for (title, lines) in [("Goals", course.goals.clone()), ("What the ratings mean", anchors.collect())] {
        if !lines.is_empty() {
            ui.add_space(space::XS);
            parts::subtitle(ui, title);
            ui.add(Label::new(lines.join("\n")).wrap());
        }
    }
}

pub fn rating_interval(ui: &mut Ui, course: &mut Course) {
    parts::subtitle(ui, "Ask the client for a rating");
    let current = RATING_INTERVALS.iter().find(|(interval_s, _)| *interval_s == course.rating_interval_s);
    let picker = NamePicker::new("Rating interval", current.map(|(_, name)| *name));
    if let Some(Pick::Name(picked)) = picker.show(ui, &RATING_INTERVALS.map(|(_, name)| name)) {
        course.rating_interval_s =
            RATING_INTERVALS.iter().find(|(_, name)| *name == picked).and_then(|(interval_s, _)| *interval_s);
    }
    hint(ui, "They answer in their own window, or with the gamepad.");
}

fn list(ui: &mut Ui, noun: &str, prompt: &str, items: &mut Vec<String>) {
    let mut removed = None;
    for (index, item) in items.iter_mut().enumerate() {
        let place = index + 1;
        ui_helpers::from_right(ui, |ui| {
            if ui.add(Button::icon(Icon::Trash, &format!("Remove {noun} {place}"))).clicked() {
                removed = Some(index);
            }
            parts::edit(ui, TextField::new(&format!("Text of {noun} {place}"), &item.clone()).multiline(1), item);
        });
    }
    removed.into_iter().for_each(|index| _ = items.remove(index));
    items.retain(|item| !item.is_empty());
    items.extend(parts::new_item(ui, &format!("New {noun}"), prompt));
}

fn anchors(ui: &mut Ui, anchors: &mut Vec<Anchor>, scale: RatingScale) {
    for distress in ANCHOR_POINTS {
        let shown = number(scale.of_hundred(distress));
        let words = anchors.iter().find(|anchor| anchor.distress == distress).map_or("", |anchor| &anchor.words);
        let typed = ui.horizontal(|ui| {
            ui.add_sized([26.0, space::CONTROL], Label::new(&shown));
            TextField::new(&format!("Anchor for {shown}"), words)
                .hint("A moment that felt like this")
                .multiline(1)
                .show(ui)
        });
        if let Some(words) = typed.inner.map(|words| words.trim().to_owned()) {
            anchors.retain(|anchor| anchor.distress != distress);
            anchors.extend((!words.is_empty()).then_some(Anchor { distress, words }));
            anchors.sort_by(|a, b| a.distress.total_cmp(&b.distress));
        }
    }
}
