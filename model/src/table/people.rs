//! Turns the rows below a header into people.

use super::header::Header;
use super::issue::quoted;
use super::row::{Row, RowReader};
use super::{Form, Person, Scale, ScaleSource, Skipped, Table, TableError, TableIssue};
use crate::limits;

/// With fewer people than this, a guess at the scale has too little to go on.
const ENOUGH_TO_GUESS: usize = 5;
/// Errors beyond this many are not listed.
const MAX_ERRORS: usize = 1_000;

pub(super) fn read(mut header: Header<'_>, given: Option<Scale>) -> Result<Table, TableError> {
    let mut warnings = std::mem::take(&mut header.choice.warnings);
    let known = given.or(header.choice.own_scale);
    let mut reader = RowReader::new(&mut header, known, &mut warnings);
    let (mut people, mut skipped, mut errors) = (Vec::new(), Vec::new(), Vec::new());
    for (count, record) in header.body.clone().enumerate() {
        if count == limits::TABLE_ROWS {
            return Err(TableIssue::too_many_rows().into());
        }
        match reader.read(&header, &record) {
            Row::Person(person) => people.push(person),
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
        return Err(TableError { issues: errors });
    }
    if people.is_empty() {
        return Err(nobody(&header, &skipped).into());
    }

    let (scale, scale_source) = match (given, known) {
        (Some(scale), _) => (scale, ScaleSource::Given),
        (None, Some(scale)) => (scale, ScaleSource::Questionnaire),
        (None, None) => {
            let scale = if reader.saw_percent_sign() { Scale::PERCENT } else { guess(&people) };
            warnings.extend(doubt(scale, &header, &people));
            (scale, ScaleSource::Guessed)
        }
    };
    let (form, columns) = (header.choice.form, header.choice.columns);
    for person in &mut people {
        for (value, columns) in person.traits.iter_mut().zip(&columns.traits) {
            // Items were reversed one by one, but a score has had to wait for its scale.
            let reversed = form == Form::Scores && columns.iter().any(|column| column.reversed);
            *value = scale.to_percent(if reversed { scale.reverse(*value) } else { *value });
        }
    }
    Ok(Table { scale, scale_source, form, columns, sheet: None, people, skipped, warnings })
}

fn guess(people: &[Person]) -> Scale {
    let holds_everyone = |scale: &Scale| people.iter().flat_map(|person| person.traits).all(|value| scale.holds(value));
    Scale::USUAL.into_iter().find(holds_everyone).unwrap_or(Scale::PERCENT)
}

/// A reason to distrust a guessed scale.
fn doubt(scale: Scale, header: &Header<'_>, people: &[Person]) -> Option<TableIssue> {
    let way_out = "if that is wrong, set the scale (--scale LOW-HIGH)";
    let contradicts = |text: &str| {
        let annotation = text.split(['(', ')', '[', ']']).nth(1);
        annotation.and_then(|text| text.parse().ok()).is_some_and(|stated: Scale| stated != scale)
    };
    if let Some(column) = header.choice.columns.traits.iter().flatten().find(|column| contradicts(&column.header)) {
        let cause = format!("the scale was guessed to be {scale}, though a header says {}", quoted(&column.header));
        return Some(TableIssue::new(cause, way_out).at(&header.record, column.index));
    }
    if people.len() < ENOUGH_TO_GUESS {
        let cause = format!("the scale was guessed to be {scale} from fewer than {ENOUGH_TO_GUESS} people");
        return Some(TableIssue::new(cause, way_out));
    }
    let above_ten = people.iter().flat_map(|person| person.traits).filter(|&value| value > 10.0).count();
    (scale == Scale::PERCENT && above_ten <= people.len()).then(|| {
        let cause = format!("the scale was guessed to be {scale}, but most scores are 10 or less");
        TableIssue::new(cause, "look for a slip, or a code such as 99 for a missing score; or set the scale (--scale)")
    })
}

fn nobody(header: &Header<'_>, skipped: &[Skipped]) -> TableIssue {
    let cause = match skipped.first() {
        Some(Skipped { line, why }) => format!("no row has all five traits (line {line}: {why})"),
        None => "there are no rows below the header".to_owned(),
    };
    TableIssue::new(cause, "add a row for each person, with a number for every trait").at(&header.record, 0)
}
