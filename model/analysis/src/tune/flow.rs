//! The chance of getting to a marked state, and its slopes, from two solves of a chain.
//!
//! Raising a transition's weight moves chance from its siblings to it. That matters as often as its state is visited,
//! and by as much as the prospect after it beats the prospect before. The visits come from the chain run forward.
//! The prospects come from the chain run backward from the target, where visits count only the runs that get there.

use mien_base::ids::{Id, StateId};
use mien_program::chain::{Chain, spread};

/// A tiny inflow to every state, so that states which no run visits yet have a prospect too. The solver never
/// subtracts, so this is solved as accurately as the rest.
const TRICKLE: f64 = 1e-60;

/// Runs that stop at the first marked state.
pub struct TargetChain<'a> {
    marked: &'a [bool],
    /// Among the states, to the sink after them, and from the source after that.
    edges: Vec<(u32, u32, f64)>,
    visits: Vec<f64>,
}

impl<'a> TargetChain<'a> {
    /// There is a mark for each state. An edge to the number after the last state loses its runs.
    pub fn new(start: Option<usize>, edges: impl Iterator<Item = (u32, u32, f64)>, marked: &'a [bool]) -> Self {
        let (count, source) = (marked.len(), marked.len() as u32 + 1);
        let mut edges: Vec<_> = edges.filter(|edge| edge.2 > 0.0 && !marked[edge.0 as usize]).collect();
        // States from which a run can never stop are made terminal, which keeps every count of visits finite.
        let mut moves = vec![false; count + 2];
        edges.iter().for_each(|edge| moves[edge.0 as usize] = true);
        let stops = (0..count + 2).filter(|&state| !moves[state]).map(StateId::new);
        let can_stop = spread(count + 2, edges.iter().map(|edge| (StateId(edge.1), StateId(edge.0))), stops);
        edges.retain(|edge| can_stop[edge.0 as usize]);
        edges.extend((0..count).map(|state| (source, state as u32, if start == Some(state) { 1.0 } else { TRICKLE })));
        let visits = Chain::new(count + 2, edges.iter().copied()).solve(source).visits;
        Self { marked, edges, visits }
    }

    fn arrivals(&self) -> impl Iterator<Item = (u32, f64)> {
        let states = (0..).zip(&self.visits).zip(self.marked);
        states.filter(|(_, is_marked)| **is_marked).map(|((state, &visits), _)| (state, visits))
    }

    pub fn chance(&self) -> f64 {
        let chance = self.arrivals().fold(0.0, |sum, (_, visits)| sum + visits);
        if chance < TRICKLE * 1e10 { 0.0 } else { chance.min(1.0) }
    }

    /// The chance of getting to a marked state from each state.
    pub fn prospects(&self) -> Vec<f64> {
        let goal = self.visits.len() as u32;
        let backward = self.edges.iter().map(|&(from, to, chance)| (to, from, self.visits[from as usize] * chance));
        let backward = backward.chain(self.arrivals().map(|(state, visits)| (goal, state, visits)));
        let successful = Chain::new(goal as usize + 1, backward).solve(goal).visits;
        let arrived: f64 = self.arrivals().map(|(_, visits)| visits).sum();
        successful.iter().zip(&self.visits).map(|(successful, visits)| arrived * successful / visits).collect()
    }

    /// Against the weight of an exit of `from` that raises the prospect by `gain`, where all its exits weigh `total`.
    pub fn slope(&self, from: usize, gain: f64, total: f64) -> f64 {
        let slope = self.visits[from] * gain / total;
        if slope.is_finite() && !self.marked[from] { slope } else { 0.0 }
    }
}
