use mien_base::ids::{CharacterId, Id, PersonId};
use mien_base::time::Tick;
use smallvec::SmallVec;

use super::mood::Mood;
use super::state::Mind;
use super::talk_intent::TalkIntent;
use crate::scene::Scene;

/// What others can read of a character.
#[derive(Clone, Debug)]
pub(super) struct PublicState {
    pub character: Option<CharacterId>,
    pub traits: SmallVec<[f64; 5]>,
    pub moods: SmallVec<[Mood; 5]>,
    pub facts: SmallVec<[f64; 4]>,
    pub is_busy: bool,
    pub talk_intent: TalkIntent,
    pub looks_at: Option<PersonId>,
    pub looks_since: Tick,
    /// Each partner, with their share of gaze.
    gaze_shares: SmallVec<[(PersonId, f64); 1]>,
    /// For each partner in turn, the values of the nodes that their controller can read.
    shown: SmallVec<[f64; 4]>,
}

impl PublicState {
    pub fn of(mind: &Mind, scene: &Scene) -> Self {
        let mut public_state = Self {
            character: mind.character,
            traits: mind.personality.values().into(),
            moods: mind.moods.clone(),
            facts: mind.facts.clone(),
            is_busy: false,
            talk_intent: TalkIntent::default(),
            looks_at: None,
            looks_since: 0,
            gaze_shares: SmallVec::new(),
            shown: SmallVec::new(),
        };
        public_state.follow(mind, scene);
        public_state
    }

    /// Copies the mind's latest state.
    pub fn follow(&mut self, mind: &Mind, scene: &Scene) {
        let body_language = &mind.body_language;
        self.follow_traits(mind);
        self.facts.copy_from_slice(&mind.facts);
        (self.is_busy, self.talk_intent) = (mind.is_busy(), body_language.talk_intent);
        (self.looks_at, self.looks_since) = (body_language.gaze.at, body_language.gaze.since);
        self.gaze_shares.clear();
        self.shown.clear();
        for (other, partner) in body_language.partners.iter().filter_map(|partner| Some((partner.other?, partner))) {
            self.gaze_shares.push((other, partner.gaze_share));
            let slots = mind.controller(scene).map_or(&[][..], |controller| &controller.shared);
            self.shown.extend(slots.iter().map(|slot| slot.map_or(0.0, |slot| partner.signals.values()[slot.index()])));
        }
    }

    /// Copies the traits, and the moods whose resting values follow from them.
    pub fn follow_traits(&mut self, mind: &Mind) {
        self.traits.copy_from_slice(mind.personality.values());
        self.moods.copy_from_slice(&mind.moods);
    }

    /// The values of the shared controller nodes toward `person`. Empty if they are not a partner.
    pub fn shown_to(&self, person: PersonId) -> &[f64] {
        let Some(row) = self.gaze_shares.iter().position(|&(other, _)| other == person) else { return &[] };
        let width = self.shown.len() / self.gaze_shares.len();
        &self.shown[row * width..][..width]
    }

    pub fn gaze_share_for(&self, person: PersonId) -> f64 {
        self.gaze_shares.iter().find(|&&(other, _)| other == person).map_or(0.0, |&(_, share)| share)
    }
}
