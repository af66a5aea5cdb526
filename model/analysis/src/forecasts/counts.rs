use mien_base::observation::Observation;

/// The results of some sampled runs. Each list is indexed by the machine's states or transitions.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Counts {
    pub runs: u64,
    /// Runs that ended in each state.
    pub ends: Vec<u64>,
    /// Runs that stopped in a state that is not an end.
    pub stuck: u64,
    /// Runs that were shown to have no way to stop.
    pub forever: u64,
    /// Runs that were given up for their length. They might have ended anywhere.
    pub cut_off: u64,
    /// Runs that got to each of the sampler's destinations.
    pub reached: Vec<u64>,
    /// Draws made in each state.
    pub draws: Vec<u64>,
    /// Of each transition. A run that did not stop counts as far as it was followed.
    pub uses: Vec<CountSum>,
    pub steps: CountSum,
}

/// A count that is taken in each run, summed over the runs.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct CountSum {
    pub total: u64,
    squares: f64,
}

impl Counts {
    /// `count` out of all the runs, as an observation with a frequency and a confidence interval.
    pub fn share(&self, count: u64) -> Observation {
        Observation { draws: self.runs, taken: count, ..Observation::default() }
    }

    /// The interval of so many runs, widened to allow that all which were cut off would have joined them.
    pub fn widest_interval(&self, count: u64) -> [f64; 2] {
        [self.share(count).interval()[0], self.share((count + self.cut_off).min(self.runs)).interval()[1]]
    }

    /// The mean for one run, and its 95% interval by the normal approximation.
    pub fn mean(&self, sum: CountSum) -> (f64, [f64; 2]) {
        let runs = self.runs.max(1) as f64;
        let mean = sum.total as f64 / runs;
        let variance = (sum.squares - runs * mean * mean).max(0.0) / (runs - 1.0).max(1.0);
        let margin = 1.96 * (variance / runs).sqrt();
        (mean, [(mean - margin).max(0.0), mean + margin])
    }
}

impl CountSum {
    pub(super) fn add(&mut self, count: u64) {
        self.total += count;
        self.squares += count as f64 * count as f64;
    }
}
