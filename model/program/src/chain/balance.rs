//! Flow equations, laid out for Gauss-Seidel sweeps: in each state, what leaves equals what arrives.

/// The share of the old value that a sweep keeps. This damping stops a periodic chain from oscillating.
const INERTIA: f64 = 0.05;

/// `visits × leaving = inflow + Σ visits[source] × chance`, for each state.
#[derive(Clone, Default)]
pub(super) struct Balance {
    pub inflow: Vec<f64>,
    /// The part of `leaving` that goes to no state.
    pub exit: Vec<f64>,
    pub leaving: Vec<f64>,
    /// Where each state's edges begin in `edges`, and where the last state's end.
    pub offsets: Vec<usize>,
    /// `(source, chance)`.
    pub edges: Vec<(usize, f64)>,
}

/// How far from balance a state may be, as shares of what leaves it and of its inflow.
#[derive(Clone, Copy)]
pub(super) struct Tolerance {
    pub of_flow: f64,
    pub of_inflow: f64,
}

impl Balance {
    pub fn size(&self) -> usize {
        self.leaving.len()
    }

    pub fn sources(&self, state: usize) -> &[(usize, f64)] {
        &self.edges[self.offsets[state]..self.offsets[state + 1]]
    }

    pub fn arrivals(&self, visits: &[f64], state: usize) -> f64 {
        self.sources(state).iter().map(|&(source, chance)| visits[source] * chance).sum()
    }

    /// The visits that would balance this state, if no other's changed.
    fn balanced(&self, visits: &[f64], state: usize) -> f64 {
        (self.inflow[state] + self.arrivals(visits, state)) / self.leaving[state]
    }

    pub fn sweep(&self, visits: &mut [f64], states: impl Iterator<Item = usize>) {
        for state in states {
            visits[state] = representable(INERTIA * visits[state] + (1.0 - INERTIA) * self.balanced(visits, state));
        }
    }

    /// Makes outflow equal inflow. The number of sweeps then depends on how well the states mix, and not on how rarely
    /// they are left.
    pub fn rescale(&self, visits: &mut [f64]) {
        let scale = self.inflow.iter().sum::<f64>() / dot(visits, &self.exit).max(f64::MIN_POSITIVE);
        visits.iter_mut().for_each(|visits| *visits = representable(*visits * scale));
    }

    /// How many times its tolerance the worst state is from balance.
    pub fn imbalance(&self, visits: &[f64], tolerance: Tolerance) -> f64 {
        let of_state = |state: usize| {
            let allowed =
                tolerance.of_flow * visits[state] + tolerance.of_inflow * self.inflow[state] / self.leaving[state];
            (self.balanced(visits, state) - visits[state]).abs() / (allowed + f64::MIN_POSITIVE)
        };
        (0..self.size()).map(of_state).fold(0.0, f64::max)
    }
}

/// Positive and finite, so that it can be divided by, and scaled again.
pub(super) fn representable(visits: f64) -> f64 {
    if visits > f64::MIN_POSITIVE { visits.min(f64::MAX) } else { f64::MIN_POSITIVE }
}

pub(super) fn dot(first: &[f64], second: &[f64]) -> f64 {
    first.iter().zip(second).map(|(a, b)| a * b).sum()
}
