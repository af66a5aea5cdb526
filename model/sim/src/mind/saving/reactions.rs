use mien_base::ids::Name;

use crate::mind::goal_state::ActiveGoal;
use crate::mind::reaction_state::{Cause, PendingEvent, ReactionState, Timer};
use crate::saved::{SavedCause, SavedGoal, SavedTimer};
use crate::scene::Scene;

impl ActiveGoal {
    pub(super) fn saved_events(&self, scene: &Scene) -> Vec<(Name, SavedCause, bool)> {
        let events = &scene.program.vocabulary.events;
        let saved = |each: &PendingEvent| (events.name(each.event).clone(), each.cause.saved(scene), each.is_echo);
        self.reactions.pending.iter().map(saved).collect()
    }

    pub(super) fn saved_timers(&self, scene: &Scene) -> Vec<SavedTimer> {
        let saved = |&Timer { depth, transition, since, due, is_spent }: &Timer| {
            let transitions = &scene.program.machines[self.frames[depth].machine].transitions;
            let due = due.zip(transitions[transition].delay_s().map(|delay_s| delay_s.source().into()));
            SavedTimer { depth, transition: transitions.name(transition).clone(), since, due, is_spent }
        };
        self.reactions.timers.iter().map(saved).collect()
    }
}

impl ReactionState {
    pub(super) fn restored(goal: &SavedGoal, scene: &Scene) -> Self {
        let pending = |(event, cause, is_echo): &(Name, SavedCause, bool)| {
            let event = scene.program.vocabulary.events.id(event)?;
            Some(PendingEvent { event, cause: Cause::restored(cause, scene), is_echo: *is_echo })
        };
        let timer = |saved: &SavedTimer| {
            let transitions = &scene.program.machines.get(&goal.machines.get(saved.depth)?.0)?.transitions;
            let transition = transitions.id(&saved.transition)?;
            let delay_s = transitions[transition].delay_s()?;
            let due = saved.due.as_ref().filter(|(_, source)| **source == *delay_s.source()).map(|&(due, _)| due);
            Some(Timer { depth: saved.depth, transition, since: saved.since, due, is_spent: saved.is_spent })
        };
        Self {
            cause: goal.cause.as_ref().map(|cause| Cause::restored(cause, scene)).unwrap_or_default(),
            failure: goal.failure,
            pending: goal.pending.iter().filter_map(pending).collect(),
            timers: goal.timers.iter().filter_map(timer).collect(),
            is_ready: goal.is_ready,
        }
    }
}

impl Cause {
    pub(super) fn saved(self, scene: &Scene) -> SavedCause {
        let actor = self.actor.map(|actor| scene.people.name(actor).clone());
        SavedCause { actor, strength: self.strength, spot: self.spot, is_aimed_at_me: self.is_aimed_at_me }
    }

    fn restored(saved: &SavedCause, scene: &Scene) -> Self {
        let actor = saved.actor.as_ref().and_then(|name| scene.people.id(name));
        Self { actor, strength: saved.strength, spot: saved.spot, is_aimed_at_me: saved.is_aimed_at_me }
    }
}
