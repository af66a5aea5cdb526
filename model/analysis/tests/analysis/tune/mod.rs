//! The tuner, judged by the odds of the text that it writes.

mod files;
mod puzzles;
mod reacting;
mod self_changing;

use std::sync::Arc;

use mien_analysis::tune::{Tuner, Tuning, Verdict};
use mien_program::compile::compile;
use mien_program::files::format::Kind;
use mien_program::files::project::Document;
use puzzles::{MACHINE, Puzzle};

fn tuner(puzzle: &Puzzle, may_add: bool) -> Tuner<'_> {
    Tuner { program: &puzzle.program, machine: MACHINE, targets: &puzzle.targets, may_add }
}

/// The tuning, and the puzzle with it applied.
fn tuned(puzzle: &Puzzle, may_add: bool) -> (Tuning, Puzzle) {
    let tuning = tuner(puzzle, may_add).tune(&|_| true).expect("nothing stops it");
    let mut project = puzzle.program.source.clone();
    let text = machine_file(puzzle).edited(&tuning.edits()).expect("a sound file");
    project.insert(Document::from_bytes("a.machine.json".as_ref(), text.as_bytes()).expect("a machine"));
    let compiled = compile(&project);
    assert_eq!(compiled.errors().next(), None);
    (tuning, Puzzle { program: compiled.program, targets: puzzle.targets.clone() })
}

fn machine_file(puzzle: &Puzzle) -> &Arc<Document> {
    puzzle.program.source.find(Kind::Machine, "a").expect("a machine")
}

