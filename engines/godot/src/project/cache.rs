//! Projects for the inspector, which asks many times in a frame.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use godot::prelude::*;
use mien_model::host::Project;

use super::watcher::Stamp;

const FRESH_FOR: Duration = Duration::from_millis(500);

struct Entry {
    checked: Instant,
    stamp: Option<Stamp>,
    project: Result<Project, String>,
}

pub fn load(folder: &GString) -> Result<Project, String> {
    static CACHE: Mutex<BTreeMap<String, Entry>> = Mutex::new(BTreeMap::new());
    let (mut cache, key) = (CACHE.lock().unwrap_or_else(PoisonError::into_inner), folder.to_string());
    if let Some(entry) = cache.get(&key).filter(|entry| entry.checked.elapsed() < FRESH_FOR) {
        return entry.project.clone();
    }
    let stamp = super::on_disk(folder).map(|path| Stamp::of(&path));
    let unchanged = cache.remove(&key).filter(|entry| entry.stamp == stamp);
    let project = unchanged.map_or_else(|| super::load(folder), |entry| entry.project);
    cache.insert(key, Entry { checked: Instant::now(), stamp, project: project.clone() });
    project
}

/// The folder of the Mien project under `res://`, if there is exactly one.
pub fn only_project() -> Option<GString> {
    static CACHE: Mutex<Option<(Instant, Option<String>)>> = Mutex::new(None);
    let mut cache = CACHE.lock().unwrap_or_else(PoisonError::into_inner);
    // This search reads every folder of the game.
    cache.take_if(|(checked, _)| checked.elapsed() > 10 * FRESH_FOR);
    let (_, folder) = cache.get_or_insert_with(|| {
        let only = <[GString; 1]>::try_from(super::find_all()).ok().map(|[folder]| folder.to_string());
        (Instant::now(), only)
    });
    folder.as_ref().map(GString::from)
}
