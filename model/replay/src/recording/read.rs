use std::collections::{BTreeMap, HashSet};
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use flate2::read::MultiGzDecoder;
use mien_base::ids::Name;
use mien_base::limits;
use mien_base::progress::Progress;
use mien_base::time::{TICKS_PER_SECOND, Tick, seconds};
use mien_program::files::output::OutputKind;
use mien_program::files::project::{ProjectFiles, read_limited};
use serde_json::Value;

use super::lines::{FORMAT, RecordingHeader, RecordingLine};
use super::{FrameTrack, Recording, budget};
use crate::history::{InputLog, Lanes, Mark};

/// There are five frames a second, so a longer gap means damage. The limit also stops a small file from describing an
/// endless run.
const LONGEST_GAP: Tick = 2 * TICKS_PER_SECOND;

#[derive(Debug, thiserror::Error)]
pub enum RecordingError {
    #[error("cannot be read: {0}. Check the path and its permissions.")]
    Unreadable(#[from] io::Error),
    #[error(
        "is not a recording, or its beginning is damaged. Make one with `mien run --record`, or save one from the window."
    )]
    NotARecording,
    #[error("has format {0}, and this version of Mien reads format {FORMAT}. Open it with a newer Mien.")]
    Newer(u64),
}

/// Where a recording's bytes are.
#[derive(Debug)]
pub(super) enum Packed {
    Memory(Vec<u8>),
    /// The path and size of a long recording, which is read on demand.
    Disk(PathBuf, u64),
}

struct RecordingReader {
    recording: Recording,
    files: ProjectFiles,
    names: HashSet<Name>,
    /// The tick of the last line.
    tick: Tick,
    /// The approximate memory used so far.
    bytes: usize,
    name_bytes: usize,
    has_ended: bool,
}

impl Recording {
    /// `keep_going` receives the fraction that has been read. Returning false stops the reading there.
    pub fn open(path: &Path, keep_going: Progress<'_>) -> Result<Self, RecordingError> {
        let bytes = fs::metadata(path)?.len();
        if bytes <= limits::FILE_BYTES {
            Self::read(Packed::Memory(read_limited(path)?), keep_going)
        } else if OutputKind::Recording.has_written(path)? {
            Self::read(Packed::Disk(std::path::absolute(path)?, bytes), keep_going)
        } else {
            Err(RecordingError::NotARecording)
        }
    }

    pub fn from_bytes(packed: Vec<u8>) -> Result<Self, RecordingError> {
        Self::read(Packed::Memory(packed), &|_| true)
    }

    /// A truncated or damaged recording is read up to the fault.
    fn read(packed: Packed, keep_going: Progress<'_>) -> Result<Self, RecordingError> {
        let mut lines = packed.lines(keep_going)?;
        let mut reader = RecordingReader::new(&lines.next().ok_or(RecordingError::NotARecording)?)?;
        let mut fault = "is cut short".to_owned();
        for (index, line) in lines.enumerate() {
            if let Some(excess) = budget::excess(reader.bytes.max(reader.name_bytes), packed.size()) {
                fault = excess;
            } else if serde_json::from_slice(&line).ok().and_then(|line| reader.take(line)).is_none() {
                fault = format!("is damaged at its line {}", index + 2);
            } else if !reader.has_ended {
                continue;
            }
            break;
        }
        let mut recording = reader.recording;
        if !reader.has_ended {
            let end = recording.input_log.end;
            recording.input_log.inputs.retain_from(end, |_, _| false);
            recording.lanes.cut_off_at(end);
            recording.checks.retain(|tick, _| *tick < end);
            recording.warning =
                Some(format!("The recording {fault}. It is read up to tick {end} ({:.1} s).", seconds(end)));
        }
        Ok(Self { packed, ..recording })
    }

    /// The lines of its trace, as they were recorded.
    pub fn trace(&self) -> impl Iterator<Item = Value> {
        let lines = self.packed.lines(&|_| true).into_iter().flatten().skip(1);
        let lines = lines.map_while(|line| serde_json::from_slice::<RecordingLine>(&line).ok());
        lines.take_while(|line| line.tick < self.input_log.end).filter_map(|line| line.trace)
    }
}

impl Packed {
    fn size(&self) -> u64 {
        match self {
            Self::Memory(bytes) => bytes.len() as u64,
            Self::Disk(_, size) => *size,
        }
    }