/// From `a` to the ends `y` and `z`, and to `b`, from which `p` and `q` are equally likely.
fn fork(to_y: &str, to_z: &str, targets: &[(u8, &str, f64)]) -> Puzzle {
    let machine = format!(
        r#"{{"format": 1, "start": "a", // Kept.
        "states": {{"a": {{}}, "y": {{}}, "z": {{"end": true}}, "p": {{"end": true}}, "q": {{"end": true}}}},
        "transitions": {{"y": {{"from": "a", "to": "y", {to_y}}}, "z": {{"from": "a", "to": "z", {to_z}}},
            "p": {{"from": "y", "to": "p", "base": 1.50}}, "q": {{"from": "y", "to": "q", "base": 15e-1}}}}}}"#
    );
    let target = |(value, reach, chance): &(u8, &str, f64)| {
        format!(r#"{{"traits": {{"extraversion": {value}}}, "reach": "{reach}", "chance": {chance}}}"#)
    };
    let targets = targets.iter().map(target).collect::<Vec<_>>().join(", ");
    Puzzle::of(&machine, &format!(r#"{{"format": 1, "targets": [{targets}]}}"#), &[])
}

fn verdicts(tuning: &Tuning) -> Vec<Verdict> {
    tuning.outcomes.iter().map(|outcome| outcome.verdict.clone()).collect()
}

#[test]
fn reachable_targets_of_random_machines_are_met() {
    const CASES: u64 = 200;
    let (mut missed, mut needed_tuning) = (Vec::new(), 0);
    for seed in 0..CASES {
        let puzzle = Puzzle::random(seed, 5 + seed as usize % 16, 1 + seed as usize % 7);
        let (tuning, after) = tuned(&puzzle, false);
        for (outcome, (before, after)) in tuning.outcomes.iter().zip(puzzle.chances().into_iter().zip(after.chances()))
        {
            assert!((outcome.before - before).abs() < 1e-9 && (outcome.after - after).abs() < 1e-9, "seed {seed}");
        }
        let written = machine_file(&puzzle).root().unwrap().to_value();
        for change in &tuning.changes {
            let transition = &written["transitions"][&*change.transition];
            let named = change.pole.as_ref().map_or(&transition["base"], |pole| &transition["weights"][pole]);
            assert!(transition["locked"] == false && named.is_number() && change.after >= 0.0, "seed {seed}");
        }
        needed_tuning += u64::from(!tuning.changes.is_empty());
        missed.extend((tuning.worst_miss() > 0.01).then_some(seed));
    }
    println!("{needed_tuning} of {CASES} needed tuning, and these were missed: {missed:?}");
    assert!(needed_tuning > CASES * 3 / 4 && missed.len() as u64 * 20 <= needed_tuning, "{needed_tuning}, {missed:?}");
}

#[test]
fn it_changes_as_little_as_it_can_and_keeps_the_text() {
    let puzzle = fork(r#""weights": {/* Bold */ "Extroversion": 2}"#, r#""base": 1"#, &[(50, "y", 0.8)]);
    let (tuning, after) = tuned(&puzzle, false);
    // The odds must grow fourfold, and the least change about doubles one weight and halves the other.
    let [raised, lowered] = [0, 1].map(|index| tuning.changes[index].after);
    assert!(tuning.changes.len() == 2 && (3.3..4.5).contains(&raised) && (0.4..0.56).contains(&lowered), "{tuning:?}");
    let expected = machine_file(&puzzle).text().replace(": 2}", &format!(": {raised}}}"));
    assert_eq!(**machine_file(&after).text(), expected.replace("\"base\": 1}", &format!("\"base\": {lowered}}}")));
    assert_eq!(tuned(&after, false).0.changes, []);
}

#[test]
fn certainties_and_weights_of_zero_are_tuned_too() {
    for (to_y, to_z, chance) in [(1, 1, 1.0), (1, 1, 0.0), (0, 1, 0.4), (0, 0, 0.9), (1_000_000, 1, 0.02)] {
        let puzzle = fork(&format!("\"base\": {to_y}"), &format!("\"base\": {to_z}"), &[(50, "y", chance)]);
        let (tuning, after) = tuned(&puzzle, false);
        assert!((after.chances()[0] - chance).abs() <= 0.003, "{tuning:?}");
    }
}

#[test]
fn a_conflict_is_named_and_split_and_spares_other_targets() {
    let (tuning, _) =
        tuned(&fork("\"base\": 3", "\"base\": 1", &[(90, "y", 0.9), (50, "p", 0.1), (10, "y", 0.1)]), false);
    assert_eq!(verdicts(&tuning), [Verdict::Conflict(vec![0, 2]), Verdict::Met, Verdict::Conflict(vec![0, 2])]);
    assert!((tuning.outcomes[0].after - 0.5).abs() < 0.01, "{tuning:?}");
    assert_eq!(tuning.shortfalls(), ["Targets 1 and 3 conflict: each can be met, but not together."]);
    let (tuning, _) =
        tuned(&fork("\"base\": 3", "\"base\": 1", &[(50, "p", 0.5), (50, "q", 0.5), (50, "z", 0.5)]), false);
    assert_eq!(tuning.shortfalls(), ["Targets 1, 2 and 3 conflict: each can be met, but not together."]);
}

#[test]
fn targets_that_disagree_by_less_than_the_tolerance_allows_are_all_met() {
    let targets = [(1, "y", 0.3), (2, "y", 0.3), (3, "y", 0.3), (4, "y", 0.317)];
    assert!(tuned(&fork("\"base\": 3", "\"base\": 1", &targets), false).0.meets_all());
}

#[test]
fn a_target_behind_locks_is_out_of_reach_and_drags_no_other() {
    let locked = r#""base": 1, "locked": true"#;
    let (tuning, _) = tuned(&fork(locked, locked, &[(50, "p", 0.9), (50, "q", 0.2)]), true);
    assert!(
        matches!(verdicts(&tuning)[..], [Verdict::OutOfReach(best), Verdict::Met] if (best - 0.5).abs() < 0.01),
        "{tuning:?}"
    );
}

#[test]
fn weights_are_added_only_if_allowed_and_needed() {
    let puzzle = fork("\"base\": 1", "\"base\": 1", &[(90, "y", 0.8), (10, "y", 0.2)]);
    assert!(!tuned(&puzzle, false).0.meets_all());
    let (tuning, after) = tuned(&puzzle, true);
    assert!(
        tuning.meets_all() && machine_file(&after).text().contains("\"weights\": {\"extraversion\": "),
        "{tuning:?}"
    );
    let (tuning, _) = tuned(&fork("\"base\": 1", "\"base\": 1", &[(90, "y", 0.8), (10, "p", 0.2)]), true);
    assert!(tuning.meets_all() && tuning.changes.iter().all(|change| change.before.is_some()));
}

#[test]
fn runs_that_an_inner_machine_loses_are_counted() {
    let outer = r#"{"format": 1, "start": "a", "states": {"a": {}, "y": {"end": true}}, "transitions": {
        "risk": {"from": "a", "to": "y", "run": "inner", "base": 1}, "safe": {"from": "a", "to": "y", "base": 1}}}"#;
    let inner = r#"{"format": 1, "start": "stuck", "states": {"stuck": {}}}"#;
    let targets = r#"{"format": 1, "targets": [{"reach": "y", "chance": 0.8}]}"#;
    let (_, after) = tuned(&Puzzle::of(outer, targets, &[("inner.machine.json", inner)]), false);
    assert!((after.chances()[0] - 0.8).abs() < 0.003);
}

#[test]
fn a_machine_that_changes_what_it_reads_is_tuned_and_checked_by_sampling() {
    let machine = r#"{"format": 1, "start": "a", "states": {"a": {}, "deal": {"end": true}, "gone": {"end": true}},
        "transitions": {"haggle": {"from": "a", "to": "a", "do": "lower", "when": "price > 0", "base": 1},
            "buy": {"from": "a", "to": "deal", "when": "price == 0", "base": 1, "locked": true},
            "leave": {"from": "a", "to": "gone", "when": "price > 0", "base": 1}}}"#;
    let others = [
        ("mien.json", r#"{"format": 1, "facts": {"price": {"default": 9}}}"#),
        ("lower.behaviour.json", r#"{"format": 1, "steps": [{"type": "add", "fact": "price", "value": -1}]}"#),
    ];
    let targets = r#"{"format": 1, "targets": [{"set": {"price": 3}, "reach": "deal", "chance": 0.5}]}"#;
    let puzzle = Puzzle::of(machine, targets, &others);
    let (tuning, _) = tuned(&puzzle, false);
    // A deal takes three rounds of haggling in a row.
    let [haggle, leave] = [0, 1].map(|index| tuning.changes[index].after);
    assert!(((haggle / (haggle + leave)).powi(3) - 0.5).abs() < 0.01 && tuning.meets_all(), "{tuning:?}");
    assert!(tuning.remarks()[0].contains("(price)") && tuning.outcomes[0].interval.is_some());
    assert_eq!(tuner(&puzzle, false).tune(&|done| done < 0.1), None);
}
