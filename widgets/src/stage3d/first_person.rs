//! The first-person camera.
//!
//! Turning is applied at once. Walking is sent to the simulation, which handles collisions and reports the position a
//! little later. So the requested position may run a limited distance ahead of the reported one, and the camera is
//! smoothed toward the reported one.

use std::collections::VecDeque;

use egui::{Key, Rect, Response};
use glam::{Vec2, Vec3, vec2};

use super::Stage3dAction;
use super::camera_input::presses;
use super::scene::{Scene3d, StagePerson};
use crate::render::camera::{CameraShot, turn_between};

const PACE_M_PER_S: f32 = 2.0;
const TURN_RAD_PER_S: f32 = 1.8;
/// How far the requested position may run ahead of the reported one, in seconds of walking.
const MAX_LEAD_S: f32 = 0.2;
const GLIDE_S: f32 = 0.045;
/// A walk to a point is given up after this long without getting nearer.
const STALL_TIMEOUT_S: f32 = 0.4;
/// A move longer than this is a teleport, and is not smoothed.
const JUMP_M: f32 = 3.0;

#[derive(Clone, Debug)]
pub struct FirstPersonCamera {
    heading_rad: f32,
    pitch_rad: f32,
    /// The eye is smoothed twice, so that its speed is smooth too.
    glide_m: [Vec2; 2],
    /// The last requested position, while walking.
    asked_m: Option<Vec2>,
    /// Recently requested headings. Any other heading means that the simulation has turned the user.
    asked_rad: VecDeque<f32>,
    facing: Vec2,
    turning_to_rad: Option<f32>,
    goal: Option<WalkTarget>,
}

#[derive(Clone, Copy, Debug)]
struct WalkTarget {
    at_m: Vec2,
    nearest_m: f32,
    stalled_s: f32,
}

impl FirstPersonCamera {
    pub fn new(user: &StagePerson<'_>) -> Self {
        Self {
            heading_rad: user.facing.to_angle(),
            pitch_rad: 0.1,
            glide_m: [user.at_m; 2],
            asked_m: None,
            asked_rad: VecDeque::new(),
            facing: user.facing,
            turning_to_rad: None,
            goal: None,
        }
    }

    pub fn walk_to(&mut self, at_m: Vec2) {
        self.goal = Some(WalkTarget { at_m, nearest_m: f32::MAX, stalled_s: 0.0 });
    }

    pub(crate) fn goal_m(&self) -> Option<Vec2> {
        self.goal.map(|goal| goal.at_m)
    }

    pub(crate) fn shot(&self, scene: &Scene3d<'_>, user: &StagePerson<'_>, screen: Rect) -> CameraShot {
        let focus_m: Vec3 = scene.head_m(&StagePerson { at_m: self.glide_m[1], ..*user });
        // About 75° from side to side, whatever the shape of the picture.
        let fov_rad = (2.0 * (0.77 / screen.aspect_ratio()).atan()).clamp(0.7, 1.2);
        CameraShot { focus_m, heading_rad: self.heading_rad, pitch_rad: self.pitch_rad, distance_m: 0.0, fov_rad }
    }

