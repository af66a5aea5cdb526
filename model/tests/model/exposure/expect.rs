use mien_analysis::expect::OutcomeGroup;
use mien_base::ids::OutcomeId;
use mien_sim::scene::Setup;
use mien_testing::{Files, Run, assert_near};
use serde_json::json;

use super::{Forecasting, adjust, set, values, yard};

const SNUB: OutcomeId = OutcomeId(1);
const GLARE: OutcomeId = OutcomeId(2);

/// A and B each decide once, and snub as often as they are antagonistic: 60% and 30% of the time.
fn deciding() -> Files {
    let transitions = json!({
        "smile": {"from": "met", "to": "kind", "weights": {"agreeableness": 1}},
        "snub": {"from": "met", "to": "rude", "do": "glare", "weights": {"antagonism": 1}},
    });
    let outcomes = json!({
        "smile": {"among": "meetings", "machine": "meet", "reach": "kind", "seconds": 2},
        "snub": {"among": "meetings", "machine": "meet", "reach": "rude", "seconds": 2, "control": "warmth"},
        "glare": {"does": "glare", "seconds": 2, "control": "warmth"},
    });
    let states = json!({"met": {}, "kind": {"end": true}, "rude": {"end": true}});
    yard()
        .set("meet.machine", json!({"start": "met", "states": states, "transitions": transitions}))
        .set("meet.goal", json!({"machine": "meet", "repeat": "once"}))
        .set("glare.behaviour", json!({}))
        .set("plain.character/standing_goals", json!(["meet"]))
        .set("stage.scenario/outcomes", outcomes)
}

fn counts(group: &OutcomeGroup) -> Vec<u8> {
    group.figures.iter().map(|figure| figure.in_ten).collect()
}

#[test]
fn exact_odds_are_the_mean_over_those_who_are_there_as_they_now_are() {
    let mut run = deciding().run(1);
    for (stimulus, snubs) in [
        (set("warmth", 5.0), (0.6 + 0.3) / 2.0),
        (set("warmth", 0.0), (0.8 + 0.5) / 2.0),
        (adjust("B", "agreeableness", 40.0), (0.8 + 0.1) / 2.0),
        (set("people", 2.0), (0.8 + 0.1 + 0.7 + 0.7) / 4.0),
    ] {
        run.apply(stimulus);
        let [group] = &run.outlook().exact()[..] else { panic!("not one exact group") };
        assert_near(group.figures[1].share, snubs, 1e-12);
        assert!(group.is_whole && group.runs.is_none() && counts(group).iter().sum::<u8>() == 10, "{group:?}");
    }
}

#[test]
fn what_cannot_be_solved_is_sampled_and_says_so() {
    let moody = deciding().set("meet.machine/transitions/smile/when", json!("joy > -5"));
    let outlook = Run::with(&moody, Setup { level: Some(2), ..Setup::default() }).outlook();
    assert_eq!(outlook.exact(), []);
    let groups = outlook.sampled(&|_| true).unwrap();
    assert_eq!(
        (groups[0].heading(), groups[1].basis()),
        ("Of 10 meetings, about".into(), "From 40 trial runs of the scene".into())
    );
    for share in [groups[0].figures[1].share, groups[1].figures[0].share] {
        assert_near(share, (0.8 + 0.5 + 8.0 * 0.7) / 10.0, 0.06);
    }
    assert_eq!(outlook.sampled(&|done| done < 0.5), None);
}

#[test]
fn a_profile_that_comes_and_goes_rules_exact_odds_out() {
    let angry = json!({"kind": "temporary", "values": {"agreeableness": 0}});
    assert!(deciding().run(1).outlook().is_exact(SNUB));
    assert!(!deciding().set("angry.profile", angry).run(1).outlook().is_exact(SNUB));
}

#[test]
fn a_profile_that_a_step_or_a_rule_loads_rules_exact_odds_out() {
    let files = deciding().set("cross.profile", json!({"kind": "role", "values": {"agreeableness": 0}}));
    let load = json!([{"type": "load", "profile": "cross"}]);
    assert!(files.run(1).outlook().is_exact(SNUB));
    assert!(!files.clone().set("glare.behaviour/steps", load.clone()).run(1).outlook().is_exact(SNUB));
    assert!(!files.set("all.rules/feeling/snap", json!({"then": load})).run(1).outlook().is_exact(SNUB));
}

#[test]
fn asking_for_a_count_finds_the_value_that_gives_it() {
    let mut run = deciding().run(1);
    run.apply(set("people", 8.0));
    // The share of snubs is 0.69 at a warmth of 0, and falls by 0.04 a step.
    let exact = run.outlook().suggest_control(SNUB, 4, &|_| true).unwrap();
    assert!(exact.is_met && &*exact.control == "warmth");
    assert_near(exact.value, 7.25, 0.051);
    let sampled = run.outlook().suggest_control(GLARE, 4, &|_| true).unwrap();
    assert!(sampled.is_met);
    assert_near(sampled.value, 7.25, 1.5);
    run.apply(set("warmth", exact.value));
    assert_eq!(counts(&run.outlook().exact()[0]), [6, 4]);
}

#[test]
fn a_count_that_is_out_of_reach_gives_the_nearest_under_the_ceiling() {
    let run = Run::with(&deciding(), Setup { ceiling: values(&[("warmth", 4.0)]), ..Setup::default() });
    for outcome in [SNUB, GLARE] {
        let aim = run.outlook().suggest_control(outcome, 9, &|_| true).unwrap();
        assert_eq!((aim.value, aim.is_met), (4.0, false));
    }
    assert_eq!(run.outlook().suggest_control(OutcomeId(0), 5, &|_| true), None, "it is tied to no control");
}
