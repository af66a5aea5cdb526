//! One step toward the targets that moves as few knobs as it can.

use mien_program::compile::SceneTarget;
use mien_program::files::format::Measure;

use super::estimate::Estimate;
use crate::tune::{dot, solve};

/// A target is near enough once it is off by no more than this share of what it allows.
const NEAR: f64 = 0.25;
/// Keeps a step short where slopes are small or alike.
const RIDGE: f64 = 0.02;

/// How far a target is from what is wanted, on a scale on which it is nearly linear in the logarithms of weights.
#[derive(Clone, Copy, Debug)]
pub(super) struct Gap {
    /// What is wanted less what was found, in units of what the target allows.
    pub size: f64,
    pub standard_error: f64,
    /// How much `size` falls for each unit that the figure grows.
    pub per_unit: f64,
    /// What was found.
    pub figure: f64,
}

/// Something that a step may move.
pub(super) struct Lever {
    /// How much each target's gap falls for a move of 1.
    pub slopes: Vec<f64>,
    /// How much a move is minded.
    pub cost: f64,
    /// The least and the most that it can still move.
    pub room: [f64; 2],
}

impl Gap {
    pub fn of(target: &SceneTarget, estimate: &Estimate) -> Self {
        let (wanted, within, figure) = (target.wanted, target.within, estimate.value);
        let (found, aim, unit) = if target.measure.is_chance() {
            // A chance of 0 or 1 would need endless weights, so the aim is well within what is allowed. A single hit
            // fails a `never`.
            let edge = within / if target.measure == Measure::Never { 200.0 } else { 8.0 };
            let aim = wanted.clamp(edge, 1.0 - edge);
            let floor =
                if estimate.value == 0.0 || estimate.value == 1.0 { estimate.standard_error / 2.0 } else { 1e-12 };
            let found = log_rate(estimate.value.clamp(floor, 1.0 - floor));
            if aim != wanted && (estimate.value - wanted).abs() <= edge {
                return Self { size: 0.0, standard_error: 0.0, per_unit: 0.0, figure };
            }
            (found, log_rate(aim).0, (within * log_rate(aim).1).min(1.0))
        } else if target.measure != Measure::Mean && wanted > within {
            let value = estimate.value.max(estimate.standard_error / 2.0).max(1e-12);
            ((libm::log(value), 1.0 / value), libm::log(wanted), within / wanted)
        } else {
            ((estimate.value, 1.0), wanted, within)
        };
        let per_unit = found.1 / unit;
        Self { size: (aim - found.0) / unit, standard_error: estimate.standard_error * per_unit, per_unit, figure }
    }
}

/// The logarithm of the rate at which something must come to have this chance of coming at all, and its derivative.
fn log_rate(chance: f64) -> (f64, f64) {
    let rate = -libm::log1p(-chance);
    (libm::log(rate), 1.0 / (rate * (1.0 - chance)))
}

/// How far to move each lever. Levers are added one at a time, the most useful first, until the gaps are closed.
pub(super) fn moves(gaps: &[f64], levers: &[Lever]) -> Vec<f64> {
    let (mut used, mut moves) = (Vec::new(), vec![0.0; levers.len()]);
    let (mut left, mut fixed) = (gaps.to_vec(), gaps.to_vec());
    let mut is_tried = vec![false; levers.len()];
    for round in 0..2 * gaps.len() + 2 {
        let gain = |lever: &Lever| {
            let pull = dot(&lever.slopes, &left);
            let room = if pull > 0.0 { lever.room[1] } else { -lever.room[0] };
            if room > 1e-6 { pull * pull / (dot(&lever.slopes, &lever.slopes) + 30.0 * lever.cost) } else { 0.0 }
        };
        let open = levers.iter().map(gain).enumerate().filter(|&(index, gain)| !is_tried[index] && gain > 0.0);
        let is_needed = round == 0 || left.iter().any(|gap| gap.abs() > NEAR);
        let Some((index, _)) = open.max_by(|a, b| a.1.total_cmp(&b.1)).filter(|_| is_needed) else { break };
        is_tried[index] = true;
        used.push(index);
        // A lever that would leave its room stays at the end of it, and the others make up for that.
        while let Some(place) = solve_for(&used, levers, &fixed, &mut moves) {
            let index = used.swap_remove(place);
            moves[index] = moves[index].clamp(levers[index].room[0], levers[index].room[1]);
            fixed.iter_mut().zip(&levers[index].slopes).for_each(|(gap, slope)| *gap -= slope * moves[index]);
        }
        for (row, gap) in left.iter_mut().enumerate() {
            *gap = fixed[row] - used.iter().map(|&index| levers[index].slopes[row] * moves[index]).sum::<f64>();
        }
    }
    moves
}

/// Sets the moves of the used levers by least squares, and returns the place in `used` of one that has no room for it.
fn solve_for(used: &[usize], levers: &[Lever], gaps: &[f64], moves: &mut [f64]) -> Option<usize> {
    let columns: Vec<Vec<f64>> = used.iter().map(|&index| levers[index].slopes.clone()).collect();
    let pulls = columns.iter().map(|column| dot(column, gaps)).collect();
    used.iter().zip(solve(&columns, RIDGE, pulls)).for_each(|(&index, size)| moves[index] = size);
    used.iter().position(|&index| !(levers[index].room[0]..=levers[index].room[1]).contains(&moves[index]))
}
