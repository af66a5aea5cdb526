use super::sandbox::{REACT, Sandbox};

#[test]
fn a_problem_is_shown_with_its_place_cause_and_way_out() {
    let sandbox = Sandbox::new();
    sandbox.write("typo.machine.json", REACT.replace(r#""to": "gone""#, r#""to": "gon""#));
    let outcome = sandbox.mien("check typo.machine.json").exits(1).prints("1 error and 2 warnings in 1 file.");
    outcome.says("typo.machine.json:12:40").says("Unknown state \"gon\"").says("^^^^^").says("Did you mean \"gone\"?");

    let verdict = sandbox.mien("check typo.machine.json --json").exits(1).json();
    let error = &verdict["problems"][1];
    assert_eq!((&verdict["errors"], &error["line"], &error["column"]), (&1.into(), &12.into(), &40.into()));
}

#[test]
fn the_column_is_right_where_a_long_line_is_cut() {
    let sandbox = Sandbox::new();
    sandbox.write("a.goal.json", format!(r#"{{"note": "{}", "format": 0}}"#, "é".repeat(1000)));
    sandbox.mien("check a.goal.json").exits(1).says("a.goal.json:1:1024").never_says(&"é".repeat(200));
}

#[test]
fn a_file_that_stands_alone_sees_only_what_it_names() {
    let sandbox = Sandbox::new();
    sandbox.write("broken.machine.json", "{").write("go_away.behaviour.json", r#"{"format": 1}"#);
    sandbox.write("first.behaviour.json", r#"{"format": 1, "steps": [{"type": "wait", "seconds": "rain"}]}"#);
    sandbox.write("react.machine.json", REACT.replace(r#""when": "target_sees_me""#, r#""when": "rain""#));
    let outcome = sandbox.mien("check react.machine.json").exits(0).prints("2 warnings");
    outcome.says("Unknown fact \"rain\"").says("Unknown behaviour \"greet_user\"").never_says("broken");
    sandbox.mien("odds react.machine.json").exits(0).never_says("broken");
    sandbox.mien("check .").exits(1).says("broken.machine.json:1:2");
}

#[test]
fn a_file_in_a_project_is_checked_against_it() {
    let sandbox = Sandbox::new();
    sandbox.write("game/mien.json", r#"{"format": 1, "facts": {"rain": {}}}"#);
    sandbox.write("game/deep/good.goal.json", r#"{"format": 1, "priority": "rain"}"#);
    sandbox.write("game/deep/bad.goal.json", r#"{"format": 1, "priority": "snow"}"#);
    sandbox.mien("check game/deep/good.goal.json").exits(0).prints("No problems");
    for path in ["game/deep/bad.goal.json", "game", "game/mien.json"] {
        sandbox.mien(&format!("check {path}")).exits(1).says("bad.goal.json:1:28");
    }
}

#[test]
fn other_files_are_passed_over_but_a_near_miss_is_a_warning() {
    let sandbox = Sandbox::new();
    sandbox.write("game/mien.json", r#"{"format": 1}"#);
    for name in ["a.weather.json", "package.json", "a.goal.json.bak"] {
        sandbox.write(&format!("game/{name}"), "{");
    }
    sandbox.mien("check game").exits(0).prints("No problems in 1 file.");
    sandbox.write("game/x.machin.json", "").write("game/y.behavior.json", "").write("game/z.goal.json.txt", "");
    sandbox.mien("check game").exits(0).says("x.machine.json").says("y.behaviour.json").says("\"z.goal.json\"");
}

#[test]
fn a_place_that_nobody_can_reach_is_warned_of() {
    let sandbox = Sandbox::new();
    let scenario = r#"{"format": 1, "user": {"at": [1, 1]}, "characters": {"A": {"character": "c", "at": [3, 3]}},
"walls": {"fence": {"at": [20, 15], "size": [0.1, 30]}},
"zones": {"garden": {"at": [30, 15]}}}"#;
    sandbox.write("park/mien.json", r#"{"format": 1}"#).write("park/c.character.json", r#"{"format": 1}"#);
    sandbox.write("park/s.scenario.json", scenario);
    let outcome = sandbox.mien("check park").exits(0).prints("1 warning");
    outcome.says("s.scenario.json:3:11").says("Nobody can walk to \"garden\"").says("at least 0.6 m wide");
}
