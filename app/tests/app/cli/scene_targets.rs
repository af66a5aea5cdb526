use mien_testing::ObstacleCourse;
use serde_json::{Value, json};

use super::sandbox::{Sandbox, assert_near};

/// A project `p` in which someone falls in three runs of four.
fn sandbox(targets: Value) -> Sandbox {
    let sandbox = Sandbox::new();
    let files = ObstacleCourse { people: 2, stages: vec![[1.0, 0.5, 1.0]] }.files(1).set("t.targets/targets", targets);
    files.texts().iter().for_each(|(path, text)| _ = sandbox.write(&format!("p/{path}"), text));
    sandbox
}

fn falls(chance: f64) -> Value {
    json!({"scenario": "stage", "seconds": 2, "happens": "at(course, down)", "chance": chance, "within": 0.03})
}

#[test]
fn a_miss_exits_with_1_and_leaves_a_recording_and_a_report() {
    let never = json!({"seconds": 2, "never": "rests < 0 and `rests` <= 1", "within": 0.1});
    let sandbox = sandbox(json!([falls(0.75), falls(0.1), never]));
    let call = "test p --json --junit out/report.xml --record misses";
    let result = sandbox.mien(call).exits(1).json();
    let targets = result["targets"].as_array().unwrap();
    assert_eq!(Value::from_iter(targets.iter().map(|target| target["passed"].clone())), json!([true, false, true]));
    assert_eq!(result["passed"], false);
    assert_near(&targets[0]["observed"], 0.75, 0.03);
    assert!(targets[1]["interval"][0].as_f64() > Some(0.13));
    sandbox.mien(&format!("replay {}", targets[1]["recording"].as_str().unwrap())).exits(0);

    let report = sandbox.read("out/report.xml");
    assert!(report.contains(r#"<testsuite name="t.targets.json" tests="3" failures="1""#), "{report}");
    assert!(report.contains("never rests &lt; 0") && report.contains("<failure message=\"Wanted 7% to 13%"));
    assert_eq!(sandbox.mien(call).json(), result);
    sandbox.mien("test p --junit p/mien.json").exits(1).says("--junit");
}

#[test]
fn a_machines_targets_are_tested_too_and_no_targets_is_no_pass() {
    let sandbox = sandbox(json!([]));
    sandbox.mien("test p").exits(1).says("There are no targets");
    sandbox.write("p/course.targets.json", r#"{"format": 1, "targets": [{"reach": "down", "chance": 0.5}]}"#);
    sandbox.write("p/t.targets.json", json!({"format": 1, "targets": [falls(0.75)]}).to_string());
    assert_eq!(sandbox.json("test p")["targets"][0]["interval"], json!([0.5, 0.5]));
    sandbox.write("p/t.targets.json", json!({"format": 1, "targets": [falls(75.0)]}).to_string());
    sandbox.mien("test p").exits(1).says("t.targets.json:1:").says("Write 85% as 0.85");
}

#[test]
fn a_machine_a_copy_or_the_project_itself_is_tuned_and_then_passes() {
    let sandbox = sandbox(json!([falls(0.1)]));
    let original = sandbox.read("p/course.machine.json");
    let result = sandbox.json("tune p/course.machine.json p/t.targets.json --out tuned.machine.json");
    assert_eq!([&result["met"], &result["changes"][0]["transition"]], [&json!(true), &json!("fall 0")]);
    sandbox.mien("tune p --out p/copy").exits(1).says("inside the project");
    sandbox.mien("tune p --out copy").exits(0).prints("1 number changed");
    sandbox.mien("tune p --out copy").exits(1).says("not an empty folder");
    sandbox.mien("test copy").exits(0).prints("1 of 1 target met");
    assert_eq!(sandbox.read("p/course.machine.json"), original);
    sandbox.mien("tune p p/t.targets.json --out p").exits(0);
    assert_eq!(sandbox.read("p/course.machine.json"), sandbox.read("tuned.machine.json"));
}

#[test]
fn a_project_is_left_as_it_was_if_a_target_cannot_be_met() {
    let sandbox = sandbox(json!([falls(0.1), falls(0.9)]));
    let original = sandbox.read("p/course.machine.json");
    sandbox.mien("tune p --out p --seeds 200").exits(1).says("is left as it was");
    assert_eq!(sandbox.read("p/course.machine.json"), original);
}

#[test]
fn causes_are_ranked() {
    let sandbox = sandbox(json!([]));
    let found = sandbox.json("causes p --count rests --seconds 2 --seeds 400");
    assert_eq!(found["causes"][0]["name"], "rest 0");
    // Two people rest a quarter of a time each, in proportion to the weight.
    assert_near(&found["causes"][0]["effect"], 0.5 * 1.1_f64.ln(), 0.01);
    sandbox.mien("causes p --happens rest").exits(2).says("Did you mean \"rests\"");
}
