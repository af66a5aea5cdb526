//! What a paused run works out while nobody is waiting for it.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Patience, Plot, Progress, Runner};
use crate::explain::{Explanation, Line, Transcript, Witness, why, why_not};
use crate::ids::{Id, Name};
use crate::part::Part;
use crate::time::Tick;
use crate::trace::Stage;

/// About the character in focus, at the moment shown.
#[derive(Clone, Debug, PartialEq)]
pub struct Findings {
    pub character: Name,
    /// What they did in each stage of the tick that is shown.
    pub stages: Vec<(Stage, Vec<Line>)>,
    /// Their last choice, with its tick. Missing before their first.
    pub why: Option<(Tick, Explanation)>,
    pub why_not: Option<(Part, Explanation)>,
}

impl Runner {
    /// Explains the moment, and fills in the past of new watches. Says whether the view has changed. What it is
    /// stopped in, it takes up again when it is next called.
    pub fn ponder(&mut self, patience: Patience<'_>) -> bool {
        if self.wishes.is_playing || self.frozen.is_some() {
            return self.findings.take().is_some();
        }
        let mut has_changed = false;
        if self.are_findings_stale {
            let mut is_stopped = false;
            let findings = self.find(&mut |share| {
                is_stopped |= !patience(Progress { doing: "Explaining", share });
                !is_stopped
            });
            if is_stopped {
                return false;
            }
            has_changed = findings.is_some() || self.findings.is_some();
            (self.findings, self.are_findings_stale) = (findings.map(Arc::new), false);
        }
        self.fill_plots(patience) || has_changed
    }

    fn find(&mut self, goes_on: &mut dyn FnMut(f32) -> bool) -> Option<Findings> {
        let character = self.wishes.focus.clone().filter(|_| self.wishes.explains)?;
        let (moment, first) = (&self.moment, self.branch.first_tick());
        let person = moment.simulation.scene().people.id(&character)?;
        let partial =
            self.stage().and_then(|stage| Transcript::take(&mut moment.simulation.clone(), &character, stage));
        let lane = self.branch.lanes.of(&character);
        let mut heard = BTreeMap::new();
        let mut past = |tick: Tick| {
            let take = || {
                (first..moment.tick()).contains(&tick).then_some(())?;
                let mut then = self.branch.moment_at(tick, self.previous.as_ref(), None, goes_on)?;
                Transcript::take(&mut then.simulation, &character, Stage::Express)
            };
            heard.entry(tick).or_insert_with(take).clone()
        };
        let shown = partial.clone().or_else(|| past(moment.tick().checked_sub(1)?));
        let choice = partial.filter(Transcript::has_choice).or_else(|| past(moment.memories[person.index()].chose_at?));
        let witness = Witness { simulation: &moment.simulation, person, lane: &lane };
        Some(Findings {
            stages: shown.map(|shown| shown.by_stage()).unwrap_or_default(),
            why: choice.map(|choice| (choice.tick, why(&choice, &mut past))),
            why_not: self.wishes.question.clone().map(|part| {
                let answer = why_not(&part, &witness, &mut past);
                (part, answer)
            }),
            character: character.clone(),
        })
    }

    /// Says whether there was anything to fill.
    fn fill_plots(&mut self, patience: Patience<'_>) -> bool {
        let (now, mut has_filled) = (self.moment.tick(), false);
        let twin =
            self.others.iter_mut().filter(|branch| self.twin.as_ref().is_some_and(|twin| twin.id == branch.label.id));
        for branch in [&mut self.branch].into_iter().chain(twin).filter(|branch| !branch.plots.is_empty()) {
            let ticks =
                now.saturating_sub(Plot::REACH).max(branch.first_tick())..(now + Plot::REACH).min(branch.script.end);
            let is_missing = |&tick: &Tick| !branch.plots.iter().all(|plot| plot.has(tick));
            let Some((first, last)) = ticks.clone().find(is_missing).zip(ticks.clone().rfind(is_missing)) else {
                continue;
            };
            let goes_on = &mut |share| patience(Progress { doing: "Plotting the past", share });
            let Some(mut moment) = branch.moment_at(first, None, None, goes_on) else { break };
            while moment.tick() <= last && goes_on((moment.tick() - first) as f32 / (last + 1 - first) as f32) {
                branch.step(&mut moment, None, |_| ());
                has_filled = true;
            }
        }
        has_filled
    }
}
