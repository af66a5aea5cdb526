//! Gauss-Seidel iteration with a proven bound on its error, for components that elimination would fill with edges.
//!
//! That the sweeps have settled proves nothing: between two weakly joined clusters, chance moves too slowly to show.
//! So the result is checked. The visits solve `x A = b`, and the inverse of `A` has no negative entry. Hence, if
//! `|b - x A| <= y A` in every state, no visit count is further than `y` from the truth.
//!
//! That bound grows with the length of a run. So runs are split at each return to one much-visited state, the pivot,
//! and the parts are joined without subtraction. A component that is rarely left then costs no accuracy.

use super::system::FlowSystem;

/// The relative error that must be proven for each of the two kinds of part. Joining them at most quadruples it.
const PROVEN_ERROR: f64 = 2.5e-9;
/// The largest relative change in a sweep that counts as none.
const TOLERANCE: f64 = 1e-14;
/// The share of the old value that each sweep keeps. This damping stops a periodic chain from oscillating.
const INERTIA: f64 = 0.05;
/// Counts near underflow have no relative accuracy, so the bound on a smaller count is that on this one.
const NEGLIGIBLE: f64 = 1e-250;
/// What is divided by must be far above that.
const MIN_ESCAPE: f64 = 1e-200;

/// The expected visits to each state, and whether their error is proven to be at most one part in 10⁸.
pub(super) fn visits(system: &FlowSystem, max_sweeps: usize) -> (Vec<f64>, bool) {
    let parts = Parts::new(system, max_sweeps);
    let pivot = parts.pivot;
    let (mut entering, mut restarting) = (system.inflow.clone(), vec![0.0; system.rows.len()]);
    entering[pivot] = 0.0;
    system.rows[pivot].edges().iter().for_each(|edge| restarting[edge.to] = edge.chance);
    let (first, is_first_proven) = parts.solve(&entering);
    let (later, is_later_proven) = parts.solve(&restarting);

    let arriving = system.inflow[pivot] + dot(&first, &parts.to_pivot);
    let escaping = system.exit[pivot] + dot(&later, &system.exit);
    let at_pivot = (arriving / escaping.max(f64::MIN_POSITIVE)).min(f64::MAX);
    let mut visits: Vec<_> = first.iter().zip(&later).map(|(a, b)| (a + at_pivot * b).min(f64::MAX)).collect();
    visits[pivot] = at_pivot;
    (visits, is_first_proven && is_later_proven && arriving.min(escaping) > MIN_ESCAPE)
}

/// A system whose runs stop when they come to the pivot.
struct Parts<'a> {
    system: &'a FlowSystem,
    pivot: usize,
    to_pivot: Vec<f64>,
    /// The `(source, chance)` edges into each state, but for those to and from the pivot.
    sources: Vec<Vec<(usize, f64)>>,
    leaving: Vec<f64>,
    max_sweeps: usize,
}

impl<'a> Parts<'a> {
    fn new(system: &'a FlowSystem, max_sweeps: usize) -> Self {
        let size = system.rows.len();
        let edges = || (0..size).flat_map(|from| system.rows[from].edges().iter().map(move |edge| (from, edge)));
        let leaving: Vec<_> = (0..size).map(|state| system.leaving(state)).collect();
        let mut pull = vec![0.0; size];
        edges().for_each(|(from, edge)| pull[edge.to] += edge.chance / leaving[from]);
        let pivot = (0..size).max_by(|&a, &b| f64::total_cmp(&pull[a], &pull[b])).unwrap_or_default();
        let (mut sources, mut to_pivot) = (vec![Vec::new(); size], vec![0.0; size]);
        for (from, edge) in edges().filter(|&(from, _)| from != pivot) {
            if edge.to == pivot {
                to_pivot[from] = edge.chance;
            } else {
                sources[edge.to].push((from, edge.chance));
            }
        }
        Self { system, pivot, to_pivot, sources, leaving, max_sweeps }
    }

