//! Profiles, and the fields by which other files load them.

use egui::{Align, Layout, Ui, vec2};
use mien_editor::assets;
use mien_json::diagnostic::capitalised;
use mien_json::{Edit, number};
use mien_program::defs::personality::{DEFAULT_TRAIT, TRAIT_RANGE};
use mien_program::defs::profile::{Profile, ProfileValue, Setting};
use mien_program::defs::{Dimension, Pole, Scenario};
use mien_program::files::format::{Kind, Priority, ProfileKind};
use mien_widgets::Icon;
use mien_widgets::controls::{self, Button, NamePicker, Pick, SliderRow, hint, row, section};
use mien_widgets::theme::space;
use serde_json::{Value, json};

use super::JsonForm;
use crate::window::context::Request;

/// In a form this wide, the result stands beside the adjectives, so that it shows while one is dragged.
const SIDE_BY_SIDE: f32 = 620.0;

pub fn show(ui: &mut Ui, form: &JsonForm<'_>) {
    let draft = form.cx.draft();
    let Some(profile) = draft.profiles.get(form.document.name()) else { return };
    form.pick(ui, "kind", "Kind", &ProfileKind::ALL.map(ProfileKind::word), None);
    hint(ui, purpose_of(profile.kind));
    if profile.kind == ProfileKind::Temporary {
        form.number(ui, "seconds", "Duration", Profile::DEFAULT_SECONDS, [0.0, 1e9], "s");
        form.name_list(ui, "emoticons", "Emoticons", &[":)", ":(", ":D", ";)", ">:("], true);
        form.event(ui, "event", "Event sent", Some("None"));
    }

    let adjectives = |ui: &mut Ui| {
        section(ui, "Adjectives");
        ui.push_id("adjectives", |ui| form.adjective_sliders(ui));
    };
    if ui.available_width() < SIDE_BY_SIDE {
        adjectives(ui);
        return result(ui, form, profile);
    }
    let width = ui.available_width();
    ui.horizontal_top(|ui| {
        ui.vertical(|ui| {
            ui.set_width(0.42 * width);
            adjectives(ui);
        });
        ui.add_space(space::S);
        ui.vertical(|ui| result(ui, form, profile));
    });
}

fn result(ui: &mut Ui, form: &JsonForm<'_>, profile: &Profile) {
    let draft = form.cx.draft();

    section(ui, "The resulting profile");
    hint(ui, "The adjectives' sum, and this profile's own values, which replace it. A locked value is required.");
    for (&setting, &given) in &profile.values {
        ui.push_id(draft.vocabulary.name_of(setting), |ui| form.value_row(ui, setting, given));
    }
    let unset =
        |name: &&str| draft.vocabulary.setting(name).is_some_and(|setting| !profile.values.contains_key(&setting));
    let offered: Vec<_> = draft.vocabulary.settable_names().filter(unset).collect();
    if let Some(name) = NamePicker::adder("Add a value").allow_new().show(ui, &offered).and_then(Pick::into_name) {
        let is_trait = draft.vocabulary.is_trait(&name);
        form.at("values").set(&name, number(if is_trait { DEFAULT_TRAIT } else { 0.0 }));
    }
}

fn purpose_of(kind: ProfileKind) -> &'static str {
    match kind {
        ProfileKind::Main => "What a character is like with anyone. Choose it in the character's form.",
        ProfileKind::Person => {
            "Loaded while a character deals with one other. Choose with whom in the character's form."
        }
        ProfileKind::Role => "Loaded by a situation, by a rule, or by you in the profile stack.",
        ProfileKind::Situation => "Loaded for everyone in a situation. Add one in the scenario's inspector.",
        ProfileKind::Conversation => "Lasts for a conversation. Choose it in a behaviour's Converse step.",
        ProfileKind::Temporary => "Loaded by an emoticon in the chat, or by a rule, and then expires.",
        ProfileKind::Adjective => "A slider in every other profile. These values are what it gives at 1.",
    }
}

