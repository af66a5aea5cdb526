//! Tuning a whole project, or a machine whose targets are about scenes too.

use std::path::Path;

use mien_analysis::suite::{Suite, SuiteTuner, SuiteTuning};
use mien_base::ids::MachineId;
use mien_base::words::counted;
use mien_program::files::format::Kind;
use mien_program::files::output::{Output, check_new_folder, create_folder};
use mien_program::files::project::{Document, keep_unconverted, read_limited, write_atomically};
use serde_json::{Value, json};

use super::args::TuneArgs;
use crate::cli::columns::table;
use crate::cli::failure::Failure;
use crate::cli::loaded::LoadedProject;
use crate::cli::{destination, output, report, suite};

pub fn tune_machine(
    options: &TuneArgs,
    loaded: &LoadedProject,
    machine: MachineId,
    targets: &Suite,
    out: Output,
) -> Result<(), Failure> {
    let tuning = tune(options, loaded, Some(machine), targets)?;
    let tuned = tuning.program.source.find(Kind::Machine, loaded.program.machines.name(machine));
    let written = tuned.filter(|_| tuning.meets_all() || !out.replaces());
    written.map(|document| destination::write_machine(out, &document.to_bytes())).transpose()?;
    finish(options, &tuning, written.is_some())
}

pub fn tune_project(options: &TuneArgs, loaded: &LoadedProject, targets: &Suite) -> Result<(), Failure> {
    let (root, out) = (&loaded.location.root, options.out.canonicalize().ok());
    let is_in_place = out.as_ref() == Some(root);
    if !is_in_place {
        check_new_folder(&options.out).map_err(Failure::input)?;
        if std::path::absolute(&options.out)
            .is_ok_and(|out| out.ancestors().any(|above| above.canonicalize().is_ok_and(|it| it == *root)))
        {
            let remedy = "Give --out a folder outside it, or the project's own to change it in place.";
            return Err(Failure::Input(format!("A copy inside the project would double every file. {remedy}")));
        }
    }
    let tuning = tune(options, loaded, None, targets)?;
    let tuned = tuning.program.source.documents();
    if !is_in_place {
        create_folder(&options.out, tuned.map(|file| (file.path().to_owned(), file.to_bytes())))
            .map_err(Failure::input)?;
    } else if tuning.meets_all() {
        let pairs = loaded.project.documents().zip(tuned).filter(|(old, new)| old.text() != new.text());
        replace(root, &Vec::from_iter(pairs.map(|(old, new)| (&**old, &**new))))?;
    }
    finish(options, &tuning, !is_in_place || tuning.meets_all())
}

/// Tuning takes a while, so a file may have been edited since it was read.
fn replace(root: &Path, pairs: &[(&Document, &Document)]) -> Result<(), Failure> {
    for (old, _) in pairs {
        let now = read_limited(&root.join(old.path())).ok().and_then(|bytes| Document::from_bytes(old.path(), &bytes));
        if now.is_none_or(|now| now.text() != old.text()) {
            let path = old.path().display();
            return Err(Failure::Input(format!(
                "{path} changed during the tuning, so nothing was written. Tune again."
            )));
        }
    }
    pairs.iter().try_for_each(|(_, new)| {
        let path = root.join(new.path());
        keep_unconverted(&path).and_then(|()| write_atomically(&path, &new.to_bytes())).map_err(|error| {
            Failure::Input(format!("Cannot write {}: {error}. Give --out a new folder.", path.display()))
        })
    })
}

fn tune(
    options: &TuneArgs,
    loaded: &LoadedProject,
    only: Option<MachineId>,
    suite: &Suite,
) -> Result<SuiteTuning, Failure> {
    let (program, may_add) = (&loaded.program, options.add_weights);
    let tuner = SuiteTuner { program, suite, only, may_add, options: options.seeds.options() };
    output::with_progress("Tuning", |progress| tuner.tune(progress)).ok_or(Failure::Reported)
}

fn finish(options: &TuneArgs, tuning: &SuiteTuning, is_written: bool) -> Result<(), Failure> {
    tuning.after.iter().filter_map(|report| report.remark.as_deref()).for_each(report::note);
    output::result(&as_json(tuning), options.json, |_| readable(tuning, &options.out, is_written))?;
    if tuning.meets_all() {
        return Ok(());
    }
    let fate = if is_written { "has the nearest" } else { "is left as it was" };
    Err(Failure::Input(format!(
        "No numbers were found that meet every target, so {} {fate}. Ease a target, unlock a transition, give one a weight \
         above 0, or mark a number as \"tunable\". mien causes shows what moves a result.",
        options.out.display()
    )))
}

fn as_json(tuning: &SuiteTuning) -> Value {
    let targets = tuning.before.iter().zip(&tuning.after).map(|(before, after)| {
        let figures = json!({
            "before": before.observed, "after": after.observed, "interval": after.interval, "met": after.passed,
            "runs": after.runs(),
        });
        suite::merged(suite::identity(after), figures)
    });
    let changes = tuning.changes.iter().map(|change| {
        let is_weight = matches!(change.pointer.key_at(2), Some("base" | "weights"))
            && change.pointer.key_at(0) == Some("transitions");
        let [transition, pole] = [1, 3].map(|depth| change.pointer.key_at(depth).filter(|_| is_weight));
        json!({
            "file": change.file.to_string_lossy(), "place": change.place(), "transition": transition, "pole": pole,
            "before": change.before, "after": change.after,
        })
    });
    json!({"met": tuning.meets_all(), "targets": Value::from_iter(targets), "changes": Value::from_iter(changes), "exact": false})
}

fn readable(tuning: &SuiteTuning, out: &Path, is_written: bool) -> Vec<String> {
    let targets = tuning.before.iter().zip(&tuning.after).map(|(before, after)| {
        let (label, verdict) = (suite::label(after, &tuning.after), if after.passed { "met" } else { "missed" });
        let before = before.observed.map_or("nothing".to_owned(), |value| before.unit.show(value));
        [label, after.description.clone(), after.wanted_text(), before, after.observed_text(), verdict.to_owned()]
    });
    let changes = tuning.changes.iter().map(|change| {
        let before = change.before.map_or("none".to_owned(), |before| before.to_string());
        [change.file.display().to_string(), change.place(), before, change.after.to_string()]
    });
    let changed = counted(tuning.changes.len(), "number", "numbers");
    let summary = match is_written {
        true => format!("Wrote {}, with {changed} changed.", out.display()),
        false => format!("Left {} as it was. The nearest result would change {changed}.", out.display()),
    };
    let targets = table(["Target", "What", "Wanted", "Before", "After", ""], 6, targets);
    [vec![summary], targets, table(["File", "Number", "Before", "After"], 2, changes)].concat()
}
