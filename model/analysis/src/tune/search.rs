//! Searches for the weights nearest to the designer's that meet the targets. The penalty on change (the pull) is
//! reduced step by step, and the search stops at the first weights that are good enough.

use mien_base::progress::Progress;
use mien_base::random::Rng;

use super::TOLERANCE;
use super::descent::{Linearisation, Loss, dot};
use super::objective::Objective;

const PULLS: [f64; 8] = [1e-2, 1e-3, 1e-4, 1e-5, 1e-6, 1e-7, 1e-8, 1e-9];
/// A sampled machine uses only the first few pulls, since its slopes are too noisy for the rest.
const SAMPLED_PULLS: usize = 6;
/// The largest turn of a knob in one step, since the slopes are only valid nearby.
const LONGEST_STEP: f64 = 2.0;
const MAX_TRIES: usize = 6;
/// If a target is missed anyway, a turn of 1 must shrink the errors by this fraction to be worth making.
const PRICE: f64 = 0.003;

#[derive(Clone)]
pub struct SearchPoint {
    pub turns: Vec<f64>,
    pub chances: Vec<f64>,
}

pub struct Search<'a> {
    pub objective: Objective<'a>,
    /// How much each target's miss counts.
    pub miss_weights: Vec<f64>,
}

impl<'a> Search<'a> {
    pub fn new(objective: Objective<'a>) -> Self {
        Self { miss_weights: vec![1.0; objective.targets.len()], objective }
    }

    /// The error at which the search stops, and the largest that counts as met, with a margin for noise.
    pub(crate) fn margins(&self) -> [f64; 2] {
        match (self.objective.is_sampled(), self.objective.dependencies.is_self_changing()) {
            (true, _) => [0.002, 0.4 * TOLERANCE],
            // The result is checked by sampling.
            (false, true) => [0.001, 0.6 * TOLERANCE],
            (false, false) => [0.001, 0.98 * TOLERANCE],
        }
    }

    pub fn misses<'t>(&'t self, chances: &'t [f64]) -> impl Iterator<Item = f64> + 't {
        chances.iter().zip(&self.objective.targets).map(|(chance, target)| (chance - target.chance).abs())
    }

    fn worst(&self, trial: &SearchPoint) -> f64 {
        self.misses(&trial.chances).fold(0.0, f64::max)
    }

    pub fn meets(&self, trial: &SearchPoint) -> bool {
        self.worst(trial) <= self.margins()[1]
    }

    fn is_better(&self, new: &SearchPoint, old: &SearchPoint) -> bool {
        let distance = |trial: &SearchPoint| {
            self.misses(&trial.chances)
                .zip(&self.miss_weights)
                .map(|(miss, miss_weight)| (miss * miss_weight).powi(2))
                .sum::<f64>()
                .sqrt()
        };
        let priced = |trial: &SearchPoint| distance(trial) * (1.0 + PRICE * dot(&trial.turns, &trial.turns).sqrt());
        match (self.meets(new), self.meets(old)) {
            (true, true) => distance(new) < distance(old) - 0.0005 || self.worst(new) <= self.margins()[0],
            (false, false) => priced(new) < priced(old),
            (is_new_met, _) => is_new_met,
        }
    }

    fn trial(&self, turns: Vec<f64>, progress: Progress<'_>) -> Option<SearchPoint> {
        Some(SearchPoint { chances: self.objective.chances(&self.objective.knobs.values(&turns), progress)?, turns })
    }

    /// Starts from the designer's weights and then, while a target is missed, from random ones near them.
    pub fn best(&self, restarts: u64, progress: Progress<'_>) -> Option<SearchPoint> {
        let knobs = &self.objective.knobs.list;
        let mut best = self.trial(vec![0.0; knobs.len()], progress)?;
        for attempt in (0..=restarts).filter(|_| !knobs.is_empty()) {
            let mut dice = Rng::new(attempt, &["tuner"]);
            let turns = knobs.iter().map(|knob| dice.between(0.7 * knob.least_turn(), 1.5));
            let start = if attempt == 0 { best.clone() } else { self.trial(turns.collect(), progress)? };
            for loss in [Loss::LogOdds, Loss::Plain, Loss::Excess] {
                if self.meets(&best) {
                    return Some(best);
                }
                // A random start skips the strongest pulls, which would draw it straight back to where the first
                // attempt failed.
                let eased = if attempt == 0 { 0 } else { 2 };
                match loss {
                    Loss::Excess if self.worst(&best) > 3.0 * TOLERANCE => {}
                    Loss::Excess => self.descend(best.clone(), loss, 3, &mut best, progress)?,
                    _ => self.descend(start.clone(), loss, eased, &mut best, progress)?,
                }
            }
        }
        Some(best)
    }

