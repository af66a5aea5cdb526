//! Finds a transition matrix's states and cells in CSV, with or without names along its sides.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use mien_base::limits;
use mien_json::diagnostic::{nearest, quoted};

use super::number;
use super::scan::{is_among, is_digits, lines, split_line};
use super::start::is_start_name;

const MAX_CELLS: usize = 16_000_000;
const TOTAL_WORDS: &str = "total totals sum all rowsum rowtotal columnsum columntotal grandtotal summe σ ∑";
pub const SOURCE_WORDS: &str = "from source src origin cur curr current prev previous";
pub const TARGET_WORDS: &str = "to target dst dest destination next";
/// Two names that are this alike may be one name with a slip.
const SLIP_LIKENESS: f64 = 0.5;
const LAYOUT: &str = "Name the states along the first row and down the first column, with a row's chances across it.";

pub struct MatrixLayout<'a> {
    pub states: Vec<String>,
    /// The state of each column.
    pub columns: Vec<usize>,
    /// The state of each row, and its cells without its name.
    pub rows: Vec<(usize, CsvRow<'a>)>,
    /// What stands above the rows' names.
    pub corner: String,
    /// Whether the rows are named like the columns, as no other kind of table is.
    pub is_named_twice: bool,
    /// The line and the state of a row with no column, and a column with no row that might be meant.
    pub unpaired: Option<(&'a str, usize, usize)>,
}

pub struct CsvRow<'a> {
    pub line: &'a str,
    pub cells: Vec<String>,
}

pub struct LayoutError<'a> {
    pub at: &'a str,
    pub cause: String,
    pub remedy: &'static str,
    /// Whether it is plainly meant as a matrix all the same.
    pub is_matrix: bool,
}

impl<'a> LayoutError<'a> {
    fn not_a_matrix(at: &'a str, why: &str) -> Self {
        Self { at, cause: format!("This is not a transition matrix: {why}"), remedy: LAYOUT, is_matrix: false }
    }

    fn in_matrix(at: &'a str, cause: String, remedy: &'static str) -> Self {
        Self { at, cause, remedy, is_matrix: true }
    }
}

/// An empty cell, or a mark for nothing, is 0. A comma within a cell is a decimal point.
pub fn cell_value(cell: &str) -> Option<f64> {
    let is_nothing = cell.is_empty() || is_among(cell, "- – — . na nan n/a null");
    if is_nothing { Some(0.0) } else { number::parse(&cell.replace(',', ".")) }
}

/// Numbers parted by spaces, with or without names, as NumPy, R and MATLAB save them.
fn spaced_rows(text: &str) -> Option<Vec<CsvRow<'_>>> {
    let rows = || lines(text).filter(|line| !line.starts_with('#'));
    let has_numbers =
        |line: &str| line.contains(' ') && line.split_whitespace().skip(1).all(|word| number::parse(word).is_some());
    let is_spaced = rows().all(|line| !line.contains([',', ';', '\t']))
        && rows().skip(1).all(has_numbers)
        && rows().flat_map(str::split_whitespace).nth(MAX_CELLS).is_none();
    let cells = |line: &str| line.split_whitespace().map(|cell| cell.trim_matches('"').to_owned()).collect();
    is_spaced.then(|| rows().map(|line| CsvRow { line, cells: cells(line) }).collect())
}

/// The rows that are not empty, parted by the first delimiter that most of the top rows have.
fn csv_rows(text: &str) -> Result<Vec<CsvRow<'_>>, LayoutError<'_>> {
    let records = |delimiter| {
        let mut builder = csv::ReaderBuilder::new();
        builder.has_headers(false).flexible(true).delimiter(delimiter);
        builder.from_reader(text.as_bytes()).into_records().map_while(Result::ok)
    };
    let parted = |delimiter: &u8| records(*delimiter).take(20).filter(|record| record.len() > 1).count();
    let most = b",;\t".iter().map(parted).max().unwrap_or(0);
    let delimiter = b"\t;,".iter().copied().find(|it| parted(it) > 1 && parted(it) + 2 >= most).unwrap_or(b',');
    let (mut rows, mut size) = (Vec::new(), 0);
    for record in records(delimiter) {
        let start = record.position().and_then(|position| text.get(position.byte() as usize..)).unwrap_or_default();
        let line = split_line(start.trim_start_matches(['\r', '\n'])).0;
        size += record.len();
        if size > MAX_CELLS {
            let why = format!("it has more cells than the limit of {}", limits::written(MAX_CELLS));
            return Err(LayoutError::not_a_matrix(line, &why));
        }
        let cells: Vec<String> = record.iter().map(|cell| cell.trim().trim_matches('"').to_owned()).collect();
        if cells.iter().any(|cell| !cell.is_empty()) && !line.starts_with("sep=") {
            rows.push(CsvRow { line, cells });
        }
    }
    Ok(rows)
}

