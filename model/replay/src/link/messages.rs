//! The link's messages. On the wire, a run and an input have the same form as in a recording.

use std::path::PathBuf;

use mien_base::ids::Name;
use mien_program::files::project::ProjectFiles;
use mien_sim::scene::Setup;
use mien_sim::simulation::{Input, Simulation};
use serde::{Deserialize, Serialize};

use crate::breakpoint::{Breakpoint, BreakpointHit};
use crate::recording::{RecordingHeader, RecordingLine, shareable_files};

pub(super) const PROTOCOL: u32 = 1;

/// An editor's first message.
#[derive(Serialize, Deserialize)]
pub(super) struct Hello {
    pub link: u32,
    pub mien: String,
    pub token: String,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FromGame<Run = Simulation, In = Input> {
    /// The first message, and again whenever the game is restored.
    Start { run: Box<Run>, folder: Option<PathBuf> },
    /// The game has run a tick. Once a second, `check` is a digest of the resulting state.
    Tick { inputs: Vec<In>, check: Option<u64> },
    /// The game has paused without being told to: at a breakpoint, or at a choice that the editor was waiting for.
    Stopped { hit: Option<BreakpointHit> },
    /// The last message, with the reason.
    Goodbye(String),
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ToGame<In = Input> {
    Run,
    Pause,
    /// Runs one more tick, and pauses.
    Tick,
    UntilChoice(Option<Name>),
    Breakpoints(Vec<Breakpoint>),
    Input(In),
    StillHere,
}

pub(super) type FromGameOnWire = FromGame<RecordingHeader, RecordingLine>;
pub(super) type ToGameOnWire = ToGame<RecordingLine>;

/// Converts the messages of one direction to and from their wire form. It remembers the files, so that a reload sends
/// only those that changed.
#[derive(Default)]
pub(super) struct Codec {
    files: ProjectFiles,
    /// The setup of the game's run, which decides who of a cast is sent. An editor has none, and sends its files whole.
    setup: Option<Setup>,
}

impl Codec {
    pub fn pack_message(&mut self, news: FromGame) -> FromGameOnWire {
        match news {
            FromGame::Start { run, folder } => {
                let (header, files) = RecordingHeader::of(&run);
                (self.files, self.setup) = (files, Some(run.setup().clone()));
                // A folder whose path is not UTF-8 is left out, since JSON cannot hold it.
                FromGame::Start { run: Box::new(header), folder: folder.filter(|folder| folder.to_str().is_some()) }
            }
            FromGame::Tick { inputs, check } => {
                FromGame::Tick { inputs: inputs.iter().map(|input| self.pack(input)).collect(), check }
            }
            FromGame::Stopped { hit } => FromGame::Stopped { hit },
            FromGame::Goodbye(why) => FromGame::Goodbye(why),
        }
    }

    pub fn unpack_message(&mut self, news: FromGameOnWire) -> FromGame {
        match news {
            FromGame::Start { run, folder } => {
                let run = Box::new(run.start());
                self.files = run.scene().program.source.clone();
                FromGame::Start { run, folder }
            }
            FromGame::Tick { inputs, check } => {
                FromGame::Tick { inputs: inputs.into_iter().filter_map(|line| self.unpack(line)).collect(), check }
            }
            FromGame::Stopped { hit } => FromGame::Stopped { hit },
            FromGame::Goodbye(why) => FromGame::Goodbye(why),
        }
    }

    pub fn pack(&mut self, input: &Input) -> RecordingLine {
        RecordingLine::of_input(0, input, &mut self.files, |program| {
            self.setup.as_ref().map_or_else(|| program.source.clone(), |setup| shareable_files(program, setup))
        })
    }

    pub fn unpack(&mut self, mut line: RecordingLine) -> Option<Input> {
        line.take_input(&mut self.files).map(|logged_input| logged_input.input())
    }
}

impl<In> ToGame<In> {
    pub(super) fn with_input<Out>(self, convert: impl FnOnce(In) -> Option<Out>) -> ToGame<Out> {
        match self {
            Self::Run => ToGame::Run,
            Self::Pause => ToGame::Pause,
            Self::Tick => ToGame::Tick,
            Self::UntilChoice(of) => ToGame::UntilChoice(of),
            Self::Breakpoints(breakpoints) => ToGame::Breakpoints(breakpoints),
            Self::Input(input) => convert(input).map_or(ToGame::StillHere, ToGame::Input),
            Self::StillHere => ToGame::StillHere,
        }
    }
}
