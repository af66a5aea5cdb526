use serde_json::Value;

use super::sandbox::{Sandbox, assert_near};

fn square() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.mien("new square --from square").exits(0);
    sandbox
}

#[test]
fn the_seed_settles_the_run_on_any_number_of_threads() {
    let sandbox = square();
    let run = |flags: &str| {
        let outcome = sandbox.mien(&format!("run square --crowd 300 --seconds 3 --trace trace.jsonl {flags}")).exits(0);
        assert_eq!(outcome.stderr, "", "there is no progress bar without a terminal");
        (outcome.stdout, sandbox.read("trace.jsonl"))
    };
    let first = run("--seed 7 --threads 1");
    assert!(first == run("--seed 7 --threads 3"));
    assert!(first.1 != run("--seed 8").1);
}

#[test]
fn the_summary_counts_what_the_trace_holds() {
    let sandbox = square();
    let summary = sandbox.json("run square --seconds 40 --trace trace.jsonl");
    let lines: Vec<Value> =
        sandbox.read("trace.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(lines.iter().all(|line| line["tick"].is_u64() && line["kind"].is_string()));
    let decisions: Vec<_> = lines.iter().filter(|line| line["kind"] == "decision").collect();
    assert_eq!(summary["decisions"], decisions.len());

    let mut drawn_transitions = 0;
    for (machine, transitions) in summary["machines"].as_object().unwrap() {
        for (name, figures) in transitions.as_object().unwrap() {
            let draws =
                || decisions.iter().filter(|line| line["machine"] == **machine && line["state"] == figures["from"]);
            assert_eq!(figures["observed"]["draws"], draws().count());
            assert_eq!(figures["observed"]["count"], draws().filter(|line| line["chosen"] == **name).count());
            let options = draws().flat_map(|line| line["options"].as_array().unwrap());
            let chances =
                options.filter(|option| option["name"] == **name).map(|option| option["chance"].as_f64().unwrap());
            if draws().count() > 0 {
                assert_near(&figures["expected_chance"], chances.sum::<f64>() / draws().count() as f64, 1e-12);
                drawn_transitions += 1;
            }
        }
    }
    assert!(drawn_transitions > 0);
}

#[test]
fn a_cast_is_the_whole_crowd_unless_a_size_is_given() {
    let sandbox = square();
    sandbox.write("people.csv", format!("O,C,E,A,N\n{}", "1,2,3,4,5\n".repeat(7)));
    assert_eq!(sandbox.json("run square --seconds 0 --cast people.csv")["crowd"], 7);
    assert_eq!(sandbox.json("run square --seconds 0 --cast people.csv --crowd 12")["crowd"], 12);
}

#[test]
fn a_run_that_cannot_be_made_says_why_and_keeps_the_old_trace() {
    let sandbox = square();
    sandbox.write("old.jsonl", "old");
    sandbox.mien("run square --crowd 1000001 --trace old.jsonl").exits(1).says("1000000");
    sandbox.mien("run square --trace missing/trace.jsonl").exits(1).says("Cannot write the trace");
    sandbox.mien("run react.machine.json").exits(1).says("no scenario");
    sandbox.write("square/bad.goal.json", "{").mien("run square --trace old.jsonl").exits(1).says("bad.goal.json:1:2");
    assert_eq!(sandbox.read("old.jsonl"), "old");
}

#[test]
fn a_level_picks_the_scenario_that_has_levels_and_its_recording_replays() {
    let sandbox = square();
    let summary = sandbox.json("run square --level 2 --seconds 10 --trace run.jsonl --record run.mienrec");
    assert_eq!([&summary["scenario"], &summary["level"]], ["crossing", "Lunch hour"]);
    assert_eq!(summary["crowd"], 15);
    sandbox.mien("replay run.mienrec --trace replay.jsonl").exits(0);
    assert!(sandbox.read("run.jsonl") == sandbox.read("replay.jsonl"));
    for level in [0, 6] {
        sandbox.mien(&format!("run square --level {level}")).exits(2).says("Choose one from 1 to 5");
    }
    sandbox.mien("run square --scenario square --level 1").exits(2).says("has no levels");
}

#[test]
fn the_summary_says_which_steps_failed_and_why() {
    let sandbox = Sandbox::new();
    let scenario = r#"{"format": 1, "characters": {"Ada": {"character": "walker", "at": [2, 2]}},
        "zones": {"island": {"at": [35, 15]}}, "walls": {"sea": {"at": [20, 15], "size": [1, 40]}}}"#;
    sandbox
        .write("p/mien.json", r#"{"format": 1}"#)
        .write("p/coast.scenario.json", scenario)
        .write("p/walker.character.json", r#"{"format": 1, "idle": {"cross": {"do": "cross"}}}"#)
        .write("p/cross.behaviour.json", r#"{"format": 1, "steps": [{"type": "go_to", "target": "island"}]}"#);
    let summary = sandbox.json("run p --seconds 2.1 --trace trace.jsonl");
    let failure = serde_json::json!({"behaviour": "cross", "step": 1, "reason": "no_route", "count": 4});
    assert_eq!(summary["failures"], Value::Array(vec![failure]));
    assert_eq!(sandbox.read("trace.jsonl").matches(r#""reason":"no_route""#).count(), 4);
    sandbox.mien("run p --seconds 2.1").exits(0).prints("cross, step 1  there was no way to get there      4");
}

#[test]
fn a_scene_that_people_come_to_and_leave_is_traced_again_and_replayed() {
    let sandbox = Sandbox::new();
    sandbox.mien("new yard --from nightwatch").exits(0);
    let call = "run yard --seconds 120 --trace yard.jsonl --record yard.mienrec";
    let summary = sandbox.mien(&format!("{call} --json")).exits(0).json();
    assert!(summary["arrived"].as_u64() > Some(1) && summary["left"].as_u64() > Some(0), "{summary}");
    sandbox.mien(call).exits(0).prints("more arrived, and");
    assert_eq!(sandbox.mien("replay yard.mienrec --json").exits(0).json()["same"], true);
}

#[test]
fn a_hunt_for_a_condition_on_the_world_names_whoever_made_it_true_or_nobody() {
    let sandbox = Sandbox::new();
    sandbox.mien("new inn --from tavern").exits(0);
    let rules = "inn/rules/feelings.rules.json";
    sandbox.write(rules, sandbox.read(rules).replace(r#""fact": "drinks""#, r#""fact": "brawls""#));
    let hit =
        |flags: &str| sandbox.json(&format!("run inn --seconds 60 --seeds 1 --keep 0 {flags}"))["hits"][0].clone();
    assert_eq!(hit("--until time>1")["character"], Value::Null);
    let first = hit("--until brawls>0");
    assert_eq!(first, hit("--until brawls>0 --character Garrick"));
    let sentence = format!("{} made “brawls>0” true", first["character"].as_str().unwrap());
    sandbox.mien("run inn --seconds 60 --until brawls>0 --trace trace.jsonl").exits(0).prints(&sentence);
    let trace = sandbox.read("trace.jsonl");
    let fired: Value =
        serde_json::from_str(trace.lines().find(|line| line.contains("enjoy a drink")).unwrap()).unwrap();
    assert_eq!((&fired["character"], &fired["tick"]), (&first["character"], &first["tick"]));
}
