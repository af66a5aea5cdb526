//! Saved games.

use std::ffi::c_char;

use crate::game::{Running, who, with_game};
use crate::pointers::{self, Out, OutList};
use crate::{mien_character, mien_game, mien_status};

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
/// The project may have changed since. The renames that it lists are followed. What it no longer has is dropped, a goal
/// whose state is gone starts again, and mien_game_losses says so. A game with someone whose character file is gone is
/// refused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_game_restore(game: *mut mien_game, bytes: *const u8, length: usize) -> mien_status {
    with_game(game, |Running { game, .. }| Ok(game.restore(unsafe { pointers::slice(bytes, length, "bytes") }?)?))
}

/// Lends all that one character is and remembers, and all that the others remember of them. Save them just before you
/// remove them. Later versions of Mien can restore it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_game_save_character(
    game: *mut mien_game,
    character: mien_character,
    bytes: *mut *const u8,
    length: *mut usize,
) -> mien_status {
    with_game(game, |Running { game, saved_characters, .. }| {
        let (bytes, length) = (unsafe { Out::new(bytes, "bytes") }?, unsafe { Out::new(length, "length") }?);
        let saved = game.save_character(who(character))?;
        bytes.set(saved.as_ptr())?;
        length.set(saved.len())?;
        saved_characters.push(saved);
        Ok(())
    })
}

/// Brings back a saved character, whose name must be free, to this game or another. Their feelings have faded and their
/// timers have run for the time that they were away. What they and another remember of each other comes back once both
/// are there.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_game_restore_character(
    game: *mut mien_game,
    bytes: *const u8,
    length: usize,
    restored: *mut mien_character,
) -> mien_status {
    with_game(game, |Running { game, .. }| {
        let (out, saved) =
            (unsafe { Out::new(restored, "restored") }?, unsafe { pointers::slice(bytes, length, "bytes") }?);
        out.set(game.restore_character(saved)?.to_bits())
    })
}

/// Lists what the last restore of the game or of a character could not carry over, each as a sentence.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_game_losses(
    game: *mut mien_game,
    losses: *mut *const c_char,
    capacity: usize,
    count: *mut usize,
) -> mien_status {
    with_game(game, |Running { game, texts, .. }| {
        let (list, count) =
            (unsafe { OutList::plain(losses, capacity, "losses") }?, unsafe { Out::new(count, "count") }?);
        count.set(texts.lend_all(game.losses().iter().map(String::as_str), list)?)
    })
}
