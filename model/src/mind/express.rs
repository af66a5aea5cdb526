//! Runs the controller for each partner, and passes the result to the body.

use glam::{DVec2, Vec3, vec3};
use smallvec::SmallVec;

use super::Turn;
use super::state::Duty;
use super::viewpoint::Roles;
use crate::body::{Cues, eye_height_m, halo_point};
use crate::controller::{Channel, Echo, Timing};
use crate::exchange::Company;
use crate::ids::{PersonId, SenseId};
use crate::program::Step;
use crate::time::TICK_S;

/// The share of time spent looking at a partner, if the controller has no gaze output. The first two are from Argyle
/// and Cook.
const GAZE_TALKING: f64 = 0.35;
const GAZE_LISTENING: f64 = 0.75;
const GAZE_OTHERWISE: f64 = 0.2;
/// The least share of gaze that the user gets from someone who was asked to look, or to come over.
const GAZE_WHEN_ASKED: f64 = 0.9;
/// A move of more than this in one tick is a teleport, and does not count as walking.
const LEAP_M: f64 = 0.5;

impl Turn<'_> {
    pub(super) fn express(&mut self) {
        let (own, manner) = (self.around.percept(self.me), &mut self.mind.manner);
        let stride_m = manner.last_position_m.replace(own.position_m).map_or(DVec2::ZERO, |last| own.position_m - last);
        let ahead_m = stride_m.length().copysign(stride_m.dot(own.facing));
        manner.speed_m_per_s = if ahead_m.abs() < LEAP_M { ahead_m / TICK_S } else { 0.0 };
        self.run_controller(true);
        self.direct_gaze();
        self.move_body(true);
    }

    /// Settles the body language to the current inputs, with no time passing. Call it only on a copy of a mind.
    pub(super) fn foresee(&mut self) {
        self.attend(false);
        self.run_controller(false);
        self.move_body(false);
    }

    fn run_controller(&mut self, has_time_passed: bool) {
        let (around, me, controller) = (self.around, self.me, self.around.scene.controller(self.me));
        for index in 0..self.mind.manner.regards.len() {
            let (other, mut share) = (self.mind.manner.regards[index].other, None);
            if let Some(controller) = controller {
                let mut signals = std::mem::take(&mut self.mind.manner.regards[index].signals);
                let theirs = other.map_or(&[][..], |other| around.face(other).shown_to(me));
                let partner = |echo: &Echo| theirs.get(echo.shared.0 as usize).copied().unwrap_or_default();
                signals.read(controller, &self.scope(Roles { other, ..Roles::default() }), partner);
                let timing = Timing::Elapsed(TICK_S, &mut self.mind.manner.stream);
                signals.evaluate(controller, if has_time_passed { timing } else { Timing::Settled });
                share = controller.output(Channel::Gaze).map(|gaze| signals.of(gaze).clamp(0.0, 1.0));
                self.mind.manner.regards[index].signals = signals;
            }
            if other == Some(around.scene.user) && self.mind.duty.is_some_and(Duty::is_toward_user) {
                share = Some(share.unwrap_or_default().max(GAZE_WHEN_ASKED));
            }
            self.mind.manner.regards[index].gaze_share = share.unwrap_or_else(|| match other {
                Some(other) if around.are_together(me, other) && around.face(other).is_talking => GAZE_LISTENING,
                Some(other) if around.are_together(me, other) && around.face(me).is_talking => GAZE_TALKING,
                _ => GAZE_OTHERWISE,
            });
        }
        let regards = &mut self.mind.manner.regards;
        let total: f64 = regards.iter().map(|regard| regard.gaze_share).sum();
        regards.iter_mut().for_each(|regard| regard.gaze_share /= total.max(1.0));
    }

    fn move_body(&mut self, has_time_passed: bool) {
        let (around, manner, own) = (self.around, &self.mind.manner, self.around.percept(self.me));
        let (regard, mut weights, mut approach) = (manner.focused(), SmallVec::<[_; 24]>::new(), 0.0);
        for output in around.scene.controller(self.me).into_iter().flat_map(|controller| &controller.outputs) {
            match (output.channel, regard.signals.of(output.value)) {
                (Channel::Motion(motion), weight) if weight > 0.0 => weights.push((motion, weight.min(1.0) as f32)),
                (Channel::Approach, value) => approach = value.clamp(-1.0, 1.0),
                _ => {}
            }
        }
        let is_at_hand = |&other: &PersonId| around.are_together(self.me, other) || own.perceives(other, SenseId::VIEW);
        let attend_to_m =
            regard.other.filter(|_| regard.is_interaction).filter(is_at_hand).map(|other| self.eyes_of(other));
        let averted_m = attend_to_m.map(|eyes_m| halo_point(eyes_m, manner.gaze.halo));
        let cues = Cues {
            weights: &weights,
            animation: manner.animation.filter(|_| self.mind.activity.is_some()),
            is_playing: matches!(self.step_under_way(), Some(Step::Play(_))),
            animation_speed: self.mind.temperament.animation_speed as f32,
            speed_m_per_s: manner.speed_m_per_s as f32,
            is_seated: own.is_seated,
            is_talking: around.face(self.me).is_talking,
            attend_to_m,
            look_at_m: manner.gaze.at.filter(is_at_hand).map(|other| self.eyes_of(other)).or(averted_m),
        };
        match (has_time_passed, &around.scene.program.motions) {
            (true, library) => self.mind.manner.carriage.advance(&cues, library),
            (false, library) => self.mind.manner.carriage.settle(&cues, library),
        }
        self.intent.company = around.conversation(self.me).map(|conversation| {
            let mates = conversation.members().filter(|&mate| mate != self.me);
            let sum_m: DVec2 = mates.clone().map(|mate| around.percept(mate).position_m).sum();
            Company { centre_m: sum_m / mates.count() as f64, approach }
        });
    }

    /// The position of another's eyes, in this character's local space.
    fn eyes_of(&self, other: PersonId) -> Vec3 {
        let (own, theirs) = (self.around.percept(self.me), self.around.percept(other));
        let offset_m = theirs.position_m - own.position_m;
        vec3(offset_m.perp_dot(own.facing) as f32, eye_height_m(theirs.is_seated), offset_m.dot(own.facing) as f32)
    }
}
