//! `mien run --until`, over one seed or many.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use mien_analysis::batch::{Batch, OutcomeHit};
use mien_base::ids::Name;
use mien_base::observation::Observation;
use mien_base::time::{Tick, seconds};
use mien_json::diagnostic::{quoted, suggest};
use mien_program::compile::compile_watch;
use mien_program::defs::Program;
use mien_program::files::output::{OutputError, OutputGuard, OutputKind, check_folder};
use mien_replay::recording::{EXTENSION, is_recording};
use mien_sim::scene::{Scene, Setup};
use mien_sim::simulation::Simulation;
use rayon::prelude::*;
use serde::Serialize;

use crate::cli::columns::{interval, percent, table};
use crate::cli::failure::Failure;
use crate::cli::output;
use crate::cli::recording_file::{RecordingFile, unwritable};

const DEFAULT_FOLDER: &str = "hits";

#[derive(clap::Args)]
pub struct HuntFlags {
    /// Stop once this holds for any character. It can also read at(MACHINE, STATE), taking(MACHINE, TRANSITION),
    /// doing(BEHAVIOUR), loaded(PROFILE) and node(NODE)
    #[arg(long, value_name = "EXPRESSION", allow_hyphen_values = true)]
    pub until: Option<String>,
    /// Look only at this character
    #[arg(long, value_name = "NAME", requires = "until")]
    character: Option<String>,
    /// Run so many seeds, from --seed on, and count and record those in which --until holds
    #[arg(long, value_name = "N", requires = "until", conflicts_with = "trace", value_parser = clap::value_parser!(u64).range(1..=10_000_000))]
    pub seeds: Option<u64>,
    /// Record only the first so many hits
    #[arg(long, value_name = "N", default_value = "20", requires = "seeds")]
    keep: usize,
}

/// A run in which the expression held.
#[derive(Serialize)]
pub struct HuntHit {
    #[serde(skip)]
    until: String,
    #[serde(skip)]
    is_impersonal: bool,
    seed: u64,
    tick: Tick,
    pub character: Option<Name>,
    #[serde(skip_serializing_if = "Option::is_none")]
    recording: Option<String>,
}

#[derive(Serialize)]
struct HuntReport<'a> {
    until: &'a str,
    seeds: u64,
    seconds: f64,
    count: usize,
    frequency: f64,
    interval: [f64; 2],
    hits: Vec<HuntHit>,
}

impl HuntFlags {
    pub fn batch(&self, program: Arc<Program>, setup: Setup, ticks: Tick) -> Result<Batch, Failure> {
        let compiled = |source: &String| {
            compile_watch(&program, source).map_err(|problem| {
                let column = source.get(..problem.span.range().start).map_or(0, |lead| lead.chars().count()) + 1;
                Failure::WrongCall(format!("In --until, at character {column}: {problem}"))
            })
        };
        let outcomes = self.until.iter().map(compiled).collect::<Result<_, _>>()?;
        if let Some(name) = &self.character {
            let people = Scene::new(program.clone(), &setup).people;
            let remedy = || suggest(name, people.names(), "leave out --character, to look at everyone.");
            people
                .id(name)
                .ok_or_else(|| Failure::WrongCall(format!("Nobody is called {}. {}", quoted(name), remedy())))?;
        }
        let character = self.character.as_deref().map(Name::from);
        Ok(Batch { program, setup, seeds: self.seeds.unwrap_or(1), ticks, outcomes, character, stops_early: true })
    }

    /// Whether the expression holds after the tick that has just run.
    pub fn hit_in(&self, batch: &Batch, simulation: &Simulation) -> Option<HuntHit> {
        let (outcome, scene) = (batch.outcomes.first()?, simulation.scene());
        let holders = Some(batch.holders(outcome, simulation)).filter(|holders| !holders.is_empty())?;
        let character = simulation.person_behind(outcome, &holders).map(|person| scene.people.name(person).clone());
        Some(self.sighting(batch, scene.seed, simulation.report().tick, character))
    }

    fn sighting(&self, batch: &Batch, seed: u64, tick: Tick, character: Option<Name>) -> HuntHit {
        let is_impersonal = batch.outcomes.iter().all(|outcome| outcome.is_impersonal);
        HuntHit { until: self.until.clone().unwrap_or_default(), is_impersonal, seed, tick, character, recording: None }
    }
}

