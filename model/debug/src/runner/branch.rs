use std::sync::Arc;

use mien_base::ids::Name;
use mien_base::progress::ProgressMut;
use mien_base::time::Tick;
use mien_replay::history::{InputLog, Lanes, LoggedInput};
use mien_replay::recording::{Mismatch, Recording};
use mien_sim::protocol::Stimulus;
use mien_sim::simulation::{Input, Simulation};

use super::plots::{Plot, WatchSpec};
use super::snapshot::Snapshot;
use super::snapshot_store::SnapshotStore;

/// The share of a branch's memory budget that its lanes may take.
const LANES_SHARE: usize = 4;

/// One version of a run: its inputs, and snapshots from which any of its ticks can be simulated again.
#[derive(Clone, Debug)]
pub(super) struct Branch {
    pub label: BranchLabel,
    /// It may hold inputs past its end, which are applied when the branch gets there.
    pub input_log: InputLog,
    pub lanes: Lanes,
    pub snapshots: SnapshotStore,
    pub plots: Vec<Plot>,
    pub budget_bytes: usize,
    /// The recording that it replays, and the first difference from that recording.
    pub recording: Option<Arc<Recording>>,
    pub mismatch: Option<Mismatch>,
    /// How far the game that it follows has come. It never runs farther.
    pub fed_until: Option<Tick>,
    /// The memory that the game's inputs take.
    fed_bytes: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BranchLabel {
    /// The original is 0.
    pub id: u32,
    /// Where it parts from the original.
    pub since: Option<Tick>,
    /// What was changed.
    pub change: String,
}

impl BranchLabel {
    pub fn name(&self) -> String {
        if self.id == 0 { "Original".to_owned() } else { format!("What if {}", self.id) }
    }
}

impl Branch {
    /// A branch at the start of `input_log`, and its first snapshot.
    pub fn new(input_log: InputLog, budget_bytes: usize) -> (Self, Snapshot) {
        let mut snapshot = Snapshot::new((*input_log.start).clone());
        let branch = Self {
            label: BranchLabel { id: 0, since: None, change: String::new() },
            input_log: InputLog { end: snapshot.tick(), ..input_log },
            lanes: Lanes::default(),
            snapshots: SnapshotStore::new(&snapshot),
            plots: Vec::new(),
            budget_bytes,
            recording: None,
            mismatch: None,
            fed_until: None,
            fed_bytes: 0,
        };
        branch.take_inputs(&mut snapshot);
        (branch, snapshot)
    }

    pub fn first_tick(&self) -> Tick {
        self.input_log.start.tick()
    }

    /// Where the past ends.
    pub fn end(&self) -> Tick {
        self.recording
            .as_ref()
            .map_or(0, |recording| recording.input_log.end)
            .max(self.input_log.end)
            .max(self.fed_until.unwrap_or_default())
    }

    pub fn take_inputs(&self, snapshot: &mut Snapshot) {
        self.input_log.inputs_at(snapshot.tick()).for_each(|input| snapshot.apply(&input));
    }

    /// Runs one tick. `look` sees it before the next tick's inputs do.
    pub fn step<T>(&mut self, snapshot: &mut Snapshot, focus: Option<&Name>, look: impl FnOnce(&Simulation) -> T) -> T {
        if self.fed_until == Some(snapshot.tick()) {
            return look(&snapshot.simulation);
        }
        let is_new = snapshot.tick() == self.input_log.end;
        snapshot.step(focus);
        if is_new {
            self.input_log.end += 1;
            self.lanes.follow(&snapshot.simulation);
            self.mismatch = self.mismatch.take().or_else(|| self.recording.as_ref()?.mismatch(&snapshot.simulation));
            self.thin_lanes();
        }
        self.snapshots.offer(snapshot, self.room_for_snapshots());
        self.plots.iter_mut().for_each(|plot| plot.follow(&snapshot.simulation));
        let seen = look(&snapshot.simulation);
        self.take_inputs(snapshot);
        seen
    }

    pub fn set_budget(&mut self, bytes: usize, near: Tick) {
        self.budget_bytes = bytes;
        self.thin_lanes();
        self.snapshots.thin(near, self.room_for_snapshots());
    }

    fn room_for_snapshots(&self) -> usize {
        self.budget_bytes.saturating_sub(self.lanes.bytes() + self.fed_bytes)
    }

    fn thin_lanes(&mut self) {
        while self.lanes.bytes() > self.budget_bytes / LANES_SHARE && self.lanes.known_from() < self.input_log.end {
            let known_from = self.lanes.known_from().max(self.first_tick());
            self.lanes.forget_before(known_from + (self.input_log.end - known_from).div_ceil(8));
        }
    }

