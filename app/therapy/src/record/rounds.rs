//! A visit, exposure by exposure.

use std::collections::BTreeSet;

use mien_base::time::{clock, seconds};
use mien_replay::recording::{EXTENSION, Recording, RecordingError};

use super::event::{BeliefTest, SceneTally, VisitEvent};
use super::{VisitRecord, gist};
use crate::error::RecordError;
use crate::storage::private;

#[derive(Clone, Debug, PartialEq)]
pub struct RoundSummary {
    pub round: u32,
    /// Those that ran, in order.
    pub levels: Vec<String>,
    /// How long the scene ran, without its pauses.
    pub length_s: f64,
    pub peak: Option<f64>,
    pub last: Option<f64>,
    /// Its own feared outcome, or else the visit's expectation.
    pub feared: String,
    pub belief: BeliefTest,
    /// Missing where the round was cut short, or is from format 1.
    pub tally: Option<SceneTally>,
}

impl VisitRecord {
    /// Those in which the scene ran.
    pub fn rounds(&self) -> Vec<u32> {
        let started = self.entries.iter().filter(|entry| entry.event == VisitEvent::Started);
        started.map(|entry| entry.round).collect::<BTreeSet<_>>().into_iter().collect()
    }

    pub fn exposures(&self) -> Vec<RoundSummary> {
        self.rounds().into_iter().map(|round| self.round_summary(round)).collect()
    }

    /// How long the scene ran, in all rounds.
    pub fn exposure_s(&self) -> f64 {
        self.rounds().into_iter().map(|round| self.round_length_s(round)).sum::<f64>() + 0.0
    }

    fn round_length_s(&self, round: u32) -> f64 {
        seconds(self.entries.iter().filter(|entry| entry.round == round).map(|entry| entry.tick).max().unwrap_or(0))
    }

    pub fn round_summary(&self, round: u32) -> RoundSummary {
        let entries = || self.entries.iter().filter(move |entry| entry.round == round);
        let ratings = || entries().filter_map(|entry| entry.event.rating());
        let belief = self.last(|event| match event {
            VisitEvent::Belief(belief) if belief.of_round == round => Some(belief.clone()),
            _ => None,
        });
        let belief = belief.unwrap_or(BeliefTest { of_round: round, ..BeliefTest::default() });
        // A tally from before the scene last started would count only a part of the round.
        let tally = entries().rev().find_map(|entry| match &entry.event {
            VisitEvent::Tally(tally) => Some(Some(tally.clone())),
            VisitEvent::Started => Some(None),
            _ => None,
        });
        RoundSummary {
            round,
            levels: self.levels_in(round),
            length_s: self.round_length_s(round),
            peak: ratings().reduce(f64::max),
            last: ratings().next_back(),
            feared: if belief.feared.is_empty() { self.expectation().to_owned() } else { belief.feared.clone() },
            belief,
            tally: tally.flatten(),
        }
    }

    fn levels_in(&self, round: u32) -> Vec<String> {
        let (mut levels, mut is_running) = (Vec::new(), false);
        // The level in force, the controls as it set them, and whether they have moved since.
        let (mut level, mut as_picked, mut is_adjusted) = ("", None, false);
        for entry in &self.entries {
            match &entry.event {
                VisitEvent::Level { text } => {
                    (level, as_picked, is_adjusted) = (gist(text), None, false);
                    continue;
                }
                VisitEvent::Controls { values, .. } => is_adjusted = *as_picked.get_or_insert(values) != values,
                VisitEvent::Started => is_running = true,
                VisitEvent::Paused | VisitEvent::Round { .. } => is_running = false,
                _ => continue,
            }
            if is_running && entry.round == round && !level.is_empty() {
                levels.push(format!("{level}{}", if is_adjusted { " (adjusted)" } else { "" }));
            }
        }
        levels.dedup();
        levels
    }

    pub(crate) fn round_name(round: u32) -> String {
        format!("round-{round}.{EXTENSION}")
    }

    /// Those that have a recording, whether or not they were started.
    pub(crate) fn recorded_rounds(&self) -> Vec<u32> {
        let rounds = private::numbered(self.folder.path(), "round").into_iter().map(|(round, _)| round);
        let recorded = rounds.filter(|&round| self.folder.file(&Self::round_name(round)).is_file());
        recorded.collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// A round as it ran, with the project as it was. It is decrypted in memory alone.
    pub fn recording(&self, round: u32) -> Result<Recording, RecordError> {
        let name = Self::round_name(round);
        let (path, (bytes, is_whole)) = (self.folder.file(&name), self.folder.read_stream(&name)?);
        let mut recording = Recording::from_bytes(bytes).map_err(|error| match error {
            RecordingError::Newer(format) => RecordError::Newer(path.clone(), format),
            _ => RecordError::Damaged(path.clone()),
        })?;
        if !is_whole {
            recording.warning = Some(format!("{} was damaged or changed. It plays up to that point.", path.display()));
        } else if recording.warning.is_some() {
            let end = clock(seconds(recording.input_log.end));
            recording.warning = Some(format!("This round's recording was cut short. It plays up to {end}."));
        }
        Ok(recording)
    }
}
