//! `mien tune`.

mod args;
mod machine;
mod scenes;

pub use args::TuneArgs;
use mien_base::ids::MachineId;
use mien_json::diagnostic::quoted;
use mien_json::{JsonNode, tunable};
use mien_program::compile::affects_runs;
use mien_program::files::format::{Asset, Kind};
use mien_program::files::output::{Output, OutputGuard};
use serde_json::Value;

use super::failure::Failure;
use super::loaded::LoadedProject;
use super::{report, suite};

pub fn execute(options: &TuneArgs) -> Result<(), Failure> {
    let loaded = LoadedProject::at(&options.subject)?;
    if options.subject.is_dir() || loaded.asset_named(Kind::Manifest).is_some() {
        loaded.require_sound(affects_runs)?;
        let targets = match &options.targets {
            Some(path) => suite::of_file(&loaded, path, &suite::read_targets(path)?, None)?,
            None => suite::of_project(&loaded)?,
        };
        return scenes::tune_project(options, &loaded, &targets);
    }
    let machine = loaded.sound_machine(&options.subject)?;
    let path = options
        .targets
        .as_ref()
        .ok_or_else(|| Failure::WrongCall("Name a file of targets after the machine.".into()))?;
    let (name, document) = (loaded.program.machines.name(machine), suite::read_targets(path)?);
    let targets = suite::of_file(&loaded, path, &document, Some(machine))?;
    let Some(Asset::Targets(file)) = document.asset() else {
        return Err(Failure::input("Fix the targets, then try again."));
    };
    if file.machine_name(name) != &**name {
        report::note(&format!("These targets were written for {}.", quoted(file.machine_name(name))));
    }
    let out = claim_out(options, &loaded, machine)?;
    if !targets.has_scenes() {
        return machine::execute(options, &loaded, machine, (&document, file), out);
    }
    // The machine's own warnings have been shown.
    if loaded.problems(affects_runs).iter().any(|problem| problem.is_error()) {
        loaded.require_sound(affects_runs)?;
    }
    scenes::tune_machine(options, &loaded, machine, &targets, out)
}

/// The machine itself and an earlier tuning of it differ from it in weights and tunable numbers at most.
fn claim_out(options: &TuneArgs, loaded: &LoadedProject, machine: MachineId) -> Result<Output, Failure> {
    let LoadedProject { location, project, program, .. } = loaded;
    let document = |id| project.find(Kind::Machine, program.machines.name(id));
    let inner = program.machines_within(machine).into_iter().filter(|&id| id != machine).filter_map(document);
    let mut guard = OutputGuard::default();
    options.targets.iter().for_each(|targets| guard.protect(targets));
    inner.for_each(|inner| guard.protect(location.root.join(inner.path())));
    let original = document(machine).and_then(|document| document.root()).map(without_weights);
    Ok(guard.claim_machine(&options.out, |old| options.force || old.root().map(without_weights) == original)?)
}

fn without_weights(machine: &JsonNode) -> Value {
    let mut value = machine.to_value();
    for mark in tunable::all_in(machine) {
        let place = mark.pointer.0.iter().try_fold(&mut value, |within, segment| match segment {
            mien_json::Segment::Key(key) => within.get_mut(key),
            mien_json::Segment::Index(index) => within.get_mut(index),
        });
        place.map(Value::take);
    }
    let transitions = value.get_mut("transitions").and_then(Value::as_object_mut).into_iter().flatten();
    for transition in transitions.filter_map(|(_, transition)| transition.as_object_mut()) {
        transition.retain(|key, _| key != "base" && key != "weights");
    }
    value
}
