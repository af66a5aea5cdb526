//! Who is talking with whom, and whose turn it is.

use mien_base::ids::{Id, PersonId, ProfileId};
use mien_base::parallel::prefetch;
use mien_base::random::Rng;
use mien_base::time::{TICKS_PER_SECOND, Tick, ticks};
use mien_program::defs::machine::Weighing;
use smallvec::SmallVec;

use super::public_state::PublicState;
use crate::protocol::WorldReport;
use crate::scene::{Departures, Migration, People, Scene};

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

type Members = SmallVec<[PersonId; MAX_MEMBERS]>;

/// All conversations. One is updated at the end of each tick in which a member was awake.
#[derive(Clone, Debug, Default)]
pub(super) struct Conversations {
    /// One with no members is a free slot.
    slots: Vec<Conversation>,
    free: Vec<u32>,
    /// Indexed by person: the slot of their conversation.
    joined: Vec<Option<u32>>,
    pub begun: u64,
}

#[derive(Clone, Debug)]
pub(super) struct Conversation {
    /// Never the same for two conversations of a run.
    pub number: u64,
    /// Sorted by name, each with the tick at which they last took part.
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
    /// Call this for each new slot of a person, in order.
    pub fn make_room(&mut self, person: PersonId) {
        person.put(None, &mut self.joined);
    }

    #[inline]
    pub fn of(&self, person: PersonId) -> Option<&Conversation> {
        self.joined[person.index()].map(|slot| &self.slots[slot as usize])
    }

    pub fn all(&self) -> impl Iterator<Item = &Conversation> {
        self.slots.iter().filter(|conversation| !conversation.members.is_empty())
    }

    pub fn are_together(&self, a: PersonId, b: PersonId) -> bool {
        self.joined[a.index()].is_some_and(|slot| self.joined[b.index()] == Some(slot))
    }

    #[inline]
    pub fn is_talking(&self, person: PersonId, public_states: &[PublicState]) -> bool {
        public_states[person.index()].talk_intent.is_saying
            || self.of(person).and_then(Conversation::talker) == Some(person)
    }

    /// Its members must be in no other.
    pub fn insert(&mut self, conversation: Conversation) -> u32 {
        let slot = self.free.pop().unwrap_or(self.slots.len() as u32);
        conversation.members().for_each(|member| self.joined[member.index()] = Some(slot));
        match self.slots.get_mut(slot as usize) {
            Some(free) => *free = conversation,
            None => self.slots.push(conversation),
        }
        slot
    }

    /// Takes someone out of the scene, and gives those whom they were talking with.
    pub fn remove(&mut self, person: PersonId) -> Members {
        let Some(slot) = self.joined[person.index()] else { return Members::new() };
        let before: Members = self.slots[slot as usize].members().collect();
        self.slots[slot as usize].members.retain(|(member, _)| *member != person);
        self.release_leavers(slot, &before);
        before
    }

    /// `talkers` are those awake who are in a conversation or address someone, in the order of their names. Gives
    /// those whose conversation has changed.
    pub fn advance(
        &mut self,
        report: &WorldReport,
        scene: &Scene,
        public_states: &[PublicState],
        talkers: &[PersonId],
    ) -> Vec<PersonId> {
        let (mut due, mut stirred) = (Vec::new(), Vec::new());
        for (place, &person) in talkers.iter().enumerate() {
            if let Some(next) = talkers.get(place + 4) {
                prefetch(&public_states[next.index()].talk_intent);
                prefetch(&report.statuses[next.index()]);
                self.of(*next).into_iter().for_each(prefetch);
            }
            let wanted = public_states[person.index()].talk_intent.with;
            due.extend(self.joined[person.index()]);
            if let Some(other) =
                wanted.filter(|&other| other != person && distance_m(report, person, other) <= EARSHOT_M)
            {
                let before = [person, other].map(|member| self.joined[member.index()]);
                let slot = self.bring_together([person, other], report, scene);
                if before != [person, other].map(|member| self.joined[member.index()]) {
                    let touched = before.into_iter().flatten().chain([slot]);
                    stirred.extend(touched.clone().flat_map(|slot| self.slots[slot as usize].members()));
                    due.extend(touched);
                }
            }
        }
        due.sort_unstable();
        due.dedup();
        due.into_iter().for_each(|slot| self.update(slot, report, scene, public_states, &mut stirred));
        stirred
    }

