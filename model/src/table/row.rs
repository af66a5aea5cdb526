//! Reads one row: a person, something to skip, or a fault.

use super::columns::Choice;
use super::header::Header;
use super::issue::quoted;
use super::record::{Record, Separator};
use super::{Column, Form, Person, Scale, TRAIT_NAMES, TableIssue, number};

const SUMMARY_LABELS: &[&str] = &[
    "total",
    "totals",
    "subtotal",
    "grand total",
    "sum",
    "mean",
    "means",
    "average",
    "averages",
    "avg",
    "median",
    "sd",
    "std",
    "stdev",
    "std dev",
    "std. dev.",
    "standard deviation",
    "variance",
    "minimum",
    "maximum",
    "overall",
];
/// These may be people's names, so they mark a summary only straight after another.
const FURTHER_SUMMARY_LABELS: &[&str] = &["min", "max", "count", "n"];
/// How many rows decide whether the first column is unheaded row names.
const SAMPLE_ROWS: usize = 50;

pub(super) enum Row {
    /// With traits still on the table's own scale.
    Person(Person),
    Skipped(String),
    Faulty(Vec<TableIssue>),
}

pub(super) struct RowReader {
    known_scale: Option<Scale>,
    /// 1 where rows begin with a name that the header has no cell for, as R writes them.
    shift: usize,
    name_cell: Option<usize>,
    follows_summary: bool,
    /// Whether the first score had a percent sign. The others must match it.
    in_percent: Option<bool>,
}

impl RowReader {
    pub fn new(header: &mut Header<'_>, known_scale: Option<Scale>, warnings: &mut Vec<TableIssue>) -> Self {
        let sample: Vec<_> = header.body.clone().filter(|row| row.cells.len() > 2).take(SAMPLE_ROWS).collect();
        let shift = usize::from(has_unheaded_row_names(header, &sample));
        if shift == 1 {
            let cause = "every row has one cell more than the header, so the first was taken as a row name";
            let way_out = "if that is wrong, give the last column a header";
            warnings.push(TableIssue::new(cause, way_out).at(&header.record, 0));
        }
        let mut name_cell = header.choice.columns.name.as_ref().map(|column| column.index + shift);
        let is_unheaded = shift == 1 || header.record.text(0).is_empty();
        let is_word = |text: &str| !text.is_empty() && number::parse(text).is_none();
        if name_cell.is_none() && is_unheaded && sample.first().is_some_and(|row| is_word(row.text(0))) {
            header.choice.columns.name = Some(Column { index: 0, header: String::new(), reversed: false });
            name_cell = Some(0);
        }
        Self { known_scale, shift, name_cell, follows_summary: false, in_percent: None }
    }

    pub fn saw_percent_sign(&self) -> bool {
        self.in_percent == Some(true)
    }

    pub fn read(&mut self, header: &Header<'_>, row: &Record<'_>) -> Row {
        let label = row.texts().find(|text| !text.is_empty()).unwrap_or_default();
        let is_among =
            |labels: &[&str]| labels.iter().any(|known| label.trim_end_matches(':').eq_ignore_ascii_case(known));
        self.follows_summary = is_among(SUMMARY_LABELS) || self.follows_summary && is_among(FURTHER_SUMMARY_LABELS);
        if self.follows_summary {
            return Row::Skipped(format!("{} is a summary, not a person", quoted(label)));
        }
        if label.starts_with("# ") {
            return Row::Skipped("it is a comment".to_owned());
        }

        let texts = || header.choice.indexes().map(|index| row.text(index + self.shift));
        let numbers = texts().filter(|text| number::parse(text).is_some()).count();
        let has_words = || texts().any(|text| number::parse(text).is_none() && !number::is_missing(text));
        // One number does not make a person of a note such as "Asked in May, 2020".
        if numbers == 0 || numbers == 1 && (row.cells.len() < header.record.cells.len() || has_words()) {
            return without_scores(header, row);
        }
        if let Some(row) = self.misaligned(header, row) {
            return row;
        }

        let mut faults = Vec::new();
        let means = header.choice.columns.traits.each_ref().map(|columns| {
            let (mut sum, mut count) = (0.0, 0.0);
            for column in columns {
                match self.value(header.choice.form, column, row.text(column.index + self.shift)) {
                    Ok(Some(value)) => (sum, count) = (sum + value, count + 1.0),
                    Ok(None) => {}
                    Err(issue) => faults.push(issue.at(row, column.index + self.shift)),
                }
            }
            (count > 0.0).then(|| sum / count)
        });
        if !faults.is_empty() {
            faults.sort_by_key(|issue| (issue.line, issue.column));
            return Row::Faulty(faults);
        }
        if let [Some(o), Some(c), Some(e), Some(a), Some(n)] = means {
            return Row::Person(Person { name: self.name(row), traits: [o, c, e, a, n] });
        }
        let lacking = TRAIT_NAMES.into_iter().zip(means).filter(|(_, mean)| mean.is_none()).map(|(name, _)| name);
        Row::Skipped(format!("no value for {}", lacking.collect::<Vec<_>>().join(", ")))
    }

