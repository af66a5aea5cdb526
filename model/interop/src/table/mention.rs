//! Something that a file says about its scale, and what that leaves open.

use super::inference::{Spread, known_ranges};
use super::scale::Scale;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ScaleClaim {
    Whole(Scale),
    /// As in `out of 7`.
    Top(f64),
    Bottom(f64),
}

#[derive(Clone)]
pub(super) struct ScaleMention {
    pub claim: ScaleClaim,
    /// Whether it is plainly about the scores. If not, it can raise a question but not settle one.
    pub is_sure: bool,
    /// The header or the line that makes it.
    pub text: String,
}

impl ScaleMention {
    /// The scale that it states, given the lowest value.
    pub fn scale(&self, min: impl Fn() -> f64) -> Option<Scale> {
        match self.claim {
            _ if !self.is_sure => None,
            ScaleClaim::Whole(scale) => Some(scale),
            // Other tops, such as 10 and 50, are shared by scales that are equally usual.
            ScaleClaim::Top(top @ (1.0 | 100.0)) => Some(Scale::Range(0.0, top)),
            ScaleClaim::Top(top @ (5.0 | 7.0)) if min() >= 1.0 => Some(Scale::Range(1.0, top)),
            _ => None,
        }
    }

    /// The scales that it could mean, of those that the values could be on.
    pub fn readings(&self, values: Spread) -> Vec<Scale> {
        let mut scales = match self.claim {
            ScaleClaim::Whole(scale @ Scale::Range(..)) => vec![scale],
            ScaleClaim::Top(top) => {
                let known: Vec<_> = known_ranges().filter(|scale| scale.ends()[1] == top).collect();
                if known.is_empty() { vec![Scale::Range(0.0, top)] } else { known }
            }
            _ => Vec::new(),
        };
        scales.retain(|&scale| {
            let [low, high] = scale.ends();
            scale.is_valid() && values.fits(scale) && values.max > high / 4.0 && (low >= 0.0 || values.min < 0.0)
        });
        scales
    }
}
