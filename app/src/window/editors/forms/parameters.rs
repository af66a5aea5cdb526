//! A behaviour's parameters, and the values that a `with` gives them.

use egui::Ui;
use mien_json::{Edit, Either, Pointer};
use mien_program::compile::ExprContext;
use mien_program::defs::Namespace;
use mien_program::files::format::{Asset, BehaviourParameterEntry, Holds, Kind};
use mien_program::files::project::Document;
use mien_widgets::Icon;
use mien_widgets::controls::{Button, card, hint, row, segmented};
use serde_json::json;

use super::target_names::TargetKinds;
use super::{JsonForm, source};
use crate::window::shared::ui_helpers::from_right;

const HERE: ExprContext = ExprContext::Step;
const KINDS: [(Holds, &str, &str); 3] =
    [(Holds::Number, "number", "A number"), (Holds::Who, "who", "Who"), (Holds::Where, "where", "Where")];

/// The parameters of a file, if it is a behaviour.
pub(super) fn declared_in(document: &Document) -> Vec<(&str, Holds)> {
    let Some(Asset::Behaviour(file)) = document.asset() else { return Vec::new() };
    let holds = |entry: &Either<_, BehaviourParameterEntry>| {
        if let Either::Full(entry) = entry { entry.holds } else { Holds::Number }
    };
    file.parameters.iter().map(|(name, entry)| (name.as_str(), holds(entry))).collect()
}

pub(super) fn show(ui: &mut Ui, map: &JsonForm<'_>) {
    let declared = declared_in(map.document);
    for &(name, holds) in &declared {
        ui.push_id(name, |ui| card(ui, |ui| parameter(ui, map, name, holds)));
    }
    if declared.is_empty() {
        hint(ui, "A parameter is a name for the steps to use. Whatever does this behaviour gives it a value.");
    }
    if ui.add(Button::link("Add a parameter").with_icon(Icon::Plus)).clicked() {
        let name =
            (1..).map(|number| format!("value{number}")).find(|name| map.get(name).is_none()).unwrap_or_default();
        map.cx.apply(map.at(&name).change("Add", [Edit::Set(map.pointer.key(&name), json!(1))]));
    }
}

fn parameter(ui: &mut Ui, map: &JsonForm<'_>, name: &str, holds: Holds) {
    let entry = map.at(name);
    from_right(ui, |ui| {
        if ui.add(Button::icon(Icon::Trash, &format!("Remove {name}"))).clicked() {
            entry.remove();
        }
        ui.vertical(|ui| entry.name_field(ui, Some(Namespace::Parameter(map.document.name().clone()))));
    });
    if let Some(choice) = row(ui, "Type", |ui| segmented(ui, &KINDS.map(|(.., label)| label), holds as usize)) {
        entry.put(if choice == 0 { json!(1) } else { json!({"holds": KINDS[choice].1}) });
    }
    match holds {
        Holds::Number if entry.is_object() => entry.formula(ui, "default", "Default", HERE, "none: it must be given"),
        Holds::Number => map.formula_with(ui, name, "Default", HERE, |default| entry.put(default.unwrap_or(json!({})))),
        _ => entry.target_picker(ui, "default", "Default", HERE, TargetKinds::holding(holds), "None: it must be given"),
    }
    entry.at("holds").problems_within(ui);
    if entry.is_object() {
        entry.own_problems(ui);
    }
}

impl<'a> JsonForm<'a> {
    /// The parameters that an expression or a target here can name.
    pub(super) fn parameters_in_scope(&self) -> Vec<(&'a str, Holds)> {
        if self.pointer.key_at(0) == Some("steps") { declared_in(self.document) } else { Vec::new() }
    }

    /// A field for each parameter of the behaviour that this entry's `do` names.
    pub(super) fn arguments(&self, ui: &mut Ui) {
        let (with, behaviour) =
            (self.at("with"), self.text_of("do").and_then(|name| self.cx.editor.project().find(Kind::Behaviour, name)));
        let declared = behaviour.map(|behaviour| declared_in(behaviour)).unwrap_or_default();
        for (&(name, holds), behaviour) in declared.iter().zip(behaviour.into_iter().cycle()) {
            let entry = JsonForm::new(self.cx, behaviour, Pointer::to(["parameters", name]));
            let default = if entry.is_object() { entry.get("default") } else { entry.node() }.map(source);
            let (label, default) = (format!("with {name}"), default.as_deref().unwrap_or("must be given"));
            match holds {
                Holds::Number => with.formula(ui, name, &label, HERE, default),
                _ => with.target_picker(ui, name, &label, HERE, TargetKinds::holding(holds), default),
            }
        }
        for stray in
            with.members().map(|member| &*member.key).filter(|key| declared.iter().all(|(name, _)| name != key))
        {
            with.at(stray).removable(ui, stray, |ui| hint(ui, &format!("with {stray}")));
        }
    }
}
