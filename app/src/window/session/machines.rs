//! The commands that take a whole machine or scene: tuning and exporting.

use std::path::PathBuf;

use mien_base::ids::MachineId;
use mien_editor::{Change, targets};
use mien_json::diagnostic::Diagnostic;
use mien_program::files::format::Kind;

use super::ProjectSession;
use crate::window::context::Request;

const NO_MACHINE: &str = "Open a machine first.";

impl ProjectSession {
    /// The machine in the current tab, or the one whose targets are open there.
    pub fn machine(&self) -> Option<MachineId> {
        let current = self.tabs.current(self.editor.project())?;
        let name = if current.kind() == Kind::Machine { current.name() } else { targets::machine_of(current)? };
        self.editor.draft().machines.id(name)
    }

    pub(super) fn tuning_refusal(&self) -> Option<&'static str> {
        self.machine().is_none().then_some(NO_MACHINE)
    }

    pub(super) fn export_refusal(&self) -> Option<&'static str> {
        let name = self.machine().map(|id| self.editor.draft().machines.name(id));
        let Some(document) = name.and_then(|name| self.editor.project().find(Kind::Machine, name)) else {
            return Some(NO_MACHINE);
        };
        let has_errors = self.editor.diagnostics_in(document.path()).iter().any(Diagnostic::is_error);
        has_errors.then_some("Mend the machine's errors first.")
    }

    /// Opens the machine's targets, which are made if it has none.
    pub(super) fn tune(&self) -> Vec<Request> {
        let name = self.machine().map(|id| self.editor.draft().machines.name(id));
        opening(name.ok_or(NO_MACHINE.to_owned()).and_then(|name| targets::find_or_create(self.editor.project(), name)))
    }

    /// Opens the targets of the scenario in the current tab, or else of the one that runs. They are made if it has none.
    pub(super) fn open_scene_targets(&self) -> Vec<Request> {
        let (program, project) = (self.editor.draft(), self.editor.project());
        let shown = self.tabs.current(project).filter(|document| document.kind() == Kind::Scenario);
        let name = shown.map(|document| document.name()).or(self.view.scene.scenario_name.as_ref());
        let Some(id) = name.and_then(|name| program.scenarios.id(name)).or(program.default_scenario) else {
            return Vec::new();
        };
        opening(targets::find_or_create_for_scene(
            project,
            program.scenarios.name(id),
            Some(id) == program.default_scenario,
        ))
    }
}

fn opening(found: Result<(Option<Change>, PathBuf), String>) -> Vec<Request> {
    match found {
        Ok((change, path)) => change.map(Ok).map(Request::Apply).into_iter().chain([Request::Open(path)]).collect(),
        Err(why) => vec![Request::Alert(Some(why))],
    }
}
