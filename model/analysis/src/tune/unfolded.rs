//! One target's chance, and its slope against every knob, for a machine that changes what it reads.
//!
//! The machine is unfolded into an ordinary chain. So the slopes have no noise, and show the way even to a state that
//! no sampled run would come to.

use mien_base::ids::{Id, MachineId};
use mien_program::defs::machine::Machine;
use mien_program::defs::{AssumedScope, TuningTarget};

use super::flow::TargetChain;
use super::knobs::{Knob, knobs_by_transition};
use crate::forecasts::{Dependencies, SpaceNode, StateSpace, Unfolding};
use crate::stay::Stay;

pub struct UnfoldedTarget<'a> {
    space: StateSpace<'a>,
    /// For each node.
    marked: Vec<bool>,
}

impl<'a> UnfoldedTarget<'a> {
    /// Runs that go beyond `max_nodes` count as not getting there.
    pub fn new(
        machine: MachineId,
        dependencies: &'a Dependencies<'a>,
        target: &'a TuningTarget,
        max_nodes: usize,
    ) -> Option<Self> {
        let scope =
            AssumedScope { program: dependencies.program, personality: &target.personality, values: &target.values };
        let space = StateSpace::of(machine, (&scope, dependencies), Unfolding::AnyWeights, max_nodes)?;
        let is_marked = |node: &SpaceNode<'_>| node.own_state().is_some_and(|state| target.marked[state.index()]);
        Some(Self { marked: space.nodes.iter().map(is_marked).collect(), space })
    }

    pub fn is_complete(&self) -> bool {
        self.space.is_complete
    }

    /// `machine` is the one that was unfolded, with any weights.
    pub fn flow(&self, machine: &Machine) -> TargetChain<'_> {
        let (mut edges, mut stay) = (Vec::new(), Stay::default());
        for (from, node) in (0..).zip(&self.space.nodes) {
            let (id, state) = node.innermost();
            let weighed = if node.own_state().is_some() { machine } else { &node.run.program().machines[id] };
            stay.weigh(weighed, state, &node.run);
            let chance = |position: usize| stay.ways()[position].chance().unwrap_or_default();
            edges.extend(node.exits.iter().map(|exit| (from, exit.to as u32, exit.share * chance(exit.position))));
        }
        TargetChain::new(Some(0), edges.into_iter(), &self.marked)
    }

    /// How fast the chance grows as each knob turns from its value.
    pub fn slopes(&self, machine: &Machine, knobs: &[Knob], values: &[f64]) -> Vec<f64> {
        let knobs_of = knobs_by_transition(machine, knobs);
        let (flow, mut slopes, mut stay) = (self.flow(machine), vec![0.0; knobs.len()], Stay::default());
        let prospects = flow.prospects();
        for (from, node) in self.space.nodes.iter().enumerate() {
            let Some(state) = node.own_state().filter(|_| !node.exits.is_empty()) else { continue };
            stay.weigh(machine, state, &node.run);
            let after = |position: usize| {
                let own = node.exits[node.exits.partition_point(|exit| exit.position < position)..].iter();
                own.take_while(|exit| exit.position == position).map(|exit| exit.share * prospects[exit.to]).sum()
            };
            stay.gains(prospects[from], after, |way, gain| {
                let slope = flow.slope(from, gain, way.total);
                for &index in &knobs_of[way.transition.index()] {
                    slopes[index] += slope * knobs[index].growth(values[index], way.total, machine, &node.run);
                }
            });
        }
        slopes
    }
}
