//! Multilevel aggregation (after Horton and Leutenegger), for states that mix slowly, as on a lattice.
//!
//! A sweep moves chance only between neighbours. So neighbours are merged into groups, the smaller chain between the
//! groups is solved in the same way, and each group's visits are scaled to agree with it.

use super::balance::{Balance, representable};

const NONE: usize = usize::MAX;
/// A state pairs only along an edge that brings it at least this share of what its strongest edge does.
const STRONG: f64 = 0.25;
/// Scaling whole groups alike corrects too little, so each factor is raised to about the power of 1 plus this.
const OVERCORRECTION: f64 = 0.5;

/// The groups of a [`Balance`], the groups of those, and so on.
pub(super) struct Hierarchy(Vec<Level>);

/// The equations between groups. The unknowns are the factors by which each group's visits are to be scaled.
struct Level {
    /// For each state of the level above, its group.
    groups: Vec<usize>,
    /// For each edge of the level above, the edge here that it is a part of. `NONE` within a group.
    merged_edges: Vec<usize>,
    balance: Balance,
}

impl Hierarchy {
    /// Groups the states between which most chance flows, going by these `visits`.
    pub fn new(balance: &Balance, visits: &[f64]) -> Self {
        let mut levels: Vec<Level> = Vec::new();
        loop {
            let level = match levels.last() {
                None => Level::of_fours(balance, visits),
                Some(Level { balance, .. }) => Level::of_fours(balance, &vec![1.0; balance.size()]),
            };
            let is_last = level.balance.edges.is_empty() || level.balance.size() == level.groups.len();
            levels.push(level);
            if is_last {
                return Self(levels);
            }
        }
    }

    /// Brings `visits` nearer to the solution.
    pub fn cycle(&mut self, balance: &Balance, visits: &mut [f64]) {
        cycle(balance, &mut self.0, visits);
    }
}

fn cycle(balance: &Balance, levels: &mut [Level], visits: &mut [f64]) {
    let Some((level, lower)) = levels.split_first_mut() else { return balance.sweep(visits, 0..balance.size()) };
    balance.sweep(visits, 0..balance.size());
    level.gather(balance, visits);
    let mut factors = vec![1.0; level.balance.size()];
    // Going down twice keeps the number of cycles from growing with the depth. It must not cost more than this level.
    let work = |balance: &Balance| balance.size() + balance.edges.len();
    for _ in 0..if 5 * work(&level.balance) <= 2 * work(balance) { 2 } else { 1 } {
        cycle(&level.balance, lower, &mut factors);
    }
    for factor in &mut factors {
        let stretch = OVERCORRECTION * (*factor - 1.0) / (*factor + 1.0);
        *factor *= (1.0 + stretch) / (1.0 - stretch);
    }
    visits.iter_mut().zip(&level.groups).for_each(|(visits, &group)| *visits = representable(*visits * factors[group]));
    balance.sweep(visits, (0..balance.size()).rev());
}

impl Level {
    /// Pairs the states, and then the pairs.
    fn of_fours(above: &Balance, visits: &[f64]) -> Self {
        let pairs = Self::new(above, visits, pair_up(above, visits));
        let fours = pair_up(&pairs.balance, &vec![1.0; pairs.balance.size()]);
        Self::new(above, visits, pairs.groups.iter().map(|&pair| fours[pair]).collect())
    }

    fn new(above: &Balance, visits: &[f64], groups: Vec<usize>) -> Self {
        let mut states: Vec<_> = (0..above.size()).collect();
        states.sort_by_key(|&state| groups[state]);
        let size = groups.iter().max().map_or(0, |last| last + 1);
        let (mut offsets, mut edges, mut merged_edges) = (vec![0], Vec::new(), vec![NONE; above.edges.len()]);
        // The latest edge from each group.
        let mut edge_from = vec![NONE; size];
        for (group, members) in states.chunk_by(|&a, &b| groups[a] == groups[b]).enumerate() {
            for index in members.iter().flat_map(|&state| above.offsets[state]..above.offsets[state + 1]) {
                let source = groups[above.edges[index].0];
                if source != group {
                    if !(offsets[group]..edges.len()).contains(&edge_from[source]) {
                        edge_from[source] = edges.len();
                        edges.push((source, 0.0));
                    }
                    merged_edges[index] = edge_from[source];
                }
            }
            offsets.push(edges.len());
        }
        let [inflow, exit, leaving] = [(); 3].map(|()| vec![0.0; size]);
        let mut level = Self { groups, merged_edges, balance: Balance { inflow, exit, leaving, offsets, edges } };
        level.gather(above, visits);
        level
    }

    /// Sums the flows that these `visits` give.
    fn gather(&mut self, above: &Balance, visits: &[f64]) {
        let Balance { inflow, exit, leaving, edges, .. } = &mut self.balance;
        inflow.fill(0.0);
        exit.fill(0.0);
        edges.iter_mut().for_each(|(_, flow)| *flow = 0.0);
        for (state, &group) in self.groups.iter().enumerate() {
            inflow[group] += above.inflow[state];
            exit[group] += visits[state] * above.exit[state];
        }
        for (&(source, chance), &merged) in above.edges.iter().zip(&self.merged_edges) {
            if let Some((_, flow)) = edges.get_mut(merged) {
                *flow += visits[source] * chance;
            }
        }
        leaving.iter_mut().zip(&*exit).for_each(|(leaving, exit)| *leaving = representable(*exit));
        edges.iter().for_each(|&(source, flow)| leaving[source] += flow);
    }
}

/// Each state's group, numbered from 0. A state whose strong sources are all taken joins the strongest.
fn pair_up(balance: &Balance, visits: &[f64]) -> Vec<usize> {
    let (mut groups, mut count) = (vec![NONE; balance.size()], 0);
    for state in 0..balance.size() {
        if groups[state] != NONE {
            continue;
        }
        let flows = || balance.sources(state).iter().map(|&(source, chance)| (source, visits[source] * chance));
        let by_flow = |a: &(usize, f64), b: &(usize, f64)| a.1.total_cmp(&b.1);
        let (strongest, most) = flows().max_by(by_flow).unwrap_or((state, 0.0));
        let free = flows().filter(|&(source, flow)| groups[source] == NONE && flow >= STRONG * most).max_by(by_flow);
        let partner = free.map_or(strongest, |(source, _)| source);
        if groups[partner] == NONE {
            groups[partner] = count;
            count += 1;
        }
        groups[state] = groups[partner];
    }
    groups
}
