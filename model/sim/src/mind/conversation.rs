//! Who is talking with whom, and whose turn it is.

use std::collections::BTreeMap;

use mien_base::ids::{Id, PersonId, ProfileId};
use mien_base::random::Rng;
use mien_base::time::{TICKS_PER_SECOND, Tick, ticks};
use mien_program::defs::machine::Weighing;
use smallvec::SmallVec;

use super::public_state::PublicState;
use crate::protocol::Percept;
use crate::scene::{Migration, Scene};

/// People this near can be drawn into a conversation. They drop out a little farther off, so that the edge does not flicker.
pub const EARSHOT_M: f64 = 4.5;
const OUT_OF_EARSHOT_M: f64 = EARSHOT_M + 1.0;
const MAX_MEMBERS: usize = 8;
/// How long someone stays in a conversation with nothing said to them or by them.
pub const LINGER: Tick = 4 * TICKS_PER_SECOND;
/// How long a lone speaker leaves for an answer.
const SILENCE: Tick = 3 * TICKS_PER_SECOND;
/// The weight multiplier for the addressee to speak next, and for the last speaker to be addressed.
const REPLY_BONUS: f64 = 2.0;

/// All conversations. They are updated after every mind has ticked, from each mind's public state.
#[derive(Clone, Debug, Default)]
pub(super) struct Conversations {
    pub all: BTreeMap<u64, Conversation>,
    pub begun: u64,
}

#[derive(Clone, Debug)]
pub(super) struct Conversation {
    /// Sorted by person, each with the tick at which they last took part.
    pub members: SmallVec<[(PersonId, Tick); 4]>,
    /// The speaker or, in a silence, the last one.
    pub speaker: Option<PersonId>,
    pub addressee: Option<PersonId>,
    pub is_silent: bool,
    pub turn_ends: Tick,
    pub turns: u32,
    pub profiles: SmallVec<[ProfileId; 1]>,
    pub rng: Rng,
}

impl Conversations {
    pub fn get(&self, id: Option<u64>) -> Option<&Conversation> {
        self.all.get(&id?)
    }

    pub fn advance(&mut self, tick: Tick, scene: &Scene, percepts: &[Percept], public_states: &mut [PublicState]) {
        let distance = |a: PersonId, b: PersonId| {
            let (a, b) = (&percepts[a.index()], &percepts[b.index()]);
            if a.is_absent || b.is_absent { f64::INFINITY } else { a.position_m.distance(b.position_m) }
        };
        for person in scene.people.ids() {
            let wanted = public_states[person.index()].talk_intent.with;
            if let Some(other) = wanted.filter(|&other| other != person && distance(person, other) <= EARSHOT_M) {
                self.bring_together([person, other], tick, scene, public_states, distance);
            }
        }
        self.all.retain(|_, conversation| {
            let before: SmallVec<[PersonId; MAX_MEMBERS]> = conversation.members().collect();
            conversation.members.retain(|(person, since)| {
                if public_states[person.index()].talk_intent.takes_turns {
                    *since = tick;
                }
                // The user never times out, and stays a member while in earshot.
                (tick <= *since + LINGER || *person == scene.user)
                    && before.iter().any(|other| other != person && distance(*person, *other) <= OUT_OF_EARSHOT_M)
            });
            let keep_going = conversation.members.len() >= 2;
            for gone in before.into_iter().filter(|&person| !keep_going || !conversation.has(person)) {
                public_states[gone.index()].conversation = None;
            }
            keep_going
        });
        self.all.values_mut().for_each(|conversation| conversation.give_floor(tick, public_states));
        self.show(public_states);
    }

    /// Writes each member's conversation, and whether they are talking, to their public state.
    pub fn show(&self, public_states: &mut [PublicState]) {
        for (&id, conversation) in &self.all {
            for person in conversation.members() {
                public_states[person.index()].conversation = Some(id);
                public_states[person.index()].is_talking |= conversation.talker() == Some(person);
            }
        }
    }

    /// Puts two people in one conversation: the second's if there is one, or else the first's, or else a new one.
    fn bring_together(
        &mut self,
        pair @ [person, other]: [PersonId; 2],
        tick: Tick,
        scene: &Scene,
        public_states: &mut [PublicState],
        distance: impl Fn(PersonId, PersonId) -> f64,
    ) {
        let [own, theirs] = pair.map(|person| public_states[person.index()].conversation);
        let is_near = |id: &u64| self.all[id].members().all(|member| distance(member, other) <= EARSHOT_M);
        let id = theirs.or(own.filter(is_near)).unwrap_or_else(|| {
            let names = [person.min(other), person.max(other)].map(|person| &**scene.people.name(person));
            let rng = Rng::new(scene.run_seed.wrapping_add(tick), &[names[0], names[1], "conversation"]);
            self.begun += 1;
            self.all.insert(self.begun, Conversation::new(rng));
            self.begun
        });
        if own != theirs && self.all[&id].members.len() >= MAX_MEMBERS {
            return;
        }
        for member in pair {
            let left = public_states[member.index()].conversation.replace(id).filter(|&left| left != id);
            if let Some(left) = left.and_then(|left| self.all.get_mut(&left)) {
                left.members.retain(|(stayer, _)| *stayer != member);
            }
            self.all.entry(id).and_modify(|conversation| conversation.engage(member, tick));
        }
    }