    /// The visits before the pivot, and whether [`PROVEN_ERROR`] bounds their error.
    fn solve(&self, inflow: &[f64]) -> (Vec<f64>, bool) {
        let states = self.reached(inflow);
        let visits = self.iterate(inflow, &states);
        // The residuals are about proportional to the flow through each state, so `y` is a multiple of this solution.
        let mut flow = vec![0.0; visits.len()];
        states.iter().for_each(|&state| flow[state] = (visits[state] + NEGLIGIBLE * 1e-30) * self.leaving[state]);
        let bound = self.iterate(&flow, &states);

        let mut factor = 0.0_f64;
        for &state in &states {
            let ((net, rounding), (slack, slack_rounding)) = (self.net(&visits, state), self.net(&bound, state));
            let residual = (inflow[state] - net).abs() + rounding + f64::EPSILON * inflow[state];
            let multiple = residual / (slack - slack_rounding);
            if !(multiple.is_finite() && multiple > 0.0) {
                return (visits, false);
            }
            factor = factor.max(multiple);
        }
        let is_proven =
            states.iter().all(|&state| factor * bound[state] <= PROVEN_ERROR * (visits[state] + NEGLIGIBLE));
        (visits, is_proven)
    }

    /// One entry of `x A`: what leaves a state, less what comes from the others. With it, the most that rounding hides.
    fn net(&self, visits: &[f64], state: usize) -> (f64, f64) {
        let (leaving, arriving) = (visits[state] * self.leaving[state], self.arrivals(visits, state));
        let [ways_out, ways_in] = [self.system.rows[state].edges().len(), self.sources[state].len()].map(|n| n + 3);
        let rounding = f64::EPSILON / 2.0 * (ways_out as f64 * leaving + ways_in as f64 * arriving);
        (leaving - arriving, rounding + f64::MIN_POSITIVE)
    }

    fn arrivals(&self, visits: &[f64], state: usize) -> f64 {
        self.sources[state].iter().map(|&(source, chance)| visits[source] * chance).sum()
    }

    /// The states that the inflow gets to, nearest first. All others have exactly no visits.
    fn reached(&self, inflow: &[f64]) -> Vec<usize> {
        let mut is_seen: Vec<_> = inflow.iter().map(|&inflow| inflow > 0.0).collect();
        let (mut states, mut searched) = ((0..inflow.len()).filter(|&state| is_seen[state]).collect::<Vec<_>>(), 0);
        is_seen[self.pivot] = true;
        while let Some(&state) = states.get(searched) {
            let onward = self.system.rows[state].edges().iter().map(|edge| edge.to);
            states.extend(onward.filter(|&to| !std::mem::replace(&mut is_seen[to], true)));
            searched += 1;
        }
        states
    }

    fn iterate(&self, inflow: &[f64], states: &[usize]) -> Vec<f64> {
        let entering: f64 = inflow.iter().sum();
        let mut visits = vec![0.0; inflow.len()];
        states.iter().for_each(|&state| visits[state] = 1.0);
        for _ in 0..self.max_sweeps {
            // Rescales so that outflow equals inflow. The number of sweeps then depends on how well the states mix, and
            // not on how rarely they are left.
            let outflow = dot(&visits, &self.system.exit) + dot(&visits, &self.to_pivot);
            let scale = entering / outflow.max(f64::MIN_POSITIVE);
            visits.iter_mut().for_each(|visits| *visits = (*visits * scale).min(f64::MAX));

            let mut settled = true;
            for &state in states {
                let (old, new) = (visits[state], (inflow[state] + self.arrivals(&visits, state)) / self.leaving[state]);
                settled &= (new - old).abs() <= TOLERANCE * old + f64::MIN_POSITIVE;
                visits[state] = (INERTIA * old + (1.0 - INERTIA) * new).min(f64::MAX);
            }
            if settled {
                break;
            }
        }
        visits
    }
}

fn dot(first: &[f64], second: &[f64]) -> f64 {
    first.iter().zip(second).map(|(a, b)| a * b).sum()
}
