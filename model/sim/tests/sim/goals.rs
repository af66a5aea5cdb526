use mien_sim::protocol::Stimulus;
use mien_testing::{Files, Run, assert_near};
use serde_json::{Value, json};

/// "A" can pursue each of `goals`, by a behaviour of the same name that takes `seconds`.
fn able(conscientiousness: u8, seconds: f64, goals: &[(&str, Value)]) -> Files {
    let files = Files::stage().place("A", [9.0, 9.0], json!({"traits": {"conscientiousness": conscientiousness}}));
    goals.iter().fold(files, |files, (name, goal)| {
        files
            .set(&format!("{name}.goal"), goal.clone())
            .set(&format!("{name}.behaviour"), json!({"steps": [{"type": "wait", "seconds": seconds}]}))
            .set(&format!("all.rules/action/{name}"), json!({"goal": name, "do": name}))
    })
}

/// How often "new" is the first goal chosen once it has come up, at `after_s`.
fn share_of_new(files: Files, after_s: f64) -> f64 {
    let turns = |mut run: Run| {
        run.sample(after_s, |_| ());
        run.play(0.1).count(json!({"behaviour": "new"}))
    };
    files.wanting("new", after_s).runs(400).map(turns).sum::<usize>() as f64 / 400.0
}

#[test]
fn higher_conscientiousness_is_distracted_less() {
    let distracted = |conscientiousness| {
        let files = able(conscientiousness, 99.0, &[("old", json!({})), ("new", json!({}))]);
        share_of_new(files.wanting("old", 0.0), 6.0)
    };
    // The old goal has a quarter of its novelty left: 4.6 against 1.9 * 1.4, and 1.4 against 1.1 * 4.6.
    assert_near(distracted(10), 0.634, 0.07);
    assert_near(distracted(90), 0.217, 0.07);
}

#[test]
fn a_new_goal_is_favoured_over_an_old_one_of_equal_priority() {
    // The old one cannot move until the new one comes, so neither is the current goal.
    let files = able(50, 99.0, &[("old", json!({})), ("new", json!({}))])
        .set("all.rules/action/old/when", json!("has_goal(new)"))
        .wanting("old", 0.0);
    assert_near(share_of_new(files, 9.0), 3.0 / 4.25, 0.07);
}

#[test]
fn goals_are_drawn_in_proportion_to_priority() {
    let files = able(50, 99.0, &[("old", json!({})), ("new", json!({"priority": "openness / 12.5"}))]);
    assert_near(share_of_new(files.wanting("old", 0.0), 0.0), 0.8, 0.06);
}

#[test]
fn an_urgent_goal_wins_without_a_draw_but_waits_for_what_cannot_be_interrupted() {
    let goals = [("old", json!({"priority": 1000})), ("new", json!({"urgent": true}))];
    let files = able(100, 3.0, &goals).wanting("old", 0.0);
    assert_eq!(share_of_new(files.clone(), 1.0), 1.0);
    let trace = files.set("old.behaviour/interruptible", json!(false)).wanting("new", 1.0).traces(1, 4.0);
    assert_eq!(trace.like(json!({"behaviour": "new"})).times_s(), [3.0]);
}

#[test]
fn past_the_cap_the_lowest_priority_goes_and_standing_goals_do_not_count() {
    let held = |conscientiousness| {
        let goals = [("standing", 0), ("two", 2), ("four", 4), ("three", 3), ("one", 1)];
        let files = able(conscientiousness, 99.0, &goals.map(|(name, priority)| (name, json!({"priority": priority}))))
            .set("A.character/standing_goals", json!(["standing"]));
        let mut run = goals[1..].iter().fold(files, |files, (name, _)| files.wanting(name, 0.0)).run(1);
        run.play(1.0);
        run.goals("A")
    };
    assert_eq!(held(100), ["standing", "four", "three"]);
    assert_eq!(held(50), ["standing", "two", "four", "three", "one"]);
}

#[test]
fn a_standing_goal_comes_back_as_its_memory_allows() {
    let times_s = |repeat: Value| {
        let files = able(50, 1.0, &[("g", json!({"repeat": repeat}))]).set("A.character/standing_goals", json!(["g"]));
        files.traces(1, 9.0).like(json!({"behaviour": "g"})).times_s()
    };
    assert_eq!(times_s(json!("once")), [0.0]);
    assert_eq!(times_s(json!(3)), [0.0, 4.0, 8.0]);
    assert_eq!(times_s(json!("always")).len(), 9);
}

