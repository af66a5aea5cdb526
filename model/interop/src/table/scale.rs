//! The scale of a table's numbers.

use std::fmt;
use std::str::FromStr;

use super::number;

/// How far one standard deviation is on 0..100, where the norm is 50.
const POINTS_PER_DEVIATION: f64 = 15.0;

/// What a table's numbers are measured on. It is written `1-5`, `z` or `T`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scale {
    /// The lowest and the highest number that the table could hold.
    Range(f64, f64),
    /// The norm is 0, and a standard deviation is 1.
    Z,
    /// The norm is 50, and a standard deviation is 10.
    T,
}

/// Why a table was read on its scale.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScaleSource {
    /// The values leave no other reasonable reading.
    Values,
    /// A header, a title or the wording of the answers says so.
    Stated,
    /// The caller chose it.
    Given,
    /// It is the questionnaire's own.
    Questionnaire,
}

/// Text that is not a scale.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a scale is its lowest and highest score, such as 1-5, or else z or T")]
#[non_exhaustive]
pub struct ParseScaleError;

impl Scale {
    /// The scales that most tables are on.
    pub const USUAL: [Self; 12] = [
        Self::UNIT,
        Self::Range(0.0, 4.0),
        Self::FIVE_POINT,
        Self::Range(0.0, 5.0),
        Self::Range(1.0, 6.0),
        Self::Range(0.0, 6.0),
        Self::SEVEN_POINT,
        Self::Range(1.0, 10.0),
        Self::Range(0.0, 10.0),
        Self::PERCENT,
        Self::Z,
        Self::T,
    ];
    pub(super) const UNIT: Self = Self::Range(0.0, 1.0);
    pub(super) const FIVE_POINT: Self = Self::Range(1.0, 5.0);
    pub(super) const SEVEN_POINT: Self = Self::Range(1.0, 7.0);
    pub(super) const PERCENT: Self = Self::Range(0.0, 100.0);

    /// The numbers that map to 0 and to 100.
    pub fn ends(self) -> [f64; 2] {
        let deviations = 50.0 / POINTS_PER_DEVIATION;
        match self {
            Self::Range(low, high) => [low, high],
            Self::Z => [-deviations, deviations],
            Self::T => [50.0 - 10.0 * deviations, 50.0 + 10.0 * deviations],
        }
    }

    pub(super) fn is_valid(self) -> bool {
        let [low, high] = self.ends();
        low < high && (high - low).is_finite()
    }

    /// Allows for the rounding that a computed score carries, such as 5.000000000000001.
    pub(super) fn holds(self, value: f64) -> bool {
        let (low, high) = match self {
            Self::Range(low, high) => (low, high),
            // These have no ends, but nobody scores as far out as the codes 9, 0 and 99.
            Self::Z => (-6.5, 6.5),
            Self::T => (1.0, 98.0),
        };
        let slack = (high - low) * 1e-12;
        (low - slack..=high + slack).contains(&value)
    }

    pub(super) fn reverse(self, value: f64) -> f64 {
        let [low, high] = self.ends();
        low + (high - value)
    }

    pub(super) fn to_percent(self, value: f64) -> f64 {
        let percent = match self {
            _ if self == Self::PERCENT => value,
            Self::Range(low, high) => (value - low) / (high - low) * 100.0,
            Self::Z => 50.0 + value * POINTS_PER_DEVIATION,
            Self::T => 50.0 + (value - 50.0) * POINTS_PER_DEVIATION / 10.0,
        };
        percent.clamp(0.0, 100.0)
    }
}

impl FromStr for Scale {
    type Err = ParseScaleError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.trim() {
            "z" | "Z" => return Ok(Self::Z),
            "t" | "T" => return Ok(Self::T),
            _ => {}
        }
        // A dash may be a minus sign too, as in -3-3, so every place to split is tried.
        let mut splits = ["..", "-", "–", "to", ":"].into_iter().flat_map(|joint| text.match_indices(joint));
        let scale = splits.find_map(|(at, joint)| {
            Some(Self::Range(number::parse(&text[..at])?, number::parse(&text[at + joint.len()..])?))
        });
        scale.filter(|scale| scale.is_valid()).ok_or(ParseScaleError)
    }
}

impl fmt::Display for Scale {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Range(low, high) if *low < 0.0 => write!(formatter, "{low}..{high}"),
            Self::Range(low, high) => write!(formatter, "{low}-{high}"),
            Self::Z => formatter.write_str("z"),
            Self::T => formatter.write_str("T"),
        }
    }
}

impl fmt::Display for ScaleSource {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Values => "from the values",
            Self::Stated => "as the file states",
            Self::Given => "given",
            Self::Questionnaire => "the questionnaire's own",
        })
    }
}
