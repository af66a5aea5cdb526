//! One character's side of a conversation, and the user's.

use super::Turn;
use super::conversation::EARSHOT_M;
use super::stance::Stance;
use super::state::Mind;
use super::viewpoint::Roles;
use crate::exchange::{Happening, Party};
use crate::ids::{EventId, Name, PersonId};
use crate::profile::{Cause, StackChange};
use crate::program::{Line, Step};
use crate::scene::Scene;
use crate::time::{TICKS_PER_SECOND, ticks};

/// A `converse` step with no target joins people who are talking within this distance.
const COMPANY_M: f64 = 3.0;
const READING_BASE_S: f64 = 1.2;
const READING_PER_CHAR_S: f64 = 0.05;

pub(super) fn reading_time_s(line: &str) -> f64 {
    READING_BASE_S + READING_PER_CHAR_S * line.chars().count() as f64
}

impl<'a> Turn<'a> {
    pub(super) fn step_under_way(&self) -> Option<&'a Step> {
        self.mind.activity.and_then(|activity| self.program().behaviours[activity.behaviour].steps.get(activity.step))
    }

    fn addressed(&self) -> Option<PersonId> {
        self.mind.activity?.target?.person()
    }

    pub(super) fn begin_conversing(&mut self, target: Option<PersonId>) {
        (self.mind.manner.talk.step_began, self.mind.manner.talk.has_met) = (self.around.report.tick, false);
        if target.is_some_and(|target| !self.around.are_together(self.me, target)) {
            self.send(Happening { event: EventId::ADDRESSED, actor: Some(self.me), target, strength: 1.0 });
        }
    }

    /// Whether the character is in a `converse` step with a target, and has nobody left to talk to.
    pub(super) fn is_left_alone(&self) -> bool {
        matches!(self.step_under_way(), Some(Step::Converse { .. }))
            && self.addressed().is_some()
            && self.around.conversation(self.me).is_none()
            && self.around.report.tick >= self.mind.manner.talk.step_began + TICKS_PER_SECOND
    }

    pub(super) fn take_stance(&mut self) {
        let (talkativeness, turn_length_s) = (self.mind.temperament.talkativeness, self.mind.temperament.turn_length_s);
        let quiet = Stance { talkativeness, turn_length_s, ..Stance::default() };
        let stance = match self.step_under_way() {
            Some(Step::Say { .. }) => Stance { with: self.addressed(), is_saying: true, ..quiet },
            Some(Step::Ask { .. }) => Stance { with: Some(self.around.scene.user), is_saying: true, ..quiet },
            Some(Step::Converse { lines, profile, .. }) => {
                self.speak_in_turn(lines);
                Stance { with: self.partner(), takes_turns: true, profile: *profile, ..quiet }
            }
            _ => quiet,
        };
        if !stance.takes_turns {
            (self.mind.manner.talk.line, self.mind.manner.talk.turn) = (None, None);
        }
        self.mind.manner.stance = stance;
    }

    fn partner(&mut self) -> Option<PersonId> {
        let (around, me) = (self.around, self.me);
        let Some(target) = self.addressed() else {
            let is_company = |&other: &PersonId| {
                let (face, distance_m) = (around.face(other), around.distance_m(me, other));
                (face.stance.takes_turns || face.conversation.is_some()) && distance_m <= COMPANY_M
            };
            let sighted = around.percept(me).sightings.iter().map(|sighting| sighting.person);
            return around.face(me).conversation.is_none().then(|| around.nearest(me, sighted.filter(is_company)))?;
        };
        // Once the target has left the conversation, they are not followed into their next.
        let (talk, is_with_me) = (&mut self.mind.manner.talk, around.are_together(me, target));
        talk.has_met |= is_with_me;
        (is_with_me || !talk.has_met).then_some(target)
    }

    fn speak_in_turn(&mut self, lines: &[Line]) {
        let own = self.around.conversation(self.me).filter(|conversation| conversation.talker() == Some(self.me));
        let turn = own.map(|conversation| conversation.turns);
        if std::mem::replace(&mut self.mind.manner.talk.turn, turn) != turn {
            self.mind.manner.talk.line = own.and_then(|conversation| {
                let line = lines.get(self.mind.manner.stream.below(lines.len()))?;
                let (aim, target) = (self.mind.activity?.aim, conversation.addressee.map(Party::Person));
                Some(self.fill_in(line, Roles { aim, target, ..Roles::default() }))
            });
        }
    }

    /// The user's part in a tick: what they typed is said, and its emoticons send their events.
    pub(super) fn speak_for_user(&mut self) {
        let (around, me) = (self.around, self.me);
        for (text, to) in std::mem::take(&mut self.mind.manner.talk.typed) {
            let mate = around.conversation(me).and(self.mind.manner.focused().other);
            let near = around.scene.people.ids().filter(|&other| {
                other != me && !around.percept(other).is_absent && around.distance_m(me, other) <= EARSHOT_M
            });
            let target = to.or(mate).or_else(|| around.nearest(me, near));
            let events =
                around.scene.program.emoticons_in(&text).filter_map(|id| around.scene.program.profiles[id].event);
            for event in [EventId::ADDRESSED].into_iter().chain(events).filter(|_| target.is_some()) {
                self.send(Happening { event, actor: Some(me), target, strength: 1.0 });
            }
            self.mind.manner.talk.speaking = Some((target, around.report.tick + ticks(reading_time_s(&text))));
            self.mind.manner.talk.line = Some(text);
        }
        let talk = &mut self.mind.manner.talk;
        if talk.speaking.take_if(|(_, until)| around.report.tick >= *until).is_some() {
            talk.line = None;
        }
        let with = talk.speaking.and_then(|(target, _)| target);
        self.mind.manner.stance = Stance { with, is_saying: talk.speaking.is_some(), ..Stance::default() };
    }
}

impl Mind {
    /// Queues a line from the chat. Its emoticons load their profiles at once.
    pub(crate) fn hear_typed(&mut self, scene: &Scene, text: &Name, to: Option<PersonId>) {
        for profile in scene.program.emoticons_in(text) {
            self.change_stack(scene, scene.user, (profile, None), (StackChange::Load, Cause::User));
        }
        self.manner.talk.typed.push((text.clone(), to.filter(|&to| to != scene.user)));
    }
}
