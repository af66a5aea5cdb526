use std::cell::RefCell;

use mien_analysis::suite::{SuiteTuner, SuiteTuning};
use mien_program::files::format::Kind;
use mien_testing::{Files, ObstacleCourse, assert_near};
use serde_json::json;

use super::{course, falls, tune, with_targets};

fn true_chance(tuning: &SuiteTuning) -> f64 {
    course(1.0).read(tuning.program.source.find(Kind::Machine, "course").expect("the machine").text()).figures()[0]
}

fn places(tuning: &SuiteTuning) -> Vec<String> {
    tuning.changes.iter().map(|change| change.place()).collect()
}

#[test]
fn what_always_happens_is_made_rare_by_its_own_weight() {
    for chance in [0.1, 0.005] {
        let tuning = tune(course(3.0).files(1), json!([falls(chance)]));
        assert_near(true_chance(&tuning), chance, chance / 5.0);
        assert_eq!((tuning.meets_all(), places(&tuning)), (true, vec!["fall 0: base".to_owned()]));
    }
}

#[test]
fn what_nearly_always_happens_by_several_ways_is_made_a_little_rarer() {
    for seed in [18, 107, 122, 190] {
        let answer = ObstacleCourse::random(seed + 600);
        let [happens, _, rests] = answer.targets();
        let targets = if seed % 2 == 0 { json!([happens]) } else { json!([happens, rests]) };
        let tuning = tune(answer.detuned(seed).files(seed << 16), targets);
        let tuned = answer.read(tuning.program.source.find(Kind::Machine, "course").unwrap().text());
        assert_near(tuned.figures()[0], answer.figures()[0], tuning.after[0].within);
    }
}

#[test]
fn a_tuning_says_how_near_it_has_come() {
    let (program, suite) = with_targets(course(3.0).files(1), json!([falls(0.1)]));
    let tuner =
        SuiteTuner { program: &program, suite: &suite, only: None, may_add: false, options: Default::default() };
    let told = RefCell::new(Vec::new());
    tuner.tune_with_interim(&|figures| told.borrow_mut().push(figures[0].value), &|_| true);
    let told = told.into_inner();
    assert_near(told[0], 0.94, 0.1);
    assert_near(told[told.len() - 1], 0.1, 0.03);
}

#[test]
fn what_is_never_seen_is_made_common() {
    let tuning = tune(course(1e-7).files(1), json!([falls(0.4)]));
    assert_near(true_chance(&tuning), 0.4, 0.08);
    assert!(tuning.meets_all() && !tuning.before[0].passed);
}

#[test]
fn a_scene_that_meets_its_targets_is_left_alone() {
    assert_eq!(tune(course(0.054).files(1), json!([falls(0.1)])).changes, []);
}

#[test]
fn a_locked_weight_stays_and_its_rivals_move() {
    let files = course(0.5).files(1).set("course.machine/transitions/fall 0/locked", json!(true));
    let tuning = tune(files, json!([falls(0.1)]));
    assert_near(true_chance(&tuning), 0.1, 0.02);
    assert!(
        places(&tuning).contains(&"on 0: base".to_owned()) && !places(&tuning).contains(&"fall 0: base".to_owned())
    );
}

#[test]
fn never_is_tuned_until_no_run_shows_it() {
    let tuning = tune(course(0.2).files(1), json!([{"seconds": 2, "never": "at(course, down)"}]));
    assert!(tuning.meets_all() && true_chance(&tuning) < 0.001, "{}", true_chance(&tuning));
}

#[test]
fn targets_that_cannot_be_met_are_reported_as_missed() {
    let tuning = tune(course(0.5).files(1), json!([{"seconds": 1, "happens": "time > 5", "chance": 0.5}]));
    assert_eq!((tuning.meets_all(), tuning.changes.len()), (false, 0));
    assert!(!tune(course(0.5).files(1), json!([falls(0.1), falls(0.8)])).meets_all());
}

#[test]
fn a_machines_own_targets_are_met_together_with_the_scenes() {
    let files = course(1.0)
        .files(1)
        .set("t.targets/machine", json!("course"))
        .set("course.machine/transitions/fall 0/weights", json!({"carelessness": 1}))
        .set("plain.character/traits", json!({"conscientiousness": 100}));
    let tuning = tune(files, json!([falls(0.1), {"traits": {"conscientiousness": 0}, "reach": "down", "chance": 0.6}]));
    assert!(tuning.meets_all(), "{:?}", tuning.changes);
    assert_near(true_chance(&tuning), 0.1, 0.02);
    assert_near(tuning.after[1].observed.unwrap(), 0.6, 0.01);
}

