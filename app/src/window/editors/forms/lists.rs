//! Lists of names, and of things with fields of their own.

use egui::{Align, Layout, RichText, Sense, Ui, vec2};
use mien_base::ids::free_name;
use mien_editor::assets::with_article;
use mien_json::diagnostic::quoted;
use mien_json::{Edit, JsonNode};
use mien_program::defs::Namespace;
use mien_program::files::format::Kind;
use mien_widgets::controls::{Button, Chip, NamePicker, Pick, TextField, card, row};
use mien_widgets::theme::{font, space};
use mien_widgets::{Icon, Theme};
use serde_json::{Value, json};

use super::JsonForm;
use super::list_editing::ListEditor;
use crate::window::context::Request;
use crate::window::shared::display;

/// A map of named things, each on a card that opens.
pub(super) struct CardList<'a> {
    /// The word for one item, such as "rule".
    pub noun: &'a str,
    /// The JSON of a new item.
    pub template: Value,
    /// The namespace in which other files refer to the items, so that a rename reaches those files.
    pub space: Option<Namespace>,
    /// What a closed card says under its name.
    pub summary: &'a dyn Fn(&JsonForm<'_>) -> String,
}

/// One choice of `type` for an item of a list.
pub(super) struct ItemType {
    pub label: &'static str,
    pub template: Value,
}

