//! Turns a report into the events that one character notices.

use smallvec::SmallVec;

use super::Turn;
use super::state::Activity;
use crate::exchange::{Happening, Outcome, Party, Sighting};
use crate::ids::{EventId, PersonId, SenseId};
use crate::program::Character;
use crate::trace::{Entry, FailedStep, GoalChange};

/// The most events that a mind notices in a tick, so that a crowd that repeats events cannot flood it.
const MOST_WITNESSED: usize = 256;

pub(super) type Notices = SmallVec<[Happening; 4]>;

impl Turn<'_> {
    pub(super) fn sense(&mut self, character: &Character) -> Notices {
        let percept = self.around.percept(self.me);
        let mut notices = Notices::new();
        if *self.mind.sighted != *percept.sightings {
            self.notice_comings_and_goings(character, &percept.sightings, &mut notices);
            self.mind.sighted = SmallVec::from_slice(&percept.sightings);
        }
        if !self.around.report.events.is_empty() {
            self.witness(&percept.sightings, &mut notices);
            self.mind.is_alerted |= !self.around.events_at(self.me).is_empty();
        }
        let failure = self.give_up_failed_step();
        self.mind.journal.extend(notices.iter().map(|&happening| Entry::Noticed(happening, None)));
        if let Some((happening, failure)) = failure {
            notices.push(happening);
            self.record(Entry::Noticed(happening, Some(failure)));
        }
        notices
    }

    /// A step that fails ends its behaviour and its goal.
    fn give_up_failed_step(&mut self) -> Option<(Happening, FailedStep)> {
        let Outcome::Failed(reason) = self.around.percept(self.me).outcome? else { return None };
        let Activity { behaviour, step, target, aim, .. } = self.mind.activity.take()?;
        aim.into_iter().for_each(|aim| self.end_goal(aim, GoalChange::Failed(reason)));
        let target = target.and_then(Party::person);
        let happening = Happening { event: EventId::FAILED, actor: Some(self.me), target, strength: 1.0 };
        Some((happening, FailedStep { behaviour, number: step + 1, reason }))
    }

    fn notice_comings_and_goings(&self, character: &Character, now: &[Sighting], notices: &mut Notices) {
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
                    notices.push(Happening { event, actor: Some(person), target: Some(self.me), strength: 1.0 });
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
    fn witness(&self, sightings: &[Sighting], notices: &mut Notices) {
        let actors = [None].into_iter().chain(sightings.iter().map(|sighting| Some(sighting.person)));
        let nearby = actors.flat_map(|actor| self.around.events_by(actor));
        let witnessed =
            nearby.filter(|happening| happening.target != Some(self.me) && happening.event != EventId::TOUCHED);
        notices.extend(self.around.events_at(self.me).iter().chain(witnessed).take(MOST_WITNESSED).copied());
    }
}
