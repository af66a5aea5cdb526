//! Profiles, and the rule by which a stack of them resolves each value.

mod stack;

use std::hash::Hash;

use indexmap::IndexMap;
use mien_base::ids::{EventId, Name, ParameterId, TraitId};
use mien_base::time::Tick;
pub use stack::{LoadCause, ProfileLayer, ProfileStack, StackChange};

use crate::defs::personality::{DEFAULT_TRAIT, TRAIT_RANGE};
use crate::files::format::{Priority, ProfileKind};

/// What a profile can give a value to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Setting {
    Parameter(ParameterId),
    Trait(TraitId),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ProfileValue {
    pub value: f64,
    pub priority: Priority,
}

#[derive(Clone, Debug, Default)]
pub struct Profile {
    pub kind: ProfileKind,
    /// Includes the contributions of the profile's adjectives.
    pub values: IndexMap<Setting, ProfileValue>,
    /// `lasts`, `emoticons` and `event` apply only to a temporary profile.
    pub lasts: Tick,
    pub emoticons: Vec<Name>,
    pub event: Option<EventId>,
}

/// A section of the stack, listed from the bottom. Within a tier, the last profile loaded is on top.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tier {
    Main,
    /// Person, role and situation profiles.
    Context,
    Conversation,
    Temporary,
}

impl Profile {
    /// How long a temporary profile lasts by default.
    pub const DEFAULT_SECONDS: f64 = 8.0;

    /// What this profile adds to each setting when it is used as an adjective, with its slider at 1.
    pub fn shifts(&self) -> impl Iterator<Item = (Setting, f64)> {
        self.values.iter().map(|(&setting, given)| (setting, given.value - middle(setting)))
    }
}

impl Tier {
    pub fn of(kind: ProfileKind) -> Self {
        match kind {
            ProfileKind::Main | ProfileKind::Adjective => Self::Main,
            ProfileKind::Person | ProfileKind::Role | ProfileKind::Situation => Self::Context,
            ProfileKind::Conversation => Self::Conversation,
            ProfileKind::Temporary => Self::Temporary,
        }
    }
}

/// The topmost required value or, if there is none, the topmost optional one. `offers` are listed from the bottom of
/// the stack.
pub fn winner<L>(offers: impl IntoIterator<Item = (L, ProfileValue)>) -> Option<(L, ProfileValue)> {
    // `max_by_key` returns the last of equal items, which is the topmost.
    offers.into_iter().max_by_key(|(_, given)| given.priority)
}

/// Resolves every setting of some profiles, which are given in load order. Each value comes with the index of the
/// profile that supplied it.
pub fn resolve<K: Hash + Eq + Clone>(
    loaded: &[(ProfileKind, IndexMap<K, ProfileValue>)],
) -> IndexMap<K, (usize, ProfileValue)> {
    let mut stack: Vec<_> = loaded.iter().enumerate().collect();
    stack.sort_by_key(|(_, (kind, _))| Tier::of(*kind));
    let settle = |name: &K| winner(stack.iter().filter_map(|(layer, (_, values))| Some((*layer, *values.get(name)?))));
    stack
        .iter()
        .flat_map(|(_, (_, values))| values.keys())
        .filter_map(|name| Some((name.clone(), settle(name)?)))
        .collect()
}

fn middle(setting: Setting) -> f64 {
    if matches!(setting, Setting::Trait(_)) { DEFAULT_TRAIT } else { 0.0 }
}

/// Blends adjectives: the sum of slider times value. A trait is summed as its distance from 50.
pub fn blend<'a>(adjectives: impl IntoIterator<Item = (&'a Profile, f64)>) -> IndexMap<Setting, ProfileValue> {
    let mut sums = IndexMap::new();
    for (adjective, slider) in adjectives.into_iter().filter(|&(_, slider)| slider != 0.0) {
        for (&setting, given) in &adjective.values {
            let sum =
                sums.entry(setting).or_insert(ProfileValue { value: middle(setting), priority: Priority::Optional });
            sum.value += (slider * (given.value - middle(setting))).clamp(f64::MIN, f64::MAX);
            sum.priority = sum.priority.max(given.priority);
        }
    }
    for (setting, sum) in &mut sums {
        let [low, high] = if matches!(setting, Setting::Trait(_)) { TRAIT_RANGE } else { [f64::MIN, f64::MAX] };
        sum.value = sum.value.clamp(low, high);
    }
    sums
}
