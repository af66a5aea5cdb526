use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};

use mien_model::unstable::history::Script;
use mien_model::unstable::recording::Recorder;
use mien_model::unstable::simulation::Simulation;

use super::{RecordError, at, private};

/// Records a round as it runs, by running it a second time on a thread of its own. So a slow disk never holds up the
/// scene, and a crash costs at most the last second. Dropping it ends the recording.
pub struct Tape {
    path: PathBuf,
    writer: Option<(Sender<Script>, JoinHandle<io::Result<()>>)>,
}

impl Tape {
    /// The project is on the disk when this returns, and takes the place of what the path held.
    pub fn begin(path: &Path, script: &Script) -> Result<Self, RecordError> {
        let draft = path.with_added_extension("saving");
        let open = || {
            let file = private::options().write(true).create(true).truncate(true).open(&draft)?;
            let recorder = Recorder::new(file.try_clone()?, &script.start)?;
            file.sync_all().and_then(|()| fs::rename(&draft, path)).map(|()| recorder)
        };
        let (recorder, script, (sender, scripts)) = (open().map_err(at(path))?, script.clone(), mpsc::channel());
        Ok(Self {
            path: path.to_owned(),
            writer: Some((sender, thread::spawn(move || write(recorder, script, &scripts)))),
        })
    }

    /// Takes the round as far as it has come. Fails once, if the disk has.
    pub fn follow(&mut self, script: &Script) -> Result<(), RecordError> {
        let has_stopped = self.writer.as_ref().is_some_and(|(sender, _)| sender.send(script.clone()).is_err());
        if has_stopped { self.end() } else { Ok(()) }
    }

    pub fn end(&mut self) -> Result<(), RecordError> {
        let Some((sender, thread)) = self.writer.take() else { return Ok(()) };
        drop(sender);
        thread.join().unwrap_or_else(|_| Err(io::Error::other("the recording stopped"))).map_err(at(&self.path))
    }
}

impl Drop for Tape {
    fn drop(&mut self) {
        self.end().ok();
    }
}

fn write(mut recorder: Recorder<File>, mut script: Script, later: &Receiver<Script>) -> io::Result<()> {
    let mut simulation = Simulation::clone(&script.start);
    // The tick at a script's end can still get more inputs, so it waits for the next script.
    for next in later {
        script = next;
        while simulation.tick() < script.end {
            give_inputs(&mut recorder, &mut simulation, &script)?;
            simulation.step();
            recorder.tick(&simulation)?;
        }
    }
    give_inputs(&mut recorder, &mut simulation, &script)?;
    recorder.finish(&simulation, None, None)?.sync_all()
}

fn give_inputs(recorder: &mut Recorder<File>, simulation: &mut Simulation, script: &Script) -> io::Result<()> {
    script.inputs_at(simulation.tick()).try_for_each(|input| recorder.input(simulation.apply(&input), &input))
}
