use std::sync::{Arc, Weak};

use super::Log;
use crate::compile::compile;
use crate::exchange::Stimulus;
use crate::feed::Feed;
use crate::program::{Program, Renames};
use crate::project::Project;
use crate::simulation::{Input, Simulation};
use crate::time::Tick;

/// A starting state and every input since: all that is needed to reproduce a run.
#[derive(Clone, Debug)]
pub struct Script {
    pub start: Arc<Simulation>,
    /// Each input is applied before its tick runs.
    pub cues: Log<Cue>,
    /// The tick after the last.
    pub end: Tick,
}

/// An [`Input`] in the form that the log stores.
#[derive(Clone, Debug)]
pub enum Cue {
    Stimulus(Stimulus),
    Feed(Arc<Feed>),
    /// Dragging a slider reloads on every tick. Project versions share their unchanged files but programs share
    /// nothing, so the program is held weakly and recompiled if it has been dropped.
    Reload {
        source: Project,
        program: Weak<Program>,
        renames: Renames,
    },
}

impl Script {
    pub fn new(start: Simulation) -> Self {
        Self { end: start.tick(), start: Arc::new(start), cues: Log::default() }
    }

    /// The fraction of the log that lies before `tick`, from 0 to 1.
    pub fn share_before(&self, tick: Tick) -> f32 {
        (tick - self.start.tick()) as f32 / (self.end - self.start.tick()).max(1) as f32
    }

    pub fn inputs_at(&self, tick: Tick) -> impl Iterator<Item = Input> {
        self.cues.at(tick).map(Cue::input)
    }
}

impl Cue {
    pub fn of(input: &Input) -> Self {
        match input {
            Input::Stimulus(stimulus) => Self::Stimulus(stimulus.clone()),
            Input::Feed(feed) => Self::Feed(feed.clone()),
            Input::Reload { program, renames } => Self::Reload {
                source: program.source.clone(),
                program: Arc::downgrade(program),
                renames: renames.clone(),
            },
        }
    }

    pub fn input(&self) -> Input {
        match self {
            Self::Stimulus(stimulus) => Input::Stimulus(stimulus.clone()),
            Self::Feed(feed) => Input::Feed(feed.clone()),
            Self::Reload { source, program, renames } => Input::Reload {
                program: program.upgrade().unwrap_or_else(|| compile(source).program),
                renames: renames.clone(),
            },
        }
    }

    /// Approximate memory use, not counting project files.
    pub fn bytes(&self) -> usize {
        size_of::<(Tick, Self)>() + if let Self::Feed(feed) = self { feed.bytes() } else { 0 }
    }

    pub fn is_reload(&self) -> bool {
        matches!(self, Self::Reload { .. })
    }
}
