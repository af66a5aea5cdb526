//! The targets of one or more files, for machines and scenes alike: checked together, and tuned together.

mod changes;
mod report;
mod tuner;

use std::path::PathBuf;
use std::sync::Arc;

pub use changes::NumberChange;
use mien_base::ids::MachineId;
use mien_base::progress::Progress;
use mien_json::diagnostic::Diagnostic;
use mien_program::compile::{SceneTarget, compile_scene_targets, compile_targets};
use mien_program::defs::{Program, TuningTarget};
use mien_program::files::format::Asset;
use mien_program::files::project::Document;
pub use report::{TargetReport, Unit, describe};
pub use tuner::{InterimFigure, SuiteTuner, SuiteTuning};

use crate::scenes::{self, CheckOptions, SceneResult};
use crate::tune::Tuner;

#[derive(Default)]
pub struct Suite {
    scenes: Vec<SceneTarget>,
    /// The file of each of `scenes`.
    scene_files: Vec<PathBuf>,
    machines: Vec<MachineTargets>,
}

/// One file's targets for a machine.
struct MachineTargets {
    file: PathBuf,
    machine: MachineId,
    targets: Vec<TuningTarget>,
    descriptions: Vec<String>,
}

impl Suite {
    /// Adds a file's targets, and returns its problems. Those for a machine are for `machine`, or else the file's own.
    pub fn add(&mut self, program: &Program, document: &Document, machine: Option<MachineId>) -> Vec<Diagnostic> {
        let (scenes, mut problems) = compile_scene_targets(program, document);
        self.scene_files.extend(scenes.iter().map(|_| document.path().to_owned()));
        self.scenes.extend(scenes);
        let Some(Asset::Targets(file)) = document.asset() else { return problems };
        let Some(first) = file.targets.iter().find(|entry| !entry.is_for_scene()) else { return problems };
        let Some(machine) = machine.or_else(|| program.machines.id(file.machine_name(document.name()))) else {
            let (cause, remedy) = ("There is no machine for this target", "Say which \"machine\" the file is for.");
            problems.push(document.locate(mien_json::diagnostic::Problem::error(first.span.opening(), cause, remedy)));
            return problems;
        };
        let (targets, more) = compile_targets(program, document, machine);
        let more: Vec<_> = more.into_iter().filter(|problem| !problems.contains(problem)).collect();
        problems.extend(more);
        let describe = |target: &TuningTarget| {
            let entry = &file.targets[target.index];
            let who = Some(entry.who()).filter(|who| !who.is_empty()).unwrap_or_else(|| "anyone typical".to_owned());
            format!("{}: {who} reaches {}", program.machines.name(machine), entry.reach.value)
        };
        let descriptions = targets.iter().map(describe).collect();
        self.machines.push(MachineTargets { file: document.path().to_owned(), machine, targets, descriptions });
        problems
    }

    pub fn is_empty(&self) -> bool {
        self.scenes.is_empty() && self.machines.is_empty()
    }

    pub fn has_scenes(&self) -> bool {
        !self.scenes.is_empty()
    }

    /// A report for each target, by file and then in the file's order. `program` may differ in its numbers from the one
    /// that the targets were added with.
    pub fn check(
        &self,
        program: &Arc<Program>,
        options: CheckOptions,
        progress: Progress<'_>,
    ) -> Option<Vec<TargetReport>> {
        self.check_with_interim(program, options, &|_| (), progress)
    }

    /// Like [`Self::check`], and tells `interim` how things stand after each batch of runs.
    pub fn check_with_interim(
        &self,
        program: &Arc<Program>,
        options: CheckOptions,
        interim: &dyn Fn(Vec<TargetReport>),
        progress: Progress<'_>,
    ) -> Option<Vec<TargetReport>> {
        let mut of_machines = Vec::new();
        for group in &self.machines {
            let tuning =
                Tuner { program, machine: group.machine, targets: &group.targets, may_add: false }.check(progress)?;
            let outcomes = tuning.outcomes.iter().zip(&group.descriptions);
            of_machines.extend(outcomes.map(|(outcome, text)| TargetReport::of_machine(&group.file, text, outcome)));
        }
        let all = |results: &[SceneResult]| {
            let scenes = self.scene_files.iter().zip(&self.scenes).zip(results);
            let scenes = scenes.map(|((file, target), result)| TargetReport::of_scene(file, target, result.clone()));
            let mut reports: Vec<_> = of_machines.iter().cloned().chain(scenes).collect();
            reports.sort_by(|a, b| (&a.file, a.index).cmp(&(&b.file, b.index)));
            reports
        };
        Some(all(&scenes::check(program, &self.scenes, options, &|results| interim(all(results)), progress)?))
    }
}
