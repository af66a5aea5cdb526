//! Warnings that take more than a look at one transition.

use mien_program::compile::compile;
use mien_testing::Files;
use serde_json::json;

use super::support::compiled;

/// Without those about states that the drawing leaves out.
fn warnings(machine: &str) -> Vec<String> {
    let causes = compiled(&[machine]).diagnostics.into_iter().map(|problem| problem.cause);
    causes.filter(|cause| !cause.contains("cannot be reached")).collect()
}

#[test]
fn a_condition_that_contradicts_itself_never_holds() {
    let with = |when: &str| warnings(&format!("a>y\na>z \"when\": \"{when}\""));
    for never in
        ["extraversion > 60 and introversion > 60", "target_sees_me and not target_sees_me", "count < 1 and count > 1"]
    {
        assert_eq!(with(never), ["Nobody takes \"1\": its condition can never hold"], "{never}");
    }
    for rare in ["extraversion >= 60 and introversion >= 40", "count * count == 2.25", "count / price > 1e30"] {
        assert!(with(rare).is_empty(), "{rare}");
    }
}

#[test]
fn a_transition_with_no_weight_is_a_fallback_only_where_the_others_can_fail() {
    let with = |others: &str| warnings(&format!("a>z\n{others}")).concat();
    assert!(with("a>y \"base\": 1, \"when\": \"joy > 0\"").is_empty());
    assert!(with("a>y \"weights\": {\"price\": 1}").is_empty());
    assert!(with("a>y \"weights\": {\"openness\": 1}").starts_with("Hardly anyone takes \"0\""));
    assert!(with("a>y \"weights\": {\"openness\": 1, \"conventionality\": 1}").starts_with("Nobody takes \"0\""));
    let either = "a>y \"base\": 1, \"when\": \"joy > 0\"\na>y \"base\": 1, \"when\": \"joy <= 0\"";
    assert!(with(either).starts_with("Nobody takes \"0\""));
}

#[test]
fn a_trait_that_was_needed_on_the_way_bars_its_opposite_but_a_mood_does_not() {
    let with = |name: &str| warnings(&format!("a>b \"when\": \"{name} > 7\"\nb>y\nb>z \"when\": \"{name} < 3\""));
    assert_eq!(with("openness"), ["Nobody takes \"2\": nobody who gets to \"b\" has the openness that it needs"]);
    assert!(with("joy").is_empty());
}

#[test]
fn a_loop_is_reported_once_and_a_way_out_that_nobody_takes_is_none() {
    assert_eq!(warnings("a>b\nb>c\nc>d\nd>b"), ["The state \"b\" is in a loop with no way out, with \"c\", \"d\""]);
    assert_eq!(warnings("a>a \"base\": 1\na>y")[0], "The state \"a\" is in a loop with no way out");
}

#[test]
fn a_trait_that_a_profile_masks_can_change_on_the_way() {
    let transitions = json!({"drink": {"from": "a", "to": "b", "when": "extraversion < 30", "do": "drink"},
        "sing": {"from": "b", "to": "y", "when": "extraversion > 70"}, "leave": {"from": "b", "to": "y"}});
    let is_warned = |masked: &str| {
        let files = Files::stage()
            .set("m.machine", json!({"start": "a", "states": {"a": {}, "b": {}, "y": {"end": true}}}))
            .set("m.machine/transitions", transitions.clone())
            .set("drink.behaviour", json!({"steps": [{"type": "load", "profile": "tipsy"}]}))
            .set("tipsy.profile", json!({"kind": "role", "values": {masked: 95}}));
        compile(&files.program().source).diagnostics.iter().any(|it| it.cause.starts_with("Nobody takes \"sing\""))
    };
    assert_eq!(["extraversion", "openness"].map(is_warned), [false, true]);
}
