//! What makes something happen: the weights and traits that move a scene's result, the strongest first.

use std::sync::Arc;

use mien_base::ids::Name;
use mien_base::progress::Progress;
use mien_program::compile::SceneTarget;
use mien_program::defs::Program;

use super::check::next_batch;
use super::estimate::{Estimate, Weighted, Z_95};
use super::even_draws::EvenDraw;
use super::sampler::Sampler;
use super::weights::{WeightSite, WeightTable};

#[derive(Clone, Debug)]
pub struct Causes {
    /// `None` if there was nothing to measure.
    pub estimate: Option<Estimate>,
    pub runs: usize,
    /// Only those whose effect is three standard errors from none.
    pub ranked: Vec<Cause>,
}

#[derive(Clone, Debug)]
pub struct Cause {
    pub factor: Factor,
    /// How much the figure changes for [`Factor::step`].
    pub effect: f64,
    /// The 95% interval of `effect`.
    pub interval: [f64; 2],
}

#[derive(Clone, Debug, PartialEq)]
pub enum Factor {
    Weight(WeightSite),
    /// A trait of everyone, by its effect on weights. What it does to conditions, pace and feelings is not followed.
    Trait(Name),
}

impl Factor {
    pub fn name(&self) -> String {
        match self {
            Self::Weight(site) => format!("{}: {}", site.owner, site.name),
            Self::Trait(name) => name.to_string(),
        }
    }

    /// The change that its effect is given for.
    pub fn step(&self) -> &'static str {
        match self {
            Self::Weight(_) => "10% more weight",
            Self::Trait(_) => "5 points more for everyone",
        }
    }

    fn step_size(&self) -> f64 {
        match self {
            Self::Weight(_) => libm::log(1.1),
            Self::Trait(_) => 5.0,
        }
    }
}

impl Causes {
    pub fn interval(&self) -> Option<[f64; 2]> {
        self.estimate.map(|estimate| estimate.interval(Z_95))
    }
}

/// Runs `seeds` seeds, and as many again with raised weights if the result is rare.
pub fn causes(program: &Arc<Program>, target: &SceneTarget, seeds: usize, progress: Progress<'_>) -> Option<Causes> {
    let program = &EvenDraw::weighted(program, &EvenDraw::all(program));
    let (table, traits) = (WeightTable::of(program), &program.vocabulary.traits);
    let mut sampler = Sampler::new(program.clone(), &table, std::slice::from_ref(target), 0);
    (sampler.traits, sampler.tilts_never) = (traits.len(), true);
    while sampler.plain_runs() < seeds && !sampler.is_full(0) {
        let count = next_batch(sampler.plain_runs()).min(seeds - sampler.plain_runs());
        sampler.extend(&[0], &vec![0.0; table.len()], count, progress)?;
    }
    let (sample, ones) = (&sampler.samples[0], vec![1.0; table.len()]);
    let weighted = Weighted::new(sample, target.measure, &ones);
    let slopes = weighted.as_ref().map(|weighted| weighted.slopes(traits.len())).unwrap_or_default();
    let factors =
        table.sites.iter().cloned().map(Factor::Weight).chain(traits.names().map(|name| Factor::Trait(name.into())));
    let causes = factors.zip(slopes).filter(|(_, slope)| slope.is_clear()).map(|(factor, slope)| {
        let [effect, reach] = [slope.value, Z_95 * slope.standard_error].map(|part| part * factor.step_size());
        Cause { factor, effect, interval: [effect - reach, effect + reach] }
    });
    let mut ranked: Vec<Cause> = causes.collect();
    ranked.sort_by(|a, b| b.effect.abs().total_cmp(&a.effect.abs()));
    Some(Causes { estimate: weighted.map(|weighted| weighted.estimate), runs: sample.runs.len(), ranked })
}
