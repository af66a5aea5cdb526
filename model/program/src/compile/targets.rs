//! Compiles tuning targets. They are checked with the rest of a project, but are not part of the program.

use std::path::Path;

use mien_base::ids::{Catalog, MachineId, Name};
use mien_base::limits;
use mien_json::diagnostic::{Diagnostic, quoted, suggest};
use mien_json::{Spanned, Text};

use super::file_compiler::FileCompiler;
use super::{Compiler, assets};
use crate::defs::expr::{ExprRole, Var};
use crate::defs::machine::Machine;
use crate::defs::{Namespace, Program, TuningTarget};
use crate::files::format::{Asset, Kind, TargetEntry, TargetsFile};
use crate::files::project::Document;

/// Compiles a file's targets for a machine against `machine`, even if the file names another, and returns them with
/// their diagnostics.
pub fn compile_targets(
    program: &Program,
    document: &Document,
    machine: MachineId,
) -> (Vec<TuningTarget>, Vec<Diagnostic>) {
    let mut compiler = Compiler::new(&program.source, None);
    compiler.vocabulary = program.vocabulary.clone();
    compiler.diagnostics = document.problems().iter().map(|problem| document.locate(problem.clone())).collect();
    let owner = (program.machines.name(machine), &program.machines[machine]);
    let compiled = |file| compiler.source(document).targets(file, Some(owner));
    let mut targets = file_of(document).map(compiled).unwrap_or_default();
    let assumed = program.assumptions_of(machine);
    targets.iter_mut().for_each(|target| target.values = [&assumed[..], &target.values].concat());
    (targets, super::in_order(compiler.diagnostics))
}

/// Whether errors in this file stop a project from running. Errors in a targets file do not.
pub fn affects_runs(file: &Path) -> bool {
    !matches!(file.file_name().and_then(|name| Kind::of_file(name.to_str()?)), Some((Kind::Targets, _)))
}

pub(super) fn file_of(document: &Document) -> Option<&TargetsFile> {
    if let Some(Asset::Targets(file)) = document.asset() { Some(file) } else { None }
}

impl Compiler<'_> {
    pub(super) fn check_targets(&mut self, machines: &Catalog<MachineId, Machine>) {
        // The ids are discarded, so any id type will do.
        let documents = assets::<MachineId>(self.project, Kind::Targets, &mut self.diagnostics);
        for (document, file) in documents.values().filter_map(|&document| Some((document, file_of(document)?))) {
            let mut source = self.source(document);
            let id = match &file.machine {
                Some(name) => source.machine_named(name),
                None => machines.id(document.name()),
            };
            if id.is_none() && file.machine.is_none() && !file.is_for_scenes() {
                let cause = format!("There is no machine called {} for these targets", quoted(document.name()));
                source.warning(source.opening(), cause, "Say which \"machine\" they are for.");
            }
            // A machine that cannot be read has no states to check the targets against.
            let id = id.filter(|&id| !machines[id].states.is_empty());
            source.targets(file, id.map(|id| (machines.name(id), &machines[id])));
        }
    }
}

impl FileCompiler<'_, '_> {
    fn targets(&mut self, file: &TargetsFile, machine: Option<(&Name, &Machine)>) -> Vec<TuningTarget> {
        self.require_at(file.targets.span, "targets", self.opening());
        if let Some(extra) = file.targets.get(limits::TARGETS) {
            let cause = format!("There are more targets than the limit of {}", limits::TARGETS);
            self.error(extra.span, cause, "Keep those that matter most.");
        }
        let entries = file.targets.iter().take(limits::TARGETS).enumerate().filter(|(_, entry)| !entry.is_for_scene());
        entries.map(|(index, entry)| self.target(index, entry, machine)).collect()
    }

    fn target(
        &mut self,
        index: usize,
        entry: &Spanned<TargetEntry>,
        machine: Option<(&Name, &Machine)>,
    ) -> TuningTarget {
        let mut traits = self.traits(&entry.traits);
        let mut values = Vec::new();
        for (name, formula) in entry.set.iter() {
            match self.given_value(name, formula) {
                Some((Var::Trait(ExprRole::Me, id), value)) => traits.push((id, value)),
                given => values.extend(given),
            }
        }
        let has_place = self.require(&entry.reach, "reach", entry.span.opening());
        let given = [("seconds", entry.seconds.span), ("about", entry.about.span)].into_iter();
        let numbers =
            [("within", &entry.within), ("level", &entry.level)].map(|(key, it)| (key, it.as_ref().map(|it| it.span)));
        let names = [("scenario", &entry.scenario), ("character", &entry.character)]
            .map(|(key, it)| (key, it.as_ref().map(|it| it.span)));
        let optional = numbers.into_iter().chain(names).filter_map(|(key, span)| Some((key, span?)));
        for (key, span) in given.chain(optional).filter(|(_, span)| !span.is_empty()) {
            let cause = format!("{} has no effect on a target with \"reach\"", quoted(key));
            self.warning(span, cause, "Remove it, or say what \"happens\" in the scene instead.");
        }
        TuningTarget {
            index,
            chance: self.wanted_chance(entry),
            personality: self.compiler.vocabulary.default_personality().with(traits),
            values,
            marked: machine.filter(|_| has_place).map(|owner| self.marked(&entry.reach, owner)).unwrap_or_default(),
        }
    }

    pub fn wanted_chance(&mut self, entry: &Spanned<TargetEntry>) -> f64 {
        self.require_at(entry.chance.span, "chance", entry.span.opening());
        if !(0.0..=1.0).contains(&entry.chance.value) {
            self.error(entry.chance.span, "A chance is from 0 to 1", "Write 85% as 0.85.");
        }
        entry.chance.clamp(0.0, 1.0)
    }

    pub fn marked(&mut self, name: &Text, (owner, machine): (&Name, &Machine)) -> Vec<bool> {
        let space = if machine.states.id(name).is_some() { Namespace::State } else { Namespace::Tag };
        self.mention(&space(owner.clone()), name);
        let marked = machine.marked(name);
        if !marked.contains(&true) {
            let tags = machine.states.values().flat_map(|state| &state.tags).map(|tag| &**tag);
            let remedy = suggest(name, machine.states.names().chain(tags), "name a state, or give one this tag.");
            self.error(
                name.span,
                format!("No state of {} has the name or tag {}", quoted(owner), quoted(name)),
                remedy,
            );
        }
        marked
    }
}
