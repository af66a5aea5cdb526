//! What became of a target, in figures and in words.

use std::path::{Path, PathBuf};

use mien_base::percent::{Precision, percent, significant};
use mien_base::time::seconds;
use mien_program::compile::SceneTarget;
use mien_program::files::format::Measure;

use crate::scenes::SceneResult;
use crate::tune::{TOLERANCE, TargetResult, Verdict};

#[derive(Clone, Debug)]
pub struct TargetReport {
    pub file: PathBuf,
    /// Its place among its file's targets.
    pub index: usize,
    pub description: String,
    pub unit: Unit,
    pub wanted: f64,
    pub within: f64,
    /// `None` if there was nothing to measure.
    pub observed: Option<f64>,
    /// At 95%. For an exact chance, both ends are that chance.
    pub interval: Option<[f64; 2]>,
    pub passed: bool,
    /// What the figures alone do not say about the verdict.
    pub remark: Option<String>,
    /// `None` for a machine's target.
    pub scene: Option<(SceneTarget, SceneResult)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Chance,
    Seconds,
    Plain,
}

impl Unit {
    pub fn of(measure: Measure) -> Self {
        match measure {
            Measure::Happens | Measure::Never => Self::Chance,
            Measure::Lasts => Self::Seconds,
            Measure::Count | Measure::Mean => Self::Plain,
        }
    }

    /// To three significant digits.
    pub fn show(self, value: f64) -> String {
        match self {
            Self::Chance => percent(value, Precision::Digits(3)),
            Self::Seconds => format!("{} s", significant(value, 3)),
            Self::Plain => significant(value, 3).to_string(),
        }
    }

    pub fn show_range(self, [low, high]: [f64; 2]) -> String {
        format!("{} to {}", self.show(low), self.show(high))
    }

    /// A change, with its sign. That of a chance is in points.
    pub fn show_change(self, change: f64) -> String {
        match self {
            Self::Chance => format!("{:+} points", significant(100.0 * change, 2)),
            Self::Seconds => format!("{:+} s", significant(change, 2)),
            Self::Plain => format!("{:+}", significant(change, 2)),
        }
    }
}

/// Such as `tavern, 300 s: brawls > 0 happens`.
pub fn describe(target: &SceneTarget) -> String {
    let text = target.watch.expr.source();
    let what = match target.measure {
        Measure::Happens => format!("{text} happens"),
        Measure::Never => format!("never {text}"),
        Measure::Count => format!("count of {text}"),
        Measure::Lasts => format!("{text} lasts"),
        Measure::Mean => format!("mean of {text}"),
    };
    let level = target.level.map(|level| format!(", level {level}")).unwrap_or_default();
    let whose = target.character.as_ref().map(|name| format!(", {name}")).unwrap_or_default();
    format!("{}{level}{whose}, {} s: {what}", target.scenario, significant(seconds(target.ticks), 6))
}

impl TargetReport {
    pub(super) fn of_machine(file: &Path, description: &str, outcome: &TargetResult) -> Self {
        let is_unconfirmed = matches!(outcome.verdict, Verdict::Unconfirmed(_));
        Self {
            file: file.to_owned(),
            index: outcome.index,
            description: description.to_owned(),
            unit: Unit::Chance,
            wanted: outcome.wanted,
            within: TOLERANCE,
            observed: Some(outcome.after),
            interval: outcome.interval.or(Some([outcome.after; 2])),
            passed: outcome.verdict == Verdict::Met,
            remark: outcome.verdict.sentence(outcome.index + 1, |place| place).filter(|_| is_unconfirmed),
            scene: None,
        }
    }

    pub(super) fn of_scene(file: &Path, target: &SceneTarget, result: SceneResult) -> Self {
        let (number, seeds) = (target.index + 1, result.runs.len());
        let remark = match (result.estimate, result.is_close) {
            (None, _) => Some(format!("Target {number} has nothing to measure: it did not come up in {seeds} seeds.")),
            (_, true) => {
                Some(format!("Target {number} is too close to call after {seeds} seeds, so it goes by its estimate."))
            }
            _ => None,
        };
        Self {
            file: file.to_owned(),
            index: target.index,
            description: describe(target),
            unit: Unit::of(target.measure),
            wanted: target.wanted,
            within: target.within,
            observed: result.estimate.map(|estimate| estimate.value),
            interval: result.interval(),
            passed: result.passed,
            remark,
            scene: Some((target.clone(), result)),
        }
    }

    /// The range in which the figure should be.
    pub fn wanted_text(&self) -> String {
        let [low, high] = [self.wanted - self.within, self.wanted + self.within];
        match self.scene.as_ref().map(|(target, _)| target.measure) {
            Some(Measure::Never) => "never".to_owned(),
            Some(Measure::Mean) => self.unit.show_range([low, high]),
            Some(Measure::Count | Measure::Lasts) => self.unit.show_range([low.max(0.0), high]),
            Some(Measure::Happens) | None => self.unit.show_range([low.max(0.0), high.min(1.0)]),
        }
    }

    /// The figure, with its interval if it has one.
    pub fn observed_text(&self) -> String {
        match self.observed.zip(self.interval) {
            Some((observed, [low, high])) if low == high => self.unit.show(observed),
            Some((observed, interval)) => format!("{} ({})", self.unit.show(observed), self.unit.show_range(interval)),
            None => "nothing".to_owned(),
        }
    }

    /// How many runs are behind the figure of a scene.
    pub fn runs(&self) -> Option<usize> {
        self.scene.as_ref().map(|(_, result)| result.runs.len() + result.tilted_runs)
    }
}
