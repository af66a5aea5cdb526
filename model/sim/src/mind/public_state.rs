use mien_base::ids::{Id, PersonId};
use mien_base::time::Tick;
use mien_program::defs::controller::Controller;
use mien_program::defs::personality::Personality;
use smallvec::SmallVec;

use super::state::Mind;
use super::talk_intent::TalkIntent;

/// Slower than this is standing.
const WALKING_M_PER_S: f64 = 0.4;

/// What others can read of a character.
#[derive(Clone, Debug)]
pub(super) struct PublicState {
    pub personality: Personality,
    pub moods: SmallVec<[f64; 6]>,
    pub facts: SmallVec<[f64; 4]>,
    pub is_busy: bool,
    pub is_walking: bool,
    pub is_talking: bool,
    pub talk_intent: TalkIntent,
    pub conversation: Option<u64>,
    pub looks_at: Option<PersonId>,
    pub looks_since: Tick,
    /// Each partner, with their share of gaze.
    gaze_shares: SmallVec<[(PersonId, f64); 1]>,
    /// For each partner in turn, the values of the nodes that their controller can read.
    shown: SmallVec<[f64; 4]>,
}

impl PublicState {
    pub fn of(mind: &Mind, controller: Option<&Controller>) -> Self {
        let mut public_state = Self {
            personality: mind.personality.clone(),
            moods: mind.moods.clone(),
            facts: mind.facts.clone(),
            is_busy: false,
            is_walking: false,
            is_talking: false,
            talk_intent: TalkIntent::default(),
            conversation: None,
            looks_at: None,
            looks_since: 0,
            gaze_shares: SmallVec::new(),
            shown: SmallVec::new(),
        };
        public_state.follow(mind, controller);
        public_state
    }

    /// Copies the mind's latest state. `Conversations::show` then sets who is talking.
    pub fn follow(&mut self, mind: &Mind, controller: Option<&Controller>) {
        let body_language = &mind.body_language;
        if self.personality.values() != mind.personality.values() {
            self.personality.clone_from(&mind.personality);
        }
        self.moods.copy_from_slice(&mind.moods);
        self.facts.copy_from_slice(&mind.facts);
        (self.is_busy, self.is_walking) = (mind.is_busy(), body_language.speed_m_per_s.abs() >= WALKING_M_PER_S);
        (self.talk_intent, self.is_talking) = (body_language.talk_intent, body_language.talk_intent.is_saying);
        (self.looks_at, self.looks_since) = (body_language.gaze.at, body_language.gaze.since);
        self.gaze_shares.clear();
        self.shown.clear();
        for (other, partner) in body_language.partners.iter().filter_map(|partner| Some((partner.other?, partner))) {
            self.gaze_shares.push((other, partner.gaze_share));
            let slots = controller.map_or(&[][..], |controller| &controller.shared);
            self.shown.extend(slots.iter().map(|slot| slot.map_or(0.0, |slot| partner.signals.values()[slot.index()])));
        }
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
