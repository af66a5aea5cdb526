use std::io::{self, BufWriter};
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};

use mien_replay::history::InputLog;
use mien_replay::recording::Recorder;
use mien_sim::simulation::Simulation;

use crate::error::{RecordError, at};
use crate::record::VisitRecord;
use crate::storage::{StreamWriter, private};

/// Records a round as it runs, by running it a second time on a thread of its own. So a slow disk never holds up the
/// scene, and a crash costs at most the last second. Dropping it ends the recording.
pub struct RoundRecorder {
    path: PathBuf,
    writer: Option<(Sender<InputLog>, JoinHandle<io::Result<()>>)>,
}

impl RoundRecorder {
    /// The project is on the disk when this returns, and replaces any recording of this round.
    pub fn begin(record: &VisitRecord, round: u32, input_log: &InputLog) -> Result<Self, RecordError> {
        let name = VisitRecord::round_name(round);
        let path = record.folder.file(&name);
        let recorder = private::replace(&path, |file| {
            Recorder::new(BufWriter::new(record.folder.stream_writer(&name, file.try_clone()?)), &input_log.start)
        })?;
        let (input_log, (sender, input_logs)) = (input_log.clone(), mpsc::channel());
        Ok(Self { path, writer: Some((sender, thread::spawn(move || write(recorder, input_log, &input_logs)))) })
    }

    /// Takes the round as far as it has come. Fails once, if the disk has.
    pub fn follow(&mut self, input_log: &InputLog) -> Result<(), RecordError> {
        let has_stopped = self.writer.as_ref().is_some_and(|(sender, _)| sender.send(input_log.clone()).is_err());
        if has_stopped { self.end() } else { Ok(()) }
    }

    pub fn end(&mut self) -> Result<(), RecordError> {
        let Some((sender, thread)) = self.writer.take() else { return Ok(()) };
        drop(sender);
        thread.join().unwrap_or_else(|_| Err(io::Error::other("the recording stopped"))).map_err(at(&self.path))
    }
}

impl Drop for RoundRecorder {
    fn drop(&mut self) {
        self.end().ok();
    }
}

fn write(
    mut recorder: Recorder<BufWriter<StreamWriter>>,
    mut input_log: InputLog,
    later: &Receiver<InputLog>,
) -> io::Result<()> {
    let mut simulation = Simulation::clone(&input_log.start);
    for next in later {
        input_log = next;
        recorder.run_to_end(&mut simulation, &input_log, |_| true)?;
    }
    recorder.apply_inputs(&mut simulation, &input_log)?;
    recorder.finish(&simulation, None, None)?.get_ref().sync()
}
