use std::io::{self, BufWriter, Write};
use std::sync::Arc;

use flate2::Compression;
use flate2::write::GzEncoder;
use mien_base::geometry::angle_of;
use mien_base::ids::{Id, Name, PersonId};
use mien_base::limits;
use mien_base::time::{TICKS_PER_SECOND, Tick};
use mien_program::defs::Namespace;
use mien_program::files::format::Kind;
use mien_program::files::project::ProjectFiles;
use mien_sim::scene::{Scene, Setup};
use mien_sim::simulation::{Input, Simulation};
use serde::Serialize;

use super::casts::shareable_files;
use super::frame_track::FRAME_EVERY;
use super::lines::{ABSENT, RecordedEnd, RecordedFrame, RecordingHeader, RecordingLine, SpeechAndPoses};
use super::{budget, check};
use crate::history::InputLog;

/// Writes a run as it goes. A file that is cut off can be read up to its last second.
pub struct Recorder<W: Write> {
    out: BufWriter<GzEncoder<CountingWriter<W>>>,
    /// The project's files, as last recorded.
    files: ProjectFiles,
    /// Decides who of a cast is written.
    setup: Setup,
    /// How many bytes a reader will keep of the lines so far.
    kept_bytes: usize,
    /// Reused for each line.
    text: Vec<u8>,
    /// The scene of the last frame. `shows` is what each person showed in it.
    scene: Option<Arc<Scene>>,
    shows: Vec<SpeechAndPoses>,
}

struct CountingWriter<W> {
    out: W,
    bytes: u64,
}

impl<W: Write> Write for CountingWriter<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.out.write(bytes).inspect(|&written| self.bytes += written as u64)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

impl<W: Write> Recorder<W> {
    /// `start` must have had no input since its last tick. Unless a game hosts it, it must not have run yet.
    pub fn new(out: W, start: &Simulation) -> io::Result<Self> {
        let out =
            BufWriter::with_capacity(1 << 16, GzEncoder::new(CountingWriter { out, bytes: 0 }, Compression::new(3)));
        let ((header, files), setup) = (RecordingHeader::of(start), start.setup().clone());
        let mut recorder = Self { out, files, setup, kept_bytes: 0, text: Vec::new(), scene: None, shows: Vec::new() };
        recorder.write_json(&header)?;
        recorder.frame(start)?;
        recorder.out.flush().map(|()| recorder)
    }

    /// Replays an input log to record it. The caller must then call [`Self::finish`]. It fails if `keep_going` returns
    /// false.
    pub fn of_input_log(
        out: W,
        input_log: &InputLog,
        keep_going: impl FnMut(Tick) -> bool,
    ) -> io::Result<(Self, Simulation)> {
        let mut simulation = (*input_log.start).clone();
        let mut recorder = Self::new(out, &simulation)?;
        recorder.run_to_end(&mut simulation, input_log, keep_going)?;
        recorder.apply_inputs(&mut simulation, input_log)?;
        Ok((recorder, simulation))
    }

    /// Runs and records the input log's remaining ticks. The inputs at its end are left out, as a live run may add
    /// more.
    pub fn run_to_end(
        &mut self,
        simulation: &mut Simulation,
        input_log: &InputLog,
        mut keep_going: impl FnMut(Tick) -> bool,
    ) -> io::Result<()> {
        while simulation.tick() < input_log.end {
            self.apply_inputs(simulation, input_log)?;
            keep_going(simulation.tick()).then_some(()).ok_or_else(|| io::Error::other("it was cancelled"))?;
            simulation.step();
            self.tick(simulation)?;
        }
        Ok(())
    }

    /// Applies and records the logged inputs at the simulation's tick.
    pub fn apply_inputs(&mut self, simulation: &mut Simulation, input_log: &InputLog) -> io::Result<()> {
        input_log.inputs_at(simulation.tick()).try_for_each(|input| self.input(simulation.apply(&input), &input))
    }

    pub fn input(&mut self, tick: Tick, input: &Input) -> io::Result<()> {
        if let (Input::Reload { renames, .. }, Some(name)) = (input, &mut self.setup.scenario) {
            *name = renames.follow(Namespace::Asset(Kind::Scenario).of(name)).name;
        }
        let files_before = self.files.documents().count();
        let line =
            RecordingLine::of_input(tick, input, &mut self.files, |program| shareable_files(program, &self.setup));
        self.kept_bytes += budget::reload_bytes(&line, files_before);
        self.write(&line)
    }

