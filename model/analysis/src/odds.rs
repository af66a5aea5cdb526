//! Exact odds for one machine and one character, assuming that facts and moods do not change.

use std::collections::{BTreeMap, BTreeSet};

use mien_base::ids::{Id, MachineId, StateId, TransitionId};
use mien_program::chain::{Chain, Reach};
use mien_program::defs::AssumedScope;
use mien_program::defs::machine::Machine;

use crate::stay::{StatedChances, Stay};

/// Below this, a chance is too near the smallest number to be solved for.
const TINY_CHANCE: f64 = 1e-280;
/// While no way through a machine is less likely than this, but for its tiny chances, a way that needs one more of
/// those counts for nothing.
const MIN_WAY: f64 = 1e-130;

/// Solved odds. Lists follow the machine's transitions or states.
#[derive(Clone, Debug)]
pub struct Odds {
    /// Each transition's chance in a state that offers it, as in [`mean_chances`]. `None` if it is blocked.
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
        let (offers, raised) = representable_chances(machine, scope);
        // Two extra states absorb the runs that get stuck, or loop for ever, in an inner machine.
        let (stuck_inside, forever_inside) = (machine.states.len() as u32, machine.states.len() as u32 + 1);
        let (mut edges, mut is_exact) = (vec![(forever_inside, forever_inside, 1.0)], true);
        for offer in &offers {
            let (transition, from, chance) = (&machine.transitions[offer.transition], offer.state.0, offer.chance);
            let run = transition.inner.map_or(InnerRun::NONE, |id| InnerRun::of(id, scope, inner));
            is_exact &= run.is_exact || chance == 0.0;
            let ways = [(transition.to.0, run.returns), (stuck_inside, run.stuck), (forever_inside, run.forever)];
            edges.extend(ways.into_iter().map(|(to, share)| (from, to, chance * share)).filter(|edge| edge.2 > 0.0));
        }
        let keeps_ratios = !raised.offers.is_empty() && keeps_ratios(machine, &edges, &offers, &raised);
        let chain = Chain::new(machine.states.len() + 2, edges);
        let solution = chain.solve(start);
        let visits = |state: StateId| solution.visits[state.index()];
        let taken =
            offers.iter().map(|offer| if offer.chance > 0.0 { visits(offer.state) * offer.chance } else { 0.0 });
        let taken: Vec<_> = taken.collect();
        // A run differs from the true one only if it takes a raised transition.
        is_exact &= keeps_ratios || raised.offers.iter().map(|&index| taken[index]).sum::<f64>() < f64::EPSILON;
        let (mut uses, mut can_leave) = (vec![0.0; machine.transitions.len()], vec![false; machine.states.len()]);
        for (offer, taken) in offers.iter().zip(taken) {
            // A loop that only raised transitions leave is really that much longer. The count may overflow.
            let factor = if keeps_ratios && taken > 1.0 / MIN_WAY { raised.factor } else { 1.0 };
            uses[offer.transition.index()] += taken * factor;
            can_leave[offer.state.index()] |= offer.chance > 0.0;
        }
        let dead_ends = machine.states.iter().filter(|(id, _, state)| !state.is_end && !can_leave[id.index()]);
        Some(Self {
            expected_uses: uses,
            ends: machine.states.iter().map(|(id, _, state)| if state.is_end { visits(id) } else { 0.0 }).collect(),
            stuck: dead_ends.fold(visits(StateId(stuck_inside)), |sum, (id, ..)| sum + visits(id)),
            forever: solution.forever,
            is_exact: is_exact && solution.converged,
            chances: mean_chances(machine, &offers, visits),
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

/// A transition that is not blocked, in one of the states that offer it.
#[derive(Clone, Copy)]
pub struct Offer {
    pub state: StateId,
    pub transition: TransitionId,
    /// The chance that it ends a stay in that state.
    pub chance: f64,
}

/// Each offer, in the order of the states, and those whose chances were raised.
///
/// Weights can lie so far apart that a chance rounds to 0, and a loop would lose its way out. All such chances are
/// raised by one factor, which keeps their ratios.
pub fn representable_chances(machine: &Machine, scope: &impl StatedChances) -> (Vec<Offer>, RaisedChances) {
    let (mut offers, mut stay) = (Vec::with_capacity(machine.transitions.len()), Stay::default());
    let mut logarithms = Vec::new();
    for state in machine.states.ids() {
        stay.weigh(machine, state, scope);
        for way in stay.ways() {
            let Some((weight, chance)) = way.weight.zip(way.chance()) else { continue };
            if chance < TINY_CHANCE && way.can_be_taken() {
                let in_draw =
                    if weight > 0.0 { libm::log(weight) - libm::log(way.total) } else { libm::log(way.chance_in_draw) };
                logarithms.push((offers.len(), in_draw + libm::log(way.share)));
            }
            offers.push(Offer { state, transition: way.transition, chance });
        }
    }
    let largest = logarithms.iter().map(|&(_, logarithm)| logarithm).fold(f64::MIN, f64::max);
    for &(index, logarithm) in &logarithms {
        offers[index].chance = (TINY_CHANCE * libm::exp(logarithm - largest)).max(f64::MIN_POSITIVE);
    }
    let raised = logarithms.into_iter().map(|(index, _)| index).collect();
    (offers, RaisedChances { offers: raised, factor: libm::exp(libm::log(TINY_CHANCE) - largest) })
}

/// The offers whose chances were too small to solve for, and the factor by which they were raised.
pub struct RaisedChances {
    pub offers: Vec<usize>,
    factor: f64,
}

/// Each transition's chance, or `None` if it is blocked. Where several states offer it, each counts by its `visits`.
/// States in an endless loop count equally, as do all where no run comes to any.
pub fn mean_chances(machine: &Machine, offers: &[Offer], visits: impl Fn(StateId) -> f64) -> Vec<Option<f64>> {
    let mut most = vec![0.0; machine.transitions.len()];
    for offer in offers {
        most[offer.transition.index()] = f64::max(most[offer.transition.index()], visits(offer.state));
    }
    let mut sums = vec![[0.0; 2]; most.len()];
    for &Offer { state, transition, chance } in offers {
        let (visits, most, [sum, total]) = (visits(state), most[transition.index()], &mut sums[transition.index()]);
        let weight = if visits == most { 1.0 } else { visits / most };
        (*sum, *total) = (*sum + weight * chance, *total + weight);
    }
    sums.into_iter().map(|[sum, total]| (total > 0.0).then(|| sum / total)).collect()
}

/// Whether raising is proven to leave the chances of endings and destinations as they are.
///
/// By the Markov chain tree theorem, such a chance is a ratio of two sums of products, with one edge from each state.
/// If the products with the fewest raised edges outweigh all the others, the common factor cancels.
fn keeps_ratios(machine: &Machine, edges: &[(u32, u32, f64)], offers: &[Offer], raised: &RaisedChances) -> bool {
    // For each state, the least of its edges, and their number. A raised edge counts by its ratio to the largest.
    let mut states = vec![(1.0, 0.0); machine.states.len() + 2];
    let raised_chances: Vec<_> = raised.offers.iter().map(|&index| offers[index].chance).collect();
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
