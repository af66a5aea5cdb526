//! `mien test`.

mod junit;

use std::path::{Path, PathBuf};

use directories::ProjectDirs;
use mien_analysis::scenes::{ExampleRun, setup_of};
use mien_analysis::suite::TargetReport;
use mien_base::random::hash;
use mien_base::words::counted;
use mien_program::compile::{SceneTarget, affects_runs};
use mien_program::files::output::{OutputError, OutputGuard, OutputKind, check_folder};
use mien_replay::recording::EXTENSION;
use mien_sim::simulation::Simulation;
use serde_json::{Value, json};

use super::columns::table;
use super::failure::Failure;
use super::loaded::LoadedProject;
use super::recording_file::{RecordingFile, unwritable};
use super::suite::{self, SeedFlags};
use super::{output, report};

#[derive(clap::Args)]
pub struct TestArgs {
    /// A project's folder, or one of its targets files
    project: PathBuf,
    /// Write the verdicts to this file, as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Keep the recording of each miss in this folder, instead of Mien's cache
    #[arg(long, value_name = "FOLDER")]
    record: Option<PathBuf>,
    #[command(flatten)]
    seeds: SeedFlags,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

/// A target's report, and the recording of a run that shows its miss.
struct Case<'a> {
    report: &'a TargetReport,
    recording: Option<PathBuf>,
}

pub fn execute(options: &TestArgs) -> Result<(), Failure> {
    let loaded = LoadedProject::at(&options.project)?;
    loaded.require_sound(affects_runs)?;
    let targets = suite::of_project(&loaded)?;
    let mut guard = OutputGuard::default();
    loaded.protect(&mut guard);
    let junit = options.junit.as_deref().map(|path| guard.claim(path, OutputKind::TestReport)).transpose()?;
    if let Some(folder) = &options.record {
        check_folder(&Path::new(".").join(folder)).map_err(|error| unwritable(folder, error))?;
    }
    let checked =
        output::with_progress("Testing", |progress| targets.check(&loaded.program, options.seeds.options(), progress));
    let reports = checked.unwrap_or_default();
    let folder = options.record.clone().unwrap_or_else(|| cache_of(&loaded.location.root));
    let case = |report| {
        // The verdict matters more than its recording.
        let recording = record(report, &folder, &mut guard)
            .inspect_err(|error| report::warning(&format!("{error} Give --record another folder.")));
        Case { report, recording: recording.ok().flatten() }
    };
    let cases: Vec<Case<'_>> = reports.iter().map(case).collect();
    junit.map(|output| output.write_with(|out| junit::write(out, &cases))).transpose()?;
    reports.iter().filter_map(|report| report.remark.as_deref()).for_each(report::note);
    let missed = reports.iter().filter(|report| !report.passed).count();
    let result = json!({"passed": missed == 0, "targets": Value::from_iter(cases.iter().map(Case::to_json))});
    output::result(&result, options.json, |_| readable(&cases, &reports))?;
    if missed == 0 { Ok(()) } else { Err(Failure::Reported) }
}

/// A folder for this project alone, outside it.
fn cache_of(project: &Path) -> PathBuf {
    let cache =
        ProjectDirs::from("", "", "Mien").map_or_else(std::env::temp_dir, |folders| folders.cache_dir().to_owned());
    let name = project.file_name().unwrap_or_default().to_string_lossy();
    cache.join("misses").join(format!("{name}-{:08x}", hash(&[&project.to_string_lossy()]) as u32))
}

fn record(report: &TargetReport, folder: &Path, guard: &mut OutputGuard) -> Result<Option<PathBuf>, OutputError> {
    let Some((target, example)) =
        report.scene.as_ref().and_then(|(target, result)| Some((target, result.example.as_ref()?)))
    else {
        return Ok(None);
    };
    let name = suite::file_name(report).unwrap_or("target");
    let path = folder.join(format!("{name}-{}.{EXTENSION}", report.index + 1));
    std::fs::create_dir_all(folder).map_err(|error| unwritable(&path, error))?;
    let mut simulation = Simulation::new(example.program.clone(), setup_of(target, example.run.seed));
    let mut file = RecordingFile::begin(guard.claim(&path, OutputKind::Recording)?, &simulation)?;
    while simulation.tick() < example.run.ticks_to_show(target) {
        simulation.step();
        file.tick(&simulation)?;
    }
    file.finish(&simulation, Some((subject(target, example), note(report, example))))?;
    Ok(Some(path))
}

fn subject(target: &SceneTarget, example: &ExampleRun) -> Option<mien_base::ids::Name> {
    example.run.first.as_ref().and_then(|(_, person)| person.clone()).or_else(|| target.character.clone())
}

fn note(report: &TargetReport, example: &ExampleRun) -> String {
    let raised = if example.is_tilted { " It is so rare that weights were raised to bring it about." } else { "" };
    format!("This run shows a missed target: {}. Wanted: {}.{raised}", report.description, report.wanted_text())
}

impl Case<'_> {
    fn to_json(&self) -> Value {
        let Self { report, recording } = self;
        let scene = report.scene.as_ref().map(|(_, result)| result);
        let verdict = json!({
            "observed": report.observed, "interval": report.interval, "passed": report.passed,
            "too_close_to_call": scene.is_some_and(|result| result.is_close), "runs": report.runs(),
            "seed": scene.and_then(|result| Some(result.example.as_ref()?.run.seed)),
            "recording": recording.as_ref().map(|path| path.to_string_lossy()),
        });
        suite::merged(suite::identity(report), verdict)
    }
}

fn readable(cases: &[Case<'_>], reports: &[TargetReport]) -> Vec<String> {
    let rows = reports.iter().map(|report| {
        let (verdict, runs) =
            (if report.passed { "met" } else { "MISSED" }, report.runs().map(|runs| runs.to_string()));
        let (label, description) = (suite::label(report, reports), report.description.clone());
        [verdict.to_owned(), label, description, report.wanted_text(), report.observed_text(), runs.unwrap_or_default()]
    });
    let (met, all) =
        (reports.iter().filter(|report| report.passed).count(), counted(reports.len(), "target", "targets"));
    let recordings = cases.iter().filter_map(|case| {
        Some(format!(
            "A run that misses target {}: {}",
            suite::label(case.report, reports),
            case.recording.as_ref()?.display()
        ))
    });
    let recordings: Vec<String> = recordings.collect();
    let gap = Vec::from_iter((!recordings.is_empty()).then(String::new));
    [
        vec![format!("{met} of {all} met.")],
        table(["", "Target", "What", "Wanted", "Observed", "Runs"], 5, rows),
        gap,
        recordings,
    ]
    .concat()
}
