//! Traces and samples, and what tests ask of them.

use serde_json::Value;

/// Lines of a trace, as a user would read them.
#[derive(Debug, PartialEq)]
pub struct Trace(pub Vec<Value>);

impl Trace {
    /// The lines that have all of `pattern`'s fields.
    pub fn like(&self, pattern: Value) -> Self {
        let fields = pattern.as_object().expect("an object");
        Self(self.0.iter().filter(|line| fields.iter().all(|(key, value)| line[key] == *value)).cloned().collect())
    }

    pub fn count(&self, pattern: Value) -> usize {
        self.like(pattern).0.len()
    }

    /// One field of each line that has it.
    pub fn column(&self, key: &str) -> Vec<&str> {
        self.0.iter().filter_map(|line| line[key].as_str()).collect()
    }

    pub fn times_s(&self) -> Vec<f64> {
        self.0.iter().filter_map(|line| line["tick"].as_u64()).map(mien_base::time::seconds).collect()
    }

    /// Each transition that was taken, with its time in seconds.
    pub fn taken(&self) -> Vec<(&str, f64)> {
        let decisions = self.0.iter().filter(|line| line["kind"] == "decision" && line["machine"].is_string());
        decisions
            .filter_map(|line| Some((line["chosen"].as_str()?, mien_base::time::seconds(line["tick"].as_u64()?))))
            .collect()
    }

    /// The share of the lines that are like `pattern`.
    #[track_caller]
    pub fn share(&self, pattern: Value) -> f64 {
        assert!(self.0.len() >= 10, "only {} lines to take a share of", self.0.len());
        self.count(pattern) as f64 / self.0.len() as f64
    }
}

#[track_caller]
pub fn assert_near(value: f64, expected: f64, tolerance: f64) {
    assert!((value - expected).abs() <= tolerance, "{value} is not within {tolerance} of {expected}");
}

/// The share of the samples that are true.
pub fn share_of(samples: impl IntoIterator<Item = bool>) -> f64 {
    let samples: Vec<_> = samples.into_iter().collect();
    samples.iter().filter(|&&holds| holds).count() as f64 / samples.len() as f64
}

/// How many seconds each unbroken run of true samples lasts.
pub fn spells_s(samples: &[bool]) -> Vec<f64> {
    samples.split(|holds| !holds).filter(|spell| !spell.is_empty()).map(|spell| spell.len() as f64 / 30.0).collect()
}
