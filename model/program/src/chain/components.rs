//! Tarjan's strongly connected components. It is iterative, so that a long chain cannot overflow the stack.

use super::AbsorbingChain;

const UNSEEN: usize = usize::MAX;
const ASSIGNED: usize = usize::MAX - 1;

/// The components that a start can reach.
pub(super) struct Components {
    states: Vec<usize>,
    /// Where each component begins in `states`, and where the last ends.
    bounds: Vec<usize>,
}

struct SearchFrame {
    state: usize,
    next_edge: usize,
    /// Tarjan's low-link: the lowest index on the stack of unassigned states that this state is known to reach.
    lowest: usize,
}

impl Components {
    pub fn reachable(runs: AbsorbingChain<'_>, start: usize) -> Self {
        let mut found = Self { states: Vec::new(), bounds: vec![0] };
        let mut place = vec![UNSEEN; runs.chain.state_count()];
        let Some(first) = place.get_mut(start) else { return found };
        *first = 0;
        let mut unassigned = vec![start];
        let mut path = vec![SearchFrame { state: start, next_edge: 0, lowest: 0 }];

        while let Some(frame) = path.last_mut() {
            if let Some(edge) = runs.edges(frame.state).get(frame.next_edge) {
                frame.next_edge += 1;
                if place[edge.to] == UNSEEN {
                    place[edge.to] = unassigned.len();
                    path.push(SearchFrame { state: edge.to, next_edge: 0, lowest: unassigned.len() });
                    unassigned.push(edge.to);
                } else {
                    frame.lowest = frame.lowest.min(place[edge.to]);
                }
                continue;
            }
            let (state, lowest) = (frame.state, frame.lowest);
            path.pop();
            if lowest == place[state] {
                for member in unassigned.drain(lowest..) {
                    place[member] = ASSIGNED;
                    found.states.push(member);
                }
                found.bounds.push(found.states.len());
            } else if let Some(parent) = path.last_mut() {
                parent.lowest = parent.lowest.min(lowest);
            }
        }
        found
    }

    /// The components in topological order.
    pub fn in_flow_order(&self) -> impl DoubleEndedIterator<Item = &[usize]> {
        self.bounds.windows(2).rev().map(|bounds| &self.states[bounds[0]..bounds[1]])
    }
}
