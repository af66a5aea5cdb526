//! Reads one row: a person, something to skip, or a fault.

use mien_json::diagnostic::quoted;

use super::header::{self, Header};
use super::issue::TableIssue;
use super::likert::{self, Worded};
use super::number;
use super::options::TableOptions;
use super::record::{Record, Separator};
use super::summary::{SummaryFinder, UNLABELLED};
use super::types::{Column, Form, TRAIT_NAMES};

/// How many rows decide whether the first column is unheaded row names.
const SAMPLE_ROWS: usize = 50;
const MAX_NOTES_TRIED: usize = 1_000;

pub(super) enum Row {
    /// A name. The numbers are in [`RowReader::values`].
    Person(String),
    /// Text with no scores, which may say something about them.
    Note(String),
    Skipped(String),
    Faulty(Vec<TableIssue>),
}

/// How a value is written. A table keeps to one way.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Notation {
    Number,
    Percentage,
    /// Its value is a [`Worded::Strength`].
    Words,
}

#[derive(Clone, Copy, PartialEq)]
enum Cell {
    Value(f64, Notation),
    Missing,
    Text,
}

pub(super) struct RowReader<'a> {
    options: &'a TableOptions,
    missing_numbers: Vec<f64>,
    /// 1 where rows begin with a name that the header has no cell for, as R writes them.
    pub shift: usize,
    name_cell: Option<usize>,
    summaries: SummaryFinder,
    /// How many rows have had no scores.
    notes: usize,
    /// That of the first value.
    pub notation: Option<Notation>,
    cells: Vec<Cell>,
    /// Those of the last row, with NaN for no value.
    pub values: Vec<f64>,
}

impl<'a> RowReader<'a> {
    pub fn new(header: &mut Header<'_>, options: &'a TableOptions) -> Self {
        let sample: Vec<_> = header.body.iter().filter(|row| row.width() > 2).take(SAMPLE_ROWS).collect();
        let shift = usize::from(has_unheaded_row_names(header, &sample));
        if shift == 1 {
            let cause = "every row has one cell more than the header, so the first was taken as a row name";
            let remedy = "if that is wrong, give the last column a header";
            header.warnings.push(TableIssue::new(cause, remedy).at(&header.record, 0));
        }
        let mut name_cell = header.columns.name.as_ref().map(|column| column.index + shift);
        let is_unheaded = shift == 1 || header.record.text(0).is_empty();
        let is_word = |text: &str| !text.is_empty() && number::parse(text).is_none();
        if name_cell.is_none() && is_unheaded && sample.first().is_some_and(|row| is_word(row.text(0))) {
            header.columns.name = Some(Column { index: 0, header: String::new(), reversed: false });
            name_cell = Some(0);
        }
        Self {
            options,
            missing_numbers: options.missing.iter().filter_map(|code| number::parse(code)).collect(),
            shift,
            name_cell,
            summaries: SummaryFinder::new(header.columns.all().count()),
            notes: 0,
            notation: None,
            cells: Vec::new(),
            values: Vec::new(),
        }
    }

    pub fn read(&mut self, header: &Header<'_>, row: &Record<'_>) -> Row {
        if let Some(cell) = row.unclosed_quote() {
            let cause = "a quote opens here and is not closed, so the rows below run into this cell";
            return Row::Faulty(vec![TableIssue::new(cause, "close the quote, or remove it").at(row, cell)]);
        }
        let label = row.texts().find(|text| !text.is_empty()).unwrap_or_default();
        if label.starts_with("# ") {
            return Row::Note("it is a comment".to_owned());
        }
        self.cells.clear();
        self.values.clear();
        for column in header.columns.all() {
            let cell = self.cell(header.form, row.text(column.index + self.shift));
            self.cells.push(cell);
            self.values.push(if let Cell::Value(value, _) = cell { value } else { f64::NAN });
        }
        if self.summaries.is_summary(row.text(0), label, &self.values) {
            let why = match number::parse(label) {
                Some(_) if label != row.text(0) || !label.ends_with('%') => UNLABELLED.to_owned(),
                _ => format!("{} is a summary, not a person", quoted(label)),
            };
            // `Max possible` gives an end of the scale.
            return if label.to_lowercase().contains("possible") { Row::Note(why) } else { Row::Skipped(why) };
        }

        let numbers = self.values.iter().filter(|value| !value.is_nan()).count();
        let has_text = self.cells.contains(&Cell::Text);
        // One number does not make a person of a note such as "Asked in May, 2020".
        let is_short = row.width() < header.record.width();
        if numbers == 0 || numbers == 1 && (is_short || has_text && !self.is_worded()) {
            return self.without_scores(header, row);
        }
        if let Some(row) = self.misaligned(header, row) {
            return row;
        }
        let mut faults = Vec::new();
        for (column, &cell) in header.columns.all().zip(&self.cells) {
            let (problem, remedy) = match cell {
                Cell::Missing => continue,
                Cell::Text if header.form == Form::Scores => (
                    "is not a number",
                    "write a number, leave the cell empty, or say that it means no answer (--missing)",
                ),
                Cell::Text => (
                    "is neither a number nor an answer that Mien knows",
                    "export the answers as numbers, or say that it means no answer (--missing)",
                ),
                Cell::Value(_, notation) => match [*self.notation.get_or_insert(notation), notation] {
                    [first, this] if first == this => continue,
                    both if both.contains(&Notation::Words) => (
                        "mixes worded answers with numbers",
                        "export the answers as numbers, or say that a number means no answer (--missing)",
                    ),
                    _ if self.options.scale.is_some() => continue,
                    _ => (
                        "mixes percentages with plain numbers",
                        "write every score the same way, or set the scale (--scale 0-100)",
                    ),
                },
            };
            let index = column.index + self.shift;
            let cause = format!("{} under {} {problem}", quoted(row.text(index)), quoted(&column.header));
            faults.push(TableIssue::new(cause, remedy).at(row, index));
        }
        faults.sort_by_key(|issue| (issue.line, issue.column));
        if faults.is_empty() { Row::Person(self.name(row)) } else { Row::Faulty(faults) }
    }

