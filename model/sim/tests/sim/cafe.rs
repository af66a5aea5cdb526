//! What the cafe's README says happens.

use glam::DVec2;
use mien_testing::{Files, share_of};
use serde_json::json;

#[test]
fn friends_are_close_and_the_boss_is_dominant_from_the_start() {
    let mut run = Files::shipped("cafe").run(3);
    run.play(5.0);
    assert_eq!(run.stack("Sam"), ["sam", "friend"]);
    for (name, attitude) in [("Sam", "close"), ("Nora", "close"), ("Ivo", "dominant"), ("Theo", "submissive")] {
        assert!(run.node(name, attitude) > 0.8, "{name}: {}", run.node(name, attitude));
    }
    assert!(run.distance("Sam", "Nora") > 1.0, "their hands need room");
    for name in ["Nora", "Theo"] {
        assert_eq!(run.goals(name), ["answer"]);
    }
}

#[test]
fn when_sam_is_guarded_nora_cools_too() {
    let mut run = Files::shipped("cafe").set("sam.profile/adjectives/guarded", json!(1)).run(3);
    run.play(5.0);
    let [sam, nora] = ["Sam", "Nora"].map(|name| run.node(name, "affiliation"));
    assert!(sam < -0.15 && nora < 0.4, "{sam} and {nora}");
}

#[test]
fn the_waiter_is_polite_on_the_floor_and_not_in_the_kitchen() {
    for mut run in Files::shipped("cafe").remove("cafe.scenario/situations/party").runs(3) {
        let ticks = run.sample(400.0, |run| {
            let talks = run.bearing("Remy").conversation.is_some();
            talks.then(|| (run.position("Remy") - DVec2::new(10.0, 4.0), run.node("Remy", "affiliation")))
        });
        let talk = || ticks.iter().flatten();
        // He knows that he has left the kitchen within 0.2 s, which is about 0.3 m.
        let on_floor: Vec<_> =
            talk().filter(|(at, _)| at.y > 0.4).map(|(_, affiliation)| *affiliation >= 0.3).collect();
        let in_kitchen: Vec<_> =
            talk().filter(|(at, _)| at.x > 0.2 && at.y < -0.2).map(|(_, affiliation)| *affiliation < -0.3).collect();
        assert!(on_floor.len() > 600 && in_kitchen.len() > 600, "{} and {} ticks", on_floor.len(), in_kitchen.len());
        assert_eq!(share_of(on_floor), 1.0);
        assert!(share_of(in_kitchen) > 0.8);
    }
}

#[test]
fn the_party_changes_everyone_and_then_lets_them_go() {
    let mut run = Files::shipped("cafe").run(3);
    let people = run.0.scene().people.len();
    let trace = run.play(160.0);
    for (change, at_s) in [("load", 90.0), ("unload", 150.0)] {
        let times = trace.like(json!({"kind": "profile", "profile": "party", "change": change})).times_s();
        assert!(times.len() == people && times.iter().all(|time| (time - at_s).abs() < 0.1), "{times:?}");
    }
    assert!(trace.count(json!({"kind": "act", "behaviour": "dance"})) >= 4);
}

#[test]
fn rivals_meet_and_groups_form_and_few_steps_fail() {
    let mut run = Files::shipped("cafe").run(3);
    let trace = run.play(600.0);
    assert!(trace.count(json!({"kind": "profile", "profile": "rival", "character": "Sam", "change": "load"})) > 0);
    assert!(trace.count(json!({"kind": "act", "behaviour": "needle"})) > 0);
    assert!(trace.count(json!({"event": "failed"})) * 20 < trace.count(json!({"kind": "act"})));
    assert!(share_of(run.sample(300.0, |run| run.0.minds().company(run.person("Sam")).count() > 2)) > 0.05);
}
