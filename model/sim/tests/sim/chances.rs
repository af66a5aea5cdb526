use std::collections::BTreeMap;

use mien_program::defs::personality::BIG_FIVE;
use mien_testing::{Files, Trace, assert_near};
use serde_json::{Value, json};

fn options(line: &Value) -> impl Iterator<Item = (&str, f64)> {
    let options = line["options"].as_array().expect("a decision").iter();
    options.filter_map(|option| option["name"].as_str().zip(option["chance"].as_f64()))
}

#[test]
fn sampled_frequencies_agree_with_the_chances_in_the_trace() {
    // For each option: how often it was taken beyond its chances, and the variance of that.
    let mut tallies = BTreeMap::<String, (f64, f64)>::new();
    for line in Files::shipped("square").traces(6, 200.0).like(json!({"kind": "decision"})).0 {
        for (name, chance) in options(&line) {
            let (excess, variance) = tallies.entry(format!("{} {name}", line["machine"])).or_default();
            *excess += f64::from(line["chosen"] == name) - chance;
            *variance += chance * (1.0 - chance);
        }
    }
    assert!(tallies.values().filter(|(_, variance)| *variance > 20.0).count() >= 12);
    for (option, (excess, variance)) in tallies {
        assert!(excess.abs() <= 4.0 * variance.sqrt(), "{option} is off by {excess}, with variance {variance}");
    }
}

#[test]
fn chances_are_sound_at_all_32_trait_extremes() {
    for (project, scenario, character) in [("square", "square", "citizen"), ("campus", "campus", "novice")] {
        let mut files = Files::shipped(project).remove(&format!("{scenario}.scenario/crowds"));
        for corner in 0..32 {
            let traits: Value = (0..).zip(BIG_FIVE).map(|(bit, (name, _))| (name, 100 * (corner >> bit & 1))).collect();
            files = files
                .set(&format!("x{corner}.character"), json!({"like": character, "traits": traits}))
                .set(&format!("{scenario}.scenario/characters/x{corner}"), json!({"character": format!("x{corner}")}));
        }
        let decisions = files.run(1).play(90.0).like(json!({"kind": "decision"}));
        assert!((0..32).all(|corner| decisions.count(json!({"character": format!("x{corner}")})) > 0));
        for line in &decisions.0 {
            assert!(options(line).all(|(_, chance)| (0.0..=1.0).contains(&chance)), "{line}");
            assert!(options(line).any(|(name, chance)| line["chosen"] == name && chance > 0.0), "{line}");
            assert_near(options(line).map(|(_, chance)| chance).sum(), 1.0, 1e-12);
        }
    }
}

/// The decisions of someone who, over and over, takes one of two transitions and comes back.
fn choices(extraversion: u8, mut left: Value, mut right: Value) -> Trace {
    for transition in [&mut left, &mut right] {
        (transition["from"], transition["to"], transition["do"]) = (json!("fork"), json!("away"), json!("stand"));
    }
    let transitions = json!({"left": left, "right": right, "back": {"from": "away", "to": "fork"}});
    Files::stage()
        .place("A", [5.0, 5.0], json!({"traits": {"extraversion": extraversion}, "standing_goals": ["choose"]}))
        .set("choose.goal", json!({"machine": "fork"}))
        .set("fork.machine", json!({"start": "fork", "states": {"fork": {}, "away": {}}, "transitions": transitions}))
        .traces(10, 100.0)
        .like(json!({"state": "fork"}))
}

#[test]
fn a_sequence_can_be_deterministic() {
    let trace = choices(80, json!({"when": "time < 2.5"}), json!({"when": "time >= 2.5"}));
    for run in trace.column("chosen").chunks(100) {
        assert_eq!(run, [&["left"; 3][..], &["right"; 97]].concat());
    }
    assert_eq!(trace.0.len(), 1000);
}

#[test]
fn a_sequence_can_be_driven_by_personality() {
    for extraversion in [20, 80] {
        let weights = |pole: &str| json!({"weights": {pole: 1}});
        let trace = choices(extraversion, weights("extraversion"), weights("introversion"));
        assert_near(trace.share(json!({"chosen": "left"})), f64::from(extraversion) / 100.0, 0.04);
    }
}

#[test]
fn a_sequence_can_be_purely_random() {
    let [shy, outgoing] = [0, 100].map(|extraversion| choices(extraversion, json!({"base": 1}), json!({"base": 3})));
    assert_near(shy.share(json!({"chosen": "left"})), 0.25, 0.04);
    assert_eq!(shy.column("chosen"), outgoing.column("chosen"));
    assert_near(choices(50, json!({}), json!({})).share(json!({"chosen": "left"})), 0.5, 0.05);
}
