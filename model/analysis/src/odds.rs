//! Exact odds for one machine and one character, assuming that facts and moods do not change.

use std::collections::{BTreeMap, BTreeSet};

use mien_base::ids::{Id, MachineId, StateId, TransitionId};
use mien_program::chain::{Chain, Reach};
use mien_program::defs::AssumedScope;
use mien_program::defs::expr::Scope;
use mien_program::defs::machine::{Machine, State, Weighing};

/// Below this, a chance is too near the smallest number to be solved for.
const TINY_CHANCE: f64 = 1e-280;
/// While no way through a machine is less likely than this, but for its tiny chances, a way that needs one more of
/// those counts for nothing.
const MIN_WAY: f64 = 1e-130;

/// Solved odds. Lists follow the machine's transitions or states.
#[derive(Clone, Debug)]
pub struct Odds {
    /// Each transition's chance from its own state. `None` if it is blocked.
    pub chances: Vec<Option<f64>>,
    /// How often each transition is taken in one run, on average. Infinite if it is in an endless loop.
    pub expected_uses: Vec<f64>,
    /// The chance of ending in each state. 0 for a state that is not an end.
    pub ends: Vec<f64>,
    /// The chance of stopping in a state that is not an end.
    pub stuck: f64,
    pub forever: f64,
    /// False where no bound on the error is proven: a tangle of states was too large, or weights too far apart.
    pub is_exact: bool,
    chain: Chain,
    start: u32,
}

impl Odds {
    /// Returns `None` if the machine has no start state.
    pub fn of(machine: MachineId, scope: &AssumedScope<'_>) -> Option<Self> {
        Self::of_machine(&scope.program.machines[machine], scope)
    }

    /// Like [`Self::of`], for a modified copy of one of the program's machines.
    pub fn of_machine(machine: &Machine, scope: &AssumedScope<'_>) -> Option<Self> {
        Self::nested(machine, scope, &mut BTreeMap::new())
    }

    /// `inner` caches the results for inner machines.
    fn nested(machine: &Machine, scope: &AssumedScope<'_>, inner: &mut BTreeMap<MachineId, InnerRun>) -> Option<Self> {
        let start = machine.start?.0;
        let (chances, raised) = representable_chances(machine, scope);
        // Two extra states absorb the runs that get stuck, or loop for ever, in an inner machine.
        let (stuck_inside, forever_inside) = (machine.states.len() as u32, machine.states.len() as u32 + 1);
        let (mut edges, mut is_exact) = (vec![(forever_inside, forever_inside, 1.0)], true);
        for (transition, chance) in machine.transitions.values().zip(&chances) {
            let (from, chance) = (transition.from.0, chance.unwrap_or_default());
            let run = transition.inner.map_or(InnerRun::NONE, |id| InnerRun::of(id, scope, inner));
            is_exact &= run.is_exact || chance == 0.0;
            let ways = [(transition.to.0, run.returns), (stuck_inside, run.stuck), (forever_inside, run.forever)];
            edges.extend(ways.into_iter().map(|(to, share)| (from, to, chance * share)).filter(|edge| edge.2 > 0.0));
        }
        let keeps_ratios = !raised.transitions.is_empty() && keeps_ratios(machine, &edges, &chances, &raised);
        let chain = Chain::new(machine.states.len() + 2, edges);
        let solution = chain.solve(start);
        let visits = |state: StateId| solution.visits[state.index()];
        let uses = machine.transitions.values().zip(&chances).map(|(transition, chance)| match chance {
            Some(chance) if *chance > 0.0 => visits(transition.from) * chance,
            _ => 0.0,
        });
        let mut uses: Vec<_> = uses.collect();
        // A run differs from the true one only if it takes a raised transition.
        is_exact &= keeps_ratios || raised.transitions.iter().map(|id| uses[id.index()]).sum::<f64>() < f64::EPSILON;
        if keeps_ratios {
            // A loop that only raised transitions leave is really that much longer. The count may overflow.
            uses.iter_mut().filter(|uses| **uses > 1.0 / MIN_WAY).for_each(|uses| *uses *= raised.factor);
        }
        let is_dead_end =
            |state: &State| !state.is_end && state.exits.iter().all(|exit| chances[exit.index()].is_none());
        let dead_ends = machine.states.iter().filter(|(.., state)| is_dead_end(state));
        Some(Self {
            expected_uses: uses,
            ends: machine.states.iter().map(|(id, _, state)| if state.is_end { visits(id) } else { 0.0 }).collect(),
            stuck: dead_ends.fold(visits(StateId(stuck_inside)), |sum, (id, ..)| sum + visits(id)),
            forever: solution.forever,
            is_exact: is_exact && solution.converged,
            chances,
            chain,
            start,
        })
    }

