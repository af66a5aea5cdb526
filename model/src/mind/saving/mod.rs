//! Converts the minds to and from a saved game. Anything that the project no longer has is dropped.

mod conversations;
mod goals;
mod manner;

use std::collections::BTreeMap;

use super::face::Face;
use super::state::{Mind, Stir};
use super::{Minds, starting_facts};
use crate::exchange::{Company, Intent, Sighting};
use crate::ids::{FactId, Id, Name, PersonId};
use crate::program::{FEELING_RANGE, Program, Rule};
use crate::saved::{self, Values};
use crate::scene::Scene;

impl Minds {
    /// Like all the saving methods, call this after a tick and before any input.
    pub fn saved(&self, person: PersonId) -> saved::Mind {
        self.minds[person.index()].saved(&self.intents[person.index()], &self.scene, person)
    }

    pub(crate) fn saved_facts(&self) -> Values {
        changed_facts(&self.scene.program, &self.scene.scenario.facts, &self.world_facts)
    }

    pub(crate) fn saved_conversations(&self) -> saved::Conversations {
        self.conversations.saved(&self.scene)
    }

    /// Call this only on minds that have not run.
    pub fn restore(&mut self, saved: &saved::Run) {
        let scene = &*self.scene;
        restore_facts(&scene.program, &saved.facts, &mut self.world_facts);
        for (person, saved::Person { mind: saved, body, .. }) in scene.people.known(&saved.people) {
            let mind = &mut self.minds[person.index()];
            mind.restore(saved, scene, person);
            self.faces[person.index()] = Face::of(mind, scene.controller(person));
            let mut intent = mind.first_intent();
            intent.gait.pace_m_per_s = saved.pace_m_per_s;
            if person != scene.user {
                intent.gait.personal_distance_m = mind.temperament.personal_distance_m;
            }
            // Only the built-in world reads the centre.
            let centre_m = body.spot.unwrap_or_default().position_m();
            intent.company = saved.approach.map(|approach| Company { centre_m, approach });
            self.intents[person.index()] = intent;
        }
        self.conversations.restore(&saved.conversations, scene);
        self.conversations.show(&mut self.faces);
    }
}

impl Mind {
    fn saved(&self, intent: &Intent, scene: &Scene, me: PersonId) -> saved::Mind {
        let (program, words, character) = (&scene.program, &scene.program.vocabulary, scene.character(me));
        let sighted = |sighting: &Sighting| {
            let senses = words.senses.iter().filter(|&(id, ..)| sighting.by(id)).map(|(_, name, _)| name.clone());
            (scene.people.name(sighting.person).clone(), senses.collect())
        };
        let firing = |rules: &[_]| {
            let firing = rules.iter().map(AsRef::<Rule>::as_ref).filter(|rule| self.firing.contains(&rule.id));
            firing.map(|rule| (rule.file.clone(), rule.name.clone())).collect()
        };
        let attitudes = self
            .stirred
            .iter()
            .map(|(&(toward, id), stir)| (words.attitudes.name(id).clone(), scene.named(toward), stir.by, stir.since));
        let pair_facts = self
            .pair_facts
            .iter()
            .map(|(&(about, id), &value)| (words.facts.name(id).clone(), scene.named(about), value));
        let machine_draws =
            self.streams.machines.iter().map(|(&id, stream)| (program.machines.name(id).clone(), stream.clone()));
        saved::Mind {
            traits: words
                .traits
                .named(self.own_personality.values(), |id, value| value != scene.people[me].personality.get(id)),
            moods: words.moods.named(&self.moods, |_, _| true),
            attitudes: attitudes.collect(),
            facts: changed_facts(program, character.map_or(&[], |character| &character.facts), &self.facts),
            pair_facts: pair_facts.collect(),
            goals: self.pursuits.iter().map(|pursuit| pursuit.saved(scene)).collect(),
            current: self.current.map(|aim| aim.saved(scene)),
            barred_until: self.barred_until.iter().map(|(aim, &until)| (aim.saved(scene), until)).collect(),
            activity: self.activity.map(|activity| activity.saved(scene)),
            is_alerted: self.is_alerted,
            sighted: self.sighted.iter().map(sighted).collect(),
            firing: rule_bases(scene, me).map(firing),
            goal_draws: self.streams.goals.clone(),
            idle_draws: self.streams.idling.clone(),
            acting_draws: self.streams.acting.clone(),
            machine_draws: machine_draws.collect(),
            pace_m_per_s: intent.gait.pace_m_per_s,
            approach: intent.company.map(|company| company.approach),
            manner: self.manner.saved(scene, me),
        }
    }

    fn restore(&mut self, saved: &saved::Mind, scene: &Scene, me: PersonId) {
        let (program, words) = (&scene.program, &scene.program.vocabulary);
        words.traits.known(&saved.traits).for_each(|(id, &value)| self.own_personality.set(id, value));
        self.manner.restore(&saved.manner, scene, me);
        self.restack(scene, me);
        for (id, value) in words.moods.known(&saved.moods) {
            self.moods[id.index()] = value.clamp(FEELING_RANGE[0], FEELING_RANGE[1]);
        }
        restore_facts(program, &saved.facts, &mut self.facts);
        self.stirred.extend(saved.attitudes.iter().filter_map(|(name, toward, by, since)| {
            Some(((scene.party(toward)?, words.attitudes.id(name)?), Stir { by: *by, since: *since }))
        }));
        self.pair_facts.extend(saved.pair_facts.iter().filter_map(|(name, about, value)| {
            Some(((scene.party(about)?, words.facts.id(name)?), words.facts.get(name)?.clamped(*value)))
        }));
        self.sighted = sightings(&saved.sighted, scene).collect();
        for (rules, firing) in rule_bases(scene, me).into_iter().zip(&saved.firing) {
            let firing = rules.iter().filter(|rule| firing.contains(&(rule.file.clone(), rule.name.clone())));
            self.firing.extend(firing.map(|rule| rule.id));
        }
        self.is_alerted = saved.is_alerted;
        self.streams.goals = saved.goal_draws.clone();
        self.streams.idling = saved.idle_draws.clone();
        self.streams.acting = saved.acting_draws.clone();
        self.streams
            .machines
            .extend(program.machines.known(&saved.machine_draws).map(|(id, stream)| (id, stream.clone())));
        self.restore_goals(saved, scene, me);
    }
}

fn rule_bases(scene: &Scene, me: PersonId) -> [&[std::sync::Arc<Rule>]; 2] {
    scene.character(me).map_or([&[], &[]], |character| [&character.feeling_rules, &character.goal_rules])
}

/// Restores sightings. Name order is also `PersonId` order, so the result is sorted.
fn sightings(sighted: &BTreeMap<Name, Vec<Name>>, scene: &Scene) -> impl Iterator<Item = Sighting> {
    scene.people.known(sighted).map(|(person, senses)| {
        let senses = senses.iter().filter_map(|name| scene.program.vocabulary.senses.id(name));
        Sighting { person, senses: senses.fold(0, |bits, sense| bits | 1 << sense.0) }
    })
}

/// The facts that differ from their starting value. The rest are not saved, so that they follow changes to the project.
fn changed_facts(program: &Program, given: &[(FactId, f64)], running: &[f64]) -> Values {
    let starting: Vec<_> = starting_facts(program, given).collect();
    program.vocabulary.facts.named(running, |id, value| value != starting[id.index()])
}

fn restore_facts(program: &Program, saved: &Values, running: &mut [f64]) {
    let facts = &program.vocabulary.facts;
    facts.known(saved).for_each(|(id, &value)| running[id.index()] = facts[id].clamped(value));
}
