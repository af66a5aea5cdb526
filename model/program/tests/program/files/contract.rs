//! What is wrong with a game's contract, with the steps that use it, and with the list of renames.

use mien_program::compile::{compile, rewrite_uses};
use mien_program::defs::Namespace;
use mien_program::files::project::ProjectFiles;
use mien_testing::check;

const MANIFEST: &str = r#"{"format": 1, "game": {"actions": {"open": {"arguments": {"force": 0, "key": "iron"}, "results": {"ajar": 1}}}}}"#;

#[test]
fn names_are_checked_against_the_contract() {
    for (step, expected) in [
        (r#"{"type": "action", "action": §"opne"}"#, "Error … Unknown action … \"open\""),
        (r#"§{"type": "action"}"#, "Error … \"action\""),
        (r#"{"type": "action", "action": "open", "with": {§"forse": 1}}"#, "Error … no argument … \"force\""),
        (r#"{"type": "action", "action": "open", "with": {"key": §1}}"#, "Error … is a text"),
        (r#"{"type": "action", "action": "open", "with": {"force": "§mihgt"}}"#, "Error … Unknown name"),
        (r#"{"type": "wait", "until": "result(open, §ajra)"}"#, "Error … no result … \"ajar\""),
        (r#"{"type": "wait", "until": "result(§shut, ajar)"}"#, "Error … Unknown action"),
    ] {
        check(
            &[("mien.json", MANIFEST), ("b.behaviour.json", &format!(r#"{{"format": 1, "steps": [{step}]}}"#))],
            &[expected],
        );
    }
}

#[test]
fn faults_in_the_manifest_are_named() {
    let rules = (
        "r.rules.json",
        r#"{"format": 1, "feeling": {"r": {"on": "bang", "then": [{"type": "push", "feeling": "fear", "by": 1}]}}}"#,
    );
    check(&[("mien.json", r#"{"format": 1, "game": {"events": ["bang"]}}"#), rules], &[]);
    check(
        &[("mien.json", r#"{"format": 1, "events": {§"bang": {}}, "game": {}}"#), rules],
        &["Warning … Nothing sends"],
    );
    for (keys, expected) in [
        (r#""game": {"facts": [§"lit"]}"#, "Error … Unknown fact"),
        (r#""facts": {"foe": {"holds": "who"}}, "game": {"facts": [§"foe"]}"#, "Error … a game cannot set"),
        (r#""game": {"actions": {"a": {"results": {"r": §-1}}}}"#, "Error … negative"),
        (r#""game": {"actions": {"a": {"fails": §2}}}"#, "Error … 0 to 1"),
        (r#""renamed": [{"kind": §"fcat", "from": "a", "to": "b"}]"#, "Error … \"fact\""),
        (r#""renamed": [§{"kind": "state", "from": "a", "to": "b"}]"#, "Error … \"within\""),
        (r#""renamed": [§{"kind": "fact", "from": "a"}]"#, "Error … \"to\""),
        (
            r#""renamed": [{"kind": "goal", "from": "a", "to": "b"}, {"kind": "goal", "from": "b", "to": §"c"}]"#,
            "Warning … no goal \"c\"",
        ),
    ] {
        check(&[("mien.json", &format!(r#"{{"format": 1, {keys}}}"#))], &[expected]);
    }
}

#[test]
fn an_action_and_its_parts_are_renamed_everywhere() {
    let steps = r#"{"format": 1, "steps": [{"type": "action", "action": "open", "with": {"force": 1}, "until": "result(open, ajar)"}]}"#;
    let project = ProjectFiles::from_texts([("mien.json", MANIFEST), ("b.behaviour.json", steps)]);
    assert_eq!(compile(&project).diagnostics, []);
    for (space, old) in [
        (Namespace::Action, "open"),
        (Namespace::Result("open".into()), "ajar"),
        (Namespace::Argument("open".into()), "force"),
    ] {
        let expected = [("b.behaviour.json", steps), ("mien.json", MANIFEST)]
            .map(|(path, text)| (path.into(), text.replace(old, "new")));
        assert_eq!(rewrite_uses(&project, &space.of(old), "new"), expected);
    }
}
