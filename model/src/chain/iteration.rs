//! Gauss-Seidel iteration, for components that elimination would fill with edges.

use super::elimination::System;

/// The largest relative change in a sweep that counts as none.
const TOLERANCE: f64 = 1e-13;
/// Keeping a little of the old value stops a periodic chain from swinging for ever.
const INERTIA: f64 = 0.05;

/// The expected visits to each state, and whether they settled within `max_sweeps`.
pub(super) fn visits(system: &System, max_sweeps: usize) -> (Vec<f64>, bool) {
    let size = system.rows.len();
    let mut sources = vec![Vec::new(); size];
    for (state, row) in system.rows.iter().enumerate() {
        row.edges().iter().for_each(|edge| sources[edge.to].push((state, edge.chance)));
    }
    let leaving: Vec<_> = (0..size).map(|state| system.leaving(state)).collect();
    let inflow: f64 = system.inflow.iter().sum();

    let mut visits = vec![1.0; size];
    for _ in 0..max_sweeps {
        // Scaling until as much leaves as enters makes the sweeps needed depend on how well the states mix,
        // and not on how rarely they are left.
        let outflow: f64 = visits.iter().zip(&system.exit).map(|(visits, exit)| visits * exit).sum();
        let scale = inflow / outflow.max(f64::MIN_POSITIVE);
        visits.iter_mut().for_each(|visits| *visits = (*visits * scale).min(f64::MAX));

        let mut settled = true;
        for (state, sources) in sources.iter().enumerate() {
            let arrivals: f64 = sources.iter().map(|&(source, chance)| visits[source] * chance).sum();
            let (old, new) = (visits[state], (system.inflow[state] + arrivals) / leaving[state]);
            settled &= (new - old).abs() <= TOLERANCE * old + f64::MIN_POSITIVE;
            visits[state] = (INERTIA * old + (1.0 - INERTIA) * new).min(f64::MAX);
        }
        if settled {
            return (visits, true);
        }
    }
    (visits, false)
}
