//! The editor's way in, and the flight recorder.

use std::ffi::c_char;

use crate::game::{Running, with_game};
use crate::pointers::{self, Out};
use crate::{mien_game, mien_status};

/// Lets a Mien editor of the same user, on the same machine, attach to this game. It is listed there as `name`.
///
/// This opens a port on the loopback interface, and writes its token to a file that only the user can read, in their data
/// folder or else in MIEN_GAMES. Leave it out of a game that you ship.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_game_listen(game: *mut mien_game, name: *const c_char) -> mien_status {
    with_game(game, |Running { game, .. }| Ok(game.listen(unsafe { pointers::text(name, "name") }?)?))
}

/// Closes the port, and lets go of any editor.
#[unsafe(no_mangle)]
pub extern "C" fn mien_game_stop_listening(game: *mut mien_game) -> mien_status {
    with_game(game, |Running { game, .. }| {
        game.stop_listening();
        Ok(())
    })
}

/// Gives whether an editor is attached, as of the last frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_game_is_attached(game: *mut mien_game, is_attached: *mut bool) -> mien_status {
    with_game(game, |Running { game, .. }| unsafe { Out::new(is_attached, "is_attached") }?.set(game.is_attached()))
}

/// Lends why an editor has paused the characters, or gives null while they run. A game should then move its own world
/// only by the ticks that mien_game_advance gives, which are those that the editor steps. It must go on calling that with
/// the real frame time, since the editor's messages are handled there.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_game_paused(game: *mut mien_game, reason: *mut *const c_char) -> mien_status {
    with_game(game, |Running { game, texts, .. }| {
        unsafe { Out::new(reason, "reason") }?.set(texts.lend_if_any(game.paused()))
    })
}

/// From now on, the flight recorder keeps at least the last so many seconds, up to an hour. With 0 it keeps none, as at
/// first.
#[unsafe(no_mangle)]
pub extern "C" fn mien_game_keep_flight(game: *mut mien_game, seconds: f64) -> mien_status {
    with_game(game, |Running { game, .. }| Ok(game.keep_flight(seconds)?))
}

/// Writes what is kept as a .mienrec file, which the editor opens without the game. To do so it runs those ticks again,
/// which takes about as long as they took.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_game_save_flight(game: *mut mien_game, path: *const c_char) -> mien_status {
    with_game(game, |Running { game, .. }| Ok(game.save_flight(unsafe { pointers::text(path, "path") }?)?))
}

/// Does the same once, on another thread, when an expression becomes true for any character. It takes the place of any
/// earlier condition.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_game_save_flight_when(
    game: *mut mien_game,
    expression: *const c_char,
    path: *const c_char,
) -> mien_status {
    with_game(game, |Running { game, .. }| {
        let expression = unsafe { pointers::text(expression, "expression") }?;
        Ok(game.save_flight_when(expression, unsafe { pointers::text(path, "path") }?)?)
    })
}

/// Lends the path that a condition has saved, once that is done and only once. At other times it gives null. If the file
/// could not be written, or a stream has stopped, this is the call that fails.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_game_saved_flight(game: *mut mien_game, path: *mut *const c_char) -> mien_status {
    with_game(game, |Running { game, texts, .. }| {
        let (out, saved) = (unsafe { Out::new(path, "path") }?, game.saved_flight().transpose()?);
        out.set(texts.lend_if_any(saved.as_ref().and_then(|path| path.to_str())))
    })
}

/// From now on, writes every tick to a .mienrec file, which opens up to the last 0.2 s even if the game crashes. Restoring
/// a saved game starts it afresh. It is NAME.partial-XXXXXX.mienrec until the stream ends well, and only then replaces
/// an earlier recording at `path`. So the next launch keeps what a crash left.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_game_stream_flight(game: *mut mien_game, path: *const c_char) -> mien_status {
    with_game(game, |Running { game, .. }| Ok(game.stream_flight(unsafe { pointers::text(path, "path") }?)?))
}

/// Ends the stream, as freeing the game does too.
#[unsafe(no_mangle)]
pub extern "C" fn mien_game_stop_streaming_flight(game: *mut mien_game) -> mien_status {
    with_game(game, |Running { game, .. }| Ok(game.stop_streaming_flight()?))
}
