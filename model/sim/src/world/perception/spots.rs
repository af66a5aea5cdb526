//! Who witnesses an event that happens at a spot.

use mien_base::ids::{Id, PersonId, SenseId};

use super::Perception;
use crate::protocol::{Intent, WorldReport};
use crate::world::state::WorldState;

impl Perception {
    pub fn find_spot_witnesses(&self, state: &WorldState, intents: &[Intent], report: &mut WorldReport) {
        let WorldReport { statuses, events, spot_witnesses, .. } = report;
        let words = &state.scene.program.vocabulary;
        spot_witnesses.clear();
        for (index, event) in events.iter().enumerate() {
            let Some(at_m) = event.at.map(|spot| spot.position_m()) else { continue };
            let is_witness = |person: &PersonId| {
                let status = &statuses[person.index()];
                let covers = |sense: SenseId| {
                    let cone = intents[person.index()].fields[sense.index()];
                    state.terrain.occluders.is_within_sense(status, cone, at_m)
                };
                // Attention is a part of view.
                let senses = |sense| covers(sense) && (sense != SenseId::ATTENTION || covers(SenseId::VIEW));
                words.events[event.event].sense.map_or_else(|| words.senses.ids().any(senses), senses)
            };
            self.grid.for_each_run(at_m - self.farthest_m, at_m + self.farthest_m, |run| {
                let witnesses = self.grid.people[run].iter().copied().filter(is_witness);
                spot_witnesses.extend(witnesses.map(|person| (person, index)));
            });
        }
        spot_witnesses.sort_unstable();
        spot_witnesses.dedup();
        spot_witnesses.iter().for_each(|(person, _)| statuses[person.index()].changes.events = true);
    }
}