    /// The chance of coming to any end. It is summed, since taking the rest from 1 would lose a small one.
    pub fn ending(&self) -> f64 {
        if self.stuck + self.forever == 0.0 { 1.0 } else { self.ends.iter().sum() }
    }

    /// The mean number of transitions in one run. `None` if a run may never stop.
    pub fn expected_steps(&self) -> Option<f64> {
        (self.forever == 0.0).then(|| self.expected_uses.iter().fold(0.0, |sum, uses| sum + uses))
    }

    /// The chance of getting to any of the marked states, ever or within so many transitions. The start counts.
    pub fn reach(&self, marked: &[bool], within: Option<u64>) -> Reach {
        self.chain.reach(self.start, marked, within)
    }
}

/// Each transition's chance from its own state, and those whose chances were raised.
///
/// Weights can lie so far apart that a chance rounds to 0, and a loop would lose its way out. All such chances are
/// raised by one factor, which keeps their ratios.
pub fn representable_chances(machine: &Machine, scope: &impl Scope) -> (Vec<Option<f64>>, RaisedChances) {
    let (mut chances, mut weighing) = (vec![None; machine.transitions.len()], Weighing::default());
    let mut logarithms = Vec::new();
    for (id, _, state) in machine.states.iter() {
        machine.weigh(id, scope, &mut weighing);
        for ((&exit, chance), weight) in state.exits.iter().zip(weighing.chances()).zip(weighing.weights()) {
            chances[exit.index()] = chance;
            if let Some(weight) = weight.filter(|&weight| weight > 0.0 && chance < Some(TINY_CHANCE)) {
                logarithms.push((exit, libm::log(weight) - libm::log(weighing.total())));
            }
        }
    }
    let largest = logarithms.iter().map(|&(_, logarithm)| logarithm).fold(f64::MIN, f64::max);
    for &(exit, logarithm) in &logarithms {
        chances[exit.index()] = Some((TINY_CHANCE * libm::exp(logarithm - largest)).max(f64::MIN_POSITIVE));
    }
    let transitions = logarithms.into_iter().map(|(exit, _)| exit).collect();
    (chances, RaisedChances { transitions, factor: libm::exp(libm::log(TINY_CHANCE) - largest) })
}

/// The transitions whose chances were too small to solve for, and the factor by which they were raised.
pub struct RaisedChances {
    pub transitions: Vec<TransitionId>,
    factor: f64,
}

/// Whether raising is proven to leave the chances of endings and destinations as they are.
///
/// By the Markov chain tree theorem, such a chance is a ratio of two sums of products, with one edge from each state.
/// If the products with the fewest raised edges outweigh all the others, the common factor cancels.
fn keeps_ratios(machine: &Machine, edges: &[(u32, u32, f64)], chances: &[Option<f64>], raised: &RaisedChances) -> bool {
    // For each state, the least of its edges, and their number. A raised edge counts by its ratio to the largest.
    let mut states = vec![(1.0, 0.0); machine.states.len() + 2];
    let raised_chances: Vec<_> = raised.transitions.iter().filter_map(|id| chances[id.index()]).collect();
    let raised_bits: BTreeSet<_> = raised_chances.iter().map(|chance| chance.to_bits()).collect();
    for &(from, _, chance) in edges {
        let is_raised = chance <= TINY_CHANCE && raised_bits.contains(&chance.to_bits());
        let (least, count) = &mut states[from as usize];
        (*least, *count) = (f64::min(*least, if is_raised { chance / TINY_CHANCE } else { chance }), *count + 1.0);
    }
    raised_chances.iter().all(|&chance| chance > f64::MIN_POSITIVE)
        && states.iter().map(|&(least, count)| least / f64::max(count, 1.0)).product::<f64>() > MIN_WAY
}

/// The chances of what becomes of a run in an inner machine.
#[derive(Clone, Copy)]
struct InnerRun {
    returns: f64,
    stuck: f64,
    forever: f64,
    is_exact: bool,
}

impl InnerRun {
    const NONE: Self = Self { returns: 1.0, stuck: 0.0, forever: 0.0, is_exact: true };

    fn of(machine: MachineId, scope: &AssumedScope<'_>, known: &mut BTreeMap<MachineId, Self>) -> Self {
        if let Some(&run) = known.get(&machine) {
            return run;
        }
        let run = match Odds::nested(&scope.program.machines[machine], scope, known) {
            Some(odds @ Odds { stuck, forever, is_exact, .. }) => {
                Self { returns: odds.ending(), stuck, forever, is_exact }
            }
            // A machine with no start state is always stuck.
            None => Self { returns: 0.0, stuck: 1.0, ..Self::NONE },
        };
        *known.entry(machine).or_insert(run)
    }
}
