use std::sync::Arc;

use super::moment::Moment;
use super::plots::{Plot, Watched};
use super::snapshots::Snapshots;
use crate::exchange::Stimulus;
use crate::history::{Cue, Lanes, Script};
use crate::ids::Name;
use crate::recording::{Mismatch, Recording};
use crate::simulation::{Input, Simulation};
use crate::time::Tick;

/// The share of a branch's memory budget that its lanes may take.
const LANES_SHARE: usize = 4;

/// One version of a run: its inputs, and snapshots from which any of its ticks can be simulated again.
#[derive(Clone, Debug)]
pub(super) struct Branch {
    pub label: BranchLabel,
    /// It may hold inputs past its end, which are applied when the branch gets there.
    pub script: Script,
    pub lanes: Lanes,
    pub snapshots: Snapshots,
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
    /// None of the script has run yet. Gives the first moment too.
    pub fn new(script: Script, budget_bytes: usize) -> (Self, Moment) {
        let mut moment = Moment::new((*script.start).clone());
        let branch = Self {
            label: BranchLabel { id: 0, since: None, change: String::new() },
            script: Script { end: moment.tick(), ..script },
            lanes: Lanes::default(),
            snapshots: Snapshots::new(&moment),
            plots: Vec::new(),
            budget_bytes,
            recording: None,
            mismatch: None,
            fed_until: None,
            fed_bytes: 0,
        };
        branch.take_inputs(&mut moment);
        (branch, moment)
    }

    pub fn first_tick(&self) -> Tick {
        self.script.start.tick()
    }

    /// Where the past ends.
    pub fn end(&self) -> Tick {
        self.recording
            .as_ref()
            .map_or(0, |recording| recording.script.end)
            .max(self.script.end)
            .max(self.fed_until.unwrap_or_default())
    }

    pub fn take_inputs(&self, moment: &mut Moment) {
        self.script.inputs_at(moment.tick()).for_each(|input| moment.apply(&input));
    }

    /// Runs one tick. `look` sees it before the next tick's inputs do.
    pub fn step<T>(&mut self, moment: &mut Moment, focus: Option<&Name>, look: impl FnOnce(&Simulation) -> T) -> T {
        if self.fed_until == Some(moment.tick()) {
            return look(&moment.simulation);
        }
        let is_new = moment.tick() == self.script.end;
        moment.step(focus);
        if is_new {
            self.script.end += 1;
            self.lanes.follow(&moment.simulation);
            self.mismatch = self.mismatch.take().or_else(|| self.recording.as_ref()?.mismatch(&moment.simulation));
            self.thin_lanes();
        }
        self.snapshots.offer(moment, self.room_for_snapshots());
        self.plots.iter_mut().for_each(|plot| plot.follow(&moment.simulation));
        let seen = look(&moment.simulation);
        self.take_inputs(moment);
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
        while self.lanes.bytes() > self.budget_bytes / LANES_SHARE && self.lanes.known_from() < self.script.end {
            let known_from = self.lanes.known_from().max(self.first_tick());
            self.lanes.forget_before(known_from + (self.script.end - known_from).div_ceil(8));
        }
    }

    /// The state before a tick, with its inputs applied. It is simulated from the nearest snapshot, or from `near` if
    /// that is nearer. `goes_on` is given the share that is done, and cancels by returning false.
    pub fn moment_at(
        &mut self,
        tick: Tick,
        near: Option<&Moment>,
        focus: Option<&Name>,
        goes_on: &mut dyn FnMut(f32) -> bool,
    ) -> Option<Moment> {
        let tick = tick.min(self.fed_until.unwrap_or(Tick::MAX));
        let snapshot = self.snapshots.before(tick);
        let mut moment = match near.filter(|near| (snapshot.tick()..=tick).contains(&near.tick())) {
            Some(near) => near.clone(),
            None => {
                let mut moment = snapshot.clone();
                self.take_inputs(&mut moment);
                moment
            }
        };
        let first = moment.tick();
        while moment.tick() < tick {
            (self.mismatch.is_none() && goes_on((moment.tick() - first) as f32 / (tick - first) as f32))
                .then_some(())?;
            self.step(&mut moment, focus, |_| ());
        }
        Some(moment)
    }

    /// A branch that is the same up to a tick. It keeps the user's later inputs, except those that force a draw.
    pub fn fork(&self, id: u32, tick: Tick, change: String) -> Self {
        let since = Some(self.label.since.map_or(tick, |since| since.min(tick)));
        let mut fork =
            Self { label: BranchLabel { id, since, change }, recording: None, fed_until: None, ..self.clone() };
        fork.script.end = tick;
        fork.script.cues.retain_from(tick, |_, cue| !matches!(cue, Cue::Stimulus(Stimulus::Force { .. })));
        fork.lanes.cut_off_at(tick);
        fork.snapshots.cut_off_after(tick);
        fork.plots.iter_mut().for_each(|plot| plot.cut_off_at(tick));
        fork
    }

    /// Adds the inputs of a game's next tick. Inputs cannot be thinned as snapshots can, so once they take half the
    /// budget the oldest ticks are dropped, though never the one that is `shown`.
    pub fn add_game_tick(&mut self, inputs: &[Input], shown: Tick) {
        let Some(tick) = self.fed_until else { return };
        for cue in inputs.iter().map(Cue::of) {
            self.fed_bytes += cue.bytes();
            self.script.cues.add(tick, cue);
        }
        self.fed_until = Some(tick + 1);
        let start = self.snapshots.after(self.first_tick() + (tick - self.first_tick()) / 4);
        if let Some(start) = start.filter(|start| self.fed_bytes > self.budget_bytes / 2 && start.tick() <= shown) {
            self.script.start = Arc::new(start.simulation.clone());
            let first = self.first_tick();
            self.script.cues.forget_before(first);
            self.snapshots.forget_before(first);
            self.lanes.forget_before(first);
            self.fed_bytes = self.script.cues.iter().map(|(_, cue)| cue.bytes()).sum();
        }
    }

    /// Adds an input at the end.
    pub fn cue(&mut self, input: &Input) {
        let (tick, cue) = (self.script.end, Cue::of(input));
        if cue.is_reload() {
            // A later version of the files, taken over from another branch, would undo this one.
            self.script.cues.retain_from(tick + 1, |_, later| !later.is_reload());
        }
        self.script.cues.add(tick, cue);
    }

    pub fn watch(&mut self, watched: &[Watched]) {
        let plot = |watched: &Watched| {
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
    pub fn fill_plots(&mut self, now: Tick, goes_on: &mut dyn FnMut(f32) -> bool) -> Option<bool> {
        let ticks = now.saturating_sub(Plot::REACH).max(self.first_tick())..(now + Plot::REACH).min(self.script.end);
        let is_missing = |&tick: &Tick| !self.plots.iter().all(|plot| plot.has(tick));
        let Some((first, last)) = ticks.clone().find(is_missing).zip(ticks.clone().rfind(is_missing)) else {
            return Some(false);
        };
        let mut moment = self.moment_at(first, None, None, goes_on)?;
        let start = moment.tick();
        while moment.tick() <= last && goes_on((moment.tick() - first) as f32 / (last + 1 - first) as f32) {
            self.step(&mut moment, None, |_| ());
        }
        Some(moment.tick() > start)
    }

    pub fn bytes(&self) -> usize {
        self.snapshots.bytes() + self.lanes.bytes() + self.fed_bytes
    }
}
