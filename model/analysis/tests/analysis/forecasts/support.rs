use std::sync::Arc;

use mien_base::ids::{MachineId, TraitId};
use mien_program::compile::{Compiled, compile};
use mien_program::defs::Program;
use mien_program::defs::personality::Personality;
use mien_program::files::project::ProjectFiles;

pub const EXTRAVERSION: TraitId = TraitId(2);
const MANIFEST: &str = r#"{"format": 1, "facts": {"price": {"scope": "goal", "range": [0, 10], "default": 3},
    "count": {}, "own": {"scope": "character"}}}"#;
const BEHAVIOURS: [(&str, &str); 4] = [
    ("lower", r#"{"type": "add", "fact": "price", "value": -1}"#),
    ("tally", r#"{"type": "add", "fact": "count", "value": 1}"#),
    ("keep", r#"{"type": "set", "fact": "own", "value": 1}"#),
    ("ask", r#"{"type": "ask", "line": "How much?", "choices": {"Nine": 9}, "fact": "price"}"#),
];

/// Compiles machines named `m0`, `m1`, ... from transitions written `from>to fields`, one to a line, and named by their
/// line from 0. The states are `a` to `d`, then the ends `y` and `z`. Gives the first machine's id.
#[track_caller]
pub fn drawn(machines: &[&str]) -> (Arc<Program>, MachineId) {
    let program = compiled(machines).program;
    let id = program.machines.id("m0").expect("a machine");
    (program, id)
}

/// Someone whose other traits are 50.
pub fn with_extraversion(program: &Program, value: f64) -> Personality {
    program.vocabulary.default_personality().with([(EXTRAVERSION, value)])
}

#[track_caller]
pub fn compiled(machines: &[&str]) -> Compiled {
    let machines = machines.iter().enumerate().map(|(number, lines)| {
        let entries = lines.lines().map(str::trim).enumerate().map(|(name, line)| {
            format!(r#""{name}": {{"from": "{}", "to": "{}", {}}}"#, &line[..1], &line[2..3], &line[3..])
        });
        let states = r#""a": {}, "b": {}, "c": {}, "d": {}, "y": {"end": true}, "z": {"end": true}"#;
        let transitions = entries.collect::<Vec<_>>().join(", ");
        let text =
            format!(r#"{{"format": 1, "start": "a", "states": {{{states}}}, "transitions": {{{transitions}}}}}"#);
        (format!("m{number}.machine.json"), text)
    });
    let behaviours = BEHAVIOURS
        .map(|(name, step)| (format!("{name}.behaviour.json"), format!(r#"{{"format": 1, "steps": [{step}]}}"#)));
    let files: Vec<_> = machines.chain(behaviours).collect();
    let files = files.iter().map(|(path, text)| (path.as_str(), text.as_str())).chain([("mien.json", MANIFEST)]);
    let compiled = compile(&ProjectFiles::from_texts(files));
    assert_eq!(compiled.errors().next(), None);
    compiled
}
