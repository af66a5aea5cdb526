//! Chances as text. Rounding never shows one as impossible or as certain when it is not.

/// A chance nearer to 1 than this is 1 with a rounding error.
const CERTAIN: f64 = 1.0 - 1e-12;
/// The same tolerance for a chance that has been held as an `f32`, as those on a canvas are.
const CERTAIN_IN_F32: f64 = 1.0 - 1e-6;

/// How finely a percentage is written.
#[derive(Clone, Copy, Debug)]
pub enum Precision {
    /// For a person to read. What would round to an extreme is written as a bound, such as `<0.1%`.
    Decimals(usize),
    /// Significant digits, for a file that may be read back. More are written where fewer would give 100%.
    Digits(usize),
}

pub fn percent(chance: f64, precision: Precision) -> String {
    let percent = 100.0 * chance;
    match precision {
        _ if !chance.is_finite() => "–".to_owned(),
        Precision::Decimals(decimals) => {
            let (step, certain) = (0.1_f64.powi(decimals as i32), if decimals == 0 { CERTAIN_IN_F32 } else { CERTAIN });
            if chance > 0.0 && percent <= step / 2.0 {
                format!("<{step:.decimals$}%")
            } else if chance < certain && percent >= 100.0 - step / 2.0 {
                format!(">{:.decimals$}%", 100.0 - step)
            } else {
                format!("{percent:.decimals$}%")
            }
        }
        Precision::Digits(digits) => {
            let mut rounded = (digits..=17).map(|digits| significant(percent, digits));
            let shown = rounded.find(|shown| *shown < 100.0 || chance > CERTAIN).unwrap_or(100.0);
            if shown > 0.0 && shown < 1e-6 { format!("{shown:e}%") } else { format!("{shown}%") }
        }
    }
}

/// Such as `51.0–99.4%`. It is rounded outward, so that it never claims more than is known.
pub fn percent_interval([low, high]: [f64; 2], decimals: usize) -> String {
    let steps = 10_f64.powi(decimals as i32);
    let (low, high) = ((100.0 * steps * low / CERTAIN).floor().max(0.0), (100.0 * steps * high * CERTAIN).ceil());
    format!("{:.decimals$}–{:.decimals$}%", low / steps, high / steps)
}

pub fn significant(number: f64, digits: usize) -> f64 {
    format!("{number:.*e}", digits - 1).parse().unwrap_or(number)
}

#[cfg(test)]
mod tests {
    use super::Precision::{Decimals, Digits};
    use super::{percent, percent_interval};

    #[test]
    fn rounding_never_gives_a_false_extreme() {
        assert_eq!(
            [0.0, 1e-9, 0.3, 0.9999, 1.0].map(|chance| percent(chance, Decimals(1))),
            ["0.0%", "<0.1%", "30.0%", ">99.9%", "100.0%"]
        );
        assert_eq!([1e-9, 1.0 / 3.0, 0.99999].map(|chance| percent(chance, Digits(3))), ["1e-7%", "33.3%", "99.999%"]);
    }

    #[test]
    fn an_interval_is_rounded_outward() {
        assert_eq!(percent_interval([0.0, 0.00004], 1), "0.0–0.1%");
        assert_eq!(percent_interval([0.99996, 1.0], 1), "99.9–100.0%");
        assert_eq!(percent_interval([0.29, 0.56], 0), "29–56%");
    }
}
