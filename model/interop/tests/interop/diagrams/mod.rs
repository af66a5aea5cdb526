//! Imports and exports.

mod chains;
mod chances;
mod dot;
mod exported_reactions;
mod exports;
mod fuzz;
mod graphs;
mod matrices;
mod mermaid;
mod mutations;
mod plantuml;
mod reactions;
mod scxml;
mod starts;

use std::path::Path;
use std::sync::Arc;

use mien_analysis::odds::Odds;
use mien_base::ids::MachineId;
use mien_interop::diagrams::{ImportError, Imported, import_bytes};
use mien_program::compile::compile;
use mien_program::defs::{AssumedScope, Program};
use mien_program::files::project::ProjectFiles;

const ONLY: MachineId = MachineId(0);
const GUESSED: &str = "No start is marked";

fn try_import(text: &str, labels: Option<&str>) -> Result<Imported, ImportError> {
    import_bytes(Path::new("given"), text.as_bytes(), labels.map(str::as_bytes))
}

#[track_caller]
fn program_of(machine: &str) -> Arc<Program> {
    let compiled = compile(&ProjectFiles::from_texts([("m.machine.json", machine)]));
    assert_eq!(compiled.errors().next(), None, "{machine}");
    compiled.program
}

fn odds_of(program: &Program) -> Odds {
    let (personality, values) = (&program.vocabulary.default_personality(), &program.assumptions_of(ONLY));
    Odds::of(ONLY, &AssumedScope { program, personality, values }).expect("a start")
}

/// The start, each transition as `from>to base`, `from>to on event` or `from>to after seconds`, the ends, and the states
/// within each parent with its start starred: `a | a>b 1 | b | G: *a, b`.
fn outline(imported: &Imported) -> String {
    let program = program_of(&imported.text);
    let machine = &program.machines[ONLY];
    let edges = machine.transitions.values().map(|it| {
        let how = match (it.event(), it.delay_s()) {
            (Some(event), _) => format!("on {}", program.vocabulary.events.name(event)),
            (_, Some(delay_s)) => format!("after {}", delay_s.source()),
            _ => it.choice.weight.base().to_string(),
        };
        format!(
            "{}>{} {how}",
            it.from.map_or("anywhere", |from| machine.states.name(from)),
            machine.states.name(it.named_to)
        )
    });
    let ends = machine.states.iter().filter(|(.., state)| state.is_end).map(|(_, name, _)| &**name);
    let start = machine.states.name(machine.start.expect("a start"));
    let parents = machine.states.iter().filter(|(.., state)| state.is_parent).map(|(id, name, parent)| {
        let within = machine.states.iter().filter(|(.., state)| state.parent == Some(id));
        let within = within.map(|(id, name, _)| format!("{}{name}", if parent.start == Some(id) { "*" } else { "" }));
        format!(" | {name}: {}", within.collect::<Vec<_>>().join(", "))
    });
    let (edges, ends) = (edges.collect::<Vec<_>>().join(", "), ends.collect::<Vec<_>>().join(", "));
    format!("{start} | {edges} | {ends}{}", parents.collect::<String>())
}

/// Checks the outline, and that each warning but that of a guessed start holds its words. Gives the machine's text.
#[track_caller]
fn check(text: &str, labels: Option<&str>, expected: &str, warnings: &[&str]) -> String {
    let imported = try_import(text, labels).unwrap_or_else(|error| panic!("{error:?}"));
    assert_eq!(outline(&imported), expected);
    let said: Vec<_> = imported.warnings.iter().map(ToString::to_string).filter(|it| !it.contains(GUESSED)).collect();
    assert!(
        said.len() == warnings.len() && said.iter().zip(warnings).all(|(said, words)| said.contains(words)),
        "{said:#?}"
    );
    imported.text
}

/// Checks the outline of each text, and reports all that differ.
#[track_caller]
fn read_as(cases: &[(&str, &str)]) {
    let found = |text| try_import(text, None).map_or_else(|error| format!("{error:?}"), |imported| outline(&imported));
    let wrong = cases.iter().map(|&(text, expected)| (text, expected, found(text))).filter(|it| it.1 != it.2);
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[track_caller]
fn refused(text: &str, labels: Option<&str>, words: &str) {
    let Err(ImportError::Faulty(problems)) = try_import(text, labels) else { panic!("not refused: {text}") };
    assert!(problems.iter().any(|problem| problem.is_error() && problem.to_string().contains(words)), "{problems:#?}");
}
