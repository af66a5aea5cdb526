//! The mean of some values, with their noise reduced by control variates: quantities whose true mean is 0.

use crate::tune::dot;

/// At most one control is used for so many values.
const VALUES_PER_CONTROL: usize = 12;
const MAX_TRIES: usize = 12;
/// A control must lower the error on left-out values by as much as this many values add to it.
const LEAST_GAIN: f64 = 10.0;
/// A control is unusable if its mean is more than this many standard errors from 0. That happens when it rests on a rare
/// draw which the sample lacks, and the fit would then reach far beyond what was seen.
const FURTHEST_MEAN: f64 = 3.5;

pub(super) struct Fit {
    /// The mean of the values where every control is 0.
    pub mean: f64,
    pub variance: f64,
    /// One for each control. It is 0 for those that are not used.
    pub coefficients: Vec<f64>,
}

/// A used control, centred and made orthogonal to those before it.
struct Axis {
    values: Vec<f64>,
    mean: f64,
    /// How much of each control it holds.
    makeup: Vec<f64>,
}

/// Picks controls one at a time, while they help to predict values that are left out.
pub(super) fn fit(values: &[f64], controls: &[Vec<f64>]) -> Fit {
    let count = values.len() as f64;
    let (mut residuals, mean) = centred(values);
    let usable = controls.iter().map(|control| centred(control)).enumerate().filter(|(_, (values, mean))| {
        let spread = dot(values, values);
        spread > 1e-18 * count && (mean * count).powi(2) <= FURTHEST_MEAN.powi(2) * spread
    });
    let mut open: Vec<_> = usable.collect();
    let mut fit = Fit { mean, variance: 0.0, coefficients: vec![0.0; controls.len()] };
    let (mut leverages, mut influences) = (vec![1.0 / count; values.len()], vec![1.0 / count; values.len()]);
    let mut axes: Vec<Axis> = Vec::new();
    for _ in 0..MAX_TRIES {
        let promise = |values: &[f64]| dot(values, &residuals).powi(2) / dot(values, values);
        let best = open.iter().map(|(_, (values, _))| promise(values)).enumerate().max_by(|a, b| a.1.total_cmp(&b.1));
        let Some((place, _)) = best.filter(|_| axes.len() < values.len() / VALUES_PER_CONTROL) else { break };
        let (index, (centred, mean)) = open.swap_remove(place);
        let makeup = (0..controls.len()).map(|other| f64::from(other == index)).collect();
        let Some(axis) = (Axis { values: centred, mean, makeup }).orthonormal_to(&axes) else { continue };
        let share = dot(&axis.values, &residuals);
        let rest: Vec<f64> = residuals.iter().zip(&axis.values).map(|(residual, x)| residual - share * x).collect();
        let raised: Vec<f64> = leverages.iter().zip(&axis.values).map(|(leverage, x)| leverage + x * x).collect();
        let error = |residuals, leverages| left_out(residuals, leverages).map(|error| error * error).sum::<f64>();
        if error(&rest, &raised) * (1.0 + LEAST_GAIN / count) < error(&residuals, &leverages) {
            fit.mean -= share * axis.mean;
            add(&mut fit.coefficients, share, &axis.makeup);
            add(&mut influences, -axis.mean, &axis.values);
            (residuals, leverages) = (rest, raised);
            axes.push(axis);
        }
    }
    // The HC3 estimate, which holds where the noise differs from value to value.
    fit.variance = left_out(&residuals, &leverages).zip(influences).map(|(error, share)| (error * share).powi(2)).sum();
    fit
}

impl Axis {
    fn orthonormal_to(mut self, axes: &[Self]) -> Option<Self> {
        let before = dot(&self.values, &self.values).sqrt();
        for axis in axes {
            let share = dot(&self.values, &axis.values);
            add(&mut self.values, -share, &axis.values);
            add(&mut self.makeup, -share, &axis.makeup);
            self.mean -= share * axis.mean;
        }
        let length = dot(&self.values, &self.values).sqrt();
        self.values.iter_mut().chain(&mut self.makeup).chain([&mut self.mean]).for_each(|value| *value /= length);
        (length > 0.05 * before).then_some(self)
    }
}

/// What each residual would be in a fit without its own value.
fn left_out<'a>(residuals: &'a [f64], leverages: &'a [f64]) -> impl Iterator<Item = f64> + 'a {
    residuals.iter().zip(leverages).map(|(residual, leverage)| residual / (1.0 - leverage).max(1e-9))
}

pub(super) fn centred(values: &[f64]) -> (Vec<f64>, f64) {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    (values.iter().map(|value| value - mean).collect(), mean)
}

fn add(to: &mut [f64], times: f64, values: &[f64]) {
    to.iter_mut().zip(values).for_each(|(sum, value)| *sum += times * value);
}
