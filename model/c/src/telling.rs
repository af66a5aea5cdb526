//! What a game tells its characters.

use std::ffi::c_char;

use mien_model::host::{Detail, Placement};

use crate::game::{Running, who, who_if_any, with_game};
use crate::status::Fault;
use crate::{mien_character, mien_game, mien_status, pointers};

/// Reduced among more than 100 characters, for those who are over 20 m from a user who has been placed.
pub const MIEN_DETAIL_AUTOMATIC: i32 = 0;
/// Body language is worked out in every tick.
pub const MIEN_DETAIL_FULL: i32 = 1;
/// Twice a second in a conversation, and otherwise every two seconds. Poses still move smoothly.
pub const MIEN_DETAIL_REDUCED: i32 = 2;

/// Where someone is, as mien_game_place takes it.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct mien_placement {
    pub character: mien_character,
    /// Metres east and south.
    pub position_m: [f64; 2],
    pub facing_deg: f64,
}

/// Says where someone is, to the millimetre and within 2,000 km of the origin, and which way they face.
#[unsafe(no_mangle)]
pub extern "C" fn mien_game_place(
    game: *mut mien_game,
    character: mien_character,
    east_m: f64,
    south_m: f64,
    facing_deg: f64,
) -> mien_status {
    with_game(game, |Running { game, .. }| Ok(game.place(who(character), [east_m, south_m], facing_deg)?))
}

/// Places many at once. If one is refused, nobody moves.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_game_place_all(
    game: *mut mien_game,
    placements: *const mien_placement,
    size: usize,
    count: usize,
) -> mien_status {
    with_game(game, |Running { game, .. }| {
        let placements = unsafe { pointers::structs(placements, size, count, "placements") }?;
        let placements = placements.map(|it| Placement::new(who(it.character), it.position_m, it.facing_deg));
        Ok(game.place_all(&placements.collect::<Vec<_>>())?)
    })
}

/// Says whether someone is sitting.
#[unsafe(no_mangle)]
pub extern "C" fn mien_game_set_seated(
    game: *mut mien_game,
    character: mien_character,
    is_seated: bool,
) -> mien_status {
    with_game(game, |Running { game, .. }| Ok(game.set_seated(who(character), is_seated)?))
}

/// Says how often someone's body language is worked out, as for a character whom the camera is close to. `detail` is one
/// of the MIEN_DETAIL_ values. It can change a run, like any other input.
#[unsafe(no_mangle)]
pub extern "C" fn mien_game_set_detail(game: *mut mien_game, character: mien_character, detail: i32) -> mien_status {
    with_game(game, |Running { game, .. }| {
        let detail = match detail {
            MIEN_DETAIL_AUTOMATIC => Detail::Automatic,
            MIEN_DETAIL_FULL => Detail::Full,
            MIEN_DETAIL_REDUCED => Detail::Reduced,
            other => {
                let message = format!("There is no detail {other}. Give one of the MIEN_DETAIL_ values.");
                return Err(Fault::new(mien_status::MIEN_ERROR_INVALID, message));
            }
        };
        Ok(game.set_detail(who(character), detail)?)
    })
}

/// Has someone check their conditions and timers, and work out their body language, only every so many seconds, up to 10.
/// Events, sightings and the end of a step still wake them at once. With 0, as at first, they wake whenever something is
/// due. It takes the place of their detail.
#[unsafe(no_mangle)]
pub extern "C" fn mien_game_set_thought_interval(
    game: *mut mien_game,
    character: mien_character,
    seconds: f64,
) -> mien_status {
    with_game(game, |Running { game, .. }| Ok(game.set_thought_interval(who(character), seconds)?))
}

/// Says which of the project's places someone is in, beside the scenario's zones. With a count of 0, `places` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_game_set_places(
    game: *mut mien_game,
    character: mien_character,
    places: *const *const c_char,
    count: usize,
) -> mien_status {
    with_game(game, |Running { game, .. }| {
        Ok(game.set_places(who(character), &unsafe { pointers::texts(places, count, "places") }?)?)
    })
}

/// Sends the event `touched`, which only its target notices.
#[unsafe(no_mangle)]
pub extern "C" fn mien_game_touch(game: *mut mien_game, actor: mien_character, target: mien_character) -> mien_status {
    with_game(game, |Running { game, .. }| Ok(game.touch(who(actor), who(target))?))
}

/// An event reaches its target, and all who perceive its actor. Either may be MIEN_NOBODY, and with no actor it reaches
/// everyone. An ordinary `strength` is 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_game_send_event(
    game: *mut mien_game,
    event: *const c_char,
    actor: mien_character,
    target: mien_character,
    strength: f64,
) -> mien_status {
    with_game(game, |Running { game, .. }| {
        let event = unsafe { pointers::text(event, "event") }?;
        Ok(game.send_event(event, who_if_any(actor), who_if_any(target), strength)?)
    })
}

/// Sets a fact of one character or, with MIEN_NOBODY, of the world. True is 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_game_set_fact(
    game: *mut mien_game,
    character: mien_character,
    fact: *const c_char,
    value: f64,
) -> mien_status {
    with_game(game, |Running { game, .. }| {
        Ok(game.set_fact(who_if_any(character), unsafe { pointers::text(fact, "fact") }?, value)?)
    })
}

/// Sets a trait, by either of its poles, from 0 to 100.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_game_set_trait(
    game: *mut mien_game,
    character: mien_character,
    pole: *const c_char,
    value: f64,
) -> mien_status {
    with_game(game, |Running { game, .. }| {
        Ok(game.set_trait(who(character), unsafe { pointers::text(pole, "pole") }?, value)?)
    })
}

/// Puts a profile on someone's stack. A temporary one leaves by itself.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_game_load_profile(
    game: *mut mien_game,
    character: mien_character,
    profile: *const c_char,
) -> mien_status {
    with_game(game, |Running { game, .. }| {
        Ok(game.load_profile(who(character), unsafe { pointers::text(profile, "profile") }?)?)
    })
}

/// Takes a profile off someone's stack.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_game_unload_profile(
    game: *mut mien_game,
    character: mien_character,
    profile: *const c_char,
) -> mien_status {
    with_game(game, |Running { game, .. }| {
        Ok(game.unload_profile(who(character), unsafe { pointers::text(profile, "profile") }?)?)
    })
}

/// The user speaks, to someone or, with MIEN_NOBODY, to whoever is nearest. Emoticons in the text load their profiles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_game_say(game: *mut mien_game, text: *const c_char, to: mien_character) -> mien_status {
    with_game(game, |Running { game, .. }| Ok(game.say(unsafe { pointers::text(text, "text") }?, who_if_any(to))?))
}

/// The user picks one of the choices that someone is asking about, counted from 0.
#[unsafe(no_mangle)]
pub extern "C" fn mien_game_answer(game: *mut mien_game, character: mien_character, choice: usize) -> mien_status {
    with_game(game, |Running { game, .. }| Ok(game.answer(who(character), choice)?))
}
