//! The record of one visit: a heading, and then an entry to a line. Lines are only ever added.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use jiff::civil::DateTime;
use mien_model::unstable::exchange::Stimulus;
use mien_model::unstable::project::read_limited;
use mien_model::unstable::recording::{EXTENSION, Recording, RecordingError};
use mien_model::unstable::time::Tick;
use serde::{Deserialize, Serialize};

use super::{RecordError, Values, at, versioned};

#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    pub folder: PathBuf,
    pub heading: Heading,
    pub entries: Vec<Entry>,
    /// How many lines could not be read.
    pub damaged: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Heading {
    pub(super) format: u64,
    pub visit: u32,
    /// By the clock in the room.
    pub began: DateTime,
    /// Its key among the client's plans, and its title.
    pub scene: String,
    pub title: String,
    pub scale: Scale,
}

/// What distress is rated out of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Scale {
    #[serde(rename = "0-10")]
    Ten,
    #[default]
    #[serde(rename = "0-100")]
    Hundred,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// Since the visit began, pauses included.
    pub at_s: f64,
    /// Where the scene was. Each repeat is a new round.
    pub round: u32,
    pub tick: Tick,
    #[serde(flatten)]
    pub event: Event,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Event {
    /// Of these three, the latest stands.
    Expectation {
        text: String,
    },
    ExpectedRating {
        value: Option<f64>,
    },
    Learned {
        text: String,
    },
    Rating {
        value: f64,
    },
    Note {
        text: String,
    },
    Level {
        text: String,
    },
    /// To a control, the ceiling or one person.
    Change {
        text: String,
    },
    /// What someone in the scene did, the client included.
    Notable {
        text: String,
    },
    Round {
        text: String,
    },
    Started,
    Paused,
    Finished,
    /// Where the controls stand from here on, and what has been changed about single people.
    Controls {
        values: Values,
        people: Vec<Stimulus>,
    },
    /// Takes back the entry with this index.
    Removed {
        entry: usize,
    },
    #[serde(other)]
    Unknown,
}

/// To three decimals, without zeros at the end.
pub fn number(value: f64) -> String {
    ((value * 1000.0).round() / 1000.0 + 0.0).to_string()
}

impl Scale {
    pub fn top(self) -> f64 {
        if self == Self::Ten { 10.0 } else { 100.0 }
    }

    /// Takes a decimal comma too.
    pub fn parse(self, typed: &str) -> Result<f64, String> {
        let value = typed.trim().replace(',', ".").parse().ok().filter(|value| (0.0..=self.top()).contains(value));
        value.ok_or_else(|| self.refusal())
    }

    pub fn refusal(self) -> String {
        format!("A rating is a number from 0 to {}.", self.top())
    }
}

impl Heading {
    pub fn date(&self) -> String {
        self.began.strftime("%-d %B %Y, %H:%M").to_string()
    }
}

impl Event {
    /// What kind of entry it is, and what it says. Nothing for those that are not on the timeline.
    pub fn words(&self) -> Option<(&'static str, String)> {
        Some(match self {
            Self::Expectation { text } => ("Expectation", text.clone()),
            Self::ExpectedRating { value } => ("Expected distress", number((*value)?)),
            Self::Learned { text } => ("Learned", text.clone()),
            Self::Rating { value } => ("Distress", number(*value)),
            Self::Note { text } => ("Note", text.clone()),
            Self::Level { text } => ("Level", text.clone()),
            Self::Change { text } => ("Change", text.clone()),
            Self::Notable { text } => ("In the scene", text.clone()),
            Self::Round { text } => ("Round", text.clone()),
            Self::Started => ("Scene", "Started".to_owned()),
            Self::Paused => ("Scene", "Paused".to_owned()),
            Self::Finished => ("Visit", "Finished".to_owned()),
            Self::Controls { .. } | Self::Removed { .. } | Self::Unknown => return None,
        })
    }
}

impl Record {
    pub(super) const FILE: &str = "record.jsonl";
    /// A later time is damage.
    const LONGEST_S: f64 = 1.0e8;

    /// A damaged line costs only itself.
    pub fn read(folder: &Path) -> Result<Self, RecordError> {
        let path = folder.join(Self::FILE);
        let bytes = read_limited(&path).map_err(at(&path))?;
        let mut lines = bytes.split(|&byte| byte == b'\n').filter(|line| !line.trim_ascii().is_empty());
        let heading = versioned(&path, lines.next().unwrap_or_default())?;
        let mut record = Self { folder: folder.to_owned(), heading, entries: Vec::new(), damaged: 0 };
        for line in lines {
            let entry =
                serde_json::from_slice::<Entry>(line).ok().filter(|entry| (0.0..Self::LONGEST_S).contains(&entry.at_s));
            record.damaged += usize::from(entry.is_none());
            // It keeps its place, since removals go by index.
            record.entries.push(entry.unwrap_or(Entry { at_s: 0.0, round: 0, tick: 0, event: Event::Unknown }));
        }
        Ok(record)
    }

