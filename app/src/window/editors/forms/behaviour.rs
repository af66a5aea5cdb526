use egui::Ui;
use mien_widgets::controls::{hint, section};
use serde_json::json;

use super::lists::CardList;
use super::{JsonForm, parameters, steps};
use crate::window::shared::display;

pub fn show(ui: &mut Ui, form: &JsonForm<'_>) {
    form.switch(ui, "interruptible", "Interruptible", true);
    form.colour(ui, "colour", "Timeline colour");
    section(ui, "Parameters");
    parameters::show(ui, &form.at("parameters"));
    section(ui, "Steps");
    steps::show(ui, &form.at("steps"));
    section(ui, "Animations");
    hint(
        ui,
        "The one whose ideal traits are nearest to the character's is played. One with no traits is the fallback.",
    );
    let summary = |animation: &JsonForm<'_>| {
        let ideals = animation
            .members()
            .map(|ideal| format!("{} {}", ideal.key, display::number(ideal.value.number().unwrap_or_default())));
        Some(ideals.collect::<Vec<_>>().join(", "))
            .filter(|ideals| !ideals.is_empty())
            .unwrap_or_else(|| "The fallback".to_owned())
    };
    form.at("animations").cards(
        ui,
        CardList { noun: "animation", template: json!({}), space: None, summary: &summary },
        |ui, ideal| ideal.some_traits(ui),
    );
    let played: Vec<_> = form.cx.draft().motions.names().collect();
    form.at("animations").adder(ui, "Add a gesture or posture as an animation", &played, json!({}));
}