    /// Descends with each pull after the first `eased`, and updates `best` after each.
    fn descend(
        &self,
        mut trial: SearchPoint,
        loss: Loss,
        eased: usize,
        best: &mut SearchPoint,
        progress: Progress<'_>,
    ) -> Option<()> {
        let (pulls, steps) = if self.objective.is_sampled() { (&PULLS[..SAMPLED_PULLS], 3) } else { (&PULLS[..], 12) };
        let mut damping = 1e-4;
        for &pull in &pulls[eased..] {
            for _ in 0..steps {
                let before = self.cost(&trial, loss, pull);
                trial = self.step(trial, loss, pull, &mut damping, progress)?;
                if self.cost(&trial, loss, pull) >= before * 0.995 {
                    break;
                }
            }
            damping = damping.min(1e-2) / 10.0;
            if self.is_better(&trial, best) {
                best.clone_from(&trial);
            }
            if self.worst(best) <= self.margins()[0] || loss == Loss::Excess && self.meets(best) {
                break;
            }
        }
        Some(())
    }

    /// Each target's weighted error, and its derivative with respect to the chance.
    fn weighed(&self, trial: &SearchPoint, loss: Loss) -> (Vec<f64>, Vec<f64>) {
        let misses =
            trial.chances.iter().zip(&self.objective.targets).map(|(&chance, target)| loss.miss(chance, target.chance));
        misses
            .zip(&self.miss_weights)
            .map(|((miss, growth), miss_weight)| (miss * miss_weight, growth * miss_weight))
            .unzip()
    }

    fn cost(&self, trial: &SearchPoint, loss: Loss, pull: f64) -> f64 {
        let (misses, _) = self.weighed(trial, loss);
        dot(&misses, &misses) + pull * dot(&trial.turns, &trial.turns)
    }

    /// Takes one step, or returns `from` if no step lowers the cost.
    fn step(
        &self,
        from: SearchPoint,
        loss: Loss,
        pull: f64,
        damping: &mut f64,
        progress: Progress<'_>,
    ) -> Option<SearchPoint> {
        let knobs = self.objective.knobs;
        let (misses, growths) = self.weighed(&from, loss);
        let mut slopes = self.objective.slopes(&knobs.values(&from.turns), progress)?;
        slopes.iter_mut().zip(growths).for_each(|(row, growth)| row.iter_mut().for_each(|slope| *slope *= growth));
        let tangent = Linearisation { knobs: &knobs.list, turns: &from.turns, misses, slopes };
        for _ in 0..if self.objective.is_sampled() { MAX_TRIES / 2 } else { MAX_TRIES } {
            let mut turns = tangent.step(pull, *damping);
            let length = turns.iter().zip(&from.turns).map(|(new, old)| (new - old).abs()).fold(0.0, f64::max);
            if length < 1e-6 {
                break;
            } else if length > LONGEST_STEP {
                turns
                    .iter_mut()
                    .zip(&from.turns)
                    .for_each(|(new, old)| *new = old + (*new - old) * LONGEST_STEP / length);
            }
            let next = self.trial(turns, progress)?;
            if self.cost(&next, loss, pull) < self.cost(&from, loss, pull) {
                *damping /= 4.0;
                return Some(next);
            }
            *damping = (*damping).max(pull) * 10.0;
        }
        Some(from)
    }

    /// The values of the knobs, with as few digits as keep the result.
    pub fn rounded(&self, trial: &SearchPoint, progress: Progress<'_>) -> Option<Vec<f64>> {
        let (knobs, [aim, met]) = (self.objective.knobs, self.margins());
        let allowed = |miss: f64| if miss <= met { (miss + aim).max(2.0 * aim).min(met) } else { miss + aim };
        for digits in [2, 3, 4, 6] {
            let rounded = knobs.rounded(&trial.turns, digits);
            let mut choices = vec![knobs.restored(&rounded), rounded];
            choices.dedup();
            for values in choices {
                let chances = self.objective.chances(&values, progress)?;
                if self.misses(&chances).zip(self.misses(&trial.chances)).all(|(new, old)| new <= allowed(old)) {
                    return Some(values);
                }
            }
        }
        Some(knobs.values(&trial.turns))
    }
}
