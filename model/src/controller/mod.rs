//! Body-language controllers: graphs without cycles, as flat lists of operations on numbered slots.

mod mix;
mod operation;
mod saving;
mod signals;

pub use operation::{Operand, Operation, gaze_share};
pub use saving::SavedSignals;
pub use signals::{Signals, Timing};

use crate::expr::Expr;
use crate::ids::{Catalog, MotionId, Name, SharedId, SlotId};
use crate::profile::Setting;

/// Where an output goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel {
    /// The weight of a posture or a gesture.
    Motion(MotionId),
    /// The share of time spent looking at the other.
    Gaze,
    /// From -1 to 1: how much nearer than usual to stand in a conversation.
    Approach,
    /// For a game, or for a controller that uses this one.
    Unbound,
}

impl Channel {
    /// The channels that are no posture or gesture.
    pub const BUILT_IN: [(&str, Self); 2] = [("gaze", Self::Gaze), ("approach", Self::Approach)];
}

#[derive(Clone, Debug, Default)]
pub struct Controller {
    /// A value for each `node` and `node.part`. Those within a controller used as a node are `node..inner`.
    pub slots: Catalog<SlotId, ()>,
    pub parameters: Vec<Parameter>,
    pub inputs: Vec<(SlotId, Expr)>,
    pub echoes: Vec<Echo>,
    /// Each comes after those that it reads.
    pub operations: Vec<(SlotId, Operation)>,
    pub outputs: Vec<Output>,
    /// For each node that any controller reads of a partner, its slot here.
    pub shared: Vec<Option<SlotId>>,
    /// How many numbers its `mix` nodes keep between ticks.
    pub memory_size: usize,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub slot: SlotId,
    pub setting: Setting,
    pub default: f64,
    pub range: Option<[f64; 2]>,
}

/// An `other` node.
#[derive(Clone, Debug)]
pub struct Echo {
    pub slot: SlotId,
    /// Its name in the partner's controller.
    pub node: Name,
    pub shared: SharedId,
}

#[derive(Clone, Debug)]
pub struct Output {
    pub name: Name,
    pub channel: Channel,
    pub value: Operand,
}

impl Controller {
    /// What stands between a node's name and the names within the controller that it runs.
    pub const WITHIN: &str = "..";

    pub fn output(&self, channel: Channel) -> Option<Operand> {
        self.outputs.iter().rfind(|output| output.channel == channel).map(|output| output.value)
    }

    /// The weight that it gives each of its postures and gestures.
    pub(crate) fn motion_weights(&self, signals: &Signals) -> impl Iterator<Item = (MotionId, f64)> {
        self.outputs.iter().filter_map(|output| match output.channel {
            Channel::Motion(motion) => Some((motion, signals.of(output.value))),
            _ => None,
        })
    }

    fn mixes(&self) -> impl Iterator<Item = (SlotId, mix::Mix)> {
        self.operations.iter().filter_map(|(slot, operation)| match operation {
            Operation::Mix(_, mix) => Some((*slot, *mix)),
            _ => None,
        })
    }

    /// The slots of its own nodes and their parts.
    pub fn own_slots(&self) -> impl Iterator<Item = (SlotId, &Name)> {
        self.slots.iter().map(|(id, name, ())| (id, name)).filter(|(_, name)| !name.contains(Self::WITHIN))
    }
}

impl Parameter {
    /// Its value, where the stack gives this one.
    pub fn value(&self, given: Option<f64>) -> f64 {
        let value = given.unwrap_or(self.default);
        self.range.map_or(value, |[low, high]| value.clamp(low, high))
    }
}
