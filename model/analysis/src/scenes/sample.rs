//! The runs behind one target, which may have been made with different weights.

use std::sync::Arc;

use mien_program::defs::Program;

use super::draws::{Draw, Draws};
use super::meter::Reading;

#[derive(Default)]
pub(super) struct Sample {
    pub variants: Vec<Variant>,
    pub runs: Vec<Run>,
}

/// A set of weights that runs were made with.
#[derive(Clone)]
pub(super) struct Variant {
    pub factors: Vec<f64>,
    pub program: Arc<Program>,
    /// Whether its weights were raised to make a rare result common.
    pub is_tilted: bool,
}

pub(super) struct Run {
    pub seed: u64,
    pub variant: usize,
    pub reading: Reading,
    draws: Arc<Draws>,
    /// How many of the draws had been made when the reading was settled. Later ones would only add noise.
    draw_count: usize,
    /// Under each of the sample's variants.
    log_likelihoods: Vec<f64>,
}

impl Run {
    pub fn draws(&self) -> impl Iterator<Item = Draw<'_>> {
        self.draws.iter().take(self.draw_count)
    }

    fn log_likelihood(&self, factors: &[f64]) -> f64 {
        self.draws().map(|draw| libm::log(draw.chance_of_chosen(factors))).sum()
    }

    pub fn is_hit(&self) -> bool {
        self.reading.first.is_some()
    }
}

impl Sample {
    pub fn add(&mut self, variant: &Variant, seed: u64, (reading, draw_count): (Reading, usize), draws: Arc<Draws>) {
        let known = self.variants.iter().position(|known| known.factors == variant.factors);
        let place = known.unwrap_or_else(|| {
            for run in &mut self.runs {
                run.log_likelihoods.push(run.log_likelihood(&variant.factors));
            }
            self.variants.push(variant.clone());
            self.variants.len() - 1
        });
        let mut run = Run { seed, variant: place, reading, draws, draw_count, log_likelihoods: Vec::new() };
        run.log_likelihoods = self.variants.iter().map(|variant| run.log_likelihood(&variant.factors)).collect();
        self.runs.push(run);
    }

    /// How much each run counts for the weights that `factors` give: its likelihood under them, over its likelihood under
    /// the mixture of all variants. If half of the runs were made with those weights, none counts more than twice.
    pub fn ratios(&self, factors: &[f64]) -> Vec<f64> {
        let mut shares = vec![0.0; self.variants.len()];
        self.runs.iter().for_each(|run| shares[run.variant] += 1.0);
        let known = self.variants.iter().position(|variant| variant.factors == factors);
        let ratio = |run: &Run| {
            let own = known.map_or_else(|| run.log_likelihood(factors), |place| run.log_likelihoods[place]);
            let parts = run.log_likelihoods.iter().zip(&shares).map(|(other, share)| share * libm::exp(other - own));
            self.runs.len() as f64 / parts.sum::<f64>()
        };
        self.runs.iter().map(ratio).collect()
    }

    /// The runs that were made with exactly these weights.
    pub fn made_with<'a>(&'a self, factors: &[f64]) -> impl Iterator<Item = &'a Run> + Clone + use<'a> {
        let place = self.variants.iter().position(|variant| variant.factors == factors);
        self.runs.iter().filter(move |run| Some(run.variant) == place)
    }

    pub fn bytes(&self) -> usize {
        self.runs.iter().map(|run| run.draws.bytes()).sum()
    }
}

/// What each weight is multiplied by, for shifts on a logarithmic scale.
pub(super) fn factors(shifts: &[f64]) -> Vec<f64> {
    shifts.iter().map(|&shift| libm::exp(shift)).collect()
}
