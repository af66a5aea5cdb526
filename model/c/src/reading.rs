//! What a game reads of its characters. No struct ends in padding, where a later field would be left unwritten.

use std::ffi::c_char;
use std::ptr::null;

use mien_action::*;
use mien_model::host::{Action, Bearing, Game, Spot, Step, Target};

use crate::game::{Running, number_of, who, with_game};
use crate::pointers::{self, Out, OutList};
use crate::status::Fault;
use crate::texts::Texts;
use crate::{MIEN_NOBODY, mien_character, mien_game, mien_status};

/// What a step asks of a body. Later versions may add more: fail a step that you do not know, unless it is timed.
#[repr(i32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum mien_action {
    /// There is no step.
    MIEN_ACTION_NONE = 0,
    /// Stay put, and play the animation if there is one.
    MIEN_ACTION_STAND = 1,
    /// Turn to the target or, with none, any way.
    MIEN_ACTION_FACE = 2,
    /// Say the line to the target.
    MIEN_ACTION_SAY = 3,
    /// Put the line and its choices to the user.
    MIEN_ACTION_ASK = 4,
    /// Stay with those in the conversation.
    MIEN_ACTION_CONVERSE = 5,
    /// Walk to within the distance of the target.
    MIEN_ACTION_GO_TO = 6,
    /// Walk the distance away from the target or, with none, any way.
    MIEN_ACTION_GO_AWAY = 7,
    /// Walk to any spot within the distance.
    MIEN_ACTION_WANDER = 8,
    /// Walk to a seat at the target, and sit there for the time given.
    MIEN_ACTION_SIT = 9,
    /// Walk out of the scene. The game then removes the character.
    MIEN_ACTION_LEAVE = 10,
    /// Do one of the actions that the project's contract asks of the game.
    MIEN_ACTION_GAME = 11,
}

/// What a character is doing: one step of a behaviour. It has one of the four targets at most.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct mien_step {
    /// When this changes, drop the old step and start on this one. It holds through saving and restoring.
    pub id: u64,
    pub action: mien_action,
    /// Whether it ends by itself when its time is up. The game must finish or fail the others.
    pub is_timed: bool,
    /// How long a timed step lasts, how long to sit, or how long an action's stand-in takes.
    pub seconds: f64,
    /// How near to come, or how far to go.
    pub distance_m: f64,
    /// Another character, the user, or MIEN_NOBODY.
    pub target: mien_character,
    /// The name or tag of a place, or null. The game picks the nearest.
    pub target_place: *const c_char,
    /// The name of a group, or null.
    pub target_group: *const c_char,
    /// The behaviour that it is a part of.
    pub behaviour: *const c_char,
    /// Of that behaviour's animations, the one that suits the character, or null.
    pub animation: *const c_char,
    /// What is said or asked, or null.
    pub line: *const c_char,
    /// How many answers it offers. See mien_game_choice.
    pub choice_count: usize,
    /// Whether it is toward a point on the ground, and that point's metres east and south.
    pub has_target_spot: bool,
    pub target_spot_m: [f64; 2],
    /// For MIEN_ACTION_GAME, which of the contract's actions it is, and otherwise null. See mien_game_arguments.
    pub game_action: *const c_char,
}

/// How a character moves and attends, whatever they are doing.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct mien_bearing {
    /// Whether they have the floor.
    pub is_talking: bool,
    /// What they are saying, or null.
    pub line: *const c_char,
    /// How fast to walk, with the hurry of the step under way.
    pub speed_m_per_s: f64,
    /// How fast to play animations; 1 is as they were made.
    pub animation_speed: f64,
    /// How far they like to stay from others.
    pub personal_distance_m: f64,
    /// In a conversation, from -1 to 1: a step back from the others, or a step toward them.
    pub approach: f64,
    /// Whose eyes they look at, or MIEN_NOBODY while they look away.
    pub gaze: mien_character,
    /// The same number for all who are in one conversation, and 0 for those in none.
    pub conversation: u64,
}

/// An event that a character's rule or behaviour has sent, such as a blow for the game to deal.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct mien_event {
    /// Who sent it, or MIEN_NOBODY.
    pub actor: mien_character,
    /// Whom it is aimed at, or MIEN_NOBODY.
    pub target: mien_character,
    pub name: *const c_char,
    /// An ordinary one is 1.
    pub strength: f64,
    /// Whether it happened at a point on the ground, and that point's metres east and south.
    pub has_spot: bool,
    pub spot_m: [f64; 2],
}

/// A line that a character begins to say.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct mien_line {
    pub speaker: mien_character,
    /// With its names and values filled in.
    pub text: *const c_char,
    /// The id by which a translation or a recorded voice knows it.
    pub id: *const c_char,
}