impl<'a> JsonForm<'a> {
    /// On a profile: a slider for each of the project's adjectives, and for any other that it lists.
    pub fn adjective_sliders(&self, ui: &mut Ui) {
        let (sliders, profiles) = (self.at("adjectives"), &self.cx.draft().profiles);
        let adjectives = profiles
            .iter()
            .filter(|(_, name, profile)| profile.kind == ProfileKind::Adjective && *name != self.document.name());
        let mut names: Vec<&str> = adjectives.map(|(_, name, _)| &**name).collect();
        names.extend(
            sliders.members().map(|member| &*member.key).filter(|name| !names.contains(name)).collect::<Vec<_>>(),
        );
        // Adjectives in use come first. The order is fixed when the form opens, so that no slider moves under the
        // pointer.
        let used = || sliders.members().map(|member| member.key.to_string()).collect::<Vec<_>>();
        let first =
            ui.data_mut(|memory| memory.get_temp_mut_or_insert_with(ui.id().with(self.document.path()), used).clone());
        names.sort_by_key(|name| !first.iter().any(|used| used == name));
        if names.is_empty() {
            hint(ui, "The project has no adjectives yet. Add a profile, and make its kind “adjective”.");
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        for name in names {
            let (slider, label) = (sliders.at(name), capitalised(name));
            let row = SliderRow::new(&label, sliders.number_of(name).unwrap_or_default(), 0.0..=1.0);
            match row.step(0.05).typed_range(f64::MIN..=f64::MAX).show(ui) {
                Some(controls::NumberEdit::Finished(0.0)) => slider.remove(),
                gesture => slider.follow(gesture, number),
            }
            slider.problems_within(ui);
        }
    }

    /// On a profile: one value, its switch, and a button that removes it.
    pub fn value_row(&self, ui: &mut Ui, setting: Setting, given: ProfileValue) {
        let (name, (entry, pole)) = (self.cx.draft().vocabulary.name_of(setting), self.entry_for(setting));
        let line = vec2(ui.available_width(), space::CONTROL);
        ui.allocate_ui_with_layout(line, Layout::right_to_left(Align::Min), |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            let from_adjectives = entry.node().is_none().then_some("This comes from the adjectives.");
            if ui.add(Button::icon(Icon::Close, &format!("Remove {name}")).disabled(from_adjectives)).clicked() {
                entry.remove();
            }
            let is_required = given.priority == Priority::Required;
            let label = format!("Require {name}");
            if ui
                .add(Button::icon(if is_required { Icon::Lock } else { Icon::Unlock }, &label).selected(is_required))
                .clicked()
            {
                self.flip_priority(setting, given);
            }
            let (label, [low, high]) = (capitalised(&name.replace('_', " ")), self.range_of(setting));
            let slider = match setting {
                Setting::Trait(_) => SliderRow::new(&label, given.value, low..=high),
                Setting::Parameter(_) => {
                    SliderRow::new(&label, given.value, low..=high).step(0.05).typed_range(f64::MIN..=f64::MAX)
                }
            };
            let gesture = ui.vertical(|ui| slider.show(ui)).inner;
            match entry.get("value") {
                Some(_) => entry.at("value").follow(gesture, |value| number(oriented(pole, value))),
                None => entry.follow(gesture, |value| written(pole, ProfileValue { value, ..given })),
            }
        });
        entry.problems_within(ui);
    }

    pub fn set_value(&self, setting: Setting, given: ProfileValue) {
        let (entry, pole) = self.entry_for(setting);
        entry.put(written(pole, given));
    }

    pub fn flip_priority(&self, setting: Setting, given: ProfileValue) {
        let priority = if given.priority == Priority::Required { Priority::Optional } else { Priority::Required };
        match self.entry_for(setting) {
            // If the entry has other keys, such as a note, keep them and change only the priority.
            (entry, _)
                if entry.node().is_some_and(|node| {
                    node.members().iter().any(|member| !["value", "priority"].contains(&&*member.key))
                }) =>
            {
                entry.set("priority", json!(priority));
            }
            _ => self.set_value(setting, ProfileValue { priority, ..given }),
        }
    }

