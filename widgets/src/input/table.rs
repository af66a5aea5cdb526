//! Row culling and a keyboard cursor, for tables that are painted by hand.

use std::ops::Range;

use egui::{Key, Response, Ui};

use super::keys;

/// The rows that the clip rectangle shows, of `count` that start at `top`.
pub fn visible(ui: &Ui, top: f32, row_height: f32, count: usize) -> Range<usize> {
    let row_at = |y: f32| (y - top) / row_height;
    row_at(ui.clip_rect().top()) as usize..(row_at(ui.clip_rect().bottom()).ceil() as usize).min(count)
}

/// The cell selected with the keyboard.
#[derive(Clone, Copy, Debug, Default)]
pub struct CellCursor {
    pub row: usize,
    pub column: usize,
    pub has_moved: bool,
}

impl CellCursor {
    /// Moves the cursor by the arrow keys, while the table has the focus.
    pub fn follow(ui: &Ui, table: &Response, rows: usize, columns: usize) -> Option<Self> {
        if !keys::hold_focus(table, keys::ARROWS) {
            return None;
        }
        let down = keys::take_steps(ui, Key::ArrowUp, Key::ArrowDown);
        let right = keys::take_steps(ui, Key::ArrowLeft, Key::ArrowRight);
        let last: Self = ui.data(|data| data.get_temp(table.id)).unwrap_or_default();
        let cursor = Self {
            row: last.row.saturating_add_signed(down).min(rows.checked_sub(1)?),
            column: last.column.saturating_add_signed(right).min(columns.checked_sub(1)?),
            has_moved: down != 0 || right != 0,
        };
        ui.data_mut(|data| data.insert_temp(table.id, cursor));
        Some(cursor)
    }
}
