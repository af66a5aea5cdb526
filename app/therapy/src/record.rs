//! The record of one visit: a heading, and then an entry to a line.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use jiff::civil::DateTime;
use mien_base::time::Tick;
use mien_program::files::project::read_limited;
use mien_replay::recording::{EXTENSION, Recording, RecordingError};
use mien_sim::protocol::Stimulus;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{RecordError, Values, at, private, versioned};

#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    pub folder: PathBuf,
    pub heading: Heading,
    pub entries: Vec<Entry>,
    /// How many lines could not be read.
    pub damaged: usize,
    /// The file's lines, the heading first. A rewrite keeps those that this version cannot read.
    pub(crate) lines: Vec<Vec<u8>>,
    /// Whether the file must be written anew, as when it holds something that was taken back.
    pub(crate) needs_rewrite: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Heading {
    pub(crate) format: u64,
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
    /// The entry with this index was taken back. It is this very one, or in old records an earlier one.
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

/// A time such as "0:42" or "1:05:00".
pub(crate) fn clock(seconds: f64) -> String {
    let whole = seconds.round() as u64;
    let hours = if whole < 3600 { String::new() } else { format!("{}:", whole / 3600) };
    format!("{hours}{:0width$}:{:02}", whole / 60 % 60, whole % 60, width = if whole < 3600 { 1 } else { 2 })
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
    /// Whether this is a correction of `earlier`, which then no longer counts.
    fn replaces(&self, earlier: &Self) -> bool {
        matches!(self, Self::Expectation { .. } | Self::ExpectedRating { .. } | Self::Learned { .. })
            && std::mem::discriminant(self) == std::mem::discriminant(earlier)
    }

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
    pub(crate) const FILE: &str = "record.jsonl";
    pub(crate) const REPORT: &str = "report.html";
    pub(crate) const DATA: &str = "data.csv";
    /// A later time is damage.
    const LONGEST_S: f64 = 1.0e8;

    /// A damaged line costs only itself.
    pub fn read(folder: &Path) -> Result<Self, RecordError> {
        let path = folder.join(Self::FILE);
        let bytes = read_limited(&path).map_err(at(&path))?;
        let lines = bytes.split(|&byte| byte == b'\n').filter(|line| !line.trim_ascii().is_empty());
        let lines: Vec<_> = lines.map(<[u8]>::to_vec).collect();
        let heading = versioned(&path, lines.first().map_or(&[], Vec::as_slice))?;
        let (mut entries, mut damaged) = (Vec::new(), 0);
        for line in &lines[1..] {
            let entry =
                serde_json::from_slice::<Entry>(line).ok().filter(|entry| (0.0..Self::LONGEST_S).contains(&entry.at_s));
            damaged += usize::from(entry.is_none());
            // It keeps its place, since removals go by index.
            entries.push(entry.unwrap_or(Entry { at_s: 0.0, round: 0, tick: 0, event: Event::Unknown }));
        }
        // A line that a crash cut off must not swallow the next.
        let needs_rewrite = !bytes.ends_with(b"\n");
        let mut record = Self { folder: folder.to_owned(), heading, entries, damaged, lines, needs_rewrite };
        // The first release kept what was taken back in the file.
        (0..record.entries.len()).for_each(|index| record.erase_what_is_taken_back_by(index));
        Ok(record)
    }

    /// Each stored report also tells of the client's other visits, so all go when anything is taken back.
    pub(crate) fn remove_reports(client_folder: &Path) -> Result<(), RecordError> {
        let folders = private::numbered(client_folder, "visit").into_iter().map(|(_, folder)| folder);
        let reports = folders.flat_map(|folder| [Self::REPORT, Self::DATA].map(|name| folder.join(name)));
        reports.filter(|path| path.exists()).try_for_each(|path| std::fs::remove_file(&path).map_err(at(&path)))
    }

    /// Adds an entry, and erases the one that it corrects.
    pub(crate) fn push(&mut self, entry: Entry) {
        self.lines.push(json!(entry).to_string().into_bytes());
        self.entries.push(entry);
        self.erase_what_is_taken_back_by(self.entries.len() - 1);
    }

    fn erase_what_is_taken_back_by(&mut self, index: usize) {
        let taken_back = match &self.entries[index].event {
            Event::Removed { entry } => Some(*entry),
            event => self.entries[..index].iter().rposition(|earlier| event.replaces(&earlier.event)),
        };
        taken_back.into_iter().for_each(|index| self.erase(index));
    }

    /// Leaves only a placeholder, so that every other entry keeps its index.
    pub(crate) fn erase(&mut self, index: usize) {
        if self.entries.get(index).is_some_and(|entry| !matches!(entry.event, Event::Removed { .. })) {
            self.set(index, Entry { at_s: 0.0, round: 0, tick: 0, event: Event::Removed { entry: index } });
        }
    }

    fn set(&mut self, index: usize, entry: Entry) {
        self.lines[index + 1] = json!(entry).to_string().into_bytes();
        (self.entries[index], self.needs_rewrite) = (entry, true);
    }

    /// Cuts "Exact repeat of visit 2" down to "Exact repeat" where that visit is gone.
    pub(crate) fn forget_visits(&mut self, is_gone: impl Fn(u32) -> bool) {
        for index in 0..self.entries.len() {
            if let Event::Round { text } = &self.entries[index].event
                && let Some((repeat, visit)) = text.split_once(" of visit ")
                && visit.parse().is_ok_and(&is_gone)
            {
                self.set(index, Entry { event: Event::Round { text: repeat.to_owned() }, ..self.entries[index] });
            }
        }
    }

    /// The heading and the entries that stand, as JSON Lines, with no trace of the others.
    pub(crate) fn to_export(&self) -> String {
        let standing =
            self.entries.iter().filter(|entry| !matches!(entry.event, Event::Removed { .. } | Event::Unknown));
        [json!(self.heading)]
            .into_iter()
            .chain(standing.map(|entry| json!(entry)))
            .map(|line| format!("{line}\n"))
            .collect()
    }

    /// The entries that are shown, each with its index.
    pub fn timeline(&self) -> Vec<(usize, &Entry)> {
        self.entries.iter().enumerate().filter(|(_, entry)| entry.event.words().is_some()).collect()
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

    pub(crate) fn round_file(&self, round: u32) -> PathBuf {
        self.folder.join(format!("round-{round}.{EXTENSION}"))
    }

    /// A round as it ran, with the project as it was. `goes_on` hears the share that is read.
    pub fn recording(&self, round: u32, keep_going: &dyn Fn(f32) -> bool) -> Result<Recording, RecordError> {
        let path = self.round_file(round);
        Recording::open(&path, keep_going).map_err(|error| match error {
            RecordingError::Newer(format) => RecordError::Newer(path, format),
            RecordingError::Unreadable(_) | RecordingError::NotARecording => RecordError::Damaged(path),
        })
    }

    /// Whether the scene never ran, and nobody wrote anything.
    pub fn is_blank(&self) -> bool {
        self.entries.iter().all(|entry| {
            matches!(
                entry.event,
                Event::Level { .. }
                    | Event::Change { .. }
                    | Event::Round { .. }
                    | Event::Controls { .. }
                    | Event::Removed { .. }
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
