//! Iteration with a proven bound on its error, for components that elimination would fill with edges.
//!
//! That the counts have settled proves nothing: between two weakly joined clusters, chance moves too slowly to show.
//! So the result is checked. The visits solve `x A = b`, and the inverse of `A` has no negative entry. Hence, if
//! `|b - x A| <= y A` in every state, no visit count is further than `y` from the truth.
//!
//! That bound grows with the length of a run. Where it is too wide, runs are split at each return to one much-visited
//! state, the pivot, and the parts are joined without subtraction. A component that is rarely left then costs no accuracy.

use super::balance::{Balance, Tolerance, dot};
use super::settling::{Effort, settle};
use super::system::FlowSystem;

/// The relative error that must be proven for each of the two kinds of part. Joining them at most quadruples it.
const PROVEN_ERROR: f64 = 2.5e-9;
/// The visits are settled about as far as rounding lets them be. The bound on their error need only be roughly right.
const FOR_VISITS: Tolerance = Tolerance { of_flow: 5e-15, of_inflow: 0.0 };
const FOR_BOUND: Tolerance = Tolerance { of_inflow: 0.2, ..FOR_VISITS };
/// Counts near underflow have no relative accuracy, so the bound on a smaller count is that on this one.
const NEGLIGIBLE: f64 = 1e-250;
/// What is divided by must be far above that.
const MIN_ESCAPE: f64 = 1e-200;
const UNREACHED: usize = usize::MAX;

/// The expected visits to each state, and whether their error is proven to be at most one part in 10⁸. A trial gives
/// `None` as soon as it cannot prove that.
pub(super) fn visits(system: &FlowSystem, effort: Effort) -> Option<(Vec<f64>, bool)> {
    let mut parts = Parts::whole(system);
    if let Effort::Trial(_) = effort
        && let (visits, true) = parts.solve(&system.inflow, effort)
    {
        return Some((visits, true));
    }
    let pivot = parts.choose_pivot();
    let (mut entering, mut restarting) = (system.inflow.clone(), vec![0.0; system.rows.len()]);
    entering[pivot] = 0.0;
    system.rows[pivot].edges().iter().for_each(|edge| restarting[edge.to] = edge.chance);
    let is_of_use = |(_, is_proven): &(Vec<f64>, bool)| *is_proven || matches!(effort, Effort::LastResort(_));
    let (first, is_first_proven) = Some(parts.solve(&entering, effort)).filter(is_of_use)?;
    let (later, is_later_proven) = parts.solve(&restarting, effort);

    let arriving = system.inflow[pivot] + dot(&first, &parts.to_pivot);
    let escaping = system.exit[pivot] + dot(&later, &system.exit);
    let at_pivot = (arriving / escaping.max(f64::MIN_POSITIVE)).min(f64::MAX);
    let mut visits: Vec<_> = first.iter().zip(&later).map(|(a, b)| (a + at_pivot * b).min(f64::MAX)).collect();
    visits[pivot] = at_pivot;
    Some((visits, is_first_proven && is_later_proven && arriving.min(escaping) > MIN_ESCAPE)).filter(is_of_use)
}

/// A system whose runs stop when they come to the pivot, if it has one.
struct Parts<'a> {
    system: &'a FlowSystem,
    pivot: Option<usize>,
    to_pivot: Vec<f64>,
    leaving: Vec<f64>,
}

impl<'a> Parts<'a> {
    fn whole(system: &'a FlowSystem) -> Self {
        let size = system.rows.len();
        let leaving = (0..size).map(|state| system.leaving(state)).collect();
        Self { system, pivot: None, to_pivot: vec![0.0; size], leaving }
    }

    fn choose_pivot(&mut self) -> usize {
        let (rows, size) = (&self.system.rows, self.leaving.len());
        let edges = || (0..size).flat_map(|from| rows[from].edges().iter().map(move |edge| (from, edge)));
        let mut pull = vec![0.0; size];
        edges().for_each(|(from, edge)| pull[edge.to] += edge.chance / self.leaving[from]);
        let pivot = (0..size).max_by(|&a, &b| f64::total_cmp(&pull[a], &pull[b])).unwrap_or_default();
        edges().filter(|(_, edge)| edge.to == pivot).for_each(|(from, edge)| self.to_pivot[from] = edge.chance);
        *self.pivot.insert(pivot)
    }

