//! The explanations of the tick that is shown. They are worked out while the run is paused, and kept until it moves.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::command::{Patience, Progress};
use super::timeline::Timeline;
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

#[derive(Debug, Default)]
pub(super) struct FindingsCache {
    /// They may be of an earlier tick, until `refresh` has finished.
    pub findings: Option<Arc<Findings>>,
    /// What "why not?" is asked about.
    pub question: Option<Part>,
    is_current: bool,
}

impl FindingsCache {
    pub fn invalidate(&mut self) {
        self.is_current = false;
    }

    /// Says whether the findings have changed. Gives nothing if it is cancelled.
    pub fn refresh(&mut self, timeline: &mut Timeline, patience: Patience<'_>) -> Option<bool> {
        if self.is_current {
            return Some(false);
        }
        let mut is_cancelled = false;
        let findings = find(timeline, self.question.clone(), &mut |share| {
            is_cancelled |= !patience(Progress { doing: "Explaining", share });
            !is_cancelled
        });
        if is_cancelled {
            return None;
        }
        let has_changed = findings.is_some() || self.findings.is_some();
        (self.findings, self.is_current) = (findings.map(Arc::new), true);
        Some(has_changed)
    }
}

fn find(timeline: &mut Timeline, question: Option<Part>, goes_on: &mut dyn FnMut(f32) -> bool) -> Option<Findings> {
    let character = timeline.settings.focus.clone().filter(|_| timeline.settings.explains)?;
    let (moment, first) = (&timeline.moment, timeline.branches.shown.first_tick());
    let person = moment.simulation.scene().people.id(&character)?;
    let partial =
        timeline.stage().and_then(|stage| Transcript::take(&mut moment.simulation.clone(), &character, stage));
    let lane = timeline.branches.shown.lanes.of(&character);
    let mut heard = BTreeMap::new();
    let mut past = |tick: Tick| {
        let take = || {
            (first..moment.tick()).contains(&tick).then_some(())?;
            let mut then = timeline.branches.shown.moment_at(tick, timeline.previous.as_ref(), None, goes_on)?;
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
        why_not: question.map(|part| {
            let answer = why_not(&part, &witness, &mut past);
            (part, answer)
        }),
        character: character.clone(),
    })
}
