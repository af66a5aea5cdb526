use smallvec::SmallVec;

use super::stance::Stance;
use super::state::Mind;
use crate::controller::Controller;
use crate::ids::{Id, PersonId};
use crate::personality::Personality;
use crate::time::Tick;

/// Slower than this is standing.
const WALKING_M_PER_S: f64 = 0.4;

/// What others can read of a character.
#[derive(Clone, Debug)]
pub(super) struct Face {
    pub personality: Personality,
    pub moods: SmallVec<[f64; 6]>,
    pub facts: SmallVec<[f64; 4]>,
    pub is_busy: bool,
    pub is_walking: bool,
    pub is_talking: bool,
    pub stance: Stance,
    pub conversation: Option<u64>,
    pub looks_at: Option<PersonId>,
    pub looks_since: Tick,
    /// Each partner, with their share of gaze.
    regarded: SmallVec<[(PersonId, f64); 1]>,
    /// For each partner in turn, the values of the nodes that their controller can read.
    shown: SmallVec<[f64; 4]>,
}

impl Face {
    pub fn of(mind: &Mind, controller: Option<&Controller>) -> Self {
        let mut face = Self {
            personality: mind.personality.clone(),
            moods: mind.moods.clone(),
            facts: mind.facts.clone(),
            is_busy: false,
            is_walking: false,
            is_talking: false,
            stance: Stance::default(),
            conversation: None,
            looks_at: None,
            looks_since: 0,
            regarded: SmallVec::new(),
            shown: SmallVec::new(),
        };
        face.follow(mind, controller);
        face
    }

    /// Copies the mind's latest state. `Conversations::show` then sets who is talking.
    pub fn follow(&mut self, mind: &Mind, controller: Option<&Controller>) {
        let manner = &mind.manner;
        if self.personality.values() != mind.personality.values() {
            self.personality.clone_from(&mind.personality);
        }
        self.moods.copy_from_slice(&mind.moods);
        self.facts.copy_from_slice(&mind.facts);
        (self.is_busy, self.is_walking) = (mind.is_busy(), manner.speed_m_per_s.abs() >= WALKING_M_PER_S);
        (self.stance, self.is_talking) = (manner.stance, manner.stance.is_saying);
        (self.looks_at, self.looks_since) = (manner.gaze.at, manner.gaze.since);
        self.regarded.clear();
        self.shown.clear();
        for (other, regard) in manner.regards.iter().filter_map(|regard| Some((regard.other?, regard))) {
            self.regarded.push((other, regard.gaze_share));
            let slots = controller.map_or(&[][..], |controller| &controller.shared);
            self.shown.extend(slots.iter().map(|slot| slot.map_or(0.0, |slot| regard.signals.values()[slot.index()])));
        }
    }

    /// The values of the shared controller nodes toward `person`. Empty if they are not a partner.
    pub fn shown_to(&self, person: PersonId) -> &[f64] {
        let Some(row) = self.regarded.iter().position(|&(other, _)| other == person) else { return &[] };
        let width = self.shown.len() / self.regarded.len();
        &self.shown[row * width..][..width]
    }

    pub fn gaze_share_for(&self, person: PersonId) -> f64 {
        self.regarded.iter().find(|&&(other, _)| other == person).map_or(0.0, |&(_, share)| share)
    }
}
