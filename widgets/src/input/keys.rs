//! Keyboard helpers.

use egui::{Context, EventFilter, Key, Modifiers, Response, Ui};

pub const HORIZONTAL_ARROWS: EventFilter =
    EventFilter { horizontal_arrows: true, vertical_arrows: false, escape: false, tab: false };
pub const ARROWS: EventFilter = EventFilter { vertical_arrows: true, ..HORIZONTAL_ARROWS };
pub const ARROWS_AND_ESCAPE: EventFilter = EventFilter { escape: true, ..ARROWS };

/// Returns whether the widget has the focus, and if so stops `keys` from moving the focus away.
pub fn hold_focus(response: &Response, keys: EventFilter) -> bool {
    let has_focus = response.has_focus();
    if has_focus {
        response.ctx.memory_mut(|memory| memory.set_focus_lock_filter(response.id, keys));
    }
    has_focus
}

/// Whether the key was pressed. If so, no other widget sees it.
pub fn take(ctx: &Context, key: Key) -> bool {
    ctx.input_mut(|input| input.consume_key(Modifiers::NONE, key))
}

/// Consumes the presses of two opposite keys, and returns the count of `up` minus the count of `down`.
pub fn take_steps(ui: &Ui, down: Key, up: Key) -> isize {
    let count = |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)) as isize;
    count(up) - count(down)
}

/// Like [`take_steps`], times ten while Shift is held.
pub fn take_scaled_steps(ui: &Ui, down: Key, up: Key) -> f64 {
    let stride = if ui.input(|input| input.modifiers.shift) { 10.0 } else { 1.0 };
    take_steps(ui, down, up) as f64 * stride
}

/// The item after the current one, wrapping round. With no current item, the first in that direction.
pub fn next_in<T: Copy>(mut all: Vec<T>, is_backward: bool, is_current: impl Fn(T) -> bool) -> Option<T> {
    if is_backward {
        all.reverse();
    }
    let current = all.iter().position(|&one| is_current(one));
    current.and_then(|index| all.get(index + 1)).or(all.first()).copied()
}
