//! `mien tune`.

use std::path::{Path, PathBuf};

use mien_model::unstable::compile::compile_targets;
use mien_model::unstable::diagnostic::{Diagnostic, quoted};
use mien_model::unstable::format::{Asset, Kind, TargetsFile};
use mien_model::unstable::project::{Document, read_limited};
use mien_model::unstable::tune::{Tuner, Tuning, Verdict};
use serde_json::{Value, json};

use super::columns::{interval, percent, table};
use super::failure::Failure;
use super::loaded::Loaded;
use super::output::{self, counted};
use super::{overwrite, report};

const PROGRESS_STEPS: f32 = 100.0;

#[derive(clap::Args)]
pub struct Options {
    /// A NAME.machine.json file
    machine: PathBuf,
    /// A file of targets: who should reach what, and how often
    targets: PathBuf,
    /// The file to write the tuned machine to. It may be MACHINE itself
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Where the weights that transitions name are not enough, add a base, or weights on the targets' traits
    #[arg(long)]
    add_weights: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn execute(options: &Options) -> Result<(), Failure> {
    let loaded = Loaded::at(&options.machine)?;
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
    let bar = output::progress(PROGRESS_STEPS as u64, "Tuning");
    let tuning = Tuner { program, machine, targets: &targets, may_add: options.add_weights }.tune(&|done| {
        bar.set_position((done * PROGRESS_STEPS) as u64);
        true
    });
    drop(bar);
    let tuned = tuning
        .zip(loaded.project.find(Kind::Machine, name))
        .and_then(|(tuning, original)| Some((original.encoding().encode(&original.edited(&tuning.edits())?), tuning)));
    let (bytes, tuning) = tuned.ok_or_else(|| Failure::input("The machine cannot be read. Run mien check on it."))?;
    tuning.sampling_remark().iter().for_each(|remark| report::note(remark));
    overwrite::asset(&options.out, Kind::Machine, &bytes)?;
    output::result(&as_json(&tuning, file), options.json, |_| readable(&tuning, file, &options.out))?;
    if tuning.meets_all() {
        return Ok(());
    }
    tuning.shortfalls().iter().for_each(|shortfall| report::warning(shortfall));
    let adding = if options.add_weights { "" } else { "try --add-weights, " };
    Err(Failure::Input(format!(
        "No weights were found that meet every target, so {} has the nearest. Ease a target, {adding}or unlock a transition.",
        options.out.display()
    )))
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
        json!({
            "reach": entry.reach.value, "chance": outcome.wanted, "before": outcome.before, "after": outcome.after,
            "interval": outcome.interval, "met": outcome.verdict == Verdict::Met,
            "conflicts_with": rivals.iter().filter(|&&rival| rival != index).map(|rival| rival + 1).collect::<Vec<_>>(),
        })
    });
    let changes = tuning.changes.iter().map(|change| {
        json!({"transition": change.transition, "pole": change.pole, "before": change.before, "after": change.after})
    });
    json!({"met": tuning.meets_all(), "targets": Value::from_iter(targets), "changes": Value::from_iter(changes)})
}

fn readable(tuning: &Tuning, file: &TargetsFile, out: &Path) -> Vec<String> {
    let targets = tuning.outcomes.iter().zip(file.targets.iter()).enumerate().map(|(index, (outcome, entry))| {
        let who = Some(entry.who()).filter(|who| !who.is_empty()).unwrap_or_else(|| "anyone typical".to_owned());
        let spread = outcome.interval.map(|bounds| format!(" ({})", interval(bounds))).unwrap_or_default();
        let verdict = if outcome.verdict == Verdict::Met { "met" } else { "missed" };
        let [wanted, before, after] = [outcome.wanted, outcome.before, outcome.after].map(percent);
        [(index + 1).to_string(), who, entry.reach.value.clone(), wanted, before, after + &spread, verdict.to_owned()]
    });
    let changes = tuning.changes.iter().map(|change| {
        let before = change.before.map_or("none".to_owned(), |before| before.to_string());
        [change.transition.to_string(), change.pole.clone().unwrap_or("base".into()), before, change.after.to_string()]
    });
    let summary = format!("Wrote {}, with {} changed.", out.display(), counted(tuning.changes.len(), "weight"));
    let targets = table(["Target", "Who", "Reaches", "Wanted", "Before", "After", ""], 3, targets);
    [vec![summary], targets, table(["Transition", "Weight", "Before", "After"], 2, changes)].concat()
}
