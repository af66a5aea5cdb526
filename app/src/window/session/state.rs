//! How a project was left, so that it opens the same way. It is personal, so it is stored outside the project.
//!
//! Only the project's own session is read for it, which knows nothing of the Therapy workspace or its clients.

use std::path::{Path, PathBuf};

use mien_base::ids::Name;
use mien_base::random::hash;
use mien_program::files::project::{read_regular, write_atomically};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::ProjectSession;
use crate::window::context::Request;
use crate::window::context::overview_page::OverviewPage;
use crate::window::context::tabs::Tabs;
use crate::window::context::workspace::Workspace;
use crate::window::panels::state::PanelsState;

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct ProjectState {
    tabs: Tabs,
    overviews: Vec<OverviewPage>,
    /// The overview that covers the files' tabs.
    front_overview: Option<OverviewPage>,
    /// The scenario that was chosen to run, in place of the project's first.
    scenario: Option<Name>,
    /// The seed that was chosen, in place of the scenario's own.
    seed: Option<u64>,
    is_paused: bool,
    character: Option<Name>,
    is_debugging: bool,
    panels: PanelsState,
    /// Of the Design and Debug workspaces. Kept as plain JSON, so that an unreadable one does not lose the rest.
    layouts: [Value; 2],
}

pub(super) struct StateFile {
    path: PathBuf,
    /// What the file holds. The default, if it is missing or damaged.
    state: ProjectState,
}

impl StateFile {
    pub fn load(state_folder: &Path, project: &Path) -> Self {
        let path = state_folder.join("projects").join(format!("{:016x}.json", hash(&[&project.to_string_lossy()])));
        let state = read_regular(&path).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
        Self { path, state: state.unwrap_or_default() }
    }

    pub fn scenario(&self) -> Option<&Name> {
        self.state.scenario.as_ref()
    }

    /// The seed, if this is the scenario that it was chosen for.
    pub fn seed_of(&self, scenario: Option<&Name>) -> Option<u64> {
        self.state.seed.filter(|_| scenario == self.scenario())
    }

    pub fn is_paused(&self) -> bool {
        self.state.is_paused
    }
}

impl ProjectSession {
    /// A file that was asked for by name still comes to the front.
    pub(super) fn restore_state(&mut self, file: StateFile) {
        let state = &file.state;
        if state.tabs.current(self.editor.project()).is_some() {
            self.tabs = state.tabs.clone();
            self.editor.location().file.iter().for_each(|path| self.tabs.open(path));
        }
        let (current, overview) = (self.tabs.current(self.editor.project()), &mut self.panels.overview);
        state.overviews.iter().for_each(|&page| overview.open(page, current));
        match state.front_overview.filter(|_| self.editor.location().file.is_none()) {
            Some(page) => overview.open(page, current),
            None => overview.hide(),
        }
        self.panels.restore(&state.panels, self.editor.project());
        if let Some(name) = state.character.clone().filter(|name| self.view.scene.people.id(name).is_some()) {
            self.handle(Request::Focus(name));
        }
        if state.is_debugging {
            self.enter(Workspace::Debug);
        }
        self.state_file = Some(file);
    }

    pub fn stored_layouts(&self) -> Option<&[Value; 2]> {
        self.state_file.as_ref().map(|file| &file.state.layouts)
    }

    /// Writes the state, if it has changed. A failure is not worth interrupting the user for.
    pub fn store_state(&mut self, layouts: [Value; 2]) {
        let Some(file) = &mut self.state_file else { return };
        let (scenario, seed, is_paused) = match self.view.scene.is_hosted {
            true => (&file.state.scenario, file.state.seed, file.state.is_paused),
            false => (&self.view.setup.scenario, self.view.setup.seed, !self.view.is_playing),
        };
        let state = ProjectState {
            tabs: self.tabs.clone(),
            overviews: self.panels.overview.tabs().to_vec(),
            front_overview: self.panels.overview.front(),
            scenario: scenario.clone(),
            seed,
            is_paused,
            character: self.focus.clone(),
            is_debugging: self.workspace == Workspace::Debug,
            panels: self.panels.state(),
            layouts,
        };
        if state != file.state
            && let Ok(bytes) = serde_json::to_vec(&state)
            && write_atomically(&file.path, &bytes).is_ok()
        {
            file.state = state;
        }
    }
}
