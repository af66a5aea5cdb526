//! Finds the table in an xlsx workbook.

use std::fmt::{Display, Write};
use std::io::Cursor;

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};

use super::issue::quoted;
use super::record::Separator;
use super::{Scale, Table, TableError, TableIssue, header, people};
use crate::limits;

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

/// Reads the first sheet that holds a table, hidden sheets coming last.
pub(super) fn read(bytes: &[u8], scale: Option<Scale>) -> Result<Table, TableError> {
    if unpacked_size(bytes) > limits::FILE_BYTES {
        return Err(TableIssue::too_many_bytes("unpacked, the workbook is").into());
    }
    let mut workbook = Workbook::new(Cursor::new(bytes)).map_err(unreadable)?;
    let mut sheets = workbook.sheets_metadata().to_vec();
    sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet);
    sheets.sort_by_key(|sheet| sheet.visible != SheetVisible::Visible);

    let mut found: Option<Table> = None;
    let mut issues = Vec::new();
    let mut room = limits::FILE_BYTES as usize;
    for sheet in sheets {
        let in_sheet = |error: TableError| {
            let place = format!("in sheet {}", quoted(&sheet.name));
            error
                .issues
                .into_iter()
                .map(move |issue| TableIssue { cause: format!("{place}, {}", issue.cause), ..issue })
        };
        let text = sheet_text(&mut workbook, &sheet.name, room)?;
        room = room.saturating_sub(text.len());
        match (header::find(&text, &[Separator::Sheet]), &mut found) {
            (Ok(header), None) => {
                let table =
                    people::read(header, scale).map_err(|error| TableError { issues: in_sheet(error).collect() })?;
                found = Some(Table { sheet: Some(sheet.name), ..table });
            }
            (Ok(_), Some(table)) => {
                let cause = format!("sheet {} holds a table too, which was not read", quoted(&sheet.name));
                table.warnings.push(TableIssue::new(cause, "to read that one, make it the first sheet"));
            }
            (Err(error), _) => issues.extend(in_sheet(error)),
        }
    }
    found.ok_or_else(|| if issues.is_empty() { unreadable("it has no sheets").into() } else { TableError { issues } })
}

/// A sheet as one line for each row, with tabs between the cells.
///
/// Cells are streamed, because a grid large enough to hold one far-away cell would exhaust memory.
fn sheet_text(workbook: &mut Workbook<'_>, name: &str, room: usize) -> Result<String, TableIssue> {
    let mut cells = workbook.worksheet_cells_reader(name).map_err(unreadable)?;
    let mut text = String::new();
    let (mut row, mut column) = (0, 0);
    while let Some(cell) = cells.next_cell().map_err(unreadable)? {
        if *cell.get_value() == DataRef::Empty {
            continue;
        }
        let (cell_row, cell_column) = cell.get_position();
        if (cell_row, cell_column) < (row, column) {
            return Err(unreadable("its cells are out of order"));
        }
        let tabs = cell_column - if cell_row == row { column } else { 0 };
        text.push_str(&"\n".repeat((cell_row - row) as usize));
        text.push_str(&"\t".repeat(tabs as usize));
        (row, column) = (cell_row, cell_column);
        write_cell(&mut text, cell.get_value()).map_err(unreadable)?;
        if text.len() > room {
            return Err(TableIssue::too_many_bytes("written out, the workbook is"));
        }
    }
    Ok(text)
}

fn write_cell(text: &mut String, value: &DataRef<'_>) -> std::fmt::Result {
    let on_one_line = |content: &str| content.replace(['\t', '\n', '\r'], " ");
    match value {
        DataRef::Int(number) => write!(text, "{number}"),
        DataRef::Float(number) => write!(text, "{number}"),
        DataRef::Bool(truth) => write!(text, "{truth}"),
        DataRef::Error(error) => write!(text, "{error}"),
        DataRef::SharedString(content) => text.write_str(&on_one_line(content)),
        DataRef::String(content) => text.write_str(&on_one_line(content)),
        // A spreadsheet may have turned the score 3.5 into 3 May, and its day number must not pass for a score.
        DataRef::DateTime(_) | DataRef::DateTimeIso(_) | DataRef::DurationIso(_) => text.write_str("(a date)"),
        DataRef::Empty => Ok(()),
    }
}

/// The total size that the entries of a zip directory declare. The unpacker refuses to go beyond those sizes.
fn unpacked_size(bytes: &[u8]) -> u64 {
    let entries = bytes.windows(4).enumerate().filter(|(_, signature)| signature == b"PK\x01\x02");
    entries.filter_map(|(start, _)| declared_size(&bytes[start..])).fold(0, u64::saturating_add)
}

fn declared_size(entry: &[u8]) -> Option<u64> {
    const STORED: u64 = 0;
    const DEFLATED: u64 = 8;
    const ZIP64_FIELD: u64 = 1;
    let read = |at: u64, length: usize| {
        let bytes = entry.get(usize::try_from(at).ok()?..)?.get(..length)?;
        Some(bytes.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte)))
    };
    // Packed data can hold the signature by chance, but hardly with a known method after it.
    read(10, 2).filter(|method| [STORED, DEFLATED].contains(method))?;
    let size = read(24, 4)?;
    let mut field = 46 + read(28, 2)?;
    let fields_end = field + read(30, 2)?;
    while size == u64::from(u32::MAX) && field < fields_end {
        if read(field, 2)? == ZIP64_FIELD {
            return read(field + 4, 8);
        }
        field += 4 + read(field + 2, 2)?;
    }
    Some(size)
}

fn unreadable(cause: impl Display) -> TableIssue {
    TableIssue::new(format!("this is not a readable xlsx workbook: {cause}"), "save it again as .xlsx, or as CSV")
}
