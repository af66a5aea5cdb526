//! Saved games.

use crate::game::{Running, with_game};
use crate::pointers::{self, Out};
use crate::{mien_game, mien_status};

/// Lends all that the characters remember, to put in a saved game. Later versions of Mien can restore it. Saving again
/// ends the life of these bytes, as advancing does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_game_save(
    game: *mut mien_game,
    bytes: *mut *const u8,
    length: *mut usize,
) -> mien_status {
    with_game(game, |Running { game, saved, .. }| {
        let (bytes, length) = (unsafe { Out::new(bytes, "bytes") }?, unsafe { Out::new(length, "length") }?);
        *saved = game.save();
        bytes.set(saved.as_ptr())?;
        length.set(saved.len())
    })
}

/// Goes on from a saved game, exactly as that would have. Its characters, seed and scenario take the place of these. A
/// mien_character stays good if someone of its name was saved; find the others by name.
///
/// The project may have changed since. What it no longer has is forgotten, and a goal whose state is gone starts again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_game_restore(game: *mut mien_game, bytes: *const u8, length: usize) -> mien_status {
    with_game(game, |Running { game, .. }| Ok(game.restore(unsafe { pointers::slice(bytes, length, "bytes") }?)?))
}
