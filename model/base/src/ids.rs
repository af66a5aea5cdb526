//! The indexes that names compile to, and the ordered map that holds both.

use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::ops::{Index, IndexMut};
use std::sync::Arc;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

/// A name from a project file, cheap to copy.
pub type Name = Arc<str>;

/// An index into one compiled program. It is invalid in any other program, and is never saved.
pub trait Id: Copy + Eq {
    fn new(index: usize) -> Self;
    fn index(self) -> usize;
}

macro_rules! ids {
    ($($id:ident),*) => {$(
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $id(pub u32);

        impl Id for $id {
            #[inline]
            fn new(index: usize) -> Self {
                Self(index as u32)
            }

            #[inline]
            fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids!(TraitId, MoodId, AttitudeId, FactId, GroupId, SenseId, EventId, PlaceId);
ids!(MachineId, StateId, TransitionId, BehaviourId, GoalId, RulesId, RuleId, TriggerId, LineId, TranslationId);
ids!(CharacterId, CastId, ScenarioId, PersonId, ControlId, OutcomeId, ArrivalId);
ids!(ActionId, ArgumentId, ResultId);
ids!(ControllerId, SlotId, SharedId, ParameterId, ProfileId, MotionId, SituationId);

/// Named things in the author's order, found by name while compiling and by id while running.
#[derive(Clone, Debug)]
pub struct Catalog<I, T> {
    entries: IndexMap<Name, T>,
    id: PhantomData<I>,
}

impl<I: Id, T> Catalog<I, T> {
    /// Adds an entry, or replaces the one of that name and keeps its id.
    pub fn insert(&mut self, name: impl Into<Name>, value: T) -> I {
        I::new(self.entries.insert_full(name.into(), value).0)
    }

    pub fn id(&self, name: &str) -> Option<I> {
        self.entries.get_index_of(name).map(I::new)
    }

    pub fn get(&self, name: &str) -> Option<&T> {
        self.entries.get(name)
    }

    pub fn name(&self, id: I) -> &Name {
        self.entries.as_slice().get_index(id.index()).expect("an id comes from the catalog that it indexes").0
    }

    /// Turns values that are indexed by id into a map by name, keeping those that pass `is_wanted`.
    pub fn named(&self, values: &[f64], is_wanted: impl Fn(I, f64) -> bool) -> BTreeMap<Name, f64> {
        let wanted = self.iter().zip(values).filter(|&((id, ..), &value)| is_wanted(id, value));
        wanted.map(|((_, name, _), &value)| (name.clone(), value)).collect()
    }

    /// The reverse of [`Self::named`]: pairs each value with its id, and skips unknown names.
    pub fn known<'a, V>(&self, values: &'a BTreeMap<Name, V>) -> impl Iterator<Item = (I, &'a V)> {
        values.iter().filter_map(|(name, value)| Some((self.id(name)?, value)))
    }

    /// Sorts the entries by name, which changes their ids.
    pub fn sort_by_name(&mut self) {
        self.entries.sort_unstable_keys();
    }

    pub fn into_entries(self) -> impl ExactSizeIterator<Item = (Name, T)> {
        self.entries.into_iter()
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn ids(&self) -> impl Iterator<Item = I> + use<I, T> {
        (0..self.len()).map(I::new)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.entries.keys().map(|name| &**name)
    }

    pub fn values(&self) -> impl Iterator<Item = &T> {
        self.entries.values()
    }

    pub fn iter(&self) -> impl Iterator<Item = (I, &Name, &T)> {
        self.entries.iter().enumerate().map(|(index, (name, value))| (I::new(index), name, value))
    }
}

impl<I, T> Default for Catalog<I, T> {
    fn default() -> Self {
        Self { entries: IndexMap::default(), id: PhantomData }
    }
}

impl<I: Id, T> Index<I> for Catalog<I, T> {
    type Output = T;

    #[inline]
    fn index(&self, id: I) -> &T {
        &self.entries[id.index()]
    }
}

impl<I: Id, T> IndexMut<I> for Catalog<I, T> {
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.entries[id.index()]
    }
}

impl<I, N: Into<Name>, T> FromIterator<(N, T)> for Catalog<I, T> {
    fn from_iter<E: IntoIterator<Item = (N, T)>>(entries: E) -> Self {
        Self { entries: entries.into_iter().map(|(name, value)| (name.into(), value)).collect(), id: PhantomData }
    }
}

/// `wanted` if it is free, or else the first of `wanted 2`, `wanted 3`, ... that is.
pub fn free_name(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    if !is_taken(wanted) {
        return wanted.to_owned();
    }
    let stem = wanted.rsplit_once(' ').filter(|(_, tail)| tail.parse::<u32>().is_ok()).map_or(wanted, |(stem, _)| stem);
    (2..u64::MAX).map(|number| format!("{stem} {number}")).find(|name| !is_taken(name)).unwrap_or_default()
}

impl PersonId {
    /// Sets this person's entry in a list that is indexed by person. A new slot's entry goes at the end.
    pub fn put<T>(self, value: T, list: &mut Vec<T>) {
        if self.index() == list.len() { list.push(value) } else { list[self.index()] = value }
    }
}

/// The senses that every project has.
impl SenseId {
    pub const VIEW: Self = Self(0);
    pub const ATTENTION: Self = Self(1);
}

/// The events that every project has.
impl EventId {
    pub const TOUCHED: Self = Self(0);
    pub const FAILED: Self = Self(1);
    pub const ADDRESSED: Self = Self(2);
}