#[test]
fn a_marked_number_moves_within_its_range_and_a_count_stays_whole() {
    let wait = json!({"type": "wait", "seconds": 0.3, "tunable": {"seconds": [0.2, 2]}});
    let working = |value: bool| json!({"type": "set", "fact": "working", "value": value});
    let files = Files::stage()
        .set("mien/facts/working", json!({"scope": "character"}))
        .set("stand.behaviour/steps", json!([working(true), wait, working(false), {"type": "wait", "seconds": 9}]))
        .set("stage.scenario/crowds/c", json!({"count": 1, "types": {"plain": 1}, "tunable": {"count": [1, 8]}}));
    let lasts = |about: f64| json!({"seconds": 3, "lasts": "working", "about": about, "within": 0.1});
    let tuning =
        tune(files.clone(), json!([lasts(1.2), {"seconds": 1, "count": "working", "about": 5, "within": 0.5}]));
    let after: Vec<f64> = tuning.changes.iter().map(|change| change.after).collect();
    assert!(tuning.meets_all() && after[0] == 5.0, "{after:?}");
    assert_near(after[1], 1.2, 0.1);
    let beyond = tune(files, json!([lasts(2.8)]));
    assert_eq!((beyond.meets_all(), beyond.changes[0].after), (false, 2.0));
}

#[test]
fn idle_weights_move_in_the_file_that_gives_them() {
    let files = Files::stage()
        .set("plain.character/idle", json!({"stand": {"do": "stand", "base": 1}, "yawn": {"do": "yawn", "base": 1}}))
        .set("yawn.behaviour/steps", json!([{"type": "wait", "seconds": 1}]))
        .place("A", [3.0, 3.0], json!({}));
    let tuning = tune(files, json!([{"seconds": 4, "mean": "doing(yawn)", "about": 0.2}]));
    assert!(tuning.meets_all() && tuning.changes.iter().all(|change| change.file.ends_with("plain.character.json")));
    assert_eq!(tuning.changes.len(), 1);
}

#[test]
fn a_marked_number_stops_where_it_would_clash_with_another() {
    let stream =
        json!({"types": {"plain": 1}, "every": 0.4, "up_to": 0.5, "at": [9, 9], "tunable": {"every": [0.2, 9]}});
    let files = Files::stage().set("stage.scenario/arrivals/in", stream);
    let tuning = tune(files, json!([{"seconds": 2, "count": "openness > 0", "about": 1}]));
    assert!(!tuning.meets_all() && tuning.changes.iter().all(|change| change.after <= 0.5), "{:?}", tuning.changes);
}

#[test]
fn a_choice_with_no_weights_yet_gets_them_only_if_it_must_move() {
    let way = |from: &str, to: &str| json!({"from": from, "to": to});
    let states = json!({"a": {}, "b": {}, "x": {"end": true}, "y": {"end": true}, "z": {"end": true}});
    let ways = json!({"steal": way("a", "x"), "pay": way("a", "b"), "left": way("b", "y"), "right": way("b", "z")});
    let files = Files::stage().place("A", [3.0, 3.0], json!({})).pursuing(states, ways);
    let tuning = tune(files, json!([{"seconds": 1, "happens": "at(m, x)", "chance": 0.2}]));
    assert_eq!((tuning.meets_all(), places(&tuning)), (true, vec!["steal: base".to_owned(), "pay: base".to_owned()]));
    assert_near(tuning.changes[0].after / tuning.changes[1].after, 0.25, 0.06);
}

/// Ten people, who each steal or pay at once with even chances, and then idle in one of two ways.
fn market(goals: &[&str]) -> Files {
    let steps = json!([{"type": "add", "fact": "thefts", "value": 1}]);
    let states = json!({"a": {}, "x": {"end": true}, "y": {"end": true}});
    let ways = json!({"steal": {"from": "a", "to": "x", "do": steps}, "pay": {"from": "a", "to": "y"}});
    let files = Files::stage()
        .set("mien/facts/thefts", json!({}))
        .set("stage.scenario/crowds/c", json!({"count": 10, "types": {"plain": 1}}))
        .set("m.machine", json!({"start": "a", "states": states, "transitions": ways}))
        .set("plain.character/idle", json!({"one": {"do": "stand", "base": 1}, "two": {"do": "stand", "base": 1}}))
        .set("plain.character/standing_goals", json!(goals));
    goals
        .iter()
        .fold(files, |files, goal| files.set(&format!("{goal}.goal"), json!({"machine": "m", "repeat": "once"})))
}

#[test]
fn an_even_choice_that_someone_in_a_crowd_always_takes_is_made_rare() {
    let then_flees = market(&["shop"])
        .set("m.machine/states/x", json!({}))
        .set("m.machine/transitions/flee", json!({"from": "x", "to": "y"}))
        .set("m.machine/transitions/hide", json!({"from": "x", "to": "y"}));
    for (files, draws) in [(market(&["shop"]), 10), (market(&["bread", "fish", "wine"]), 30), (then_flees, 10)] {
        let tuning = tune(files, json!([{"seconds": 1, "happens": "thefts > 0", "chance": 0.1}]));
        assert_eq!(places(&tuning), ["steal: base", "pay: base"]);
        let [steal, pay] = [0, 1].map(|index| tuning.changes[index].after);
        assert_near(1.0 - (pay / (steal + pay)).powi(draws), 0.1, 0.02);
    }
}
