//! A running controller, to and from a saved game.

use super::{Controller, Signals};
use crate::saved;

impl Signals {
    pub(crate) fn saved(&self, controller: &Controller) -> saved::Signals {
        let mix = |(slot, mix): (_, super::mix::Mix)| {
            (controller.slots.name(slot).clone(), self.memory[mix.memory()].to_vec())
        };
        saved::Signals {
            nodes: controller.slots.named(&self.values, |_, value| value != 0.0),
            mixes: controller.mixes().map(mix).collect(),
            has_run: self.has_run,
        }
    }

    /// Its parameters are yet to be set.
    pub(crate) fn restored(saved: &saved::Signals, controller: &Controller) -> Self {
        let mut signals = Self { has_run: saved.has_run, ..Self::new(controller) };
        controller.slots.known(&saved.nodes).for_each(|(slot, &value)| signals.values[slot.0 as usize] = value);
        for (slot, mix) in controller.mixes() {
            let memory = saved.mixes.get(controller.slots.name(slot));
            if let Some(memory) = memory.filter(|memory| memory.len() == mix.memory().len()) {
                let own = signals.memory[mix.memory()].iter_mut();
                own.zip(memory).for_each(|(own, saved)| *own = saved.max(0.0));
            }
        }
        signals
    }
}
