//! `.mienrec` files: a run with its project, so that one file reproduces it anywhere.
//!
//! The format is gzipped JSON Lines. Besides the inputs, it stores what happened, so that a build which would simulate
//! the run differently can detect that, and can still show it.

mod budget;
mod casts;
mod check;
mod frame_track;
mod lines;
mod read;
mod write;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

pub(crate) use casts::shareable_files;
pub use check::value as check_value;
pub use frame_track::{FrameTrack, PersonFrame};
pub use lines::MAKER;
pub(crate) use lines::{RecordingHeader, RecordingLine};
use mien_base::time::Tick;
use mien_sim::simulation::Simulation;
pub use read::RecordingError;
pub use write::Recorder;

use crate::history::{Difference, InputLog, Lanes};

pub const EXTENSION: &str = "mienrec";

#[derive(Debug)]
pub struct Recording {
    pub input_log: InputLog,
    /// The version of Mien that made it.
    pub maker: String,
    /// What happened, as it was recorded.
    pub lanes: Lanes,
    pub frame_track: FrameTrack,
    /// Set if the file was truncated or damaged.
    pub warning: Option<String>,
    /// `character` is whom the recording is about, and `note` is why it was made.
    pub character: Option<Arc<str>>,
    pub note: Option<String>,
    checks: BTreeMap<Tick, u64>,
    /// The compressed file. The trace is long and seldom needed, so it is unpacked only on demand.
    packed: read::Packed,
}

/// How a replay differs from its recording.
#[derive(Clone, Debug)]
pub enum Mismatch {
    /// A character did something else. The first mark is the recorded one.
    Mark(Box<Difference>),
    /// By the end of this tick, someone's position or moods differed.
    State(Tick),
}

pub fn is_recording(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(EXTENSION))
}

impl Recording {
    /// Compares the tick that a simulation has just run with the recorded one.
    pub fn mismatch(&self, simulation: &Simulation) -> Option<Mismatch> {
        self.first_different_mark(simulation)
            .map(|difference| Mismatch::Mark(Box::new(difference)))
            .or_else(|| self.drift(simulation))
    }

    pub fn first_different_mark(&self, simulation: &Simulation) -> Option<Difference> {
        let mut lanes = Lanes::default();
        lanes.follow(simulation);
        self.lanes.first_difference(&lanes, simulation.report().tick..simulation.tick().min(self.input_log.end))
    }

    pub fn drift(&self, simulation: &Simulation) -> Option<Mismatch> {
        let tick = simulation.report().tick;
        (*self.checks.get(&tick)? != check::value(simulation)).then_some(Mismatch::State(tick))
    }

    /// Why the recording can only be shown as it happened.
    pub fn explain(&self, mismatch: &Mismatch) -> String {
        let how = match mismatch {
            Mismatch::State(tick) => format!("by tick {tick}, the characters would stand or feel otherwise"),
            Mismatch::Mark(difference) => {
                let [was, now] = difference.verb_phrases();
                format!("at tick {}, {} {was}, but in this version {now}", difference.tick, difference.character)
            }
        };
        let versions = match self.maker.as_str() {
            MAKER => format!("another build of Mien {MAKER}, and this one"),
            maker => format!("Mien {maker}, and this version ({MAKER})"),
        };
        format!(
            "This recording was made with {versions} would simulate it differently: {how}. It is shown as it happened, \
             read-only. To debug it, open it with the version that made it."
        )
    }
}
