//! Finds or creates the targets file of a machine.

use std::path::PathBuf;

use mien_program::files::format::{Asset, Kind};
use mien_program::files::project::{Document, ProjectFiles};
use serde_json::json;

use super::Change;
use super::assets::{file_text, free_asset_name, new_path};

/// The name of the machine that a targets file is for.
pub fn machine_of(document: &Document) -> Option<&str> {
    if let Some(Asset::Targets(file)) = document.asset() { Some(file.machine_name(document.name())) } else { None }
}

/// The path of a machine's targets file and, if it does not exist yet, the change that creates it.
pub fn find_or_create(project: &ProjectFiles, machine: &str) -> Result<(Option<Change>, PathBuf), String> {
    let is_its = |document: &Document| machine_of(document).unwrap_or(document.name()) == machine;
    if let Some(found) = project.of_kind(Kind::Targets).map(|document| &**document).find(|it| is_its(it)) {
        return Ok((None, found.path().to_owned()));
    }
    let path = new_path(project, Kind::Targets, &free_asset_name(project, Kind::Targets, machine))?;
    let beside = project.find(Kind::Machine, machine).zip(path.file_name());
    let path = beside.map_or_else(|| path.clone(), |(machine, name)| machine.path().with_file_name(name));
    let text = file_text(json!({"machine": machine, "targets": []}));
    Ok((Some(Change::new(format!("New targets for {machine}")).write(&path, text)), path))
}
