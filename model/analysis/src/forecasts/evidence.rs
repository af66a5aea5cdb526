//! The observations that can be made of a run, and how likely each is for each of two characters.

/// The log-likelihood ratio's magnitude is clamped to this range before observations are merged.
const WEAKEST: f32 = 1e-5;
const STRONGEST: f32 = 30.0;
/// Observations are merged if their log-likelihood ratios agree in this many bits. Merging can only hinder the
/// observer, and at this precision it adds well under 1% to the runs needed.
const DIGITS: u32 = 5;
const NEGLIGIBLE: f64 = 1e-18;

/// Each observation's chance for the first character and for the second.
#[derive(Clone, Debug, Default)]
pub(super) struct Evidence(Vec<[f64; 2]>);

impl Evidence {
    /// The evidence before anything has been observed.
    pub fn blank() -> Self {
        Self(vec![[1.0; 2]])
    }

    pub fn sights(&self) -> usize {
        self.0.len()
    }

    /// Adds each of `earlier`'s observations, followed by an event that has these chances.
    pub fn add(&mut self, earlier: &Self, [first, second]: [f64; 2]) {
        let sights = earlier.0.iter().map(|sight| [sight[0] * first, sight[1] * second]);
        self.0.extend(sights.filter(|sight| sight[0] + sight[1] > NEGLIGIBLE));
    }

    /// Merges the observations whose likelihood ratios are about equal.
    pub fn merge(&mut self) {
        let mut keyed: Vec<_> = self.0.drain(..).map(|sight| (strength(sight), sight)).collect();
        keyed.sort_by_key(|&(key, _)| key);
        self.0.extend(keyed.chunk_by(|a, b| a.0 == b.0).map(|alike| sum(alike.iter().map(|(_, sight)| sight))));
    }

    /// The joint evidence of this and an independent `next`. Each must cover every possible observation.
    pub fn then(&self, next: &Self) -> Self {
        let mut both = Self::default();
        next.0.iter().for_each(|&chances| both.add(self, chances));
        both.merge();
        // Renormalises, since the rounding error in the totals would otherwise double with every squaring.
        let totals = both.totals();
        both.0.iter_mut().for_each(|sight| *sight = [sight[0] / totals[0], sight[1] / totals[1]]);
        both
    }

    pub fn totals(&self) -> [f64; 2] {
        sum(self.0.iter())
    }

    /// The Bhattacharyya coefficient: how much the two characters' distributions overlap.
    pub fn overlap(&self) -> f64 {
        self.0.iter().map(|[first, second]| (first * second).sqrt()).sum()
    }

    /// How often naming the likelier character is right, where both were equally likely beforehand.
    pub fn accuracy(&self) -> f64 {
        1.0 - self.0.iter().map(|[first, second]| first.min(*second)).sum::<f64>() / 2.0
    }
}

fn sum<'a>(sights: impl Iterator<Item = &'a [f64; 2]>) -> [f64; 2] {
    sights.fold([0.0; 2], |total, sight| [total[0] + sight[0], total[1] + sight[1]])
}

fn strength([first, second]: [f64; 2]) -> u32 {
    let log_ratio = libm::log(first / second) as f32;
    log_ratio.abs().clamp(WEAKEST, STRONGEST).copysign(log_ratio).to_bits() >> (f32::MANTISSA_DIGITS - DIGITS)
}
