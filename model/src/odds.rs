//! What a machine will do for one character, if facts and moods hold still.

use std::collections::BTreeMap;

use crate::chain::{Chain, Reach};
use crate::ids::{Id, MachineId, StateId};
use crate::machine::{Machine, State};
use crate::program::Assumed;

/// Exact odds. Lists follow the machine's transitions or states.
#[derive(Clone, Debug)]
pub struct Odds {
    /// From its own state; missing where it is blocked.
    pub chances: Vec<Option<f64>>,
    /// In one run; infinite where it is used without end.
    pub expected_uses: Vec<f64>,
    /// Of ending in each state; 0 for a state that is no end.
    pub ends: Vec<f64>,
    /// Of stopping in a state that is no end.
    pub stuck: f64,
    pub forever: f64,
    /// False where a tangle of states was too large to solve to full accuracy.
    pub is_exact: bool,
    chain: Chain,
    start: u32,
}

impl Odds {
    /// Gives nothing for a draft that has no start.
    pub fn of(machine: MachineId, scope: &Assumed<'_>) -> Option<Self> {
        Self::of_machine(&scope.program.machines[machine], scope)
    }

    /// The same for a changed copy of one of the program's machines.
    pub fn of_machine(machine: &Machine, scope: &Assumed<'_>) -> Option<Self> {
        Self::nested(machine, scope, &mut BTreeMap::new())
    }

    /// `inner` remembers the machines that are run by others.
    fn nested(machine: &Machine, scope: &Assumed<'_>, inner: &mut BTreeMap<MachineId, Lost>) -> Option<Self> {
        let start = machine.start?.0;
        let chances = machine.chances(scope);
        // Two further states take in what inner machines never give back.
        let (stuck_inside, forever_inside) = (machine.states.len() as u32, machine.states.len() as u32 + 1);
        let (mut edges, mut is_exact) = (vec![(forever_inside, forever_inside, 1.0)], true);
        for (transition, chance) in machine.transitions.values().zip(&chances) {
            let (from, chance) = (transition.from.0, chance.unwrap_or_default());
            let lost = transition.inner.map_or(Lost::NEVER, |id| Lost::inside(id, scope, inner));
            let Lost { stuck, forever, .. } = lost;
            is_exact &= lost.is_exact || chance == 0.0;
            edges.push((from, transition.to.0, chance * (1.0 - stuck - forever).max(0.0)));
            edges.extend(
                [(from, stuck_inside, chance * stuck), (from, forever_inside, chance * forever)]
                    .into_iter()
                    .filter(|edge| edge.2 > 0.0),
            );
        }
        let chain = Chain::new(machine.states.len() + 2, edges);
        let solution = chain.solve(start);
        let visits = |state: StateId| solution.visits[state.index()];
        let uses = machine.transitions.values().zip(&chances).map(|(transition, chance)| match chance {
            Some(chance) if *chance > 0.0 => visits(transition.from) * chance,
            _ => 0.0,
        });
        let is_dead_end =
            |state: &State| !state.is_end && state.exits.iter().all(|exit| chances[exit.index()].is_none());
        let dead_ends = machine.states.iter().filter(|(.., state)| is_dead_end(state));
        Some(Self {
            expected_uses: uses.collect(),
            ends: machine.states.iter().map(|(id, _, state)| if state.is_end { visits(id) } else { 0.0 }).collect(),
            stuck: dead_ends.fold(visits(StateId(stuck_inside)), |sum, (id, ..)| sum + visits(id)),
            forever: solution.forever,
            is_exact: is_exact && solution.converged,
            chances,
            chain,
            start,
        })
    }

    /// Transitions in one run; nothing where a run may never stop.
    pub fn expected_steps(&self) -> Option<f64> {
        (self.forever == 0.0).then(|| self.expected_uses.iter().fold(0.0, |sum, uses| sum + uses))
    }

    /// The chance of getting to any of the marked states, ever or within so many transitions. The start counts.
    pub fn reach(&self, marked: &[bool], within: Option<u64>) -> Reach {
        self.chain.reach(self.start, marked, within)
    }
}

/// The chances that an inner machine never gives the run back.
#[derive(Clone, Copy)]
struct Lost {
    stuck: f64,
    forever: f64,
    is_exact: bool,
}

impl Lost {
    const NEVER: Self = Self { stuck: 0.0, forever: 0.0, is_exact: true };

    fn inside(machine: MachineId, scope: &Assumed<'_>, known: &mut BTreeMap<MachineId, Self>) -> Self {
        if let Some(&lost) = known.get(&machine) {
            return lost;
        }
        let lost = match Odds::nested(&scope.program.machines[machine], scope, known) {
            Some(Odds { stuck, forever, is_exact, .. }) => Self { stuck, forever, is_exact },
            // A draft with no start gets nowhere.
            None => Self { stuck: 1.0, ..Self::NEVER },
        };
        *known.entry(machine).or_insert(lost)
    }
}
