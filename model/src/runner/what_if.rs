//! Inputs, the branches that they begin in the past, and a second branch run beside the first.

use super::branch::Branch;
use super::moment::Moment;
use super::{Patience, Progress, Runner};
use crate::exchange::{StackChange, Stimulus};
use crate::history::{Cue, Difference};
use crate::program::{Program, Renames, Space};
use crate::simulation::Input;
use crate::time::Tick;

/// Past this, the oldest what-if gives way.
const MOST_BRANCHES: usize = 8;
const OTHER_NEWS: &str = "The game told something else";

/// The other branch of a comparison, at the same tick as the one that is shown.
#[derive(Debug)]
pub(super) struct Twin {
    pub id: u32,
    pub moment: Moment,
    pub difference: Option<Difference>,
    /// The two are alike before this.
    compared: Tick,
}

impl Runner {
    pub(super) fn give(&mut self, mut input: Input) {
        let is_past = self.moment.tick() < self.branch.end();
        match &input {
            // A click that picks someone must not change the past.
            Input::Stimulus(Stimulus::Touch { .. }) if is_past => return,
            Input::Reload { program, .. } => self.latest = program.clone(),
            Input::Stimulus(_) | Input::Feed(_) => {}
        }
        if is_past || self.branch.fed_until.is_some() || self.is_at_recordings_end() {
            self.fork(describe(&input, &self.moment.simulation.scene().program));
        }
        self.partial = None;
        let (old, unreloaded) = (self.moment.simulation.scene().clone(), self.unreloaded.take());
        if let Input::Reload { renames, .. } = &mut input {
            let people = Space::Person(old.scenario_name.clone().unwrap_or_default());
            self.wishes.focus = self.wishes.focus.take().map(|name| renames.follow(people.clone().of(&name)).name);
            for (symbol, new_name) in renames.steps().filter(|(symbol, _)| symbol.space == people) {
                self.branch.lanes.rename(&symbol.name, new_name);
            }
            // A drag in a paused run reloads in every frame. As one reload, they cost a seek no more than one does.
            if let Some(unreloaded) = unreloaded
                && let Some(Cue::Reload { renames: mut earlier, .. }) =
                    self.branch.script.cues.pop_at(self.moment.tick())
            {
                earlier.extend(std::mem::take(renames));
                (*renames, self.moment) = (earlier, unreloaded);
            }
            self.unreloaded = Some(self.moment.clone());
        }
        self.branch.cue(&input);
        self.moment.apply(&input);
    }

    pub(super) fn redo(&mut self, tick: Tick, stimulus: Stimulus, patience: Patience<'_>) {
        if self.seek(tick, patience).is_none() {
            return;
        }
        // A tick that has run only partly is not yet the past, but its original is to be kept too.
        if self.moment.tick() == self.branch.end() {
            self.branch.step(&mut self.moment.clone(), None, |_| ());
        }
        self.give(Input::Stimulus(stimulus));
        self.step(super::Stride::Tick, patience);
    }

    pub(super) fn update(&mut self) {
        let (running, program) = (self.moment.simulation.scene(), self.latest.clone());
        if !running.runs_files_of(&program) {
            self.give(Input::Reload { renames: Renames::inferred(&running.program, &program), program });
        }
    }

    fn fork(&mut self, change: String) {
        let tick = self.moment.tick();
        let id = self.branches().map(|branch| branch.label.id).max().unwrap_or_default() + 1;
        let fork = self.branch.fork(id, tick, change);
        // What was forced in this tick is forced no more.
        let was_forced = fork.script.cues.at(tick).count() < self.branch.script.cues.at(tick).count();
        let original = std::mem::replace(&mut self.branch, fork);
        self.twin = Some(Twin { id: original.label.id, moment: self.moment.clone(), difference: None, compared: tick });
        if self.others.len() + 1 >= MOST_BRANCHES {
            let oldest = self.others.iter().map(|branch| branch.label.id).filter(|&id| id != 0).min();
            self.others.retain(|branch| Some(branch.label.id) != oldest);
        }
        self.others.push(original);
        self.unreloaded = None;
        if was_forced && let Some(moment) = self.branch.moment_at(tick, None, self.wishes.focus.as_ref(), &mut |_| true)
        {
            self.moment = moment;
        }
        self.share_budget();
    }

