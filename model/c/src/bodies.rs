//! Body language, as weights for a game's own animations or as a whole pose.

use std::ffi::c_char;

use mien_model::host::{Error, Face, Game, Pose, skeleton};

use crate::game::{Running, who, with_game};
use crate::pointers::{Out, OutList};
use crate::status::guarded;
use crate::{mien_character, mien_game, mien_status};

/// One output of a controller: a posture's or a gesture's weight, or one of the project's own.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct mien_weight {
    pub name: *const c_char,
    pub value: f64,
}

/// A joint of the skeleton, which is 1.72 m tall. In its own space, +x is to its left, +y is up, and +z is ahead. At rest
/// no joint is turned, and the arms and legs hang straight down.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct mien_bone {
    /// Such as "left_forearm".
    pub name: [c_char; 32],
    /// Its parent's place in the skeleton, which is earlier than its own. It is -1 for the hips.
    pub parent: i32,
    /// From its parent or, for the hips, from the ground.
    pub offset_m: [f32; 3],
    /// Its name in the standard humanoid of VRM, Godot and Unity, such as "LeftLowerArm".
    pub humanoid: [c_char; 32],
}

/// A joint's turn against its parent. This struct will not grow.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct mien_quaternion {
    pub x: f32,
    pub y: f32,
    pub z: f32,
    pub w: f32,
}

/// All of a body but its joints' turns. Each part of the face is from 0 to 1.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct mien_pose {
    /// How far the hips are from their place at rest.
    pub shift_m: [f32; 3],
    /// How far the eyes are turned in the head: to the figure's left, and up.
    pub eyes_rad: [f32; 2],
    /// From an open hand at 0 to a fist at 1: the left, then the right.
    pub grips: [f32; 2],
    pub smile: f32,
    pub frown: f32,
    pub brows_up: f32,
    /// It moves with speech.
    pub mouth_open: f32,
    /// It includes blinking.
    pub eyes_closed: f32,
}

/// Lists the outputs of someone's controller, for a game that has its own animations to blend.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_game_weights(
    game: *mut mien_game,
    character: mien_character,
    weights: *mut mien_weight,
    size: usize,
    capacity: usize,
    count: *mut usize,
) -> mien_status {
    with_game(game, |Running { game, texts, .. }| {
        let list = unsafe { OutList::new(weights, size, capacity, "weights") }?;
        let weights = game.weights(who(character))?.map(|(name, value)| mien_weight { name: texts.lend(name), value });
        unsafe { Out::new(count, "count") }?.set(list.fill(weights)?)
    })
}

/// Lists the joints that a pose turns. Later versions may add more at the end.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_skeleton(
    bones: *mut mien_bone,
    size: usize,
    capacity: usize,
    count: *mut usize,
) -> mien_status {
    guarded(|| {
        let list = unsafe { OutList::new(bones, size, capacity, "bones") }?;
        let bones = skeleton().map(|bone| mien_bone {
            name: inline_text(bone.name),
            humanoid: inline_text(bone.humanoid),
            parent: bone.parent.map_or(-1, |parent| parent as i32),
            offset_m: bone.offset_m,
        });
        unsafe { Out::new(count, "count") }?.set(list.fill(bones)?)
    })
}

/// Gives someone's whole body, with postures, gestures, walking and gaze blended. `rotations` gets one for each joint of
/// mien_skeleton, up to `capacity`. It is worked out when asked, so ask only for those in view.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_game_pose(
    game: *mut mien_game,
    character: mien_character,
    pose: *mut mien_pose,
    size: usize,
    rotations: *mut mien_quaternion,
    capacity: usize,
) -> mien_status {
    unsafe { write_pose(game, |game| game.pose(who(character)), pose, size, rotations, capacity) }
}

/// The same as of the frame's own moment between two ticks, for a game that draws more than 30 frames a second. It takes
/// twice as long.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_game_smooth_pose(
    game: *mut mien_game,
    character: mien_character,
    pose: *mut mien_pose,
    size: usize,
    rotations: *mut mien_quaternion,
    capacity: usize,
) -> mien_status {
    unsafe { write_pose(game, |game| game.smooth_pose(who(character)), pose, size, rotations, capacity) }
}

unsafe fn write_pose(
    game: *mut mien_game,
    posed: impl FnOnce(&Game) -> Result<Pose, Error>,
    pose: *mut mien_pose,
    size: usize,
    rotations: *mut mien_quaternion,
    capacity: usize,
) -> mien_status {
    with_game(game, |Running { game, .. }| {
        let out = unsafe { Out::sized(pose, size, "pose") }?;
        let list = unsafe { OutList::plain(rotations, capacity, "rotations") }?;
        let Pose { rotations, shift_m, eyes_rad, grips, face, .. } = posed(game)?;
        let Face { smile, frown, brows_up, mouth_open, eyes_closed, .. } = face;
        list.fill(rotations.into_iter().map(|[x, y, z, w]| mien_quaternion { x, y, z, w }))?;
        out.set(mien_pose { shift_m, eyes_rad, grips, smile, frown, brows_up, mouth_open, eyes_closed })
    })
}

fn inline_text(text: &str) -> [c_char; 32] {
    std::array::from_fn(|index| text.as_bytes().get(index).map_or(0, |&byte| byte as c_char))
}
