use glam::DVec2;
use smallvec::{SmallVec, smallvec};

use super::gaze::Gaze;
use super::regard::Regard;
use super::speech::Talk;
use super::stance::Stance;
use crate::body::Carriage;
use crate::controller::Signals;
use crate::ids::{MotionId, PersonId};
use crate::profile::{Cause, Layer, Stack};
use crate::random::{Stream, hash};
use crate::scene::{Migration, Scene};

/// All that one character's body language keeps from tick to tick.
#[derive(Clone, Debug)]
pub(super) struct Manner {
    pub stack: Stack,
    /// One for each partner. With no partners there is one entry, whose `other` is `None`.
    pub regards: SmallVec<[Regard; 1]>,
    /// The index of the partner that the posture responds to.
    pub focus: usize,
    pub gaze: Gaze,
    pub talk: Talk,
    pub stance: Stance,
    pub carriage: Carriage,
    /// The animation of the current behaviour.
    pub animation: Option<MotionId>,
    pub last_position_m: Option<DVec2>,
    /// Below 0 when stepping backwards.
    pub speed_m_per_s: f64,
    pub stream: Stream,
}

impl Manner {
    pub fn new(scene: &Scene, person: PersonId) -> Self {
        let name = &**scene.people.name(person);
        let main = scene.demeanour(person).profile.map(|profile| (profile, Cause::Main));
        let mut stack = Stack::default();
        stack.follow(main.as_slice(), &scene.program.profiles, |_, _| {});
        let signals = scene.controller(person).map(Signals::new).unwrap_or_default();
        Self {
            stack,
            regards: smallvec![Regard::new(None, false, signals)],
            focus: 0,
            gaze: Gaze::new(Stream::new(scene.luck, &[name, "gaze"])),
            talk: Talk::default(),
            stance: Stance::default(),
            carriage: Carriage::new(hash(&[name])),
            animation: None,
            last_position_m: None,
            speed_m_per_s: 0.0,
            stream: Stream::new(scene.luck, &[name, "expression"]),
        }
    }

    pub fn focused(&self) -> &Regard {
        &self.regards[self.focus]
    }

    /// Carries `old` across a reload. `me` is this person's id in the old scene, then in the new.
    pub fn inherit(&mut self, old: &Self, me: [PersonId; 2], migration: &Migration<'_>) {
        let (before, after) = (migration.old.demeanour(me[0]), migration.new.demeanour(me[1]));
        let carry = |layer: Layer| {
            let (profile, cause) = match layer.cause {
                Cause::Main => (after.profile, Cause::Main),
                Cause::Person(other) => {
                    (migration.profiles.get(layer.profile), Cause::Person(migration.people.get(other)?))
                }
                Cause::Situation(id) => {
                    (migration.profiles.get(layer.profile), Cause::Situation(migration.situations.get(id)?))
                }
                cause => (migration.profiles.get(layer.profile), cause),
            };
            Some(Layer { profile: profile?, cause, ..layer })
        };
        let kept = before.controller.filter(|&id| migration.controllers.get(id) == after.controller);
        let regards = old.regards.iter().filter_map(|regard| {
            let signals = match kept.zip(migration.new.controller(me[1])) {
                Some((id, new)) => {
                    let old = &migration.old.program.controllers[id];
                    regard.signals.migrated(old, new, |slot| migration.slots(id).get(slot))
                }
                None => self.focused().signals.clone(),
            };
            let other = regard.other.map_or(Some(None), |other| migration.people.get(other).map(Some))?;
            Some(Regard { other, signals, ..*regard })
        });
        let regards = Some(regards.collect::<SmallVec<_>>()).filter(|regards| !regards.is_empty());
        let regards = regards.unwrap_or_else(|| self.regards.clone());
        let mut carriage = old.carriage.clone();
        carriage.migrate(|motion| migration.motions.get(motion));
        *self = Self {
            stack: old.stack.migrated(&migration.new.program.profiles, carry),
            focus: old.focus.min(regards.len() - 1),
            regards,
            gaze: old.gaze.migrated(migration),
            talk: old.talk.migrated(migration),
            stance: Stance { with: None, profile: None, ..old.stance },
            carriage,
            animation: old.animation.and_then(|motion| migration.motions.get(motion)),
            stream: old.stream.clone(),
            ..*old
        };
    }
}
