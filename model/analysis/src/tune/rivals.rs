//! Which transitions' weights count against each other.

use mien_base::ids::{Id, TransitionId};
use mien_program::defs::machine::Machine;

use crate::stay::draws_in;

/// Transitions that are drawn against each other are in one group. One that several states offer joins their groups.
pub struct RivalGroups {
    /// For each transition. `None` if it has no rival, so that its weight decides nothing.
    pub group_of: Vec<Option<usize>>,
    pub groups: Vec<Vec<TransitionId>>,
}

impl RivalGroups {
    pub fn of(machine: &Machine) -> Self {
        let draws = machine.states.ids().flat_map(|state| draws_in(machine, state)).filter(|rivals| rivals.len() > 1);
        let mut neighbours = vec![Vec::new(); machine.transitions.len()];
        for rivals in draws {
            for pair in rivals.windows(2) {
                neighbours[pair[0].index()].push(pair[1]);
                neighbours[pair[1].index()].push(pair[0]);
            }
        }
        let (mut group_of, mut groups) = (vec![None; neighbours.len()], Vec::new());
        for first in machine.transitions.ids().filter(|id| !neighbours[id.index()].is_empty()) {
            let (mut pending, mut group) = (vec![first], Vec::new());
            while let Some(id) = pending.pop() {
                if group_of[id.index()].is_none() {
                    group_of[id.index()] = Some(groups.len());
                    group.push(id);
                    pending.extend(&neighbours[id.index()]);
                }
            }
            group.sort_unstable();
            groups.extend((!group.is_empty()).then_some(group));
        }
        Self { group_of, groups }
    }
}
