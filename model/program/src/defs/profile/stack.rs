use mien_base::ids::{Catalog, PersonId, ProfileId, SituationId};
use mien_base::time::Tick;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{Profile, ProfileValue, Setting, Tier, winner};
use crate::files::format::ProfileKind;

/// What can be done to one profile of a stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StackChange {
    Load,
    Unload,
    /// These two keep it within its tier.
    Raise,
    Lower,
}

type Profiles = Catalog<ProfileId, Profile>;

/// The profiles that one character has loaded, from the bottom.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ProfileStack {
    layers: SmallVec<[ProfileLayer; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ProfileLayer {
    pub profile: ProfileId,
    pub cause: LoadCause,
    /// Set if the profile was unloaded while its cause still holds. The layer stays, so that the cause does not load it
    /// again.
    pub is_off: bool,
    /// The time until a temporary profile expires.
    pub ticks_left: Option<Tick>,
}

/// Why a profile is loaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoadCause {
    Main,
    /// A person profile, which applies only toward this person.
    Person(PersonId),
    Situation(SituationId),
    Conversation,
    /// A rule, or a step of a behaviour.
    Rule,
    User,
}

impl ProfileStack {
    pub fn layers(&self) -> &[ProfileLayer] {
        &self.layers
    }

    /// Unloads the profiles that apply toward people who are gone.
    pub fn forget(&mut self, is_gone: impl Fn(PersonId) -> bool) {
        self.layers.retain(|layer| !layer.cause.person().is_some_and(&is_gone));
    }

    /// A setting's value toward someone, and the index of the layer that supplies it.
    pub fn winner(
        &self,
        profiles: &Profiles,
        setting: Setting,
        toward: Option<PersonId>,
    ) -> Option<(usize, ProfileValue)> {
        let counted = self.layers.iter().enumerate().filter(|(_, layer)| layer.counts_toward(toward));
        winner(counted.filter_map(|(index, layer)| Some((index, *profiles[layer.profile].values.get(&setting)?))))
    }

    /// Loads and unloads the automatic layers to match `wanted`. `note` is called for each change.
    pub fn follow(
        &mut self,
        wanted: &[(ProfileId, LoadCause)],
        profiles: &Profiles,
        mut note: impl FnMut(ProfileLayer, StackChange),
    ) {
        self.remove(|layer| layer.cause.is_automatic() && !wanted.contains(&(layer.profile, layer.cause)), &mut note);
        for &(profile, cause) in wanted {
            if !self.layers.iter().any(|layer| (layer.profile, layer.cause) == (profile, cause)) {
                note(
                    self.add(ProfileLayer { profile, cause, is_off: false, ticks_left: None }, profiles),
                    StackChange::Load,
                );
            }
        }
    }

    /// Advances one tick. Temporary profiles expire, and conversation profiles are unloaded if the conversation has
    /// ended.
    pub fn age(
        &mut self,
        has_left_conversation: bool,
        profiles: &Profiles,
        note: impl FnMut(ProfileLayer, StackChange),
    ) {
        let is_for_conversation = |layer: &ProfileLayer| {
            !layer.cause.is_automatic() && profiles[layer.profile].kind == ProfileKind::Conversation
        };
        self.remove(|layer| layer.ticks_left == Some(0) || has_left_conversation && is_for_conversation(layer), note);
        self.layers.iter_mut().filter_map(|layer| layer.ticks_left.as_mut()).for_each(|left| *left -= 1);
    }

