use std::collections::VecDeque;
use std::sync::Arc;

use crate::ids::{ControllerId, Id, PersonId, SlotId};

/// The values in one person's controller: now, and over the last ten seconds.
#[derive(Clone, Debug)]
pub struct SignalHistory {
    pub controller: ControllerId,
    /// Whom the values are about.
    pub other: Option<PersonId>,
    /// One for each slot.
    pub now: Vec<f64>,
    pub(super) samples: VecDeque<Arc<[f32]>>,
}

impl SignalHistory {
    pub const CAPACITY: usize = 50;

    /// Oldest first, five to a second.
    pub fn past(&self, slot: SlotId) -> impl ExactSizeIterator<Item = f32> {
        self.samples.iter().map(move |sample| sample[slot.index()])
    }
}
