//! The branches of a run: the one that is shown, the rest, and the one that it is compared with.

use mien_base::ids::Name;
use mien_base::time::Tick;
use mien_replay::history::Difference;
use mien_sim::simulation::Input;

use super::branch::Branch;
use super::progress::{OnProgress, WorkProgress};
use super::snapshot::Snapshot;

/// Past this, the oldest what-if is dropped.
const MAX_BRANCHES: usize = 8;

#[derive(Debug)]
pub(super) struct BranchSet {
    pub shown: Branch,
    others: Vec<Branch>,
    compared: Option<ComparedBranch>,
}

/// The other branch of a comparison, at the same tick as the one that is shown.
#[derive(Debug)]
pub(super) struct ComparedBranch {
    id: u32,
    pub snapshot: Snapshot,
    pub difference: Option<Difference>,
    /// The two branches have been compared up to this tick.
    checked_until: Tick,
}

impl BranchSet {
    pub fn new(original: Branch) -> Self {
        Self { shown: original, others: Vec::new(), compared: None }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Branch> {
        self.others.iter().chain([&self.shown])
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Branch> {
        self.others.iter_mut().chain([&mut self.shown])
    }

    /// The shown branch, and then the compared one.
    pub fn visible_mut(&mut self) -> impl Iterator<Item = &mut Branch> {
        let compared = self.compared_id();
        [&mut self.shown]
            .into_iter()
            .chain(self.others.iter_mut().filter(move |other| Some(other.label.id) == compared))
    }

    pub fn compared_id(&self) -> Option<u32> {
        self.compared.as_ref().map(|compared| compared.id)
    }

    pub fn compared(&self) -> Option<(&ComparedBranch, &Branch)> {
        let compared = self.compared.as_ref()?;
        Some((compared, self.others.iter().find(|branch| branch.label.id == compared.id)?))
    }

    /// Gives each branch an equal share of `bytes`, and keeps most of the history around the tick `near`.
    pub fn share_budget(&mut self, bytes: usize, near: Tick) {
        let each = bytes / (1 + self.others.len());
        self.iter_mut().for_each(|branch| branch.set_budget(each, near));
    }

    /// Shows a new branch that starts at `snapshot`, compared with the one that it leaves. Says whether the old branch
    /// forced a draw in that tick, which the new one does not.
    pub fn fork(&mut self, snapshot: &Snapshot, change: String) -> bool {
        let tick = snapshot.tick();
        let id = self.iter().map(|branch| branch.label.id).max().unwrap_or_default() + 1;
        let fork = self.shown.fork(id, tick, change);
        let was_forced = fork.input_log.inputs.at(tick).count() < self.shown.input_log.inputs.at(tick).count();
        let original = std::mem::replace(&mut self.shown, fork);
        self.compared = Some(ComparedBranch {
            id: original.label.id,
            snapshot: snapshot.clone(),
            difference: None,
            checked_until: tick,
        });
        if self.others.len() + 1 >= MAX_BRANCHES {
            let oldest = self.others.iter().map(|branch| branch.label.id).filter(|&id| id != 0).min();
            self.others.retain(|branch| Some(branch.label.id) != oldest);
        }
        self.others.push(original);
        was_forced
    }

    /// Shows the branch `id`, and gives the id of the one that was shown. Nothing if there is no such other branch.
    pub fn show(&mut self, id: u32) -> Option<u32> {
        let other = self.others.iter_mut().find(|branch| branch.label.id == id)?;
        std::mem::swap(&mut self.shown, other);
        Some(other.label.id)
    }

    /// The original, and the branch that is shown, cannot be removed.
    pub fn remove(&mut self, id: u32) {
        self.compared.take_if(|compared| compared.id == id);
        self.others.retain(|branch| branch.label.id != id || id == 0);
    }

    /// Starts or ends a comparison. The compared branch is at its start until [`Self::seek_compared`] is called.
    pub fn compare_with(&mut self, id: Option<u32>) {
        let other = self.others.iter().find(|branch| Some(branch.label.id) == id);
        self.compared = other.map(|other| ComparedBranch {
            id: other.label.id,
            snapshot: other.snapshots.before(0).clone(),
            difference: None,
            checked_until: [&self.shown, other]
                .iter()
                .filter_map(|branch| branch.label.since)
                .min()
                .unwrap_or_default(),
        });
    }

    /// Brings the compared branch to a tick. If that is cancelled, the comparison ends.
    pub fn seek_compared(&mut self, tick: Tick, focus: Option<&Name>, on_progress: OnProgress<'_>) {
        let Some((compared, branch)) = with_branch(&mut self.compared, &mut self.others) else { return };
        let keep_going = &mut |share| on_progress(WorkProgress { doing: "Seeking in the other branch", share });
        match branch.snapshot_at(tick, None, focus, keep_going) {
            Some(snapshot) => {
                compared.snapshot = snapshot;
                compared.find_difference(&self.shown, branch);
            }
            None => self.compared = None,
        }
    }

    pub fn step_compared(&mut self, focus: Option<&Name>) {
        if let Some((compared, branch)) = with_branch(&mut self.compared, &mut self.others) {
            branch.step(&mut compared.snapshot, focus, |_| ());
            compared.find_difference(&self.shown, branch);
        }
    }

    /// Adds the inputs of a game's next tick to the branch that follows the game. Says whether there is one.
    pub fn add_game_tick(&mut self, inputs: &[Input], shown: Tick) -> bool {
        let mut branches = self.others.iter_mut().chain([&mut self.shown]);
        let Some(original) = branches.find(|branch| branch.fed_until.is_some()) else { return false };
        if let Some(compared) = &mut self.compared
            && compared.id == original.label.id
            && Some(compared.snapshot.tick()) == original.fed_until
        {
            inputs.iter().for_each(|input| compared.snapshot.apply(input));
        }
        original.add_game_tick(inputs, shown);
        true
    }
}

fn with_branch<'a>(
    compared: &'a mut Option<ComparedBranch>,
    others: &'a mut [Branch],
) -> Option<(&'a mut ComparedBranch, &'a mut Branch)> {
    let compared = compared.as_mut()?;
    let branch = others.iter_mut().find(|branch| branch.label.id == compared.id)?;
    Some((compared, branch))
}

impl ComparedBranch {
    fn find_difference(&mut self, shown: &Branch, own: &Branch) {
        let end = shown.input_log.end.min(own.input_log.end);
        if self.difference.is_none() && self.checked_until < end {
            let start = std::mem::replace(&mut self.checked_until, end);
            self.difference = shown.lanes.first_difference(&own.lanes, start..end);
        }
    }
}
