//! Every event of the project, declared or found: whom it reaches, who sends it and who listens for it.

use egui::{RichText, Ui};
use mien_base::ids::{EventId, free_name};
use mien_program::defs::{EventRole, EventUse, Namespace};
use mien_widgets::Icon;
use mien_widgets::controls::{Button, NamePicker, Pick, caption, card, hint, row, toggle};
use mien_widgets::theme::font;
use serde_json::{Value, json};

use super::JsonForm;
use crate::window::context::command::WindowCommand;
use crate::window::context::pane::Pane;
use crate::window::context::{Cx, Request};
use crate::window::shared::display;
use crate::window::shared::ui_helpers::{from_left, from_right};

/// `declared` is the manifest's `events`.
pub fn show(ui: &mut Ui, declared: &JsonForm<'_>) {
    let draft = declared.cx.draft();
    let vocabulary = &draft.vocabulary;
    hint(ui, "An event exists once something emits it. Declare one if only a game sends it.");
    let mut events: Vec<_> = vocabulary.events.iter().collect();
    events.sort_by_key(|&(id, name, _)| (vocabulary.is_built_in_event(id), name));
    for (id, name, _) in events {
        let uses = &draft.event_uses[draft.event_uses.partition_point(|each| each.event < id)..];
        let uses = &uses[..uses.partition_point(|each| each.event == id)];
        if !vocabulary.is_built_in_event(id) || !uses.is_empty() || declared.get(name).is_some() {
            ui.push_id(name, |ui| card(ui, |ui| event(ui, &declared.at(name), id, uses)));
        }
    }
    if ui.add(Button::link("Declare an event").with_icon(Icon::Plus)).clicked() {
        let name = free_name("new event", |name| vocabulary.events.id(name).is_some());
        declared.set(&name, json!({}));
        declared.cx.ask(Request::AskNewName(Namespace::Event.of(&name)));
    }
}

fn event(ui: &mut Ui, entry: &JsonForm<'_>, id: EventId, uses: &[EventUse]) {
    let (cx, name) = (entry.cx, entry.name());
    let is_built_in = cx.draft().vocabulary.is_built_in_event(id);
    from_right(ui, |ui| {
        if entry.node().is_some()
            && ui.add(Button::icon(Icon::Trash, &format!("Remove the declaration of {name}"))).clicked()
        {
            entry.remove();
        }
        if !is_built_in && ui.add(Button::icon(Icon::Rename, &format!("Rename {name} everywhere"))).clicked() {
            cx.ask(Request::AskNewName(Namespace::Event.of(name)));
        }
        from_left(ui, |ui| ui.add(egui::Label::new(RichText::new(name).font(font::strong())).truncate()));
    });
    let sender = match cx.draft().vocabulary.contract.events.contains(&id) {
        _ if is_built_in => "Mien itself",
        true => "The game",
        false => "Nothing in the project",
    };
    links(ui, cx, "Senders", uses.iter().filter(|each| each.role == EventRole::Sender), sender);
    links(ui, cx, "Listeners", uses.iter().filter(|each| each.role == EventRole::Listener), "Nothing");
    if !is_built_in {
        row(ui, "Noticed by", |ui| reach(ui, entry, id));
    }
    entry.problems_within(ui);
}

fn reach(ui: &mut Ui, entry: &JsonForm<'_>, id: EventId) {
    let (vocabulary, name) = (&entry.cx.draft().vocabulary, entry.name());
    let (senses, label): (Vec<_>, _) = (vocabulary.senses.names().collect(), format!("Sense of {name}"));
    let picker = NamePicker::new(&label, entry.text_of("sense")).allow_none("Any sense").width(150.0);
    if let Some(pick) = picker.show(ui, &senses) {
        entry.set_or_clear("sense", Pick::into_name(pick).map(Value::from));
    }
    caption(ui, "Only its target");
    if let Some(is_private) = toggle(ui, &format!("{name} is private"), vocabulary.events[id].is_private) {
        entry.set_or_clear("private", is_private.then_some(json!(true)));
    }
}

/// A link for each place, which opens it.
fn links<'a>(ui: &mut Ui, cx: Cx<'_>, label: &str, uses: impl Iterator<Item = &'a EventUse>, none: &str) {
    let mut places: Vec<_> = uses.filter_map(|each| Some((cx.editor.document(&each.file)?, each))).collect();
    places.dedup_by_key(|(_, each)| (&each.file, &each.owner));
    row(ui, label, |ui| {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            if places.is_empty() {
                hint(ui, none);
            }
            for (document, each) in places {
                let file = display::title(document);
                let words = each.owner.as_ref().map_or_else(|| file.to_owned(), |owner| format!("{file} › {owner}"));
                if ui.add(Button::link(&words).with_icon(display::icon(document.kind()))).clicked() {
                    cx.ask(Request::GoTo(each.file.clone(), each.span));
                    cx.ask(Request::Command(WindowCommand::Show(Pane::Inspector)));
                }
            }
        })
    });
}