const NO_STEP: mien_step = mien_step {
    id: 0,
    action: MIEN_ACTION_NONE,
    is_timed: false,
    seconds: 0.0,
    distance_m: 0.0,
    target: MIEN_NOBODY,
    target_place: null(),
    target_group: null(),
    behaviour: null(),
    animation: null(),
    line: null(),
    choice_count: 0,
    has_target_spot: false,
    target_spot_m: [0.0; 2],
    game_action: null(),
};

/// Gives what someone is to do. Before their first tick, in the tick in which a timed step ends, and once the one whom
/// the step is toward has been removed, there is nothing: the action is MIEN_ACTION_NONE, and all else is 0 or null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_game_step(
    game: *mut mien_game,
    character: mien_character,
    step: *mut mien_step,
    size: usize,
) -> mien_status {
    with_game(game, |Running { game, texts, .. }| {
        let out = unsafe { Out::sized(step, size, "step") }?;
        out.set(game.step(who(character))?.map_or(NO_STEP, |step| lent(&step, texts)))
    })
}

/// Gives the step of each of `count` characters. `steps` must have room for as many.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_game_steps(
    game: *mut mien_game,
    characters: *const mien_character,
    count: usize,
    steps: *mut mien_step,
    size: usize,
) -> mien_status {
    with_game(game, |Running { game, texts, .. }| {
        let (characters, list) =
            (unsafe { present(game, characters, count) }?, unsafe { OutList::new(steps, size, count, "steps") }?);
        let steps = characters.iter().flat_map(|&character| game.step(who(character)));
        list.fill(steps.map(|step| step.map_or(NO_STEP, |step| lent(&step, texts)))).map(drop)
    })
}

/// Lists those whose step the last frame has changed or ended, in the order of their names. After a restore, the next
/// frame with a tick lists everyone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_game_changed_steps(
    game: *mut mien_game,
    characters: *mut mien_character,
    capacity: usize,
    count: *mut usize,
) -> mien_status {
    with_game(game, |Running { game, .. }| {
        let list = unsafe { OutList::plain(characters, capacity, "characters") }?;
        // Someone who has been removed since would spoil a call of `mien_game_steps`.
        let changed = game.changed_steps().iter().filter(|&&character| game.name(character).is_ok());
        unsafe { Out::new(count, "count") }?.set(list.fill(changed.map(|character| character.to_bits()))?)
    })
}

/// Lends one of the answers that someone's step offers, counted from 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_game_choice(
    game: *mut mien_game,
    character: mien_character,
    index: usize,
    choice: *mut *const c_char,
) -> mien_status {
    with_game(game, |Running { game, texts, .. }| {
        let out = unsafe { Out::new(choice, "choice") }?;
        let text = game.step(who(character))?.and_then(|step| step.choices().nth(index)).ok_or_else(|| {
            let message = format!("The step has no choice number {index}. Stay below its choice_count.");
            Fault::new(mien_status::MIEN_ERROR_INVALID, message)
        })?;
        out.set(texts.lend(text))
    })
}

/// Gives how someone moves and attends. All of it is 0 before their first tick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_game_bearing(
    game: *mut mien_game,
    character: mien_character,
    bearing: *mut mien_bearing,
    size: usize,
) -> mien_status {
    with_game(game, |Running { game, texts, .. }| {
        let (out, bearing) = (unsafe { Out::sized(bearing, size, "bearing") }?, game.bearing(who(character))?);
        out.set(lent_bearing(&bearing, texts))
    })
}

/// Gives the bearing of each of `count` characters. `bearings` must have room for as many.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_game_bearings(
    game: *mut mien_game,
    characters: *const mien_character,
    count: usize,
    bearings: *mut mien_bearing,
    size: usize,
) -> mien_status {
    with_game(game, |Running { game, texts, .. }| {
        let characters = unsafe { present(game, characters, count) }?;
        let list = unsafe { OutList::new(bearings, size, count, "bearings") }?;
        let bearings = characters.iter().flat_map(|&character| game.bearing(who(character)));
        list.fill(bearings.map(|bearing| lent_bearing(&bearing, texts))).map(drop)
    })
}

/// Lists the lines that characters began in the last frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_game_lines(
    game: *mut mien_game,
    lines: *mut mien_line,
    size: usize,
    capacity: usize,
    count: *mut usize,
) -> mien_status {
    with_game(game, |Running { game, texts, .. }| {
        let list = unsafe { OutList::new(lines, size, capacity, "lines") }?;
        let lines = game.lines().map(|line| mien_line {
            speaker: line.speaker.to_bits(),
            text: texts.lend(line.text),
            id: texts.lend(line.id),
        });
        unsafe { Out::new(count, "count") }?.set(list.fill(lines)?)
    })
}

