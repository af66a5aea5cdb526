//! The explanations of the tick that is shown. They are worked out while the run is paused, and kept until it moves.

use std::collections::BTreeMap;
use std::sync::Arc;

use mien_base::ids::{Id, Name};
use mien_base::progress::ProgressMut;
use mien_base::time::Tick;
use mien_replay::part::ProjectPart;
use mien_sim::trace::Stage;

use super::progress::{OnProgress, WorkProgress};
use super::timeline::Timeline;
use crate::explain::{Explanation, ExplanationLine, Transcript, WhyNotSubject, why, why_not};

/// About the character in focus, at the tick shown.
#[derive(Clone, Debug, PartialEq)]
pub struct Findings {
    pub character: Name,
    /// What they did in each stage of the tick that is shown.
    pub stages: Vec<(Stage, Vec<ExplanationLine>)>,
    /// Their last choice, with its tick. Missing before their first.
    pub why: Option<(Tick, Explanation)>,
    pub why_not: Option<(ProjectPart, Explanation)>,
}

#[derive(Debug, Default)]
pub(super) struct FindingsCache {
    /// They may be of an earlier tick, until `refresh` has finished.
    pub findings: Option<Arc<Findings>>,
    /// What "why not?" is asked about.
    pub question: Option<ProjectPart>,
    is_current: bool,
}

impl FindingsCache {
    pub fn invalidate(&mut self) {
        self.is_current = false;
    }

    /// Says whether the findings have changed. Gives nothing if it is cancelled.
    pub fn refresh(&mut self, timeline: &mut Timeline, on_progress: OnProgress<'_>) -> Option<bool> {
        if self.is_current {
            return Some(false);
        }
        let mut is_cancelled = false;
        let findings = find(timeline, self.question.clone(), &mut |share| {
            is_cancelled |= !on_progress(WorkProgress { doing: "Explaining", share });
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

fn find(timeline: &mut Timeline, question: Option<ProjectPart>, keep_going: ProgressMut<'_>) -> Option<Findings> {
    let character = timeline.settings.focus.clone().filter(|_| timeline.settings.explains)?;
    let (snapshot, first) = (&timeline.snapshot, timeline.branches.shown.first_tick());
    let person = snapshot.simulation.scene().people.id(&character)?;
    let partial =
        timeline.stage().and_then(|stage| Transcript::take(&mut snapshot.simulation.clone(), &character, stage));
    let lane = timeline.branches.shown.lanes.of(&character);
    let mut heard = BTreeMap::new();
    let mut past = |tick: Tick| {
        let take = || {
            (first..snapshot.tick()).contains(&tick).then_some(())?;
            let mut then = timeline.branches.shown.snapshot_at(tick, timeline.previous.as_ref(), None, keep_going)?;
            Transcript::take(&mut then.simulation, &character, Stage::Express)
        };
        heard.entry(tick).or_insert_with(take).clone()
    };
    let shown = partial.clone().or_else(|| past(snapshot.tick().checked_sub(1)?));
    let choice = partial.filter(Transcript::has_choice).or_else(|| past(snapshot.memories[person.index()].chose_at?));
    let witness = WhyNotSubject { simulation: &snapshot.simulation, person, lane: &lane };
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
