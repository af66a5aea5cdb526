//! State elimination on a full matrix, for a small component or the dense remainder of a large one.

use super::system::FlowSystem;

/// A [`FlowSystem`] as a full matrix. It is reused for many components, since allocating would cost more than solving.
#[derive(Default)]
pub(super) struct DenseSystem {
    pub inflow: Vec<f64>,
    pub exit: Vec<f64>,
    matrix: Vec<f64>,
    leaving: Vec<f64>,
}

pub(super) fn visits(system: &FlowSystem) -> Vec<f64> {
    let mut dense = DenseSystem::default();
    dense.clear(system.rows.len());
    dense.inflow.clone_from(&system.inflow);
    dense.exit.clone_from(&system.exit);
    for (state, row) in system.rows.iter().enumerate() {
        row.edges().iter().for_each(|edge| dense.link(state, edge.to, edge.chance));
    }
    dense.visits().to_vec()
}

impl DenseSystem {
    pub fn clear(&mut self, size: usize) {
        let Self { inflow, exit, matrix, leaving } = self;
        for (values, length) in [(inflow, size), (exit, size), (leaving, size), (matrix, size * size)] {
            values.clear();
            values.resize(length, 0.0);
        }
    }

    pub fn link(&mut self, from: usize, to: usize, chance: f64) {
        self.matrix[from * self.inflow.len() + to] = chance;
    }

    /// Solves for the expected visits to each state. This overwrites the system.
    pub fn visits(&mut self) -> &[f64] {
        let [inflow, exit, matrix, leaving] =
            [&mut self.inflow, &mut self.exit, &mut self.matrix, &mut self.leaving].map(Vec::as_mut_slice);
        let size = inflow.len();
        // States are eliminated from last to first. The diagonal accumulates self-loops, and is never read.
        for state in (0..size).rev() {
            let (earlier_rows, own_row) = matrix.split_at_mut(state * size);
            let onward = &mut own_row[..state];
            leaving[state] = (exit[state] + onward.iter().sum::<f64>()).max(f64::MIN_POSITIVE);
            onward.iter_mut().for_each(|chance| *chance /= leaving[state]);
            let (own_inflow, exit_share) = (inflow[state], exit[state] / leaving[state]);
            add_scaled(inflow, own_inflow, onward);
            for (row, exit) in earlier_rows.chunks_exact_mut(size).zip(exit.iter_mut()) {
                let chance = row[state];
                if chance != 0.0 {
                    add_scaled(row, chance, onward);
                    *exit += chance * exit_share;
                }
            }
        }

        let visits = inflow;
        for (state, leaving) in leaving.iter().enumerate() {
            let own = (visits[state] / leaving).min(f64::MAX);
            visits[state] = own;
            add_scaled(&mut visits[state + 1..], own, &matrix[state * size..][state + 1..size]);
        }
        visits
    }
}

/// Adds `factor * terms` to the start of `sums`.
pub(super) fn add_scaled(sums: &mut [f64], factor: f64, terms: &[f64]) {
    if factor != 0.0 {
        for (sum, term) in sums.iter_mut().zip(terms) {
            *sum += factor * term;
        }
    }
}
