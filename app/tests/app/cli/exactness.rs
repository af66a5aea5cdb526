//! What `odds`, `tune` and `export` say where something changes what a machine reads.

use serde_json::{Value, json};

use super::sandbox::{Sandbox, assert_near};

const ODDS: &str = "odds p/m.machine.json";
const PRISM: &str = "export p/m.machine.json --to prism";

/// A machine from `s` to the ends `yes` and `no`. The behaviour `count` adds 1 to the fact `x`.
fn project(scope: &str, transitions: Value) -> Sandbox {
    let (sandbox, states) =
        (Sandbox::new(), json!({"s": {}, "yes": {"end": true, "tags": ["won"]}, "no": {"end": true}}));
    write(&sandbox, "mien", json!({"facts": {"x": {"scope": scope}}}));
    write(&sandbox, "count.behaviour", json!({"steps": [{"type": "add", "fact": "x", "value": 1}]}));
    write(&sandbox, "m.machine", json!({"start": "s", "states": states, "transitions": transitions}));
    sandbox
}

fn write(sandbox: &Sandbox, name: &str, mut file: Value) {
    file["format"] = json!(1);
    sandbox.write(&format!("p/{name}.json"), file.to_string());
}

fn counting(on: &str, off: &str) -> Sandbox {
    let again = json!({"from": "s", "to": "s", "do": "count", "when": on});
    project("goal", json!({"again": again, "yes": {"from": "s", "to": "yes", "when": off}}))
}

#[test]
fn a_long_count_is_followed_to_its_end() {
    let result = counting("x < 2500", "x >= 2500").json(&format!("{ODDS} --runs 20"));
    assert_eq!([&result["ends"]["yes"], &result["forever"], &result["cut_off"]], [1.0, 0.0, 0.0]);
    assert_eq!(result["expected_steps"], 2501.0);
}

#[test]
fn a_run_that_is_cut_off_is_not_said_never_to_stop() {
    let (sandbox, call) = (counting("true", "x < 0"), format!("{ODDS} --runs 2"));
    let outcome = sandbox.mien(&call).exits(0).says("2 of the runs were cut off").prints("(cut off)");
    assert!(!outcome.stdout.contains("never stops") && !outcome.stdout.contains("unbounded"), "{}", outcome.stdout);
    let result = sandbox.json(&call);
    assert_eq!([&result["forever"], &result["cut_off"]], [0.0, 1.0]);
}

#[test]
fn odds_and_tune_name_the_rule_that_can_change_what_they_hold_still() {
    let yes = json!({"from": "s", "to": "yes", "base": 1, "when": "x < 1"});
    let sandbox = project("character", json!({"yes": yes, "no": {"from": "s", "to": "no", "base": 1}}));
    assert_eq!(sandbox.json(ODDS)["exact"], true);
    write(&sandbox, "r.rules", json!({"feeling": {"tire": {"then": [{"type": "add", "fact": "x", "value": 1}]}}}));
    write(&sandbox, "c.character", json!({"rules": ["r"]}));
    write(&sandbox, "m.targets", json!({"targets": [{"reach": "yes", "chance": 0.7}]}));
    for call in [ODDS, "tune p/m.machine.json p/m.targets.json --out tuned.machine.json"] {
        sandbox.mien(call).exits(0).says(r#""x" is held still, though the rule "tire" in "r" can change it."#);
        let result = sandbox.json(call);
        assert_eq!(
            [&result["exact"], &result["held_still"]],
            [&json!(false), &json!({"x": [r#"the rule "tire" in "r""#]})]
        );
    }
    sandbox.mien(ODDS).prints("Odds with x held still.");
    assert_near(&sandbox.json(ODDS)["ends"]["yes"], 0.5, 1e-12);
}

#[test]
fn a_broken_behaviour_is_not_taken_to_change_nothing() {
    let sandbox = counting("x < 2", "x >= 2");
    assert_eq!(
        sandbox.write("p/count.behaviour.json", "{").mien(ODDS).exits(1).says("count.behaviour.json:1").stdout,
        ""
    );
}

#[test]
fn a_prism_export_follows_what_the_machine_changes() {
    let transitions = json!({"again": {"from": "s", "to": "s", "do": "count", "when": "x < 1"},
        "yes": {"from": "s", "to": "yes", "when": "x < 1"}, "quit": {"from": "s", "to": "no", "when": "x >= 1"}});
    let text = project("goal", transitions).mien(PRISM).exits(0).stdout;
    let commands: Vec<_> = text.lines().filter_map(|line| line.strip_prefix("  [] ")).collect();
    assert_eq!(commands, ["s=0 -> 0.5:(s'=3) + 0.5:(s'=1);", "s=1 -> true;", "s=2 -> true;", "s=3 -> 1.0:(s'=2);"]);
    assert!(text.contains("label \"won\" = s=1;") && text.contains("s=0 | s=3 : 1;"), "{text}");
}

#[test]
fn a_prism_export_that_would_be_wrong_is_refused() {
    assert_eq!(counting("true", "x > 3").mien(PRISM).exits(1).says("more than 100,000 states").stdout, "");
    let walking = counting("user_distance > 2", "user_distance <= 2");
    write(&walking, "count.behaviour", json!({"steps": [{"type": "go_to", "target": "user"}]}));
    walking.mien(PRISM).exits(1).says("\"user_distance\", which the behaviour \"count\" changes");
    walking.mien(&format!("{PRISM} --set user_distance=1")).exits(0).says("held still");
    let transitions =
        json!({"on": {"from": "s", "to": "s", "base": 1e100}, "off": {"from": "s", "to": "no", "base": 1e-250}});
    project("goal", transitions).mien(PRISM).exits(1).says("so far apart");
}