    #[must_use]
    pub fn migrated(&self, migration: &Migration<'_>) -> Self {
        let person = |old: Option<PersonId>| migration.people.get(old?);
        let carried = self.all.iter().map(|(&id, old)| {
            let mut members: SmallVec<_> =
                old.members.iter().filter_map(|&(member, since)| Some((person(Some(member))?, since))).collect();
            members.sort_unstable();
            let profiles = old.profiles.iter().filter_map(|&profile| migration.profiles.get(profile)).collect();
            let (speaker, addressee) = (person(old.speaker), person(old.addressee));
            (id, Conversation { members, profiles, speaker, addressee, ..old.clone() })
        });
        Self { all: carried.filter(|(_, conversation)| conversation.members.len() >= 2).collect(), begun: self.begun }
    }
}

impl Conversation {
    fn new(rng: Rng) -> Self {
        let (members, profiles) = Default::default();
        Self { members, speaker: None, addressee: None, is_silent: true, turn_ends: 0, turns: 0, profiles, rng }
    }

    pub fn members(&self) -> impl Iterator<Item = PersonId> + Clone {
        self.members.iter().map(|&(person, _)| person)
    }

    pub fn talker(&self) -> Option<PersonId> {
        self.speaker.filter(|_| !self.is_silent)
    }

    fn has(&self, person: PersonId) -> bool {
        self.members().any(|member| member == person)
    }

    fn engage(&mut self, person: PersonId, tick: Tick) {
        match self.members.binary_search_by_key(&person, |&(member, _)| member) {
            Ok(index) => self.members[index].1 = tick,
            Err(index) => self.members.insert(index, (person, tick)),
        }
    }

    fn give_floor(&mut self, tick: Tick, public_states: &[PublicState]) {
        let talk_intent = |person: PersonId| &public_states[person.index()].talk_intent;
        for profile in self.members.iter().filter_map(|&(person, _)| talk_intent(person).profile) {
            if !self.profiles.contains(&profile) {
                self.profiles.push(profile);
            }
        }
        let sayers = self.members().filter(|&person| talk_intent(person).is_saying);
        if let Some(sayer) = sayers.min_by_key(|&person| Some(person) != self.speaker) {
            self.addressee = talk_intent(sayer).with.filter(|&other| other != sayer && self.has(other));
            (self.speaker, self.is_silent, self.turn_ends) = (Some(sayer), false, tick + 1);
            return;
        }
        let has_broken_off = self.talker().is_some_and(|talker| !(self.has(talker) && talk_intent(talker).takes_turns));
        if tick < self.turn_ends && !has_broken_off {
            return;
        }
        let (last, addressed) = (self.speaker, self.addressee);
        let (talker, bonus) = (self.talker(), |is_favoured: bool| if is_favoured { REPLY_BONUS } else { 1.0 });
        let next = self.draw(|person| {
            let may_speak = talk_intent(person).takes_turns && Some(person) != talker;
            may_speak.then(|| talk_intent(person).talkativeness * bonus(Some(person) == addressed))
        });
        match next {
            Some(next) => {
                self.addressee = self.draw(|person| (person != next).then(|| bonus(Some(person) == last)));
                let length = ticks(talk_intent(next).turn_length_s * self.rng.between(0.5, 1.5));
                (self.speaker, self.is_silent, self.turn_ends) = (Some(next), false, tick + length.max(1));
                self.turns = self.turns.wrapping_add(1);
            }
            None if talker.is_some_and(|talker| talk_intent(talker).takes_turns) => {
                (self.is_silent, self.turn_ends) = (true, tick + SILENCE);
            }
            None => self.is_silent = true,
        }
    }

    fn draw(&mut self, weight: impl Fn(PersonId) -> Option<f64>) -> Option<PersonId> {
        let mut weighing = Weighing::default();
        weighing.fill(self.members().map(weight));
        weighing.has_enabled().then(|| weighing.draw(self.rng.unit()))?.map(|drawn| self.members[drawn].0)
    }
}
