use serde_json::{Value, json};

use super::sandbox::{REACT, Sandbox, assert_near};

const EXACT: f64 = 1e-9;

fn chances(result: &Value) -> [&Value; 2] {
    ["greet", "leave"].map(|name| &result["transitions"][name]["chance"])
}

#[test]
fn an_extravert_greets_four_times_in_five() {
    let sandbox = Sandbox::new();
    for flag in
        ["--trait extraversion=80", "--trait Extroversion=80", "--trait INTROVERSION=20", "--set introversion=20"]
    {
        let result = sandbox.json(&format!("odds react.machine.json {flag}"));
        assert_eq!(chances(&result), [0.8, 0.2], "{flag}");
        assert_near(&result["ends"]["greeted"], 0.8, EXACT);
        assert_eq!([&result["stuck"], &result["forever"], &result["expected_steps"]], [0.0, 0.0, 1.0]);
    }
    sandbox
        .mien("odds react.machine.json --trait extraversion=80")
        .exits(0)
        .prints("greet       noticed  greeted  80.00%");
}

#[test]
fn unseen_everyone_leaves() {
    let sandbox = Sandbox::new();
    for extraversion in [0, 50, 100] {
        let call = format!("odds react.machine.json --set target_sees_me=false --trait extraversion={extraversion}");
        assert_eq!(chances(&sandbox.json(&call)), [0.0, 1.0]);
    }
}

#[test]
fn small_talk_reaches_its_tags_with_the_known_chances() {
    let sandbox = Sandbox::new();
    let outgoing = "--trait extraversion=90 --trait agreeableness=80";
    for (traits, talked, rebuff) in [("", 0.4, 0.705_263_157_9), (outgoing, 0.700_952_381, 0.362_770_562_8)] {
        let result = sandbox.json(&format!("odds small_talk.machine.json --reach talked --reach rebuff {traits}"));
        assert_near(&result["reach"]["talked"], talked, EXACT);
        assert_near(&result["reach"]["rebuff"], rebuff, EXACT);
    }
    let soon = sandbox.json("odds small_talk.machine.json --reach noticed --reach talked --reach rebuff --within 1");
    assert_eq!(soon["reach"], json!({"noticed": 1.0, "talked": 0.0, "rebuff": 0.4}));
}

#[test]
fn a_cast_averages_the_odds_of_its_people_and_not_their_traits() {
    let sandbox = Sandbox::new();
    sandbox.write("two.csv", "O,C,E,A,N\n0,0,0,0,0\n100,100,100,100,100\n");
    let call = "odds small_talk.machine.json --reach talked --cast two.csv";
    assert_near(&sandbox.json(call)["reach"]["talked"], 1.0 / 3.0, EXACT);
    assert_near(&sandbox.json(&format!("{call} --trait neuroticism=0"))["reach"]["talked"], 0.5, EXACT);
}

#[test]
fn sampled_runs_follow_their_seed_and_agree_with_the_odds() {
    let sandbox = Sandbox::new();
    let observed = |seed: u32| {
        sandbox.json(&format!("odds small_talk.machine.json --runs 10000 --seed {seed}"))["observed"].clone()
    };
    let first = observed(1);
    assert_eq!(first["runs"], 10_000);
    assert_near(&first["ends"]["walked off"], 7_053.0, 200.0);
    assert_eq!(first, observed(1));
    assert_ne!(first, observed(2));
}

#[test]
fn what_is_unbounded_is_null() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "loop.machine.json",
        r#"{"format": 1, "start": "a", "states": {"a": {}}, "transitions": {"again": {"from": "a", "to": "a"}}}"#,
    );
    let result = sandbox.json("odds loop.machine.json --runs 1000");
    assert_eq!(result["transitions"], json!({"again": {"chance": 1.0, "expected_uses": null}}));
    assert_eq!((&result["forever"], result.get("expected_steps")), (&json!(1.0), Some(&Value::Null)));
    assert_eq!(result["observed"], json!({"runs": 1000, "ends": {}}));
}

