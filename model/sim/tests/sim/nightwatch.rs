use mien_testing::Files;
use serde_json::json;

#[test]
fn guards_patrol_hear_chase_call_for_help_search_and_give_up() {
    let trace = Files::shipped("nightwatch").traces(2, 600.0);
    for chosen in [
        "west round",
        "east round",
        "south round",
        "hear a noise",
        "see the thief",
        "call for help",
        "answer the alarm",
        "lose sight",
        "comb the spot",
        "give up",
        "grab",
        "arrest",
        "throw a stone",
        "slip out",
    ] {
        assert!(trace.count(json!({"chosen": chosen})) >= 2, "hardly anyone takes {chosen}");
    }
    assert!(trace.count(json!({"event": "failed"})) * 20 < trace.count(json!({"kind": "act"})));
}
