//! Adds and removes people, while everyone else goes on.

use std::sync::Arc;

use mien_base::ids::{Id, PersonId};
use mien_base::parallel::{map_chunks, prefetch, rows_where};

use super::Minds;
use super::goal_state::{ActiveGoal, GoalKey};
use super::public_state::PublicState;
use super::schedule::Schedule;
use super::state::Mind;
use crate::protocol::Party;
use crate::scene::{Departures, Scene};
use crate::trace::TraceEntry;

/// Whom a mind may know, with a bit that several ids share. A removal reads only the minds that have the leaver's.
#[derive(Clone, Copy, Debug)]
pub(super) struct Acquaintances(u64);

impl Acquaintances {
    /// For a mind that has been awake since the last removal.
    pub const ANYONE: Self = Self(u64::MAX);
}

impl Minds {
    /// `scene` has the newcomers, and nothing else is new in it.
    pub(crate) fn add_people(&mut self, scene: Arc<Scene>, added: &[PersonId]) {
        self.move_to(scene);
        for &person in added {
            self.reset(person);
            self.minds[person.index()].journal.extend((!self.scene.is_hosted).then_some(TraceEntry::Entered));
        }
    }

    /// Those who have walked out for good, and are to be removed.
    pub(crate) fn leavers(&self) -> &[PersonId] {
        &self.leavers
    }

    pub(crate) fn take_leavers(&mut self) -> Vec<PersonId> {
        std::mem::take(&mut self.leavers)
    }

    pub(crate) fn remove_people(&mut self, scene: Arc<Scene>, gone: &Departures) {
        self.move_to(scene);
        for &person in gone.people() {
            self.conversations.remove(person).into_iter().for_each(|left| self.schedules[left.index()].rouse());
            self.reset(person);
        }
        self.conversations.forget(gone);
        let moved = self.shared.occupancy.forget(&self.scene, gone);
        moved.into_iter().for_each(|person| self.schedules[person.index()].rouse());
        self.shared.held.forget(gone).collect::<Vec<_>>().into_iter().for_each(|fact| self.set_world_fact(fact, 0.0));
        let (now, gone_bits) = (self.now(), gone.people().iter().fold(0, |bits, &person| bits | bit_of(person)));
        let columns =
            (&mut self.minds[..], &mut self.public_states[..], &mut self.schedules[..], &mut self.acquaintances[..]);
        map_chunks(columns, |_, (minds, public_states, schedules, acquaintances)| {
            // A stimulus rouses the mind that it changes.
            let rows =
                rows_where(minds.len(), |row| (acquaintances[row].0 & gone_bits != 0) | schedules[row].is_roused);
            for (place, &row) in rows.iter().enumerate() {
                rows.get(place + 2).into_iter().for_each(|&later| minds[later].prefetch_acquaintances());
                let (mind, mut bits, mut knows_any) = (&mut minds[row], 0, false);
                mind.for_each_acquaintance(|person| {
                    (bits, knows_any) = (bits | bit_of(person), knows_any | gone.has(person))
                });
                acquaintances[row] = Acquaintances(bits);
                if knows_any {
                    mind.forget(gone);
                    mind.apply_profiles(&self.scene, now);
                    public_states[row].follow(mind, &self.scene);
                    schedules[row].rouse();
                }
            }
        });
    }

    fn move_to(&mut self, scene: Arc<Scene>) {
        (self.controls, self.applied) = (Arc::new(self.controls.among(scene.clone())), 0);
        self.scene = scene;
    }

    /// Puts a fresh mind into a slot, or into the next one.
    pub(super) fn reset(&mut self, person: PersonId) {
        let mind = Mind::new(&self.scene, person, self.controls.shifts(person), self.ticks);
        person.put(PublicState::of(&mind, &self.scene), &mut self.public_states);
        person.put(mind.first_intent(), &mut self.intents.each);
        person.put(Schedule::new(self.scene.people.seed_name(person)), &mut self.schedules);
        person.put(Acquaintances::ANYONE, &mut self.acquaintances);
        person.put(mind, &mut self.minds);
        self.conversations.make_room(person);
    }
}

impl Mind {
    fn prefetch_acquaintances(&self) {
        prefetch(&self.attitude_offsets);
        prefetch(&self.pair_facts);
        prefetch(&self.barred_until);
        prefetch(&self.active_goals);
        prefetch(&self.journal);
        prefetch(&self.activity);
        prefetch(&self.body_language);
    }

