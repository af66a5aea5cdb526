//! Tells rows of statistics, such as `Mean` or `SD`, from people.

use super::inference::Spread;
use super::vocabulary::words;

/// A label is a statistic's if it has one of these words, and otherwise only [`QUALIFIERS`].
#[rustfmt::skip]
const STATISTICS: &[&str] = &[
    "total", "totals", "subtotal", "sum", "mean", "means", "average", "averages", "avg", "median", "std", "stdev",
    "stddev", "deviation", "variance", "minimum", "maximum", "overall", "skewness", "kurtosis", "percentile",
    "percentiles", "quartile", "iqr", "listwise", "cronbach", "cronbachs", "mittelwert", "standardabweichung", "summe",
    "gesamt", "durchschnitt", "moyenne", "promedio", "gemiddelde", "highest", "lowest", "mode", "norms", "skew",
    "stderr", "reliability", "mediana", "médiane", "mediaan", "modus", "média", "mínimo", "máximo", "varianz",
    "среднее", "медиана", "итого", "平均", "合計", "中央値",
];
#[rustfmt::skip]
const QUALIFIERS: &[&str] = &[
    "grand", "standard", "dev", "error", "of", "the", "all", "sample", "group", "class", "column", "score", "scores",
    "valid", "n", "s", "alpha", "population", "value", "st", "25th", "50th", "75th", "possible", "observed",
    "scale", "lower", "upper", "first", "third", "1st", "3rd", "national", "adult", "team", "cohort", "rating",
];
/// These are names too, but not beside a qualifier, as in `Max possible` or `Class norm`.
const QUALIFIED: &[&str] = &["max", "min", "norm", "range", "count", "sd", "size"];
/// These may be a name or a code too, so the row's place or values must agree.
const SHORT_LABELS: &[&str] = &["sd", "se", "sem", "n", "count", "valid", "missing", "range", "var", "alpha"];
pub(super) const UNLABELLED: &str = "it is a summary of the rows above, not a person";
/// With fewer people above, a person can match their statistics by chance.
pub(super) const MIN_PEOPLE: usize = 3;
const MAX_LABEL_BYTES: usize = 40;

pub(super) struct SummaryFinder {
    /// Each column's values so far.
    columns: Vec<Spread>,
    people: usize,
    follows_summary: bool,
    /// Whether a person's row has begun with a percentage.
    has_percentages: bool,
}

impl SummaryFinder {
    pub fn new(width: usize) -> Self {
        Self { columns: vec![Spread::EMPTY; width], people: 0, follows_summary: false, has_percentages: false }
    }

    /// Takes the rows in order. `label` is the first cell that is not empty, and `values` has NaN for no number.
    pub fn is_summary(&mut self, first_cell: &str, label: &str, values: &[f64]) -> bool {
        let is_quartile = ["25%", "50%", "75%"].contains(&first_cell) && self.people > 1 && !self.has_percentages;
        self.follows_summary = is_quartile || self.judge(label, values);
        if !self.follows_summary && values.iter().any(|value| !value.is_nan()) {
            self.people += 1;
            self.has_percentages |= first_cell.ends_with('%');
            for (column, &value) in self.columns.iter_mut().zip(values).filter(|(_, value)| !value.is_nan()) {
                *column = column.with(value);
            }
        }
        self.follows_summary
    }

    fn judge(&self, label: &str, values: &[f64]) -> bool {
        // Ids and dates are the commonest labels, and are not worth splitting into words.
        let is_label = label.len() <= MAX_LABEL_BYTES && !label.ends_with(|c: char| c.is_ascii_digit());
        let words = if is_label { words(label) } else { Vec::new() };
        let is_among = |list: &[&str], word: &String| list.contains(&word.as_str());
        let has = |list: &[&str]| words.iter().any(|word| is_among(list, word));
        // A short qualifier may be an initial, as in `Max S.`
        let is_qualified = words.iter().any(|word| word.len() > 3 && is_among(QUALIFIERS, word));
        if (has(STATISTICS) || has(QUALIFIED) && is_qualified)
            && words.iter().all(|word| [STATISTICS, QUALIFIERS, QUALIFIED].iter().any(|list| is_among(list, word)))
        {
            return true;
        }
        let all = |holds: &dyn Fn(Spread, f64) -> bool| {
            self.columns.iter().zip(values).all(|(&column, &value)| holds(column, value))
        };
        let is_deviation = |column: Spread, value: f64, within: f64| {
            column.deviations().iter().any(|deviation| (deviation - value).abs() <= within)
        };
        let (follows, has_enough) = (self.follows_summary, self.people >= MIN_PEOPLE);
        match words.concat().as_str() {
            "min" if follows => all(&|column, value| value <= column.min),
            "max" if follows => all(&|column, value| value >= column.max),
            "min" => has_enough && all(&|column, value| value == column.min),
            "max" => has_enough && all(&|column, value| value == column.max),
            short if follows && (SHORT_LABELS.contains(&short) || ["25%", "50%", "75%"].contains(&label)) => true,
            "n" | "count" | "valid" | "validn" => {
                self.people > 1 && all(&|column, value| [column.count, self.people].contains(&(value as usize)))
            }
            "sd" | "stdev" => self.people > 1 && all(&|column, value| is_deviation(column, value, 0.051)),
            // Whatever its label, a row that is the mean or deviation of those above, to two decimals, is no person.
            _ => {
                // Two decimals tell little on a scale as short as 0-1.
                let within = |column: Spread| if column.max - column.min > 1.0 { 0.0051 } else { 1e-9 };
                has_enough
                    && values.iter().filter(|&&value| (value * 4.0).fract() != 0.0).count() >= 2
                    && self.columns.iter().any(|column| column.max > column.min)
                    && (all(&|column, value| (column.mean() - value).abs() < within(column))
                        || all(&|column, value| is_deviation(column, value, within(column))))
            }
        }
    }
}
