use std::collections::BTreeMap;
use std::sync::Arc;

use mien_base::time::{TICKS_PER_SECOND, Tick};

use super::moods::MoodHistory;
use super::snapshot::Snapshot;

/// A seek runs at most this many ticks, until the memory budget is reached.
pub(super) const SNAPSHOT_INTERVAL: Tick = 8 * TICKS_PER_SECOND;

/// The snapshots from which a seek starts. Each is from before the inputs of its tick.
#[derive(Clone, Debug)]
pub(super) struct SnapshotStore {
    /// Never empty.
    by_tick: BTreeMap<Tick, StoredSnapshot>,
}

#[derive(Clone, Debug)]
struct StoredSnapshot {
    snapshot: Arc<Snapshot>,
    bytes: [usize; 2],
}

impl SnapshotStore {
    pub fn new(first: &Snapshot) -> Self {
        let mut snapshots = Self { by_tick: BTreeMap::new() };
        snapshots.keep(first);
        snapshots
    }

    fn keep(&mut self, snapshot: &Snapshot) {
        self.by_tick
            .insert(snapshot.tick(), StoredSnapshot { bytes: snapshot.bytes(), snapshot: Arc::new(snapshot.clone()) });
    }

    /// Stores a snapshot if one is due, and then drops others down to `budget` bytes, sparing those near it.
    pub fn offer(&mut self, snapshot: &Snapshot, budget: usize) {
        let tick = snapshot.tick();
        if !tick.is_multiple_of(SNAPSHOT_INTERVAL) || self.by_tick.contains_key(&tick) {
            return;
        }
        self.keep(snapshot);
        self.thin(tick, budget);
    }

    /// The first and the last always stay.
    pub fn thin(&mut self, near: Tick, budget: usize) {
        while self.bytes() > budget {
            let ticks: Vec<_> = self.by_tick.keys().copied().collect();
            let loss = |three: &&[Tick]| (three[2] - three[0]) as f64 / ((three[1].abs_diff(near) + 1) as f64).sqrt();
            let Some(three) = ticks.windows(3).min_by(|a, b| loss(a).total_cmp(&loss(b))) else { return };
            self.by_tick.remove(&three[1]);
        }
    }

    /// The last that is not after a tick, or else the first.
    pub fn before(&self, tick: Tick) -> &Snapshot {
        let found = self.by_tick.range(..=tick).next_back().or(self.by_tick.first_key_value());
        &found.expect("the first snapshot always stays").1.snapshot
    }

    pub fn after(&self, tick: Tick) -> Option<&Snapshot> {
        self.by_tick.range(tick + 1..).next().map(|(_, stored)| &*stored.snapshot)
    }

    /// There must be a snapshot at `tick`.
    pub fn forget_before(&mut self, tick: Tick) {
        self.by_tick = self.by_tick.split_off(&tick);
    }

    pub fn cut_off_after(&mut self, tick: Tick) {
        self.by_tick.split_off(&(tick + 1));
    }

    /// Branches that share a snapshot share its cost.
    pub fn bytes(&self) -> usize {
        let mut previous = 0;
        let bytes = |(&tick, stored): (&Tick, &StoredSnapshot)| {
            let ([own, moods], gap) = (stored.bytes, tick - std::mem::replace(&mut previous, tick));
            (own + moods * gap.min(MoodHistory::SPAN) as usize / MoodHistory::SPAN as usize)
                / Arc::strong_count(&stored.snapshot)
        };
        self.by_tick.iter().map(bytes).sum()
    }
}
