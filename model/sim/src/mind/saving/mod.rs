//! Converts the minds to and from a saved game. Anything that the project no longer has is dropped.

mod body_language;
mod conversations;
mod goals;

use std::collections::BTreeMap;

use mien_base::ids::{FactId, Id, Name, PersonId};
use mien_program::defs::{FEELING_RANGE, Program, Rule};

use super::public_state::PublicState;
use super::state::{AttitudeOffset, Mind};
use super::{Minds, starting_facts};
use crate::protocol::{ConversationSpacing, Intent, SensedPerson};
use crate::saved::{NamedValues, SavedConversations, SavedMind, SavedPerson, SavedRun};
use crate::scene::Scene;

impl Minds {
    /// Like all the saving methods, call this after a tick and before any input.
    pub fn saved(&self, person: PersonId) -> SavedMind {
        self.minds[person.index()].saved(&self.intents[person.index()], &self.scene, person)
    }

    pub(crate) fn saved_facts(&self) -> NamedValues {
        changed_facts(&self.scene.program, &self.scene.scenario.facts, &self.world_facts)
    }

    pub(crate) fn saved_conversations(&self) -> SavedConversations {
        self.conversations.saved(&self.scene)
    }

    /// Call this only on minds that have not run.
    pub fn restore(&mut self, saved: &SavedRun) {
        let scene = &*self.scene;
        restore_facts(&scene.program, &saved.facts, &mut self.world_facts);
        for (person, SavedPerson { mind: saved, body, .. }) in scene.people.known(&saved.people) {
            let mind = &mut self.minds[person.index()];
            mind.restore(saved, scene, person);
            self.public_states[person.index()] = PublicState::of(mind, scene.controller(person));
            let mut intent = mind.first_intent();
            intent.gait.pace_m_per_s = saved.pace_m_per_s;
            if person != scene.user {
                intent.gait.personal_distance_m = mind.trait_settings.personal_distance_m;
            }
            // Only the built-in world reads the centre.
            let centre_m = body.spot.unwrap_or_default().position_m();
            intent.company = saved.approach.map(|approach| ConversationSpacing { centre_m, approach });
            self.intents[person.index()] = intent;
        }
        self.conversations.restore(&saved.conversations, scene);
        self.conversations.show(&mut self.public_states);
    }
}

impl Mind {
    fn saved(&self, intent: &Intent, scene: &Scene, me: PersonId) -> SavedMind {
        let (program, words, character) = (&scene.program, &scene.program.vocabulary, scene.character(me));
        let sighted = |sighting: &SensedPerson| {
            let senses = words.senses.iter().filter(|&(id, ..)| sighting.by(id)).map(|(_, name, _)| name.clone());
            (scene.people.name(sighting.person).clone(), senses.collect())
        };
        let firing = |rules: &[_]| {
            let firing = rules.iter().map(AsRef::<Rule>::as_ref).filter(|rule| self.firing.contains(&rule.id));
            firing.map(|rule| (rule.file.clone(), rule.name.clone())).collect()
        };
        let attitudes = self.attitude_offsets.iter().map(|(&(toward, id), offset)| {
            (words.attitudes.name(id).clone(), scene.named(toward), offset.by, offset.since)
        });
        let pair_facts = self
            .pair_facts
            .iter()
            .map(|(&(about, id), &value)| (words.facts.name(id).clone(), scene.named(about), value));
        let machine_draws =
            self.rngs.machines.iter().map(|(&id, rng)| (program.machines.name(id).clone(), rng.clone()));
        SavedMind {
            traits: words
                .traits
                .named(self.own_personality.values(), |id, value| value != scene.people[me].personality.get(id)),
            moods: words.moods.named(&self.moods, |_, _| true),
            attitudes: attitudes.collect(),
            facts: changed_facts(program, character.map_or(&[], |character| &character.facts), &self.facts),
            pair_facts: pair_facts.collect(),
            goals: self.active_goals.iter().map(|active_goal| active_goal.saved(scene)).collect(),
            current: self.current.map(|goal_key| goal_key.saved(scene)),
            barred_until: self.barred_until.iter().map(|(goal_key, &until)| (goal_key.saved(scene), until)).collect(),
            activity: self.activity.map(|activity| activity.saved(scene)),
            is_alerted: self.is_alerted,
            sighted: self.sighted.iter().map(sighted).collect(),
            firing: rule_bases(scene, me).map(firing),
            goal_draws: self.rngs.goals.clone(),
            idle_draws: self.rngs.idling.clone(),
            acting_draws: self.rngs.acting.clone(),
            machine_draws: machine_draws.collect(),
            pace_m_per_s: intent.gait.pace_m_per_s,
            approach: intent.company.map(|company| company.approach),
            body_language: self.body_language.saved(scene, me),
        }
    }

    fn restore(&mut self, saved: &SavedMind, scene: &Scene, me: PersonId) {
        let (program, words) = (&scene.program, &scene.program.vocabulary);
        words.traits.known(&saved.traits).for_each(|(id, &value)| self.own_personality.set(id, value));
        self.body_language.restore(&saved.body_language, scene, me);
        self.apply_profiles(scene, me);
        for (id, value) in words.moods.known(&saved.moods) {
            self.moods[id.index()] = value.clamp(FEELING_RANGE[0], FEELING_RANGE[1]);
        }
        restore_facts(program, &saved.facts, &mut self.facts);
        self.attitude_offsets.extend(saved.attitudes.iter().filter_map(|(name, toward, by, since)| {
            Some(((scene.party(toward)?, words.attitudes.id(name)?), AttitudeOffset { by: *by, since: *since }))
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
        self.rngs.goals = saved.goal_draws.clone();
        self.rngs.idling = saved.idle_draws.clone();
        self.rngs.acting = saved.acting_draws.clone();
        self.rngs.machines.extend(program.machines.known(&saved.machine_draws).map(|(id, rng)| (id, rng.clone())));
        self.restore_goals(saved, scene, me);
    }
}

fn rule_bases(scene: &Scene, me: PersonId) -> [&[std::sync::Arc<Rule>]; 2] {
    scene.character(me).map_or([&[], &[]], |character| [&character.feeling_rules, &character.goal_rules])
}

/// Restores sightings. Name order is also `PersonId` order, so the result is sorted.
fn sightings(sighted: &BTreeMap<Name, Vec<Name>>, scene: &Scene) -> impl Iterator<Item = SensedPerson> {
    scene.people.known(sighted).map(|(person, senses)| {
        let senses = senses.iter().filter_map(|name| scene.program.vocabulary.senses.id(name));
        SensedPerson { person, senses: senses.fold(0, |bits, sense| bits | 1 << sense.0) }
    })
}

/// The facts that differ from their starting value. The rest are not saved, so that they follow changes to the project.
fn changed_facts(program: &Program, given: &[(FactId, f64)], running: &[f64]) -> NamedValues {
    let starting: Vec<_> = starting_facts(program, given).collect();
    program.vocabulary.facts.named(running, |id, value| value != starting[id.index()])
}

fn restore_facts(program: &Program, saved: &NamedValues, running: &mut [f64]) {
    let facts = &program.vocabulary.facts;
    facts.known(saved).for_each(|(id, &value)| running[id.index()] = facts[id].clamped(value));
}
