//! Finds or creates the targets file of a machine or a scene.

use std::path::PathBuf;

use mien_program::files::format::{Asset, Kind, TargetsFile};
use mien_program::files::project::{Document, ProjectFiles};
use serde_json::json;

use super::Change;
use super::assets::{file_text, free_asset_name, new_path};

/// The name of the machine that a targets file is for.
pub fn machine_of(document: &Document) -> Option<&str> {
    file_of(document).filter(|file| !file.is_for_scenes()).map(|file| file.machine_name(document.name()))
}

fn file_of(document: &Document) -> Option<&TargetsFile> {
    if let Some(Asset::Targets(file)) = document.asset() { Some(file) } else { None }
}

/// Whether a targets file names a scenario, or has a target for one.
pub fn has_scenes(document: &Document) -> bool {
    file_of(document)
        .is_some_and(|file| file.scenario.is_some() || file.targets.iter().any(|entry| entry.is_for_scene()))
}

/// The path of a file with targets for a scenario and, if there is none yet, the change that creates it. `is_default`
/// says whether targets that name no scenario mean this one.
pub fn find_or_create_for_scene(
    project: &ProjectFiles,
    scenario: &str,
    is_default: bool,
) -> Result<(Option<Change>, PathBuf), String> {
    let is_its = |file: &TargetsFile| {
        let named = file
            .targets
            .iter()
            .filter(|entry| entry.is_for_scene())
            .map(|entry| entry.scenario.as_ref().or(file.scenario.as_ref()));
        named
            .chain(file.scenario.as_ref().map(Some))
            .any(|name| name.map_or(is_default, |name| name.as_str() == scenario))
    };
    if let Some(found) = project.of_kind(Kind::Targets).find(|document| file_of(document).is_some_and(is_its)) {
        return Ok((None, found.path().to_owned()));
    }
    let path = path_beside(project, Kind::Scenario, scenario)?;
    let text = file_text(json!({"scenario": scenario, "targets": []}));
    Ok((Some(Change::new(format!("New targets for {scenario}")).write(&path, text)), path))
}

fn path_beside(project: &ProjectFiles, kind: Kind, name: &str) -> Result<PathBuf, String> {
    let path = new_path(project, Kind::Targets, &free_asset_name(project, Kind::Targets, name))?;
    let beside = project.find(kind, name).zip(path.file_name());
    Ok(beside.map_or_else(|| path.clone(), |(document, name)| document.path().with_file_name(name)))
}

/// The path of a machine's targets file and, if it does not exist yet, the change that creates it.
pub fn find_or_create(project: &ProjectFiles, machine: &str) -> Result<(Option<Change>, PathBuf), String> {
    let is_its = |document: &Document| match document.asset() {
        Some(_) => machine_of(document) == Some(machine),
        None => &**document.name() == machine,
    };
    if let Some(found) = project.of_kind(Kind::Targets).map(|document| &**document).find(|it| is_its(it)) {
        return Ok((None, found.path().to_owned()));
    }
    let path = path_beside(project, Kind::Machine, machine)?;
    let text = file_text(json!({"machine": machine, "targets": []}));
    Ok((Some(Change::new(format!("New targets for {machine}")).write(&path, text)), path))
}
