//! How a game ends a step, and the actions of its own.

use std::ffi::c_char;
use std::ptr::null;

use mien_model::host::{Argument, Step, StepId};

use crate::game::{Running, who, with_game};
use crate::pointers::{self, Out, OutList};
use crate::{mien_character, mien_game, mien_status};

/// A value that a step gives to one of the game's actions.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct mien_argument {
    pub name: *const c_char,
    /// Null if it is a number.
    pub text: *const c_char,
    /// True is 1. It is 0 for a text.
    pub number: f64,
}

/// Lists every argument of the game's action that someone is to do, in the contract's order. Other steps have none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_game_arguments(
    game: *mut mien_game,
    character: mien_character,
    arguments: *mut mien_argument,
    size: usize,
    capacity: usize,
    count: *mut usize,
) -> mien_status {
    with_game(game, |Running { game, texts, .. }| {
        let (list, step) =
            (unsafe { OutList::new(arguments, size, capacity, "arguments") }?, game.step(who(character))?);
        let arguments = step.iter().flat_map(Step::arguments).map(|(name, value)| mien_argument {
            name: texts.lend(name),
            text: if let Argument::Text(text) = value { texts.lend(text) } else { null() },
            number: if let Argument::Number(number) = value { number } else { 0.0 },
        });
        unsafe { Out::new(count, "count") }?.set(list.fill(arguments)?)
    })
}

/// Reports that a step is done. If the character has gone on to another, it does nothing. An action with several results
/// needs mien_game_finish_with.
#[unsafe(no_mangle)]
pub extern "C" fn mien_game_finish(game: *mut mien_game, character: mien_character, step_id: u64) -> mien_status {
    with_game(game, |Running { game, .. }| Ok(game.finish(who(character), StepId::from_bits(step_id))?))
}

/// Reports that one of the game's actions is done, with one of the results that the contract gives it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_game_finish_with(
    game: *mut mien_game,
    character: mien_character,
    step_id: u64,
    result: *const c_char,
) -> mien_status {
    with_game(game, |Running { game, .. }| {
        Ok(game.finish_with(who(character), StepId::from_bits(step_id), unsafe { pointers::text(result, "result") }?)?)
    })
}

/// Reports that a step cannot be done. The character notices the event `failed`, and gives up its goal unless its machine
/// catches that.
#[unsafe(no_mangle)]
pub extern "C" fn mien_game_fail(game: *mut mien_game, character: mien_character, step_id: u64) -> mien_status {
    with_game(game, |Running { game, .. }| Ok(game.fail(who(character), StepId::from_bits(step_id))?))
}

/// Fails one of the game's actions, with a result that says why.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_game_fail_with(
    game: *mut mien_game,
    character: mien_character,
    step_id: u64,
    result: *const c_char,
) -> mien_status {
    with_game(game, |Running { game, .. }| {
        Ok(game.fail_with(who(character), StepId::from_bits(step_id), unsafe { pointers::text(result, "result") }?)?)
    })
}

/// Leaves an action to its stand-in: it ends by itself when the step's seconds are up, with a result that is drawn.
#[unsafe(no_mangle)]
pub extern "C" fn mien_game_use_stand_in(game: *mut mien_game, character: mien_character, step_id: u64) -> mien_status {
    with_game(game, |Running { game, .. }| Ok(game.use_stand_in(who(character), StepId::from_bits(step_id))?))
}
