//! Who uses each object, and who waits in line for it. Minds state their claims, and these are settled after the tick
//! in the order of names.

use std::collections::{BTreeMap, BTreeSet};

use mien_base::ids::{Name, PersonId};
use mien_base::time::Tick;

use crate::saved::SavedUsage;
use crate::scene::{AreaId, Departures, Migration, Scene};

#[derive(Clone, Debug, Default)]
pub(super) struct Occupancy(BTreeMap<AreaId, Usage>);

#[derive(Clone, Debug, Default)]
pub(super) struct Usage {
    /// From the head.
    pub line: Vec<PersonId>,
    /// Those whose turn has come.
    pub served: Vec<PersonId>,
    pub reserved: Vec<PersonId>,
    pub seated: Vec<PersonId>,
}

/// What one mind claims. Each tick tells a new claim from an earlier one on the same object.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Claims {
    pub queue: Option<(AreaId, Tick)>,
    pub reservation: Option<(AreaId, Tick)>,
    pub seat: Option<AreaId>,
}

static UNUSED: Usage = Usage { line: Vec::new(), served: Vec::new(), reserved: Vec::new(), seated: Vec::new() };

impl Usage {
    fn lists(&self) -> [&Vec<PersonId>; 4] {
        [&self.line, &self.served, &self.reserved, &self.seated]
    }

    fn of_lists([line, served, reserved, seated]: [Vec<PersonId>; 4]) -> Self {
        Self { line, served, reserved, seated }
    }

    pub fn is_used_by(&self, person: PersonId) -> bool {
        [&self.served, &self.reserved, &self.seated].iter().any(|users| users.contains(&person))
    }

    pub fn user_count(&self) -> usize {
        let reserved = self.reserved.iter().filter(|person| !self.served.contains(person));
        let seated =
            self.seated.iter().filter(|person| !self.served.contains(person) && !self.reserved.contains(person));
        self.served.len() + reserved.count() + seated.count()
    }

    /// Whether someone could have it now, without passing anyone who waits.
    pub fn admits(&self, person: PersonId, room: usize) -> bool {
        self.is_used_by(person) || self.line.is_empty() && self.user_count() < room
    }

    /// Gives turns from the head of the line. Whoever uses the object already takes no more room, and so need not wait.
    fn serve(&mut self, room: usize) {
        let mut is_blocked = false;
        for person in std::mem::take(&mut self.line) {
            let is_served = self.is_used_by(person) || !is_blocked && self.user_count() < room;
            is_blocked |= !is_served;
            if is_served { &mut self.served } else { &mut self.line }.push(person);
        }
    }
}

impl Occupancy {
    pub fn of(&self, object: AreaId) -> &Usage {
        self.0.get(&object).unwrap_or(&UNUSED)
    }

    pub fn iter(&self) -> impl Iterator<Item = (AreaId, &Usage)> {
        self.0.iter().map(|(&object, usage)| (object, usage))
    }

    /// Takes in each change of claims, from the first to the second. Gives those whose place may have changed.
    pub fn settle(&mut self, scene: &Scene, changes: &[(PersonId, [Claims; 2])]) -> Vec<PersonId> {
        let mut touched = BTreeSet::new();
        for &(person, [before, after]) in changes {
            let mut change = |objects: [Option<AreaId>; 2], list: fn(&mut Usage) -> &mut Vec<PersonId>| {
                touched.extend(objects.into_iter().flatten());
                let [left, joined] = objects;
                left.into_iter()
                    .for_each(|left| list(self.0.entry(left).or_default()).retain(|&other| other != person));
                joined.into_iter().for_each(|joined| list(self.0.entry(joined).or_default()).push(person));
            };
            let [queues, reservations] = [[before.queue, after.queue], [before.reservation, after.reservation]];
            if let [left, joined] = queues.map(|queue| queue.map(|(object, _)| object))
                && queues[0] != queues[1]
            {
                change([left, None], |usage| &mut usage.served);
                change([left, joined], |usage| &mut usage.line);
            }
            if reservations[0] != reservations[1] {
                change([reservations[0].map(|(object, _)| object), None], |usage| &mut usage.reserved);
            }
            if before.seat != after.seat {
                change([before.seat, after.seat], |usage| &mut usage.seated);
            }
        }
        let stirred = self.serve(scene, touched);
        for &(person, [before, after]) in changes {
            if let Some((object, _)) = after.reservation.filter(|_| before.reservation != after.reservation)
                && self.of(object).admits(person, scene.area(object).room())
            {
                self.0.entry(object).or_default().reserved.push(person);
            }
        }
        stirred
    }

