//! Tuning one machine to targets that are about it alone.

use std::path::Path;

use mien_analysis::tune::{Tuner, Tuning, Verdict};
use mien_base::ids::MachineId;
use mien_base::words::counted;
use mien_program::compile::compile_targets;
use mien_program::files::format::{Kind, TargetsFile};
use mien_program::files::output::Output;
use mien_program::files::project::Document;
use serde_json::{Value, json};

use super::args::TuneArgs;
use crate::cli::columns::{interval, percent, table};
use crate::cli::failure::Failure;
use crate::cli::loaded::LoadedProject;
use crate::cli::odds::{TriggerReport, held_still};
use crate::cli::{destination, output, report};

pub fn execute(
    options: &TuneArgs,
    loaded: &LoadedProject,
    machine: MachineId,
    (document, file): (&Document, &TargetsFile),
    out: Output,
) -> Result<(), Failure> {
    let (program, name) = (&*loaded.program, loaded.program.machines.name(machine));
    let (targets, _) = compile_targets(program, document, machine);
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
