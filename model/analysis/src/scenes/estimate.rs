//! A target's figure for a set of weights, and its slopes.
//!
//! A run's score for an option is how often the option was taken, less the sum of its chances. The mean of a score is 0,
//! so it serves as a control variate, and its covariance with a result is that result's slope.

pub(super) use mien_base::observation::Z_95;
use mien_base::observation::wilson_interval;
use mien_program::files::format::Measure;

use super::regression::{Fit, centred, fit};
use super::sample::{Run, Sample};
use crate::tune::dot;

/// With fewer runs than this on either side, a chance is only counted.
pub(super) const FEWEST_OF_A_KIND: usize = 10;
/// The variance allows for this many runs of a kind that the sample happens to lack.
const UNSEEN_RUNS: f64 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub value: f64,
    pub standard_error: f64,
    spread: Spread,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Spread {
    /// A share of this many runs.
    Counted(f64),
    /// A chance whose log-odds are about normal.
    Chance,
    /// A mean of this many runs, which is never below `least`.
    Mean { runs: f64, least: f64 },
}

/// How fast a figure grows with the logarithm of an option's weights, or with a trait.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Slope {
    pub value: f64,
    pub standard_error: f64,
    /// The variance of its score: how much the scene as a whole changes with it.
    pub information: f64,
}

/// A sample as it counts for one set of weights.
pub(super) struct Weighted<'a> {
    sample: &'a Sample,
    factors: &'a [f64],
    ratios: Vec<f64>,
    /// How far each run is from the figure, times its ratio.
    deviations: Vec<f64>,
    /// Its controls are each option's score times the ratio, and last the ratio less 1.
    fit: Fit,
    pub estimate: Estimate,
}

impl Estimate {
    /// The range that holds the true figure, by `z` standard errors.
    pub fn interval(&self, z: f64) -> [f64; 2] {
        let (value, reach) = (self.value, z * self.standard_error);
        match self.spread {
            Spread::Counted(runs) => wilson_interval(value, runs, z),
            Spread::Chance => [reach, -reach]
                .map(|reach| value / (value + (1.0 - value) * libm::exp(reach / (value * (1.0 - value))))),
            Spread::Mean { runs, least } => {
                // The first term by which Student's t is wider than the normal distribution.
                let reach = reach * (1.0 + (z * z + 1.0) / (4.0 * runs));
                [(value - reach).max(least), value + reach]
            }
        }
    }

    pub(super) fn counted(value: f64, runs: f64) -> Self {
        let eased = (value * runs + 1.0) / (runs + 2.0);
        Self { value, standard_error: (eased * (1.0 - eased) / runs).sqrt(), spread: Spread::Counted(runs) }
    }
}

impl Slope {
    pub fn is_clear(&self) -> bool {
        self.value.abs() > 3.0 * self.standard_error && self.value != 0.0
    }
}

impl<'a> Weighted<'a> {
    /// `None` if there is nothing to measure, as when what should last never holds.
    pub fn new(sample: &'a Sample, measure: Measure, factors: &'a [f64]) -> Option<Self> {
        let (ratios, runs) = (sample.ratios(factors), sample.runs.len() as f64);
        let total =
            |part: fn(&Run) -> f64| sample.runs.iter().zip(&ratios).map(|(run, ratio)| ratio * part(run)).sum::<f64>();
        let count = Some(total(|run| run.reading.count)).filter(|&count| count > 0.0)?;
        let rough = total(|run| run.reading.sum) / count;
        let deviation =
            |(run, ratio): (&Run, &f64)| ratio * (run.reading.sum - rough * run.reading.count) * runs / count;
        let deviations: Vec<f64> = sample.runs.iter().zip(&ratios).map(deviation).collect();

        let hits = sample.runs.iter().filter(|run| run.is_hit()).count();
        let is_fitted = !measure.is_chance() || hits.min(sample.runs.len() - hits) >= FEWEST_OF_A_KIND;
        let mut controls = vec![vec![0.0; ratios.len()]; factors.len() + 1];
        for (index, (run, ratio)) in sample.runs.iter().zip(&ratios).enumerate().filter(|_| is_fitted) {
            for draw in run.draws() {
                controls[draw.chosen_site()][index] += ratio;
                draw.chances(factors).for_each(|(site, chance)| controls[site][index] -= ratio * chance);
            }
            controls[factors.len()][index] = ratio - 1.0;
        }
        let fit = fit(&deviations, &controls);

        let value = rough + fit.mean;
        let error = |unseen: f64| (fit.variance + UNSEEN_RUNS * (unseen / runs).powi(2)).sqrt();
        let is_plain = sample.variants.len() == 1 && fit.coefficients.iter().all(|&coefficient| coefficient == 0.0);
        let estimate = if !measure.is_chance() {
            let least = if measure == Measure::Mean { f64::NEG_INFINITY } else { 0.0 };
            let standard_error = error(f64::from(measure == Measure::Count));
            Estimate { value: value.max(least), standard_error, spread: Spread::Mean { runs, least } }
        } else if is_fitted && !is_plain && value > 0.0 && value < 1.0 {
            let rarer = sample.runs.iter().zip(&ratios).filter(|(run, _)| run.is_hit() == (value < 0.5));
            let rarer: Vec<f64> = rarer.map(|(_, &ratio)| ratio).collect();
            let standard_error = error((dot(&rarer, &rarer) / rarer.len() as f64).sqrt());
            Estimate { value, standard_error, spread: Spread::Chance }
        } else {
            let made = sample.made_with(factors).count() as f64;
            Estimate::counted(rough.clamp(0.0, 1.0), made.max(1.0))
        };
        Some(Self { sample, factors, ratios, deviations, fit, estimate })
    }

    /// One for each option, and then one for each trait that the draws follow.
    ///
    /// The part of a result that the controls explain has a covariance with each score that follows from the chances
    /// alone. Only the rest needs the noisy product of result and score.
    pub fn slopes(&self, traits: usize) -> Vec<Slope> {
        let (sites, coefficients) = (self.factors.len(), &self.fit.coefficients);
        let mut terms = vec![Vec::with_capacity(self.ratios.len()); sites + traits];
        let mut information = vec![0.0; sites + traits];
        for ((run, ratio), deviation) in self.sample.runs.iter().zip(&self.ratios).zip(&self.deviations) {
            let (mut scores, mut explained) = (vec![0.0; sites + traits], vec![0.0; sites + traits]);
            for draw in run.draws() {
                let chances = draw.chances(self.factors);
                let usual: f64 = chances.clone().map(|(site, chance)| chance * coefficients[site]).sum();
                for (offer, (site, chance)) in chances.enumerate() {
                    for (index, slope) in [(site, 1.0)].into_iter().chain((sites..).zip(draw.trait_slopes(offer))) {
                        scores[index] += slope * (f64::from(offer == draw.chosen) - chance);
                        explained[index] += slope * chance * (coefficients[site] - usual);
                    }
                }
            }
            let rest = deviation - ratio * (coefficients[sites] + dot(&coefficients[..sites], &scores));
            for (index, (score, explained)) in scores.into_iter().zip(explained).enumerate() {
                terms[index].push(rest * score + ratio * explained);
                information[index] += ratio * score * score;
            }
        }
        let runs = self.ratios.len() as f64;
        let slope = |(terms, information): (Vec<f64>, f64)| {
            let (offsets, value) = centred(&terms);
            Slope { value, standard_error: dot(&offsets, &offsets).sqrt() / runs, information: information / runs }
        };
        terms.into_iter().zip(information).map(slope).collect()
    }
}
