//! The game's inputs that are waiting for the next tick.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use indexmap::IndexMap;
use mien_base::ids::Name;
use mien_base::limits;
use mien_program::defs::{Program, Renames};
use mien_sim::protocol::Stimulus;
use mien_sim::protocol::host_input::{HostBatch, HostEvent};
use mien_sim::simulation::Input;

use super::Error;

const MAX_STIMULI: usize = 1_000_000;

#[derive(Debug, Default)]
pub(super) struct PendingInputs {
    pub reload: Option<(Arc<Program>, Renames)>,
    pub removed: BTreeSet<Name>,
    pub added: BTreeMap<Name, Name>,
    stimuli: IndexMap<InputKey, Stimulus>,
}

/// What a stimulus sets. A later stimulus replaces an earlier one with the same key, so inputs do not pile up while the
/// characters are paused.
#[derive(Debug, PartialEq, Eq, Hash)]
enum InputKey {
    Fact(Option<Name>, Name),
    Trait(Name, Name),
    Seat(Name),
    Places(Name),
    Detail(Name),
    Step(Name, u64),
    /// For a stimulus that replaces no other: its index in the list, which is unique.
    Single(usize),
}

impl PendingInputs {
    pub fn tell(&mut self, stimulus: Stimulus) -> Result<(), Error> {
        if self.stimuli.len() >= MAX_STIMULI {
            let limit = limits::written(MAX_STIMULI);
            return Err(Error::invalid(format!(
                "{limit} calls are waiting for the next tick, which is the limit. Advance the game."
            )));
        }
        let key = match stimulus.clone() {
            Stimulus::SetFact { character, name, .. } => InputKey::Fact(character, name),
            Stimulus::SetTrait { character, name, .. } => InputKey::Trait(character, name),
            Stimulus::Game(HostEvent::Seated { character, .. }) => InputKey::Seat(character),
            Stimulus::Game(HostEvent::Inside { character, .. }) => InputKey::Places(character),
            Stimulus::Game(HostEvent::Detail { character, .. }) => InputKey::Detail(character),
            Stimulus::Game(HostEvent::StepEnded { character, since, .. }) => InputKey::Step(character, since),
            _ => InputKey::Single(self.stimuli.len()),
        };
        self.stimuli.insert(key, stimulus);
        Ok(())
    }

    pub fn stimuli(&self) -> impl Iterator<Item = &Stimulus> {
        self.stimuli.values()
    }

    pub fn has_seat_of(&self, character: &Name) -> bool {
        self.stimuli.contains_key(&InputKey::Seat(character.clone()))
    }

    pub fn has_places_of(&self, character: &Name) -> bool {
        self.stimuli.contains_key(&InputKey::Places(character.clone()))
    }

    pub fn has_detail_of(&self, character: &Name) -> bool {
        self.stimuli.contains_key(&InputKey::Detail(character.clone()))
    }

    /// Drops the pending inputs about someone, so that they do not reach a new character of the same name.
    pub fn forget(&mut self, name: &Name) {
        let is_theirs = |stimulus: &Stimulus| match stimulus {
            Stimulus::SetFact { character, .. } => character.as_ref() == Some(name),
            Stimulus::SetTrait { character, .. }
            | Stimulus::Stack { character, .. }
            | Stimulus::Game(
                HostEvent::Seated { character, .. }
                | HostEvent::Inside { character, .. }
                | HostEvent::Detail { character, .. },
            ) => character == name,
            Stimulus::Game(HostEvent::Event { actor, target, .. }) => {
                [actor, target].into_iter().flatten().any(|who| who == name)
            }
            _ => false,
        };
        if self.stimuli().any(is_theirs) {
            let others = std::mem::take(&mut self.stimuli).into_values().filter(|stimulus| !is_theirs(stimulus));
            others.for_each(|stimulus| _ = self.tell(stimulus));
        }
    }

    pub fn reload(&mut self, program: Arc<Program>, later: Renames) {
        let mut renames = self.reload.take().map(|(_, earlier)| earlier).unwrap_or_default();
        renames.extend(later);
        self.reload = Some((program, renames));
    }

    /// Removes and returns the inputs, in the order in which they must be applied.
    pub fn take(&mut self) -> Vec<Input> {
        let Self { reload, removed, added, stimuli } = std::mem::take(self);
        let removed = (!removed.is_empty()).then(|| HostBatch::Removed(removed.into_iter().collect()));
        let added = (!added.is_empty()).then(|| HostBatch::Added(added.into_iter().collect()));
        let reload = reload.map(|(program, renames)| Input::Reload { program, renames });
        let host_batches = removed.into_iter().chain(added).map(|host_batch| Input::HostBatch(Arc::new(host_batch)));
        reload.into_iter().chain(host_batches).chain(stimuli.into_values().map(Input::Stimulus)).collect()
    }
}
