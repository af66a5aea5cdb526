//! Chooses weights under which the rarer result of a target is common, by the cross-entropy method.

use super::sample::{Run, Sample, factors};

/// A hit is drawn out below this chance, and its absence below the second.
const RARE: [f64; 2] = [0.3, 0.1];
/// An option is rare if a run takes it less often than this.
const RARE_TAKES: f64 = 0.5;
/// A rare option is raised until a run takes it this often, and until it has been taken this many times in all.
const EXPLORED_TAKES: f64 = 0.8;
const ENOUGH_TAKES: f64 = 6.0;
/// Exploring ends after this many tilted runs in any case.
const MAX_EXPLORED: usize = 160;
/// An option is a cause if the runs with the result take it at least this often, and this much more than its chances.
const LEAST_TAKES: f64 = 0.01;
const LEAST_EXCESS: f64 = 2.5;
const LARGEST_SHIFT: f64 = 25.0;

pub(super) struct Tilt {
    pub shifts: Vec<f64>,
    /// Whether it raises rare options whose effect is not known yet. Until none is left, a figure may lack a whole way
    /// to the result.
    pub is_exploring: bool,
}

impl Tilt {
    /// `None` if the result is common at `shifts`, or if no option is known to bring it about.
    pub fn of(sample: &Sample, shifts: &[f64]) -> Option<Self> {
        let factors = factors(shifts);
        let ratios = sample.ratios(&factors);
        let weighted = || sample.runs.iter().zip(ratios.iter().copied());
        let hits: f64 = weighted().filter(|(run, _)| run.is_hit()).map(|(_, ratio)| ratio).sum();
        let chance = hits / ratios.iter().sum::<f64>();
        let seeks_hits = (chance < RARE[0] || 1.0 - chance < RARE[1]).then_some(chance < 0.5)?;
        let tilt = |raises: Vec<f64>, is_exploring| {
            let raised = shifts.iter().zip(&raises).map(|(shift, &raise)| shift + libm::log(raise).min(LARGEST_SHIFT));
            raises.iter().any(|&raise| raise > 1.0).then(|| Self { shifts: raised.collect(), is_exploring })
        };
        let of_cause = |[taken, expected]: [f64; 2]| {
            let is_cause = taken >= LEAST_TAKES.max(LEAST_EXCESS * expected) && expected < RARE_TAKES;
            if is_cause { taken / expected } else { 1.0 }
        };
        let sought = weighted().filter(|(run, _)| run.is_hit() == seeks_hits);
        let has_result = sought.clone().next().is_some();
        tilt(exploring(sample, &factors, has_result), true)
            .or_else(|| tilt(takes(sought, &factors).into_iter().map(of_cause).collect(), false))
    }
}

/// What to multiply each option by to try the rare ones. While no run has the result, all of them stay raised, since it may
/// need several.
fn exploring(sample: &Sample, factors: &[f64], has_result: bool) -> Vec<f64> {
    if sample.runs.iter().filter(|run| sample.variants[run.variant].is_tilted).count() >= MAX_EXPLORED {
        return Vec::new();
    }
    let raise = |[taken, expected]: [f64; 2]| {
        let is_known = has_result && taken * sample.runs.len() as f64 >= ENOUGH_TAKES;
        if expected > 0.0 && expected < RARE_TAKES && !is_known { EXPLORED_TAKES / expected } else { 1.0 }
    };
    // Every run counts alike, since some options are offered only after another rare one has been taken.
    takes(sample.runs.iter().map(|run| (run, 1.0)), factors).into_iter().map(raise).collect()
}

/// For each option, how often it is taken in an average run, and the sum of its chances there.
fn takes<'a>(runs: impl Iterator<Item = (&'a Run, f64)>, factors: &[f64]) -> Vec<[f64; 2]> {
    let (mut takes, mut total) = (vec![[0.0; 2]; factors.len()], 0.0);
    for (run, ratio) in runs {
        total += ratio;
        for draw in run.draws() {
            takes[draw.chosen_site()][0] += ratio;
            draw.chances(factors).for_each(|(site, chance)| takes[site][1] += ratio * chance);
        }
    }
    takes.into_iter().map(|pair| pair.map(|sum| sum / total)).collect()
}
