//! Expressions that a game evaluates for its characters.

use std::ffi::c_char;

use mien_model::host::Expression;

use crate::game::{Running, who, with_game};
use crate::handles::{HandleTable, Held};
use crate::pointers::{self, Out};
use crate::status::guarded;
use crate::{mien_character, mien_game, mien_status};

/// An expression that has been compiled once. After a reload it compiles itself again.
pub struct mien_expression(());

static EXPRESSIONS: HandleTable<Expression> = HandleTable::new();

impl Held for Expression {
    const WORD: &str = "expression";
}

/// Works out an expression for someone, as a watch does: `joy`, `liking(user)`, `at(haggle, agreed)`. True is 1. Before
/// their first tick it is 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_game_value(
    game: *mut mien_game,
    character: mien_character,
    expression: *const c_char,
    value: *mut f64,
) -> mien_status {
    with_game(game, |Running { game, .. }| {
        let expression = unsafe { pointers::text(expression, "expression") }?;
        unsafe { Out::new(value, "value") }?.set(game.value(who(character), expression)?)
    })
}

/// Checks an expression once, for one that is evaluated often. It serves for every character, and outlives the game.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_game_compile(
    game: *mut mien_game,
    expression: *const c_char,
    compiled: *mut *mut mien_expression,
) -> mien_status {
    with_game(game, |Running { game, .. }| {
        let out = unsafe { Out::new(compiled, "compiled") }?;
        out.set(EXPRESSIONS.insert(game.compile(unsafe { pointers::text(expression, "expression") }?)?)?)
    })
}

/// Gives the same as mien_game_value, without reading the text again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_game_evaluate(
    game: *mut mien_game,
    character: mien_character,
    expression: *const mien_expression,
    value: *mut f64,
) -> mien_status {
    with_game(game, |Running { game, .. }| {
        let out = unsafe { Out::new(value, "value") }?;
        EXPRESSIONS.with(expression, |expression| out.set(game.evaluate(who(character), expression)?))
    })
}

/// `expression` may be null.
#[unsafe(no_mangle)]
pub extern "C" fn mien_expression_free(expression: *mut mien_expression) -> mien_status {
    guarded(|| EXPRESSIONS.free(expression))
}
