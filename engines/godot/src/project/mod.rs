//! Reading a Mien project from a folder or from an exported pack.

pub mod cache;
pub mod mien_editor;
pub mod watcher;

use std::path::PathBuf;

use godot::classes::{ClassDb, FileAccess};
use godot::prelude::*;
use mien_model::host::Project;

use crate::engine::globalize;

const MANIFEST: &str = "mien.json";
/// Ends the search in a circle of links.
const DEEPEST_FOLDER: usize = 16;

/// Whether Godot runs from its project's folder. An export has `project.binary` in place of this file.
pub fn runs_from_source() -> bool {
    FileAccess::file_exists("res://project.godot")
}

/// Where a folder is on disk, unless it is in a pack.
pub fn on_disk(folder: &GString) -> Option<PathBuf> {
    let is_packed = folder.begins_with("res://") && !runs_from_source();
    Some(globalize(folder)).filter(|path| !is_packed && path.join(MANIFEST).is_file())
}

pub fn load(folder: &GString) -> Result<Project, String> {
    if !FileAccess::file_exists(&folder.path_join(MANIFEST)) {
        return Err(format!(
            "There is no {MANIFEST} in \"{folder}\". Set the MienWorld's Project Folder to a Mien project, or make one \
             there with `mien new`."
        ));
    }
    let loaded = on_disk(folder).map_or_else(|| load_packed(folder), Project::load);
    loaded.map_err(|error| format!("The Mien project in \"{folder}\" has errors:\n{error}"))
}

fn load_packed(folder: &GString) -> Result<Project, mien_model::host::Error> {
    let read = |path: String| (FileAccess::get_file_as_bytes(&folder.path_join(&path)), path);
    let files: Vec<_> = files_in(folder).into_iter().map(read).collect();
    Project::from_bytes(files.iter().map(|(bytes, path)| (path.as_str(), bytes.as_slice())))
}

/// Whether a file is `mien.json`, or is named `NAME.KIND.json`.
pub fn is_project_file(name: &str) -> bool {
    name == MANIFEST || name.strip_suffix(".json").is_some_and(|stem| stem.contains('.'))
}

/// A project's files, relative to its folder. As on disk, hidden files and nested projects are left out.
pub fn files_in(folder: &GString) -> Vec<String> {
    let (mut files, mut left) = (Vec::new(), vec![String::new()]);
    while let Some(prefix) = left.pop() {
        let here = folder.path_join(&prefix);
        let names = list("get_files_at", &here);
        if prefix.is_empty() || !names.iter().any(|name| name == MANIFEST) {
            files.extend(names.iter().filter(|name| is_project_file(name)).map(|name| format!("{prefix}{name}")));
            left.extend(subfolders(&here, &prefix));
        }
    }
    files
}

/// Every Mien project under `res://`.
pub fn find_all() -> Vec<GString> {
    let (mut found, mut left) = (Vec::new(), vec![String::new()]);
    while let Some(prefix) = left.pop() {
        let here = GString::from(&format!("res://{}", prefix.trim_end_matches('/')));
        left.extend(subfolders(&here, &prefix));
        if FileAccess::file_exists(&here.path_join(MANIFEST)) {
            found.push(here);
        }
    }
    found
}

fn subfolders(folder: &GString, prefix: &str) -> Vec<String> {
    if prefix.matches('/').count() >= DEEPEST_FOLDER {
        return Vec::new();
    }
    list("get_directories_at", folder).iter().map(|name| format!("{prefix}{name}/")).collect()
}

fn list(method: &str, folder: &GString) -> Vec<String> {
    let names = ClassDb::singleton().class_call_static("DirAccess", method, &[folder.to_variant()]);
    let names: PackedStringArray = names.try_to().unwrap_or_default();
    names.as_slice().iter().map(GString::to_string).filter(|name| !name.starts_with('.')).collect()
}
