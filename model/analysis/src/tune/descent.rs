//! One damped Gauss-Newton step on the squared errors, with a penalty (the pull) toward the designer's weights.
//!
//! There are far fewer targets than knobs, so the step is solved in the space of the targets.

use super::TOLERANCE;
use super::knobs::{FURTHEST_TURN, Knob};

/// A chance of 0 or 1 would need infinite weights, so targets are kept this far inside the range.
const EDGE: f64 = 0.0005;
/// Knobs that a step takes out of bounds are fixed at the bound, and the step is solved again, at most this often.
const MAX_ROUNDS: usize = 6;

/// How a target's error is measured.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Loss {
    /// The error in log-odds, which are nearly linear in the turns, and have a slope even where a chance is almost 0 or
    /// 1.
    LogOdds,
    /// The plain difference in chance. This gives the nearest result if not all targets can be met.
    Plain,
    /// Only the error beyond 80% of the tolerance, for targets that can barely be met.
    Excess,
}

impl Loss {
    /// The error, and its derivative with respect to the chance.
    pub fn miss(self, chance: f64, wanted: f64) -> (f64, f64) {
        let miss = chance - wanted;
        match self {
            Self::Plain => (miss, 1.0),
            Self::Excess if miss.abs() <= 0.8 * TOLERANCE => (0.0, 0.0),
            Self::Excess => (miss - (0.8 * TOLERANCE).copysign(miss), 1.0),
            Self::LogOdds if chance.max(wanted) <= EDGE || chance.min(wanted) >= 1.0 - EDGE => (0.0, 0.0),
            Self::LogOdds => {
                let sides = |chance: f64| (chance + 1e-40, 1.0 - chance + 1e-12);
                let ((yes, no), (wanted_yes, wanted_no)) = (sides(chance), sides(wanted.clamp(EDGE, 1.0 - EDGE)));
                // A quarter, so that it agrees with the plain miss at even odds.
                (libm::log(yes * wanted_no / (no * wanted_yes)) / 4.0, (1.0 / yes + 1.0 / no) / 4.0)
            }
        }
    }
}

/// A linear approximation of the errors around the current turns.
pub struct Linearisation<'a> {
    pub knobs: &'a [Knob],
    pub turns: &'a [f64],
    pub misses: Vec<f64>,
    /// The Jacobian, with a row for each target.
    pub slopes: Vec<Vec<f64>>,
}

impl Linearisation<'_> {
    /// The turns that minimise `misses² + pull × turns² + damping × step²`, within each knob's ends.
    pub fn step(&self, pull: f64, damping: f64) -> Vec<f64> {
        let stiffness = pull + damping;
        // Where each knob would go if there were no targets, or the end at which it is held.
        let mut rest: Vec<f64> = self.turns.iter().map(|turn| turn * damping / stiffness).collect();
        let (mut free, mut next) = (self.slopes.clone(), Vec::new());
        for _ in 0..MAX_ROUNDS {
            let drift: Vec<f64> = rest.iter().zip(self.turns).map(|(rest, turn)| rest - turn).collect();
            let misses = self.misses.iter().zip(&self.slopes).map(|(miss, row)| miss + dot(row, &drift));
            next.clone_from(&rest);
            for (row, force) in free.iter().zip(solve(&free, stiffness, misses.collect())) {
                next.iter_mut().zip(row).for_each(|(turn, slope)| *turn -= force * slope);
            }
            let mut is_within = true;
            for (index, (turn, knob)) in next.iter_mut().zip(self.knobs).enumerate() {
                let held = turn.max(knob.least_turn()).min(FURTHEST_TURN);
                if held != *turn {
                    (*turn, rest[index], is_within) = (held, held, false);
                    free.iter_mut().for_each(|row| row[index] = 0.0);
                }
            }
            if is_within {
                break;
            }
        }
        next
    }
}

pub fn dot(first: &[f64], second: &[f64]) -> f64 {
    first.iter().zip(second).map(|(a, b)| a * b).sum()
}

/// Solves `(rows × rowsᵀ + stiffness) x = right`, by Cholesky's method.
pub fn solve(rows: &[Vec<f64>], stiffness: f64, mut right: Vec<f64>) -> Vec<f64> {
    let mut lower: Vec<Vec<f64>> = Vec::with_capacity(rows.len());
    for (index, row) in rows.iter().enumerate() {
        let mut own = Vec::with_capacity(index + 1);
        for (column, earlier) in lower.iter().enumerate() {
            own.push((dot(row, &rows[column]) - dot(&own, earlier)) / earlier[column]);
        }
        let diagonal = ((dot(row, row) - dot(&own, &own)).max(0.0) + stiffness).sqrt();
        right[index] = (right[index] - dot(&own, &right)) / diagonal;
        own.push(diagonal);
        lower.push(own);
    }
    for (index, own) in lower.iter().enumerate().rev() {
        let value = right[index] / own[index];
        right.iter_mut().zip(own).for_each(|(earlier, factor)| *earlier -= factor * value);
        right[index] = value;
    }
    right
}
