use mien_analysis::scenes::causes;
use mien_program::compile::compile_scene_targets;
use mien_program::files::format::Kind;
use mien_testing::{Files, assert_near};
use serde_json::json;

use super::{course, falls, with_targets};

#[test]
fn causes_have_the_slopes_of_the_closed_form() {
    let fall = json!({"from": "stage 0", "to": "down", "weights": {"carelessness": 0.04}});
    let files = course(0.02).files(1).set("course.machine/transitions/fall 0", fall);
    let (program, _) = with_targets(files, json!([falls(0.04)]));
    let (targets, _) = compile_scene_targets(&program, program.source.find(Kind::Targets, "t").unwrap());
    let found = causes(&program, &targets[0], 400, &|_| true).unwrap();
    let effect = |name: &str| found.ranked.iter().find(|cause| cause.factor.name() == name).map(|cause| cause.effect);
    let slope = (course(0.02002).figures()[0] - course(0.02).figures()[0]) / 0.001;
    assert_near(effect("course: fall 0").unwrap(), slope * 1.1_f64.ln(), 0.0005);
    assert_near(effect("course: on 0").unwrap(), -slope * 1.1_f64.ln(), 0.001);
    // Five points of 50 take a tenth off the weight.
    assert_near(effect("conscientiousness").unwrap(), -slope * 0.1, 0.0005);
    assert_eq!(effect("course: rest 0"), None);
    assert_eq!(found.ranked.len(), 3);
}

#[test]
fn a_choice_with_no_weights_yet_is_a_cause() {
    let states = json!({"a": {}, "x": {"end": true}, "y": {"end": true}});
    let ways = json!({"steal": {"from": "a", "to": "x"}, "pay": {"from": "a", "to": "y"}});
    let files = Files::stage().place("A", [3.0, 3.0], json!({})).pursuing(states, ways);
    let (program, _) = with_targets(files, json!([{"seconds": 1, "happens": "at(m, x)", "chance": 0.2}]));
    let (targets, _) = compile_scene_targets(&program, program.source.find(Kind::Targets, "t").unwrap());
    let found = causes(&program, &targets[0], 150, &|_| true).unwrap();
    let steal = found.ranked.iter().find(|cause| cause.factor.name() == "m: steal").unwrap();
    assert_near(steal.effect, 0.25 * 1.1_f64.ln(), 0.003);
}