    /// Visits everyone of whom [`Self::forget`] would drop anything.
    fn for_each_acquaintance(&self, mut visit: impl FnMut(PersonId)) {
        let (body_language, talk) = (&self.body_language, &self.body_language.talk);
        let mut note = |person: Option<PersonId>| person.into_iter().for_each(&mut visit);
        self.attitude_offsets.keys().for_each(|&(party, _)| note(party.person()));
        self.pair_facts.keys().for_each(|&(party, _)| note(party.person()));
        let goal_keys =
            self.barred_until.keys().chain(self.active_goals.iter().map(|active_goal| &active_goal.goal_key));
        goal_keys.for_each(|goal_key| note(goal_key.target.and_then(Party::person)));
        self.active_goals.iter().flat_map(ActiveGoal::acquaintances).for_each(|person| note(Some(person)));
        self.held.people().for_each(|person| note(Some(person)));
        self.last_seen.iter().for_each(|seen| note(Some(seen.person)));
        note(self.activity.and_then(|activity| activity.target?.person()));
        self.journal.iter().for_each(|entry| note(subject_of(entry)));
        body_language.partners.iter().for_each(|partner| note(partner.other));
        body_language.stack.layers().iter().for_each(|layer| note(layer.cause.person()));
        talk.typed.iter().for_each(|&(_, to)| note(to));
        [body_language.gaze.at, body_language.talk_intent.with, talk.speaking.and_then(|(to, _)| to)]
            .into_iter()
            .for_each(note);
    }

    /// Drops every feeling, fact and goal about people who are gone.
    fn forget(&mut self, gone: &Departures) {
        let is_about = |goal_key: &GoalKey| is_target_gone(goal_key.target, gone);
        self.attitude_offsets.retain(|&(party, _), _| !is_target_gone(Some(party), gone));
        self.pair_facts.retain(|&(party, _), _| !is_target_gone(Some(party), gone));
        self.barred_until.retain(|goal_key, _| !is_about(goal_key));
        self.active_goals.retain(|active_goal| !is_about(&active_goal.goal_key));
        self.current.take_if(|current| is_about(current));
        self.activity.take_if(|activity| activity.goal_key.as_ref().is_some_and(is_about));
        if let Some(activity) = self.activity.as_mut().filter(|activity| is_target_gone(activity.target, gone)) {
            // A machine that had picked them goes on, and its steps fail for want of a target. Anything else just stops.
            let has_picked = |goal: &ActiveGoal| Some(goal.goal_key) == activity.goal_key && !goal.frames.is_empty();
            let goes_on = self.active_goals.iter().any(has_picked);
            activity.target = None;
            self.activity.take_if(|_| !goes_on);
        }
        self.active_goals.iter_mut().for_each(|goal| goal.forget(gone));
        self.held.forget(gone).for_each(|fact| self.facts[fact.index()] = 0.0);
        self.last_seen.retain(|seen| !gone.has(seen.person));
        self.journal.retain(|entry| !subject_of(entry).is_some_and(|person| gone.has(person)));

        let body_language = &mut self.body_language;
        let clear = |person: &mut Option<PersonId>| _ = person.take_if(|person| gone.has(*person));
        body_language.stack.forget(|person| gone.has(person));
        // The next tick chooses the partners anew. Until then these keep their values, so that the posture does not jump.
        body_language.partners.iter_mut().for_each(|partner| clear(&mut partner.other));
        body_language.talk.typed.iter_mut().for_each(|(_, to)| clear(to));
        body_language.talk.speaking.iter_mut().for_each(|(to, _)| clear(to));
        clear(&mut body_language.gaze.at);
        clear(&mut body_language.talk_intent.with);
    }
}

impl ActiveGoal {
    fn acquaintances(&self) -> impl Iterator<Item = PersonId> {
        self.target.and_then(Party::person).into_iter().chain(self.held.people()).chain(self.reactions.actors())
    }

    fn forget(&mut self, gone: &Departures) {
        self.target.take_if(|target| is_target_gone(Some(*target), gone));
        self.held.forget(gone).for_each(|emptied| self.facts.retain(|(fact, _)| *fact != emptied));
        self.reactions.forget(|person| gone.has(person));
    }
}

fn is_target_gone(target: Option<Party>, gone: &Departures) -> bool {
    target.and_then(Party::person).is_some_and(|person| gone.has(person))
}

/// Between ticks, only a reload or a change of profiles leaves entries in a journal.
fn subject_of(entry: &TraceEntry) -> Option<PersonId> {
    match *entry {
        TraceEntry::Goal { target, .. } => target?.person(),
        TraceEntry::Profile { cause, .. } => cause.person(),
        _ => None,
    }
}

fn bit_of(person: PersonId) -> u64 {
    1 << (person.0 % u64::BITS)
}