#[test]
fn setting_takes_opposite_poles_and_facts_that_only_the_file_names() {
    let sandbox = Sandbox::new();
    sandbox
        .write("shy.machine.json", REACT.replace(r#""when": "target_sees_me""#, r#""when": "confidence > 2 and sun""#));
    assert_eq!(chances(&sandbox.json("odds shy.machine.json --set Fear=-3 --set sun=true")), [0.5, 0.5]);
    assert_eq!(chances(&sandbox.json("odds shy.machine.json --set Fear=3 --set sun=true")), [0.0, 1.0]);
    sandbox.mien("odds shy.machine.json --set snu=1").exits(0).says("--set has no effect").says("\"sun\"");
}

#[test]
fn only_errors_that_could_skew_the_odds_refuse_them() {
    let sandbox = Sandbox::new();
    let outer = r#"{"format": 1, "start": "a", "states": {"a": {}, "b": {"end": true}},
        "transitions": {"go": {"from": "a", "to": "b", "do": "walk", "run": "inner"}}}"#;
    sandbox.write("game/mien.json", r#"{"format": 1}"#).write("game/outer.machine.json", outer);
    sandbox.write("game/inner.machine.json", r#"{"format": 1, "start": "a", "states": {"a": {"end": true}}}"#);
    sandbox.write("game/walk.behaviour.json", "{").write("game/other.machine.json", "{");
    let call = "odds game/outer.machine.json";
    assert_eq!(sandbox.mien(call).exits(0).stderr, "");
    sandbox.mien(&format!("{call} --set sun=1")).exits(2).says("Unknown name");
    sandbox.write("game/mien.json", "{").mien(call).exits(1).says("mien.json:1:2");
    sandbox.write("game/mien.json", r#"{"format": 1}"#).write("game/inner.machine.json", "{");
    assert_eq!(sandbox.mien(call).exits(1).says("inner.machine.json:1:2").stdout, "");
}

#[test]
fn what_the_odds_assume_stands_beside_them() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.json("odds react.machine.json")["assumed"], json!({"target_sees_me": 1.0}));
    sandbox.mien("odds react.machine.json --set target_sees_me=false").exits(0).prints("false");
}

#[test]
fn a_machine_that_lowers_its_own_price_is_sampled() {
    let sandbox = Sandbox::new();
    sandbox.write("stall/mien.json", r#"{"format": 1, "facts": {"price": {"default": 2}}}"#);
    sandbox.write(
        "stall/lower.behaviour.json",
        r#"{"format": 1, "steps": [{"type": "add", "fact": "price", "value": -1}]}"#,
    );
    sandbox.write(
        "stall/haggle.machine.json",
        r#"{"format": 1, "start": "a", "states": {"a": {}, "sold": {"end": true}, "left": {"end": true}}, "transitions": {
            "lower": {"from": "a", "to": "a", "do": "lower", "when": "price > 0"},
            "leave": {"from": "a", "to": "left", "when": "price > 0"},
            "buy": {"from": "a", "to": "sold", "when": "price == 0"}}}"#,
    );
    let call = "odds stall/haggle.machine.json --reach sold --runs 10000";
    sandbox.mien(call).exits(0).says("changes \"price\"").prints("Sampled odds").prints("95% interval");
    let result = sandbox.json(call);
    assert_eq!(
        [&result["exact"], &result["sampled"], &result["changes"]],
        [&json!(false), &json!(true), &json!(["price"])]
    );
    assert_near(&result["reach"]["sold"], 0.25, 0.02);
    let held = sandbox.json(&format!("{call} --hold-still"));
    assert_eq!([&held["reach"]["sold"], &held["exact"]], [&json!(0.0), &json!(false)]);
}

#[test]
fn two_characters_are_told_apart_by_name_or_by_traits() {
    let sandbox = Sandbox::new();
    sandbox
        .write("pair/mien.json", r#"{"format": 1}"#)
        .write("pair/react.machine.json", REACT.replace("\"do\"", "\"note\""));
    sandbox.write("pair/bold.character.json", r#"{"format": 1, "traits": {"extraversion": 80}}"#);
    let call = "apart pair/react.machine.json bold extraversion=20,openness=0";
    let result = sandbox.json(call);
    // The majority of five runs is right 94.2% of the time, and that of seven 96.7%.
    assert_eq!(result["runs"], 7);
    assert_near(&result["accuracy_of_one_run"], 0.8, EXACT);
    assert_near(&result["giveaways"][0]["share"], 0.5, EXACT);
    sandbox.mien(call).exits(0).prints("needs 7 runs");
    sandbox.mien(&format!("{call} --set target_sees_me=false")).exits(0).prints("behave alike");
    sandbox.mien("apart pair/react.machine.json bold bald").exits(2).says("Did you mean \"bold\"?");
    sandbox.mien("apart pair/react.machine.json bold openness=high").exits(2).says("cannot be read as traits");
}

#[test]
fn odds_use_the_stated_chances_and_name_what_they_leave_out() {
    let sandbox = Sandbox::new();
    let transitions = json!({
        "work": {"from": "busy", "to": "done", "do": [{"type": "wait"}]},
        "trip": {"anywhere": true, "to": "hurt", "on": "failed"},
        "tire": {"from": "awake", "to": "asleep", "after": 9},
    });
    let end = json!({"end": true});
    let states = json!({"awake": {"start": "busy"}, "busy": {"in": "awake"}, "done": end, "hurt": end, "asleep": end});
    let machine = json!({"format": 1, "start": "awake", "states": states, "transitions": transitions, "assume": {"failed": 0.25}});
    sandbox.write("chore.machine.json", machine.to_string());

    let result = sandbox.json("odds chore.machine.json");
    assert_eq!(result["ends"], json!({"done": 0.75, "hurt": 0.25, "asleep": 0.0}));
    let said = json!([result["exact"], result["stated_chances"], result["left_out"]]);
    assert_eq!(said, json!([false, {"failed": 0.25}, {"tire": "tire"}]));
    sandbox
        .mien("odds chore.machine.json")
        .exits(0)
        .prints("Odds with the stated chances, and with 1 transition left out.")
        .prints("(anywhere)")
        .says(r#""tire" is left out"#);

    let result = sandbox.json("odds chore.machine.json --set tire=0.5");
    assert_eq!(result["ends"], json!({"done": 0.25, "hurt": 0.25, "asleep": 0.5}));
    assert_eq!(json!([result["exact"], result["left_out"]]), json!([false, {}]));
    sandbox.mien("odds chore.machine.json --set tire=2").exits(2).says("from 0 to 1");
}

#[test]
fn a_value_about_the_actor_can_be_set() {
    let sandbox = Sandbox::new();
    let answer = |to: &str, when: &str| json!({"from": "a", "to": to, "on": "touched", "when": when});
    let transitions = json!({"greet": answer("y", "actor_is_user"), "ignore": answer("z", "not actor_is_user")});
    let states = json!({"a": {}, "y": {"end": true}, "z": {"end": true}});
    let machine =
        json!({"format": 1, "start": "a", "states": states, "transitions": transitions, "assume": {"touched": 1}});
    sandbox.write("poked.machine.json", machine.to_string());
    assert_eq!(sandbox.json("odds poked.machine.json")["ends"]["y"], 0.0);
    assert_eq!(sandbox.json("odds poked.machine.json --set actor_is_user=true")["ends"]["y"], 1.0);
}

#[test]
fn a_mistyped_event_is_suggested() {
    let sandbox = Sandbox::new();
    sandbox.mien("new tavern --from tavern").exits(0);
    let odds =
        |setting: &str| sandbox.mien(&format!("odds tavern/machines/evening.machine.json --set {setting}")).exits(2);
    odds("punc=0.5").says(r#"Did you mean the event or timer "punch"?"#);
    odds("drinkz=1").says(r#"Did you mean "drinks"?"#);
}