    /// Where a setting is in the file or would go, and the pole under which a trait is written there.
    fn entry_for(&self, setting: Setting) -> (Self, Option<&'a Pole>) {
        let (vocabulary, values) = (&self.cx.draft().vocabulary, self.at("values"));
        let mut poles = values.members().filter_map(|member| Some((&*member.key, vocabulary.pole(&member.key)?)));
        match poles
            .find(|(_, pole)| matches!((pole.dimension, setting), (Dimension::Trait(a), Setting::Trait(b)) if a == b))
        {
            Some((key, pole)) => (values.at(key), Some(pole)),
            None => (values.at(vocabulary.name_of(setting)), None),
        }
    }

    fn range_of(&self, setting: Setting) -> [f64; 2] {
        let mut parameters = self.cx.draft().controllers.values().flat_map(|controller| &controller.parameters);
        match setting {
            Setting::Trait(_) => TRAIT_RANGE,
            _ => parameters
                .find(|parameter| parameter.setting == setting)
                .and_then(|parameter| parameter.range)
                .unwrap_or([-1.0, 1.0]),
        }
    }

    /// The controller, main profile and person profiles of a character or of the user.
    pub(super) fn body_language_fields(&self, ui: &mut Ui, usual: &str) {
        self.asset(ui, "controller", "Controller", Kind::Controller, Some(usual));
        self.profile(ui, "profile", "Main profile", ProfileKind::Main);
        self.at("people").profiles_by_person(ui, ProfileKind::Person, "With", "Add a person profile for someone");
    }

    /// A profile for each character, group or "user" that is named here.
    pub(super) fn profiles_by_person(&self, ui: &mut Ui, kind: ProfileKind, preposition: &str, add: &str) {
        for whom in self.members().map(|member| &*member.key) {
            self.at(whom)
                .removable(ui, whom, |ui| self.profile_picker(ui, whom, &format!("{preposition} {whom}"), kind, None));
        }
        let draft = self.cx.draft();
        let anyone = draft.characters.names().chain(draft.vocabulary.groups.names()).chain([Scenario::USER]);
        let offered: Vec<_> = anyone.filter(|whom| self.get(whom).is_none()).collect();
        let Some(whom) = NamePicker::adder(add).show(ui, &offered).and_then(Pick::into_name) else { return };
        match self.profiles_of(kind).first() {
            Some(first) => self.set(&whom, json!(first)),
            None => {
                let name = assets::free_asset_name(self.cx.editor.project(), Kind::Profile, kind.word());
                self.create_profile(&whom, &name, kind);
            }
        }
    }

    /// A profile of one kind, which may be left out.
    pub(super) fn profile(&self, ui: &mut Ui, key: &str, label: &str, kind: ProfileKind) {
        self.profile_picker(ui, key, label, kind, Some("None"));
        self.at(key).problems_within(ui);
    }

    fn profile_picker(&self, ui: &mut Ui, key: &str, label: &str, kind: ProfileKind, none: Option<&str>) {
        match row(ui, label, |ui| self.asset_picker(ui, key, label, (Kind::Profile, &self.profiles_of(kind)), none)) {
            Some(Pick::New(name)) => self.create_profile(key, &name, kind),
            Some(pick) => self.set_or_clear(key, pick.into_name().map(Value::from)),
            None => {}
        }
    }

    fn profiles_of(&self, kind: ProfileKind) -> Vec<&'a str> {
        self.cx
            .draft()
            .profiles
            .iter()
            .filter(|(.., profile)| profile.kind == kind)
            .map(|(_, name, _)| &**name)
            .collect()
    }

    fn create_profile(&self, key: &str, name: &str, kind: ProfileKind) {
        let change = self.change("Add a profile to", [Edit::Set(self.pointer.key(key), json!(name))]);
        let path = assets::new_path(self.cx.editor.project(), Kind::Profile, name);
        self.cx
            .ask(Request::Apply(path.map(|path| change.write(&path, assets::file_text(json!({"kind": kind.word()}))))));
    }
}

fn oriented(pole: Option<&Pole>, value: f64) -> f64 {
    pole.map_or(value, |pole| pole.oriented(value))
}

fn written(pole: Option<&Pole>, given: ProfileValue) -> Value {
    let value = number(oriented(pole, given.value));
    if given.priority == Priority::Required { json!({"value": value, "priority": given.priority}) } else { value }
}
