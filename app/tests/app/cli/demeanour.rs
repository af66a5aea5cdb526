//! `mien stack` and `mien eval`.

use serde_json::json;

use super::sandbox::{Sandbox, assert_near};

const EXACT: f64 = 1e-12;

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    for entry in
        std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/app/cli/inputs")).expect("an input").flatten()
    {
        sandbox.write(&entry.file_name().to_string_lossy(), std::fs::read(entry.path()).expect("an input"));
    }
    sandbox
}

fn files(flag: &str, names: &str) -> String {
    names.split(' ').map(|name| format!("{flag}{name}.profile.json")).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_stack_sums_adjectives_and_lets_required_and_temporary_values_win() {
    let sandbox = sandbox();
    let stack = |names| sandbox.json(&format!("stack {}", files("", names)));
    let sam = stack("sam");
    for (name, value) in [("friendliness", -0.4), ("answer_to_close", -0.275), ("liking_of_other", 0.0)] {
        assert_near(&sam[name]["value"], value, EXACT);
    }
    let serving = stack("sam waiter rival");
    assert_eq!(serving["friendliness"], json!({"value": 0.9, "priority": "required", "from": "waiter"}));
    assert_eq!(serving["liking_of_other"], json!({"value": -0.7, "priority": "optional", "from": "rival"}));
    assert_eq!(
        stack("sam smile rival")["liking_of_other"],
        json!({"value": 0.5, "priority": "optional", "from": "smile"})
    );
    assert_eq!(stack("rival sam")["friendliness"]["from"], "rival");
    sandbox
        .mien(&format!("stack {}", files("", "sam waiter")))
        .exits(0)
        .never_says("warning")
        .prints("waiter  required");
}

#[test]
fn a_controller_gives_the_known_postures_and_gaze() {
    let sandbox = sandbox();
    let eval = |names, more| {
        sandbox.json(&format!(
            "eval affiliation.controller.json {} --set other_talking=true{more}",
            files("--profile ", names)
        ))
    };
    let (cold, polite) = (eval("sam rival", ""), eval("sam waiter", ""));
    for (result, node, value, nod, gaze) in
        [(&cold, "distant", 0.85, 0.0, 0.1125), (&polite, "close", 0.45, 0.45, 0.8625)]
    {
        assert_near(&result["nodes"][node], value, EXACT);
        assert_near(&result["outputs"]["head_nod"], nod, EXACT);
        assert_near(&result["outputs"]["gaze"], gaze, EXACT);
    }
    assert_near(&polite["nodes"]["close_posture.head_cock"], 0.15, EXACT);
    assert_near(&eval("sam waiter", " --other close=1")["nodes"]["close"], 0.45 - 0.275, EXACT);
    assert_near(&eval("sam waiter", " --set friendliness=5")["nodes"]["close"], 0.5, EXACT);
}

#[test]
fn a_value_that_matches_no_parameter_is_a_warning_with_the_nearest_name() {
    let sandbox = sandbox();
    let typo = r#"{"format": 1, "kind": "role", "values": {"frendliness": 1}}"#;
    sandbox.write("typo.profile.json", typo);
    let eval = sandbox.mien("eval affiliation.controller.json --profile typo.profile.json");
    eval.exits(0).says("\"frendliness\"").says("Did you mean \"friendliness\"?");

    sandbox.mien("new cafe --from cafe").exits(0);
    sandbox.write("cafe/typo.profile.json", typo);
    let twice = files("--profile cafe/", "typo typo");
    let inside = sandbox.mien(&format!("eval cafe/controllers/attitude.controller.json {twice}")).exits(0);
    assert_eq!(inside.stderr.matches("matches no parameter").count(), 1, "{}", inside.stderr);
    sandbox.mien("check cafe").exits(0).says("typo.profile.json:1:42").says("Did you mean \"friendliness\"?");
}

#[test]
fn faults_and_wrong_calls_say_what_to_do() {
    let sandbox = sandbox();
    sandbox.mien("stack").exits(2);
    sandbox.mien("stack affiliation.controller.json").exits(1).says("NAME.profile.json");
    sandbox.mien("eval sam.profile.json").exits(1).says("NAME.controller.json");
    sandbox.mien("eval affiliation.controller.json --other clsoe=1").exits(2).says("Did you mean \"close\"?");
    sandbox.write("warm.profile.json", r#"{"format": 1, "kind": "adjective", "values": {"friendliness": "much"}}"#);
    sandbox.mien("stack sam.profile.json").exits(1).says("warm.profile.json:1:");
}
