//! Expected visits within one component, by removing its states one at a time.
//!
//! Self-loops are never stored. The chance of leaving a state is the sum of its other edges rather than one minus its
//! self-loop, which is what keeps the method free of subtraction.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::mem;

use super::settling::Effort;
use super::system::FlowSystem;
use super::{dense, iteration};

/// The most states solved as a dense matrix: 32 MB, and about a second.
const MAX_DENSE: usize = 2_000;
/// The same, where iteration proves nothing: 290 MB, and half a minute.
const LAST_RESORT_DENSE: usize = 6_000;
/// A remainder is dense once one in this many of its possible edges exists.
const DENSE_ONE_IN: usize = 12;
/// Removing a state that joins no more pairs than this is always worth it.
const CHEAP_PAIRS: usize = 16;
/// Past this many states, a remainder is quicker to iterate than to eliminate.
const WORTH_ITERATING: usize = 300;
const MAX_TRIAL_SWEEPS: usize = 2_000;
/// Elimination may add this many edges, which bounds its memory, and join this many pairs, which bounds its time.
const MAX_NEW_EDGES: usize = 12_000_000;
const MAX_PAIRS: usize = 1_500_000_000;
/// How many edges each long iteration may follow.
const MAX_SWEPT_EDGES: usize = 500_000_000;

/// The expected visits to each state, and whether their accuracy is proven.
pub(super) fn visits(system: FlowSystem) -> (Vec<f64>, bool) {
    let mut elimination = Elimination::new(system);
    elimination.remove_states(CHEAP_PAIRS);
    let (visits, is_proven) = if elimination.remaining > WORTH_ITERATING {
        visits_in_tangle(&elimination.remainder())
    } else {
        elimination.remove_states(usize::MAX);
        (dense::visits(&elimination.remainder()), true)
    };
    (elimination.restore(visits), is_proven)
}

/// Iteration is quick, but proves nothing where parts are barely joined. Elimination can run out of room.
fn visits_in_tangle(system: &FlowSystem) -> (Vec<f64>, bool) {
    let edge_count = system.rows.iter().map(|row| row.edges().len()).sum::<usize>().max(1);
    // A trial that fails should not take much longer than eliminating does.
    let trial_sweeps = (system.rows.len().saturating_pow(3) / (40 * edge_count)).min(MAX_TRIAL_SWEEPS);
    if let Some(proven) = iteration::visits(system, Effort::Trial(trial_sweeps)) {
        return proven;
    }
    let mut elimination = Elimination::new(system.clone());
    elimination.remove_states(usize::MAX);
    if elimination.remaining <= MAX_DENSE {
        return (elimination.restore(dense::visits(&elimination.remainder())), true);
    }
    match iteration::visits(system, Effort::LastResort(MAX_SWEPT_EDGES / edge_count)) {
        Some((visits, is_proven)) if is_proven || elimination.remaining > LAST_RESORT_DENSE => (visits, is_proven),
        _ => (elimination.restore(dense::visits(&elimination.remainder())), true),
    }
}

struct Elimination {
    system: FlowSystem,
    /// The states that lead to each state. Removed ones stay listed, but are not counted in `source_counts`.
    sources: Vec<Vec<usize>>,
    source_counts: Vec<usize>,
    is_removed: Vec<bool>,
    /// States by the pairs that their removal joins (Markowitz's order). An entry is stale if that number has changed.
    queue: BinaryHeap<Reverse<(usize, usize)>>,
    removals: Vec<Removal>,
    /// The `(source, chance)` edges into each removed state when it was removed, in the order of `removals`.
    removed_edges: Vec<(usize, f64)>,
    scratch: Vec<usize>,
    remaining: usize,
    edge_count: usize,
    new_edges: usize,
    joined_pairs: usize,
}

struct Removal {
    state: usize,
    leaving: f64,
    first_edge: usize,
}

