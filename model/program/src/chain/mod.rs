//! Exact analysis of finite Markov chains, with no sampling and no dense matrix of the whole.
//!
//! A chain is split into strongly connected components, and chance flows through them in order. Within a component,
//! states are eliminated without any subtraction (after Grassmann, Taksar and Heyman), so that a loop that is left
//! once in 10¹² turns is solved as accurately as any other. A component too large for that is iterated, and
//! counts as solved only where a bound on its error is proven.

mod anderson;
mod balance;
mod bounded;
mod components;
mod dense;
mod elimination;
mod iteration;
mod multilevel;
mod row;
mod settling;
mod solve;
mod spread;
mod system;
#[cfg(test)]
mod tests;

pub use spread::spread;

/// States numbered from 0, and the chances of stepping between them.
#[derive(Clone, Debug)]
pub struct Chain {
    /// Where each state's edges begin in `edges`, and where the last state's end.
    offsets: Vec<usize>,
    edges: Vec<ChainEdge>,
}

#[derive(Clone, Copy, Debug)]
struct ChainEdge {
    to: usize,
    chance: f64,
}

/// Where the runs from one state go.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Solution {
    /// Expected visits to each state. For a terminal state that is the chance of stopping there, and for a reachable
    /// state of a closed cycle it is infinite.
    pub visits: Vec<f64>,
    /// The chance of never stopping.
    pub forever: f64,
    /// False if the numbers are only estimates: no error bound was proven for a huge, densely connected part, or a loop
    /// is so hard to leave that its visits overflow.
    pub converged: bool,
}

/// The chance of reaching a set of states, and whether it can be trusted in full.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Reach {
    /// From 0 to 1.
    pub chance: f64,
    /// False if `chance` is only an estimate.
    pub converged: bool,
}

impl Chain {
    /// Builds a chain from `(from, to, chance)` edges. Each state's chances are scaled to sum to 1.
    ///
    /// Parallel edges add up. An edge is left out if it names no state, or if its chance is not positive and finite.
    /// A state with no edge is terminal.
    pub fn new(state_count: usize, edges: impl IntoIterator<Item = (u32, u32, f64)>) -> Self {
        let mut given: Vec<_> = edges
            .into_iter()
            .filter(|&(from, to, chance)| (from.max(to) as usize) < state_count && chance > 0.0 && chance.is_finite())
            .collect();
        given.sort_by_key(|&(from, to, _)| (from, to));

        let mut offsets = Vec::with_capacity(state_count + 1);
        let mut edges = Vec::with_capacity(given.len());
        for siblings in given.chunk_by(|a, b| a.0 == b.0) {
            offsets.resize(siblings[0].0 as usize + 1, edges.len());
            // Dividing by the largest first keeps the sum from overflowing.
            let largest = siblings.iter().map(|edge| edge.2).fold(0.0, f64::max);
            let weight = |edges: &[(u32, u32, f64)]| edges.iter().map(|edge| edge.2 / largest).sum::<f64>();
            let total = weight(siblings);
            edges.extend(
                siblings
                    .chunk_by(|a, b| a.1 == b.1)
                    .map(|parallel| ChainEdge { to: parallel[0].1 as usize, chance: weight(parallel) / total })
                    .filter(|edge| edge.chance > 0.0),
            );
        }
        offsets.resize(state_count + 1, edges.len());
        Self { offsets, edges }
    }

    fn state_count(&self) -> usize {
        self.offsets.len() - 1
    }

    /// Follows every run from `start`. If there is no such state, nothing is visited.
    pub fn solve(&self, start: u32) -> Solution {
        solve::solve(AbsorbingChain { chain: self, targets: &[] }, start as usize)
    }

    /// The sets of states that a run from `start` can enter, and then never leaves or stops in. Each is sorted.
    pub(crate) fn closed_loops(&self, start: u32) -> Vec<Vec<usize>> {
        let runs = AbsorbingChain { chain: self, targets: &[] };
        let closed = |members: &[usize]| {
            let mut members = members.to_vec();
            members.sort_unstable();
            let mut edges = members.iter().flat_map(|&state| runs.edges(state)).peekable();
            let is_closed = edges.peek().is_some() && edges.all(|edge| members.binary_search(&edge.to).is_ok());
            is_closed.then_some(members)
        };
        components::Components::reachable(runs, start as usize).in_flow_order().filter_map(closed).collect()
    }

    /// The chance of being in a state that `targets` marks, ever or `within` so many steps. The start counts.
    ///
    /// A limit on steps makes it an estimate only if it is huge, and runs linger that long among hundreds of states.
    pub fn reach(&self, start: u32, targets: &[bool], within: Option<u64>) -> Reach {
        let runs = AbsorbingChain { chain: self, targets };
        match within {
            Some(steps) => bounded::reach_within(runs, start as usize, steps),
            None => solve::reach(runs, start as usize),
        }
    }
}

/// A view of a chain in which the target states have no edges, so that runs stop there.
#[derive(Clone, Copy)]
struct AbsorbingChain<'a> {
    chain: &'a Chain,
    targets: &'a [bool],
}

impl<'a> AbsorbingChain<'a> {
    fn is_target(self, state: usize) -> bool {
        self.targets.get(state) == Some(&true)
    }

    fn edges(self, state: usize) -> &'a [ChainEdge] {
        let Chain { offsets, edges } = self.chain;
        if self.is_target(state) { &[] } else { &edges[offsets[state]..offsets[state + 1]] }
    }
}