    /// Records the tick that has just run.
    pub fn tick(&mut self, simulation: &Simulation) -> io::Result<()> {
        let tick = simulation.report().tick;
        simulation
            .trace()
            .try_for_each(|line| self.write(&RecordingLine { tick, trace: Some(line), ..RecordingLine::default() }))?;
        let is_whole_second = simulation.tick().is_multiple_of(TICKS_PER_SECOND);
        if is_whole_second {
            self.write(&RecordingLine {
                tick,
                check: Some(format!("{:016x}", check::value(simulation))),
                ..RecordingLine::default()
            })?;
        }
        if simulation.tick().is_multiple_of(FRAME_EVERY) {
            self.frame(simulation)?;
        }
        if is_whole_second { self.out.flush() } else { Ok(()) }
    }

    /// Like [`Self::tick`], but a file that is cut off can be read up to its last frame.
    pub fn tick_and_flush(&mut self, simulation: &Simulation) -> io::Result<()> {
        self.tick(simulation)?;
        if simulation.tick().is_multiple_of(FRAME_EVERY) { self.out.flush() } else { Ok(()) }
    }

    /// `character` is whom the recording is about, and `note` why it was made.
    pub fn finish(mut self, simulation: &Simulation, character: Option<Name>, note: Option<String>) -> io::Result<W> {
        self.frame(simulation)?;
        self.write(&RecordingLine {
            tick: simulation.tick(),
            end: Some(RecordedEnd { character, note }),
            ..RecordingLine::default()
        })?;
        self.abandon()
    }

    /// Stops with no last line, and gives the writer back.
    pub fn abandon(self) -> io::Result<W> {
        let mut out = self.out.into_inner().map_err(io::IntoInnerError::into_error)?.finish()?.out;
        out.flush().map(|()| out)
    }

    fn frame(&mut self, simulation: &Simulation) -> io::Result<()> {
        let (scene, tick) = (simulation.scene(), simulation.tick());
        let last = self.scene.replace(scene.clone());
        if last.is_none_or(|last| !Arc::ptr_eq(&last, scene) && !last.people.names().eq(scene.people.names())) {
            self.shows = vec![SpeechAndPoses::default(); scene.people.len()];
            self.write(&RecordingLine {
                tick,
                people: Some(scene.people.names().map(Name::from).collect()),
                ..RecordingLine::default()
            })?;
        }
        let mut frame = RecordedFrame { at: Vec::new(), shows: Default::default() };
        for (rank, person) in scene.people.ids().enumerate() {
            let body = &simulation.world().bodies()[person.index()];
            if body.is_absent() {
                frame.at.push(ABSENT);
                continue;
            }
            let (body_language, shown) = (simulation.minds().body_language(person), &mut self.shows[rank]);
            let [east, south] = (body.position_m * 100.0).round().as_ivec2().to_array();
            let turn = angle_of(body.facing).to_degrees().round() as i32;
            frame.at.push([east, south, turn, i32::from(body.is_seated) + 2 * i32::from(body_language.is_talking)]);
            let poses =
                if tick.is_multiple_of(TICKS_PER_SECOND) { poses(simulation, person) } else { shown.poses.clone() };
            let show = SpeechAndPoses { says: body.speech.as_ref().or(body_language.line).cloned(), poses };
            if show != *shown {
                shown.clone_from(&show);
                frame.shows.insert(rank, show);
            }
        }
        self.write(&RecordingLine { tick, frame: Some(frame), ..RecordingLine::default() })
    }

    fn write(&mut self, line: &RecordingLine) -> io::Result<()> {
        self.kept_bytes += budget::kept_bytes(line);
        match budget::excess(self.kept_bytes, self.out.get_ref().get_ref().bytes) {
            Some(excess) => Err(io::Error::other(format!("it could not be read again, since it {excess}"))),
            None => self.write_json(line),
        }
    }

    fn write_json(&mut self, line: &impl Serialize) -> io::Result<()> {
        self.text.clear();
        serde_json::to_writer(&mut self.text, line)?;
        self.text.push(b'\n');
        if self.text.len() as u64 > limits::FILE_BYTES {
            let limit_mb = limits::FILE_BYTES >> 20;
            return Err(io::Error::other(format!("the project and its state are over the limit of {limit_mb} MB")));
        }
        self.out.write_all(&self.text)
    }
}

/// The postures and gestures whose weight is high enough to be visible.
fn poses(simulation: &Simulation, person: PersonId) -> Vec<(Name, u8)> {
    let (scene, (signals, _)) = (simulation.scene(), simulation.minds().signals(person));
    let weights = scene.controller(person).into_iter().flat_map(|controller| controller.motion_weights(signals));
    let seen = weights
        .map(|(motion, weight)| (motion, (weight.min(1.0) * 10.0).round() as u8))
        .filter(|&(_, tenths)| tenths >= 2);
    seen.map(|(motion, tenths)| (scene.program.motions.name(motion).clone(), tenths)).collect()
}
