use super::row::SparseRow;

/// The flow equations of a component: what enters each state, moves between states, and leaves the component.
#[derive(Clone)]
pub(super) struct FlowSystem {
    pub inflow: Vec<f64>,
    pub rows: Vec<SparseRow>,
    pub exit: Vec<f64>,
}

impl FlowSystem {
    pub fn new(size: usize) -> Self {
        Self { inflow: vec![0.0; size], rows: vec![SparseRow::default(); size], exit: vec![0.0; size] }
    }

    /// The chance of leaving a state. It is never 0, even after underflow, so it is safe to divide by.
    pub fn leaving(&self, state: usize) -> f64 {
        self.rows[state].edges().iter().fold(self.exit[state], |sum, edge| sum + edge.chance).max(f64::MIN_POSITIVE)
    }
}
