//! What the shipped attitude controller does to gaze and posture.

use mien_testing::{Files, Run, assert_near, share_of, spells_s};
use serde_json::{Value, json};

fn pair(a: Value, b: Value) -> Files {
    Files::stage().talking(&[("A", a), ("B", b)])
}

fn feeling(amount: f64) -> Value {
    json!({"friendliness": amount, "liking_of_other": amount})
}

#[test]
fn a_neutral_speaker_looks_35_percent_of_the_time_and_the_listener_75() {
    let with_controller = pair(json!({}), json!({}));
    for files in [with_controller.clone().remove("mien/controller"), with_controller] {
        for mut run in files.runs(3) {
            let ticks =
                run.sample(600.0, |run| (run.bearing("A").is_talking, run.looks_at("A", "B"), run.looks_at("B", "A")));
            let while_a = |talks: bool| ticks.iter().filter(move |tick| tick.0 == talks);
            assert_near(share_of(ticks.iter().map(|tick| tick.0)), 0.5, 0.1);
            assert_near(share_of(while_a(true).map(|tick| tick.1)), 0.35, 0.03);
            assert_near(share_of(while_a(true).map(|tick| tick.2)), 0.75, 0.03);
            assert_near(share_of(while_a(false).map(|tick| tick.2)), 0.35, 0.03);
            assert_near(share_of(while_a(false).map(|tick| tick.1)), 0.75, 0.03);

            let mutual = spells_s(&ticks.iter().map(|tick| tick.1 && tick.2).collect::<Vec<_>>());
            let longest = mutual.iter().copied().fold(0.0, f64::max);
            assert!(mutual.len() > 100 && longest < 2.0, "{} mutual looks, of up to {longest} s", mutual.len());
            assert_near(mutual.iter().sum::<f64>() / mutual.len() as f64, 0.8, 0.4);
        }
    }
}

#[test]
fn full_closeness_always_looks_and_full_distance_never_does() {
    for (amount, expected) in [(1.0, 1.0), (-1.0, 0.0)] {
        for partner in [json!({}), feeling(amount)] {
            let mut run = pair(feeling(amount), partner).run(1);
            run.play(1.0);
            assert_eq!(share_of(run.sample(600.0, |run| run.looks_at("A", "B"))), expected);
        }
    }
}

#[test]
fn two_who_reciprocate_grow_closer_and_one_who_compensates_backs_off() {
    let answering =
        |own: f64, answer: f64| json!({"friendliness": own, "answer_to_close": answer, "answer_to_distant": 0});
    let settled = |a: Value, b: Value| {
        let mut run = pair(a, b).run(1);
        run.play(8.0);
        (run.node("A", "affiliation"), run.node("B", "affiliation"), run.distance("A", "B"), run.position("B").x)
    };
    let (indifferent, _, usual_m, _) = settled(answering(0.4, 0.0), answering(0.4, 0.0));
    let (a, b, distance_m, _) = settled(answering(0.4, 0.5), answering(0.4, 0.5));
    assert_near(indifferent, 0.2, 1e-9);
    assert_near(a, 0.4, 1e-9);
    assert_eq!(a, b);
    assert!(distance_m < usual_m - 0.3, "{distance_m} against {usual_m}");

    let (_, b, _, x) = settled(answering(1.0, 0.0), answering(0.0, -0.8));
    assert_near(b, -0.4, 1e-9);
    assert!(x < 19.25 - 0.15, "B has not stepped back from 19.25, but is at {x}");
}

#[test]
fn it_does_not_matter_who_is_updated_first() {
    let (warm, wary) = (json!({"friendliness": 0.8, "answer_to_distant": -0.6}), json!({"answer_to_close": -0.7}));
    // People are updated in the order of their names.
    let course = |files: Files, warm: &str, wary: &str| {
        files.run(1).sample(3.0, |run| (run.node(warm, "affiliation"), run.node(wary, "affiliation")))
    };
    let first = course(pair(warm.clone(), wary.clone()), "A", "B");
    assert_eq!(first, course(pair(wary, warm), "B", "A"));
    assert!(first[0] != first[10] && first[10].1 < -0.1, "{:?}", &first[..11]);
}

