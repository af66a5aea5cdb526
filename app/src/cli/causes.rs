//! `mien causes`.

use std::path::PathBuf;

use mien_analysis::scenes::{Cause, Causes, Factor, causes};
use mien_analysis::suite::{Unit, describe};
use mien_json::diagnostic::Diagnostic;
use mien_program::compile::{SceneTarget, affects_runs, compile_scene_targets};
use mien_program::files::format::{FORMAT, Kind, Measure};
use mien_program::files::project::ProjectFiles;
use serde_json::{Value, json};

use super::columns::table;
use super::failure::Failure;
use super::loaded::LoadedProject;
use super::output;

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("measure").required(true).args(["happens", "count", "lasts", "mean"])))]
pub struct CausesArgs {
    /// A project's folder, or one of its scenario files
    project: PathBuf,
    /// Rank what moves the chance that this holds at some time
    #[arg(long, value_name = "EXPRESSION", allow_hyphen_values = true)]
    happens: Option<String>,
    /// Rank what moves how many times this comes to hold
    #[arg(long, value_name = "EXPRESSION", allow_hyphen_values = true)]
    count: Option<String>,
    /// Rank what moves how long this holds at a stretch
    #[arg(long, value_name = "EXPRESSION", allow_hyphen_values = true)]
    lasts: Option<String>,
    /// Rank what moves the average of this
    #[arg(long, value_name = "EXPRESSION", allow_hyphen_values = true)]
    mean: Option<String>,
    /// The scenario to run, instead of the one that mien.json names
    #[arg(long, value_name = "NAME")]
    scenario: Option<String>,
    /// Start at this therapy level, from 1, with the user on the scenario's route
    #[arg(long, value_name = "N")]
    level: Option<usize>,
    /// Look only at this placed character
    #[arg(long, value_name = "NAME")]
    character: Option<String>,
    /// How long each run is
    #[arg(long, value_name = "N", default_value = "60", allow_negative_numbers = true)]
    seconds: f64,
    /// How many seeds to run. More find weaker causes
    #[arg(long, value_name = "N", default_value = "200", value_parser = clap::value_parser!(u32).range(32..=1_000_000))]
    seeds: u32,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn execute(options: &CausesArgs) -> Result<(), Failure> {
    let loaded = LoadedProject::at(&options.project)?;
    loaded.require_sound(affects_runs)?;
    let target = target(options, &loaded)?;
    let found =
        output::with_progress("Running", |progress| causes(&loaded.program, &target, options.seeds as usize, progress));
    let found = found.ok_or(Failure::Reported)?;
    let result = json!({
        "description": describe(&target), "observed": found.estimate.map(|estimate| estimate.value),
        "interval": found.interval(), "runs": found.runs, "causes": Value::from_iter(found.ranked.iter().map(as_json)),
    });
    output::result(&result, options.json, |_| readable(&target, &found))
}

/// The flags are read as a target would be, so that both mean the same.
fn target(options: &CausesArgs, loaded: &LoadedProject) -> Result<SceneTarget, Failure> {
    let CausesArgs { happens, count, lasts, mean, level, character, seconds, .. } = options;
    let scenario = options.scenario.as_deref().or(loaded.asset_named(Kind::Scenario));
    let entry = json!({
        "scenario": scenario, "level": level, "character": character, "seconds": seconds,
        "happens": happens, "count": count, "lasts": lasts, "mean": mean,
        if happens.is_some() { "chance" } else { "about" }: 1,
    });
    let (name, text) = (Kind::Targets.file_name("given"), json!({"format": FORMAT, "targets": [entry]}).to_string());
    let files = ProjectFiles::from_texts([(&*name, &*text)]);
    let compiled = files.documents().next().map(|document| compile_scene_targets(&loaded.program, document));
    let (mut targets, problems) = compiled.unwrap_or_default();
    let first_error = problems.into_iter().find(Diagnostic::is_error);
    let why = first_error.map(|problem| format!("{}. {}", problem.cause, problem.remedy));
    targets.pop().filter(|_| why.is_none()).ok_or_else(|| Failure::WrongCall(why.unwrap_or_default()))
}

fn as_json(cause: &Cause) -> Value {
    let (kind, owner, name) = match &cause.factor {
        Factor::Weight(site) => ("weight", Some(&site.owner), &site.name),
        Factor::Trait(name) => ("trait", None, name),
    };
    json!({"kind": kind, "of": owner, "name": name, "step": cause.factor.step(), "effect": cause.effect, "interval": cause.interval})
}

fn readable(target: &SceneTarget, found: &Causes) -> Vec<String> {
    let (unit, what, runs) = (Unit::of(target.measure), describe(target), found.runs);
    let Some((estimate, interval)) = found.estimate.zip(found.interval()) else {
        return vec![format!("{what}: it did not come up in {runs} runs.")];
    };
    let summary = format!("{what}: {} ({}), from {runs} runs.", unit.show(estimate.value), unit.show_range(interval));
    if found.ranked.is_empty() {
        let is_certain = target.measure == Measure::Happens && estimate.value == 1.0;
        let remedy = if is_certain { "Try fewer --seconds." } else { "More --seeds find weaker causes." };
        return vec![summary, format!("No weight or trait clearly moves it. {remedy}")];
    }
    let rows = found.ranked.iter().map(|cause| {
        let [low, high] = cause.interval.map(|end| unit.show_change(end));
        [
            cause.factor.name(),
            cause.factor.step().to_owned(),
            unit.show_change(cause.effect),
            format!("{low} to {high}"),
        ]
    });
    [vec![summary], table(["Cause", "With", "Effect", "95% interval"], 2, rows)].concat()
}