fn filled(row: &CsvRow<'_>) -> usize {
    row.cells.iter().filter(|cell| !cell.is_empty()).count()
}

fn has_number(row: &CsvRow<'_>) -> bool {
    row.cells.iter().any(|cell| !cell.is_empty() && cell_value(cell).is_some())
}

/// pandas may say what the rows are on a line of its own, under the header. That goes into the corner.
fn merge_index_name(rows: &mut Vec<CsvRow<'_>>) {
    let words = rows.iter().take_while(|row| !has_number(row)).count();
    let index_name_at = |at: usize| {
        let (header, row) = (rows.get(at - 1)?, rows.get(at)?);
        let column = row.cells.iter().position(|cell| !cell.is_empty()).filter(|&it| it < header.cells.len())?;
        let is_state = |row: &CsvRow<'_>| {
            let name = row.cells.get(column).filter(|name| !name.is_empty());
            name.is_some_and(|name| header.cells.iter().any(|cell| cell.eq_ignore_ascii_case(name)))
        };
        let is_lone_word = filled(row) == 1 && !has_number(row) && !is_state(row);
        (filled(header) > 1 && is_lone_word && rows[at + 1..].iter().take(20).any(is_state)).then_some((at, column))
    };
    // A header of numbered states is not among the rows of words.
    if let Some((at, column)) = [words.max(2) - 1, words + 1].into_iter().find_map(index_name_at) {
        let name = rows.remove(at).cells.remove(column);
        rows[at - 1].cells[column].insert_str(0, &format!("{name}\\"));
    }
}

/// Refuses a row for each transition, such as `a,b,0.9`.
fn refuse_edge_list<'a>(rows: &[CsvRow<'a>]) -> Result<(), LayoutError<'a>> {
    let [header, body @ ..] = rows else { return Ok(()) };
    let has_column = |list| {
        let is_named = |cell: &String| {
            let mut words = cell.split([' ', '_', '.', '-']).filter(|word| !is_among(word, "state node id"));
            words.next().is_some_and(|word| is_among(word, list)) && words.next().is_none()
        };
        header.cells.iter().any(is_named)
    };
    let names: BTreeSet<&String> = body.iter().map(|row| &row.cells[0]).collect();
    let is_headed =
        has_column(SOURCE_WORDS) && has_column(TARGET_WORDS) && !header.cells.iter().any(|it| names.contains(it));
    let is_edge = |row: &CsvRow<'_>| row.cells.iter().map(|cell| cell_value(cell).is_some()).eq([false, false, true]);
    let is_list = is_headed || body.iter().all(is_edge) && body.iter().any(|row| names.contains(&row.cells[1]));
    if !is_list {
        return Ok(());
    }
    let cause = "This is a list of transitions, one to a row, and not a transition matrix".to_owned();
    let remedy = "Make a pivot table of it, with the sources as rows and the targets as columns.";
    Err(LayoutError { at: header.line, cause, remedy, is_matrix: is_headed })
}

