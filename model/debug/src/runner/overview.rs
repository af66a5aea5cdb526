//! The runner's part in the map and the table of values. They are worked out only while they are asked for.

use std::sync::Arc;

use mien_base::ids::Name;
use mien_base::time::Tick;

use super::progress::{OnProgress, WorkProgress};
use super::timeline::Timeline;
use crate::map::{Audience, Liveness};
use crate::values::{LastWrite, NamedValue, ValueTable, WriteReport, WriteSearch, Writer};

/// What each view is to say about everyone.
#[derive(Clone, Debug, PartialEq)]
pub enum OverviewQuery {
    Liveness(Audience),
    /// The name is of the person or the group whom attitudes and pair facts are about.
    Values(Name),
}

#[derive(Clone, Debug, Default)]
pub struct Overview {
    pub query: Option<OverviewQuery>,
    pub liveness: Option<Arc<Liveness>>,
    pub values: Option<Arc<ValueTable>>,
    /// The answer to the last [`super::Command::GoToWrite`], until the run is changed.
    pub write: Option<Arc<WriteReport>>,
}

impl Overview {
    /// A copy that has the answer to the query.
    pub(super) fn answered(&self, timeline: &Timeline) -> Self {
        let (simulation, mut answered) = (timeline.shown_simulation(), self.clone());
        match &self.query {
            Some(OverviewQuery::Liveness(audience)) => {
                answered.liveness = Some(Arc::new(Liveness::of(simulation, &timeline.branches.shown.lanes, audience)))
            }
            Some(OverviewQuery::Values(toward)) => answered.values = Some(Arc::new(ValueTable::of(simulation, toward))),
            None => {}
        }
        answered
    }
}

/// Seeks to where a value was last written, as of `asked_at`, and selects whoever wrote it, or else its owner. Gives
/// nothing if it is cancelled.
pub(super) fn go_to_write(
    timeline: &mut Timeline,
    value: NamedValue,
    asked_at: Tick,
    on_progress: OnProgress<'_>,
) -> Option<WriteReport> {
    // A run that is playing has gone on since the value was seen.
    if asked_at != timeline.snapshot.tick() {
        timeline.seek(asked_at, on_progress)?;
    }
    let last = find_last_write(timeline, &value, on_progress)?;
    let report = WriteReport { value, asked_at, last };
    if let Some(person) = report.person() {
        timeline.settings.focus = Some(person.clone());
    }
    // A write in a tick that has run only partly is on show already.
    if let Some(tick) = report.last.shown_at().filter(|&tick| tick <= asked_at) {
        timeline.seek(tick, on_progress)?;
    }
    Some(report)
}

fn find_last_write(timeline: &Timeline, value: &NamedValue, on_progress: OnProgress<'_>) -> Option<LastWrite> {
    let (branch, shown) = (&timeline.branches.shown, timeline.shown_simulation());
    let Some(mut search) = WriteSearch::new(value, shown, timeline.stage(), &branch.input_log) else {
        return Some(LastWrite::by(Writer::NoGoal, shown.tick()));
    };
    let all = (shown.tick() - branch.first_tick()).max(1);
    loop {
        let (start, done) = (branch.snapshots.before(search.next_start()), shown.tick() - search.next_start());
        let keep_going = &mut |more: Tick| {
            on_progress(WorkProgress { doing: "Finding the last write", share: (done + more) as f32 / all as f32 })
        };
        // The first stretch of the history always has an answer.
        if let Some(last) = search.search_from(&start.simulation, keep_going)? {
            return Some(last);
        }
    }
}
