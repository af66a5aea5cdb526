//! Turns the sheets of an xlsx workbook into tab-separated text, so that one reader serves every format.

use std::fmt::{Display, Write};
use std::io::Cursor;

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};
use mien_base::limits;
use zip::ZipArchive;
use zip::result::ZipResult;

use super::issue::TableIssue;

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

/// The name and text of each sheet, hidden ones last. There is at least one.
pub(super) fn sheets(bytes: &[u8]) -> Result<Vec<(String, String)>, TableIssue> {
    if unpacked_size(bytes).map_err(unreadable)? > limits::FILE_BYTES {
        return Err(TableIssue::too_many_bytes("unpacked, the workbook is"));
    }
    let mut workbook = Workbook::new(Cursor::new(bytes)).map_err(unreadable)?;
    let mut sheets = workbook.sheets_metadata().to_vec();
    sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet);
    sheets.sort_by_key(|sheet| sheet.visible != SheetVisible::Visible);
    if sheets.is_empty() {
        return Err(unreadable("it has no sheets"));
    }
    let mut room = limits::FILE_BYTES as usize;
    let with_text = sheets.into_iter().map(|sheet| {
        let text = sheet_text(&mut workbook, &sheet.name, room)?;
        room = room.saturating_sub(text.len());
        Ok((sheet.name, text))
    });
    with_text.collect()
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
fn unpacked_size(bytes: &[u8]) -> ZipResult<u64> {
    // `decompressed_size` has no answer for an archive that was written as a stream, as LibreOffice's are.
    let mut archive = ZipArchive::new(Cursor::new(bytes))?;
    (0..archive.len()).try_fold(0, |total: u64, index| Ok(total.saturating_add(archive.by_index_raw(index)?.size())))
}

fn unreadable(cause: impl Display) -> TableIssue {
    TableIssue::new(format!("this is not a readable xlsx workbook: {cause}"), "save it again as .xlsx, or as CSV")
}
