//! One state's edges, as elimination rewires them.

use std::collections::HashMap;

use super::ChainEdge;

/// A row this many times longer than what is added to it is looked up instead of scanned.
const HUB_RATIO: usize = 32;

#[derive(Clone, Default)]
pub(super) struct SparseRow {
    edges: Vec<ChainEdge>,
    /// Each destination's index in `edges`. Without it, a hub's row would be scanned once for each of its neighbours.
    places: Option<HashMap<usize, usize>>,
}

impl SparseRow {
    pub fn edges(&self) -> &[ChainEdge] {
        &self.edges
    }

    pub fn into_edges(self) -> Vec<ChainEdge> {
        self.edges
    }

    /// Adds an edge to a state that the row does not lead to yet.
    pub fn push(&mut self, to: usize, chance: f64) {
        if let Some(places) = &mut self.places {
            places.insert(to, self.edges.len());
        }
        self.edges.push(ChainEdge { to, chance });
    }

    /// Replaces the edge to `via` by edges to where `via` leads, and returns the chance that it had.
    ///
    /// The row's `owner` gets no self-loop. `scratch` has a slot for each state, and may hold anything. `added` is
    /// told of each state that the row did not lead to before.
    pub fn bypass(
        &mut self,
        owner: usize,
        via: usize,
        onward: &[ChainEdge],
        scratch: &mut [usize],
        mut added: impl FnMut(usize),
    ) -> f64 {
        if self.edges.len() > HUB_RATIO * (onward.len() + 1) {
            let all_places = || self.edges.iter().enumerate().map(|(place, edge)| (edge.to, place)).collect();
            let places = self.places.get_or_insert_with(all_places);
            for to in onward.iter().map(|edge| edge.to).chain([via]) {
                scratch[to] = places.get(&to).copied().unwrap_or(usize::MAX);
            }
        } else {
            self.places = None;
            for (place, edge) in self.edges.iter().enumerate() {
                scratch[edge.to] = place;
            }
        }

        let chance = self.edges[scratch[via]].chance;
        for next in onward.iter().filter(|next| next.to != owner) {
            match self.edges.get_mut(scratch[next.to]) {
                Some(edge) if edge.to == next.to => edge.chance += chance * next.chance,
                _ => {
                    self.push(next.to, chance * next.chance);
                    added(next.to);
                }
            }
        }
        self.remove(scratch[via]);
        chance
    }

    fn remove(&mut self, place: usize) {
        let removed = self.edges.swap_remove(place);
        if let Some(places) = &mut self.places {
            places.remove(&removed.to);
            places.extend(self.edges.get(place).map(|moved| (moved.to, place)));
        }
    }
}
