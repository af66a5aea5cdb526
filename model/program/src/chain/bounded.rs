//! The chance of reaching a target within a number of steps.

use std::mem;

use super::components::Components;
use super::dense::add_scaled;
use super::{AbsorbingChain, Reach, solve};

/// Unfinished runs are dropped once they could add only this fraction to the answer.
const NEGLIGIBLE: f64 = 1e-16;
/// With this many live states or fewer, any number of steps can be taken by squaring their matrix.
const MAX_SQUARED: usize = 300;
/// Squaring is worth it after following this many edges for each entry of the matrix.
const EDGES_BEFORE_SQUARING: u64 = 200;
/// A larger chain is stepped until it has followed this many edges, and then extrapolated.
const MAX_FOLLOWED_EDGES: u64 = 200_000_000;
/// Limits up to this are never extrapolated, however large the chain.
const ALWAYS_STEPPED: u64 = 10_000;

pub(super) fn reach_within(runs: AbsorbingChain<'_>, start: usize, steps: u64) -> Reach {
    let exactly = |chance: f64| Reach { chance: chance.min(1.0), converged: true };
    let is_live = live_states(runs, start);
    if is_live.get(start) != Some(&true) {
        return exactly(if start < is_live.len() && runs.is_target(start) { 1.0 } else { 0.0 });
    }
    let live: Vec<_> = (0..is_live.len()).filter(|&state| is_live[state]).collect();
    let mut wave = StateDistribution::new(runs, is_live, start);

    if live.len() <= MAX_SQUARED {
        let finished = wave.advance(steps, EDGES_BEFORE_SQUARING * live.len().pow(2) as u64);
        return exactly(wave.reached + if finished { 0.0 } else { by_squaring(&wave, &live, steps - wave.steps) });
    }
    wave.advance(steps, MAX_FOLLOWED_EDGES / 2);
    let (earlier_steps, earlier_reached) = (wave.steps, wave.reached);
    if wave.advance(steps, if steps <= ALWAYS_STEPPED { u64::MAX } else { MAX_FOLLOWED_EDGES }) {
        return exactly(wave.reached);
    }

    // Extrapolates: by now, the chance that has yet to arrive shrinks by about the same factor at every step.
    let to_come = (solve::reach(runs, start).chance - wave.reached).max(f64::MIN_POSITIVE);
    let rate = libm::log1p((wave.reached - earlier_reached) / to_come) / (wave.steps - earlier_steps).max(1) as f64;
    let arriving = -libm::expm1(-rate * (steps - wave.steps) as f64);
    Reach { chance: (wave.reached + to_come * arriving).min(1.0), converged: false }
}

/// Marks the states that lie on the way from `start` to a target.
fn live_states(runs: AbsorbingChain<'_>, start: usize) -> Vec<bool> {
    let mut is_live = vec![false; runs.chain.state_count()];
    for members in Components::reachable(runs, start).in_flow_order().rev() {
        let mut edges = members.iter().flat_map(|&state| runs.edges(state));
        if edges.any(|edge| is_live[edge.to] || runs.is_target(edge.to)) {
            members.iter().for_each(|&state| is_live[state] = true);
        }
    }
    is_live
}

/// The probability distribution, after some steps, of the runs that can still reach a target.
struct StateDistribution<'a> {
    runs: AbsorbingChain<'a>,
    is_live: Vec<bool>,
    /// Only occupied states are listed, so that a step along a long line costs one edge.
    occupied: Vec<(usize, f64)>,
    reached: f64,
    steps: u64,
    followed_edges: u64,
}

impl<'a> StateDistribution<'a> {
    fn new(runs: AbsorbingChain<'a>, is_live: Vec<bool>, start: usize) -> Self {
        Self { runs, is_live, occupied: vec![(start, 1.0)], reached: 0.0, steps: 0, followed_edges: 0 }
    }

    /// Steps until the answer is known, or returns false once `max_edges` have been followed in all.
    fn advance(&mut self, steps: u64, max_edges: u64) -> bool {
        let mut arriving = vec![0.0; self.is_live.len()];
        let mut entered = Vec::new();
        loop {
            let under_way: f64 = self.occupied.iter().map(|&(_, chance)| chance).sum();
            if self.steps == steps || under_way <= NEGLIGIBLE * self.reached {
                return true;
            }
            if self.followed_edges >= max_edges {
                return false;
            }
            for (state, chance) in self.occupied.drain(..) {
                for edge in self.runs.edges(state) {
                    self.followed_edges += 1;
                    let flow = chance * edge.chance;
                    if self.runs.is_target(edge.to) {
                        self.reached += flow;
                    } else if self.is_live[edge.to] && flow.is_normal() {
                        if arriving[edge.to] == 0.0 {
                            entered.push(edge.to);
                        }
                        arriving[edge.to] += flow;
                    }
                }
            }
            self.occupied.extend(entered.drain(..).map(|state| (state, mem::take(&mut arriving[state]))));
            self.steps += 1;
        }
    }
}

/// How much more probability reaches a target in `steps` further steps, by repeated squaring. `live` must be sorted.
fn by_squaring(wave: &StateDistribution<'_>, live: &[usize], mut steps: u64) -> f64 {
    let (hit, lost) = (live.len(), live.len() + 1);
    let size = live.len() + 2;
    let place = |state| if wave.runs.is_target(state) { hit } else { live.binary_search(&state).unwrap_or(lost) };

    let mut power = vec![vec![0.0; size]; size];
    for (row, &state) in power.iter_mut().zip(live) {
        wave.runs.edges(state).iter().for_each(|edge| row[place(edge.to)] += edge.chance);
    }
    power[hit][hit] = 1.0;
    power[lost][lost] = 1.0;
    let mut spread = vec![0.0; size];
    wave.occupied.iter().for_each(|&(state, chance)| spread[place(state)] = chance);

    while steps > 0 {
        if steps % 2 == 1 {
            spread = product(&spread, &power);
        }
        steps /= 2;
        power = power.iter().map(|row| product(row, &power)).collect();
        // Renormalises, since the rounding error in a row's sum would otherwise double with every squaring.
        for row in &mut power {
            let total: f64 = row.iter().sum();
            row.iter_mut().for_each(|chance| *chance /= total);
        }
    }
    spread[hit]
}

fn product(row: &[f64], matrix: &[Vec<f64>]) -> Vec<f64> {
    let mut sums = vec![0.0; row.len()];
    row.iter().zip(matrix).for_each(|(&factor, terms)| add_scaled(&mut sums, factor, terms));
    sums
}
