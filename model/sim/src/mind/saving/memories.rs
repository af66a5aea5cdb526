//! What one person keeps about another, taken out and put back by itself.

use mien_base::ids::{Id, PersonId};

use crate::mind::Minds;
use crate::mind::goal_state::GoalKey;
use crate::mind::state::{AttitudeOffset, Sighting};
use crate::protocol::Party;
use crate::saved::SavedMemory;

impl Minds {
    /// All that someone keeps about others, and that others keep about them, in the order of the others' names.
    pub fn memories_of(&self, person: PersonId) -> Vec<SavedMemory> {
        let pairs = self.scene.people.ids().filter(|&other| other != person);
        let pairs = pairs.flat_map(|other| [[person, other], [other, person]]);
        pairs.filter_map(|[holder, about]| self.memory(holder, about)).collect()
    }

    fn memory(&self, holder: PersonId, about: PersonId) -> Option<SavedMemory> {
        let (mind, party, program) = (&self.minds[holder.index()], Party::Person(about), &self.scene.program);
        let words = &program.vocabulary;
        let attitude = |id| Some((words.attitudes.name(id), mind.attitude_offsets.get(&(party, id))?));
        let attitudes = words.attitudes.ids().filter_map(attitude).map(|(name, it)| (name.clone(), (it.by, it.since)));
        let facts = mind.pair_facts.range((party, Id::new(0))..).take_while(|((own, _), _)| *own == party);
        let barred = mind.barred_until.iter().filter(|(goal_key, _)| goal_key.target == Some(party));
        let memory = SavedMemory {
            holder: self.scene.people.name(holder).clone(),
            about: self.scene.people.name(about).clone(),
            attitudes: attitudes.collect(),
            facts: facts.map(|(&(_, id), &value)| (words.facts.name(id).clone(), value)).collect(),
            barred_until: barred.map(|(key, &until)| (program.goals.name(key.goal).clone(), until)).collect(),
            last_seen: mind.last_seen.iter().find(|seen| seen.person == about).map(|seen| (seen.spot, seen.tick)),
        };
        let is_empty = memory.attitudes.is_empty() && memory.facts.is_empty() && memory.barred_until.is_empty();
        (!is_empty || memory.last_seen.is_some()).then_some(memory)
    }

    /// Gives nothing unless both people are there.
    pub(crate) fn remember(&mut self, memory: &SavedMemory) -> Option<()> {
        let scene = self.scene.clone();
        let (program, person) = (&scene.program, scene.people.id(&memory.about)?);
        let (mind, party, words) =
            (self.roused(scene.people.id(&memory.holder)?), Party::Person(person), &program.vocabulary);
        for (id, &(by, since)) in words.attitudes.known(&memory.attitudes) {
            mind.attitude_offsets.insert((party, id), AttitudeOffset { by, since });
        }
        for (id, &value) in words.facts.known(&memory.facts) {
            mind.pair_facts.insert((party, id), words.facts[id].clamped(value));
        }
        for (goal, &until) in program.goals.known(&memory.barred_until) {
            mind.barred_until.insert(GoalKey { goal, target: Some(party) }, until);
        }
        if mind.last_seen.iter().all(|seen| seen.person != person) {
            mind.last_seen.extend(memory.last_seen.map(|(spot, tick)| Sighting { person, spot, tick }));
        }
        Some(())
    }
}
