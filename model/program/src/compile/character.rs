use std::sync::Arc;

use mien_base::ids::{Catalog, CharacterId, FactId, PlaceId, RulesId};
use mien_base::limits;
use mien_json::diagnostic::quoted;
use mien_json::{Formula, Named, Scalar, Text};

use super::behaviour::Call;
use super::file_compiler::FileCompiler;
use super::rules::RuleBases;
use super::{Compiler, ExprContext};
use crate::defs::{BodyLanguageDef, Cast, CharacterDef, IdleOption, Namespace};
use crate::files::format::{Asset, CharacterFile, FactScope, Holds, Kind};

impl Compiler<'_> {
    /// Compiles each character after the one that its `like` names.
    pub(super) fn characters(
        &mut self,
        rules: &Catalog<RulesId, RuleBases>,
        usual: &BodyLanguageDef,
    ) -> Catalog<CharacterId, CharacterDef> {
        let likes = self.each(self.characters.clone(), |source| source.like());
        let depth_of = |id| std::iter::successors(Some(id), |&id| likes[id]).take(limits::NESTING + 1).count();
        let mut order: Vec<_> = likes.ids().map(|id| (depth_of(id), id)).collect();
        order.sort_unstable();
        let plain = CharacterDef {
            body_language_def: usual.clone(),
            ..CharacterDef::plain(self.vocabulary.default_personality())
        };
        let mut characters: Catalog<CharacterId, _> = likes.names().map(|name| (name, plain.clone())).collect();
        for (depth, id) in order {
            let document = self.characters[id];
            let Some(Asset::Character(file)) = document.asset() else { continue };
            let mut source = self.source(document);
            match (likes[id], &file.like) {
                (_, Some(like)) if depth > limits::NESTING => {
                    let cause = format!(
                        "Characters are like each other in a circle, or deeper than the limit of {}",
                        limits::NESTING
                    );
                    source.error(like.span, cause, "Remove one \"like\".");
                }
                (Some(like), _) => characters[id] = characters[like].clone(),
                (None, _) => {}
            }
            source.add_differences(file, rules, &mut characters[id]);
            characters[id].lineage.push(id);
        }
        characters
    }
}

impl FileCompiler<'_, '_> {
    fn like(&mut self) -> Option<CharacterId> {
        let Some(Asset::Character(file)) = self.document.asset() else { return None };
        self.character_named(file.like.as_ref()?)
    }

    fn add_differences(
        &mut self,
        file: &CharacterFile,
        rules: &Catalog<RulesId, RuleBases>,
        character: &mut CharacterDef,
    ) {
        self.traits(&file.traits).into_iter().for_each(|(id, value)| character.personality.set(id, value));
        for name in &file.groups {
            add_new(
                &mut character.groups,
                self.look_up(&Namespace::Group, name, |compiler| &compiler.vocabulary.groups),
                PartialEq::eq,
            );
        }
        for name in &file.standing_goals {
            self.check_pursued(name);
            add_new(&mut character.standing_goals, self.goal_named(name), PartialEq::eq);
        }
        for name in &file.rules {
            let Some(id) = self.look_up(&Namespace::Asset(Kind::Rules), name, |compiler| &compiler.rules) else {
                continue;
            };
            add_new(&mut character.feeling_rules, rules[id].feeling.iter().cloned(), Arc::ptr_eq);
            add_new(&mut character.goal_rules, rules[id].goal.iter().cloned(), Arc::ptr_eq);
            add_new(&mut character.action_rules, rules[id].action.iter().cloned(), Arc::ptr_eq);
        }
        for (name, entry) in file.idle.iter() {
            let choice = self.choice([&entry.when, &entry.times], &entry.base, &entry.weights, ExprContext::Alone);
            let call = Call { owner: name, behaviour: &entry.behaviour, with: &entry.with, interruptible: None };
            let behaviour = self.part(name, |source| source.required_call(call));
            character.idle.retain(|inherited| *inherited.name != *name.value);
            character.idle.extend(behaviour.map(|behaviour| IdleOption {
                name: name.as_str().into(),
                behaviour,
                choice,
            }));
        }
        let inherited = std::mem::take(&mut character.body_language_def);
        character.body_language_def = self.body_language_def(inherited, &file.controller, &file.profile, &file.people);
        character.facts.extend(self.starting_facts(&file.facts, FactScope::Character, &mut character.held));
        self.refuse_negative([&file.pace, &file.reluctance, &file.tint_amount, &file.opacity]);
        for (formula, expr) in [
            (&file.pace, &mut character.pace_m_per_s),
            (&file.reluctance, &mut character.reluctance),
            (&file.tint_amount, &mut character.tint_amount),
            (&file.opacity, &mut character.opacity),
        ] {
            if let Some(formula) = formula {
                *expr = self.expr(formula, ExprContext::Alone);
            }
        }
        let group_colour = character.groups.iter().find_map(|&group| self.compiler.vocabulary.groups[group]);
        character.colour = self.colour(&file.colour).or(character.colour).or(group_colour);
        character.tint = self.colour(&file.tint).or(character.tint);
    }

    /// A fact that holds where can start with a place, which is added to `places`.
    pub fn starting_facts(
        &mut self,
        values: &Named<Formula>,
        scope: FactScope,
        places: &mut Vec<(FactId, PlaceId)>,
    ) -> Vec<(FactId, f64)> {
        let mut facts = Vec::new();
        for (name, value) in values.iter() {
            let Some(id) = self.fact_named(name) else { continue };
            let fact = self.compiler.vocabulary.facts[id];
            let value = match (fact.holds, &value.value) {
                (Holds::Number, _) => self.amount(value),
                (Holds::Where, Scalar::Text(place)) => {
                    places.push((id, self.place_named(&Text { value: place.clone(), span: value.span })));
                    1.0
                }
                (_, given) => {
                    if *given != Scalar::Truth(false) {
                        let remedy = "Name a place or a path for one that holds where, or write false for nothing.";
                        self.error(value.span, format!("{} cannot start with this", quoted(name)), remedy);
                    }
                    0.0
                }
            };
            if fact.scope == scope || self.compiler.stands_alone {
                facts.push((id, fact.clamped(value)));
            } else {
                let word = if scope == FactScope::World { "world" } else { "character" };
                self.error(
                    name.span,
                    format!("{} is not a {word} fact", quoted(name)),
                    "Change its scope in mien.json, or remove it here.",
                );
            }
        }
        facts
    }

    pub fn cast(&mut self) -> Cast {
        let Some(Asset::Cast(file)) = self.document.asset() else { return Cast::default() };
        Cast { people: file.people.iter().map(|(name, traits)| (name.as_str().into(), self.traits(traits))).collect() }
    }
}

fn add_new<T>(list: &mut Vec<T>, items: impl IntoIterator<Item = T>, same: fn(&T, &T) -> bool) {
    for item in items {
        if !list.iter().any(|listed| same(listed, &item)) {
            list.push(item);
        }
    }
}
