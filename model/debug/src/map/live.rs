//! Which things of a map are live in one tick, and for how many people.

use std::collections::BTreeMap;

use mien_base::ids::{FactId, Name, PersonId};
use mien_base::time::{TICKS_PER_SECOND, Tick};
use mien_program::defs::RuleBase;
use mien_program::files::format::FactScope;
use mien_replay::history::{Lanes, MarkKind};
use mien_sim::mind::Undertaking;
use mien_sim::simulation::Simulation;
use mien_sim::trace::ValueId;

use super::{Thing, ThingKind};
use crate::values::{NOTICEABLE, is_stirred};

/// What takes no time stays live for this long, so that it can be seen.
const AFTERGLOW: Tick = TICKS_PER_SECOND;

/// Whose minds count.
#[derive(Clone, Debug, PartialEq)]
pub enum Audience {
    Everyone,
    /// All who have the character file of this name.
    Character(Name),
    Person(Name),
}

/// For how many people each thing is live. A world fact counts as 1.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Liveness(BTreeMap<Thing, usize>);

/// A thing without the cost of copying its names, since every person has several.
type Key<'a> = (ThingKind, &'a Name, Option<&'a Name>);

impl Liveness {
    pub fn count(&self, thing: &Thing) -> usize {
        self.0.get(thing).copied().unwrap_or_default()
    }

    pub(crate) fn of(simulation: &Simulation, lanes: &Lanes, audience: &Audience) -> Self {
        let (scene, now) = (simulation.scene(), simulation.tick());
        let characters = &scene.program.characters;
        let people = scene.people.iter().filter(|&(id, name, person)| {
            let counts = |character| match audience {
                Audience::Everyone => true,
                Audience::Character(wanted) => characters.name(character) == wanted,
                Audience::Person(wanted) => name == wanted,
            };
            person.character.is_some_and(counts) && simulation.world().has(id)
        });
        let people: Vec<_> = people.map(|(id, name, _)| (id, lanes.of(name))).collect();
        let (mut counts, mut own) = (BTreeMap::<Key<'_>, usize>::new(), Vec::new());
        for (person, lane) in &people {
            under_way(simulation, *person, &mut own);
            stirred(simulation, *person, &mut own);
            own.extend(lane.within(now.saturating_sub(AFTERGLOW)..now).filter_map(|(_, mark)| match mark.kind {
                MarkKind::Noticed => Some((ThingKind::Event, &mark.name, None)),
                MarkKind::Rule(base) => Some((ThingKind::of_rule(base), &mark.name, mark.source.as_ref())),
                MarkKind::Act => Some((ThingKind::Behaviour, &mark.name, None)),
                MarkKind::Decision => Some((ThingKind::Machine, mark.source.as_ref()?, None)),
                kind => kind.is_goal().then_some((ThingKind::Goal, &mark.name, None)),
            }));
            own.sort_unstable();
            own.dedup();
            own.drain(..).for_each(|key| *counts.entry(key).or_default() += 1);
        }
        for (id, name, fact) in scene.program.vocabulary.facts.iter() {
            if fact.scope == FactScope::World && has_moved(simulation, scene.user, ValueId::WorldFact(id)) {
                counts.insert((ThingKind::Fact, name, None), 1);
            }
        }
        let named = |((kind, name, file), count): (Key<'_>, usize)| {
            (Thing { kind, name: name.clone(), file: file.cloned() }, count)
        };
        Self(counts.into_iter().map(named).collect())
    }
}

fn under_way<'a>(simulation: &'a Simulation, person: PersonId, keys: &mut Vec<Key<'a>>) {
    let (scene, program) = (simulation.scene(), &simulation.scene().program);
    let (Some(id), Some(character)) = (scene.people[person].character, scene.character(person)) else { return };
    keys.push((ThingKind::Character, program.characters.name(id), None));
    keys.extend(simulation.minds().undertakings(person).filter_map(|undertaking| {
        match undertaking {
            Undertaking::Goal(id) => Some((ThingKind::Goal, program.goals.name(id), None)),
            Undertaking::Machine(id) => Some((ThingKind::Machine, program.machines.name(id), None)),
            Undertaking::Behaviour(id) => Some((ThingKind::Behaviour, program.behaviours.name(id), None)),
            Undertaking::Rule(id) => {
                [(RuleBase::Feeling, &character.feeling_rules), (RuleBase::Goal, &character.goal_rules)]
                    .into_iter()
                    .find_map(|(base, rules)| {
                        let rule = rules.iter().find(|rule| rule.id == id)?;
                        Some((ThingKind::of_rule(base), &rule.name, Some(&rule.file)))
                    })
            }
        }
    }));
}

/// Adds the facts that are away from their default, and the feelings that are away from rest.
fn stirred<'a>(simulation: &'a Simulation, person: PersonId, keys: &mut Vec<Key<'a>>) {
    let (minds, words) = (simulation.minds(), &simulation.scene().program.vocabulary);
    let is_set = |id: FactId| match words.facts[id].scope {
        FactScope::World => false,
        FactScope::Character => has_moved(simulation, person, ValueId::OwnFact(id)),
        FactScope::Goal => minds.goal_fact(person, id).is_some_and(|value| has_moved(simulation, person, value)),
        FactScope::Pair => minds.has_pair_fact(person, id),
    };
    keys.extend(words.facts.ids().filter(|&id| is_set(id)).map(|id| (ThingKind::Fact, words.facts.name(id), None)));
    let moods = words.moods.ids().filter(|&id| has_moved(simulation, person, ValueId::Mood(id)));
    keys.extend(moods.map(|id| (ThingKind::Mood, words.moods.name(id), None)));
    let attitudes = minds.attitude_offsets(person, simulation.report().tick).filter(|(.., by)| by.abs() >= NOTICEABLE);
    keys.extend(attitudes.map(|(id, ..)| (ThingKind::Attitude, words.attitudes.name(id), None)));
}

fn has_moved(simulation: &Simulation, person: PersonId, value: ValueId) -> bool {
    let is_feeling = matches!(value, ValueId::Mood(_) | ValueId::Attitude(..));
    is_stirred(simulation.minds().read(person, value, simulation.report()), is_feeling)
}
