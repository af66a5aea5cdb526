use std::fs::File;
use std::io;
use std::path::Path;

use mien_model::unstable::recording::Recorder;
use mien_model::unstable::simulation::Simulation;

use super::hunt::Sighting;
use crate::cli::failure::Failure;

/// A recording, written as the run goes, so that one which is killed can still be opened.
pub struct RecordingFile<'a> {
    path: &'a Path,
    recorder: Recorder<File>,
}

impl<'a> RecordingFile<'a> {
    pub fn create(path: &'a Path, start: &Simulation) -> Result<Self, Failure> {
        let recorder = File::create(path).and_then(|file| Recorder::new(file, start));
        Ok(Self { path, recorder: recorder.map_err(|error| unwritable(path, &error))? })
    }

    pub fn tick(&mut self, simulation: &Simulation) -> Result<(), Failure> {
        self.recorder.tick(simulation).map_err(|error| unwritable(self.path, &error))
    }

    pub fn finish(self, simulation: &Simulation, hit: Option<&Sighting>) -> Result<(), Failure> {
        let finished =
            self.recorder.finish(simulation, hit.map(|hit| hit.character.clone()), hit.map(Sighting::sentence));
        finished.map(drop).map_err(|error| unwritable(self.path, &error))
    }
}

pub fn unwritable(path: &Path, error: &io::Error) -> Failure {
    Failure::Input(format!("Cannot write the recording to {}: {error}. Give --record another path.", path.display()))
}
