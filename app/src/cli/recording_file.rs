use std::io;
use std::path::{Path, PathBuf};

use mien_base::ids::Name;
use mien_program::files::output::{Output, OutputError, OutputFile, OutputKind};
use mien_replay::recording::Recorder;
use mien_sim::simulation::Simulation;

/// A recording, written as the run goes, so that one which is killed can still be opened.
pub struct RecordingFile {
    path: PathBuf,
    recorder: Recorder<OutputFile>,
}

impl RecordingFile {
    pub fn begin(output: Output, start: &Simulation) -> Result<Self, OutputError> {
        let path = output.path().to_owned();
        let recorder = Recorder::new(output.begin()?, start).map_err(|error| unwritable(&path, error))?;
        Ok(Self { path, recorder })
    }

    pub fn tick(&mut self, simulation: &Simulation) -> Result<(), OutputError> {
        self.recorder.tick(simulation).map_err(|error| unwritable(&self.path, error))
    }

    /// `subject` is whom the recording is about, and why it was made.
    pub fn finish(self, simulation: &Simulation, subject: Option<(Option<Name>, String)>) -> Result<(), OutputError> {
        let (character, note) = subject.unzip();
        self.recorder
            .finish(simulation, character.flatten(), note)
            .map_err(|error| unwritable(&self.path, error))?
            .finish()
    }
}

pub fn unwritable(path: &Path, error: io::Error) -> OutputError {
    OutputError::new(OutputKind::Recording, path, error)
}
