//! Turns the rows below a header into people.

use mien_base::limits;

use super::grid::ValueGrid;
use super::header::Header;
use super::issue::{TableError, TableIssue, TableQuestion};
use super::options::TableOptions;
use super::record::{Record, Separator};
use super::row::{Row, RowReader};
use super::scale::Scale;
use super::scaling::ScaleClues;
use super::types::{Columns, Form, Person, Skipped, Table};
use super::{agreement, footer, number};

/// Errors beyond this many are not listed.
const MAX_ERRORS: usize = 1_000;
/// Notes among this many skipped rows are searched for a scale.
const MAX_NOTES: usize = 200;

pub(super) fn read(mut header: Header<'_>, options: &TableOptions) -> Result<Table, TableError> {
    let mut reader = RowReader::new(&mut header, options);
    let mut grid = ValueGrid::new(&header.columns);
    let mut notes = Vec::new();
    let (mut skipped, mut errors) = (Vec::new(), Vec::new());
    for (count, record) in header.body.iter().enumerate() {
        if count == limits::TABLE_ROWS {
            return Err(TableIssue::too_many_rows().into());
        }
        match reader.read(&header, &record) {
            Row::Person(name) => {
                grid.people.push((record.line, name));
                grid.values.extend(&reader.values);
            }
            Row::Note(why) => {
                notes.extend((skipped.len() < MAX_NOTES).then(|| note(&header, &record, reader.shift)));
                skipped.push(Skipped { line: record.line, why });
            }
            Row::Skipped(why) => skipped.push(Skipped { line: record.line, why }),
            Row::Faulty(issues) => errors.extend(issues),
        }
        if errors.len() > MAX_ERRORS {
            errors.truncate(MAX_ERRORS);
            errors.push(TableIssue::new(format!("reading stopped after {MAX_ERRORS} errors"), "fix those first"));
            break;
        }
    }
    if !errors.is_empty() {
        return Err(TableError { issues: errors, question: None });
    }
    footer::skip(&mut grid, &mut skipped);
    // Incomplete rows stay until the scale is settled, since their values bear on it too.
    if !grid.has_complete_row() {
        keep_complete(&header, &mut grid, &mut skipped)?;
    }

    let clues = ScaleClues::new(&header, options.scale, &reader, &notes);
    let scales = clues.settle(&mut grid);
    // A wrong key is the deeper cause of an odd scale, but codes for no answer would spoil the check of it.
    let has_codes =
        |error: &TableError| matches!(&error.question, Some(TableQuestion::Scale { codes, .. }) if !codes.is_empty());
    keep_complete(&header, &mut grid, &mut skipped)?;
    if header.form != Form::Scores && !scales.as_ref().is_err_and(has_codes) {
        agreement::check(&mut header, &grid)?;
    }
    let (scales, scale_source) = scales?;

    let Header { form, columns, warnings, .. } = header;
    let names = std::mem::take(&mut grid.people).into_iter();
    let people = names.zip(grid.rows()).map(|((_, name), row)| Person { name, traits: score(row, &columns, scales) });
    Ok(Table { people: people.collect(), scales, scale_source, form, columns, sheet: None, skipped, warnings })
}

/// In a second row of headers, such as Qualtrics writes, the other columns' cells are about other things.
fn note(header: &Header<'_>, row: &Record<'_>, shift: usize) -> String {
    let cells = header.columns.traits.each_ref().map(|columns| row.text(columns[0].index + shift));
    let is_heading = |cell: &&str| !number::is_missing(cell) && number::parse(cell).is_none();
    let is_aligned = header.body.separator != Separator::Spaces && row.width() == header.record.width() + shift;
    if is_aligned && cells.iter().all(is_heading) { cells.join("; ") } else { row.source.to_owned() }
}

/// A trait is the mean of its values, once the reversed ones are turned.
fn score(row: &[f64], columns: &Columns, scales: [Scale; 5]) -> [f64; 5] {
    let mut values = row.iter();
    std::array::from_fn(|of| {
        let (mut sum, mut count) = (0.0, 0.0);
        for (column, &value) in columns.traits[of].iter().zip(&mut values).filter(|(_, value)| !value.is_nan()) {
            sum += if column.reversed { scales[of].reverse(value) } else { value };
            count += 1.0;
        }
        scales[of].to_percent(sum / count)
    })
}

fn keep_complete(header: &Header<'_>, grid: &mut ValueGrid, skipped: &mut Vec<Skipped>) -> Result<(), TableIssue> {
    grid.skip_incomplete(skipped);
    skipped.sort_by_key(|row| row.line);
    if !grid.people.is_empty() {
        return Ok(());
    }
    let (cause, remedy) = match (skipped.last(), header.form) {
        (None, _) => ("there are no rows below the header".to_owned(), "add a row for each person"),
        (Some(Skipped { line, why }), Form::Scores) => (
            format!("no row has a number for all five traits (line {line}: {why})"),
            "give each person a number for every trait; words such as \"high\" or \"y\" are not scores",
        ),
        (Some(Skipped { line, why }), _) => (
            format!("no row has answers that Mien can read for all five traits (line {line}: {why})"),
            "export the answers as numbers, or in English words such as \"Strongly agree\"",
        ),
    };
    Err(TableIssue::new(cause, remedy).at(&header.record, 0))
}