    fn update(
        &mut self,
        slot: u32,
        report: &WorldReport,
        scene: &Scene,
        public_states: &[PublicState],
        stirred: &mut Vec<PersonId>,
    ) {
        let (conversation, tick) = (&mut self.slots[slot as usize], report.tick);
        let (before, outline): (Members, _) = (conversation.members().collect(), conversation.outline());
        conversation.members.retain(|(person, since)| {
            if public_states[person.index()].talk_intent.takes_turns {
                *since = tick;
            }
            // The user never times out, and stays a member while in earshot.
            (tick <= *since + LINGER || *person == scene.user)
                && before.iter().any(|other| other != person && distance_m(report, *person, *other) <= OUT_OF_EARSHOT_M)
        });
        if conversation.members.len() >= 2 {
            conversation.give_floor(tick, public_states);
        }
        if conversation.outline() != outline || conversation.members.len() < 2 {
            self.release_leavers(slot, &before);
            stirred.extend(before);
        }
    }

    /// Frees those of `before` who are no longer members, and ends the conversation if fewer than two are left.
    fn release_leavers(&mut self, slot: u32, before: &[PersonId]) {
        let conversation = &mut self.slots[slot as usize];
        if conversation.members.len() < 2 {
            conversation.members.clear();
            self.free.push(slot);
        }
        before.iter().filter(|&&person| !conversation.has(person)).for_each(|gone| self.joined[gone.index()] = None);
    }

    /// Puts two people in one conversation, unless it is full: the second's if there is one, or else the first's, or
    /// else a new one. Gives its slot.
    fn bring_together(&mut self, pair @ [person, other]: [PersonId; 2], report: &WorldReport, scene: &Scene) -> u32 {
        let [own, theirs] = pair.map(|person| self.joined[person.index()]);
        let is_near = |slot: &u32| {
            self.slots[*slot as usize].members().all(|member| distance_m(report, member, other) <= EARSHOT_M)
        };
        let slot = theirs.or_else(|| own.filter(is_near)).unwrap_or_else(|| {
            let mut names = pair.map(|person| &**scene.people.seed_name(person));
            names.sort_unstable();
            let rng = Rng::new(scene.run_seed.wrapping_add(report.tick), &[names[0], names[1], "conversation"]);
            self.begun += 1;
            self.insert(Conversation::new(self.begun, rng))
        });
        if own != theirs && self.slots[slot as usize].members.len() >= MAX_MEMBERS {
            return slot;
        }
        for member in [person, other] {
            if let Some(left) = self.joined[member.index()].replace(slot).filter(|&left| left != slot) {
                self.slots[left as usize].members.retain(|(stayer, _)| *stayer != member);
            }
            self.slots[slot as usize].engage(member, report.tick, &scene.people);
        }
        slot
    }

    /// Takes over the conversations from before a reload.
    pub fn inherit(&mut self, old: &Self, migration: &Migration<'_>) {
        let person = |old: Option<PersonId>| migration.people.get(old?);
        self.begun = old.begun;
        for old in old.all() {
            let mut members: SmallVec<_> =
                old.members.iter().filter_map(|&(member, since)| Some((person(Some(member))?, since))).collect();
            members.sort_unstable();
            let profiles = old.profiles.iter().filter_map(|&profile| migration.profiles.get(profile)).collect();
            let (speaker, addressee) = (person(old.speaker), person(old.addressee));
            if members.len() >= 2 {
                self.insert(Conversation { members, profiles, speaker, addressee, ..old.clone() });
            }
        }
    }

    /// Clears the last speaker and addressee where they are gone from the scene. They may have left the conversation
    /// long before.
    pub fn forget(&mut self, gone: &Departures) {
        for conversation in &mut self.slots {
            conversation.speaker.take_if(|person| gone.has(*person));
            conversation.addressee.take_if(|person| gone.has(*person));
        }
    }
}

fn distance_m(report: &WorldReport, a: PersonId, b: PersonId) -> f64 {
    let (a, b) = (&report.statuses[a.index()], &report.statuses[b.index()]);
    if a.is_absent || b.is_absent { f64::INFINITY } else { a.position_m.distance(b.position_m) }
}

impl Conversation {
    fn new(number: u64, rng: Rng) -> Self {
        let (members, profiles) = Default::default();
        Self { number, members, speaker: None, addressee: None, is_silent: true, turn_ends: 0, turns: 0, profiles, rng }
    }

    pub fn members(&self) -> impl Iterator<Item = PersonId> + Clone {
        self.members.iter().map(|&(person, _)| person)
    }

    pub fn talker(&self) -> Option<PersonId> {
        self.speaker.filter(|_| !self.is_silent)
    }

    /// All that members' minds read of it, where no member has been added.
    fn outline(&self) -> impl PartialEq + use<> {
        (self.members.len(), self.speaker, self.addressee, self.is_silent, self.turns, self.profiles.len())
    }

    fn has(&self, person: PersonId) -> bool {
        self.members().any(|member| member == person)
    }

    fn engage(&mut self, person: PersonId, tick: Tick, people: &People) {
        if let Some((_, since)) = self.members.iter_mut().find(|(member, _)| *member == person) {
            *since = tick;
        } else {
            let place = self.members.partition_point(|&(member, _)| people.order(member, person).is_lt());
            self.members.insert(place, (person, tick));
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
