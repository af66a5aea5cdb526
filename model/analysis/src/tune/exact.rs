//! One target's chance, and its slope against every knob, where a machine can be solved as it is.

use std::collections::BTreeMap;

use mien_base::ids::Id;
use mien_program::defs::AssumedScope;
use mien_program::defs::machine::Machine;

use super::flow::TargetChain;
use super::knobs::{Knob, knobs_by_transition};
use crate::odds::{Odds, representable_chances};
use crate::stay::Stay;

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
        let (sink, offers) = (marked.len() as u32, representable_chances(machine, scope).0);
        let edges = offers.into_iter().flat_map(|offer| {
            let (from, to, returns) =
                (offer.state.0, machine.transitions[offer.transition].to.0, returns[offer.transition.index()]);
            [(from, to, offer.chance * returns), (from, sink, offer.chance * (1.0 - returns))]
        });
        Self { machine, returns, flow: TargetChain::new(machine.start.map(Id::index), edges, marked) }
    }

    /// How fast the chance grows as each knob turns from its value.
    pub fn slopes(&self, scope: &AssumedScope<'_>, knobs: &[Knob], values: &[f64]) -> Vec<f64> {
        let (machine, prospects) = (self.machine, self.flow.prospects());
        let (mut slopes, mut stay) = (vec![0.0; knobs.len()], Stay::default());
        let knobs_of = knobs_by_transition(machine, knobs);
        for from in machine.states.ids() {
            stay.weigh(machine, from, scope);
            let after = |position: usize| {
                let id = stay.ways()[position].transition;
                self.returns[id.index()] * prospects[machine.transitions[id].to.index()]
            };
            stay.gains(prospects[from.index()], after, |way, gain| {
                let slope = self.flow.slope(from.index(), gain, way.total);
                for &index in &knobs_of[way.transition.index()] {
                    slopes[index] += slope * knobs[index].growth(values[index], way.total, machine, scope);
                }
            });
        }
        slopes
    }
}
