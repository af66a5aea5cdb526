use std::sync::{Arc, Weak};

use super::Log;
use crate::compile::compile;
use crate::exchange::Stimulus;
use crate::feed::Feed;
use crate::program::{Program, Renames};
use crate::project::Project;
use crate::simulation::{Input, Simulation};
use crate::time::Tick;

/// All that it takes to run a run again.
#[derive(Clone, Debug)]
pub struct Script {
    pub start: Arc<Simulation>,
    /// Each takes effect before its tick runs.
    pub cues: Log<Cue>,
    /// The tick after the last.
    pub end: Tick,
}

/// An input, as it is kept.
#[derive(Clone, Debug)]
pub enum Cue {
    Stimulus(Stimulus),
    Feed(Arc<Feed>),
    /// A drag reloads in every tick. Versions of a project share their unchanged files, but programs share nothing, so
    /// one that is no longer in use is compiled again.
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

    /// From 0 to 1.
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

    /// About how much memory it takes, files aside.
    pub fn bytes(&self) -> usize {
        size_of::<(Tick, Self)>() + if let Self::Feed(feed) = self { feed.bytes() } else { 0 }
    }

    pub fn is_reload(&self) -> bool {
        matches!(self, Self::Reload { .. })
    }
}
