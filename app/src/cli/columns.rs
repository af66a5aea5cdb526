//! Aligned tables for a terminal, in any script.

use mien_base::percent::{self, Precision};
use mien_program::defs::expr::shown;
use unicode_width::UnicodeWidthStr;

use super::escape::printable;

/// A wider cell overflows its column, so that it does not widen every row.
const WIDEST_COLUMN: usize = 48;

/// A blank line, the header and the rows; nothing without rows. Columns after the first `text_columns` align right.
pub fn table<const N: usize>(
    header: [&str; N],
    text_columns: usize,
    rows: impl IntoIterator<Item = [String; N]>,
) -> Vec<String> {
    let rows: Vec<_> =
        [header.map(str::to_owned)].into_iter().chain(rows).map(|row| row.map(|cell| printable(&cell))).collect();
    if rows.len() == 1 {
        return Vec::new();
    }
    let widths: [usize; N] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].width()).fold(0, usize::max).min(WIDEST_COLUMN));
    let line = |row: &[String; N]| {
        let cells = row.iter().zip(widths).enumerate().map(|(column, (cell, width))| {
            let padding = " ".repeat(width.saturating_sub(cell.width()));
            if column < text_columns { format!("{cell}{padding}") } else { format!("{padding}{cell}") }
        });
        cells.collect::<Vec<_>>().join("  ").trim_end().to_owned()
    };
    [String::new()].into_iter().chain(rows.iter().map(line)).collect()
}

pub fn percent(chance: f64) -> String {
    percent::percent(chance, Precision::Decimals(2))
}

/// To six decimals, without zeros at the end.
pub fn decimal(value: f64) -> String {
    if value.abs() >= 1e9 { format!("{value:.6e}") } else { shown(value, 6) }
}

pub fn interval(bounds: [f64; 2]) -> String {
    percent::percent_interval(bounds, 1)
}
