//! Direct control, for cutscenes and scripts.

use std::ffi::c_char;

use mien_model::host::{Spot, Target};

use crate::game::{Running, who, who_if_any, with_game};
use crate::pointers::{self, Out};
use crate::status::Fault;
use crate::{mien_character, mien_game, mien_status};

/// Whom or what a behaviour or a goal is toward. Start from zeros, and set one of the four at most.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct mien_target {
    /// Another character, the user, or MIEN_NOBODY.
    pub character: mien_character,
    /// The name or tag of a place, or null.
    pub place: *const c_char,
    /// The name of a group, or null.
    pub group: *const c_char,
    /// Whether it is a point on the ground, and that point's metres east and south.
    pub has_spot: bool,
    pub spot_m: [f64; 2],
}

/// Has someone do one of the project's behaviours now, whatever they were doing. When it ends they decide for themselves
/// again, and an interrupted goal goes on where it was. `target` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_game_perform(
    game: *mut mien_game,
    character: mien_character,
    behaviour: *const c_char,
    target: *const mien_target,
    size: usize,
) -> mien_status {
    with_game(game, |Running { game, .. }| {
        let behaviour = unsafe { pointers::text(behaviour, "behaviour") }?;
        Ok(game.perform(who(character), behaviour, unsafe { target_of(target, size) }?)?)
    })
}

/// Gives someone a goal, whatever its `repeat` and their limit of goals. It is then weighed against their others. `target`
/// may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_game_take_goal(
    game: *mut mien_game,
    character: mien_character,
    goal: *const c_char,
    target: *const mien_target,
    size: usize,
) -> mien_status {
    with_game(game, |Running { game, .. }| {
        let goal = unsafe { pointers::text(goal, "goal") }?;
        Ok(game.take_goal(who(character), goal, unsafe { target_of(target, size) }?)?)
    })
}

/// Ends every run of a goal that someone has. A standing goal is taken up again after a second.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_game_drop_goal(
    game: *mut mien_game,
    character: mien_character,
    goal: *const c_char,
) -> mien_status {
    with_game(
        game,
        |Running { game, .. }| Ok(game.drop_goal(who(character), unsafe { pointers::text(goal, "goal") }?)?),
    )
}

/// Stops someone from deciding. They stand, or do what you have them perform. Their rules and body language go on, and
/// their goals keep what happens for later.
#[unsafe(no_mangle)]
pub extern "C" fn mien_game_suspend(game: *mut mien_game, character: mien_character) -> mien_status {
    with_game(game, |Running { game, .. }| Ok(game.suspend(who(character))?))
}

/// Lets someone decide again. An interrupted goal goes on where it was.
#[unsafe(no_mangle)]
pub extern "C" fn mien_game_resume(game: *mut mien_game, character: mien_character) -> mien_status {
    with_game(game, |Running { game, .. }| Ok(game.resume(who(character))?))
}

/// Gives whether someone has been suspended, and not resumed since.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_game_is_suspended(
    game: *mut mien_game,
    character: mien_character,
    is_suspended: *mut bool,
) -> mien_status {
    with_game(game, |Running { game, .. }| {
        unsafe { Out::new(is_suspended, "is_suspended") }?.set(game.is_suspended(who(character))?)
    })
}

/// Sets an attitude `toward` someone or, with MIEN_NOBODY, a mood: by either of its poles, from -10 to 10. It then fades as
/// usual.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_game_set_feeling(
    game: *mut mien_game,
    character: mien_character,
    pole: *const c_char,
    toward: mien_character,
    value: f64,
) -> mien_status {
    with_game(game, |Running { game, .. }| {
        Ok(game.set_feeling(who(character), unsafe { pointers::text(pole, "pole") }?, who_if_any(toward), value)?)
    })
}

/// Sets a fact that someone keeps about another. True is 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_game_set_pair_fact(
    game: *mut mien_game,
    character: mien_character,
    other: mien_character,
    fact: *const c_char,
    value: f64,
) -> mien_status {
    with_game(game, |Running { game, .. }| {
        Ok(game.set_pair_fact(who(character), who(other), unsafe { pointers::text(fact, "fact") }?, value)?)
    })
}

unsafe fn target_of<'a>(target: *const mien_target, size: usize) -> Result<Option<Target<'a>>, Fault> {
    let Some(target) = unsafe { pointers::structs(target, size, usize::from(!target.is_null()), "target") }?.next()
    else {
        return Ok(None);
    };
    let given = [
        who_if_any(target.character).map(Target::Character),
        unsafe { pointers::text_if_any(target.place, "place") }?.map(Target::Place),
        unsafe { pointers::text_if_any(target.group, "group") }?.map(Target::Group),
        target.has_spot.then(|| Spot::new(target.spot_m)).transpose()?.map(Target::Spot),
    ];
    let mut given = given.into_iter().flatten();
    match (given.next(), given.next()) {
        (only, None) => Ok(only),
        _ => {
            Err(Fault::invalid("`target` is more than one of a character, a place, a group and a spot. Set just one."))
        }
    }
}
