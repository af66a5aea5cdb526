//! `mien tune`.

use std::path::{Path, PathBuf};

use mien_analysis::tune::{Tuner, Tuning, Verdict};
use mien_base::ids::MachineId;
use mien_base::words::counted;
use mien_json::diagnostic::{Diagnostic, quoted};
use mien_json::{Content, JsonNode};
use mien_program::compile::compile_targets;
use mien_program::files::format::{Asset, Kind, TargetsFile};
use mien_program::files::output::{Output, OutputGuard};
use mien_program::files::project::{Document, read_limited};
use serde_json::{Value, json};

use super::columns::{interval, percent, table};
use super::failure::Failure;
use super::loaded::LoadedProject;
use super::odds::{TriggerReport, held_still};
use super::output;
use super::{destination, report};

#[derive(clap::Args)]
pub struct TuneArgs {
    /// A NAME.machine.json file
    machine: PathBuf,
    /// A file of targets: who should reach what, and how often
    targets: PathBuf,
    /// The file to write the tuned machine to. It may be MACHINE itself, or an earlier tuning of it
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Replace another machine that is there
    #[arg(long)]
    force: bool,
    /// Where the weights that transitions name are not enough, add a base, or weights on the targets' traits
    #[arg(long)]
    add_weights: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn execute(options: &TuneArgs) -> Result<(), Failure> {
    let loaded = LoadedProject::at(&options.machine)?;
    let (machine, program) = (loaded.sound_machine(&options.machine)?, &*loaded.program);
    let (name, document) = (program.machines.name(machine), read_targets(&options.targets)?);
    let (targets, problems) = compile_targets(program, &document, machine);
    for problem in &problems {
        report::diagnostic(&Diagnostic { file: options.targets.clone(), ..problem.clone() });
    }
    let (false, Some(Asset::Targets(file))) = (problems.iter().any(Diagnostic::is_error), document.asset()) else {
        return Err(Failure::input("Fix the targets, then try again."));
    };
    if file.machine_name(name) != &**name {
        report::note(&format!("These targets were written for {}.", quoted(file.machine_name(name))));
    }
    let out = claim_out(options, &loaded, machine)?;
    let tuner = Tuner { program, machine, targets: &targets, may_add: options.add_weights };
    let tuning = output::with_progress("Tuning", |progress| tuner.tune(progress));
    let tuned = tuning
        .zip(loaded.project.find(Kind::Machine, name))
        .and_then(|(tuning, original)| Some((original.storage().encode(&original.edited(&tuning.edits())?), tuning)));
    let (bytes, tuning) = tuned.ok_or_else(|| Failure::input("The machine cannot be read. Run mien check on it."))?;
    tuning.remarks().iter().for_each(|remark| report::note(remark));
    tuning.held.iter().for_each(|held| report::note(&held.sentence()));
    let is_written = tuning.meets_all() || !out.replaces();
    if is_written {
        destination::write_machine(out, &bytes)?;
    }
    output::result(&as_json(&tuning, file), options.json, |_| readable(&tuning, file, &options.out, is_written))?;
    if tuning.meets_all() {
        return Ok(());
    }
    tuning.shortfalls().iter().for_each(|shortfall| report::warning(shortfall));
    if !tuning.misses_any() {
        let fate = if is_written { "has the weights that were found" } else { "is left as it was" };
        return Err(Failure::Input(format!("Not every target is confirmed. {} {fate}.", options.out.display())));
    }
    let adding = if options.add_weights { "" } else { "try --add-weights, " };
    let fate = if is_written { "has the nearest" } else { "is left as it was" };
    Err(Failure::Input(format!(
        "No weights were found that meet every target, so {} {fate}. Ease a target, {adding}or unlock a transition.",
        options.out.display()
    )))
}

/// The machine itself and an earlier tuning of it differ from it in weights at most.
fn claim_out(options: &TuneArgs, loaded: &LoadedProject, machine: MachineId) -> Result<Output, Failure> {
    let LoadedProject { location, project, program, .. } = loaded;
    let document = |id| project.find(Kind::Machine, program.machines.name(id));
    let inner = program.machines_within(machine).into_iter().filter(|&id| id != machine).filter_map(document);
    let mut guard = OutputGuard::default();
    guard.protect(&options.targets);
    inner.for_each(|inner| guard.protect(location.root.join(inner.path())));
    let original = document(machine).and_then(|document| document.root()).map(without_weights);
    Ok(guard.claim_machine(&options.out, |old| options.force || old.root().map(without_weights) == original)?)
}

fn without_weights(machine: &JsonNode) -> Value {
    fn value_of(node: &JsonNode) -> Value {
        match &node.content {
            Content::Null => Value::Null,
            Content::Truth(truth) => json!(truth),
            Content::Number(number) => json!(number),
            Content::Text(text) => json!(text),
            Content::List(items) => items.iter().map(value_of).collect(),
            Content::Object(object) => object.members().iter().map(|it| (&*it.key, value_of(&it.value))).collect(),
        }
    }
    let mut machine = value_of(machine);
    let transitions = machine.get_mut("transitions").and_then(Value::as_object_mut).into_iter().flatten();
    for transition in transitions.filter_map(|(_, transition)| transition.as_object_mut()) {
        transition.retain(|key, _| key != "base" && key != "weights");
    }
    machine
}

/// The file may have any name.
fn read_targets(path: &Path) -> Result<Document, Failure> {
    let cannot = |why: String| Failure::Input(format!("Cannot read {}: {why}. Check the path.", path.display()));
    let bytes = read_limited(path).map_err(|error| cannot(error.to_string()))?;
    let document = Document::from_bytes(Path::new(&Kind::Targets.file_name("given")), &bytes);
    document.ok_or_else(|| cannot("it holds no targets".to_owned()))
}

fn as_json(tuning: &Tuning, file: &TargetsFile) -> Value {
    let targets = tuning.outcomes.iter().zip(file.targets.iter()).enumerate().map(|(index, (outcome, entry))| {
        let rivals = if let Verdict::Conflict(rivals) = &outcome.verdict { &rivals[..] } else { &[] };
        let triggers = TriggerReport::of(&tuning.triggers[index]);
        json!({
            "reach": entry.reach.value, "chance": outcome.wanted, "before": outcome.before, "after": outcome.after,
            "interval": outcome.interval, "met": outcome.verdict == Verdict::Met,
            "conflicts_with": rivals.iter().filter(|&&rival| rival != index).map(|rival| rival + 1).collect::<Vec<_>>(),
            "stated_chances": triggers.stated_chances, "left_out": triggers.left_out,
        })
    });
    let changes = tuning.changes.iter().map(|change| {
        json!({"transition": change.transition, "pole": change.pole, "before": change.before, "after": change.after})
    });
    json!({
        "met": tuning.meets_all(), "targets": Value::from_iter(targets), "changes": Value::from_iter(changes),
        "exact": tuning.is_exact(), "held_still": held_still(&tuning.held),
    })
}

fn readable(tuning: &Tuning, file: &TargetsFile, out: &Path, is_written: bool) -> Vec<String> {
    let targets = tuning.outcomes.iter().zip(file.targets.iter()).enumerate().map(|(index, (outcome, entry))| {
        let who = Some(entry.who()).filter(|who| !who.is_empty()).unwrap_or_else(|| "anyone typical".to_owned());
        let spread = outcome.interval.map(|bounds| format!(" ({})", interval(bounds))).unwrap_or_default();
        let is_qualified = outcome.verdict == Verdict::Met && tuning.rests_on_assumptions();
        let verdict = if is_qualified { "met, as assumed" } else { outcome.verdict.word() };
        let [wanted, before, after] = [outcome.wanted, outcome.before, outcome.after].map(percent);
        [(index + 1).to_string(), who, entry.reach.value.clone(), wanted, before, after + &spread, verdict.to_owned()]
    });
    let changes = tuning.changes.iter().map(|change| {
        let before = change.before.map_or("none".to_owned(), |before| before.to_string());
        [change.transition.to_string(), change.pole.clone().unwrap_or("base".into()), before, change.after.to_string()]
    });
    let changed = counted(tuning.changes.len(), "weight", "weights");
    let summary = match is_written {
        true => format!("Wrote {}, with {changed} changed.", out.display()),
        false => format!("Left {} as it was. The nearest result would change {changed}.", out.display()),
    };
    let targets = table(["Target", "Who", "Reaches", "Wanted", "Before", "After", ""], 3, targets);
    [vec![summary], targets, table(["Transition", "Weight", "Before", "After"], 2, changes)].concat()
}
