//! However an example is damaged, it still loads, compiles and runs, as the window needs of a draft.

use std::panic::{AssertUnwindSafe, catch_unwind};

use mien_analysis::odds::Odds;
use mien_base::random::Rng;
use mien_json::diagnostic::Span;
use mien_json::{JsonNode, splice};
use mien_program::compile::compile;
use mien_program::defs::AssumedScope;
use mien_program::files::project::{Document, Location, ProjectFiles};
use mien_sim::scene::Setup;
use mien_sim::simulation::Simulation;
use mien_testing::example_folders;

const CASES: u64 = 300;
const TICKS: usize = 40;
const NUMBERS: [&str; 8] = ["0", "-1", "0.5", "1e-320", "1e4", "1e19", "1e308", "-1e308"];
const ODDITIES: [&str; 12] = [
    "null",
    "true",
    "[]",
    "{}",
    "[[]]",
    r#""""#,
    r#""user""#,
    r#""1 / 0 - 1e308 * 9""#,
    r#""é{\u0000`""#,
    "\"",
    "/*",
    "",
];

fn pick<'a, T>(dice: &mut Rng, choices: &'a [T]) -> &'a T {
    &choices[dice.below(choices.len())]
}

/// The place of every key and value below `node`, and whether it is a number.
fn places(node: &JsonNode) -> Vec<(Span, bool)> {
    let children = node.members().iter().map(|member| &member.value).chain(node.items());
    let values = children.flat_map(|child| [vec![(child.span, child.number().is_some())], places(child)].concat());
    node.members().iter().map(|member| (member.key_span, false)).chain(values).collect()
}

/// Replaces one key or value with an extreme, an oddity, or another part of the same file.
fn mutate(project: &mut ProjectFiles, dice: &mut Rng) {
    let documents = project.documents().filter_map(|document| Some((document.clone(), places(document.root()?))));
    let documents: Vec<_> = documents.collect();
    let targets = documents.iter().flat_map(|entry| entry.1.iter().map(move |place| (entry, place)));
    let &((document, places), &(span, is_number)) = pick(dice, &targets.collect::<Vec<_>>());
    let replacement = match dice.below(4) {
        1.. if is_number => *pick(dice, &NUMBERS),
        0 => *pick(dice, &ODDITIES),
        _ => &document.text()[pick(dice, places).0.range()],
    };
    let text = splice(document.text(), vec![(span.range(), replacement.to_owned())]);
    project.insert(Document::from_bytes(document.path(), text.as_bytes()).expect("an asset's name"));
}

/// Gives whether the project had errors.
fn exercise(project: &ProjectFiles) -> bool {
    let compiled = compile(project);
    let (program, personality) = (&compiled.program, &compiled.program.vocabulary.default_personality());
    for id in program.machines.ids() {
        if let Some(odds) = Odds::of(id, &AssumedScope { program, personality, values: &program.assumptions_of(id) }) {
            assert!((odds.ends.iter().sum::<f64>() + odds.stuck + odds.forever - 1.0).abs() < 1e-9);
        }
    }
    let mut simulation = Simulation::new(program.clone(), Setup { crowd: Some(12), ..Setup::default() });
    for _ in 0..TICKS {
        simulation.step();
    }
    compiled.errors().next().is_some()
}

#[test]
fn a_damaged_example_never_panics() {
    let examples: Vec<_> = example_folders().iter().map(|folder| Location::of(folder).unwrap().load()).collect();
    let mut with_errors = 0;
    for seed in 0..CASES {
        let mut dice = Rng::new(seed, &["mutations"]);
        let mut project = pick(&mut dice, &examples).clone();
        (0..=dice.below(6)).for_each(|_| mutate(&mut project, &mut dice));
        let has_errors = catch_unwind(AssertUnwindSafe(|| exercise(&project)));
        with_errors += u64::from(has_errors.unwrap_or_else(|_| panic!("seed {seed}")));
    }
    assert!(0 < with_errors && with_errors < CASES, "the damage is neither all harmless nor all fatal");
}
