//! One target's chance, and its slope against every knob, where a machine can be solved as it is.

use std::collections::BTreeMap;

use mien_base::ids::Id;
use mien_program::defs::AssumedScope;
use mien_program::defs::machine::{Machine, Weighing};

use super::flow::TargetChain;
use super::knobs::Knob;
use crate::odds::{Odds, representable_chances};

/// For each transition, the chance that its inner machine reaches an end. 1 if it runs no machine.
pub fn returns(machine: &Machine, scope: &AssumedScope<'_>) -> Vec<f64> {
    let mut known = BTreeMap::new();
    let ends = |id| Odds::of(id, scope).map_or(0.0, |odds| odds.ending());
    let inner = machine.transitions.values().map(|transition| transition.inner);
    inner.map(|inner| inner.map_or(1.0, |id| *known.entry(id).or_insert_with(|| ends(id)))).collect()
}

/// The runs of one person through a machine that does not change what it reads.
pub struct MachineFlow<'a> {
    machine: &'a Machine,
    returns: &'a [f64],
    pub flow: TargetChain<'a>,
}

impl<'a> MachineFlow<'a> {
    pub fn new(machine: &'a Machine, scope: &AssumedScope<'_>, marked: &'a [bool], returns: &'a [f64]) -> Self {
        let (sink, chances) = (marked.len() as u32, representable_chances(machine, scope).0);
        let edges =
            machine.transitions.values().zip(chances).zip(returns).flat_map(|((transition, chance), returns)| {
                let (from, chance) = (transition.from.0, chance.unwrap_or(0.0));
                [(from, transition.to.0, chance * returns), (from, sink, chance * (1.0 - returns))]
            });
        Self { machine, returns, flow: TargetChain::new(machine.start.map(Id::index), edges, marked) }
    }

    /// How fast the chance grows as each knob turns from its value.
    pub fn slopes(&self, scope: &AssumedScope<'_>, knobs: &[Knob], values: &[f64]) -> Vec<f64> {
        let (machine, prospects) = (self.machine, self.flow.prospects());
        // For each transition, the slope against its weight, and the total weight of its state's exits.
        let (mut slopes, mut weighing) = (vec![[0.0; 2]; machine.transitions.len()], Weighing::default());
        for from in machine.states.ids() {
            machine.weigh(from, scope, &mut weighing);
            for (&exit, _) in machine.states[from].exits.iter().zip(weighing.weights()).filter(|(_, it)| it.is_some()) {
                let after = self.returns[exit.index()] * prospects[machine.transitions[exit].to.index()];
                let slope = self.flow.slope(from.index(), after - prospects[from.index()], weighing.total());
                slopes[exit.index()] = [slope, weighing.total()];
            }
        }
        let by_turn = |(knob, &value): (&Knob, &f64)| {
            let [slope, total] = slopes[knob.transition.index()];
            slope * knob.growth(value, total, machine, scope)
        };
        knobs.iter().zip(values).map(by_turn).collect()
    }
}
