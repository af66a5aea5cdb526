//! A transition matrix as CSV. Its sums show whether it holds chances, counts or rates, and which way it reads.

use mien_json::diagnostic::quoted;

use super::graph::{SourceEdge, SourceGraph};
use super::matrix_layout::{self, MatrixLayout, SOURCE_WORDS, TARGET_WORDS, cell_value};
use super::number::{self, is_about_one, tidy};
use super::report::ImportReport;
use super::scan::{is_among, is_digits};

/// A cell that is not 0, with the states of its row and its column.
struct MatrixCell<'a> {
    row: usize,
    column: usize,
    value: f64,
    line: &'a str,
}

#[derive(Clone, Copy)]
enum MatrixKind {
    /// `whole` is 1, or 100 for percentages.
    Chances { whole: f64, is_by_column: bool },
    /// Counts, or other amounts whose ratios are the chances.
    Counts { is_by_column: bool },
    /// The generator of a continuous-time chain.
    Rates,
}

type MatrixError<'a> = (&'a str, String, &'static str);

/// Whether its rows are named like its columns, or it is a square of chances. A table of people is neither.
pub fn is_matrix(text: &str) -> bool {
    match matrix_layout::find(text) {
        Ok(layout) => layout.is_named_twice || cells(&layout).and_then(|cells| kind(&layout, &cells)).is_ok(),
        Err(error) => error.is_matrix,
    }
}

/// Whether it is a matrix, or rows of numbers that are best refused as a faulty one.
pub fn may_be_matrix(text: &str) -> bool {
    is_matrix(text) || matrix_layout::find(text).is_ok_and(|layout| cells(&layout).is_ok())
}

pub fn read<'a>(text: &'a str, graph: &mut SourceGraph<'a>, report: &mut ImportReport<'a>) {
    let layout = match matrix_layout::find(text) {
        Ok(layout) => layout,
        Err(error) => return report.error(error.at, error.cause, error.remedy),
    };
    let (kind, cells) = match cells(&layout).and_then(|cells| Ok((kind(&layout, &cells)?, cells))) {
        Ok(found) => found,
        Err((at, cause, remedy)) => return report.error(at, cause, remedy),
    };
    let states: Vec<usize> = layout.states.iter().map(|name| graph.state(name)).collect();
    for MatrixCell { row, column, value, line } in cells {
        let (from, to, value) = match kind {
            MatrixKind::Rates if row == column => continue,
            MatrixKind::Chances { whole, is_by_column } => {
                let chance = if whole == 1.0 { value } else { tidy(value / whole) };
                if is_by_column { (column, row, chance) } else { (row, column, chance) }
            }
            MatrixKind::Counts { is_by_column: true } => (column, row, value),
            _ => (row, column, value),
        };
        let base = Some(number::checked(value, line, report));
        graph.edges.push(SourceEdge { base, ..SourceEdge::new(states[from], states[to], "", line) });
    }
    if let Some((line, row, column)) = layout.unpaired {
        let cause = format!("The row {} has no column, so nothing leads to it", quoted(&layout.states[row]));
        let remedy = format!("If it is the same state as {}, spell them alike.", quoted(&layout.states[column]));
        report.warning(line, cause, remedy);
    }
    match kind {
        MatrixKind::Chances { is_by_column: true, .. } => {
            graph.edges.sort_by_key(|edge| edge.from);
            report.warning("", "Each column holds the chances out of a state", "It is read from column to row.");
        }
        MatrixKind::Counts { is_by_column: true } => {
            graph.edges.sort_by_key(|edge| edge.from);
            let remedy = "They are kept as weights, from column to row, as its corner says.";
            report.warning("", "This matrix has counts, not chances", remedy);
        }
        MatrixKind::Counts { .. } => {
            let remedy = "They are kept as weights, from row to column. If it reads the other way, transpose it.";
            report.warning("", "This matrix has counts, not chances", remedy);
        }
        MatrixKind::Rates => {
            let remedy = "The rates are kept as weights, so the endings have the same chances.";
            report.warning("", "This matrix has rates, and the time spent in each state is not carried over", remedy);
        }
        MatrixKind::Chances { .. } if says_by_column(&layout.corner) => {
            let cause = "The corner says that the columns lead to the rows, but only the rows' sums fit";
            report.warning("", cause, "It is read from row to column.");
        }
        MatrixKind::Chances { .. } => {}
    }
}