/// `place` is what `--record` says.
pub fn execute(batch: &Batch, flags: &HuntFlags, place: Option<&Path>, as_json: bool) -> Result<(), Failure> {
    let place = place.unwrap_or(Path::new(DEFAULT_FOLDER));
    let (folder, stem) = match place.file_stem().filter(|_| is_recording(place)) {
        Some(stem) => (place.parent().unwrap_or(place), stem.to_string_lossy()),
        None => (place, "seed".into()),
    };
    if flags.keep > 0 {
        check_folder(&Path::new(".").join(folder)).map_err(|error| unwritable(place, error))?;
    }
    let results = output::with_progress("Hunting", |progress| batch.run(progress)).unwrap_or_default();
    let sighting = |seed, OutcomeHit { tick, character, .. }| flags.sighting(batch, seed, tick, character);
    let mut hits: Vec<_> =
        results.into_iter().filter_map(|mut result| Some(sighting(result.seed, result.hits.pop()??))).collect();
    hits.par_iter_mut().take(flags.keep).try_for_each(|hit| record(batch, hit, &free_path(folder, &stem, hit.seed)))?;
    let seen = Observation { draws: batch.seeds, taken: hits.len() as u64, ..Observation::default() };
    let catch = HuntReport {
        until: flags.until.as_deref().unwrap_or_default(),
        seeds: batch.seeds,
        seconds: seconds(batch.ticks),
        count: hits.len(),
        frequency: seen.frequency().unwrap_or_default(),
        interval: seen.interval(),
        hits,
    };
    output::result(&catch, as_json, HuntReport::readable)
}

/// An earlier hunt's hit of the same seed is kept, since it may show something else.
fn free_path(folder: &Path, stem: &str, seed: u64) -> PathBuf {
    let (mut path, mut number) = (folder.join(format!("{stem}-{seed}.{EXTENSION}")), 1);
    while path.symlink_metadata().is_ok() {
        number += 1;
        path = folder.join(format!("{stem}-{seed}-{number}.{EXTENSION}"));
    }
    path
}

fn record(batch: &Batch, hit: &mut HuntHit, path: &Path) -> Result<(), OutputError> {
    path.parent().map_or(Ok(()), std::fs::create_dir_all).map_err(|error| unwritable(path, error))?;
    let mut simulation = batch.start(hit.seed);
    let mut file = RecordingFile::begin(OutputGuard::default().claim(path, OutputKind::Recording)?, &simulation)?;
    while simulation.tick() <= hit.tick {
        simulation.step();
        file.tick(&simulation)?;
    }
    hit.recording = Some(path.display().to_string());
    file.finish(&simulation, Some(hit.subject()))
}

impl HuntHit {
    /// Whom its recording is about, and why it was made.
    pub fn subject(&self) -> (Option<Name>, String) {
        (self.character.clone(), self.sentence())
    }

    pub fn sentence(&self) -> String {
        let Self { until, tick, character, .. } = self;
        let what = match character {
            Some(name) if self.is_impersonal => format!("{name} made “{until}” true"),
            Some(name) => format!("“{until}” held for {name}"),
            None => format!("“{until}” held"),
        };
        format!("{what} at tick {tick} ({:.1} s).", seconds(*tick))
    }
}

impl HuntReport<'_> {
    fn readable(&self) -> Vec<String> {
        const MAX_ROWS: usize = 20;
        let Self { until, seeds, seconds, count, .. } = self;
        let (share, interval) = (percent(self.frequency), interval(self.interval));
        let mut lines = vec![format!(
            "“{until}” held in {count} of {seeds} runs of {seconds:.1} s: {share} (95% interval {interval})."
        )];
        let shown = self.hits.iter().enumerate().filter(|(index, hit)| *index < MAX_ROWS || hit.recording.is_some());
        let row = |hit: &HuntHit| {
            [
                hit.character.as_deref().unwrap_or("(nobody)").to_owned(),
                hit.recording.clone().unwrap_or_default(),
                hit.seed.to_string(),
                hit.tick.to_string(),
            ]
        };
        let rows: Vec<_> = shown.map(|(_, hit)| row(hit)).collect();
        let rest = (rows.len() < *count).then(|| format!("And {} more. --json lists them all.", count - rows.len()));
        lines.extend(if self.hits.iter().any(|hit| hit.recording.is_some()) {
            table(["Character", "Recording", "Seed", "Tick"], 2, rows)
        } else {
            table(["Character", "Seed", "Tick"], 1, rows.into_iter().map(|[who, _, seed, tick]| [who, seed, tick]))
        });
        lines.extend(rest);
        lines
    }
}