    fn serve(&mut self, scene: &Scene, objects: impl IntoIterator<Item = AreaId>) -> Vec<PersonId> {
        let mut stirred = Vec::new();
        for object in objects {
            let usage = self.0.entry(object).or_default();
            stirred.extend(&usage.line);
            usage.serve(scene.area(object).room());
            if usage.lists().iter().all(|list| list.is_empty()) {
                self.0.remove(&object);
            }
        }
        stirred
    }

    /// Gives those whose place may have changed.
    pub fn forget(&mut self, scene: &Scene, gone: &Departures) -> Vec<PersonId> {
        let mut touched = Vec::new();
        for (&object, usage) in &mut self.0 {
            if usage.lists().into_iter().flatten().any(|&person| gone.has(person)) {
                let staying = |list: &Vec<_>| list.iter().copied().filter(|&person| !gone.has(person)).collect();
                *usage = Usage::of_lists(usage.lists().map(staying));
                touched.push(object);
            }
        }
        self.serve(scene, touched)
    }

    /// The objects may have more room than they had.
    fn settled(usages: impl Iterator<Item = (AreaId, Usage)>, scene: &Scene) -> Self {
        let mut occupancy = Self(usages.collect());
        occupancy.serve(scene, occupancy.0.keys().copied().collect::<Vec<_>>());
        occupancy
    }

    #[must_use]
    pub fn migrated(&self, migration: &Migration<'_>) -> Self {
        let people = |list: &Vec<_>| list.iter().filter_map(|&person| migration.people.get(person)).collect();
        let migrated = |(object, usage): (_, &Usage)| {
            Some((migration.object(object)?, Usage::of_lists(usage.lists().map(people))))
        };
        Self::settled(self.iter().filter_map(migrated), migration.new)
    }

    pub fn saved(&self, scene: &Scene) -> BTreeMap<Name, SavedUsage> {
        let saved = |(object, usage): (_, &Usage)| {
            let [line, served, reserved, seated] =
                usage.lists().map(|list| list.iter().map(|&person| scene.people.name(person).clone()).collect());
            (scene.area(object).name.clone(), SavedUsage { line, served, reserved, seated })
        };
        self.iter().map(saved).collect()
    }

    pub fn restored(saved: &BTreeMap<Name, SavedUsage>, scene: &Scene) -> Self {
        let people = |names: &Vec<Name>| names.iter().filter_map(|name| scene.people.id(name)).collect();
        let restored = |(name, SavedUsage { line, served, reserved, seated }): (_, &SavedUsage)| {
            Some((
                scene.object_named(Default::default(), name)?,
                Usage::of_lists([line, served, reserved, seated].map(people)),
            ))
        };
        Self::settled(saved.iter().filter_map(restored), scene)
    }
}

impl Claims {
    #[must_use]
    pub fn migrated(self, migration: &Migration<'_>) -> Self {
        let dated =
            |claim: Option<(AreaId, Tick)>| claim.and_then(|(object, since)| Some((migration.object(object)?, since)));
        Self {
            queue: dated(self.queue),
            reservation: dated(self.reservation),
            seat: self.seat.and_then(|object| migration.object(object)),
        }
    }
}