    /// The complete lines, up to the first that cannot be read.
    fn lines<'a>(&'a self, keep_going: Progress<'a>) -> io::Result<impl Iterator<Item = Vec<u8>>> {
        let source: Box<dyn Read> = match self {
            Self::Memory(bytes) => Box::new(&bytes[..]),
            Self::Disk(path, _) => Box::new(File::open(path)?),
        };
        let mut bytes = BufReader::new(ProgressReader { source, done: 0, whole: self.size(), keep_going });
        // Plain text is accepted too, so that a file that was unzipped for inspection still opens.
        let is_packed = bytes.fill_buf()?.starts_with(&[0x1f, 0x8b]);
        let mut text: Box<dyn BufRead> =
            if is_packed { Box::new(BufReader::new(MultiGzDecoder::new(bytes))) } else { Box::new(bytes) };
        Ok(std::iter::from_fn(move || {
            let mut line = Vec::new();
            (&mut text).take(limits::FILE_BYTES).read_until(b'\n', &mut line).ok()?;
            line.ends_with(b"\n").then_some(line)
        }))
    }
}

struct ProgressReader<'a> {
    source: Box<dyn Read + 'a>,
    done: u64,
    whole: u64,
    keep_going: Progress<'a>,
}

impl Read for ProgressReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if !(self.keep_going)(self.done as f32 / self.whole.max(1) as f32) {
            return Ok(0);
        }
        self.source.read(buffer).inspect(|&read| self.done += read as u64)
    }
}

impl RecordingReader {
    fn new(first_line: &[u8]) -> Result<Self, RecordingError> {
        let header: Value = serde_json::from_slice(first_line).map_err(|_| RecordingError::NotARecording)?;
        if let Some(format) = header["mienrec"].as_u64().filter(|&format| format > FORMAT) {
            return Err(RecordingError::Newer(format));
        }
        let header: RecordingHeader = serde_json::from_value(header).map_err(|_| RecordingError::NotARecording)?;
        let (maker, start) = (header.mien.clone(), header.start());
        let files = start.scene().program.source.clone();
        let recording = Recording {
            input_log: InputLog::new(start),
            maker,
            lanes: Lanes::default(),
            frame_track: FrameTrack::default(),
            warning: None,
            character: None,
            note: None,
            checks: BTreeMap::new(),
            packed: Packed::Memory(Vec::new()),
        };
        Ok(Self {
            tick: recording.input_log.end,
            recording,
            files,
            names: HashSet::new(),
            bytes: 0,
            name_bytes: 0,
            has_ended: false,
        })
    }

    /// Adds one line to the recording. Returns `None` if the line is invalid.
    fn take(&mut self, mut line: RecordingLine) -> Option<()> {
        let (tick, recording) = (line.tick, &mut self.recording);
        (self.tick..=recording.input_log.end + LONGEST_GAP).contains(&tick).then_some(())?;
        self.tick = tick;
        self.bytes += budget::kept_bytes(&line);
        if line.reload.is_some() {
            self.bytes += budget::reload_bytes(&line, self.files.documents().count());
        }
        if let Some(logged_input) = line.take_input(&mut self.files) {
            recording.input_log.inputs.add(tick, logged_input);
        }
        if let Some(line) = line.trace {
            let mut named = |text: &str| {
                self.names.get(text).cloned().unwrap_or_else(|| {
                    let name = Name::from(text);
                    self.names.insert(name.clone());
                    self.name_bytes += text.len();
                    name
                })
            };
            if let Some((mark, character)) = Mark::of_line(&line, &mut named).zip(line["character"].as_str()) {
                recording.lanes.add(&named(character), tick, mark);
            }
        }
        if let Some(people) = line.people {
            (people.len() <= limits::CHARACTERS + 1).then_some(())?;
            recording.frame_track.begin_segment(people);
        }
        if let Some(frame) = line.frame {
            recording.frame_track.add(tick, frame)?;
            recording.input_log.end = tick;
        }
        if let Some(check) = line.check {
            recording.checks.insert(tick, u64::from_str_radix(&check, 16).ok()?);
        }
        if let Some(end) = line.end {
            (recording.character, recording.note, self.has_ended) = (end.character, end.note, true);
        }
        Some(())
    }
}
