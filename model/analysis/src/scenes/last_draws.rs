//! Finds the cause of what happens in every run, and so has no slope, among the draws just before it.

use mien_base::time::ticks;

use super::sample::Sample;

/// How long before a hit a draw may be. The shortest that shows a cause is used.
const LOOK_BACK_S: [f64; 5] = [1.0, 4.0, 12.0, 40.0, 150.0];
/// In standard deviations.
const CLEAR_EXCESS: f64 = 3.5;
/// An option that is this likely is no surprise, even where it is the cause.
const LIKELY: f64 = 0.6;

/// What became of one option in the draws before the hits.
#[derive(Clone, Copy, Default)]
struct Tally {
    offers: f64,
    taken: f64,
    expected: f64,
    variance: f64,
}

/// An option that leads to the hits (sign 1) or away from them (sign -1), among those that `has_room` passes.
pub(super) fn nearest_cause(
    sample: &Sample,
    factors: &[f64],
    has_room: impl Fn(usize, f64) -> bool,
) -> Option<(usize, f64)> {
    let runs = sample.made_with(factors).count() as f64;
    let windows = LOOK_BACK_S.map(|seconds| tallies(sample, factors, seconds));
    let surprising = windows.iter().find_map(|tallies| {
        let scores = tallies.iter().map(|it| (it.taken - it.expected) / (it.variance + 0.25).sqrt()).enumerate();
        let scores: Vec<_> = scores.filter(|&(site, score)| has_room(site, score)).collect();
        scores.iter().any(|(_, score)| score.abs() > CLEAR_EXCESS).then_some(())?;
        // Of two rivals that tell the same story, the one that leads to the hit is lowered.
        let strength = |score: f64| if score > 0.0 { score } else { -0.5 * score };
        let best = scores.into_iter().max_by(|a, b| strength(a.1).total_cmp(&strength(b.1)));
        best.map(|(site, score)| (site, score.signum()))
    });
    surprising.or_else(|| {
        windows.iter().find_map(|tallies| {
            let is_usual = |tally: &Tally| tally.taken >= LIKELY * runs && tally.expected >= LIKELY * tally.offers;
            let usual = tallies.iter().enumerate().filter(|(site, tally)| is_usual(tally) && has_room(*site, 1.0));
            let likeliest = usual.max_by(|(_, a), (_, b)| (a.expected / a.offers).total_cmp(&(b.expected / b.offers)));
            likeliest.map(|(site, _)| (site, 1.0))
        })
    })
}

fn tallies(sample: &Sample, factors: &[f64], seconds: f64) -> Vec<Tally> {
    let mut tallies = vec![Tally::default(); factors.len()];
    for run in sample.made_with(factors) {
        let since = run.reading.first.as_ref().map_or(0, |(tick, _)| tick.saturating_sub(ticks(seconds)));
        for draw in run.draws().filter(|draw| draw.tick >= since) {
            tallies[draw.chosen_site()].taken += 1.0;
            for (site, chance) in draw.chances(factors) {
                let tally = &mut tallies[site];
                tally.offers += 1.0;
                tally.expected += chance;
                tally.variance += chance * (1.0 - chance);
            }
        }
    }
    tallies
}
