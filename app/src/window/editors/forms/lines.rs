//! Lines of speech and the answers to a question. Rewording one keeps its translations.

use egui::Ui;
use mien_base::ids::free_name;
use mien_json::{Edit, JsonNode};
use mien_program::compile::ExprContext;
use mien_program::defs::LineDef;
use mien_program::files::format::Kind;
use mien_widgets::Icon;
use mien_widgets::controls::{Button, TextField, row};
use serde_json::json;

use super::JsonForm;

impl JsonForm<'_> {
    pub(super) fn speech_lines(&self, ui: &mut Ui, hint: &str) {
        for index in 0..self.items().len() {
            let (line, label) = (self.nth(index), format!("Line {}", index + 1));
            line.removable(ui, &label, |ui| {
                line.line_text(ui, &label, hint);
                line.line_id(ui, &label);
            });
        }
        if ui.add(Button::link("Add a line").with_icon(Icon::Plus)).clicked() {
            self.push(json!(""));
        }
    }

    pub(super) fn question(&self, ui: &mut Ui) {
        row(ui, "Question", |ui| self.line_text(ui, "Question", ""));
        self.line_id(ui, "Question");
        self.problems_within(ui);
    }

    pub(super) fn answers(&self, ui: &mut Ui) {
        for (index, answer) in self.members().map(|member| &*member.key).enumerate() {
            let (choice, label) = (self.at(answer), format!("Answer {}", index + 1));
            choice.removable(ui, answer, |ui| {
                if let Some(typed) = row(ui, &label, |ui| TextField::new(&label, answer).show(ui)) {
                    self.reword_answer(answer, typed.trim());
                }
                let (owner, key) = if choice.is_object() { (&choice, "value") } else { (self, answer) };
                owner.formula(ui, key, "sets the fact to", ExprContext::Step, "");
                choice.line_id(ui, &label);
            });
        }
        if ui.add(Button::link("Add an answer").with_icon(Icon::Plus)).clicked() {
            self.set(&free_name("Maybe", |name| self.get(name).is_some()), json!(self.members().count()));
        }
    }

    fn line_text(&self, ui: &mut Ui, label: &str, hint: &str) {
        let holder = if self.is_object() { self.at("text") } else { self.clone() };
        let old = holder.node().and_then(JsonNode::text).unwrap_or_default();
        let Some(text) = TextField::new(label, old).hint(hint).show(ui) else { return };
        match self.id_to_pin(old) {
            Some(id) if self.is_object() => {
                let edits =
                    [("id", id), ("text", text)].map(|(key, value)| Edit::Set(self.pointer.key(key), json!(value)));
                self.cx.apply(self.change("Change", edits));
            }
            Some(id) => self.put(json!({"id": id, "text": text})),
            None => holder.put(json!(text)),
        }
    }

    /// Only a line that is written with an id shows it.
    fn line_id(&self, ui: &mut Ui, label: &str) {
        let Some(id) = self.text_of("id") else { return };
        let label = format!("Id of {}", label.to_lowercase());
        if let Some(typed) = row(ui, "Id", |ui| TextField::new(&label, id).show(ui)) {
            self.set_or_clear("id", Some(typed.trim()).filter(|id| !id.is_empty()).map(|id| json!(id)));
        }
    }

    fn reword_answer(&self, old: &str, new: &str) {
        let choice = self.at(old);
        let Some((id, node)) =
            choice.id_to_pin(old).zip(choice.node()).filter(|_| !new.is_empty() && self.get(new).is_none())
        else {
            choice.rename(new, None);
            return;
        };
        let pin = match choice.is_object() {
            true => Edit::Set(choice.pointer.key("id"), json!(id)),
            false => Edit::Set(choice.pointer.clone(), json!({"id": id, "value": node.to_value()})),
        };
        self.cx.apply(choice.change("Rename", [pin, Edit::RenameKey(choice.pointer.clone(), new.to_owned())]));
    }

    /// The id that follows from this line's text, if a translation has it and would otherwise be left without a line.
    /// Where the same text stands elsewhere too, the id stays with that.
    fn id_to_pin(&self, text: &str) -> Option<String> {
        let id = LineDef::id_of(text);
        let mut translations = self.cx.editor.project().of_kind(Kind::Translation);
        let is_translated = translations.any(|file| file.root().and_then(|root| root.get("lines")?.get(&id)).is_some());
        let is_shared = self.cx.draft().lines.get(&id).is_some_and(|line| line.sites.len() > 1);
        (self.get("id").is_none() && is_translated && !is_shared).then_some(id)
    }
}
