//! Each limit lets its own number through, and refuses one more by that number.

use std::fs::File;

use mien_program::compile::compile;
use mien_program::files::project::{Location, ProjectFiles};
use mien_testing::{MANIFEST, check, machine};

#[test]
fn json_nests_64_deep() {
    let nested = |inner: &str| format!(r#"{{"format": 1, "$schema": {}{inner}{}}}"#, "[".repeat(63), "]".repeat(63));
    check(&[("a.goal.json", &nested(""))], &[]);
    check(&[("a.goal.json", &nested(&format!("§{}", "[".repeat(1_000_000))))], &["Error … limit of 64"]);
}

#[test]
fn an_expression_nests_64_deep_and_may_be_long() {
    let goal = |source: String| format!(r#"{{"format": 1, "priority": "{source}"}}"#);
    check(&[("a.goal.json", &goal(format!("{}1{}", "(".repeat(64), ")".repeat(64))))], &[]);
    check(&[("a.goal.json", &goal("1 + ".repeat(100_000) + "1"))], &[]);
    for opener in ["(", "-", "not ", "abs("] {
        let source = format!("{}§{}1", opener.repeat(65), opener.repeat(100_000));
        check(&[("a.goal.json", &goal(source))], &["Error … limit of 64"]);
    }
}

#[test]
fn machines_nest_64_deep_and_never_in_a_circle() {
    let running = |inner: &str| {
        machine(r#""a": {}, "z": {"end": true}"#, &format!(r#""t": {{"from": "a", "to": "z", "run": {inner}}}"#))
    };
    let mut texts = vec![machine(r#""a": {"end": true}"#, "")];
    texts.extend((0..63).map(|inner| running(&format!("\"{inner}\""))));
    texts.push(running("§\"63\""));
    let paths: Vec<_> = (0..texts.len()).map(|depth| format!("{depth}.machine.json")).collect();
    let files: Vec<_> = paths.iter().zip(&texts).map(|(path, text)| (path.as_str(), text.as_str())).collect();
    check(&files[..64], &[]);
    check(&files, &["Error … limit of 64"]);
    check(&[("me.machine.json", &running("§\"me\""))], &["Error … circle"]);
}

#[test]
fn a_machine_has_at_most_a_million_states() {
    let states: String = (0..1_000_000).map(|state| format!("\"{state}\":{{}},")).collect();
    let text = machine(&format!("{states}\"a\":{{}}"), "");
    let found = compile(&ProjectFiles::from_texts([("m.machine.json", text.as_str())])).diagnostics;
    assert_eq!(found.len(), 1);
    assert!(found[0].cause.contains("limit of 1,000,000") && found[0].excerpt[found[0].highlight.clone()] == *"\"a\"");
}

#[test]
fn a_scenario_has_at_most_a_million_characters() {
    let scenario =
        |count: &str| format!(r#"{{"format": 1, "crowds": {{"all": {{"types": {{"a": 1}}, "count": {count}}}}}}}"#);
    let character = ("a.character.json", MANIFEST.1);
    check(&[character, ("s.scenario.json", &scenario("1000000"))], &[]);
    check(&[character, ("s.scenario.json", &scenario("§1000001"))], &["Error … limit of 1,000,000"]);
}

#[test]
fn a_file_over_256_mb_is_not_read_and_never_written() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("huge.machine.json");
    File::create(&path).unwrap().set_len((256 << 20) + 1).unwrap();
    let project = Location::of(&path).unwrap().load();
    assert!(compile(&project).diagnostics[0].cause.contains("256 MB"));
    assert!(project.documents().all(|document| document.is_locked()));
}
