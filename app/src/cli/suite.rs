//! What `mien test` and `mien tune` share: reading targets, and showing what became of them.

use std::path::Path;

use mien_analysis::scenes::CheckOptions;
use mien_analysis::suite::{Suite, TargetReport};
use mien_base::ids::MachineId;
use mien_json::diagnostic::Diagnostic;
use mien_program::files::format::Kind;
use mien_program::files::project::{Document, read_limited};
use serde_json::{Value, json};

use super::failure::Failure;
use super::loaded::LoadedProject;
use super::report;

#[derive(clap::Args)]
pub struct SeedFlags {
    /// The most seeds to run for a scene target. One that is still too close to call then goes by its estimate
    #[arg(long, value_name = "N", default_value_t = CheckOptions::default().most_seeds as u32)]
    #[arg(value_parser = clap::value_parser!(u32).range(32..=10_000_000))]
    seeds: u32,
}

impl SeedFlags {
    pub fn options(&self) -> CheckOptions {
        CheckOptions { most_seeds: self.seeds as usize, ..CheckOptions::default() }
    }
}

/// The file may have any name.
pub fn read_targets(path: &Path) -> Result<Document, Failure> {
    let cannot = |why: String| Failure::Input(format!("Cannot read {}: {why}. Check the path.", path.display()));
    let bytes = read_limited(path).map_err(|error| cannot(error.to_string()))?;
    let own_name =
        path.file_name().filter(|name| matches!(name.to_str().and_then(Kind::of_file), Some((Kind::Targets, _))));
    let name = own_name.map_or_else(|| Kind::Targets.file_name("given").into(), ToOwned::to_owned);
    Document::from_bytes(Path::new(&name), &bytes).ok_or_else(|| cannot("it holds no targets".to_owned()))
}

/// The targets of a file that was named by `path`.
pub fn of_file(
    loaded: &LoadedProject,
    path: &Path,
    document: &Document,
    machine: Option<MachineId>,
) -> Result<Suite, Failure> {
    let mut suite = Suite::default();
    let problems = suite.add(&loaded.program, document, machine).into_iter();
    require_sound(&Vec::from_iter(problems.map(|problem| Diagnostic { file: path.to_owned(), ..problem })))?;
    Ok(suite)
}

/// The targets of every file of a project, or of the one that it was opened by.
pub fn of_project(loaded: &LoadedProject) -> Result<Suite, Failure> {
    let (mut suite, only) = (Suite::default(), loaded.asset_named(Kind::Targets));
    let documents = loaded.project.of_kind(Kind::Targets).filter(|it| only.is_none_or(|name| name == &**it.name()));
    let problems: Vec<_> = documents.flat_map(|document| suite.add(&loaded.program, document, None)).collect();
    require_sound(&loaded.as_seen_from_here(problems))?;
    if suite.is_empty() {
        let name = Kind::Targets.file_name("NAME");
        return Err(Failure::Input(format!("There are no targets. Say what should happen in a {name} file.")));
    }
    Ok(suite)
}

fn require_sound(problems: &[Diagnostic]) -> Result<(), Failure> {
    problems.iter().for_each(report::diagnostic);
    if problems.iter().any(Diagnostic::is_error) {
        Err(Failure::input("Fix the targets, then try again."))
    } else {
        Ok(())
    }
}

/// The name of the target's file, without its ending.
pub fn file_name(report: &TargetReport) -> Option<&str> {
    Kind::of_file(report.file.file_name()?.to_str()?).map(|(_, name)| name)
}

/// Such as `evening 2`. The file is left out where all are of one.
pub fn label(report: &TargetReport, all: &[TargetReport]) -> String {
    match file_name(report).filter(|_| all.iter().any(|other| other.file != report.file)) {
        Some(name) => format!("{name} {}", report.index + 1),
        None => (report.index + 1).to_string(),
    }
}

/// The fields that say which target it is.
pub fn identity(report: &TargetReport) -> Value {
    json!({
        "file": report.file.to_string_lossy(), "number": report.index + 1, "description": report.description,
        "wanted": report.wanted, "within": report.within,
    })
}

pub fn merged(mut object: Value, more: Value) -> Value {
    if let (Value::Object(object), Value::Object(more)) = (&mut object, more) {
        object.extend(more);
    }
    object
}
