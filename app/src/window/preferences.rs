use std::path::{Path, PathBuf};

use egui::ThemePreference;
use mien_model::unstable::project::write_atomically;
use serde::{Deserialize, Serialize};
use serde_json::Value;

const FILE: &str = "preferences.json";
const MOST_RECENT: usize = 8;

/// What is remembered from one start to the next. None of it is in any project.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    /// The latest first.
    pub recent: Vec<PathBuf>,
    pub is_light: bool,
    /// Kept as plain JSON, so that a layout which cannot be read costs nothing else.
    pub layout: Value,
    pub debug_layout: Value,
    /// How many megabytes of history a run keeps, if not the usual.
    pub history_mb: Option<usize>,
}

impl Preferences {
    pub fn load(folder: &Path) -> Self {
        std::fs::read(folder.join(FILE)).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
    }

    /// A failure is not worth interrupting anyone's work for.
    pub fn save(&self, folder: &Path) {
        if let Ok(bytes) = serde_json::to_vec_pretty(self) {
            write_atomically(&folder.join(FILE), &bytes).ok();
        }
    }

    pub fn theme(&self) -> ThemePreference {
        if self.is_light { ThemePreference::Light } else { ThemePreference::Dark }
    }

    pub fn remember(&mut self, path: PathBuf) {
        self.recent.retain(|known| *known != path);
        self.recent.insert(0, path);
        self.recent.truncate(MOST_RECENT);
    }
}
