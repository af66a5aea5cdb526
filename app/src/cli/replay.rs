//! `mien replay`.

use std::path::{Path, PathBuf};

use mien_base::ids::Name;
use mien_base::time::{Tick, seconds};
use mien_base::words::counted;
use mien_program::files::output::{OutputError, OutputGuard, OutputKind};
use mien_replay::history::Difference;
use mien_replay::recording::{Mismatch, Recording};
use serde::Serialize;

use super::destination::claim_growing;
use super::edited_replay::EditedProject;
use super::failure::Failure;
use super::loaded::LoadedProject;
use super::trace_file::TraceFile;
use super::{output, report};

#[derive(clap::Args)]
pub struct ReplayArgs {
    /// A .mienrec file
    recording: PathBuf,
    /// Write all that happens to this file, as JSON Lines
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Run the recorded seed and inputs on this project's files, and report the first difference
    #[arg(long, value_name = "DIR")]
    project: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct ReplayReport<'a> {
    scenario: Option<Name>,
    seed: u64,
    ticks: Tick,
    seconds: f64,
    inputs: usize,
    note: Option<&'a str>,
    /// False if the recording was cut short.
    whole: bool,
    same: bool,
    /// The first difference in what the characters did.
    first_difference: Option<FirstDifference>,
    /// The tick by which positions or feelings first differed, if that came sooner.
    first_drift: Option<Tick>,
}

#[derive(Serialize)]
struct FirstDifference {
    tick: Tick,
    character: Name,
    recorded: String,
    replayed: String,
}

/// Warns where the file was cut short.
pub fn open(path: &Path) -> Result<Recording, Failure> {
    let recording =
        Recording::open(path, &|_| true).map_err(|error| Failure::Input(format!("{} {error}", path.display())))?;
    recording.warning.iter().for_each(|warning| report::warning(warning));
    Ok(recording)
}

pub fn execute(options: &ReplayArgs) -> Result<(), Failure> {
    let mut guard = OutputGuard::default();
    guard.protect(&options.recording);
    let edited =
        options.project.as_deref().map(|path| LoadedProject::at(path).map(|loaded| (path, loaded))).transpose()?;
    edited.iter().for_each(|(_, loaded)| loaded.protect(&mut guard));
    let trace = claim_growing(&mut guard, options.trace.as_deref(), OutputKind::Trace)?;
    let recording = open(&options.recording)?;
    let (input_log, is_edited) = (&recording.input_log, options.project.is_some());
    let edited = edited.map(|(path, loaded)| EditedProject::new(path, loaded, &input_log.start)).transpose()?;
    let mut simulation = match &edited {
        Some(edited) => edited.start(&input_log.start)?,
        None => (*input_log.start).clone(),
    };
    let mut trace = trace.map(TraceFile::begin).transpose()?;
    let (mut difference, mut drift) = (None, None);
    for tick in
        output::progress(input_log.end - simulation.tick(), "Replaying").wrap_iter(simulation.tick()..input_log.end)
    {
        // Skip recorded reloads, since the edited files replace every recorded version.
        let inputs = input_log.inputs.at(tick).filter(|logged_input| !(is_edited && logged_input.is_reload()));
        for mut input in inputs.map(|logged_input| logged_input.input()) {
            edited.iter().try_for_each(|edited| edited.rename_within(&mut input, &simulation))?;
            simulation.apply(&input);
        }
        simulation.step();
        trace.iter_mut().try_for_each(|trace| simulation.trace().try_for_each(|line| trace.write(&line)))?;
        if difference.is_none() {
            difference = recording.first_different_mark(&simulation);
            drift = drift.or_else(|| difference.is_none().then(|| recording.drift(&simulation))?.map(|_| tick));
        } else if trace.is_none() || !is_edited {
            break;
        }
    }
    let mismatch = difference.clone().map(|deed| Mismatch::Mark(Box::new(deed))).or(drift.map(Mismatch::State));
    if let Some(mismatch) = mismatch.as_ref().filter(|_| !is_edited) {
        report::warning(&recording.explain(mismatch));
        trace.iter_mut().try_for_each(|trace| write_recorded_trace(&recording, trace, simulation.tick()))?;
    }
    trace.map_or(Ok(()), TraceFile::finish)?;
    let scene = input_log.start.scene();
    let outcome = ReplayReport {
        scenario: scene.scenario_name.clone(),
        seed: scene.seed,
        ticks: input_log.end - input_log.start.tick(),
        seconds: seconds(input_log.end - input_log.start.tick()),
        inputs: input_log.inputs.len(),
        note: recording.note.as_deref(),
        whole: recording.warning.is_none(),
        same: mismatch.is_none(),
        first_difference: difference.map(FirstDifference::new),
        first_drift: drift,
    };
    output::result(&outcome, options.json, ReplayReport::readable)
}

/// In place of the replayed one, which has reached `next_tick`. A pipe cannot give that back, so it gets only the rest.
fn write_recorded_trace(recording: &Recording, file: &mut TraceFile, next_tick: Tick) -> Result<(), OutputError> {
    let first = if file.restart()? { 0 } else { next_tick };
    recording.trace().filter(|line| line["tick"].as_u64().unwrap_or(0) >= first).try_for_each(|line| file.write(&line))
}

impl FirstDifference {
    fn new(difference: Difference) -> Self {
        let [recorded, replayed] = difference.verb_phrases();
        Self { tick: difference.tick, character: difference.character, recorded, replayed }
    }
}

impl ReplayReport<'_> {
    fn readable(&self) -> Vec<String> {
        let Self { seed, ticks, seconds: length_s, .. } = self;
        let (scenario, inputs) =
            (self.scenario.as_deref().unwrap_or("a run with no scenario"), counted(self.inputs, "input", "inputs"));
        let mut lines =
            vec![format!("Replayed {scenario} for {ticks} ticks ({length_s:.1} s) with seed {seed} and {inputs}.")];
        lines.extend(self.note.map(|note| format!("When it was recorded: {note}")));
        lines.extend(self.same.then(|| "It ran just as it was recorded.".to_owned()));
        lines.extend(
            self.first_drift
                .map(|tick| format!("By tick {tick} ({:.1} s), somebody stood or felt otherwise.", seconds(tick))),
        );
        if let Some(FirstDifference { tick, character, recorded, replayed }) = &self.first_difference {
            lines.push(format!("The first difference is at tick {tick} ({:.1} s):", seconds(*tick)));
            lines.extend([
                format!("  Recorded: {character} {recorded}."),
                format!("  Now:      {character} {replayed}."),
            ]);
        }
        lines
    }
}