    /// Refuses a row whose numbers may have slipped into the wrong columns.
    fn misaligned(&self, header: &Header<'_>, row: &Record<'_>) -> Option<Row> {
        let (expected, actual) = (header.record.cells.len() + self.shift, row.cells.len());
        let counts = || format!("the row has {actual} cells, where {expected} were expected");
        let way_out = match header.body.separator {
            Separator::Sheet => return None,
            Separator::Spaces if actual < expected => return Some(Row::Skipped(counts())),
            Separator::Spaces => "put quotes around a name with spaces in it",
            Separator::Character(',') => "put quotes around a cell with a comma in it, and write decimals with a point",
            Separator::Character(_) => "put quotes around a cell with the separator in it",
        };
        // Words straight after the last score are a note in the margin: a slip would have pushed a number there.
        let ends_in_score = header.ends_in_score();
        let is_slip = |text: &str| !text.is_empty() && (!ends_in_score || number::parse(text).is_some());
        let slipped = row.texts().skip(expected).any(is_slip);
        slipped.then(|| Row::Faulty(vec![TableIssue::new(counts(), way_out).at(row, expected)]))
    }

    fn value(&mut self, form: Form, column: &Column, text: &str) -> Result<Option<f64>, TableIssue> {
        let fault = |problem: &str, way_out: &str| {
            Err(TableIssue::new(format!("{} under {} {problem}", quoted(text), quoted(&column.header)), way_out))
        };
        let Some(value) = number::parse(text) else {
            let way_out = "write a number, or leave the cell empty";
            return if number::is_missing(text) { Ok(None) } else { fault("is not a number", way_out) };
        };
        if *self.in_percent.get_or_insert(text.ends_with('%')) != text.ends_with('%') && self.known_scale.is_none() {
            let way_out = "write every score the same way, or set the scale (--scale 0-100)";
            return fault("mixes percentages with plain numbers", way_out);
        }
        let is_item = form != Form::Scores;
        match self.known_scale {
            Some(scale) if scale.holds(value) => {
                Ok(Some(if is_item && column.reversed { scale.reverse(value) } else { value }))
            }
            Some(_) if is_item && value == 0.0 => Ok(None),
            Some(scale) => {
                fault(&format!("is outside the scale {scale}"), "correct it, or set another scale (--scale LOW-HIGH)")
            }
            None if Scale::PERCENT.holds(value) => Ok(Some(value)),
            None => fault("fits none of the usual scales", "correct it, or set the scale (--scale LOW-HIGH)"),
        }
    }

    fn name(&self, row: &Record<'_>) -> String {
        match self.name_cell.map_or("", |cell| row.text(cell)) {
            "" | "NA" => row.line.to_string(),
            name => name.replace(|c: char| c.is_control() || c.is_whitespace(), " "),
        }
    }
}

fn has_unheaded_row_names(header: &Header<'_>, sample: &[Record<'_>]) -> bool {
    let width = header.record.cells.len();
    let mut row_names: Vec<_> = sample.iter().map(|row| row.text(0)).collect();
    row_names.sort_unstable();
    let fills_last_cell = |row: &Record<'_>| match row.text(width) {
        text if header.ends_in_score() => number::parse(text).is_some(),
        text => !text.is_empty(),
    };
    header.body.separator != Separator::Sheet
        && sample.iter().all(|row| row.cells.len() == width + 1)
        && sample.iter().any(fills_last_cell)
        && row_names.is_sorted_by(|a, b| a < b)
}

/// A note, a person with no answers, or the header again where files were joined.
fn without_scores(header: &Header<'_>, row: &Record<'_>) -> Row {
    // Most such rows are too short to be a header, and a file may have millions of them.
    let as_header = (row.cells.len() >= TRAIT_NAMES.len()).then(|| Choice::new(row));
    let Some(again) = as_header.filter(|choice| choice.errors.is_empty()) else {
        return Row::Skipped("it is not a row of scores".to_owned());
    };
    let places = |choice: &Choice| {
        choice.columns.traits.iter().flatten().map(|column| (column.index, column.reversed)).collect::<Vec<_>>()
    };
    if places(&again) == places(&header.choice) {
        return Row::Skipped("it repeats the header".to_owned());
    }
    let cause = "a second table begins here, with its columns in another order";
    Row::Faulty(vec![TableIssue::new(cause, "keep one table to a file").at(row, 0)])
}
