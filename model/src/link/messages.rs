//! What each end says. On the wire, a run and an input are as in a recording.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::breakpoint::{Breakpoint, Hit};
use crate::ids::Name;
use crate::project::Project;
use crate::recording::{Header, Line, shareable_files};
use crate::scene::Setup;
use crate::simulation::{Input, Simulation};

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
pub(crate) enum FromGame<Run = Simulation, In = Input> {
    /// The first message, and again whenever the game is restored.
    Start { run: Box<Run>, folder: Option<PathBuf> },
    /// It has run a tick. Once a second, it adds a digest of the result.
    Tick { inputs: Vec<In>, check: Option<u64> },
    /// It has paused by itself.
    Stopped { hit: Option<Hit> },
    /// The last message, with the reason.
    Goodbye(String),
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ToGame<In = Input> {
    Run,
    Pause,
    /// Run one more, and pause.
    Tick,
    UntilChoice(Option<Name>),
    Breakpoints(Vec<Breakpoint>),
    Input(In),
    StillHere,
}

pub(super) type FromGameOnWire = FromGame<Header, Line>;
pub(super) type ToGameOnWire = ToGame<Line>;

/// Turns messages to and from their form on the wire, in one direction. A reload carries only the files that changed.
#[derive(Default)]
pub(super) struct Courier {
    files: Project,
    /// Of the run that a game has sent. An editor has none, and sends its files as they are.
    setup: Option<Setup>,
}

impl Courier {
    pub fn pack_news(&mut self, news: FromGame) -> FromGameOnWire {
        match news {
            FromGame::Start { run, folder } => {
                let (header, files) = Header::of(&run);
                (self.files, self.setup) = (files, Some(run.setup().clone()));
                // JSON has no way to write any other.
                FromGame::Start { run: Box::new(header), folder: folder.filter(|folder| folder.to_str().is_some()) }
            }
            FromGame::Tick { inputs, check } => {
                FromGame::Tick { inputs: inputs.iter().map(|input| self.pack(input)).collect(), check }
            }
            FromGame::Stopped { hit } => FromGame::Stopped { hit },
            FromGame::Goodbye(why) => FromGame::Goodbye(why),
        }
    }

    pub fn unpack_news(&mut self, news: FromGameOnWire) -> FromGame {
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

    pub fn pack(&mut self, input: &Input) -> Line {
        Line::of_input(0, input, &mut self.files, |program| {
            self.setup.as_ref().map_or_else(|| program.source.clone(), |setup| shareable_files(program, setup))
        })
    }

    pub fn unpack(&mut self, mut line: Line) -> Option<Input> {
        line.take_cue(&mut self.files).map(|cue| cue.input())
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
