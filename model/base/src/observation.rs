use crate::time::Tick;

/// How often an option was drawn, beside how often it was expected to be.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Observation {
    /// How many draws were made in which it was on offer.
    pub draws: u64,
    pub taken: u64,
    /// The sum of the chances that it had in those draws.
    pub expected: f64,
    pub last_taken: Option<Tick>,
}

impl Observation {
    /// `None` before the first draw.
    pub fn frequency(&self) -> Option<f64> {
        (self.draws > 0).then(|| self.taken as f64 / self.draws as f64)
    }

    pub fn expected_frequency(&self) -> Option<f64> {
        (self.draws > 0).then(|| self.expected / self.draws as f64)
    }

    /// Wilson's 95% interval for the frequency, which holds at small counts and near 0 and 1.
    pub fn interval(&self) -> [f64; 2] {
        self.frequency().map_or([0.0, 1.0], |share| wilson_interval(share, self.draws as f64, Z_95))
    }
}

/// A normal variable is within this many standard deviations of its mean 95% of the time.
pub const Z_95: f64 = 1.959_963_984_540_054;

/// The range that holds the true share, by `z` standard errors.
pub fn wilson_interval(share: f64, trials: f64, z: f64) -> [f64; 2] {
    let pull = z * z / trials;
    let half_width = (pull * share * (1.0 - share) + pull * pull / 4.0).sqrt();
    let [low, high] = [-half_width, half_width].map(|offset| (share + pull / 2.0 + offset) / (1.0 + pull));
    [if share > 0.0 { low.max(0.0) } else { 0.0 }, if share < 1.0 { high.min(1.0) } else { 1.0 }]
}
