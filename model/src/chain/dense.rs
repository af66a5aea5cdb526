//! State elimination on a full matrix, for the small and tightly knit remainder of a component.

use super::elimination::System;

pub(super) fn visits(system: System) -> Vec<f64> {
    let System { mut inflow, rows, mut exit } = system;
    let size = rows.len();
    let mut matrix = vec![0.0; size * size];
    for (state, row) in rows.iter().enumerate() {
        row.edges().iter().for_each(|edge| matrix[state * size + edge.to] = edge.chance);
    }

    // States go from the last to the first. The diagonal gathers self-loops, and is never read.
    let mut leaving = vec![0.0; size];
    for state in (0..size).rev() {
        let (earlier_rows, own_row) = matrix.split_at_mut(state * size);
        let onward = &mut own_row[..state];
        leaving[state] = (exit[state] + onward.iter().sum::<f64>()).max(f64::MIN_POSITIVE);
        onward.iter_mut().for_each(|chance| *chance /= leaving[state]);
        let (own_inflow, exit_share) = (inflow[state], exit[state] / leaving[state]);
        add_scaled(&mut inflow, own_inflow, onward);
        for (row, exit) in earlier_rows.chunks_exact_mut(size).zip(&mut exit) {
            let chance = row[state];
            add_scaled(row, chance, onward);
            *exit += chance * exit_share;
        }
    }

    let mut visits = inflow;
    for (state, leaving) in leaving.into_iter().enumerate() {
        let own = (visits[state] / leaving).min(f64::MAX);
        visits[state] = own;
        add_scaled(&mut visits[state + 1..], own, &matrix[state * size..][state + 1..size]);
    }
    visits
}

/// Adds `factor * terms` to the start of `sums`.
pub(super) fn add_scaled(sums: &mut [f64], factor: f64, terms: &[f64]) {
    if factor != 0.0 {
        for (sum, term) in sums.iter_mut().zip(terms) {
            *sum += factor * term;
        }
    }
}
