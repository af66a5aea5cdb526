//! The contract with a game, in the project's form: its actions, and the facts and events that it supplies.

use egui::Ui;
use mien_base::ids::free_name;
use mien_base::limits;
use mien_editor::assets::with_article;
use mien_json::{Content, Edit};
use mien_program::defs::Namespace;
use mien_program::files::format::Holds;
use mien_widgets::Icon;
use mien_widgets::controls::{Button, NamePicker, NumberField, Pick, TextField, chance_bar, hint, section, toggle};
use serde_json::{Value, json};

use super::JsonForm;
use super::lists::CardList;
use crate::window::shared::display;

const NAME_WIDTH: f32 = 150.0;
const TYPES: [&str; 3] = ["A number", "True or false", "A text"];

/// `game` is the manifest's `game`.
pub fn show(ui: &mut Ui, game: &JsonForm<'_>) {
    let vocabulary = &game.cx.draft().vocabulary;
    hint(ui, "What a game does for the characters, and what it tells them. A “Game action” step asks for an action.");
    let actions = CardList { noun: "action", template: json!({}), space: Some(Namespace::Action), summary: &summary };
    game.at("actions").cards(ui, actions, action);
    let facts = vocabulary.facts.iter().filter(|(.., fact)| fact.holds == Holds::Number).map(|(_, name, _)| name);
    game.name_list(ui, "facts", "Facts that it sets", &facts.collect::<Vec<_>>(), false);
    let events = vocabulary.events.iter().filter(|&(id, ..)| !vocabulary.is_built_in_event(id));
    game.name_list(ui, "events", "Events that it sends", &events.map(|(_, name, _)| name).collect::<Vec<_>>(), true);
}

/// Each result of the stand-in with its chance in one try, and the chance that it fails.
fn chances<'a>(action: &JsonForm<'a>) -> (Vec<(&'a str, f64)>, f64) {
    let Some(compiled) = action.cx.draft().vocabulary.contract.actions.get(action.name()) else {
        return (Vec::new(), 0.0);
    };
    let (weighing, succeeds) = (compiled.weighing(), 1.0 - compiled.failure_chance);
    let chances = weighing.chances().map(|chance| chance.unwrap_or_default() * succeeds);
    (compiled.results.names().zip(chances).collect(), compiled.failure_chance)
}

fn summary(action: &JsonForm<'_>) -> String {
    let ((results, fails), seconds) = (chances(action), display::number(action.number_of("seconds").unwrap_or(1.0)));
    let ends = results.into_iter().chain((fails > 0.0).then_some(("fails", fails)));
    let ends: Vec<_> = ends.map(|(name, chance)| format!("{name} {}", display::percent(chance))).collect();
    format!("With no game it takes {seconds} s{}{}.", if ends.is_empty() { "" } else { ": " }, ends.join(", "))
}

fn action(ui: &mut Ui, action: &JsonForm<'_>) {
    section(ui, "Arguments, with their defaults");
    let arguments = action.at("arguments");
    named_rows(ui, &arguments, Namespace::Argument(action.name().into()), json!(0), argument);

    section(ui, "Results, with their weights where there is no game");
    let (results, (chances, _)) = (action.at("results"), chances(action));
    named_rows(ui, &results, Namespace::Result(action.name().into()), json!(1), |ui, result| {
        let (name, weight) = (result.name(), result.node().and_then(|node| node.number()).unwrap_or_default());
        let label = format!("Weight of {name}");
        result.follow(NumberField::new(&label, weight).range(0.0..=limits::WEIGHT).show(ui), mien_json::number);
        if let Some(&(_, chance)) = chances.iter().find(|(own, _)| *own == name) {
            chance_bar(ui, &format!("Ends {name}"), chance as f32);
        }
    });

    section(ui, "Its stand-in, where there is no game");
    action.number(ui, "seconds", "Takes", 1.0, [0.0, 1e9], "s");
    let fails = NumberField::new("Chance of failing", action.number_of("fails").unwrap_or_default());
    let gesture = action.field(ui, "fails", "Chance of failing", |ui| fails.range(0.0..=1.0).step(0.01).show(ui));
    action.at("fails").follow(gesture, mien_json::number);
}

/// A line for each member of `map`, which begins with its name, and a link that adds one as `template`.
fn named_rows(
    ui: &mut Ui,
    map: &JsonForm<'_>,
    space: Namespace,
    template: Value,
    fields: impl Fn(&mut Ui, &JsonForm<'_>),
) {
    let (noun, added) = (space.word(), ui.id().with((&map.pointer, "added")));
    let new_name = ui.data_mut(|memory| memory.remove_temp::<String>(added));
    for name in map.members().map(|member| &*member.key) {
        let (entry, label) = (map.at(name), format!("Name of {noun} {name}"));
        entry.removable(ui, &format!("{noun} {name}"), |ui| {
            ui.horizontal(|ui| {
                let field = TextField::new(&label, name).width(NAME_WIDTH).focus(new_name.as_deref() == Some(name));
                if let Some(typed) = field.show(ui) {
                    entry.rename(typed.trim(), Some(space.clone()));
                }
                fields(ui, &entry);
            })
        });
    }
    if ui.add(Button::link(&format!("Add {}", with_article(noun))).with_icon(Icon::Plus)).clicked() {
        let name = free_name(&format!("new {noun}"), |name| map.get(name).is_some());
        map.cx.apply(map.at(&name).change("Add", [Edit::Set(map.pointer.key(&name), template)]));
        ui.data_mut(|memory| memory.insert_temp(added, name));
    }
}

fn argument(ui: &mut Ui, argument: &JsonForm<'_>) {
    let Some(default) = argument.node() else { return };
    let [type_label, label] = ["Type", "Default"].map(|what| format!("{what} of {}", argument.name()));
    let current = match default.content {
        Content::Truth(_) => 1,
        Content::Text(_) => 2,
        _ => 0,
    };
    let picked = NamePicker::new(&type_label, Some(TYPES[current])).width(120.0).show(ui, &TYPES);
    if let Some(Pick::Name(picked)) = picked {
        let mut first_values = TYPES.into_iter().zip([json!(0), json!(false), json!("")]);
        first_values.find(|(name, _)| *name == picked).into_iter().for_each(|(_, value)| argument.put(value));
    }
    match &default.content {
        Content::Truth(is_on) => toggle(ui, &label, *is_on).into_iter().for_each(|is_on| argument.put(json!(is_on))),
        Content::Text(text) => {
            TextField::new(&label, text).hint("empty").show(ui).into_iter().for_each(|text| argument.put(json!(text)))
        }
        _ => {
            argument.follow(NumberField::new(&label, default.number().unwrap_or_default()).show(ui), mien_json::number)
        }
    }
}