#[test]
fn a_goal_is_given_up_once_its_condition_fails() {
    let trace = able(50, 1.0, &[("g", json!({"while": "goal_age < 2.5"}))])
        .set("all.rules/action/g/continues", json!(true))
        .wanting("g", 0.0)
        .traces(1, 5.0);
    assert_eq!(trace.like(json!({"change": "dropped"})).times_s(), [3.0]);
}

#[test]
fn an_action_rule_takes_the_nearest_other_for_whom_it_holds() {
    let trace = able(50, 1.0, &[("g", json!({}))])
        .set("all.rules/action/g", json!({"goal": "g", "do": "g", "for_each": "view", "when": "other.openness > 60"}))
        .place("nearest", [10.0, 9.0], json!({}))
        .place("open", [12.0, 9.0], json!({"traits": {"openness": 70}}))
        .place("far and open", [14.0, 9.0], json!({"traits": {"openness": 70}}))
        .wanting("g", 0.0)
        .traces(1, 0.5);
    assert_eq!(trace.like(json!({"character": "A", "behaviour": "g"})).column("target"), ["open"]);
}

#[test]
fn a_passer_by_does_not_redraw_the_goal_of_someone_with_no_rule_about_it() {
    let mut run = able(0, 99.0, &[("a", json!({})), ("b", json!({}))]).wanting("a", 0.0).wanting("b", 0.0).run(1);
    run.play(1.0);
    for x in [11.0, 30.0].repeat(10) {
        run.apply(Stimulus::MoveUser { to: [x, 9.0] });
        assert_eq!(run.play(0.2).column("kind"), ["input", "noticed"]);
    }
}

#[test]
fn an_urgent_goal_finds_room_whatever_its_priority() {
    let goals = [("a", json!({"priority": 2})), ("b", json!({"priority": 2})), ("fire", json!({"urgent": true}))];
    let mut run = able(100, 99.0, &goals).wanting("a", 0.0).wanting("b", 0.0).wanting("fire", 1.0).run(1);
    assert_eq!(run.play(1.1).count(json!({"behaviour": "fire"})), 1);
}

#[test]
fn a_goal_begins_soon_after_it_can_move_however_long_the_idling() {
    let files = able(50, 1.0, &[("late", json!({"repeat": "once"}))])
        .set("stand.behaviour/steps", json!([{"type": "wait", "seconds": 100}]))
        .set("all.rules/action/late/when", json!("time > 2.1"));
    let times_s = files.wanting("late", 0.0).run(1).play(5.0).like(json!({"behaviour": "late"})).times_s();
    assert!(matches!(times_s[..], [2.1..=2.6]), "{times_s:?}");
}

#[test]
fn a_touch_redraws_the_goal_with_no_rule_on_it() {
    let files = able(0, 99.0, &[("a", json!({})), ("b", json!({}))]).wanting("a", 0.0).wanting("b", 0.0);
    let mut run = files.run(1);
    assert_eq!(run.play(2.0).count(json!({"kind": "act"})), 1);
    let switches = |_| {
        run.click("A");
        run.play(0.1).count(json!({"kind": "act"}))
    };
    assert!((5..35).contains(&(0..40).map(switches).sum::<usize>()));
}

#[test]
fn an_interrupted_pause_goes_on_with_the_time_that_was_left() {
    let slow = json!({"start": "a", "states": {"a": {}, "z": {"end": true}}, "transitions": {"t": {"from": "a", "to": "z", "do": "long"}}});
    let files = able(50, 1.0, &[("alarm", json!({"urgent": true}))])
        .set("long.behaviour", json!({"steps": [{"type": "wait", "seconds": 5}]}))
        .set("slow.machine", slow)
        .set("slow.goal", json!({"machine": "slow"}));
    let trace = files.wanting("slow", 0.0).wanting("alarm", 2.0).run(1).play(9.0);
    assert_eq!(trace.like(json!({"goal": "slow", "change": "achieved"})).times_s(), [6.0]);
}
