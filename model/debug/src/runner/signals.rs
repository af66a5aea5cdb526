use std::collections::VecDeque;
use std::sync::Arc;

use mien_base::ids::{ControllerId, Id, PersonId, SlotId};
use mien_base::time::{TICKS_PER_SECOND, Tick};
use mien_sim::scene::Migration;

/// The values in one person's controller: now, and over the last ten seconds.
#[derive(Clone, Debug)]
pub struct SignalHistory {
    pub controller: ControllerId,
    /// Whom the values are about.
    pub other: Option<PersonId>,
    /// One for each slot.
    pub now: Vec<f64>,
    pub(super) samples: Samples,
}

/// Every slot's value, five times a second.
#[derive(Clone, Debug, Default)]
pub(super) struct Samples(VecDeque<Arc<[f32]>>);

impl SignalHistory {
    pub const CAPACITY: usize = 50;

    /// Oldest first, five to a second.
    pub fn past(&self, slot: SlotId) -> impl ExactSizeIterator<Item = f32> {
        self.samples.0.iter().map(move |sample| sample[slot.index()])
    }
}

impl Samples {
    pub fn is_due(tick: Tick) -> bool {
        tick.is_multiple_of(TICKS_PER_SECOND / 5)
    }

    pub fn add(&mut self, values: &[f64]) {
        if self.0.len() == SignalHistory::CAPACITY {
            self.0.pop_front();
        }
        self.0.push_back(values.iter().map(|&value| (value as f32).clamp(f32::MIN, f32::MAX)).collect());
    }

    /// `person` is their id in the old scene, then in the new.
    pub fn migrate(&mut self, [was, now]: [PersonId; 2], migration: &Migration<'_>) {
        let (old, new) =
            (migration.old.body_language_def(was).controller, migration.new.body_language_def(now).controller);
        let Some((old, new)) = old.zip(new).filter(|&(old, new)| migration.controllers.get(old) == Some(new)) else {
            return self.0.clear();
        };
        for sample in &mut self.0 {
            let mut values = vec![0.0; migration.new.program.controllers[new].slots.len()];
            migration.slots(old).carry(sample.iter().copied(), &mut values);
            *sample = values.into();
        }
    }
}
