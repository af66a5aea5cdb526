//! `mien.json`, and the names that other files declare by using them.

use super::names::{built_in, is_reserved};
use super::source::Source;
use super::{Compiler, Context};
use crate::diagnostic::quoted;
use crate::expr::{Expr, Role};
use crate::format::{Asset, EffectEntry, FactEntry, FeelingEntry, Manifest, StepEntry};
use crate::ids::{Catalog, Id, SenseId};
use crate::json::{Named, Scalar, Text};
use crate::limits;
use crate::personality::{DEFAULT_TRAIT, TRAIT_RANGE};
use crate::program::{Dimension, Fact, Feeling, Sense, Settings, Space, Vocabulary, defaults};

impl Source<'_, '_> {
    pub fn declare(&mut self, manifest: &Manifest) {
        for (name, entry) in manifest.traits.iter() {
            let default =
                entry.default.as_ref().map_or(DEFAULT_TRAIT, |value| self.bounded(value, "The default", TRAIT_RANGE));
            match self.compiler.vocabulary.traits.id(&name.to_lowercase()) {
                Some(id) => self.compiler.vocabulary.traits[id] = default,
                None => self.declare_poles(name, &entry.opposite, |words| {
                    Dimension::Trait(words.traits.insert(name.as_str(), default))
                }),
            }
        }
        for (name, entry) in manifest.moods.iter() {
            if self.compiler.vocabulary.moods.id(&name.to_lowercase()).is_none() {
                self.declare_poles(name, &entry.opposite, |words| {
                    Dimension::Mood(words.moods.insert(name.as_str(), ()))
                });
            }
        }
        for (name, entry) in manifest.attitudes.iter() {
            if self.compiler.vocabulary.attitudes.id(&name.to_lowercase()).is_none() {
                self.declare_poles(name, &entry.opposite, |words| {
                    Dimension::Attitude(words.attitudes.insert(name.as_str(), ()))
                });
            }
        }
        for (name, entry) in manifest.facts.iter() {
            self.mention(&Space::Fact, name);
            let fact = self.fact(entry);
            if self.is_free(name) {
                self.compiler.vocabulary.facts.insert(name.as_str(), fact);
            }
        }
        for (name, entry) in manifest.groups.iter() {
            self.mention(&Space::Group, name);
            let colour = self.colour(&entry.colour);
            self.compiler.vocabulary.groups.insert(name.as_str(), colour);
        }
        for (name, _) in manifest.senses.iter() {
            self.mention(&Space::Sense, name);
            let senses = &self.compiler.vocabulary.senses;
            if senses.len() < limits::SENSES || senses.id(name).is_some() {
                self.compiler.vocabulary.add_sense(name);
            } else {
                self.error(
                    name.span,
                    format!("There are more senses than the limit of {}", limits::SENSES),
                    "Remove some.",
                );
            }
        }
    }

    fn declare_poles(&mut self, name: &Text, opposite: &Option<Text>, add: impl FnOnce(&mut Vocabulary) -> Dimension) {
        [name].into_iter().chain(opposite).for_each(|pole| self.mention(&Space::Pole, pole));
        if self.is_free(name) {
            let dimension = add(&mut self.compiler.vocabulary);
            self.compiler.vocabulary.add_poles(dimension, name, None);
            let opposite = opposite.as_ref().filter(|opposite| self.is_free(opposite));
            self.compiler.vocabulary.add_poles(dimension, name, opposite.map(|opposite| opposite.as_str()));
        }
    }

    /// Poles and facts share their names with the built-in facts, because expressions use them all alike.
    fn is_free(&mut self, name: &Text) -> bool {
        let words = &self.compiler.vocabulary;
        let is_taken = words.pole(name).is_some()
            || words.facts.id(name).is_some()
            || built_in(Role::Me, name).is_some_and(is_reserved);
        if is_taken {
            self.error(name.span, format!("{} already names a pole or a fact", quoted(name)), "Choose another name.");
        }
        !is_taken
    }

    fn fact(&mut self, entry: &FactEntry) -> Fact {
        let range = entry.range.as_ref().and_then(|range| self.range(range));
        let is_truth = matches!(entry.default.as_deref(), Some(Scalar::Truth(_)));
        let range = range.or(is_truth.then_some([0.0, 1.0]));
        let default = entry.default.as_ref().map_or(0.0, |default| self.amount(default));
        let fact = Fact { scope: entry.scope, default, range, is_truth };
        if let Some(given) = entry.default.as_ref().filter(|_| fact.clamped(default) != default) {
            self.error(given.span, "The default is outside the fact's range", "Change one of the two.");
        }
        Fact { default: fact.clamped(default), ..fact }
    }

