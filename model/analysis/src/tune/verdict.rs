//! Finds out why targets are missed, by tuning to each alone and to each pair.

use mien_base::percent::{Precision, percent};
use mien_base::progress::Progress;
use mien_json::diagnostic::quoted;

use super::search::{Search, SearchPoint};
use crate::forecasts::Changer;

/// The random restarts for the whole search, and for each search on a subset of the targets.
const RESTARTS: [u64; 2] = [6, 1];
/// Pairs of targets are tried up to this many.
const MAX_PAIRS: usize = 28;
/// The weight of an unreachable target, kept low so that it does not pull the others away from theirs.
const LITTLE_CARE: f64 = 0.03;

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    Met,
    /// The target cannot be met even alone. The value is the nearest chance that was found.
    OutOfReach(f64),
    /// These targets, itself among them, can each be met, but not together.
    Conflict(Vec<usize>),
    /// The target is missed for no reason that was found, such as sampling noise.
    Missed,
    /// The chance is as wanted, but rests on this value, which the run itself changes in a way that is not followed.
    Unconfirmed(UnfollowedChange),
}

#[derive(Clone, Debug, PartialEq)]
pub struct UnfollowedChange {
    /// Of the value, as an author would write it.
    pub name: String,
    pub changer: Changer,
    /// A target cannot fix a trait that the run masks, as it can any other value.
    pub is_trait: bool,
}

impl Verdict {
    pub fn word(&self) -> &'static str {
        match self {
            Self::Met => "met",
            Self::Unconfirmed(_) => "unconfirmed",
            Self::OutOfReach(_) | Self::Conflict(_) | Self::Missed => "missed",
        }
    }

    pub fn is_missed(&self) -> bool {
        !matches!(self, Self::Met | Self::Unconfirmed(_))
    }

    /// `number_of` gives the number in its file of a rival target.
    pub(crate) fn sentence(&self, number: usize, number_of: impl Fn(usize) -> usize) -> Option<String> {
        Some(match self {
            Self::Met => return None,
            Self::Unconfirmed(UnfollowedChange { name, changer, is_trait }) => {
                let remedy = match is_trait {
                    true => "Check it by running the scenario with many seeds.",
                    false => "Give it a value under the target's \"set\" or the machine's \"assume\".",
                };
                let name = quoted(name);
                format!("Target {number} cannot be confirmed: it rests on {name}, which {changer} changes. {remedy}")
            }
            Self::Missed => format!("Target {number} is missed."),
            Self::OutOfReach(nearest) => {
                format!(
                    "Target {number} is out of reach: even alone, the nearest found is {}.",
                    percent(*nearest, Precision::Decimals(1))
                )
            }
            Self::Conflict(rivals) => {
                let numbers: Vec<_> = rivals.iter().map(|&rival| number_of(rival).to_string()).collect();
                let (last, most) = numbers.split_last()?;
                format!("Targets {} and {last} conflict: each can be met, but not together.", most.join(", "))
            }
        })
    }
}

/// The best values for the knobs and, for each target, the reason to give if it is missed.
pub fn nearest(search: &Search<'_>, progress: Progress<'_>) -> Option<(Vec<f64>, Vec<Verdict>)> {
    let [restarts, few_restarts] = if search.objective.is_sampled() { [0, 0] } else { RESTARTS };
    let count = search.objective.targets.len();
    let mut verdicts = vec![Verdict::Missed; count];
    let mut best = search.best(restarts, &|_| progress(0.15))?;
    if search.meets(&best) {
        return Some((search.rounded(&best, &|_| progress(0.85))?, verdicts));
    }
    // Whether these targets can be met without the others, and the first one's chance in that case.
    let probe = |chosen: &[usize], progress: Progress<'_>| {
        let part = Search::new(search.objective.only(chosen));
        part.best(few_restarts, progress).map(|trial| (part.meets(&trial), trial.chances[0]))
    };
    // A target that the compromise still meets closely cannot be part of a conflict.
    let strained = |trial: &SearchPoint| -> Vec<usize> {
        (0..)
            .zip(search.misses(&trial.chances))
            .filter(|(_, miss)| *miss > 2.0 * search.margins()[0])
            .map(|it| it.0)
            .collect()
    };
    let mut relaxed = Search::new(search.objective.clone());
    for index in strained(&best) {
        if let (false, nearest) = probe(&[index], &|_| progress(0.4 + 0.2 * index as f32 / count as f32))? {
            (verdicts[index], relaxed.miss_weights[index]) = (Verdict::OutOfReach(nearest), LITTLE_CARE);
        }
    }
    if relaxed.miss_weights.contains(&LITTLE_CARE) && relaxed.miss_weights.contains(&1.0) {
        best = relaxed.best(few_restarts, &|_| progress(0.6))?;
    }
    let suspects: Vec<usize> =
        strained(&best).into_iter().filter(|&index| verdicts[index] == Verdict::Missed).collect();
    let pairs = suspects.iter().enumerate().flat_map(|(at, &a)| suspects[at + 1..].iter().map(move |&b| [a, b]));
    for pair in pairs.filter(|_| suspects.len() > 2).take(MAX_PAIRS) {
        let is_open = pair.iter().any(|&index| verdicts[index] == Verdict::Missed);
        if is_open && !probe(&pair, &|_| progress(0.75))?.0 {
            blame(&mut verdicts, &pair);
        }
    }
    if suspects.len() > 1 {
        blame(&mut verdicts, &suspects);
    }
    Some((relaxed.rounded(&best, &|_| progress(0.85))?, verdicts))
}

/// A target keeps the first, and so the smallest, conflict that it is found in.
fn blame(verdicts: &mut [Verdict], rivals: &[usize]) {
    for &index in rivals {
        if verdicts[index] == Verdict::Missed {
            verdicts[index] = Verdict::Conflict(rivals.to_vec());
        }
    }
}
