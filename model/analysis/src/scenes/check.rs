//! Runs as many seeds as each target's verdict needs.

use std::sync::Arc;

use mien_base::ids::Name;
use mien_base::progress::Progress;
use mien_base::time::Tick;
use mien_program::compile::SceneTarget;
use mien_program::defs::Program;
use mien_program::files::format::Measure;

use super::estimate::{Estimate, Weighted, Z_95};
use super::sample::{Run, Sample};
use super::sampler::Sampler;
use super::tilt::Tilt;
use super::weights::WeightTable;

/// A verdict needs the 99% interval to be inside or outside what is wanted, since it is looked at after every batch.
const Z_VERDICT: f64 = 2.575_829_303_548_901;
const FIRST_BATCH: usize = 16;
const FEWEST_RUNS: usize = 32;

#[derive(Clone, Copy, Debug)]
pub struct CheckOptions {
    /// How far after the scenario's own seed the seeds start.
    pub seed_offset: u64,
    /// The most seeds to run with the project's own weights. A target that is still open then goes by its estimate.
    pub most_seeds: usize,
}

#[derive(Clone, Debug, Default)]
pub struct SceneResult {
    /// `None` if there was nothing to measure.
    pub estimate: Option<Estimate>,
    pub passed: bool,
    /// Whether the seeds ran out before the verdict was sure.
    pub is_close: bool,
    /// The runs with the project's own weights.
    pub runs: Vec<RunResult>,
    /// How many more runs were made with raised weights, to draw out a rare result.
    pub tilted_runs: usize,
    /// A run that shows a miss.
    pub example: Option<ExampleRun>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct RunResult {
    pub seed: u64,
    pub value: Option<f64>,
    /// When the expression first held and for whom or, if it is about the world, who made it so.
    pub first: Option<(Tick, Option<Name>)>,
}

#[derive(Clone, Debug)]
pub struct ExampleRun {
    pub run: RunResult,
    pub program: Arc<Program>,
    /// Whether the program's weights were raised, since no run with the project's own had the result.
    pub is_tilted: bool,
}

impl Default for CheckOptions {
    fn default() -> Self {
        Self { seed_offset: 0, most_seeds: 4000 }
    }
}

impl SceneResult {
    /// The 95% interval.
    pub fn interval(&self) -> Option<[f64; 2]> {
        self.estimate.map(|estimate| estimate.interval(Z_95))
    }
}

impl RunResult {
    /// How many ticks of it show what was measured. A hit is shown up to the tick in which it came.
    pub fn ticks_to_show(&self, target: &SceneTarget) -> Tick {
        self.first.as_ref().filter(|_| target.measure.is_chance()).map_or(target.ticks, |(tick, _)| tick + 1)
    }
}

impl From<&Run> for RunResult {
    fn from(run: &Run) -> Self {
        Self { seed: run.seed, value: run.reading.value(), first: run.reading.first.clone() }
    }
}

/// One result for each target, whatever the others are. `interim` is told how things stand after each batch, where a
/// target that is still open counts as close. Returns `None` if `progress` cancels.
pub fn check(
    program: &Arc<Program>,
    targets: &[SceneTarget],
    options: CheckOptions,
    interim: &dyn Fn(&[SceneResult]),
    progress: Progress<'_>,
) -> Option<Vec<SceneResult>> {
    let table = WeightTable::of(program);
    let (shifts, factors) = (vec![0.0; table.len()], vec![1.0; table.len()]);
    let mut sampler = Sampler::new(program.clone(), &table, targets, options.seed_offset);
    let (mut results, mut open) = (vec![SceneResult::default(); targets.len()], Vec::from_iter(0..targets.len()));
    while !open.is_empty() && sampler.plain_runs() < options.most_seeds {
        let count = next_batch(sampler.plain_runs()).min(options.most_seeds - sampler.plain_runs());
        sampler.extend(&open, &shifts, count, progress)?;
        open.retain(|&index| {
            results[index] = judge(&targets[index], &sampler.samples[index], &factors);
            results[index].is_close && !sampler.is_full(index)
        });
        interim(&results);
    }
    Some(results)
}

/// Batches grow by a quarter of all before them, and are even, so that two cores finish together.
pub(super) fn next_batch(done: usize) -> usize {
    (done / 8 * 2).max(FIRST_BATCH)
}

fn judge(target: &SceneTarget, sample: &Sample, factors: &[f64]) -> SceneResult {
    let plain = sample.made_with(factors);
    let estimate = Weighted::new(sample, target.measure, factors).map(|weighted| weighted.estimate);
    let [least, most] = [target.wanted - target.within, target.wanted + target.within];
    // A way to the rarer result that is still to be found could only make it commoner.
    let is_exploring = || {
        target.measure.is_chance() && Tilt::of(sample, &vec![0.0; factors.len()]).is_some_and(|tilt| tilt.is_exploring)
    };
    let sure = match estimate {
        Some(estimate) if target.measure == Measure::Never => {
            // Only a hit can end it early, so the 95% interval keeps its meaning.
            (estimate.value > 0.0 || estimate.interval(Z_95)[1] <= most).then_some(estimate.value == 0.0)
        }
        _ if plain.clone().count() < FEWEST_RUNS => None,
        Some(estimate) if estimate.value < most && estimate.value > 0.0 && is_exploring() => None,
        Some(estimate) if estimate.value > least.max(0.5) && estimate.value < 1.0 && is_exploring() => None,
        Some(estimate) => {
            let [low, high] = estimate.interval(Z_VERDICT);
            let is_inside = least <= low && high <= most;
            (is_inside || high < least || low > most).then_some(is_inside)
        }
        None => (plain.clone().count() >= 4 * FEWEST_RUNS).then_some(false),
    };
    let value = estimate.map(|estimate| estimate.value);
    let passed = sure.unwrap_or(value.is_some_and(|value| (least..=most).contains(&value)));
    let runs: Vec<RunResult> = plain.map(RunResult::from).collect();
    SceneResult {
        estimate,
        passed,
        is_close: sure.is_none(),
        tilted_runs: sample.runs.len() - runs.len(),
        runs,
        example: (!passed).then(|| example(sample, value > Some(target.wanted))).flatten(),
    }
}

/// The run that is furthest out on the side of the miss. Of equals, the first one with the project's own weights.
fn example(sample: &Sample, is_too_high: bool) -> Option<ExampleRun> {
    let is_tilted = |run: &Run| sample.variants[run.variant].is_tilted;
    let rank = |run: &Run| run.reading.value().map_or(f64::INFINITY, |value| if is_too_high { -value } else { value });
    let run = sample.runs.iter().min_by(|a, b| rank(a).total_cmp(&rank(b)).then(is_tilted(a).cmp(&is_tilted(b))))?;
    Some(ExampleRun {
        run: run.into(),
        program: sample.variants[run.variant].program.clone(),
        is_tilted: is_tilted(run),
    })
}