impl Elimination {
    fn new(system: FlowSystem) -> Self {
        let size = system.rows.len();
        let mut sources = vec![Vec::new(); size];
        for (state, row) in system.rows.iter().enumerate() {
            row.edges().iter().for_each(|edge| sources[edge.to].push(state));
        }
        let source_counts: Vec<_> = sources.iter().map(Vec::len).collect();
        let mut this = Self {
            edge_count: source_counts.iter().sum(),
            system,
            sources,
            source_counts,
            is_removed: vec![false; size],
            queue: BinaryHeap::new(),
            removals: Vec::with_capacity(size),
            removed_edges: Vec::new(),
            scratch: vec![0; size],
            remaining: size,
            new_edges: 0,
            joined_pairs: 0,
        };
        this.queue = (0..size).map(|state| Reverse((this.pairs(state), state))).collect();
        this
    }

    fn pairs(&self, state: usize) -> usize {
        self.source_counts[state].saturating_mul(self.system.rows[state].edges().len())
    }

    /// Removes states, cheapest first, until the rest is dense or too costly.
    fn remove_states(&mut self, max_pairs: usize) {
        while let Some(&Reverse((pairs, state))) = self.queue.peek() {
            let is_current = !self.is_removed[state] && pairs == self.pairs(state);
            let is_dense = self.remaining <= MAX_DENSE && self.edge_count >= self.remaining.pow(2) / DENSE_ONE_IN;
            let is_spent = self.new_edges.saturating_add(pairs) > MAX_NEW_EDGES || self.joined_pairs > MAX_PAIRS;
            if is_dense || is_current && (pairs > max_pairs || is_spent) {
                return;
            }
            self.queue.pop();
            if is_current {
                self.joined_pairs += pairs;
                self.remove(state);
            }
        }
    }

    fn remove(&mut self, state: usize) {
        let leaving = self.system.leaving(state);
        let mut onward = mem::take(&mut self.system.rows[state]).into_edges();
        for edge in &mut onward {
            edge.chance /= leaving;
            self.system.inflow[edge.to] += self.system.inflow[state] * edge.chance;
            self.source_counts[edge.to] -= 1;
        }
        let exit_share = self.system.exit[state] / leaving;
        self.removals.push(Removal { state, leaving, first_edge: self.removed_edges.len() });
        self.is_removed[state] = true;
        self.remaining -= 1;

        let mut sources = mem::take(&mut self.sources[state]);
        sources.retain(|&source| !self.is_removed[source]);
        self.edge_count -= onward.len() + sources.len();
        for &source in &sources {
            let chance = self.system.rows[source].bypass(source, state, &onward, &mut self.scratch, |to| {
                self.sources[to].push(source);
                self.source_counts[to] += 1;
                self.edge_count += 1;
                self.new_edges += 1;
            });
            self.system.exit[source] += chance * exit_share;
            self.removed_edges.push((source, chance));
        }
        for neighbour in sources.into_iter().chain(onward.iter().map(|edge| edge.to)) {
            self.queue.push(Reverse((self.pairs(neighbour), neighbour)));
        }
    }

    fn remaining_states(&self) -> impl Iterator<Item = usize> {
        (0..self.is_removed.len()).filter(|&state| !self.is_removed[state])
    }

    /// The system of the remaining states, renumbered from 0.
    fn remainder(&self) -> FlowSystem {
        let mut place = vec![0; self.is_removed.len()];
        self.remaining_states().enumerate().for_each(|(index, state)| place[state] = index);
        let mut remainder = FlowSystem::new(self.remaining);
        for (index, state) in self.remaining_states().enumerate() {
            remainder.inflow[index] = self.system.inflow[state];
            remainder.exit[index] = self.system.exit[state];
            for edge in self.system.rows[state].edges() {
                remainder.rows[index].push(place[edge.to], edge.chance);
            }
        }
        remainder
    }

    /// Back-substitution: extends the remainder's visits to the removed states, last removed first.
    fn restore(&self, of_remainder: Vec<f64>) -> Vec<f64> {
        let mut visits = vec![0.0; self.is_removed.len()];
        self.remaining_states().zip(of_remainder).for_each(|(state, value)| visits[state] = value);
        let mut edges = self.removed_edges.as_slice();
        for &Removal { state, leaving, first_edge } in self.removals.iter().rev() {
            let (earlier, own) = edges.split_at(first_edge);
            let arrivals: f64 = own.iter().map(|&(source, chance)| visits[source] * chance).sum();
            visits[state] = ((self.system.inflow[state] + arrivals) / leaving).min(f64::MAX);
            edges = earlier;
        }
        visits
    }
}
