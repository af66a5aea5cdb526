//! One target's chance, and its slope against the weight of every transition, from two solves of the chain.
//!
//! Raising a transition's weight moves chance from its siblings to it. That matters as often as its state is visited,
//! and by as much as the prospect after it beats the prospect before. The visits come from the chain run forward.
//! The prospects come from the chain run backward from the target, where visits count only the runs that get there.

use std::collections::BTreeMap;

use crate::chain::{Chain, spread};
use crate::ids::{Id, StateId};
use crate::machine::{Machine, Weighing};
use crate::odds::Odds;
use crate::program::Assumed;

/// Flows into every state, so that those which no run visits yet have a prospect too. The solver never subtracts, so
/// a trickle is solved as accurately as the rest.
const TRICKLE: f64 = 1e-60;

/// For each transition, the chance that the machine which it runs comes to an end; 1 where it runs none.
pub fn returns(machine: &Machine, scope: &Assumed<'_>) -> Vec<f64> {
    let mut known = BTreeMap::new();
    let ends = |id| Odds::of(id, scope).map_or(1.0, |odds| (1.0 - odds.stuck - odds.forever).max(0.0));
    let inner = machine.transitions.values().map(|transition| transition.inner);
    inner.map(|inner| inner.map_or(1.0, |id| *known.entry(id).or_insert_with(|| ends(id)))).collect()
}

/// The runs of one person, which stop at the first marked state.
pub struct Flow<'a> {
    machine: &'a Machine,
    marked: &'a [bool],
    returns: &'a [f64],
    /// From the source, which is the state after the machine's own, and on to the sink after that.
    edges: Vec<(u32, u32, f64)>,
    visits: Vec<f64>,
}

impl<'a> Flow<'a> {
    pub fn new(machine: &'a Machine, scope: &Assumed<'_>, marked: &'a [bool], returns: &'a [f64]) -> Self {
        let count = machine.states.len();
        let (source, sink) = (count as u32, count as u32 + 1);
        let mut edges = Vec::with_capacity(machine.transitions.len() + count);
        for ((transition, chance), returns) in machine.transitions.values().zip(machine.chances(scope)).zip(returns) {
            let (from, chance) = (transition.from, chance.filter(|_| !marked[transition.from.index()]).unwrap_or(0.0));
            let ways = [(from.0, transition.to.0, chance * returns), (from.0, sink, chance * (1.0 - returns))];
            edges.extend(ways.into_iter().filter(|edge| edge.2 > 0.0));
        }
        // A run that can never stop might as well stop at once, which keeps every count of visits finite.
        let mut moves = vec![false; count + 2];
        edges.iter().for_each(|edge| moves[edge.0 as usize] = true);
        let stops = (0..count + 2).filter(|&state| !moves[state]).map(StateId::new);
        let can_stop = spread(count + 2, edges.iter().map(|edge| (StateId(edge.1), StateId(edge.0))), stops);
        edges.retain(|edge| can_stop[edge.0 as usize]);
        let inflow = |state| (source, state, if machine.start == Some(StateId(state)) { 1.0 } else { TRICKLE });
        edges.extend((0..source).map(inflow));
        let visits = Chain::new(count + 2, edges.iter().copied()).solve(source).visits;
        Self { machine, marked, returns, edges, visits }
    }

    fn arrivals(&self) -> impl Iterator<Item = (u32, f64)> {
        (0..)
            .zip(&self.visits)
            .zip(self.marked)
            .filter(|(_, is_marked)| **is_marked)
            .map(|((state, &visits), _)| (state, visits))
    }

    pub fn chance(&self) -> f64 {
        let chance = self.arrivals().fold(0.0, |sum, (_, visits)| sum + visits);
        if chance < TRICKLE * 1e10 { 0.0 } else { chance.min(1.0) }
    }

    /// How fast the chance grows with the weight of each transition.
    pub(crate) fn slopes(&self, scope: &Assumed<'_>) -> Vec<f64> {
        let (machine, goal) = (self.machine, self.visits.len() as u32);
        let backward = self.edges.iter().map(|&(from, to, chance)| (to, from, self.visits[from as usize] * chance));
        let backward = backward.chain(self.arrivals().map(|(state, visits)| (goal, state, visits)));
        let successful = Chain::new(goal as usize + 1, backward).solve(goal).visits;
        let arrived: f64 = self.arrivals().map(|(_, visits)| visits).sum();
        let prospect = |state: StateId| arrived * successful[state.index()] / self.visits[state.index()];
        let (mut slopes, mut weighing) = (vec![0.0; machine.transitions.len()], Weighing::default());
        for from in machine.states.ids().filter(|from| !self.marked[from.index()]) {
            machine.weigh(from, scope, &mut weighing);
            for (&exit, _) in machine.states[from].exits.iter().zip(weighing.weights()).filter(|(_, it)| it.is_some()) {
                let gain = self.returns[exit.index()] * prospect(machine.transitions[exit].to) - prospect(from);
                let slope = self.visits[from.index()] * gain / weighing.total();
                slopes[exit.index()] = if slope.is_finite() { slope } else { 0.0 };
            }
        }
        slopes
    }
}
