use mien_program::defs::profile::StackChange;
use mien_program::defs::{Namespace, Renames};
use mien_sim::protocol::Stimulus;
use mien_sim::scene::Setup;
use mien_sim::simulation::Input;
use mien_testing::{Run, assert_near};
use serde_json::json;

use super::{set, values, yard};

#[test]
fn a_control_acts_at_once_and_keeps_differences() {
    let mut run = yard().run(1);
    run.play(1.0);
    for (warmth, expected) in [(10.0, [60.0, 90.0]), (0.0, [20.0, 50.0]), (5.0, [40.0, 70.0])] {
        run.apply(set("warmth", warmth));
        assert_eq!(["A", "B"].map(|name| run.agreeableness(name)), expected);
        assert_near(run.node("A", "friendliness"), (warmth - 5.0) / 10.0, 1e-12);
        assert_eq!(run.agreeableness("user"), 50.0);
    }
}

#[test]
fn no_required_value_defeats_a_control() {
    let required = |value: f64| json!({"value": value, "priority": "required"});
    let polite = json!({"kind": "role", "values": {"agreeableness": required(80.0), "friendliness": required(0.9)}});
    let mut run = yard().set("polite.profile", polite).run(1);
    run.apply(set("warmth", 0.0));
    run.change_stack("A", "polite", StackChange::Load);
    run.play(1.0);
    assert_eq!(run.agreeableness("A"), 60.0);
    assert_near(run.node("A", "friendliness"), 0.4, 1e-12);
}

#[test]
fn a_control_for_some_leaves_the_others() {
    let mut run = yard().set("stage.scenario/controls/warmth/who", json!("B")).run(1);
    run.apply(set("warmth", 0.0));
    assert_eq!(["A", "B"].map(|name| run.agreeableness(name)), [40.0, 50.0]);
}

#[test]
fn no_rule_or_input_moves_a_fact_that_a_control_holds() {
    let hush = json!({"then": [{"type": "set", "fact": "noise", "value": 0}]});
    let mut run = yard().set("all.rules/feeling/hush", hush).run(1);
    run.apply(set("attention", 7.0));
    run.apply(Stimulus::SetFact { character: None, name: "noise".into(), value: 3.0 });
    assert_eq!(run.sample(0.1, |run| run.fact("A", "noise")), [70.0; 3]);
}

#[test]
fn a_level_is_where_a_run_starts_and_nothing_moves_on_by_itself() {
    let mut run = Run::with(&yard(), Setup { level: Some(2), ..Setup::default() });
    assert_eq!((run.crowd(), run.agreeableness("A")), (8, 20.0));
    run.play(20.0);
    assert_eq!(run.controls().level(), Some(1));
    run.apply(set("warmth", 1.0));
    assert_eq!(run.controls().level(), None);
}

#[test]
fn values_that_make_no_sense_change_nothing_or_stop_at_an_end() {
    let mut run = yard().run(1);
    for (name, value) in [("warmth", f64::NAN), ("wormth", 1.0), ("people", 2.6), ("attention", 1e300)] {
        run.apply(set(name, value));
    }
    assert_eq!(run.controls().values(), values(&[("warmth", 5.0), ("people", 3.0), ("attention", 10.0)]));
}

#[test]
fn a_value_and_its_ceiling_follow_the_rename_of_their_control() {
    let files = yard().remove("stage.scenario/levels");
    let mut run = Run::with(&files, Setup { ceiling: values(&[("warmth", 3.0)]), ..Setup::default() });
    run.apply(set("warmth", 8.0));
    let warmth = files.get("stage.scenario")["controls"]["warmth"].clone();
    let program = files.remove("stage.scenario/controls/warmth").set("stage.scenario/controls/heat", warmth).program();
    run.0.apply(&Input::Reload {
        program,
        renames: Renames::of(Namespace::Control("stage".into()).of("warmth"), "heat"),
    });
    assert_eq!(run.controls().values()["heat"], 8.0);
    run.apply(set("heat", 0.0));
    assert_eq!(run.controls().values()["heat"], 3.0);
}
