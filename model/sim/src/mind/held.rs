//! What the facts that hold who or where hold. Each such fact's number says whether it holds anything.

use mien_base::ids::{FactId, Id, PersonId, PlaceId};
use mien_program::files::format::Holds;

use crate::protocol::Party;
use crate::saved::NamedHeld;
use crate::scene::{Departures, Migration, Scene};

#[derive(Clone, Debug, Default)]
pub(super) struct HeldParties(Vec<(FactId, Party)>);

impl HeldParties {
    pub fn starting(places: &[(FactId, PlaceId)]) -> Self {
        let mut held = Self::default();
        places.iter().for_each(|&(fact, place)| held.set(fact, Some(Party::Place(place))));
        held
    }

    pub fn get(&self, fact: FactId) -> Option<Party> {
        self.0.iter().find(|(own, _)| *own == fact).map(|&(_, party)| party)
    }

    pub fn set(&mut self, fact: FactId, party: Option<Party>) {
        self.0.retain(|(own, _)| *own != fact);
        self.0.extend(party.map(|party| (fact, party)));
    }

    pub fn people(&self) -> impl Iterator<Item = PersonId> {
        self.0.iter().filter_map(|(_, party)| party.person())
    }

    /// Drops those who are gone, and gives the facts that held them.
    pub fn forget(&mut self, gone: &Departures) -> impl Iterator<Item = FactId> {
        self.0.extract_if(.., |(_, party)| party.person().is_some_and(|person| gone.has(person))).map(|(fact, _)| fact)
    }

    /// Makes the number of each fact that holds who or where agree with what is here.
    fn mirror(&self, scene: &Scene, values: &mut [f64]) {
        for ((id, _, fact), value) in scene.program.vocabulary.facts.iter().zip(values) {
            if fact.holds != Holds::Number && self.get(id).is_none() {
                *value = 0.0;
            }
        }
    }

    #[must_use]
    pub fn migrated(&self, migration: &Migration<'_>) -> Self {
        let migrated = |&(fact, party): &_| Some((migration.facts.get(fact)?, migration.party(party)?));
        Self(self.0.iter().filter_map(migrated).collect())
    }

    /// Takes over what was held before a reload, unless the reload changed what the fact starts with. `self` is the new start.
    pub fn inherit(&mut self, [old, old_start]: [&Self; 2], migration: &Migration<'_>, values: &mut [f64]) {
        let (old, old_start) = (old.migrated(migration), old_start.migrated(migration));
        for (fact, _, def) in
            migration.new.program.vocabulary.facts.iter().filter(|(.., def)| def.holds != Holds::Number)
        {
            if self.get(fact) == old_start.get(fact) {
                self.set(fact, old.get(fact));
            } else {
                values[fact.index()] = self.get(fact).map_or(def.default, |_| 1.0);
            }
        }
        self.mirror(migration.new, values);
    }

    /// Lays what was saved over the start. One that was emptied has 0 in `values`.
    pub fn restore(&mut self, saved: &NamedHeld, scene: &Scene, values: &mut [f64]) {
        scene.program.vocabulary.facts.known(saved).for_each(|(fact, party)| self.set(fact, scene.party(party)));
        self.0.retain(|(fact, _)| values[fact.index()] != 0.0);
        self.mirror(scene, values);
    }

    pub fn saved(&self, scene: &Scene) -> NamedHeld {
        self.0
            .iter()
            .map(|&(id, party)| (scene.program.vocabulary.facts.name(id).clone(), scene.named(party)))
            .collect()
    }

    pub fn restored(saved: &NamedHeld, scene: &Scene) -> Self {
        let known = scene.program.vocabulary.facts.known(saved);
        Self(known.filter_map(|(id, party)| Some((id, scene.party(party)?))).collect())
    }
}
