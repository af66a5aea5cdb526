//! What a game reads of its characters. No struct ends in padding, where a later field would be left unwritten.

use std::ffi::c_char;
use std::ptr::null;

use mien_action::*;
use mien_model::host::{Action, Spot, Step, Target};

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
    /// How long a timed step lasts, or how long to sit.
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
};

/// Gives what someone is to do. Before their first tick, and in the tick in which a timed step ends, there is nothing: the
/// action is MIEN_ACTION_NONE, and all else is 0 or null.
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
        out.set(mien_bearing {
            is_talking: bearing.is_talking,
            line: texts.lend_if_any(bearing.line),
            speed_m_per_s: bearing.speed_m_per_s,
            animation_speed: bearing.animation_speed,
            personal_distance_m: bearing.personal_distance_m,
            approach: bearing.approach,
            gaze: number_of(bearing.gaze),
            conversation: bearing.conversation.map_or(0, |number| number.saturating_add(1)),
        })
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
        ..toward
    }
}
