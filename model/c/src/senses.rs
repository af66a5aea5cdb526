//! The game's own say in who perceives whom.

use std::ffi::{c_char, c_void};

use mien_model::host::{Percept, Wall};

use crate::filters::{Filter, mien_sense_filter, mien_spot_filter};
use crate::game::{Running, who, who_if_any, with_game};
use crate::status::Fault;
use crate::{mien_character, mien_game, mien_status, pointers};

/// Someone whom a character perceives, as the game has worked it out.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct mien_percept {
    pub other: mien_character,
    /// "view", "attention", or one that the project declares. Whoever has attention is in view too.
    pub sense: *const c_char,
    /// From 0 to 1. It is the `strength` of the `entered_` event, and expressions read the greatest as `clarity`.
    pub strength: f64,
    /// How far they are above the observer. Expressions read it as `elevation`.
    pub height_m: f64,
}

/// One of a game's walls, as seen from above. Each end is in metres east and south.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct mien_wall {
    pub from_m: [f64; 2],
    pub to_m: [f64; 2],
}

/// Lets the game refuse sightings, as for its own walls or darkness. Whenever a character looks round, which is at
/// least every 0.2 s, `filter` is asked about every sense that has someone within its reach and angle. Whoever is not in
/// view has no attention either. `context` is yours, may be null, and is only handed to the filter. A null filter lets
/// every sighting stand again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_game_set_sense_filter(
    game: *mut mien_game,
    filter: mien_sense_filter,
    context: *mut c_void,
) -> mien_status {
    with_game(game, |Running { filters, .. }| {
        filters.people = filter.map(|function| Filter { function, context });
        Ok(())
    })
}

/// The same for spots. `filter` is asked when an event happens at a spot, and at each look round for a thing that has yet
/// to be noticed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_game_set_spot_filter(
    game: *mut mien_game,
    filter: mien_spot_filter,
    context: *mut c_void,
) -> mien_status {
    with_game(game, |Running { filters, .. }| {
        filters.spots = filter.map(|function| Filter { function, context });
        Ok(())
    })
}

/// Says whom someone perceives, in place of their cones, until the next such call. There can be 1,000 percepts. Things, and
/// events at a spot, still go by the cones unless the event has them as its target.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_game_set_percepts(
    game: *mut mien_game,
    observer: mien_character,
    percepts: *const mien_percept,
    size: usize,
    count: usize,
) -> mien_status {
    with_game(game, |Running { game, .. }| {
        let percepts = unsafe { pointers::structs(percepts, size, count, "percepts") }?.map(|it| {
            let percept = Percept::new(who(it.other), unsafe { pointers::text(it.sense, "sense") }?);
            Ok(percept.with_strength(it.strength).with_height(it.height_m))
        });
        Ok(game.set_percepts(who(observer), &percepts.collect::<Result<Vec<_>, Fault>>()?)?)
    })
}

/// Gives someone their cones back.
#[unsafe(no_mangle)]
pub extern "C" fn mien_game_clear_percepts(game: *mut mien_game, observer: mien_character) -> mien_status {
    with_game(game, |Running { game, .. }| Ok(game.clear_percepts(who(observer))?))
}

/// Sends an event that happens at a spot and has no actor, such as a noise. It reaches all whose senses cover the spot, and
/// its `target` if it is tied to no sense or you give their percepts. The target may be MIEN_NOBODY.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_game_send_event_at(
    game: *mut mien_game,
    event: *const c_char,
    east_m: f64,
    south_m: f64,
    target: mien_character,
    strength: f64,
) -> mien_status {
    with_game(game, |Running { game, .. }| {
        let event = unsafe { pointers::text(event, "event") }?;
        Ok(game.send_event_at(event, [east_m, south_m], who_if_any(target), strength)?)
    })
}

/// Puts a thing at a spot, such as a body or an open door. Each character who comes to perceive the spot, by the event's
/// sense or else by view, notices `event` there once. A thing that is moved is noticed again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_game_place_thing(
    game: *mut mien_game,
    name: *const c_char,
    event: *const c_char,
    east_m: f64,
    south_m: f64,
) -> mien_status {
    with_game(game, |Running { game, .. }| {
        let (name, event) = (unsafe { pointers::text(name, "name") }?, unsafe { pointers::text(event, "event") }?);
        Ok(game.place_thing(name, event, [east_m, south_m])?)
    })
}

/// Takes a thing away, if there is one of this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_game_remove_thing(game: *mut mien_game, name: *const c_char) -> mien_status {
    with_game(game, |Running { game, .. }| Ok(game.remove_thing(unsafe { pointers::text(name, "name") }?)?))
}

/// Gives the walls that an attached editor and a recording draw, up to 100,000. They block nothing, and are left out of a
/// saved game.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_game_show_walls(
    game: *mut mien_game,
    walls: *const mien_wall,
    size: usize,
    count: usize,
) -> mien_status {
    with_game(game, |Running { game, .. }| {
        let walls = unsafe { pointers::structs(walls, size, count, "walls") }?;
        Ok(game.show_walls(&walls.map(|wall| Wall::new(wall.from_m, wall.to_m)).collect::<Vec<_>>())?)
    })
}
