//! A character's traits.

use mien_base::ids::{Id, TraitId};
use smallvec::SmallVec;

/// Each built-in trait and its opposite pole. A project's own traits come after these.
pub const BIG_FIVE: [(&str, &str); 5] = [
    ("openness", "conventionality"),
    ("conscientiousness", "carelessness"),
    ("extraversion", "introversion"),
    ("agreeableness", "antagonism"),
    ("neuroticism", "stability"),
];
pub const TRAIT_RANGE: [f64; 2] = [0.0, 100.0];
pub const DEFAULT_TRAIT: f64 = 50.0;

/// The level, from 0 to 1, of each Big Five pole followed by its opposite.
pub type PoleLevels = [f64; 2 * BIG_FIVE.len()];

/// A value from 0 to 100 for every trait of a project.
#[derive(Clone, Debug, PartialEq)]
pub struct Personality {
    values: SmallVec<[f64; 8]>,
    levels: PoleLevels,
}

impl Personality {
    /// Takes the values in the order of the project's traits.
    pub fn new(values: impl IntoIterator<Item = f64>) -> Self {
        let mut personality = Self { values: values.into_iter().collect(), levels: PoleLevels::default() };
        for id in (0..personality.values.len()).map(TraitId::new) {
            personality.set(id, personality.get(id));
        }
        personality
    }

    #[inline]
    pub fn get(&self, id: TraitId) -> f64 {
        self.values.get(id.index()).copied().unwrap_or(DEFAULT_TRAIT)
    }

    pub fn set(&mut self, id: TraitId, value: f64) {
        let [low, high] = TRAIT_RANGE;
        let value = if value.is_nan() { DEFAULT_TRAIT } else { value.clamp(low, high) };
        if let Some(slot) = self.values.get_mut(id.index()) {
            *slot = value;
        }
        if let Some(levels) = self.levels.get_mut(2 * id.index()..2 * id.index() + 2) {
            levels.copy_from_slice(&[value / high, (high - value) / high]);
        }
    }

    #[must_use]
    pub fn with(mut self, traits: impl IntoIterator<Item = (TraitId, f64)>) -> Self {
        traits.into_iter().for_each(|(id, value)| self.set(id, value));
        self
    }

    pub fn values(&self) -> &[f64] {
        &self.values
    }

    #[inline]
    pub fn levels(&self) -> &PoleLevels {
        &self.levels
    }
}
