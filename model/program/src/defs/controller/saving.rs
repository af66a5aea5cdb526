//! Converts a controller's [`Signals`] to and from their form in a saved game.
//!
//! A file format: a field may be added with a default, and none may change its meaning.

use std::collections::BTreeMap;

use mien_base::ids::Name;
use serde::{Deserialize, Serialize};

use super::{Controller, Signals};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SavedSignals {
    /// The nodes whose value is not 0.
    pub nodes: BTreeMap<Name, f64>,
    /// For each `mix`: the seconds since its last draw and until its next, then its old shares and its new.
    pub mixes: BTreeMap<Name, Vec<f64>>,
    pub has_run: bool,
}

impl Signals {
    pub fn saved(&self, controller: &Controller) -> SavedSignals {
        let mix = |(slot, mix): (_, super::mix::Mix)| {
            (controller.slots.name(slot).clone(), self.memory[mix.memory()].to_vec())
        };
        SavedSignals {
            nodes: controller.slots.named(&self.values, |_, value| value != 0.0),
            mixes: controller.mixes().map(mix).collect(),
            has_run: self.has_run,
        }
    }

    /// The caller must set the parameters afterwards.
    pub fn restored(saved: &SavedSignals, controller: &Controller) -> Self {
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
