//! Carries out instructions: arriving, leaving, coming over and looking. An instruction takes precedence over every
//! goal.

use std::sync::Arc;

use super::stance::Stance;
use super::state::{Activity, Duty};
use super::{Minds, Turn};
use crate::controls::Controls;
use crate::exchange::{Errand, Outcome, Party};
use crate::ids::{Id, PersonId};
use crate::time::{TICKS_PER_SECOND, Tick};
use crate::trace::GoalChange;

/// Someone who arrives walks on for this long before anything can stop them, so that the door stays clear.
const CLEARING_THE_DOOR: Tick = 5 * TICKS_PER_SECOND;

impl Minds {
    pub fn controls(&self) -> &Arc<Controls> {
        &self.controls
    }

    pub(super) fn set_controls(&mut self, controls: Controls) {
        let is_newly_limited = controls.has_ceiling() && controls.ceiling() != self.controls.ceiling();
        self.controls = Arc::new(controls);
        for (person, mind) in self.scene.people.ids().zip(&mut self.minds) {
            mind.duty.take_if(|duty| is_newly_limited && duty.is_toward_user()).inspect(|_| mind.activity = None);
            let shifts = self.controls.shifts(person);
            if shifts != mind.shifts {
                mind.shifts = shifts;
                mind.restack(&self.scene, person);
                self.faces[person.index()].personality.clone_from(&mind.personality);
                self.intents[person.index()].fields.clone_from(&mind.temperament.fields);
            }
        }
        self.hold_facts();
    }

    /// Resets the facts that controls fix, so that no rule or input can change them.
    pub(super) fn hold_facts(&mut self) {
        self.controls.facts().for_each(|(id, value)| self.world_facts[id.index()] = value);
    }

    pub(super) fn send(&mut self, person: PersonId, errand: Errand) {
        if self.controls.has_ceiling() {
            for mind in &mut self.minds {
                mind.duty.take_if(|duty| duty.is_toward_user()).inspect(|_| mind.activity = None);
            }
        }
        self.minds[person.index()].duty = Some(Duty::new(errand));
    }
}

impl Turn<'_> {
    /// The whole tick for someone who is absent from the scene.
    pub(super) fn wait_outside(&mut self) {
        let mind = &mut *self.mind;
        (mind.duty, mind.activity, mind.manner.stance) = (Some(Duty::new(Errand::ComeBack)), None, Stance::default());
        (mind.manner.last_position_m, mind.manner.talk.line) = (None, None);
        self.intent.wants_in = self.around.controls.wants(self.me);
    }

    /// Starts the character leaving or returning if the controls have changed. Returns whether they are to stay.
    pub(super) fn heed_controls(&mut self) -> bool {
        let is_wanted = self.around.controls.wants(self.me);
        if is_wanted == self.mind.duty.is_some_and(|duty| duty.errand == Errand::Leave) {
            self.mind.duty = Some(Duty::new(if is_wanted { Errand::ComeBack } else { Errand::Leave }));
        }
        while let Some(pursuit) = self.mind.pursuits.first().filter(|_| !is_wanted) {
            self.end_goal(pursuit.aim, GoalChange::Dropped);
        }
        is_wanted
    }

    /// Advances the active instruction. Returns true if it replaces this tick's decision.
    pub(super) fn do_duty(&mut self) -> bool {
        let Some(duty) = self.mind.duty else { return false };
        let (scene, now) = (self.around.scene, self.around.report.tick);
        let Some(began) = duty.began else {
            let (own, built_in) = (&scene.scenario.exposure, scene.program.duties);
            let behaviour = match duty.errand {
                Errand::ComeOver => own.come_over.unwrap_or(built_in.come_over),
                Errand::Look => own.look.unwrap_or(built_in.look),
                Errand::Leave => built_in.leave,
                Errand::ComeBack => built_in.arrive,
            };
            let target = duty.is_toward_user().then_some(Party::Person(scene.user));
            (self.mind.duty, self.mind.current, self.mind.activity) =
                (Some(Duty { began: Some(now), ..duty }), None, None);
            self.begin(Activity { target, is_stopgap: true, ..Activity::idle(behaviour) }, false);
            return true;
        };
        let outcome = self.around.percept(self.me).outcome.or_else(|| self.is_left_alone().then_some(Outcome::Done));
        outcome.into_iter().for_each(|outcome| self.conclude_step(outcome));
        let is_over =
            self.mind.activity.is_none() || duty.errand == Errand::ComeBack && now >= began + CLEARING_THE_DOOR;
        if is_over {
            // Someone who failed to leave tries again.
            self.mind.duty = (duty.errand == Errand::Leave).then(|| Duty::new(Errand::Leave));
        }
        self.mind.duty.is_some()
    }
}
