//! The flight recorder: the last few minutes, kept so that they can be saved once something has gone wrong.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::JoinHandle;

use mien_base::parallel::on_own_thread;
use mien_base::threads::Threads;
use mien_base::time::{Tick, ticks};
use mien_replay::breakpoint::{ActiveBreakpoints, Breakpoint, BreakpointHit, Trigger};
use mien_replay::history::{InputLog, LoggedInput, TickLog};
use mien_replay::recording::Recorder;
use mien_sim::simulation::{Input, Simulation};

use super::error::{compiled, within};
use super::flight_stream::{FlightStream, failed, unwritable, with_output};
use super::{Error, Game};

/// The number of snapshots that are taken within the span that is kept.
const STARTS: Tick = 4;
const LONGEST_S: f64 = 3600.0;

#[derive(Default)]
pub(super) struct FlightRecorder {
    /// The least time to keep. 0 turns the recorder off.
    span: Tick,
    /// Snapshots from which a recording can begin, oldest first.
    starts: VecDeque<Arc<Simulation>>,
    inputs: TickLog<LoggedInput>,
    trap: Option<(ActiveBreakpoints, PathBuf)>,
    saving: VecDeque<JoinHandle<Result<PathBuf, Error>>>,
    stream: Option<FlightStream>,
    /// Why the stream has stopped, until the game has been told.
    stream_error: Option<Error>,
}

impl Game {
    /// From now on, keeps at least the last so many seconds, up to an hour. With 0 it keeps none, as at first.
    pub fn keep_flight(&mut self, seconds: f64) -> Result<(), Error> {
        let span = ticks(within(seconds, [0.0, LONGEST_S], "The time to keep")?);
        if std::mem::replace(&mut self.flight.span, span) == 0 || span == 0 {
            self.flight.begin(&self.simulation);
        }
        Ok(())
    }

    /// Writes what is kept as a `.mienrec` file, which the editor opens without the game. To do so it runs those ticks
    /// again, which takes about as long as they took. It replaces an earlier recording, and no other file.
    pub fn save_flight(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        self.threads.install(|| write(&self.flight.input_log(self.ticks())?, None, path.as_ref()))
    }

    /// Saves the flight recording once, on another thread, when an [expression](Self::value) becomes true for any
    /// character. This replaces any earlier condition.
    pub fn save_flight_when(&mut self, expression: &str, path: impl AsRef<Path>) -> Result<(), Error> {
        self.flight.input_log(self.ticks())?;
        compiled(self.program(), expression)?;
        let mut active_breakpoints =
            ActiveBreakpoints::new(&[Breakpoint::on(Trigger::Expression(expression.to_owned()))]);
        active_breakpoints.arm(&self.simulation);
        self.flight.trap = Some((active_breakpoints, path.as_ref().to_owned()));
        Ok(())
    }

    /// Returns the path that [`save_flight_when`](Self::save_flight_when) has written, or its error, once for each
    /// finished save. It also gives the error that has stopped a [stream](Self::stream_flight). Dropping the game waits
    /// for unfinished saves.
    pub fn saved_flight(&mut self) -> Option<Result<PathBuf, Error>> {
        let stopped = self.flight.stream_error.take().map(Err);
        stopped.or_else(|| self.flight.saving.pop_front_if(|thread| thread.is_finished())?.join().ok())
    }

    /// From now on, writes every tick to a `.mienrec` file, which opens up to the last 0.2 s even if the game crashes.
    /// Restoring a saved game starts it afresh.
    ///
    /// It is `NAME.partial-XXXXXX.mienrec` until the stream ends well, and only then replaces an earlier recording at
    /// `path`. So the next launch keeps what a crash left.
    pub fn stream_flight(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        if self.flight.stream.is_some() {
            return Err(Error::invalid("A flight is being streamed already. Stop that one first."));
        }
        self.flight.stream = Some(FlightStream::open(path.as_ref(), &self.simulation)?);
        Ok(())
    }

    /// Ends the stream, as dropping the game does too.
    pub fn stop_streaming_flight(&mut self) -> Result<(), Error> {
        self.flight.stream_error.take().map_or(Ok(()), Err)?;
        self.flight.stream.take().map_or(Ok(()), |stream| stream.finish(&self.simulation))
    }
}

impl Drop for Game {
    fn drop(&mut self) {
        // After a panic the last tick may be half done. Dropping an unfinished file would delete it.
        match self.flight.stream.take() {
            Some(stream) if std::thread::panicking() => std::mem::forget(stream),
            stream => stream.into_iter().for_each(|stream| _ = stream.finish(&self.simulation)),
        }
    }
}

impl FlightRecorder {
    /// Discards what has been recorded, and starts again from this state.
    pub fn begin(&mut self, simulation: &Simulation) {
        self.starts = (self.span > 0).then(|| Arc::new(simulation.clone())).into_iter().collect();
        self.inputs = TickLog::default();
        self.trap.take_if(|_| self.span == 0);
    }

    pub fn restart_stream(&mut self, simulation: &Simulation) {
        match self.stream.take().map(|stream| stream.restarted(simulation)) {
            Some(Err(error)) => self.stream_error = Some(error),
            stream => self.stream = stream.and_then(Result::ok),
        }
    }

    /// Records the tick that has just run.
    pub fn follow(&mut self, inputs: &[Input], simulation: &Simulation) {
        if let Some(Err(error)) = self.stream.as_mut().map(|stream| stream.follow(inputs, simulation)) {
            (self.stream, self.stream_error) = (None, Some(error));
        }
        let (Some(latest), now) = (self.starts.back(), simulation.tick()) else { return };
        inputs.iter().for_each(|input| self.inputs.add(now - 1, LoggedInput::of(input)));
        if now >= latest.tick() + self.span.div_ceil(STARTS) {
            self.starts.push_back(Arc::new(simulation.clone()));
        }
        while let Some(second) = self.starts.get(1).filter(|second| second.tick() + self.span <= now) {
            self.inputs.forget_before(second.tick());
            self.starts.pop_front();
        }
        if let Some(hit) = self.trap.as_mut().and_then(|(active_breakpoints, _)| active_breakpoints.check(simulation))
            && let (Some((_, path)), Ok(input_log)) = (self.trap.take(), self.input_log(now))
        {
            // It stays on its one thread, so that it does not slow the game's ticks.
            let save = move || Threads::Caller.install(|| write(&input_log, Some(hit), &path)).map(|()| path);
            self.saving.push_back(std::thread::spawn(save));
        }
    }

    fn input_log(&self, end: Tick) -> Result<InputLog, Error> {
        let start = self
            .starts
            .front()
            .ok_or_else(|| Error::invalid("The flight recorder is off. Say first how many seconds to keep."))?;
        Ok(InputLog { start: start.clone(), inputs: self.inputs.clone(), end })
    }
}

impl Drop for FlightRecorder {
    fn drop(&mut self) {
        self.saving.drain(..).for_each(|thread| _ = thread.join());
    }
}

fn write(input_log: &InputLog, hit: Option<BreakpointHit>, path: &Path) -> Result<(), Error> {
    let (character, note) = hit.map(|hit| (hit.character, format!("At tick {}, {}", hit.tick, hit.text))).unzip();
    let output = with_output(path, Ok)?;
    let bytes = Recorder::of_input_log(Vec::new(), input_log, |_| true)
        .and_then(|(recorder, last)| recorder.finish(&last, character.flatten(), note))
        .map_err(|error| unwritable(path, error))?;
    on_own_thread(move || Ok(output.write(&bytes))).map_err(|error| unwritable(path, error))?.map_err(failed)
}
