//! What a goal keeps for its transitions with `on` and `after`.

use mien_base::ids::{EventId, PersonId, TransitionId};
use mien_base::time::Tick;

use crate::protocol::{FailureReason, Spot};

/// The most of one event that a goal keeps, so that a flood of one cannot crowd out another.
const MAX_PENDING: usize = 8;

#[derive(Clone, Debug, Default)]
pub(super) struct ReactionState {
    /// Of the last event that the goal reacted to.
    pub cause: Cause,
    /// Why its last failed step failed.
    pub failure: Option<FailureReason>,
    /// Noticed and not yet taken, the earliest first.
    pub pending: Vec<PendingEvent>,
    pub timers: Vec<Timer>,
    /// Whether a reaction could be taken at the end of the last tick. Only a new one calls for a draw of a goal.
    pub is_ready: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Cause {
    pub actor: Option<PersonId>,
    pub strength: f64,
    pub spot: Option<Spot>,
    pub is_aimed_at_me: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct PendingEvent {
    pub event: EventId,
    pub cause: Cause,
    pub is_echo: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Timer {
    /// Its machine's place among the goal's frames.
    pub depth: usize,
    pub transition: TransitionId,
    pub since: Tick,
    /// `None` until its `after` has been worked out.
    pub due: Option<Tick>,
    /// It was in a draw, and starts again when the run next arrives somewhere.
    pub is_spent: bool,
}

impl ReactionState {
    pub fn is_idle(&self) -> bool {
        self.pending.is_empty() && self.timers.is_empty()
    }

    pub fn keep(&mut self, pending: PendingEvent) {
        if self.pending.iter().filter(|earlier| earlier.event == pending.event).count() < MAX_PENDING {
            self.pending.push(pending);
        }
    }

    pub fn actors(&self) -> impl Iterator<Item = PersonId> {
        self.pending.iter().map(|pending| pending.cause).chain([self.cause]).filter_map(|cause| cause.actor)
    }

    /// The events stay, and keep their spots.
    pub fn forget(&mut self, is_gone: impl Fn(PersonId) -> bool) {
        for cause in self.pending.iter_mut().map(|pending| &mut pending.cause).chain([&mut self.cause]) {
            cause.actor.take_if(|actor| is_gone(*actor));
        }
    }
}