#[test]
fn an_insult_shows_in_posture_and_gaze_until_it_settles() {
    let files = pair(json!({}), json!({}))
        .set("all.rules/feeling", Files::shipped("cafe").get("feelings.rules")["feeling"].clone())
        .remove("all.rules/feeling/hear the music start")
        .remove("all.rules/feeling/hear the music stop")
        .set("stage.scenario/events/jibe", json!({"event": "insult", "after": 60, "actor": "B", "target": "A"}));
    let mut run = files.run(2);
    let minute = |run: &mut Run, seconds: f64| {
        let samples =
            run.sample(seconds, |run| (run.node("A", "gaze") / run.node("A", "gaze_base"), run.looks_at("A", "B")));
        (samples.last().unwrap().0, share_of(samples.iter().map(|sample| sample.1)))
    };
    let (_, before) = minute(&mut run, 60.0);
    let (share_of_usual, after) = minute(&mut run, 15.0);
    assert!(run.attitude("A", "liking", "B").unwrap() < -5.0);
    let shown: f64 = ["arms_crossed", "lean_back", "turn_away"]
        .map(|part| run.node("A", &format!("distant_posture.{part}")))
        .iter()
        .sum();
    assert!(shown > 0.45 && run.node("A", "frown") > 0.3 && share_of_usual < 0.55, "{shown} {share_of_usual}");
    assert!(after < before - 0.2, "looked {before} of the time before, and {after} after");

    run.play(400.0);
    assert_eq!(run.attitude("A", "liking", "B"), None);
    assert_near(minute(&mut run, 120.0).1, before, 0.08);
    assert!(run.node("A", "distant") < 0.05);
}

#[test]
fn in_a_group_a_friend_is_looked_at_more_than_a_rival() {
    let files = Files::stage()
        .talking(&[("A", json!({})), ("B", json!({})), ("C", json!({}))])
        .set("friend.profile", json!({"kind": "person", "values": {"liking_of_other": 0.8}}))
        .set("rival.profile", json!({"kind": "person", "values": {"liking_of_other": -0.8}}));
    for (friend, rival) in [("B", "C"), ("C", "B")] {
        let mut run = files.clone().set("A.character/people", json!({friend: "friend", rival: "rival"})).run(3);
        run.play(1.0);
        let ticks = run.sample(300.0, |run| {
            let follows_speaker = !run.bearing(rival).is_talking || run.node("A", "distant") > 0.0;
            (run.looks_at("A", friend), run.looks_at("A", rival), follows_speaker)
        });
        let (at_friend, at_rival) =
            (share_of(ticks.iter().map(|tick| tick.0)), share_of(ticks.iter().map(|tick| tick.1)));
        assert!(at_friend > 2.0 * at_rival && at_rival > 0.05, "{at_friend} against {at_rival}");
        assert!(share_of(ticks.iter().map(|tick| tick.2)) > 0.98);
    }
}

#[test]
fn postures_vary_while_their_sum_stays_equal_to_the_attitude() {
    let parts = |run: &Run| {
        ["head_cock", "lean_forward", "turn_towards"].map(|part| run.node("A", &format!("close_posture.{part}")))
    };
    let samples = pair(feeling(0.6), json!({})).run(1).sample(180.0, |run| (run.node("A", "close"), parts(run)));
    for (close, parts) in &samples {
        assert!(*close >= 0.5 && parts.iter().all(|&part| part >= 0.0));
        assert_near(parts.iter().sum(), *close, 1e-12);
    }
    for part in 0..3 {
        let shares = || samples.iter().map(|(close, parts)| parts[part] / close);
        assert!(shares().any(|share| share > 0.7) && shares().any(|share| share < 0.1));
        assert!(shares().zip(shares().skip(1)).all(|(a, b)| (a - b).abs() < 0.06), "a posture jumps");
    }
}

#[test]
fn standing_close_lowers_gaze_and_a_stare_raises_distance() {
    let mut near = pair(json!({}), json!({})).set("stage.scenario/characters/B/at", json!([20.15, 15])).run(1);
    near.play(2.0);
    assert_near(near.node("A", "usual_gaze") - near.node("A", "gaze"), 0.2, 1e-9);

    let mut stared_at = pair(json!({}), json!({"eye_contact": 1, "answer_to_distant": 0})).run(1);
    stared_at.play(4.0);
    assert_eq!(stared_at.node("A", "distant"), 0.0);
    stared_at.play(8.0);
    assert_near(stared_at.node("A", "distant"), 0.25, 1e-9);
}

#[test]
fn a_change_to_a_posture_does_not_reshuffle_decisions() {
    let decisions = |files: Files| files.run(5).play(60.0).like(json!({"kind": "decision"}));
    let changed = Files::shipped("cafe").set("attitude.controller/nodes/close_posture/every", json!([0.5, 1]));
    assert_eq!(decisions(changed), decisions(Files::shipped("cafe")));
}

#[test]
fn a_reload_keeps_the_conversation_the_looks_and_the_postures() {
    let files = pair(feeling(0.6), json!({}));
    let read = |run: &Run| {
        (
            run.node("A", "close_posture.head_cock"),
            run.node("A", "step"),
            run.looks_at("B", "A"),
            run.bearing("A").is_talking,
        )
    };
    let (mut straight, mut reloaded) = (files.run(1), files.run(1));
    assert_eq!(straight.play(10.0), reloaded.play(10.0));
    reloaded
        .reload(files.set("attitude.controller/nodes/unused", json!({"type": "positive", "of": "close"})).program());
    assert_eq!(straight.sample(20.0, read), reloaded.sample(20.0, read));
}
