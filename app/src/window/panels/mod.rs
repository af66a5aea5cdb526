//! The panels, and what each remembers between frames. None of it is ever saved in a project.

mod chat;
mod editor;
mod feelings;
pub mod mind;
pub mod personality;
mod problems;
mod stack;
pub mod stage;
pub mod timeline;
pub mod tree;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use egui::{Context, Ui};
use mien_model::unstable::format::Kind;
use mien_model::unstable::json::Pointer;
use mien_model::unstable::part::Part;
use mien_model::unstable::program::Renames;
use mien_model::unstable::project::Document;
use mien_widgets::Icon;
use mien_widgets::controls::{empty_state, scrolling};

use super::Cx;
use super::analysis::Analysis;
use super::command::CanvasCommand;
use super::controller::ControllerEditor;
use super::debug::DebugPanels;
use super::dock::Pane;
use super::forms::scenario::ScenarioEditor;
use super::forms::targets::Proposer;
use super::machine::{self, Heat, MachineEditor};
use super::tabs::{Tabs, asset_at, renamed};
use crate::editor::{Editor, controller};

#[derive(Default)]
pub struct Panels {
    machines: BTreeMap<PathBuf, MachineEditor>,
    controllers: BTreeMap<PathBuf, ControllerEditor>,
    scenarios: BTreeMap<PathBuf, ScenarioEditor>,
    heat: Heat,
    pub analysis: Analysis,
    grid: machine::grid::Grid,
    stage: stage::LiveStage,
    search: String,
    timeline: timeline::Timeline,
    debug: DebugPanels,
    proposer: Proposer,
    /// What was last copied from a canvas, or pasted from outside.
    pub clipboard: String,
}

impl Panels {
    pub fn show(&mut self, ui: &mut Ui, pane: Pane, cx: Cx<'_>, tabs: &Tabs, project_name: &str, alert: Option<&str>) {
        let current = tabs.current(cx.editor.project());
        let readable = |kind: Kind| current.filter(|document| document.kind() == kind && document.root().is_some());
        match pane {
            Pane::Project => tree::show(ui, cx, project_name, current, &mut self.search),
            Pane::Editor => self.show_editor(ui, cx, tabs, alert),
            Pane::Problems => problems::show(ui, cx),
            Pane::Timeline => self.timeline.show(ui, cx),
            Pane::Why | Pane::WhyNot | Pane::Tick | Pane::Breakpoints | Pane::Watches | Pane::WhatIf => {
                self.debug.show(ui, pane, cx)
            }
            Pane::Stage => {
                let stage = self.stage.show(ui, cx);
                if !readable(Kind::Scenario).is_some_and(|document| self.scenario(document).is_watching(cx, document)) {
                    stage::show_question(ui, cx, stage);
                }
            }
            Pane::Profiles => stack::show(ui, cx),
            Pane::Chat => chat::show(ui, cx),
            Pane::Mind => scrolling(ui, |ui| mind::show(ui, cx)),
            Pane::Feelings => scrolling(ui, |ui| feelings::show(ui, cx)),
            Pane::Personality => scrolling(ui, |ui| personality::show(ui, cx)),
            Pane::HeatGrid => match readable(Kind::Machine) {
                Some(document) => {
                    self.grid.show(ui, cx, document, self.machines.entry(document.path().to_owned()).or_default())
                }
                None => {
                    _ = empty_state(
                        ui,
                        Icon::Machine,
                        "Open a machine to see its chances against a trait, or against the cast.",
                        None,
                    )
                }
            },
            Pane::Inspector => {
                match current.filter(|document| document.root().is_some()).map(|document| (document.kind(), document)) {
                    Some((Kind::Machine, document)) => self.machine(document).inspect(ui, cx, document),
                    Some((Kind::Controller, document)) => self.controller(document).inspect(ui, cx, document),
                    Some((Kind::Scenario, document)) => self.scenario(document).inspect(ui, cx, document),
                    _ => {
                        _ = empty_state(
                            ui,
                            Icon::Pointer,
                            "Select something in a machine, a controller or a scenario to see its fields here.",
                            None,
                        )
                    }
                }
            }
        }
    }

    fn machine(&mut self, document: &Document) -> &mut MachineEditor {
        self.machines.entry(document.path().to_owned()).or_default()
    }

    fn controller(&mut self, document: &Document) -> &mut ControllerEditor {
        self.controllers.entry(document.path().to_owned()).or_default()
    }

    fn scenario(&mut self, document: &Document) -> &mut ScenarioEditor {
        self.scenarios.entry(document.path().to_owned()).or_default()
    }

    /// Selects the thing at `pointer`, where the file's editor has a selection.
    pub fn reveal(&mut self, editor: &Editor, path: &Path, pointer: &Pointer) {
        self.analysis.close();
        match editor.document(path) {
            Some(document) if document.kind() == Kind::Machine => self.machine(document).reveal(pointer),
            Some(document) if document.kind() == Kind::Controller => self.controller(document).board.reveal(pointer),
            Some(document) if document.kind() == Kind::Scenario => self.scenario(document).reveal(pointer),
            _ => {}
        }
    }

    /// The one state or transition that is selected in a machine.
    pub fn selected_part(&self, document: &Document) -> Option<Part> {
        self.machines.get(document.path())?.selected_part(document.name())
    }

    /// The one node that is selected in a controller.
    pub fn selected_node(&self, document: &Document) -> Option<String> {
        let (sort, name) = self.controllers.get(document.path())?.board.sole_part()?;
        (*sort == controller::Sort::Node).then(|| name.clone())
    }

    pub fn follow(&mut self, renames: &Renames) {
        self.machines.values_mut().for_each(|machine| machine.board.ids.follow(renames));
        self.controllers.values_mut().for_each(|controller| controller.board.ids.follow(renames));
        for (path, scenario) in &mut self.scenarios {
            scenario.follow(asset_at(path).map_or("", |(_, name)| name), renames);
        }
        follow_files(&mut self.machines, renames);
        follow_files(&mut self.controllers, renames);
        follow_files(&mut self.scenarios, renames);
    }

    pub fn refusal(&self, document: &Document, command: CanvasCommand) -> Option<&'static str> {
        match document.kind() {
            _ if self.analysis.covers(document) => Some("Close the analysis first."),
            Kind::Machine => self.machines.get(document.path())?.board.refusal(command),
            Kind::Controller if command == CanvasCommand::SwitchHeat => Some("This is for a machine. Open one first."),
            Kind::Controller => self.controllers.get(document.path())?.board.refusal(command),
            Kind::Scenario => self.scenarios.get(document.path())?.refusal(command),
            _ => Some("Open a machine or a controller first."),
        }
    }

    pub fn run(&mut self, ctx: &Context, command: CanvasCommand, cx: Cx<'_>, tabs: &Tabs) {
        let Some(document) = tabs.current(cx.editor.project()) else { return };
        let (path, clipboard) = (document.path().to_owned(), &mut self.clipboard);
        match document.kind() {
            Kind::Scenario => self.scenario(document).run(command, cx, document),
            Kind::Controller => self.controllers.entry(path).or_default().run(ctx, command, cx, document, clipboard),
            _ if command == CanvasCommand::SwitchHeat => self.heat = self.heat.next(),
            _ => self.machines.entry(path).or_default().run(ctx, command, cx, document, clipboard),
        }
    }
}

fn follow_files<T>(editors: &mut BTreeMap<PathBuf, T>, renames: &Renames) {
    *editors = std::mem::take(editors).into_iter().map(|(path, editor)| (renamed(&path, renames), editor)).collect();
}