/// Lists the events that characters sent in the last frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_game_events(
    game: *mut mien_game,
    events: *mut mien_event,
    size: usize,
    capacity: usize,
    count: *mut usize,
) -> mien_status {
    with_game(game, |Running { game, texts, .. }| {
        let list = unsafe { OutList::new(events, size, capacity, "events") }?;
        let events = game.events().map(|event| mien_event {
            actor: number_of(event.actor),
            target: number_of(event.target),
            name: texts.lend(event.name),
            strength: event.strength,
            has_spot: event.at.is_some(),
            spot_m: event.at.map(Spot::position_m).unwrap_or_default(),
        });
        unsafe { Out::new(count, "count") }?.set(list.fill(events)?)
    })
}

/// Lends all that happened in the last frame, as the JSON lines of `mien run --trace`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_game_trace(game: *mut mien_game, lines: *mut *const c_char) -> mien_status {
    with_game(game, |Running { game, texts, .. }| {
        let out = unsafe { Out::new(lines, "lines") }?;
        out.set(texts.lend(&game.trace().map(|line| line + "\n").collect::<String>()))
    })
}

/// Gives the middle of the scenario's zone or object with this name or tag that is nearest to someone. If there is none,
/// `is_found` is false and both numbers are 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_game_find_place(
    game: *mut mien_game,
    character: mien_character,
    place: *const c_char,
    is_found: *mut bool,
    east_m: *mut f64,
    south_m: *mut f64,
) -> mien_status {
    with_game(game, |Running { game, .. }| {
        let is_found = unsafe { Out::new(is_found, "is_found") }?;
        let (east_m, south_m) = (unsafe { Out::new(east_m, "east_m") }?, unsafe { Out::new(south_m, "south_m") }?);
        let found = game.find_place(who(character), unsafe { pointers::text(place, "place") }?)?;
        let [east, south] = found.unwrap_or_default();
        is_found.set(found.is_some()).and(east_m.set(east)).and(south_m.set(south))
    })
}

/// Checks all of some characters first, so that a call that fails has written nothing.
unsafe fn present<'a>(game: &Game, first: *const mien_character, count: usize) -> Result<&'a [mien_character], Fault> {
    let characters = unsafe { pointers::slice(first, count, "characters") }?;
    characters.iter().try_for_each(|&character| game.name(who(character)).map(drop))?;
    Ok(characters)
}

fn lent_bearing(bearing: &Bearing<'_>, texts: &mut Texts) -> mien_bearing {
    mien_bearing {
        is_talking: bearing.is_talking,
        line: texts.lend_if_any(bearing.line),
        speed_m_per_s: bearing.speed_m_per_s,
        animation_speed: bearing.animation_speed,
        personal_distance_m: bearing.personal_distance_m,
        approach: bearing.approach,
        gaze: number_of(bearing.gaze),
        conversation: bearing.conversation.map_or(0, |number| number.saturating_add(1)),
    }
}

fn lent(step: &Step<'_>, texts: &mut Texts) -> mien_step {
    let action = match step.action {
        Action::Face => MIEN_ACTION_FACE,
        Action::Say => MIEN_ACTION_SAY,
        Action::Ask => MIEN_ACTION_ASK,
        Action::Converse => MIEN_ACTION_CONVERSE,
        Action::GoTo => MIEN_ACTION_GO_TO,
        Action::GoAway => MIEN_ACTION_GO_AWAY,
        Action::Wander => MIEN_ACTION_WANDER,
        Action::Sit => MIEN_ACTION_SIT,
        Action::Leave => MIEN_ACTION_LEAVE,
        Action::Game => MIEN_ACTION_GAME,
        _ => MIEN_ACTION_STAND,
    };
    let toward = match step.target {
        Some(Target::Character(other)) => mien_step { target: other.to_bits(), ..NO_STEP },
        Some(Target::Place(name)) => mien_step { target_place: texts.lend(name), ..NO_STEP },
        Some(Target::Group(name)) => mien_step { target_group: texts.lend(name), ..NO_STEP },
        Some(Target::Spot(spot)) => mien_step { has_target_spot: true, target_spot_m: spot.position_m(), ..NO_STEP },
        _ => NO_STEP,
    };
    mien_step {
        id: step.id.to_bits(),
        action,
        is_timed: step.action.is_timed(),
        seconds: step.seconds,
        distance_m: step.distance_m,
        behaviour: texts.lend(step.behaviour),
        animation: texts.lend_if_any(step.animation),
        line: texts.lend_if_any(step.line),
        choice_count: step.choices().len(),
        game_action: texts.lend_if_any(step.game_action),
        ..toward
    }
}
