use std::sync::{Arc, Weak};

use mien_base::time::Tick;
use mien_program::compile::compile;
use mien_program::defs::{Program, Renames};
use mien_program::files::project::ProjectFiles;
use mien_sim::host_batch::HostBatch;
use mien_sim::protocol::Stimulus;
use mien_sim::simulation::{Input, Simulation};

use super::TickLog;

/// A starting state and every input since: all that is needed to reproduce a run.
#[derive(Clone, Debug)]
pub struct InputLog {
    pub start: Arc<Simulation>,
    /// Each input is applied before its tick runs.
    pub inputs: TickLog<LoggedInput>,
    /// The tick after the last.
    pub end: Tick,
}

/// An [`Input`] in the form that the log stores.
#[derive(Clone, Debug)]
pub enum LoggedInput {
    Stimulus(Stimulus),
    HostBatch(Arc<HostBatch>),
    /// Dragging a slider reloads on every tick. Project versions share their unchanged files but programs share
    /// nothing, so the program is held weakly and recompiled if it has been dropped.
    Reload {
        source: ProjectFiles,
        program: Weak<Program>,
        renames: Renames,
    },
}

impl InputLog {
    pub fn new(start: Simulation) -> Self {
        Self { end: start.tick(), start: Arc::new(start), inputs: TickLog::default() }
    }

    /// The fraction of the log that lies before `tick`, from 0 to 1.
    pub fn share_before(&self, tick: Tick) -> f32 {
        (tick - self.start.tick()) as f32 / (self.end - self.start.tick()).max(1) as f32
    }

    pub fn inputs_at(&self, tick: Tick) -> impl Iterator<Item = Input> {
        self.inputs.at(tick).map(LoggedInput::input)
    }
}

impl LoggedInput {
    pub fn of(input: &Input) -> Self {
        match input {
            Input::Stimulus(stimulus) => Self::Stimulus(stimulus.clone()),
            Input::HostBatch(host_batch) => Self::HostBatch(host_batch.clone()),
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
            Self::HostBatch(host_batch) => Input::HostBatch(host_batch.clone()),
            Self::Reload { source, program, renames } => Input::Reload {
                program: program.upgrade().unwrap_or_else(|| compile(source).program),
                renames: renames.clone(),
            },
        }
    }

    /// Approximate memory use, not counting project files.
    pub fn bytes(&self) -> usize {
        size_of::<(Tick, Self)>() + if let Self::HostBatch(host_batch) = self { host_batch.bytes() } else { 0 }
    }

    pub fn is_reload(&self) -> bool {
        matches!(self, Self::Reload { .. })
    }
}
