use std::collections::BTreeSet;

use egui::Ui;
use mien_base::ids::free_name;
use mien_program::compile::ExprContext;
use mien_program::files::format::{FactScope, Kind, ProfileKind};
use mien_widgets::Icon;
use mien_widgets::controls::{Button, TextField, hint, row, section};
use serde_json::{Value, json};

use super::JsonForm;
use super::fields::TargetKinds;
use super::lists::{CardList, ItemType};
use crate::window::shared::display;

const HERE: ExprContext = ExprContext::Goal;

pub fn show(ui: &mut Ui, form: &JsonForm<'_>) {
    form.switch(ui, "interruptible", "Can be interrupted", true);
    form.colour(ui, "colour", "Timeline colour");
    section(ui, "Steps");
    let vocabulary = &form.cx.draft().vocabulary;
    let mut steps = vec![
        ItemType { label: "Go to", template: json!({"type": "go_to"}) },
        ItemType { label: "Go away", template: json!({"type": "go_away"}) },
        ItemType { label: "Wander", template: json!({"type": "wander"}) },
        ItemType { label: "Face", template: json!({"type": "face"}) },
        ItemType { label: "Wait", template: json!({"type": "wait", "seconds": 1}) },
        ItemType { label: "Say", template: json!({"type": "say", "lines": ["Hello, {target}."]}) },
        ItemType {
            label: "Ask the user",
            template: with_name(
                json!({"type": "ask", "line": "Well?", "choices": {"Yes": 1, "No": 0}}),
                "fact",
                vocabulary.facts.names().next(),
            ),
        },
        ItemType { label: "Converse", template: json!({"type": "converse", "seconds": 20}) },
        ItemType { label: "Sit", template: with_name(json!({"type": "sit"}), "on", seats(form).first().copied()) },
        ItemType { label: "Play the animation", template: json!({"type": "play", "seconds": 1}) },
    ];
    steps.extend(shared_variants(form));
    form.at("steps").variants(ui, "Add a step", &steps, step);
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

/// A template with `key` set to `name`, where the project has one to offer.
pub(super) fn with_name(mut template: Value, key: &str, name: Option<&str>) -> Value {
    if let Some(name) = name {
        template[key] = json!(name);
    }
    template
}

/// The types that are both steps of a behaviour and effects of a rule.
pub(super) fn shared_variants(form: &JsonForm<'_>) -> [ItemType; 5] {
    let profile = form
        .cx
        .draft()
        .profiles
        .iter()
        .find(|(.., profile)| profile.kind == ProfileKind::Role)
        .map(|(_, name, _)| &**name);
    let fact = form.cx.draft().vocabulary.facts.names().next();
    [
        ItemType { label: "Emit an event", template: json!({"type": "emit", "event": "signal"}) },
        ItemType { label: "Set a fact", template: with_name(json!({"type": "set", "value": 1}), "fact", fact) },
        ItemType { label: "Add to a fact", template: with_name(json!({"type": "add", "value": 1}), "fact", fact) },
        ItemType { label: "Load a profile", template: with_name(json!({"type": "load"}), "profile", profile) },
        ItemType { label: "Unload a profile", template: with_name(json!({"type": "unload"}), "profile", profile) },
    ]
}

pub(super) fn shared_fields(ui: &mut Ui, form: &JsonForm<'_>, kind: &str, context: ExprContext) {
    let subject = context.subject().map_or("nobody", |role| role.word());
    match kind {
        "emit" => {
            form.event(ui, "event", "Event", None);
            form.target_picker(ui, "target", "Aimed at", context, TargetKinds::None, subject);
            form.formula(ui, "strength", "Strength", context, "1");
        }
        "load" | "unload" => form.asset(ui, "profile", "Profile", Kind::Profile, None),
        "set" | "add" => {
            fact(ui, form);
            form.formula(ui, "value", if kind == "set" { "To" } else { "By" }, context, "0");
            let facts = &form.cx.draft().vocabulary.facts;
            if form.text_of("fact").and_then(|name| facts.get(name)).is_some_and(|fact| fact.scope == FactScope::Pair) {
                form.target_picker(ui, "about", "About", context, TargetKinds::GroupsAndPlaces, subject);
            }
        }
        _ => {}
    }
}

fn fact(ui: &mut Ui, form: &JsonForm<'_>) {
    let facts: Vec<_> = form.cx.draft().vocabulary.facts.names().collect();
    form.pick(ui, "fact", "Fact", &facts, None);
    if facts.is_empty() {
        hint(ui, "The project has no facts yet. Declare one in Project settings.");
    }
}

fn step(ui: &mut Ui, form: &JsonForm<'_>, kind: &str) {
    let duration = |ui: &mut Ui, default: &str| {
        form.formula(ui, "seconds", "Seconds", HERE, default);
        form.formula(ui, "up_to", "Or at random, up to", HERE, "leave empty for a fixed time");
    };
    let walk = |ui: &mut Ui, label: &str, default: &str| {
        form.formula(ui, "distance", label, HERE, default);
        form.formula(ui, "hurry", "Times the pace", HERE, "1");
    };
    match kind {
        "wait" | "play" => duration(ui, "1"),
        "go_to" => {
            form.target_picker(ui, "target", "To", HERE, TargetKinds::Places, "target");
            walk(ui, "Metres short", "the personal distance");
        }
        "go_away" => {
            form.target_picker(ui, "target", "From", HERE, TargetKinds::Places, "target");
            walk(ui, "Metres", "10");
        }
        "wander" => walk(ui, "Metres at most", "8"),
        "face" => form.target_picker(ui, "target", "Toward", HERE, TargetKinds::Places, "target, or anywhere"),
        "say" => {
            form.at("lines").lines(ui, "Line", "{target} and {a fact} are filled in");
            form.formula(ui, "seconds", "Seconds", HERE, "as long as it takes to read");
        }
        "converse" => {
            hint(
                ui,
                "Takes turns with the target or, with none, with whoever talks nearby. One line is drawn for each turn.",
            );
            form.at("lines").lines(ui, "Line", "{target} is the one addressed");
            duration(ui, "20");
            form.profile(ui, "profile", "Everyone loads", ProfileKind::Conversation);
        }
        "ask" => {
            form.text(ui, "line", "Question", "");
            fact(ui, form);
            answers(ui, &form.at("choices"));
            form.formula(ui, "seconds", "Seconds to wait", HERE, "10");
            form.formula(ui, "unanswered", "If unanswered", HERE, "0");
        }
        "sit" => {
            form.pick(ui, "on", "On", &seats(form), None);
            if seats(form).is_empty() {
                hint(
                    ui,
                    "There is nothing to sit on yet. In a scenario, choose Edit, place an object, and add a place to sit.",
                );
            }
            duration(ui, "10");
        }
        _ => shared_fields(ui, form, kind, HERE),
    }
    if form.get("note").is_some() {
        form.note(ui);
    }
}

/// The names and tags of the objects that have places to sit.
fn seats<'a>(form: &JsonForm<'a>) -> Vec<&'a str> {
    let draft = form.cx.draft();
    let objects = draft.scenarios.values().flat_map(|scenario| &scenario.areas).filter(|area| !area.seats_m.is_empty());
    let places: BTreeSet<_> = objects.flat_map(|object| &object.labels).collect();
    places.into_iter().map(|&place| &**draft.vocabulary.places.name(place)).collect()
}

fn answers(ui: &mut Ui, choices: &JsonForm<'_>) {
    for (index, answer) in choices.members().map(|member| &*member.key).enumerate() {
        let choice = choices.at(answer);
        choice.removable(ui, answer, |ui| {
            let label = format!("Answer {}", index + 1);
            let typed = row(ui, &label, |ui| TextField::new(&label, answer).show(ui));
            typed.and_then(|typed| choice.rename(typed.trim(), None));
            choices.formula(ui, answer, "sets the fact to", HERE, "");
        });
    }
    if ui.add(Button::link("Add an answer").with_icon(Icon::Plus)).clicked() {
        choices.set(&free_name("Maybe", |name| choices.get(name).is_some()), json!(choices.members().count()));
    }
}
