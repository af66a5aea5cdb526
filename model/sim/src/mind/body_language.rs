use mien_base::ids::{MotionId, PersonId};
use mien_base::random::{Rng, hash};
use mien_base::time::Tick;
use mien_program::defs::body::AnimationState;
use mien_program::defs::controller::Signals;
use mien_program::defs::profile::{LoadCause, ProfileLayer, ProfileStack};
use smallvec::{SmallVec, smallvec};

use super::gaze_state::GazeState;
use super::partner::PartnerState;
use super::talk_intent::TalkIntent;
use super::talk_state::TalkState;
use crate::scene::{Migration, Scene};

/// All that one character's body language keeps from tick to tick.
#[derive(Clone, Debug)]
pub(super) struct BodyLanguageState {
    pub stack: ProfileStack,
    /// One for each partner. With no partners there is one entry, whose `other` is `None`.
    pub partners: SmallVec<[PartnerState; 1]>,
    /// The index of the partner that the posture responds to.
    pub focus: usize,
    pub gaze: GazeState,
    pub talk: TalkState,
    pub talk_intent: TalkIntent,
    /// As of `posed_until`, and without its walk cycle, which is in the schedule.
    pub animation_state: Box<AnimationState>,
    /// The animation of the current behaviour.
    pub animation: Option<MotionId>,
    /// The last tick in which the controller ran, plus 1.
    pub expressed_until: Tick,
    /// How many ticks the animation has been eased through.
    pub posed_until: Tick,
    pub rng: Rng,
}

impl BodyLanguageState {
    pub fn new(scene: &Scene, person: PersonId, ticks: Tick) -> Self {
        let name = &**scene.people.seed_name(person);
        let main = scene.body_language_def(person).profile.map(|profile| (profile, LoadCause::Main));
        let mut stack = ProfileStack::default();
        stack.follow(main.as_slice(), &scene.program.profiles, |_, _| {});
        let signals = scene.controller(person).map(Signals::new).unwrap_or_default();
        Self {
            stack,
            partners: smallvec![PartnerState::new(None, false, signals)],
            focus: 0,
            gaze: GazeState::new(Rng::new(scene.run_seed, &[name, "gaze"])),
            talk: TalkState::default(),
            talk_intent: TalkIntent::default(),
            animation_state: Box::new(AnimationState::new(hash(&[name]))),
            animation: None,
            expressed_until: ticks,
            posed_until: ticks,
            rng: Rng::new(scene.run_seed, &[name, "expression"]),
        }
    }

    pub fn focused(&self) -> &PartnerState {
        &self.partners[self.focus]
    }

    /// How many of the first `ticks` the body has not been posed for.
    pub fn pose_lag(&self, ticks: Tick) -> u16 {
        ticks.saturating_sub(self.posed_until).try_into().unwrap_or(u16::MAX)
    }

    /// Carries `old` across a reload. `me` is this person's id in the old scene, then in the new.
    pub fn inherit(&mut self, old: &Self, me: [PersonId; 2], migration: &Migration<'_>) {
        let (before, after) = (migration.old.body_language_def(me[0]), migration.new.body_language_def(me[1]));
        let carry = |layer: ProfileLayer| {
            let (profile, cause) = match layer.cause {
                LoadCause::Main => (after.profile, LoadCause::Main),
                LoadCause::Person(other) => {
                    (migration.profiles.get(layer.profile), LoadCause::Person(migration.people.get(other)?))
                }
                LoadCause::Situation(id) => {
                    (migration.profiles.get(layer.profile), LoadCause::Situation(migration.situations.get(id)?))
                }
                cause => (migration.profiles.get(layer.profile), cause),
            };
            Some(ProfileLayer { profile: profile?, cause, ..layer })
        };
        let kept = before.controller.filter(|&id| migration.controllers.get(id) == after.controller);
        let partners = old.partners.iter().filter_map(|partner| {
            let signals = match kept.zip(migration.new.controller(me[1])) {
                Some((id, new)) => {
                    let old = &migration.old.program.controllers[id];
                    partner.signals.migrated(old, new, |slot| migration.slots(id).get(slot))
                }
                None => self.focused().signals.clone(),
            };
            let other = partner.other.map_or(Some(None), |other| migration.people.get(other).map(Some))?;
            Some(PartnerState { other, signals, ..*partner })
        });
        let partners = Some(partners.collect::<SmallVec<_>>()).filter(|partners| !partners.is_empty());
        let partners = partners.unwrap_or_else(|| self.partners.clone());
        let mut animation_state = old.animation_state.clone();
        animation_state.migrate(|motion| migration.motions.get(motion));
        *self = Self {
            stack: old.stack.migrated(&migration.new.program.profiles, carry),
            focus: old.focus.min(partners.len() - 1),
            partners,
            gaze: old.gaze.migrated(migration),
            talk: old.talk.migrated(migration),
            talk_intent: TalkIntent { with: None, profile: None, ..old.talk_intent },
            animation_state,
            animation: old.animation.and_then(|motion| migration.motions.get(motion)),
            rng: old.rng.clone(),
            ..*old
        };
    }
}
