//! Who witnesses an event that happens at a spot, and who comes upon a thing.

use mien_base::ids::{Id, PersonId, SenseId};

use super::Perception;
use crate::protocol::{BodyStatus, Intent, Spot, WorldEvent, WorldReport};
use crate::world::sense_check::SenseCheck;
use crate::world::state::WorldState;

/// What it takes to tell whether someone perceives a spot.
struct SpotTest<'a, 'c> {
    state: &'a WorldState,
    intents: &'a [Intent],
    check: Option<&'a mut (dyn SenseCheck + 'c)>,
}

impl Perception {
    /// Each thing that someone comes upon becomes an event with no other witness.
    pub fn find_spot_witnesses(
        &self,
        (state, intents): (&mut WorldState, &[Intent]),
        report: &mut WorldReport,
        check: Option<&mut (dyn SenseCheck + '_)>,
    ) {
        let WorldReport { statuses, events, spot_witnesses, given, .. } = report;
        let mut things = std::mem::take(&mut state.things);
        let (words, mut test, mut near) =
            (&state.scene.program.vocabulary, SpotTest { state, intents, check }, Vec::new());
        spot_witnesses.clear();
        for (index, event) in events.iter().enumerate() {
            let Some(at) = event.at else { continue };
            self.people_near(at, &test, &mut near);
            let senses =
                || words.senses.ids().filter(|&id| words.events[event.event].sense.is_none_or(|own| own == id));
            near.retain(|&person| senses().any(|sense| test.passes(person, &statuses[person.index()], at, sense)));
            // A game that has taken over someone's senses also says what they hear.
            near.extend(event.target.filter(|target| given.contains_key(target)));
            spot_witnesses.extend(near.iter().map(|&person| (person, index)));
        }
        for thing in things.values_mut() {
            self.people_near(thing.at, &test, &mut near);
            let sense = words.events[thing.event].sense.unwrap_or(SenseId::VIEW);
            near.retain(|&person| {
                let status = &statuses[person.index()];
                status.changes.has_scanned
                    && !thing.noticed_by.contains(&person)
                    && test.passes(person, status, thing.at, sense)
            });
            if !near.is_empty() {
                thing.noticed_by.extend(&near);
                spot_witnesses.extend(near.iter().map(|&person| (person, events.len())));
                events.push(WorldEvent { at: Some(thing.at), ..WorldEvent::new(thing.event, None, None) });
            }
        }
        state.things = things;
        spot_witnesses.sort_unstable();
        spot_witnesses.dedup();
        spot_witnesses.iter().for_each(|(person, _)| statuses[person.index()].changes.events = true);
    }

    /// Replaces `near` with all whose senses may reach a spot.
    fn people_near(&self, at: Spot, test: &SpotTest<'_, '_>, near: &mut Vec<PersonId>) {
        let at_m = at.position_m();
        near.clear();
        self.grid
            .for_each_run(at_m - self.farthest_m, at_m + self.farthest_m, |run| near.extend(&self.grid.people[run]));
        if test.check.is_some() {
            near.sort_unstable_by(|&a, &b| test.state.scene.people.order(a, b));
            near.dedup();
        }
    }
}

impl SpotTest<'_, '_> {
    fn passes(&mut self, person: PersonId, status: &BodyStatus, at: Spot, sense: SenseId) -> bool {
        // Attention is a part of view.
        if sense == SenseId::ATTENTION && !self.passes(person, status, at, SenseId::VIEW) {
            return false;
        }
        let cone = self.intents[person.index()].fields[sense.index()];
        self.state.terrain.occluders.is_within_sense(status, cone, at.position_m())
            && self.check.as_mut().is_none_or(|check| check.allows_spot(person, at, sense))
    }
}