impl JsonForm<'_> {
    pub fn name_list(&self, ui: &mut Ui, key: &str, label: &str, names: &[impl AsRef<str>], allows_new: bool) {
        let list = self.at(key);
        // A machine's tags are declared by their use, so this is the one place to rename them.
        let is_tags = key == "tags" && self.document.kind() == Kind::Machine;
        let space = is_tags.then(|| Namespace::Tag(self.document.name().clone()));
        let listed: Vec<_> = list.items().iter().map(|item| item.text().unwrap_or("?")).collect();
        let offered: Vec<_> = names.iter().map(AsRef::as_ref).filter(|name| !listed.contains(name)).collect();
        row(ui, label, |ui| {
            ui.horizontal_wrapped(|ui| {
                for (index, name) in listed.iter().enumerate() {
                    let chip = Chip::new(name).removable().show(ui);
                    if chip.removed {
                        list.nth(index).remove();
                    } else if let Some(space) = &space
                        && chip.response.on_hover_text("Click to rename it everywhere").clicked()
                    {
                        self.cx.ask(Request::AskNewName(space.clone().of(name)));
                    }
                }
                let add = format!("Add to {}", label.to_lowercase());
                let adder = if allows_new { NamePicker::adder(&add).allow_new() } else { NamePicker::adder(&add) };
                if let Some(name) = adder.show(ui, &offered).and_then(Pick::into_name) {
                    list.push(json!(name));
                }
            })
        });
        list.problems_within(ui);
    }

    pub(super) fn cards(&self, ui: &mut Ui, cards: CardList<'_>, fields: impl Fn(&mut Ui, &JsonForm<'_>)) {
        let names: Vec<_> = self.members().map(|member| &*member.key).collect();
        let open_id = |ui: &Ui, name: &str| ui.id().with((&self.pointer, name));
        // Feeling rules and goal rules have the same fields.
        let is_rule = |noun: &str| matches!(noun, "feeling rule" | "goal rule");
        let fits = |noun: &str, _: &JsonNode| noun == cards.noun || is_rule(noun) && is_rule(cards.noun);
        let mut editor = ListEditor::new(self, cards.noun, true, &fits);
        for name in names {
            let (entry, id) = (self.at(name), open_id(ui, name));
            let mut is_open = entry.is_revealed() || ui.data(|memory| memory.get_temp(id)).unwrap_or(false);
            if entry.is_revealed() {
                ui.scroll_to_cursor(Some(Align::Min));
            }
            let renamed = ui.push_id(id, |ui| {
                card(ui, |ui| {
                    is_open ^= editor.header(ui, name, |ui| entry.card_title(ui, name, is_open));
                    let renamed = is_open.then(|| {
                        let is_new = ui.data_mut(|memory| memory.remove_temp(id.with("is new"))).unwrap_or(false);
                        let renamed = entry.focused_name_field(ui, cards.space.clone(), is_new);
                        fields(ui, &entry);
                        entry.note(ui);
                        entry.own_problems(ui);
                        renamed
                    });
                    // It follows the fields, which would move as it grows.
                    let summary = (cards.summary)(&entry);
                    if !summary.is_empty()
                        && ui.add(egui::Label::new(RichText::new(summary)).wrap().sense(Sense::CLICK)).clicked()
                    {
                        is_open = true;
                    }
                    renamed.flatten()
                })
            });
            editor.end_item(renamed.inner.response.rect);
            let ids = [Some(id), renamed.inner.inner.map(|name| open_id(ui, &name))];
            ui.data_mut(|memory| ids.into_iter().flatten().for_each(|id| _ = memory.insert_temp(id, is_open)));
        }
        let add = format!("Add {}", with_article(cards.noun));
        if editor.footer(ui, |ui| ui.add(Button::link(&add).with_icon(Icon::Plus)).clicked()) {
            let name = free_name(&format!("new {}", cards.noun), |name| self.get(name).is_some());
            self.cx.apply(self.at(&name).change("Add", [Edit::Set(self.pointer.key(&name), cards.template)]));
            let id = open_id(ui, &name);
            for id in [id, id.with("is new")] {
                ui.data_mut(|memory| memory.insert_temp(id, true));
            }
        }
    }

    /// Returns whether the user toggled the card.
    fn card_title(&self, ui: &mut Ui, name: &str, is_open: bool) -> bool {
        let (icon, verb) = if is_open { (Icon::ChevronDown, "Close") } else { (Icon::ChevronRight, "Edit") };
        let toggled = ui.add(Button::icon(icon, &format!("{verb} {name}"))).clicked();
        if let Some(severity) = self.diagnostics().iter().map(display::severity).max() {
            let color = severity.color(Theme::of(ui.ctx()));
            severity.icon().show(ui, space::ICON, color);
        }
        let title = egui::Label::new(RichText::new(name).font(font::strong())).truncate().sense(Sense::CLICK);
        toggled | ui.add(title).clicked()
    }

    /// Returns the new name when one is typed.
    pub fn name_field(&self, ui: &mut Ui, space: Option<Namespace>) -> Option<String> {
        self.focused_name_field(ui, space, false)
    }

    /// With `is_new`, the field takes the focus and scrolls into view.
    fn focused_name_field(&self, ui: &mut Ui, space: Option<Namespace>, is_new: bool) -> Option<String> {
        if is_new {
            ui.scroll_to_cursor(Some(Align::Center));
        }
        let typed = row(ui, "Name", |ui| TextField::new("Name", self.name()).focus(is_new).show(ui))?;
        self.rename(typed.trim(), space)
    }

    pub(super) fn rename(&self, name: &str, space: Option<Namespace>) -> Option<String> {
        let mut sibling = self.clone();
        sibling.pointer.0.pop();
        if name.is_empty() || sibling.get(name).is_some() {
            self.cx.ask(Request::Alert(Some(format!(
                "The name {} is empty or already in use here. Choose another.",
                quoted(name)
            ))));
            return None;
        }
        match space {
            Some(space) => self.cx.ask(Request::Rename(space.of(self.name()), name.to_owned())),
            None => self.cx.apply(self.change("Rename", [Edit::RenameKey(self.pointer.clone(), name.to_owned())])),
        }
        Some(name.to_owned())
    }

    /// A list whose items each have a `type`, such as steps or effects.
    pub(super) fn variants(
        &self,
        ui: &mut Ui,
        noun: &str,
        variants: &[ItemType],
        fields: impl Fn(&mut Ui, &JsonForm<'_>, &str),
    ) {
        let fits = |_: &str, item: &JsonNode| {
            let kind = item.get("type").and_then(JsonNode::text).unwrap_or_default().to_lowercase();
            variants.iter().any(|variant| variant.template["type"] == kind)
        };
        let mut editor = ListEditor::new(self, noun, false, &fits);
        for index in 0..self.items().len() {
            let item = self.nth(index);
            let kind = item.text_of("type").unwrap_or_default().to_lowercase();
            let label = variants
                .iter()
                .find(|variant| variant.template["type"] == kind)
                .map_or("Unknown", |variant| variant.label);
            let title = format!("{}. {label}", index + 1);
            ui.push_id((&item.pointer, &kind), |ui| {
                let frame = egui::Frame::new()
                    .stroke((1.0, Theme::of(ui.ctx()).border))
                    .corner_radius(space::RADIUS_LARGE)
                    .inner_margin(space::S);
                let shown = frame.show(ui, |ui| {
                    let words = egui::Label::new(RichText::new(&title).font(font::strong())).truncate();
                    editor.header(ui, &title, |ui| ui.add(words));
                    fields(ui, &item, &kind);
                    item.at("type").problems_within(ui);
                    item.own_problems(ui);
                });
                editor.end_item(shown.response.rect);
            });
        }
        let add = format!("Add {}", with_article(noun));
        let labels: Vec<_> = variants.iter().map(|variant| variant.label).collect();
        let picked = editor.footer(ui, |ui| NamePicker::adder(&add).show(ui, &labels)).and_then(Pick::into_name);
        if let Some(variant) = variants.iter().find(|variant| Some(variant.label) == picked.as_deref()) {
            self.push(variant.template.clone());
        }
    }

    /// A line that ends in a button which removes this thing.
    pub fn removable<T>(&self, ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui) -> T) -> T {
        let line = ui.allocate_ui_with_layout(
            vec2(ui.available_width(), space::CONTROL),
            Layout::right_to_left(Align::Min),
            |ui| {
                ui.spacing_mut().item_spacing.x = 2.0;
                if ui.add(Button::icon(Icon::Close, &format!("Remove {name}"))).clicked() {
                    self.remove();
                }
                ui.spacing_mut().item_spacing.x = space::S;
                ui.push_id(&self.pointer, |ui| ui.vertical(contents).inner).inner
            },
        );
        self.problems_within(ui);
        line.inner
    }
}
