//! The `do` of a transition, an idle entry or an action rule: a behaviour with values, or steps in place.

use egui::Ui;
use mien_editor::{Change, assets};
use mien_json::{Content, Edit};
use mien_program::files::format::Kind;
use mien_widgets::controls::{Button, NamePicker, Pick, row, section};
use serde_json::json;

use super::parameters::declared_in;
use super::{JsonForm, steps, steps_in_brief};
use crate::window::context::Request;

impl JsonForm<'_> {
    /// `none` is the label of an entry that removes the field.
    pub fn action(&self, ui: &mut Ui, label: &str, none: Option<&str>) {
        self.action_with(ui, label, none, |change, edits, _| change.edit(self.document.path(), edits));
    }

    /// Like [`Self::action`], but `complete` adds this file's edits to the change. It also gets the behaviour's name.
    pub fn action_with(
        &self,
        ui: &mut Ui,
        label: &str,
        none: Option<&str>,
        complete: impl Fn(Change, Vec<Edit>, Option<&str>) -> Change,
    ) {
        let (project, list) = (self.cx.editor.project(), self.at("do"));
        let names: Vec<_> = project.of_kind(Kind::Behaviour).map(|behaviour| &**behaviour.name()).collect();
        let has_steps = list.node().is_some_and(|node| matches!(node.content, Content::List(_)));
        let pick = if has_steps {
            let picker = NamePicker::new(label, Some("The steps below")).allow_new();
            row(ui, label, |ui| none.map_or(picker, |none| picker.allow_none(none)).show(ui, &names))
        } else {
            self.field(ui, "do", label, |ui| self.asset_picker(ui, "do", label, (Kind::Behaviour, &names), none))
        };
        if let Some(pick) = pick {
            let change = match &pick {
                Pick::New(name) => self.new_behaviour(name, has_steps),
                _ => Ok(Change::new("Change the behaviour")),
            };
            let name = pick.into_name();
            let name = name.as_deref();
            self.cx.ask(Request::Apply(change.map(|change| complete(change, self.doing(name), name))));
        }
        self.arguments(ui);
    }

    /// The steps that `do` lists, or the offer to list some. They can be long, so they come after the other fields.
    pub fn steps_in_place(&self, ui: &mut Ui) {
        let list = self.at("do");
        if self.text_of("do").is_none() {
            section(ui, "Steps");
            ui.push_id("steps", |ui| steps::show(ui, &list));
            if list.items().is_empty() {
                list.problems_within(ui);
            }
        } else if ui.add(Button::link("Write steps in place of the behaviour")).clicked() {
            let edits = self.doing(None).into_iter().chain([Edit::Set(list.pointer.clone(), json!([]))]);
            self.cx.apply(list.change("Change", edits));
        }
    }

    /// What this entry does, for the summary on its card.
    pub(super) fn action_in_brief(&self) -> String {
        match (self.text_of("do"), self.at("do").items()) {
            (Some(name), _) => format!("“{name}”"),
            (None, []) => "nothing yet".to_owned(),
            (None, steps) => format!("“{}”", steps_in_brief(steps)),
        }
    }

    /// The edits that name a behaviour, and drop the keys beside it that no longer apply.
    pub(super) fn doing(&self, name: Option<&str>) -> Vec<Edit> {
        let behaviour = name.and_then(|name| self.cx.editor.project().find(Kind::Behaviour, name));
        let (with, declared) = (self.at("with"), behaviour.map(|behaviour| declared_in(behaviour)).unwrap_or_default());
        let (kept, stray): (Vec<_>, Vec<_>) =
            with.members().partition(|given| declared.iter().any(|(name, _)| *name == &*given.key));
        let mut removed: Vec<_> = stray.iter().map(|given| with.pointer.key(&given.key)).collect();
        removed.extend(kept.is_empty().then_some(with.pointer));
        removed.extend(["interruptible", "do"].map(|key| self.pointer.key(key)));
        let named = name.map(|name| Edit::Set(self.pointer.key("do"), json!(name)));
        removed.into_iter().map(Edit::Remove).chain(named).collect()
    }

    /// Makes a behaviour. Steps in place move into it.
    fn new_behaviour(&self, name: &str, has_steps: bool) -> Result<Change, String> {
        let path = assets::new_path(self.cx.editor.project(), Kind::Behaviour, name)?;
        let moved = [("do", "steps"), ("interruptible", "interruptible")].into_iter();
        let text = match has_steps {
            true => assets::file_text(moved.filter_map(|(from, to)| Some((to, self.get(from)?.to_value()))).collect()),
            false => assets::template(Kind::Behaviour),
        };
        Ok(Change::new("New behaviour").write(&path, text))
    }
}
