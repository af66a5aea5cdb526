//! The first-person camera.
//!
//! Turning shows at once. Walking is only asked for: the world stops the user at walls and people, and answers a
//! little later. So the steps that are asked for run ahead on a short leash, and the eye glides after the answers.

use std::collections::VecDeque;

use egui::{Key, Rect, Response};
use glam::{Vec2, Vec3, vec2};

use super::Action;
use super::camera::{Shot, turn_between};
use super::handling::presses;
use super::scene::{Person, Scene};

const PACE_M_PER_S: f32 = 2.0;
const TURN_RAD_PER_S: f32 = 1.8;
/// How long an answer may take before the walk slows to wait for it.
const LEASH_S: f32 = 0.2;
const GLIDE_S: f32 = 0.045;
/// A walk to a point is given up after this long without getting nearer.
const PATIENCE_S: f32 = 0.4;
/// A longer move than this is no walk, and the eye jumps.
const JUMP_M: f32 = 3.0;

#[derive(Clone, Debug)]
pub struct Walker {
    heading_rad: f32,
    dip_rad: f32,
    /// The eye is smoothed twice, so that its speed is smooth too.
    glide_m: [Vec2; 2],
    /// The last step asked for, while walking.
    asked_m: Option<Vec2>,
    /// The last headings asked for. When the user faces any other way, the world has turned them.
    asked_rad: VecDeque<f32>,
    facing: Vec2,
    turning_to_rad: Option<f32>,
    goal: Option<Goal>,
}

#[derive(Clone, Copy, Debug)]
struct Goal {
    at_m: Vec2,
    nearest_m: f32,
    stalled_s: f32,
}

impl Walker {
    pub fn new(user: &Person<'_>) -> Self {
        Self {
            heading_rad: user.facing.to_angle(),
            dip_rad: 0.1,
            glide_m: [user.at_m; 2],
            asked_m: None,
            asked_rad: VecDeque::new(),
            facing: user.facing,
            turning_to_rad: None,
            goal: None,
        }
    }

    pub fn walk_to(&mut self, at_m: Vec2) {
        self.goal = Some(Goal { at_m, nearest_m: f32::MAX, stalled_s: 0.0 });
    }

    pub(crate) fn goal_m(&self) -> Option<Vec2> {
        self.goal.map(|goal| goal.at_m)
    }

    pub(crate) fn shot(&self, scene: &Scene<'_>, user: &Person<'_>, screen: Rect) -> Shot {
        let focus_m: Vec3 = scene.head_m(&Person { at_m: self.glide_m[1], ..*user });
        // About 75° from side to side, whatever the shape of the picture.
        let field_rad = (2.0 * (0.77 / screen.aspect_ratio()).atan()).clamp(0.7, 1.2);
        Shot { focus_m, heading_rad: self.heading_rad, dip_rad: self.dip_rad, distance_m: 0.0, field_rad }
    }

    /// `look_rad` is how far the user dragged the view to the right and down.
    pub fn follow(&mut self, response: &Response, user: &Person<'_>, look_rad: Vec2, elapsed_s: f32) -> Option<Action> {
        self.follow_world(user, elapsed_s);
        let (stride, turning) = keys(response);
        let is_hurried = response.ctx.input(|input| input.modifiers.shift);
        let pace_m_per_s = PACE_M_PER_S * if is_hurried { 2.0 } else { 1.0 };
        let turn_rad = look_rad.x + turning * TURN_RAD_PER_S * elapsed_s;
        self.dip_rad = (self.dip_rad + look_rad.y).clamp(-1.0, 1.2);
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
        let leash_m = (pace_m_per_s * LEASH_S).max(2.0 * step_m);
        let last_m = std::mem::replace(
            &mut self.asked_m,
            way_m.map(|way_m| user.at_m + (from_m + way_m - user.at_m).clamp_length_max(leash_m)),
        );
        let is_moving = self.asked_m.is_some() || self.turning_to_rad.is_some() || self.glide_m[1] != user.at_m;
        if is_moving || turning != 0.0 {
            response.ctx.request_repaint();
        }
        (self.asked_m.is_some() || turn_rad != 0.0).then(|| {
            self.asked_rad.truncate(60);
            self.asked_rad.push_front(self.heading_rad);
            Action::Walk { to_m: self.asked_m.or(last_m).unwrap_or(user.at_m), heading_rad: self.heading_rad }
        })
    }

    fn follow_world(&mut self, user: &Person<'_>, elapsed_s: f32) {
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
    fn next_goal_m(&mut self, user: &Person<'_>, elapsed_s: f32) -> Option<Vec2> {
        let mut goal = self.goal.take()?;
        let left_m = goal.at_m.distance(user.at_m);
        if goal.nearest_m == f32::MAX && left_m > 1.0 {
            self.turning_to_rad = Some((goal.at_m - user.at_m).to_angle());
        }
        // A slow frame counts for little, since the answer to it cannot have come yet.
        goal.stalled_s += elapsed_s.min(PATIENCE_S / 4.0);
        if left_m < goal.nearest_m - 0.05 {
            (goal.nearest_m, goal.stalled_s) = (left_m, 0.0);
        }
        self.goal = (left_m > 0.05 && goal.stalled_s < PATIENCE_S).then_some(goal);
        self.goal_m()
    }
}

/// How the keys ask to step, ahead and to the right, and to turn. A tap within one frame counts too.
fn keys(response: &Response) -> (Vec2, f32) {
    let is_held =
        |key| response.has_focus() && response.ctx.input(|input| input.key_down(key) && !input.modifiers.command);
    let any = |keys: &[Key]| f32::from(keys.iter().any(|&key| is_held(key) || presses(response, key) > 0.0));
    let ahead = any(&[Key::W, Key::ArrowUp]) - any(&[Key::S, Key::ArrowDown]);
    (vec2(ahead, any(&[Key::D]) - any(&[Key::A])), any(&[Key::ArrowRight, Key::E]) - any(&[Key::ArrowLeft, Key::Q]))
}
