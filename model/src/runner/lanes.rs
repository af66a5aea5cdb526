use std::collections::VecDeque;

use crate::exchange::Party;
use crate::ids::{BehaviourId, GoalId, Name};
use crate::program::Colour;
use crate::scene::Scene;
use crate::time::Tick;

/// One person's latest behaviours.
#[derive(Clone, Debug, Default)]
pub struct Lane {
    spans: VecDeque<LaneSpan>,
}

/// A behaviour that lasts until the next begins. It holds names, which outlive a reload.
#[derive(Clone, Debug)]
pub struct LaneSpan {
    pub start: Tick,
    pub behaviour: Name,
    /// Missing while idling.
    pub goal: Option<Name>,
    pub target: Option<Name>,
    pub colour: Option<Colour>,
}

impl Lane {
    /// Older behaviours are forgotten.
    pub const CAPACITY: usize = 64;

    pub(super) fn begin(&mut self, span: LaneSpan) {
        self.spans.pop_back_if(|last| last.start == span.start);
        if self.spans.len() == Self::CAPACITY {
            self.spans.pop_front();
        }
        self.spans.push_back(span);
    }

    /// Oldest first, each with its end. The last ends `now`.
    pub fn spans(&self, now: Tick) -> impl Iterator<Item = (&LaneSpan, Tick)> {
        self.spans.iter().zip(self.spans.iter().skip(1).map(|next| next.start).chain([now]))
    }
}

impl LaneSpan {
    pub(super) fn new(
        scene: &Scene,
        start: Tick,
        behaviour: BehaviourId,
        goal: Option<GoalId>,
        target: Option<Party>,
    ) -> Self {
        Self {
            start,
            behaviour: scene.program.behaviours.name(behaviour).clone(),
            goal: goal.map(|goal| scene.program.goals.name(goal).clone()),
            target: target.map(|party| scene.name_of(party).clone()),
            colour: scene.program.behaviours[behaviour].colour,
        }
    }
}
