//! The rating scale, and how numbers and times are written.

use jiff::civil::DateTime;
use mien_program::defs::expr::shown;
use serde::{Deserialize, Serialize};

/// What distress is rated out of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum RatingScale {
    #[serde(rename = "0-10")]
    Ten,
    #[default]
    #[serde(rename = "0-100")]
    Hundred,
}

impl RatingScale {
    pub fn top(self) -> f64 {
        if self == Self::Ten { 10.0 } else { 100.0 }
    }

    /// Brings a rating out of 100 to this scale.
    pub fn of_hundred(self, value: f64) -> f64 {
        value / (100.0 / self.top())
    }

    pub fn to_hundred(self, value: f64) -> f64 {
        value * (100.0 / self.top())
    }

    /// Takes a decimal comma too.
    pub fn parse(self, typed: &str) -> Result<f64, String> {
        let value = typed.trim().replace(',', ".").parse().ok().filter(|value| (0.0..=self.top()).contains(value));
        value.ok_or_else(|| self.refusal())
    }

    pub fn refusal(self) -> String {
        format!("A rating is a number from 0 to {}.", self.top())
    }
}

/// To three decimals, without zeros at the end.
pub fn number(value: f64) -> String {
    shown(value, 3)
}

pub fn date_and_time(moment: DateTime) -> String {
    moment.strftime("%-d %B %Y, %H:%M").to_string()
}