    /// Applies a change from the user or a rule. `toward` selects among several layers of one person profile.
    pub fn change(
        &mut self,
        (profile, toward): (ProfileId, Option<PersonId>),
        (change, cause): (StackChange, LoadCause),
        profiles: &Profiles,
        mut note: impl FnMut(ProfileLayer, StackChange),
    ) {
        let is_meant = |layer: &ProfileLayer| layer.profile == profile && layer.cause.person() == toward;
        let ticks_left = (profiles[profile].kind == ProfileKind::Temporary).then_some(profiles[profile].lasts);
        match (change, self.layers.iter().rposition(is_meant)) {
            (StackChange::Load, Some(index)) if self.layers[index].ticks_left.is_some() => {
                // Loading a temporary profile again restarts its timer, and moves it to the top.
                let layer = self.layers.remove(index);
                self.add(ProfileLayer { ticks_left, ..layer }, profiles);
            }
            (StackChange::Load | StackChange::Unload, Some(_)) => {
                let is_off = change == StackChange::Unload;
                for layer in self.layers.iter_mut().filter(|layer| is_meant(layer) && layer.is_off != is_off) {
                    layer.is_off = is_off;
                    note(*layer, change);
                }
                self.layers.retain(|layer| !layer.is_off || layer.cause.is_automatic());
            }
            (StackChange::Load, None) => {
                note(self.add(ProfileLayer { profile, cause, is_off: false, ticks_left }, profiles), change)
            }
            (StackChange::Raise | StackChange::Lower, Some(index)) => {
                if let Some(neighbour) = self.neighbour(index, change == StackChange::Raise, profiles) {
                    note(self.layers[index], change);
                    self.layers.swap(index, neighbour);
                }
            }
            (_, None) => {}
        }
    }

    /// The position of the layer above or below, if that is of the same tier.
    pub fn neighbour(&self, index: usize, is_above: bool, profiles: &Profiles) -> Option<usize> {
        let next = if is_above { index + 1 } else { index.checked_sub(1)? };
        (self.layers.get(next)?.tier(profiles) == self.layers[index].tier(profiles)).then_some(next)
    }

    /// This stack in a reloaded program. `carry` maps each layer, and returns `None` to drop it.
    #[must_use]
    pub fn migrated(&self, profiles: &Profiles, carry: impl Fn(ProfileLayer) -> Option<ProfileLayer>) -> Self {
        Self::of(self.layers.iter().copied().filter_map(carry), profiles)
    }

    /// Builds a stack, with the layers sorted by tier.
    pub fn of(layers: impl Iterator<Item = ProfileLayer>, profiles: &Profiles) -> Self {
        let mut layers: SmallVec<_> = layers.collect();
        layers.sort_by_key(|layer: &ProfileLayer| layer.tier(profiles));
        Self { layers }
    }

    fn add(&mut self, layer: ProfileLayer, profiles: &Profiles) -> ProfileLayer {
        let place = self.layers.partition_point(|below| below.tier(profiles) <= layer.tier(profiles));
        self.layers.insert(place, layer);
        layer
    }

    fn remove(&mut self, is_over: impl Fn(&ProfileLayer) -> bool, mut note: impl FnMut(ProfileLayer, StackChange)) {
        self.layers.retain(|layer| {
            if is_over(layer) && !layer.is_off {
                note(*layer, StackChange::Unload);
            }
            !is_over(layer)
        });
    }
}

impl ProfileLayer {
    pub fn tier(&self, profiles: &Profiles) -> Tier {
        if self.cause == LoadCause::Main { Tier::Main } else { Tier::of(profiles[self.profile].kind) }
    }

    pub fn counts_toward(&self, other: Option<PersonId>) -> bool {
        !self.is_off && self.cause.person().is_none_or(|person| Some(person) == other)
    }
}

impl LoadCause {
    /// Whether profiles with this cause are loaded and unloaded automatically.
    pub(crate) fn is_automatic(self) -> bool {
        !matches!(self, Self::Rule | Self::User)
    }

    pub fn person(self) -> Option<PersonId> {
        if let Self::Person(person) = self { Some(person) } else { None }
    }

    pub fn situation(self) -> Option<SituationId> {
        if let Self::Situation(id) = self { Some(id) } else { None }
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Main => "main",
            Self::Person(_) => "person",
            Self::Situation(_) => "situation",
            Self::Conversation => "conversation",
            Self::Rule => "rule",
            Self::User => "user",
        }
    }
}