    /// `look_rad` is how far the user dragged the view to the right and down.
    pub fn follow(
        &mut self,
        response: &Response,
        user: &StagePerson<'_>,
        look_rad: Vec2,
        elapsed_s: f32,
    ) -> Option<Stage3dAction> {
        self.follow_world(user, elapsed_s);
        let (stride, turning) = keys(response);
        let is_hurried = response.ctx.input(|input| input.modifiers.shift);
        let pace_m_per_s = PACE_M_PER_S * if is_hurried { 2.0 } else { 1.0 };
        let turn_rad = look_rad.x + turning * TURN_RAD_PER_S * elapsed_s;
        self.pitch_rad = (self.pitch_rad + look_rad.y).clamp(-1.0, 1.2);
        if turn_rad != 0.0 {
            (self.heading_rad, self.turning_to_rad) = (self.heading_rad + turn_rad, None);
        }
        if stride != Vec2::ZERO {
            self.goal = None;
        }

        let (from_m, step_m) = (self.asked_m.unwrap_or(user.at_m), pace_m_per_s * elapsed_s);
        let way_m = match self.next_goal_m(user, elapsed_s) {
            Some(goal_m) => Some((goal_m - from_m).clamp_length_max(step_m)),
            None => stride.try_normalize().map(|stride| Vec2::from_angle(self.heading_rad).rotate(stride) * step_m),
        };
        let max_lead_m = (pace_m_per_s * MAX_LEAD_S).max(2.0 * step_m);
        let last_m = std::mem::replace(
            &mut self.asked_m,
            way_m.map(|way_m| user.at_m + (from_m + way_m - user.at_m).clamp_length_max(max_lead_m)),
        );
        let is_moving = self.asked_m.is_some() || self.turning_to_rad.is_some() || self.glide_m[1] != user.at_m;
        if is_moving || turning != 0.0 {
            response.ctx.request_repaint();
        }
        (self.asked_m.is_some() || turn_rad != 0.0).then(|| {
            self.asked_rad.truncate(60);
            self.asked_rad.push_front(self.heading_rad);
            Stage3dAction::Walk { to_m: self.asked_m.or(last_m).unwrap_or(user.at_m), heading_rad: self.heading_rad }
        })
    }

    fn follow_world(&mut self, user: &StagePerson<'_>, elapsed_s: f32) {
        if self.glide_m[0].distance(user.at_m) > JUMP_M {
            *self = Self::new(user);
        }
        let share = 1.0 - (-elapsed_s / GLIDE_S).exp();
        self.glide_m[0] = self.glide_m[0].lerp(user.at_m, share);
        self.glide_m[1] = self.glide_m[1].lerp(self.glide_m[0], share);
        if self.glide_m.iter().all(|at_m| at_m.distance(user.at_m) < 0.002) {
            self.glide_m = [user.at_m; 2];
        }

        let facing_rad = user.facing.to_angle();
        if std::mem::replace(&mut self.facing, user.facing) != user.facing
            && self.asked_rad.iter().all(|&asked_rad| turn_between(asked_rad, facing_rad).abs() > 0.002)
        {
            self.turning_to_rad = Some(facing_rad);
        }
        if let Some(wanted_rad) = self.turning_to_rad {
            let left_rad = turn_between(self.heading_rad, wanted_rad);
            let most_rad = (0.2 + 5.0 * left_rad.abs()) * elapsed_s;
            self.heading_rad += left_rad.clamp(-most_rad, most_rad);
            self.turning_to_rad = (left_rad.abs() > most_rad).then_some(wanted_rad);
        }
    }

    /// Where the user is walking to, until they are there or are stuck.
    fn next_goal_m(&mut self, user: &StagePerson<'_>, elapsed_s: f32) -> Option<Vec2> {
        let mut goal = self.goal.take()?;
        let left_m = goal.at_m.distance(user.at_m);
        if goal.nearest_m == f32::MAX && left_m > 1.0 {
            self.turning_to_rad = Some((goal.at_m - user.at_m).to_angle());
        }
        // Limit what one slow frame adds, since the simulation cannot have responded to it yet.
        goal.stalled_s += elapsed_s.min(STALL_TIMEOUT_S / 4.0);
        if left_m < goal.nearest_m - 0.05 {
            (goal.nearest_m, goal.stalled_s) = (left_m, 0.0);
        }
        self.goal = (left_m > 0.05 && goal.stalled_s < STALL_TIMEOUT_S).then_some(goal);
        self.goal_m()
    }
}

/// The movement (ahead, right) and the turn from the held keys. A tap within one frame counts too.
fn keys(response: &Response) -> (Vec2, f32) {
    let is_held =
        |key| response.has_focus() && response.ctx.input(|input| input.key_down(key) && !input.modifiers.command);
    let any = |keys: &[Key]| f32::from(keys.iter().any(|&key| is_held(key) || presses(response, key) > 0.0));
    let ahead = any(&[Key::W, Key::ArrowUp]) - any(&[Key::S, Key::ArrowDown]);
    (vec2(ahead, any(&[Key::D]) - any(&[Key::A])), any(&[Key::ArrowRight, Key::E]) - any(&[Key::ArrowLeft, Key::Q]))
}
