//! Body-language controllers: graphs without cycles, as flat lists of operations on numbered slots.

mod mix;
mod operation;
mod saving;
mod signals;

use mien_base::ids::{Catalog, MotionId, Name, SharedId, SlotId};
pub use operation::{Operand, Operation, gaze_share};
pub use saving::SavedSignals;
pub use signals::{Signals, Timing};

use crate::defs::expr::Expr;
use crate::defs::profile::Setting;

/// Where an output goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel {
    /// The weight of a posture or a gesture.
    Motion(MotionId),
    /// The share of time spent looking at the other.
    Gaze,
    /// From -1 to 1: how much nearer than usual to stand in a conversation.
    Approach,
    /// An output that the body ignores. A game or an outer controller can read it.
    Unbound,
}

impl Channel {
    /// The channels that are no posture or gesture.
    pub const BUILT_IN: [(&str, Self); 2] = [("gaze", Self::Gaze), ("approach", Self::Approach)];
}

#[derive(Clone, Debug, Default)]
pub struct Controller {
    /// A slot for each `node` and `node.part`. The nodes of an inlined controller are named `node..inner`.
    pub slots: Catalog<SlotId, ()>,
    pub parameters: Vec<Parameter>,
    pub inputs: Vec<(SlotId, Expr)>,
    pub partner_inputs: Vec<PartnerInput>,
    /// In dependency order.
    pub operations: Vec<(SlotId, Operation)>,
    pub outputs: Vec<ControllerOutput>,
    /// This controller's slot for each node that partners can read, indexed by `SharedId`.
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

/// An `other` node, which reads a node of the partner's controller.
#[derive(Clone, Debug)]
pub struct PartnerInput {
    pub slot: SlotId,
    /// The node's name in the partner's controller.
    pub node: Name,
    pub shared: SharedId,
}

#[derive(Clone, Debug)]
pub struct ControllerOutput {
    pub name: Name,
    pub channel: Channel,
    pub value: Operand,
}

impl Controller {
    /// The separator between a `controller` node's name and the names of the nodes inlined from it.
    pub const WITHIN: &str = "..";

    pub fn output(&self, channel: Channel) -> Option<Operand> {
        self.outputs.iter().rfind(|output| output.channel == channel).map(|output| output.value)
    }

    /// The weight that it gives each of its postures and gestures.
    pub fn motion_weights(&self, signals: &Signals) -> impl Iterator<Item = (MotionId, f64)> {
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

    /// The slots of this controller's own nodes and their parts, without those of inlined controllers.
    pub fn own_slots(&self) -> impl Iterator<Item = (SlotId, &Name)> {
        self.slots.iter().map(|(id, name, ())| (id, name)).filter(|(_, name)| !name.contains(Self::WITHIN))
    }
}

impl Parameter {
    /// The parameter's value, where `given` is the profile stack's. It falls back to the default, and is clamped to the
    /// range.
    pub fn value(&self, given: Option<f64>) -> f64 {
        let value = given.unwrap_or(self.default);
        self.range.map_or(value, |[low, high]| value.clamp(low, high))
    }
}
