//! Anderson acceleration: extrapolates an iteration from its last few steps.
//!
//! Changes are measured as ratios, so that small counts stay positive, and become as accurate as large ones.

use std::collections::VecDeque;

use super::balance::{dot, representable};
use super::dense::add_scaled;

const REMEMBERED_STEPS: usize = 5;

#[derive(Default)]
pub(super) struct Anderson {
    /// The last step's change, and its result.
    last: Option<(Vec<f64>, Vec<f64>)>,
    /// How the change, and the result, differed from one step to the next. The former are orthonormal.
    differences: VecDeque<[Vec<f64>; 2]>,
}

impl Anderson {
    /// Takes a step from `before` to `after`, and moves `after` to where the next change should be least.
    pub fn extrapolate(&mut self, before: &[f64], after: &mut [f64]) {
        let change = log_ratios(after, before);
        if let Some((last_change, last_after)) = &self.last {
            let of_change = change.iter().zip(last_change).map(|(now, last)| now - last).collect();
            self.remember(of_change, log_ratios(after, last_after));
        }
        let mut correction = vec![0.0; after.len()];
        for [of_change, of_result] in &self.differences {
            add_scaled(&mut correction, -dot(of_change, &change), of_result);
        }
        self.last = Some((change, after.to_vec()));
        for (visits, correction) in after.iter_mut().zip(correction) {
            let correction = correction.clamp(-1.0, 1.0);
            *visits = representable(*visits + *visits * correction / (1.0 - correction / 2.0));
        }
    }

    fn remember(&mut self, mut of_change: Vec<f64>, mut of_result: Vec<f64>) {
        if self.differences.len() == REMEMBERED_STEPS {
            self.differences.pop_front();
        }
        for [earlier_change, earlier_result] in &self.differences {
            let overlap = dot(earlier_change, &of_change);
            add_scaled(&mut of_change, -overlap, earlier_change);
            add_scaled(&mut of_result, -overlap, earlier_result);
        }
        let length = dot(&of_change, &of_change).sqrt();
        if length > 0.0 {
            of_change.iter_mut().chain(&mut of_result).for_each(|value| *value /= length);
            self.differences.push_back([of_change, of_result]);
        }
    }
}

/// Nearly the logarithm of each ratio, where that is small, and never more than 2 either way.
fn log_ratios(new: &[f64], old: &[f64]) -> Vec<f64> {
    new.iter().zip(old).map(|(new, old)| (new - old) / (new / 2.0 + old / 2.0)).collect()
}
