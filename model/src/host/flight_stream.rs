//! A flight recording that is written as the game goes, so that it survives a crash.

use std::io;
use std::path::{Path, PathBuf};

use mien_base::parallel::on_own_thread;
use mien_program::files::output::{Output, OutputError, OutputFile, OutputGuard, OutputKind};
use mien_replay::recording::Recorder;
use mien_sim::simulation::{Input, Simulation};

use super::{Error, ErrorKind};

pub(super) struct FlightStream {
    recorder: Recorder<OutputFile>,
    path: PathBuf,
}

impl FlightStream {
    pub fn open(path: &Path, simulation: &Simulation) -> Result<Self, Error> {
        let file = with_output(path, Output::begin_as_partial)?;
        Ok(Self {
            recorder: Recorder::new(file, simulation).map_err(|error| unwritable(path, error))?,
            path: path.to_owned(),
        })
    }

    /// Records the tick that has just run.
    pub fn follow(&mut self, inputs: &[Input], simulation: &Simulation) -> Result<(), Error> {
        let written = inputs.iter().try_for_each(|input| self.recorder.input(simulation.tick() - 1, input));
        written.and_then(|()| self.recorder.tick_and_flush(simulation)).map_err(|error| unwritable(&self.path, error))
    }

    /// Discards what has been recorded, and starts again from this state.
    pub fn restarted(self, simulation: &Simulation) -> Result<Self, Error> {
        let Self { recorder, path } = self;
        let restart = || {
            let mut file = recorder.abandon()?;
            if !file.restart()? {
                return Err(io::Error::other("a restored game starts its recording afresh, which a pipe cannot"));
            }
            Recorder::new(file, simulation)
        };
        Ok(Self { recorder: restart().map_err(|error| unwritable(&path, error))?, path })
    }

    pub fn finish(self, simulation: &Simulation) -> Result<(), Error> {
        let unwritable = |error| unwritable(&self.path, error);
        let file = self.recorder.finish(simulation, None, None).map_err(unwritable)?;
        on_own_thread(move || Ok(file.finish())).map_err(unwritable)?.map_err(failed)
    }
}

/// Claims a path for a recording, and goes on with it.
pub(super) fn with_output<T: Send + 'static>(
    path: &Path,
    then: impl FnOnce(Output) -> Result<T, OutputError> + Send + 'static,
) -> Result<T, Error> {
    let owned = path.to_owned();
    let done = on_own_thread(move || Ok(OutputGuard::default().claim(&owned, OutputKind::Recording).and_then(then)));
    done.map_err(|error| unwritable(path, error))?.map_err(failed)
}

pub(super) fn unwritable(path: &Path, error: io::Error) -> Error {
    failed(OutputError::new(OutputKind::Recording, path, error))
}

pub(super) fn failed(error: OutputError) -> Error {
    Error::new(ErrorKind::Io, format!("{error} Choose another place."))
}
