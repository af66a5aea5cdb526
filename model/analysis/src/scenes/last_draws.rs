//! Finds the cause of what happens in nearly every run, and so has no slope, among the draws just before it.

use std::collections::BTreeSet;

use mien_base::time::ticks;

use super::draws::Draw;
use super::sample::Sample;

/// How long before a hit a draw may be. The shortest that shows a cause is used.
const LOOK_BACK_S: [f64; 5] = [1.0, 4.0, 12.0, 40.0, 150.0];
/// In standard deviations.
const CLEAR_EXCESS: f64 = 3.5;
/// An option that is this likely is no surprise, even where it is the cause.
const LIKELY: f64 = 0.6;
/// Shares of the hits that a last choice comes before.
const NEARLY_ALL: f64 = 0.9;
const COMMON: f64 = 0.25;

#[derive(Clone, Copy, PartialEq)]
enum Whose {
    Everyone,
    BehindTheHit,
}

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
    let runs = sample.made_with(factors).filter(|run| run.is_hit()).count() as f64;
    let windows = |whose| LOOK_BACK_S.map(|seconds| tallies(sample, factors, seconds, whose));
    let surprising = |tallies: &Vec<Tally>| {
        let scores = tallies.iter().map(|it| (it.taken - it.expected) / (it.variance + 0.25).sqrt()).enumerate();
        let scores: Vec<_> = scores.filter(|&(site, score)| has_room(site, score)).collect();
        scores.iter().any(|(_, score)| score.abs() > CLEAR_EXCESS).then_some(())?;
        // Of two rivals that tell the same story, the one that leads to the hit is lowered.
        let strength = |score: f64| if score > 0.0 { score } else { -0.5 * score };
        let best = scores.into_iter().max_by(|a, b| strength(a.1).total_cmp(&strength(b.1)));
        best.map(|(site, score)| (site, score.signum()))
    };
    let last_choice = |share: f64| {
        let counts = last_choices(sample, factors).into_iter().enumerate();
        let common = counts.filter(|&(site, count)| count as f64 >= share * runs && has_room(site, 1.0));
        common.max_by_key(|&(_, count)| count).map(|(site, _)| (site, 1.0))
    };
    let likeliest = |tallies: &Vec<Tally>| {
        let is_usual = |tally: &Tally| tally.taken >= LIKELY * runs && tally.expected >= LIKELY * tally.offers;
        let usual = tallies.iter().enumerate().filter(|(site, tally)| is_usual(tally) && has_room(*site, 1.0));
        let likeliest = usual.max_by(|(_, a), (_, b)| (a.expected / a.offers).total_cmp(&(b.expected / b.offers)));
        likeliest.map(|(site, _)| (site, 1.0))
    };
    // From the strongest evidence to the weakest.
    let of_everyone = windows(Whose::Everyone);
    (of_everyone.iter().find_map(surprising))
        .or_else(|| last_choice(NEARLY_ALL))
        .or_else(|| windows(Whose::BehindTheHit).iter().find_map(surprising))
        .or_else(|| last_choice(COMMON))
        .or_else(|| of_everyone.iter().find_map(likeliest))
}

/// For each option, in how many runs the person behind the hit ended on it, in the last tick in which they drew.
fn last_choices(sample: &Sample, factors: &[f64]) -> Vec<usize> {
    let mut counts = vec![0; factors.len()];
    for run in sample.made_with(factors) {
        let Some((_, Some(person))) = &run.reading.first else { continue };
        let own = || run.draws().filter(|draw| draw.is_by(person));
        let last_tick = own().last().map(|draw| draw.tick);
        let last = own().filter(|draw| Some(draw.tick) == last_tick && !draw.is_followed);
        BTreeSet::from_iter(last.map(|draw| draw.chosen_site())).into_iter().for_each(|site| counts[site] += 1);
    }
    counts
}

fn tallies(sample: &Sample, factors: &[f64], seconds: f64, whose: Whose) -> Vec<Tally> {
    let mut tallies = vec![Tally::default(); factors.len()];
    for run in sample.made_with(factors) {
        let Some((hit, person)) = &run.reading.first else { continue };
        let since = hit.saturating_sub(ticks(seconds));
        let counts = |draw: &Draw<'_>| whose == Whose::Everyone || person.as_ref().is_some_and(|it| draw.is_by(it));
        for draw in run.draws().filter(|draw| draw.tick >= since && counts(draw)) {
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
