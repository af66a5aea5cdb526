//! Maps from names to numbers: weights, traits and starting facts.

use egui::Ui;
use mien_base::ids::FactId;
use mien_base::limits;
use mien_json::diagnostic::capitalised;
use mien_program::compile::ExprContext;
use mien_program::defs::Dimension;
use mien_program::defs::personality::Personality;
use mien_program::files::format::{FactScope, Holds};
use mien_widgets::controls::{NamePicker, Pick, SliderRow, hint, row, section};
use serde_json::{Value, json};

use super::JsonForm;
use crate::window::shared::trait_order::own_traits_first;

/// Weights can be typed far beyond this, but most lie within it.
const DEFAULT_WEIGHTS: std::ops::RangeInclusive<f64> = 0.0..=3.0;

pub(super) fn weight_row(label: &str, weight: f64) -> SliderRow<'_> {
    SliderRow::new(label, weight, DEFAULT_WEIGHTS).step(0.05).typed_range(0.0..=limits::WEIGHT)
}

impl JsonForm<'_> {
    /// The `base`, `weights` and `times` of a transition or an idle behaviour.
    pub fn weights(&self, ui: &mut Ui, context: ExprContext) {
        let weights = self.at("weights");
        hint(ui, "More likely with");
        weights.shares(ui, true);
        weights.adder(ui, "Add a trait or mood", &weights.unweighed(context), json!(1));
        self.at("base").weight_slider(ui, "Base weight");
        self.at("base").problems_within(ui);
        self.formula(ui, "times", "Multiplier", context, "1");
    }

    /// The traits, feelings and facts that this map of weights could have, and has not.
    pub(super) fn unweighed(&self, context: ExprContext) -> Vec<&str> {
        let vocabulary = &self.cx.draft().vocabulary;
        let poles = vocabulary
            .poles()
            .filter(|pole| context.subject().is_some() || !matches!(pole.dimension, Dimension::Attitude(_)));
        let facts = vocabulary.facts.iter().filter(|(.., fact)| fact.range.is_some()).map(|(_, name, _)| name);
        let is_weighed = |name: &str| {
            self.members().any(|member| vocabulary.pole(&member.key).map_or(&*member.key, |pole| &pole.name) == name)
        };
        poles.map(|pole| &pole.name).chain(facts).map(|name| &**name).filter(|name| !is_weighed(name)).collect()
    }

    /// A slider for each name here.
    pub(super) fn shares(&self, ui: &mut Ui, is_capitalised: bool) {
        for name in self.members().map(|member| &*member.key) {
            let (share, label) = (self.at(name), if is_capitalised { capitalised(name) } else { name.to_owned() });
            share.removable(ui, name, |ui| share.weight_slider(ui, &label));
        }
    }

    fn weight_slider(&self, ui: &mut Ui, label: &str) {
        let value = self.node().and_then(|node| node.number()).unwrap_or_default();
        self.follow(weight_row(label, value).show(ui), mien_json::number);
    }

    /// Adds one of `names` here, with `value`.
    pub(super) fn adder(&self, ui: &mut Ui, label: &str, names: &[impl AsRef<str>], value: Value) {
        let offered: Vec<_> = names.iter().map(AsRef::as_ref).filter(|name| self.get(name).is_none()).collect();
        if let Some(name) = NamePicker::adder(label).show(ui, &offered).and_then(Pick::into_name) {
            self.set(&name, value);
        }
    }

    /// A slider for every trait. A value goes under the pole that the file already uses for it.
    pub fn trait_sliders(&self, ui: &mut Ui, key: &str, personality: &Personality) {
        let (vocabulary, traits) = (&self.cx.draft().vocabulary, self.at(key));
        for (id, name) in own_traits_first(vocabulary) {
            let mut written = traits.members().filter_map(|member| Some((&*member.key, vocabulary.pole(&member.key)?)));
            let written = written.find(|(_, pole)| pole.dimension == Dimension::Trait(id));
            let gesture = SliderRow::new(&capitalised(name), personality.get(id), 0.0..=100.0).show(ui);
            let oriented = |value: f64| mien_json::number(written.map_or(value, |(_, pole)| pole.oriented(value)));
            traits.at(written.map_or(name, |(key, _)| key)).follow(gesture, oriented);
        }
        traits.problems_within(ui);
    }

    /// Sliders for only the traits that are named here.
    pub(super) fn some_traits(&self, ui: &mut Ui) {
        for member in self.members() {
            let (value, label) = (self.at(&member.key), capitalised(&member.key));
            let slider = SliderRow::new(&label, member.value.number().unwrap_or_default(), 0.0..=100.0);
            value.follow(value.removable(ui, &member.key, |ui| slider.show(ui)), mien_json::number);
        }
        self.adder(ui, "Add a trait", &self.cx.draft().vocabulary.traits.names().collect::<Vec<_>>(), json!(50));
    }

    /// A field for every fact of one scope. `values` are those that hold so far.
    pub(super) fn starting_facts(&self, ui: &mut Ui, scope: FactScope, values: &[(FactId, f64)]) {
        let facts = self.cx.draft().vocabulary.facts.iter();
        let facts: Vec<_> = facts.filter(|(.., fact)| fact.scope == scope && fact.holds != Holds::Who).collect();
        if !facts.is_empty() {
            section(ui, "Facts at the start");
        }
        for (id, name, fact) in facts {
            if fact.holds == Holds::Where {
                let places: Vec<_> = self.cx.draft().vocabulary.places.names().collect();
                let picker = NamePicker::new(name, self.text_of(name)).allow_none("Not set here");
                if let Some(pick) = row(ui, name, |ui| picker.show(ui, &places)) {
                    self.set_or_clear(name, pick.into_name().map(Value::from));
                }
                continue;
            }
            let value = values.iter().rfind(|(given, _)| *given == id).map_or(fact.default, |&(_, value)| value);
            self.amount(ui, name, value, fact.is_truth, fact.range);
        }
        self.problems_within(ui);
    }
}
