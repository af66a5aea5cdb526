//! Turns a report into the events that one character notices.

use mien_base::ids::{EventId, PersonId, SenseId};
use mien_program::defs::CharacterDef;
use smallvec::SmallVec;

use super::mind_tick::MindTick;
use super::state::Activity;
use crate::protocol::{OrderOutcome, Party, WorldEvent};
use crate::trace::{FailedStep, GoalChange, TraceEntry};

/// The most events that a mind notices in a tick, so that a crowd that repeats events cannot flood it.
const MAX_WITNESSED: usize = 256;

type SightedPeople = SmallVec<[PersonId; 16]>;
pub(super) type NoticedEvents = SmallVec<[WorldEvent; 4]>;

impl MindTick<'_> {
    pub(super) fn sense(&mut self, character: &CharacterDef) -> NoticedEvents {
        let (changes, mut notices) = (self.status().changes, NoticedEvents::new());
        if changes.other_senses || changes.sightings && self.mind.has_view_rules {
            self.notice_comings_and_goings(character, &mut notices);
        }
        if changes.events {
            self.witness(&mut notices);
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
        let OrderOutcome::Failed(reason) = self.context.report.outcome(self.me)? else { return None };
        let Activity { behaviour, step, target, goal_key, .. } = self.mind.activity.take()?;
        goal_key.into_iter().for_each(|goal_key| self.end_goal(goal_key, GoalChange::Failed(reason)));
        let target = target.and_then(Party::person);
        let world_event = WorldEvent { event: EventId::FAILED, actor: Some(self.me), target, strength: 1.0 };
        Some((world_event, FailedStep { behaviour, number: step + 1, reason }))
    }

    fn notice_comings_and_goings(&self, character: &CharacterDef, notices: &mut NoticedEvents) {
        let changed = |person: PersonId, before: u16, after: u16| {
            for (sense, _, [entered, left]) in self.program().vocabulary.senses.iter() {
                if (before ^ after) >> sense.0 & 1 == 0 {
                    continue;
                }
                let event = if after >> sense.0 & 1 == 1 { *entered } else { *left };
                // People enter and leave view all the time, so those events are raised only for a character with a rule
                // about them.
                let mut rules = character.feeling_rules.iter().chain(&character.goal_rules);
                if sense != SenseId::VIEW || self.mind.has_view_rules && rules.any(|rule| rule.on == Some(event)) {
                    notices.push(WorldEvent { event, actor: Some(person), target: Some(self.me), strength: 1.0 });
                }
            }
        };
        self.context.percept(self.me).for_each_change(changed);
        self.context.scene.people.sort_by_name(notices, |notice| notice.actor.unwrap_or_default());
    }

    /// An event reaches its target, and all who sense its actor. A touch is felt only by the one touched.
    fn witness(&self, notices: &mut NoticedEvents) {
        let sighted = self.context.percept(self.me).sightings.iter().map(|sighting| sighting.person);
        let mut actors: SightedPeople =
            sighted.filter(|&actor| !self.context.events_by(Some(actor)).is_empty()).collect();
        self.context.scene.people.sort_by_name(&mut actors, |&actor| actor);
        let nearby =
            [None].into_iter().chain(actors.into_iter().map(Some)).flat_map(|actor| self.context.events_by(actor));
        let witnessed =
            nearby.filter(|world_event| world_event.target != Some(self.me) && world_event.event != EventId::TOUCHED);
        notices.extend(self.context.events_at(self.me).iter().chain(witnessed).take(MAX_WITNESSED).copied());
    }

    pub(super) fn perceived_by_name(&self, sense: SenseId) -> SightedPeople {
        let mut people: SightedPeople = self.context.percept(self.me).perceived(sense).collect();
        self.context.scene.people.sort_by_name(&mut people, |&person| person);
        people
    }
}