/// Leaves out a title above, remarks below, and empty columns.
fn trimmed(mut rows: Vec<CsvRow<'_>>) -> Vec<CsvRow<'_>> {
    merge_index_name(&mut rows);
    // The header is the last row of words before the numbers, unless that is a title over a matrix with no header.
    let words = rows.iter().take_while(|row| !has_number(row)).count();
    let is_header = |row: &CsvRow<'_>| filled(row) > 1 && !row.line.starts_with("# ");
    // The empty row of an end may come between.
    let header = rows[..words].iter().rposition(is_header);
    let is_just_above = |&at: &usize| rows[at + 1..words].iter().all(|row| rows[at].cells[1..].contains(&row.cells[0]));
    let titles = header.filter(is_just_above).unwrap_or(words);
    rows.drain(..titles);
    while let [header, .., last] = &rows[..]
        && !has_number(last)
        && !last.cells.iter().any(|cell| !cell.is_empty() && header.cells.contains(cell))
    {
        rows.pop();
    }
    let mut is_used = vec![false; rows.iter().map(|row| row.cells.len()).max().unwrap_or(0)];
    for row in &rows {
        row.cells.iter().zip(&mut is_used).for_each(|(cell, is_used)| *is_used |= !cell.is_empty());
    }
    for row in &mut rows {
        let mut is_used = is_used.iter();
        row.cells.retain(|_| is_used.next() == Some(&true));
    }
    rows
}

pub fn find(text: &str) -> Result<MatrixLayout<'_>, LayoutError<'_>> {
    let mut rows = trimmed(spaced_rows(text).map_or_else(|| csv_rows(text), Ok)?);
    if rows.len() < 2 {
        return Err(LayoutError::not_a_matrix(&text[..0], "it has fewer than two rows"));
    }
    refuse_edge_list(&rows)?;
    let is_numeric = |row: &CsvRow<'_>| row.cells.iter().all(|cell| cell_value(cell).is_some());
    let is_square = |rows: &[CsvRow<'_>]| rows.iter().all(|row| row.cells.len() == rows.len() && is_numeric(row));
    let heads_its_rows = || rows[0].cells[1..].iter().eq(rows[1..].iter().map(|row| &row.cells[0]));
    if is_square(&rows) && !(rows[0].cells[0].is_empty() && heads_its_rows()) {
        return Ok(in_order((1..=rows.len()).map(|number| number.to_string()).collect(), rows, String::new()));
    }
    let mut header = rows.remove(0);
    if is_square(&rows) && header.cells.len() == rows.len() && !header.cells.contains(&String::new()) {
        return distinct(&header).map(|()| in_order(header.cells, rows, String::new()));
    }
    move_names_to_the_front(&mut header, &mut rows);
    // R writes no cell above the rows' names.
    let has_corner = rows.iter().any(|row| row.cells.len() != header.cells.len() + 1);
    let corner = if has_corner { header.cells.remove(0) } else { String::new() };
    let mut names: Vec<String> = rows.iter_mut().map(|row| row.cells.remove(0)).collect();
    let is_total = |name: &mut String| is_among(&name.replace([' ', '_'], ""), TOTAL_WORDS);
    if header.cells.pop_if(is_total).is_some() {
        rows.iter_mut().for_each(|row| row.cells.truncate(header.cells.len()));
    }
    while names.pop_if(is_total).is_some() {
        rows.pop();
    }
    by_names(header, names, rows, corner)
}

/// Finds a later column that holds the header's names. An unnamed column before it only numbers the rows.
fn move_names_to_the_front<'a>(header: &mut CsvRow<'a>, rows: &mut [CsvRow<'a>]) {
    let names: BTreeSet<&String> = header.cells.iter().collect();
    let is_name = |cell: &String| cell_value(cell).is_none() && names.contains(cell);
    let holds_names = |&column: &usize| rows.iter().all(|row| row.cells.get(column).is_some_and(is_name));
    let Some(column) = (0..header.cells.len()).find(holds_names).filter(|&column| column > 0) else { return };
    let is_numbered = header.cells[0].is_empty();
    for row in rows.iter_mut().chain([header]) {
        row.cells[..=column].rotate_right(1);
        if is_numbered {
            row.cells.remove(1);
        }
    }
}

fn in_order(states: Vec<String>, rows: Vec<CsvRow<'_>>, corner: String) -> MatrixLayout<'_> {
    let (columns, rows) = ((0..states.len()).collect(), rows.into_iter().enumerate().collect());
    MatrixLayout { states, columns, rows, corner, is_named_twice: false, unpaired: None }
}

fn distinct<'a>(header: &CsvRow<'a>) -> Result<(), LayoutError<'a>> {
    let mut seen = BTreeSet::new();
    match header.cells.iter().find(|name| name.is_empty() || !seen.insert(*name)) {
        Some(name) if name.is_empty() => Err(LayoutError::not_a_matrix(header.line, "a column has no name")),
        Some(name) => Err(LayoutError::not_a_matrix(header.line, &format!("two columns are named {}", quoted(name)))),
        None => Ok(()),
    }
}

/// Without what they all begin with, such as `From ` or R's `X`.
fn without_common_prefix(names: &[String]) -> Vec<&str> {
    let first = names.first().map_or("", String::as_str);
    let shared = |name: &String| {
        first.chars().zip(name.chars()).take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum::<usize>()
    };
    let length = names.iter().map(shared).min().unwrap_or(0);
    names.iter().map(|name| &name[length..]).collect()
}

/// Pairs the rows with the columns by name, so their order does not matter. A column without a row is an end.
fn by_names<'a>(
    header: CsvRow<'a>,
    names: Vec<String>,
    rows: Vec<CsvRow<'a>>,
    corner: String,
) -> Result<MatrixLayout<'a>, LayoutError<'a>> {
    distinct(&header)?;
    // Tools change the case and the punctuation of a header.
    let loose = |name: &str| name.to_lowercase().replace([' ', '.', '_', '-'], "");
    let column_of = |spelling: &dyn Fn(&str) -> String| {
        let columns: IndexMap<String, usize> = header.cells.iter().map(|name| spelling(name)).zip(0..).collect();
        let is_unambiguous = columns.len() == header.cells.len();
        names.iter().map(|name| columns.get(&spelling(name)).copied().filter(|_| is_unambiguous)).collect::<Vec<_>>()
    };
    let matches = column_of(&str::to_owned).into_iter().zip(column_of(&loose)).map(|(exact, loose)| exact.or(loose));
    let matches: Vec<Option<usize>> = matches.collect();
    let matched = matches.iter().flatten().count();
    if matched == 0 || matched * 2 < names.len() {
        if names.len() == header.cells.len() && names.len() > 1 {
            if without_common_prefix(&names) == without_common_prefix(&header.cells) {
                // Only numbers in common, as in `P1` beside `Q1`, could be people beside questions.
                let is_named_twice = !without_common_prefix(&names).into_iter().all(is_digits);
                return Ok(MatrixLayout { is_named_twice, ..in_order(names, rows, corner) });
            }
            let counts_from = |first: usize| {
                names.iter().zip(first..).all(|(name, number)| is_digits(name) && name.parse() == Ok(number))
            };
            if counts_from(0) || counts_from(1) {
                return Ok(in_order(header.cells, rows, corner));
            }
        }
        return Err(LayoutError::not_a_matrix(header.line, "its rows are not named like its columns"));
    }
    let mut layout = in_order(header.cells, Vec::new(), corner);
    let mut has_row = vec![false; layout.states.len()];
    let paired: BTreeSet<usize> = matches.iter().flatten().copied().collect();
    let rowless: Vec<usize> = (0..has_row.len()).filter(|column| !paired.contains(column)).collect();
    for (place, ((name, row), column)) in names.into_iter().zip(rows).zip(matches).enumerate() {
        // Nothing leads to a start, so it may have no column. But like or level with a column without a row, it may
        // be that state.
        let may_be_slip = || {
            let columns = rowless.iter().take(100).map(|&column| layout.states[column].as_str());
            rowless.binary_search(&place).is_ok() || nearest(&name, columns).is_some_and(|it| it.1 >= SLIP_LIKENESS)
        };
        let state = match column {
            Some(state) if std::mem::replace(&mut has_row[state], true) => {
                let cause = format!("There is a row for {} already", quoted(&name));
                return Err(LayoutError::in_matrix(row.line, cause, "Give each state one row."));
            }
            Some(state) => state,
            None if name.is_empty() || !is_start_name(&name) && may_be_slip() => {
                let cause = format!("The row {} has no column of that name", quoted(&name));
                return Err(LayoutError::in_matrix(
                    row.line,
                    cause,
                    "Spell it as in the first row or, if nothing leads to it, add an empty column for it.",
                ));
            }
            None => {
                let rival = rowless.first().filter(|_| !is_start_name(&name));
                layout.unpaired = layout.unpaired.or(rival.map(|&column| (row.line, layout.states.len(), column)));
                layout.states.push(name);
                layout.states.len() - 1
            }
        };
        layout.rows.push((state, row));
    }
    Ok(MatrixLayout { is_named_twice: true, ..layout })
}
