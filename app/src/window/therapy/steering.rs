//! Turns the client's gamepad into steps, greetings and answers.

use std::sync::Arc;

use glam::DVec2;
use mien_base::geometry::{angle_of, heading};
use mien_base::ids::{Id, Name};
use mien_base::time::{Tick, seconds, ticks};
use mien_debug::runner::View;
use mien_sim::protocol::Stimulus;
use mien_therapy::{Act, Visit};

use super::client_prompt::ClientPrompt;
use crate::window::platform::gamepad::{Gamepad, GamepadButton, GamepadState};

const PACE_M_PER_S: f64 = 1.4;
const TURN_RAD_PER_S: f64 = 1.5;
/// A stick at rest is seldom at 0, and must not take the client off the route.
const DEAD_ZONE: f64 = 0.2;
/// A longer wait for a frame counts as this long, so that a hitch is no leap.
const LONGEST_STEP_S: f64 = 0.25;
const GREETING_REACH_M: f64 = 6.0;
/// The cosine of how far to the side someone can be greeted.
const IN_FRONT: f64 = 0.75;
/// For so long after the client's last move towards a rating, no question takes its place.
const CHOOSING_S: f64 = 4.0;

pub struct Steering {
    gamepad: Arc<dyn Gamepad>,
    /// Why there is no gamepad.
    pub lack: Option<&'static str>,
    /// The prompt in which the client has moved to an answer, and that answer's place.
    choice: Option<(String, usize)>,
    /// Until when the client counts as choosing a rating.
    choosing_until: Tick,
    tick: Tick,
    was_running: bool,
}

impl Steering {
    pub fn new(gamepad: Arc<dyn Gamepad>) -> Self {
        Self { lack: gamepad.read().err(), gamepad, choice: None, choosing_until: 0, tick: 0, was_running: false }
    }

    pub fn prompt(&self, visit: &Visit) -> Option<ClientPrompt> {
        ClientPrompt::of(visit, visit.view().tick < self.choosing_until)
    }

    /// Keeps a rating on show, so that the press that is meant for it cannot answer a question.
    pub fn attend_to(&mut self, prompt: &ClientPrompt) {
        if prompt.is_rating {
            self.choosing_until = self.tick + ticks(CHOOSING_S);
        }
    }

    fn moved_to(&self, prompt: &ClientPrompt) -> Option<usize> {
        self.choice.as_ref().filter(|(line, _)| *line == prompt.line).map(|(_, index)| *index)
    }

    /// A gamepad begins on a question's first answer. A rating begins on none, so that no number is suggested.
    pub fn pointed(&self, prompt: &ClientPrompt) -> Option<usize> {
        self.moved_to(prompt).or((self.lack.is_none() && !prompt.is_rating).then_some(0))
    }

    pub fn point(&mut self, prompt: &ClientPrompt, is_next: bool) {
        let (last, first) =
            (prompt.answers.len().saturating_sub(1), if prompt.is_rating { prompt.answers.len() / 2 } else { 0 });
        let index = self
            .pointed(prompt)
            .map_or(first, |index| if is_next { (index + 1).min(last) } else { index.saturating_sub(1) });
        self.choice = Some((prompt.line.clone(), index));
        self.attend_to(prompt);
    }

    /// Only an answer that the client has moved to, so that a stray Enter gives none.
    pub fn chosen(&self, prompt: &ClientPrompt) -> Option<Act> {
        Some(prompt.answers.get(self.moved_to(prompt)?)?.1.clone())
    }

    pub fn read(&mut self, visit: &Visit) -> Vec<Act> {
        let (pad, view) = (self.gamepad.read(), visit.view());
        let elapsed_s = seconds(view.tick.saturating_sub(std::mem::replace(&mut self.tick, view.tick)));
        self.lack = pad.as_ref().err().copied();
        if !visit.is_rating_due() {
            self.choosing_until = 0;
        }
        let prompt = self.prompt(visit);
        self.choice.take_if(|_| prompt.is_none());
        // Presses from during a pause are not saved up for its end.
        let is_heard = std::mem::replace(&mut self.was_running, visit.is_running()) && visit.is_running();
        let Some(pad) = pad.ok().filter(|_| is_heard) else { return Vec::new() };
        let mut acts: Vec<_> = step(&pad, view, elapsed_s.min(LONGEST_STEP_S)).map(Act::Client).into_iter().collect();
        for press in pad.presses {
            match (press, &prompt) {
                (GamepadButton::Pause, _) => return vec![Act::Pause],
                (GamepadButton::Previous | GamepadButton::Next, Some(prompt)) => {
                    self.point(prompt, press == GamepadButton::Next)
                }
                (GamepadButton::Previous | GamepadButton::Next, None) => {}
                (GamepadButton::Confirm, Some(prompt)) => acts.extend(
                    self.pointed(prompt).and_then(|index| prompt.answers.get(index)).map(|(_, act)| act.clone()),
                ),
                (GamepadButton::Confirm, None) => {
                    acts.extend(in_front(view).map(|character| Act::Client(Stimulus::Touch { character })))
                }
            }
        }
        acts
    }
}

fn step(pad: &GamepadState, view: &View, elapsed_s: f64) -> Option<Stimulus> {
    let pushed = |value: f64| ((value.abs() - DEAD_ZONE).max(0.0) / (1.0 - DEAD_ZONE)).copysign(value);
    let (stride, turning) = (DVec2::new(pushed(pad.ahead), pushed(pad.right)).clamp_length_max(1.0), pushed(pad.turn));
    let user = &view.figures[view.scene.user.index()];
    let facing_rad = angle_of(user.facing) + turning * TURN_RAD_PER_S * elapsed_s;
    let to_m = user.position_m + heading(facing_rad).rotate(stride) * PACE_M_PER_S * elapsed_s;
    let is_moving = elapsed_s > 0.0 && (stride != DVec2::ZERO || turning != 0.0);
    is_moving.then(|| Stimulus::WalkUser { to: to_m.into(), turn: facing_rad.to_degrees() })
}

/// The nearest whom the client faces.
fn in_front(view: &View) -> Option<Name> {
    let user = &view.figures[view.scene.user.index()];
    let present = view.people().filter(|(_, figure)| figure.is_present);
    let offsets = present.map(|((_, name, _), figure)| (name, figure.position_m - user.position_m));
    let faced = offsets.filter(|(_, offset_m)| {
        offset_m.length() < GREETING_REACH_M && offset_m.normalize_or_zero().dot(user.facing) > IN_FRONT
    });
    faced.min_by(|a, b| a.1.length().total_cmp(&b.1.length())).map(|(name, _)| name.clone())
}

pub fn walk(to_m: [f32; 2], heading_rad: f32) -> Act {
    Act::Client(Stimulus::WalkUser { to: to_m.map(f64::from), turn: heading_rad.to_degrees().into() })
}
