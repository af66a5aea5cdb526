//! What an editor keeps of itself from one opening of a project to the next.

use egui::Pos2;
use mien_widgets::PanZoom;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct EditorState {
    /// `None` fits everything in view.
    pub view: Option<StoredView>,
    /// Each selected thing's top-level key in the file, and its name.
    pub selection: Vec<(String, String)>,
    /// `page` and `stage` are a scenario's.
    pub page: usize,
    pub stage: StageState,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct StageState {
    /// The camera's label. `None` if it has not been chosen yet.
    pub camera: Option<String>,
    /// The view from above.
    pub view: Option<StoredView>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoredView {
    center: Pos2,
    zoom: f32,
}

impl From<PanZoom> for StoredView {
    fn from(PanZoom { center, zoom }: PanZoom) -> Self {
        Self { center, zoom }
    }
}

impl From<StoredView> for PanZoom {
    fn from(StoredView { center, zoom }: StoredView) -> Self {
        Self { center, zoom }
    }
}
