//! What the panels keep from one opening of a project to the next.

use std::collections::BTreeMap;
use std::path::PathBuf;

use mien_program::files::format::Kind;
use mien_program::files::project::ProjectFiles;
use serde::{Deserialize, Serialize};

use super::Panels;
use crate::window::context::editor_state::{EditorState, StageState};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PanelsState {
    editors: BTreeMap<PathBuf, EditorState>,
    stage: StageState,
}

impl Panels {
    pub fn state(&self) -> PanelsState {
        let machines = self.machines.iter().map(|(path, editor)| (path, editor.graph_editor.state()));
        let controllers = self.controllers.iter().map(|(path, editor)| (path, editor.graph_editor.state()));
        let scenarios = self.scenarios.iter().map(|(path, editor)| (path, editor.state()));
        let editors = machines.chain(controllers).chain(scenarios).map(|(path, state)| (path.clone(), state));
        PanelsState { editors: editors.collect(), stage: self.stage.state() }
    }

    pub fn restore(&mut self, state: &PanelsState, project: &ProjectFiles) {
        self.stage.restore(&state.stage);
        for (document, state) in state.editors.iter().filter_map(|(path, state)| Some((project.get(path)?, state))) {
            match document.kind() {
                Kind::Machine => self.machine(document).graph_editor.restore(state),
                Kind::Controller => self.controller(document).graph_editor.restore(state),
                Kind::Scenario => self.scenario(document).restore(state),
                _ => {}
            }
        }
    }
}