    fn is_worded(&self) -> bool {
        self.cells.iter().any(|cell| matches!(cell, Cell::Value(_, Notation::Words)))
    }

    fn cell(&self, form: Form, text: &str) -> Cell {
        let numbered = |value, notation| match self.missing_numbers.contains(&value) {
            true => Cell::Missing,
            false => Cell::Value(value, notation),
        };
        if let Some(value) = number::parse(text) {
            return numbered(value, if text.ends_with('%') { Notation::Percentage } else { Notation::Number });
        }
        if number::is_missing(text) || self.options.missing.iter().any(|code| code.eq_ignore_ascii_case(text)) {
            return Cell::Missing;
        }
        match likert::parse(text).filter(|_| form != Form::Scores) {
            Some(Worded::Strength(strength)) => Cell::Value(strength.into(), Notation::Words),
            Some(Worded::Numbered(value)) => numbered(value, Notation::Number),
            None => Cell::Text,
        }
    }

    /// Refuses a row whose numbers may have slipped into the wrong columns.
    fn misaligned(&self, header: &Header<'_>, row: &Record<'_>) -> Option<Row> {
        let (expected, actual) = (header.record.width() + self.shift, row.width());
        let counts = || format!("the row has {actual} cells, where {expected} were expected");
        let remedy = match header.body.separator {
            Separator::Sheet => return None,
            Separator::Spaces if actual < expected => return Some(Row::Skipped(counts())),
            Separator::Spaces => "put quotes around a name with spaces in it",
            Separator::Character(b',') => {
                "put quotes around a cell with a comma in it, with no space before them, and write decimals with a point"
            }
            Separator::Character(_) => "put quotes around a cell with the separator in it",
        };
        // Words straight after the last score are a note in the margin: a slip would have pushed a number there.
        let is_slip = |text: &str| !text.is_empty() && (!header.ends_in_score() || number::parse(text).is_some());
        let slipped = row.texts().skip(expected).any(is_slip);
        slipped.then(|| Row::Faulty(vec![TableIssue::new(counts(), remedy).at(row, expected)]))
    }

    fn name(&self, row: &Record<'_>) -> String {
        match self.name_cell.map_or("", |cell| row.text(cell)) {
            "" | "NA" => row.line.to_string(),
            name => name.replace(|c: char| c.is_control() || c.is_whitespace(), " "),
        }
    }

    /// A note, or the header again where files were joined.
    fn without_scores(&mut self, header: &Header<'_>, row: &Record<'_>) -> Row {
        // A file may have millions of such rows, so after the first few only one that echoes the header is tried.
        self.notes += 1;
        let echoes = || row.texts().any(|text| text.eq_ignore_ascii_case(&header.columns.traits[0][0].header));
        let as_header = (row.width() >= TRAIT_NAMES.len() && (self.notes <= MAX_NOTES_TRIED || echoes()))
            .then(|| header::choose(row, header.body, self.options.key.as_ref()));
        let Some(Ok(again)) = as_header else { return Row::Note("it is not a row of scores".to_owned()) };
        let place = |column: &Column| (column.index, column.reversed);
        if again.traits.iter().flatten().map(place).eq(header.columns.all().map(place)) {
            return Row::Skipped("it repeats the header".to_owned());
        }
        let cause = "a second table begins here, with its columns in another order";
        Row::Faulty(vec![TableIssue::new(cause, "keep one table to a file").at(row, 0)])
    }
}

fn has_unheaded_row_names(header: &Header<'_>, sample: &[Record<'_>]) -> bool {
    let width = header.record.width();
    let mut row_names: Vec<_> = sample.iter().map(|row| row.text(0)).collect();
    row_names.sort_unstable();
    let fills_last_cell = |row: &Record<'_>| match row.text(width) {
        text if header.ends_in_score() => number::parse(text).is_some(),
        text => !text.is_empty(),
    };
    header.body.separator != Separator::Sheet
        && sample.iter().all(|row| row.width() == width + 1)
        && sample.iter().any(fills_last_cell)
        && row_names.is_sorted_by(|a, b| a < b)
}
