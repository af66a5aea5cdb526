//! Turns a report into the events that one character notices.

use mien_base::ids::{EventId, PersonId, SenseId};
use mien_program::defs::CharacterDef;
use smallvec::SmallVec;

use super::MindTick;
use super::state::Activity;
use crate::protocol::{OrderOutcome, Party, SensedPerson, WorldEvent};
use crate::trace::{FailedStep, GoalChange, TraceEntry};

/// The most events that a mind notices in a tick, so that a crowd that repeats events cannot flood it.
const MAX_WITNESSED: usize = 256;

pub(super) type NoticedEvents = SmallVec<[WorldEvent; 4]>;

impl MindTick<'_> {
    pub(super) fn sense(&mut self, character: &CharacterDef) -> NoticedEvents {
        let percept = self.context.percept(self.me);
        let mut notices = NoticedEvents::new();
        if *self.mind.sighted != *percept.sightings {
            self.notice_comings_and_goings(character, &percept.sightings, &mut notices);
            self.mind.sighted = SmallVec::from_slice(&percept.sightings);
        }
        if !self.context.report.events.is_empty() {
            self.witness(&percept.sightings, &mut notices);
            self.mind.is_alerted |= !self.context.events_at(self.me).is_empty();
        }
        let failure = self.give_up_failed_step();
        self.mind.journal.extend(notices.iter().map(|&world_event| TraceEntry::Noticed(world_event, None)));
        if let Some((world_event, failure)) = failure {
            notices.push(world_event);
            self.record(TraceEntry::Noticed(world_event, Some(failure)));
        }
        notices
    }

    /// A step that fails ends its behaviour and its goal.
    fn give_up_failed_step(&mut self) -> Option<(WorldEvent, FailedStep)> {
        let OrderOutcome::Failed(reason) = self.context.percept(self.me).outcome? else { return None };
        let Activity { behaviour, step, target, goal_key, .. } = self.mind.activity.take()?;
        goal_key.into_iter().for_each(|goal_key| self.end_goal(goal_key, GoalChange::Failed(reason)));
        let target = target.and_then(Party::person);
        let world_event = WorldEvent { event: EventId::FAILED, actor: Some(self.me), target, strength: 1.0 };
        Some((world_event, FailedStep { behaviour, number: step + 1, reason }))
    }

    fn notice_comings_and_goings(&self, character: &CharacterDef, now: &[SensedPerson], notices: &mut NoticedEvents) {
        let mut changed = |person: PersonId, before: u16, after: u16| {
            for (sense, _, [entered, left]) in self.program().vocabulary.senses.iter() {
                if (before ^ after) >> sense.0 & 1 == 0 {
                    continue;
                }
                let event = if after >> sense.0 & 1 == 1 { *entered } else { *left };
                // People enter and leave view all the time, so those events are raised only for a character with a rule
                // about them.
                let mut rules = character.feeling_rules.iter().chain(&character.goal_rules);
                if sense != SenseId::VIEW || rules.any(|rule| rule.on == Some(event)) {
                    notices.push(WorldEvent { event, actor: Some(person), target: Some(self.me), strength: 1.0 });
                }
            }
        };
        let mut earlier = self.mind.sighted.iter().peekable();
        for sighting in now {
            while let Some(gone) = earlier.next_if(|old| old.person < sighting.person) {
                changed(gone.person, gone.senses, 0);
            }
            let before = earlier.next_if(|old| old.person == sighting.person).map_or(0, |old| old.senses);
            if before != sighting.senses {
                changed(sighting.person, before, sighting.senses);
            }
        }
        earlier.for_each(|gone| changed(gone.person, gone.senses, 0));
    }

    /// An event reaches its target, and all who sense its actor. A touch is felt only by the one touched.
    fn witness(&self, sightings: &[SensedPerson], notices: &mut NoticedEvents) {
        let actors = [None].into_iter().chain(sightings.iter().map(|sighting| Some(sighting.person)));
        let nearby = actors.flat_map(|actor| self.context.events_by(actor));
        let witnessed =
            nearby.filter(|world_event| world_event.target != Some(self.me) && world_event.event != EventId::TOUCHED);
        notices.extend(self.context.events_at(self.me).iter().chain(witnessed).take(MAX_WITNESSED).copied());
    }
}
