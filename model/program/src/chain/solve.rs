//! Solves a chain by propagating probability through its components in topological order.

use super::components::Components;
use super::dense::DenseSystem;
use super::system::FlowSystem;
use super::{AbsorbingChain, Reach, Solution, elimination};

const OUTSIDE: usize = usize::MAX;
/// Up to this many states, a full matrix is quicker than keeping track of which edges there are.
const SMALL: usize = 48;
/// How far what leaves a component may differ from what entered, as a share of it.
const BALANCE_TOLERANCE: f64 = 1e-9;

pub(super) fn solve(runs: AbsorbingChain<'_>, start: usize) -> Solution {
    let state_count = runs.chain.state_count();
    // Until its component is solved, a state's `visits` holds only the inflow from earlier components.
    let mut solution = Solution { visits: vec![0.0; state_count], forever: 0.0, converged: true };
    if let Some(visits) = solution.visits.get_mut(start) {
        *visits = 1.0;
    }
    let (mut place, mut dense) = (vec![OUTSIDE; state_count], DenseSystem::default());
    for members in Components::reachable(runs, start).in_flow_order() {
        for (index, &state) in members.iter().enumerate() {
            place[state] = index;
        }
        pass_through(runs, members, &place, &mut dense, &mut solution);
        for &state in members {
            place[state] = OUTSIDE;
        }
    }
    solution.forever = solution.forever.min(1.0);
    solution
}

pub(super) fn reach(runs: AbsorbingChain<'_>, start: usize) -> Reach {
    let Solution { visits, converged, .. } = solve(runs, start);
    let arrivals = visits.iter().zip(runs.targets).filter(|(_, is_target)| **is_target);
    Reach { chance: arrivals.fold(0.0, |sum, (chance, _)| sum + chance).min(1.0), converged }
}

/// Turns a component's inflow into visits, and hands its outflow on. `place` gives each member's index in `members`.
fn pass_through(
    runs: AbsorbingChain<'_>,
    members: &[usize],
    place: &[usize],
    dense: &mut DenseSystem,
    solution: &mut Solution,
) {
    let exits = |state| runs.edges(state).iter().filter(|edge| place[edge.to] == OUTSIDE);
    let exit_chance = |state| exits(state).map(|edge| edge.chance).sum::<f64>();
    let visits = &mut solution.visits;
    let inflow: f64 = members.iter().map(|&state| visits[state]).sum();

    match *members {
        [state] if runs.edges(state).is_empty() => return,
        _ if members.iter().all(|&state| exits(state).next().is_none()) => {
            solution.forever += inflow;
            members.iter().for_each(|&state| visits[state] = f64::INFINITY);
            return;
        }
        _ if inflow == 0.0 => return,
        [state] => {
            let leaving = exit_chance(state);
            visits[state] = (inflow / leaving).min(f64::MAX);
            exits(state).for_each(|edge| visits[edge.to] += inflow * (edge.chance / leaving));
            return;
        }
        _ => {}
    }

    // Solving for one unit of inflow keeps a rarely entered component clear of underflow.
    let inner = |state| runs.edges(state).iter().filter(move |edge| edge.to != state && place[edge.to] != OUTSIDE);
    let sparse;
    let (per_unit, converged) = if members.len() <= SMALL {
        dense.clear(members.len());
        for (index, &state) in members.iter().enumerate() {
            (dense.inflow[index], dense.exit[index]) = (visits[state] / inflow, exit_chance(state));
            inner(state).for_each(|edge| dense.link(index, place[edge.to], edge.chance));
        }
        (dense.visits(), true)
    } else {
        let mut system = FlowSystem::new(members.len());
        for (index, &state) in members.iter().enumerate() {
            (system.inflow[index], system.exit[index]) = (visits[state] / inflow, exit_chance(state));
            inner(state).for_each(|edge| system.rows[index].push(place[edge.to], edge.chance));
        }
        sparse = elimination::visits(system);
        (sparse.0.as_slice(), sparse.1)
    };

    // Scales the outflow to equal the inflow, so that the endings sum to 1 even if the visits are estimates.
    let solved = || members.iter().zip(per_unit).map(|(&state, visits)| (state, visits.max(f64::MIN_POSITIVE)));
    let outflow = solved().map(|(state, visits)| visits * exit_chance(state)).sum::<f64>().max(f64::MIN_POSITIVE);
    solution.converged &= converged && (outflow - 1.0).abs() < BALANCE_TOLERANCE;
    for (state, per_unit) in solved() {
        visits[state] = per_unit * inflow;
        exits(state).for_each(|edge| visits[edge.to] += inflow * (per_unit * edge.chance / outflow));
    }
}
