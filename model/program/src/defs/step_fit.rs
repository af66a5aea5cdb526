//! Finds a step again after its behaviour has been edited, so that a character neither repeats nor skips one.

use mien_base::random::{fnv1a, hash};
use serde::{Deserialize, Serialize};

/// Behaviours with more pairs of steps than this are compared only at their two ends.
const MAX_PAIRS: usize = 1 << 16;

/// A hash of a step's type in the top byte, and of its text below. Saved games store it, so it must never change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct StepFingerprint(u32);

/// Where a step is after an edit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepFit {
    /// It is here, though its values may differ.
    Kept(usize),
    /// It is gone, and the behaviour goes on by beginning this one.
    Gone(usize),
}

impl StepFingerprint {
    pub fn of(kind: &str, text: &str) -> Self {
        let content = fnv1a(text.bytes().filter(|byte| !byte.is_ascii_whitespace()));
        Self((hash(&[kind]) as u32) << 24 | content as u32 >> 8)
    }

    fn kind(self) -> u32 {
        self.0 >> 24
    }
}

impl StepFit {
    /// For the step at `index` of `old`. If `old` is not known, the index stands.
    pub fn of(index: usize, old: &[StepFingerprint], new: &[StepFingerprint]) -> Self {
        if old == new || index >= old.len() {
            return Self::Kept(index);
        }
        let (mut from, mut to) = ([0, 0], [old.len(), new.len()]);
        // First by text, and then by type among the steps that are left between two matches.
        for key in [(|step| step.0) as fn(StepFingerprint) -> u32, StepFingerprint::kind] {
            let keys = |steps: &[StepFingerprint]| steps.iter().copied().map(key).collect::<Vec<_>>();
            let (start, pairs) = (from, matches(&keys(&old[from[0]..to[0]]), &keys(&new[from[1]..to[1]])));
            for [was, now] in pairs.into_iter().map(|[was, now]| [was + start[0], now + start[1]]) {
                if was == index {
                    return Self::Kept(now);
                } else if was > index {
                    to = [was, now];
                    break;
                }
                from = [was + 1, now + 1];
            }
        }
        Self::Gone(from[1])
    }

    pub fn index(self) -> usize {
        let (Self::Kept(index) | Self::Gone(index)) = self;
        index
    }
}

/// The places of a longest common subsequence.
fn matches(old: &[u32], new: &[u32]) -> Vec<[usize; 2]> {
    let head = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(|(a, b)| a == b).count();
    let (before, after) = (&old[head..old.len() - tail], &new[head..new.len() - tail]);
    let mut pairs: Vec<_> = (0..head).map(|at| [at, at]).collect();
    if before.len().saturating_mul(after.len()) <= MAX_PAIRS {
        let mut lengths = vec![vec![0_u32; after.len() + 1]; before.len() + 1];
        for (row, column) in (0..before.len()).rev().flat_map(|row| (0..after.len()).rev().map(move |at| (row, at))) {
            lengths[row][column] = match before[row] == after[column] {
                true => lengths[row + 1][column + 1] + 1,
                false => lengths[row + 1][column].max(lengths[row][column + 1]),
            };
        }
        let (mut row, mut column) = (0, 0);
        while row < before.len() && column < after.len() {
            let is_match = before[row] == after[column];
            pairs.extend(is_match.then_some([head + row, head + column]));
            let skips_old = lengths[row + 1][column] >= lengths[row][column + 1];
            (row, column) = (row + usize::from(is_match || skips_old), column + usize::from(is_match || !skips_old));
        }
    }
    pairs.extend((1..=tail).rev().map(|back| [old.len() - back, new.len() - back]));
    pairs
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_step_is_found_by_its_text_then_by_its_type() {
        let steps = |text: &str| text.split(' ').map(|step| StepFingerprint::of(&step[..1], step)).collect::<Vec<_>>();
        for (new, fit) in [
            ("e1 e2 a1 w1 a2", StepFit::Kept(3)),
            ("w1 a2", StepFit::Kept(0)),
            ("w0 a1 w2 a2", StepFit::Kept(2)),
            ("e1 a3 w2 a4", StepFit::Kept(2)),
            ("a1 a2", StepFit::Gone(1)),
            ("a1 g1 a2", StepFit::Gone(1)),
            ("a1", StepFit::Gone(1)),
            ("g1 g2", StepFit::Gone(0)),
        ] {
            assert_eq!(StepFit::of(1, &steps("a1 w1 a2"), &steps(new)), fit, "{new}");
        }
    }
}