    /// The state before a tick, with its inputs applied. It is simulated from the nearest snapshot, or from `near` if
    /// that is nearer. `keep_going` is given the share that is done, and cancels by returning false.
    pub fn snapshot_at(
        &mut self,
        tick: Tick,
        near: Option<&Snapshot>,
        focus: Option<&Name>,
        keep_going: ProgressMut<'_>,
    ) -> Option<Snapshot> {
        let tick = tick.min(self.fed_until.unwrap_or(Tick::MAX));
        let stored = self.snapshots.before(tick);
        let mut snapshot = match near.filter(|near| (stored.tick()..=tick).contains(&near.tick())) {
            Some(near) => near.clone(),
            None => {
                let mut snapshot = stored.clone();
                self.take_inputs(&mut snapshot);
                snapshot
            }
        };
        let first = snapshot.tick();
        while snapshot.tick() < tick {
            (self.mismatch.is_none() && keep_going((snapshot.tick() - first) as f32 / (tick - first) as f32))
                .then_some(())?;
            self.step(&mut snapshot, focus, |_| ());
        }
        Some(snapshot)
    }

    /// A branch that is the same up to a tick. It keeps the user's later inputs, except those that force a draw.
    pub fn fork(&self, id: u32, tick: Tick, change: String) -> Self {
        let since = Some(self.label.since.map_or(tick, |since| since.min(tick)));
        let mut fork =
            Self { label: BranchLabel { id, since, change }, recording: None, fed_until: None, ..self.clone() };
        fork.input_log.end = tick;
        fork.input_log.inputs.retain_from(tick, |_, logged_input| {
            !matches!(logged_input, LoggedInput::Stimulus(Stimulus::Force { .. }))
        });
        fork.lanes.cut_off_at(tick);
        fork.snapshots.cut_off_after(tick);
        fork.plots.iter_mut().for_each(|plot| plot.cut_off_at(tick));
        fork
    }

    /// Adds the inputs of a game's next tick. Inputs cannot be thinned as snapshots can, so once they take half the
    /// budget the oldest ticks are dropped, though never the one that is `shown`.
    pub fn add_game_tick(&mut self, inputs: &[Input], shown: Tick) {
        let Some(tick) = self.fed_until else { return };
        for logged_input in inputs.iter().map(LoggedInput::of) {
            self.fed_bytes += logged_input.bytes();
            self.input_log.inputs.add(tick, logged_input);
        }
        self.fed_until = Some(tick + 1);
        let start = self.snapshots.after(self.first_tick() + (tick - self.first_tick()) / 4);
        if let Some(start) = start.filter(|start| self.fed_bytes > self.budget_bytes / 2 && start.tick() <= shown) {
            self.input_log.start = Arc::new(start.simulation.clone());
            let first = self.first_tick();
            self.input_log.inputs.forget_before(first);
            self.snapshots.forget_before(first);
            self.lanes.forget_before(first);
            self.fed_bytes = self.input_log.inputs.iter().map(|(_, logged_input)| logged_input.bytes()).sum();
        }
    }

    /// Adds an input at the end.
    pub fn log_input(&mut self, input: &Input) {
        let (tick, logged_input) = (self.input_log.end, LoggedInput::of(input));
        if logged_input.is_reload() {
            // A later version of the files, taken over from another branch, would undo this one.
            self.input_log.inputs.retain_from(tick + 1, |_, later| !later.is_reload());
        }
        self.input_log.inputs.add(tick, logged_input);
    }

    pub fn watch(&mut self, watched: &[WatchSpec]) {
        let plot = |watched: &WatchSpec| {
            self.plots
                .iter()
                .find(|plot| plot.watched == *watched)
                .cloned()
                .unwrap_or_else(|| Plot::new(watched.clone()))
        };
        self.plots = watched.iter().map(plot).collect();
    }

    /// Runs the ticks around `now` that a plot has no value for. Says whether it ran any, or nothing if it is cancelled
    /// before it begins.
    pub fn fill_plots(&mut self, now: Tick, keep_going: ProgressMut<'_>) -> Option<bool> {
        let ticks = now.saturating_sub(Plot::REACH).max(self.first_tick())..(now + Plot::REACH).min(self.input_log.end);
        let is_missing = |&tick: &Tick| !self.plots.iter().all(|plot| plot.has(tick));
        let Some((first, last)) = ticks.clone().find(is_missing).zip(ticks.clone().rfind(is_missing)) else {
            return Some(false);
        };
        let mut snapshot = self.snapshot_at(first, None, None, keep_going)?;
        let start = snapshot.tick();
        while snapshot.tick() <= last && keep_going((snapshot.tick() - first) as f32 / (last + 1 - first) as f32) {
            self.step(&mut snapshot, None, |_| ());
        }
        Some(snapshot.tick() > start)
    }

    pub fn bytes(&self) -> usize {
        self.snapshots.bytes() + self.lanes.bytes() + self.fed_bytes
    }
}