    /// The visits before the pivot, and whether [`PROVEN_ERROR`] bounds their error.
    fn solve(&self, inflow: &[f64], effort: Effort) -> (Vec<f64>, bool) {
        let states = self.reached(inflow);
        let balance = self.balance(inflow, &states);
        let (visits, imbalance) = settle(&balance, FOR_VISITS, effort);
        // The bound is about the error of one step times the steps of a run. Where that is too wide, a pivot may help.
        let steps = || dot(&visits, &balance.leaving) / balance.inflow.iter().sum::<f64>();
        let growth = if self.pivot.is_some() { 1.0 } else { steps().max(1.0) };
        let is_proven =
            imbalance * FOR_VISITS.of_flow * growth < PROVEN_ERROR && self.is_proven(balance, &visits, &states, effort);
        let mut all = vec![0.0; inflow.len()];
        states.iter().zip(visits).for_each(|(&state, visits)| all[state] = visits);
        (all, is_proven)
    }

    fn is_proven(&self, mut balance: Balance, visits: &[f64], states: &[usize], effort: Effort) -> bool {
        // The residuals are about proportional to the flow through each state, so `y` is a multiple of this solution.
        let flow = visits.iter().zip(&balance.leaving).map(|(visits, leaving)| (visits + NEGLIGIBLE * 1e-30) * leaving);
        let flow = flow.collect();
        let inflow = std::mem::replace(&mut balance.inflow, flow);
        let (bound, _) = settle(&balance, FOR_BOUND, effort);

        let mut factor = 0.0_f64;
        for (index, &state) in states.iter().enumerate() {
            let net = |counts| net(&balance, counts, index, self.system.rows[state].edges().len());
            let ((net, rounding), (slack, slack_rounding)) = (net(visits), net(&bound));
            let residual = (inflow[index] - net).abs() + rounding + f64::EPSILON * inflow[index];
            let multiple = residual / (slack - slack_rounding);
            if !(multiple.is_finite() && multiple > 0.0) {
                return false;
            }
            factor = factor.max(multiple);
        }
        bound.iter().zip(visits).all(|(bound, visits)| factor * bound <= PROVEN_ERROR * (visits + NEGLIGIBLE))
    }

    /// The states that the inflow gets to, nearest first. All others have exactly no visits.
    fn reached(&self, inflow: &[f64]) -> Vec<usize> {
        let mut is_seen: Vec<_> = inflow.iter().map(|&inflow| inflow > 0.0).collect();
        let (mut states, mut searched) = ((0..inflow.len()).filter(|&state| is_seen[state]).collect::<Vec<_>>(), 0);
        self.pivot.into_iter().for_each(|pivot| is_seen[pivot] = true);
        while let Some(&state) = states.get(searched) {
            let onward = self.system.rows[state].edges().iter().map(|edge| edge.to);
            states.extend(onward.filter(|&to| !std::mem::replace(&mut is_seen[to], true)));
            searched += 1;
        }
        states
    }

    /// The equations of these states, numbered in this order.
    fn balance(&self, inflow: &[f64], states: &[usize]) -> Balance {
        let mut place = vec![UNREACHED; inflow.len()];
        states.iter().enumerate().for_each(|(index, &state)| place[state] = index);
        let inner = || {
            let edges_of =
                |(from, &state): (usize, &usize)| self.system.rows[state].edges().iter().map(move |edge| (from, edge));
            states.iter().enumerate().flat_map(edges_of).filter(|(_, edge)| Some(edge.to) != self.pivot)
        };
        let mut offsets = vec![0; states.len() + 1];
        inner().for_each(|(_, edge)| offsets[place[edge.to] + 1] += 1);
        (0..states.len()).for_each(|index| offsets[index + 1] += offsets[index]);
        let (mut edges, mut next) = (vec![(0, 0.0); offsets[states.len()]], offsets.clone());
        for (from, edge) in inner() {
            edges[next[place[edge.to]]] = (from, edge.chance);
            next[place[edge.to]] += 1;
        }
        Balance {
            inflow: states.iter().map(|&state| inflow[state]).collect(),
            exit: states.iter().map(|&state| self.system.exit[state] + self.to_pivot[state]).collect(),
            leaving: states.iter().map(|&state| self.leaving[state]).collect(),
            offsets,
            edges,
        }
    }
}

/// One entry of `x A`: what leaves a state, less what comes from the others. With it, the most that rounding hides.
fn net(balance: &Balance, visits: &[f64], state: usize, edges_out: usize) -> (f64, f64) {
    let (leaving, arriving) = (visits[state] * balance.leaving[state], balance.arrivals(visits, state));
    let [ways_out, ways_in] = [edges_out, balance.sources(state).len()].map(|count| count + 3);
    let rounding = f64::EPSILON / 2.0 * (ways_out as f64 * leaving + ways_in as f64 * arriving);
    (leaving - arriving, rounding + f64::MIN_POSITIVE)
}