    /// The settings, moods, attitudes and senses, each with the built-in value for whatever the project leaves out.
    pub fn dynamics(&mut self, manifest: &Manifest) -> (Settings, Vec<Feeling>, Vec<Feeling>, Vec<Sense>) {
        let given = &manifest.settings;
        self.refuse_negative([&given.half_life, &given.goal_limit, &given.novelty, &given.novelty_half_life]);
        self.refuse_negative([&given.persistence, &given.animation_speed, &given.personal_distance]);
        self.refuse_negative([&given.talkativeness, &given.turn_length, &given.mutual_gaze]);
        manifest
            .moods
            .iter()
            .chain(manifest.attitudes.iter())
            .for_each(|(_, feeling)| self.refuse_negative([&feeling.half_life]));
        manifest.senses.iter().for_each(|(_, sense)| self.refuse_negative([&sense.reach, &sense.angle]));
        let settings = Settings {
            goal_limit: self.trait_expr(given.goal_limit.as_ref(), defaults::GOAL_LIMIT),
            novelty: self.trait_expr(given.novelty.as_ref(), defaults::NOVELTY),
            novelty_half_life_s: self.trait_expr(given.novelty_half_life.as_ref(), defaults::NOVELTY_HALF_LIFE),
            persistence: self.trait_expr(given.persistence.as_ref(), defaults::PERSISTENCE),
            animation_speed: self.trait_expr(given.animation_speed.as_ref(), defaults::ANIMATION_SPEED),
            personal_distance_m: self.trait_expr(given.personal_distance.as_ref(), defaults::PERSONAL_DISTANCE),
            talkativeness: self.trait_expr(given.talkativeness.as_ref(), defaults::TALKATIVENESS),
            turn_length_s: self.trait_expr(given.turn_length.as_ref(), defaults::TURN_LENGTH),
            mutual_gaze_s: self.trait_expr(given.mutual_gaze.as_ref(), defaults::MUTUAL_GAZE),
        };
        let usual = Feeling {
            rest: Expr::constant(0.0),
            half_life_s: self.trait_expr(given.half_life.as_ref(), defaults::HALF_LIFE),
            gain: self.trait_expr(given.gain.as_ref(), defaults::GAIN),
            threshold: self.trait_expr(given.threshold.as_ref(), defaults::THRESHOLD),
        };
        let words = self.compiler.vocabulary.clone();
        let moods = self.feelings(&words.moods, &manifest.moods, &usual, Context::Traits);
        let attitudes = self.feelings(&words.attitudes, &manifest.attitudes, &usual, Context::TraitsAndTarget);
        let senses = words.senses.iter().map(|(id, name, _)| {
            let (reach, angle) = match id {
                SenseId::VIEW => (defaults::VIEW_REACH, defaults::VIEW_ANGLE),
                SenseId::ATTENTION => (defaults::ATTENTION_REACH, defaults::SENSE_ANGLE),
                _ => (defaults::SENSE_REACH, defaults::SENSE_ANGLE),
            };
            let entry = manifest.senses.get(name);
            Sense {
                reach_m: self.trait_expr(entry.and_then(|entry| entry.reach.as_ref()), reach),
                angle_deg: self.trait_expr(entry.and_then(|entry| entry.angle.as_ref()), angle),
                through_walls: entry.is_some_and(|entry| entry.through_walls),
            }
        });
        (settings, moods, attitudes, senses.collect())
    }

    fn feelings<I: Id>(
        &mut self,
        names: &Catalog<I, ()>,
        entries: &Named<FeelingEntry>,
        usual: &Feeling,
        rest: Context,
    ) -> Vec<Feeling> {
        let blank = FeelingEntry::default();
        let feeling = |name: &str| {
            let entry = entries.iter().find(|(key, _)| key.to_lowercase() == name.to_lowercase());
            let entry = entry.map_or(&blank, |(_, entry)| entry);
            let mut or_usual =
                |formula, context, usual: &Expr| self.optional_expr(formula, context).unwrap_or(usual.clone());
            Feeling {
                rest: or_usual(&entry.rest, rest, &usual.rest),
                half_life_s: or_usual(&entry.half_life, Context::Traits, &usual.half_life_s),
                gain: or_usual(&entry.gain, Context::Traits, &usual.gain),
                threshold: or_usual(&entry.threshold, Context::Traits, &usual.threshold),
            }
        };
        names.names().map(feeling).collect()
    }
}

impl Compiler<'_> {
    /// An event exists once something emits it, and a place once a scenario has it.
    pub(super) fn declare_by_use(&mut self) {
        self.vocabulary.goals = self.goals.names().map(|name| (name, ())).collect();
        let (mut events, mut places): (Vec<&Text>, Vec<&Text>) = Default::default();
        for asset in self.project.documents().filter_map(|document| document.asset()) {
            match asset {
                Asset::Behaviour(behaviour) => {
                    events.extend(behaviour.steps.iter().filter_map(|step| match &step.value {
                        StepEntry::Emit(emit) => Some(&emit.event),
                        _ => None,
                    }))
                }
                Asset::Rules(rules) => {
                    let effects = rules.feeling.iter().chain(rules.goal.iter()).flat_map(|(_, rule)| &rule.then);
                    events.extend(effects.filter_map(|effect| match &effect.value {
                        EffectEntry::Emit(emit) => Some(&emit.event),
                        _ => None,
                    }));
                }
                Asset::Profile(profile) => events.extend(&profile.event),
                Asset::Scenario(scenario) => {
                    events.extend(scenario.events.iter().map(|(_, scheduled)| &scheduled.event));
                    let areas = scenario.zones.iter().chain(scenario.objects.iter());
                    places.extend(areas.flat_map(|(name, area)| [name].into_iter().chain(&area.tags)));
                }
                _ => {}
            }
        }
        for event in events.into_iter().filter(|event| !event.is_empty()) {
            self.vocabulary.events.insert(event.as_str(), ());
        }
        self.vocabulary.places = places.into_iter().map(|place| (place.as_str(), ())).collect();
    }
}
