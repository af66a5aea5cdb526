//! The characters that the game has added, including those that the simulation will only receive on its next tick.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU32, Ordering};

use mien_base::ids::{Id, Name, PersonId};
use mien_sim::host_batch::HostBatch;
use mien_sim::protocol::host_input::PackedTransform;
use mien_sim::scene::Scene;
use mien_sim::simulation::Input;

use super::{Error, ErrorKind, StepId};

/// Someone in a [`Game`](super::Game). Once they are removed it is stale, and every call refuses it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Character {
    serial: u32,
    slot: u32,
}

#[derive(Debug, Default)]
pub(super) struct CharacterRegistry {
    slots: Vec<Option<RegisteredCharacter>>,
    free: Vec<u32>,
    by_name: BTreeMap<Name, Character>,
    by_person: Vec<Option<Character>>,
}

#[derive(Debug)]
pub(super) struct RegisteredCharacter {
    pub handle: Character,
    pub name: Name,
    /// `None` until their first tick.
    pub person: Option<PersonId>,
    /// `spot` is where the game last placed them, and `last_sent` is the position that the simulation last received.
    pub spot: Option<PackedTransform>,
    pub last_sent: Option<PackedTransform>,
    /// As of the last frame.
    pub step: Option<StepId>,
}

impl Character {
    /// As a number, for a game to keep in its own types. It is never 0, and means nothing in another process.
    pub fn to_bits(self) -> u64 {
        u64::from(self.serial) << 32 | u64::from(self.slot)
    }

    /// The reverse of [`to_bits`](Self::to_bits). Any other number is a stale character.
    pub fn from_bits(bits: u64) -> Self {
        Self { serial: (bits >> 32) as u32, slot: bits as u32 }
    }
}

impl CharacterRegistry {
    pub fn add(&mut self, name: Name) -> Character {
        // One counter for all games, so that a handle from one game is stale in another.
        static SERIALS: AtomicU32 = AtomicU32::new(1);
        let slot = self.free.pop().unwrap_or_else(|| {
            self.slots.push(None);
            self.slots.len() as u32 - 1
        });
        let handle = Character { serial: SERIALS.fetch_add(1, Ordering::Relaxed).max(1), slot };
        self.by_name.insert(name.clone(), handle);
        self.slots[slot as usize] =
            Some(RegisteredCharacter { handle, name, person: None, spot: None, last_sent: None, step: None });
        handle
    }

    pub fn remove(&mut self, name: &str) {
        if let Some(Character { slot, .. }) = self.by_name.remove(name) {
            self.slots[slot as usize] = None;
            self.free.push(slot);
        }
    }

    pub fn get(&self, handle: Character) -> Result<&RegisteredCharacter, Error> {
        let member = self.slots.get(handle.slot as usize).and_then(Option::as_ref);
        member.filter(|member| member.handle == handle).ok_or_else(stale)
    }

    pub fn get_mut(&mut self, handle: Character) -> Result<&mut RegisteredCharacter, Error> {
        let member = self.slots.get_mut(handle.slot as usize).and_then(Option::as_mut);
        member.filter(|member| member.handle == handle).ok_or_else(stale)
    }

    pub fn find(&self, name: &str) -> Option<Character> {
        self.by_name.get(name).copied()
    }

    /// Every handle, sorted by name.
    pub fn handles(&self) -> impl ExactSizeIterator<Item = Character> {
        self.by_name.values().copied()
    }

    pub fn members(&self) -> impl Iterator<Item = &RegisteredCharacter> {
        self.slots.iter().flatten()
    }

    pub fn members_mut(&mut self) -> impl Iterator<Item = &mut RegisteredCharacter> {
        self.slots.iter_mut().flatten()
    }

    /// The handle of someone in the simulation, unless they have been removed since the last tick.
    #[inline]
    pub fn handle(&self, person: PersonId) -> Option<Character> {
        let member = self.slots[self.by_person[person.index()]?.slot as usize].as_ref()?;
        (member.person == Some(person)).then_some(member.handle)
    }

    pub fn member_mut(&mut self, person: PersonId) -> Option<&mut RegisteredCharacter> {
        self.slots[self.by_person[person.index()]?.slot as usize]
            .as_mut()
            .filter(|member| member.person == Some(person))
    }

    /// Looks up everyone's `PersonId` in a new scene.
    pub fn bind_to_scene(&mut self, scene: &Scene) {
        self.members_mut().for_each(|member| member.person = None);
        self.by_person.clear();
        self.bind(scene, scene.people.ids());
    }

    /// Keeps up with an input that has led to this scene.
    pub fn follow(&mut self, input: &Input, scene: &Scene) {
        match input {
            Input::Reload { .. } => self.bind_to_scene(scene),
            Input::HostBatch(host_batch) if let HostBatch::Added(people) = &**host_batch => {
                self.bind(scene, people.iter().filter_map(|(name, _)| scene.people.id(name)))
            }
            Input::HostBatch(_) | Input::Stimulus(_) => {}
        }
    }

    fn bind(&mut self, scene: &Scene, people: impl Iterator<Item = PersonId>) {
        self.by_person.resize(scene.people.slot_count(), None);
        for person in people {
            let handle = self.find(scene.people.name(person));
            self.by_person[person.index()] = handle;
            handle.and_then(|it| self.get_mut(it).ok()).into_iter().for_each(|member| member.person = Some(person));
        }
    }
}

fn stale() -> Error {
    Error::new(
        ErrorKind::Stale,
        "That is nobody, or a character who has been removed, or is of another game. Find them by name.",
    )
}