    /// The entries that are shown and have not been taken back, each with its index.
    pub fn timeline(&self) -> Vec<(usize, &Entry)> {
        let removed = |entry: &Entry| if let Event::Removed { entry } = entry.event { Some(entry) } else { None };
        let removed: BTreeSet<_> = self.entries.iter().filter_map(removed).collect();
        self.entries
            .iter()
            .enumerate()
            .filter(|(index, entry)| !removed.contains(index) && entry.event.words().is_some())
            .collect()
    }

    fn last<'a, T>(&'a self, pick: impl Fn(&'a Event) -> Option<T>) -> Option<T> {
        self.entries.iter().rev().find_map(|entry| pick(&entry.event))
    }

    pub fn expectation(&self) -> &str {
        self.last(|event| if let Event::Expectation { text } = event { Some(text.as_str()) } else { None })
            .unwrap_or_default()
    }

    pub fn expected(&self) -> Option<f64> {
        self.last(|event| if let Event::ExpectedRating { value } = event { Some(*value) } else { None })?
    }

    pub fn learned(&self) -> &str {
        self.last(|event| if let Event::Learned { text } = event { Some(text.as_str()) } else { None })
            .unwrap_or_default()
    }

    pub fn controls(&self) -> Option<(&Values, &[Stimulus])> {
        self.last(
            |event| if let Event::Controls { values, people } = event { Some((values, &people[..])) } else { None },
        )
    }

    /// Those in which the scene ran.
    pub fn rounds(&self) -> Vec<u32> {
        let started = self.entries.iter().filter(|entry| entry.event == Event::Started);
        started.map(|entry| entry.round).collect::<BTreeSet<_>>().into_iter().collect()
    }

    pub(super) fn round_file(&self, round: u32) -> PathBuf {
        self.folder.join(format!("round-{round}.{EXTENSION}"))
    }

    /// A round as it ran, with the project as it was. `goes_on` hears the share that is read.
    pub fn recording(&self, round: u32, goes_on: &dyn Fn(f32) -> bool) -> Result<Recording, RecordError> {
        let path = self.round_file(round);
        Recording::open(&path, goes_on).map_err(|error| match error {
            RecordingError::Newer(format) => RecordError::Newer(path, format),
            RecordingError::Unreadable(_) | RecordingError::NotARecording => RecordError::Damaged(path),
        })
    }

    /// Whether the scene never ran, and nobody wrote anything.
    pub fn is_blank(&self) -> bool {
        self.entries.iter().all(|entry| {
            matches!(
                entry.event,
                Event::Level { .. } | Event::Change { .. } | Event::Round { .. } | Event::Controls { .. }
            )
        })
    }

    pub fn is_finished(&self) -> bool {
        self.entries.iter().any(|entry| entry.event == Event::Finished)
    }

    /// What is written after the visit does not lengthen it.
    pub fn length_s(&self) -> f64 {
        self.entries.iter().map(|entry| entry.at_s).fold(0.0, f64::max)
    }

    /// Each time and value.
    pub fn ratings(&self) -> Vec<[f64; 2]> {
        let rating = |(_, entry): (_, &Entry)| {
            if let Event::Rating { value } = entry.event { Some([entry.at_s, value]) } else { None }
        };
        self.timeline().into_iter().filter_map(rating).collect()
    }

    /// The expected, the highest and the last rating.
    pub fn figures(&self) -> [Option<f64>; 3] {
        let ratings = self.ratings();
        let values = || ratings.iter().map(|[_, value]| *value);
        [self.expected(), values().reduce(f64::max), values().next_back()]
    }

    /// Such as "expected 70 · peak 65 · last 40".
    pub fn summary(&self) -> String {
        let parts = ["expected", "peak", "last"].into_iter().zip(self.figures());
        parts.filter_map(|(word, value)| Some(format!("{word} {}", number(value?)))).collect::<Vec<_>>().join(" · ")
    }

    /// Says that lines were lost, if any were.
    pub fn warning(&self) -> Option<String> {
        (self.damaged > 0)
            .then(|| format!("{} of this record's entries could not be read. The rest are shown.", self.damaged))
    }
}
