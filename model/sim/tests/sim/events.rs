//! Whom an event reaches.

use mien_testing::Files;
use serde_json::{Value, json};

/// Everyone faces east. Only "Sees" has "A" in view, "Walled" would but for a wall, and "Far" is out of earshot.
fn witnesses(declaration: Value, mut emit: Value) -> Vec<String> {
    (emit["type"], emit["event"]) = (json!("emit"), json!("sign"));
    let files = Files::stage()
        .place("A", [20.0, 15.0], json!({}))
        .place("Sees", [16.0, 15.0], json!({}))
        .place("Behind", [24.0, 15.0], json!({}))
        .place("Walled", [16.0, 20.0], json!({}))
        .place("Far", [38.0, 15.0], json!({}))
        .set("stage.scenario/user", json!({"at": [1, 1], "turn": 180}))
        .set("stage.scenario/walls/screen", json!({"at": [17, 18], "size": [6, 0.2]}))
        .set("stage.scenario/objects/gong", json!({"at": [36, 15]}))
        .set("mien/senses", json!({"hearing": {"reach": 10, "through_walls": true}, "view": {"reach": 15}}))
        .set("mien/events/sign", declaration);
    let target = emit["target"].as_str().unwrap_or_default().to_owned();
    let pick = json!({"type": "pick", "among": "everyone", "when": "member(other, meant)", "until": target.is_empty()});
    emit["target"] = if target.is_empty() { Value::Null } else { json!("target") };
    let files = files.set("mien/groups/meant", json!({})).performing(json!([pick, emit]));
    let files =
        if target.is_empty() { files } else { files.set(&format!("{target}.character/groups"), json!(["meant"])) };
    files.traces(1, 0.5).like(json!({"event": "sign"})).column("character").into_iter().map(str::to_owned).collect()
}

#[test]
fn by_default_it_reaches_its_target_and_all_who_sense_its_actor() {
    assert_eq!(witnesses(json!({}), json!({"target": "Far"})), ["Behind", "Far", "Sees", "Walled"]);
}

#[test]
fn a_shout_is_heard_through_a_wall_and_a_wink_only_seen() {
    assert_eq!(witnesses(json!({"sense": "hearing"}), json!({"target": "Far"})), ["Behind", "Sees", "Walled"]);
    assert_eq!(witnesses(json!({"sense": "view"}), json!({"target": "Behind"})), ["Sees"]);
}

#[test]
fn a_private_one_reaches_only_its_target() {
    assert_eq!(witnesses(json!({"private": true}), json!({"target": "Walled"})), ["Walled"]);
}

#[test]
fn one_at_a_spot_reaches_those_whose_senses_cover_it() {
    assert_eq!(witnesses(json!({"sense": "hearing"}), json!({"at": "gong"})), ["Far"]);
    assert_eq!(witnesses(json!({"sense": "view"}), json!({"at": "gong"})), ["Behind"]);
    assert_eq!(witnesses(json!({}), json!({"at": "gong"})), ["Behind", "Far"]);
}

#[test]
fn a_reaction_can_walk_to_where_it_happened() {
    let look = json!({"from": "a", "to": "z", "on": "noise", "do": [{"type": "go_to", "target": "event_spot"}]});
    let files = crate::reacting::machine(json!({"look": look}));
    let mut run = files.set("stage.scenario/events/bang", json!({"event": "noise", "after": 1, "at": [18, 12]})).run(1);
    assert_eq!(run.play(12.0).count(json!({"kind": "noticed", "at": [18.0, 12.0], "actor": null})), 1);
    assert!(run.position("A").distance([18.0, 12.0].into()) <= 0.5);
}