    pub(super) fn switch(&mut self, id: u32, patience: Patience<'_>) {
        let Some(index) = self.others.iter().position(|branch| branch.label.id == id) else { return };
        std::mem::swap(&mut self.branch, &mut self.others[index]);
        let twin = self.twin.take();
        let has_switched = self.go_to(self.moment.tick(), false, patience).is_some();
        if !has_switched {
            std::mem::swap(&mut self.branch, &mut self.others[index]);
        }
        let left = self.others[index].label.id;
        self.compare(twin.map(|twin| if twin.id == self.branch.label.id { left } else { twin.id }), patience);
    }

    pub(super) fn compare(&mut self, id: Option<u32>, patience: Patience<'_>) {
        let other = self.others.iter().find(|branch| Some(branch.label.id) == id);
        self.twin = other.map(|other| Twin {
            id: other.label.id,
            moment: other.snapshots.before(0).clone(),
            difference: None,
            compared: [&self.branch, other].iter().filter_map(|branch| branch.label.since).min().unwrap_or_default(),
        });
        self.bring_twin(patience);
    }

    /// The original cannot be discarded.
    pub(super) fn discard(&mut self, id: u32, patience: Patience<'_>) {
        if id == self.branch.label.id {
            self.twin = None;
            self.switch(0, patience);
        }
        self.twin.take_if(|twin| twin.id == id);
        self.others.retain(|branch| branch.label.id != id || id == 0);
        self.share_budget();
    }

    /// Brings the twin to the tick that is shown. If patience runs out, the comparison ends.
    pub(super) fn bring_twin(&mut self, patience: Patience<'_>) {
        let Some((twin, branch)) = twin_of(&mut self.twin, &mut self.others) else { return };
        let goes_on = &mut |share| patience(Progress { doing: "Seeking in the other branch", share });
        match branch.moment_at(self.moment.tick(), None, self.wishes.focus.as_ref(), goes_on) {
            Some(moment) => {
                twin.moment = moment;
                twin.compare(&self.branch, branch);
            }
            None => self.twin = None,
        }
    }

    pub(super) fn advance_twin(&mut self) {
        if let Some((twin, branch)) = twin_of(&mut self.twin, &mut self.others) {
            branch.step(&mut twin.moment, self.wishes.focus.as_ref(), |_| ());
            twin.compare(&self.branch, branch);
        }
    }
}

fn twin_of<'a>(twin: &'a mut Option<Twin>, others: &'a mut [Branch]) -> Option<(&'a mut Twin, &'a mut Branch)> {
    let twin = twin.as_mut()?;
    let branch = others.iter_mut().find(|branch| branch.label.id == twin.id)?;
    Some((twin, branch))
}

impl Twin {
    fn compare(&mut self, shown: &Branch, own: &Branch) {
        let end = shown.script.end.min(own.script.end);
        if self.difference.is_none() && self.compared < end {
            self.difference = shown.lanes.first_difference(&own.lanes, std::mem::replace(&mut self.compared, end)..end);
        }
    }
}

/// What an input changes, for a branch's label.
fn describe(input: &Input, running: &Program) -> String {
    let stimulus = match input {
        Input::Stimulus(stimulus) => stimulus,
        Input::Feed(_) => return OTHER_NEWS.to_owned(),
        Input::Reload { program, .. } => {
            let mut changed = program
                .source
                .documents()
                .filter(|new| running.source.get(new.path()).is_none_or(|old| old.text() != new.text()));
            return changed
                .next()
                .map_or("The files were changed".to_owned(), |document| format!("“{}” was edited", document.name()));
        }
    };
    match stimulus {
        Stimulus::Force { character, option, .. } => format!("{character} chose “{option}”"),
        Stimulus::SetTrait { character, name, .. } => format!("{character} had another {name}"),
        Stimulus::SetFact { name, .. } => format!("“{name}” had another value"),
        Stimulus::Stack { character, profile, change: StackChange::Load, .. } => {
            format!("{character} loaded “{profile}”")
        }
        Stimulus::Stack { character, .. } => format!("{character} had other profiles"),
        Stimulus::Answer { character, .. } => format!("You answered {character}"),
        Stimulus::Say { text, .. } => format!("You said “{text}”"),
        Stimulus::SetControls { .. } => "The controls were moved".to_owned(),
        Stimulus::SetCeiling { .. } => "The ceiling was changed".to_owned(),
        Stimulus::Adjust { character, name, .. } => format!("{character} had more or less of “{name}”"),
        Stimulus::Send { character, errand } => format!("{character} was asked to {}", errand.label().to_lowercase()),
        Stimulus::Game(_) => OTHER_NEWS.to_owned(),
        Stimulus::Touch { character } => format!("You touched {character}"),
        Stimulus::MoveUser { .. } | Stimulus::WalkUser { .. } | Stimulus::FollowRoute { .. } => "You moved".to_owned(),
    }
}