/// `to\from`, or `next/current`: the rows are named first.
fn says_by_column(corner: &str) -> bool {
    let corner = corner.to_lowercase();
    let mut words = corner.split(|c: char| !c.is_alphabetic());
    words.any(|word| is_among(word, TARGET_WORDS)) && words.any(|word| is_among(word, SOURCE_WORDS))
}

fn cells<'a>(layout: &MatrixLayout<'a>) -> Result<Vec<MatrixCell<'a>>, MatrixError<'a>> {
    let mut found = Vec::new();
    for (row, cells) in &layout.rows {
        let (count, columns) = (cells.cells.len(), layout.columns.len());
        if count != columns && count > 0 {
            let cause = format!("This row has {count} numbers, and there are {columns} columns");
            return Err((cells.line, cause, "Give it one for each state. Put a decimal comma in quotes."));
        }
        for (cell, &column) in cells.cells.iter().zip(&layout.columns) {
            let not_a_chance =
                || (cells.line, format!("{} is not a chance", quoted(cell)), "Write a number such as 0.25.");
            let value = cell_value(cell).ok_or_else(not_a_chance)?;
            found.extend((value != 0.0).then_some(MatrixCell { row: *row, column, value, line: cells.line }));
        }
    }
    Ok(found)
}

fn kind<'a>(layout: &MatrixLayout<'a>, cells: &[MatrixCell<'a>]) -> Result<MatrixKind, MatrixError<'a>> {
    let sums = |is_by_column: bool| {
        let mut sums = vec![0.0; layout.states.len()];
        cells.iter().for_each(|cell| sums[if is_by_column { cell.column } else { cell.row }] += cell.value);
        sums
    };
    let row_sums = sums(false);
    if let Some(negative) = cells.iter().find(|cell| cell.value < 0.0) {
        let is_balanced =
            |cell: &MatrixCell<'_>| cell.row == cell.column && is_about_one(1.0 + row_sums[cell.row] / cell.value);
        let is_rates = layout.is_named_twice && cells.iter().filter(|cell| cell.value < 0.0).all(is_balanced);
        let error = (negative.line, "A chance cannot be negative".to_owned(), "Use 0 or more.");
        return if is_rates { Ok(MatrixKind::Rates) } else { Err(error) };
    }
    // A state with nothing in its row is an end.
    let misfit = |sums: &[f64], whole: f64| sums.iter().position(|&sum| sum != 0.0 && !is_about_one(sum / whole));
    let says_by_column = says_by_column(&layout.corner);
    for (is_by_column, whole) in [says_by_column, !says_by_column].into_iter().flat_map(|it| [(it, 1.0), (it, 100.0)]) {
        if !cells.is_empty() && misfit(&sums(is_by_column), whole).is_none() {
            return Ok(MatrixKind::Chances { whole, is_by_column });
        }
    }
    let is_count = |cell: &String| is_digits(cell.trim_end_matches(".0")) || cell_value(cell) == Some(0.0);
    let written = || layout.rows.iter().flat_map(|(_, row)| &row.cells);
    // Where half of the sums fit, these are chances with a slip among them.
    let mostly_fit = |sums: Vec<f64>| {
        let fitting = sums.iter().filter(|&&sum| is_about_one(sum) || is_about_one(sum / 100.0)).count();
        fitting * 2 >= sums.iter().filter(|&&sum| sum != 0.0).count()
    };
    let is_amounts = cells.iter().any(|cell| cell.value > 1.0)
        && !written().any(|cell| cell.contains('%'))
        && !mostly_fit(sums(false))
        && !mostly_fit(sums(true));
    if layout.is_named_twice && (is_amounts || written().all(is_count)) {
        return Ok(MatrixKind::Counts { is_by_column: says_by_column });
    }
    let whole = if row_sums.iter().any(|&sum| sum > 50.0) { 100.0 } else { 1.0 };
    let state = misfit(&row_sums, whole).unwrap_or(0);
    let line = cells.iter().find(|cell| cell.row == state).map_or("", |cell| cell.line);
    let cause = format!("The row of {} sums to {}, not {whole}", quoted(&layout.states[state]), tidy(row_sums[state]));
    Err((line, cause, "In a transition matrix each row, or else each column, sums to 1 or to 100%."))
}
