//! What the chart of distress shows, in the window and in the report.

use crate::record::{VisitEvent, VisitRecord, gist};

const SHORTEST_S: f64 = 60.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Chart {
    pub top: f64,
    pub end_s: f64,
    /// Each visit's name, and its times and ratings.
    pub lines: Vec<(String, Vec<[f64; 2]>)>,
    pub expected: Option<f64>,
    /// What happened when. Where labels have too little room, the earlier in this list wins.
    pub marks: Vec<(f64, String)>,
}

impl Chart {
    pub fn of(record: &VisitRecord) -> Self {
        let (mut marks, mut is_running) = (Vec::new(), false);
        // What was picked while the scene stood still counts from when it started, and only if it was then in force.
        let mut waiting = None;
        for (_, entry) in record.timeline() {
            let (rank, words) = match &entry.event {
                VisitEvent::Level { text } if !is_running => {
                    waiting = Some(gist(text));
                    continue;
                }
                VisitEvent::Started => {
                    is_running = true;
                    let Some(level) = waiting.take() else { continue };
                    (0, level)
                }
                VisitEvent::Level { text } => (0, gist(text)),
                VisitEvent::Round { text } => (1, gist(text)),
                VisitEvent::Change { text } => (2, gist(text)),
                VisitEvent::Paused => (3, "Paused"),
                VisitEvent::Notable { text } => (4, gist(text)),
                _ => continue,
            };
            is_running &= !matches!(entry.event, VisitEvent::Round { .. } | VisitEvent::Paused);
            marks.push((rank, entry.at_s, words));
        }
        marks.sort_by_key(|(rank, ..)| *rank);
        let marks = marks.into_iter().map(|(_, at_s, words)| (at_s, words.to_owned())).collect();
        Self { expected: record.expected(), marks, ..Self::since(&[record], |_| 0.0) }
    }

    /// Time counts from when each scene first started, since preparing takes longer on some days than on others.
    pub fn comparing(records: &[&VisitRecord]) -> Self {
        Self::since(records, |record| record.started_s().unwrap_or_default())
    }

    /// All are brought to the scale of the last. A rating from before its visit's origin is shown at the origin.
    fn since(records: &[&VisitRecord], origin_s: impl Fn(&VisitRecord) -> f64) -> Self {
        let top = records.last().map(|record| record.heading.scale).unwrap_or_default().top();
        let line = |record: &&VisitRecord| {
            let (origin_s, own_top) = (origin_s(record), record.heading.scale.top());
            let scaled =
                |[at_s, value]: [f64; 2]| [(at_s - origin_s).max(0.0), (value * top / own_top).clamp(0.0, top)];
            (format!("Visit {}", record.heading.visit), record.ratings().into_iter().map(scaled).collect())
        };
        let end_s = records.iter().map(|record| record.length_s() - origin_s(record)).fold(SHORTEST_S, f64::max);
        Self { top, end_s, lines: records.iter().map(line).collect(), expected: None, marks: Vec::new() }
    }
}
