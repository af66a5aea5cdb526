//! The range of a table's numbers.

use std::fmt;
use std::str::FromStr;

use super::number;

/// The lowest and highest number that a table could hold. It is written `1-5`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale {
    /// What maps to 0.
    pub low: f64,
    /// What maps to 100.
    pub high: f64,
}

/// Why a table was read on its scale.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScaleSource {
    /// It is the first of the usual scales that holds every score.
    Guessed,
    /// The caller chose it.
    Given,
    /// It is the questionnaire's own.
    Questionnaire,
}

/// Text that is not a scale.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a scale is its lowest and highest score, such as 1-5")]
#[non_exhaustive]
pub struct ParseScaleError;

impl Scale {
    /// The scales that a guess chooses from, in the order in which they are tried.
    pub const USUAL: [Self; 8] = [
        Self::new(0.0, 1.0),
        Self::new(1.0, 5.0),
        Self::new(0.0, 5.0),
        Self::new(1.0, 6.0),
        Self::new(0.0, 6.0),
        Self::new(1.0, 7.0),
        Self::new(0.0, 10.0),
        Self::PERCENT,
    ];
    pub(super) const PERCENT: Self = Self::new(0.0, 100.0);

    pub(super) const fn new(low: f64, high: f64) -> Self {
        Self { low, high }
    }

    pub(super) fn is_valid(self) -> bool {
        self.low < self.high && (self.high - self.low).is_finite()
    }

    /// Allows for the rounding that a computed score carries, such as 5.000000000000001.
    pub(super) fn holds(self, value: f64) -> bool {
        let slack = (self.high - self.low) * 1e-12;
        (self.low - slack..=self.high + slack).contains(&value)
    }

    pub(super) fn reverse(self, value: f64) -> f64 {
        self.low + (self.high - value)
    }

    pub(super) fn to_percent(self, value: f64) -> f64 {
        let percent = if self == Self::PERCENT { value } else { (value - self.low) / (self.high - self.low) * 100.0 };
        percent.clamp(0.0, 100.0)
    }
}

impl FromStr for Scale {
    type Err = ParseScaleError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        // A dash may be a minus sign too, as in -3-3, so every place to split is tried.
        let mut splits = ["..", "-", "–", "to", ":"].into_iter().flat_map(|joint| text.match_indices(joint));
        let scale = splits.find_map(|(at, joint)| {
            Some(Self::new(number::parse(&text[..at])?, number::parse(&text[at + joint.len()..])?))
        });
        scale.filter(|scale| scale.is_valid()).ok_or(ParseScaleError)
    }
}

impl fmt::Display for Scale {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}-{}", self.low, self.high)
    }
}

impl fmt::Display for ScaleSource {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Guessed => "guessed",
            Self::Given => "given",
            Self::Questionnaire => "the questionnaire's own",
        })
    }
}
