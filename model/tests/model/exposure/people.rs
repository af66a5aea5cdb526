//! Arriving, leaving, changes to one person, and the client's route.

use glam::DVec2;
use mien_sim::protocol::{Instruction, Stimulus};
use mien_sim::scene::Setup;
use mien_testing::{Run, assert_near, share_of};
use serde_json::json;

use super::{adjust, send, set, yard};

const HIDDEN_DOOR: DVec2 = DVec2::new(30.0, 15.0);

/// Plays on, and checks that nobody leaps, or comes or goes anywhere but at the hidden door.
#[track_caller]
fn watch_the_door(run: &mut Run, seconds: f64) {
    let spots = |run: &Run| -> Vec<_> {
        run.0.world().bodies().iter().map(|body| (!body.is_absent()).then_some(body.position_m)).collect()
    };
    let all = [vec![spots(run)], run.sample(seconds, spots)].concat();
    for step in all.windows(2).flat_map(|pair| pair[0].iter().zip(&pair[1])) {
        match step {
            (Some(from), Some(to)) => assert!(from.distance(*to) < 0.1, "a leap from {from} to {to}"),
            (Some(spot), None) | (None, Some(spot)) => assert!(spot.distance(HIDDEN_DOOR) < 1.1, "at {spot}"),
            (None, None) => {}
        }
    }
}

#[test]
fn people_arrive_and_leave_on_foot_by_a_door_that_the_client_cannot_see() {
    let mut run = yard().run(1);
    for people in [8, 3, 0] {
        run.apply(set("people", people as f64));
        watch_the_door(&mut run, 30.0);
        assert_eq!(run.crowd(), people);
        assert!((1..=people).all(|guest| run.position(&format!("guest {guest}")).x < 26.0), "some stayed at the door");
    }
}

#[test]
fn those_who_are_leaving_turn_round_when_they_are_wanted_again() {
    let mut run = Run::with(&yard(), Setup { level: Some(2), ..Setup::default() });
    run.apply(set("people", 0.0));
    watch_the_door(&mut run, 2.0);
    run.apply(set("people", 8.0));
    assert!(run.sample(20.0, Run::crowd).iter().all(|&crowd| crowd == 8));
}

#[test]
fn nobody_senses_or_touches_someone_who_is_not_there() {
    let mut run = yard().run(1);
    run.click("guest 1");
    assert!(!json!(run.play(3.0).0.split_off(1)).to_string().contains("guest"));
}

#[test]
fn a_seated_crowd_starts_in_places_that_do_not_depend_on_its_size() {
    let places: Vec<_> = (0..8).map(|place| json!([f64::from(place) - 3.5, 0])).collect();
    let files = yard()
        .set("stage.scenario/objects/pew", json!({"at": [20, 15], "size": [8, 0.5], "places": places}))
        .set("stage.scenario/crowds/guest/sit_on", json!("pew"));
    let [few, all] = [3.0, 8.0].map(|people| {
        let run = Run::with(&files, Setup { controls: super::values(&[("people", people)]), ..Setup::default() });
        let guests = (1..=8).map(|guest| run.body(&format!("guest {guest}")));
        guests.filter(|body| body.is_seated).map(|body| body.position_m.x).collect::<Vec<_>>()
    });
    assert_eq!(few, all[..3]);
    assert_eq!((all.len(), all.iter().sum::<f64>()), (8, 8.0 * 20.0));
}

#[test]
fn one_person_is_changed_on_top_of_the_controls_and_nobody_else_is() {
    let mut run = yard().run(1);
    run.apply(set("warmth", 10.0));
    run.apply(adjust("A", "agreeableness", -50.0));
    run.apply(adjust("A", "agreeableness", -5.0));
    run.apply(adjust("A", "surly", 0.5));
    assert_eq!(["A", "B"].map(|name| run.agreeableness(name)), [40.0 + 20.0 - 5.0 - 15.0, 90.0]);
    assert_eq!(["A", "B"].map(|name| run.node(name, "friendliness")), [0.0, 0.5]);
}

#[test]
fn someone_comes_over_looks_leaves_and_comes_back_when_asked() {
    let mut run = yard().run(1);
    run.apply(send("A", Instruction::Look));
    run.play(1.0);
    assert!(share_of(run.sample(5.0, |run| run.looks_at("A", "user"))) > 0.75);
    assert_eq!((run.distance("A", "user"), run.looks_at("B", "user")), (6.0, false));

    run.apply(send("A", Instruction::ComeOver));
    run.play(6.0);
    assert_near(run.distance("A", "user"), 1.6, 0.1);

    run.apply(send("A", Instruction::Leave));
    watch_the_door(&mut run, 30.0);
    assert!(run.body("A").is_absent());
    assert_eq!(run.controls().objection(&send("A", Instruction::Look)).unwrap(), "A is leaving, or has left.");

    run.apply(send("A", Instruction::ComeBack));
    watch_the_door(&mut run, 20.0);
    assert!(run.position("A").distance(DVec2::new(14.0, 15.0)) < 0.6);
}

#[test]
fn the_route_waits_for_an_answer_and_gives_way_to_the_clients_own_steps() {
    let ask = json!({"type": "ask", "line": "Well?", "choices": {"Yes": 1}, "fact": "noise", "seconds": 60});
    let files = yard()
        .performing(json!([{"type": "wait", "seconds": 2}, ask]))
        .set("stage.scenario/route", json!({"north": {"at": [8, 10], "wait": 1}, "west": {"at": [4, 10]}}));
    let mut run = Run::with(&files, Setup { walks_route: true, ..Setup::default() });
    run.play(3.0);
    let asked_at = run.position("user");
    run.play(10.0);
    assert!(asked_at.y < 14.0 && run.position("user") == asked_at);

    run.apply(Stimulus::Answer { character: "A".into(), choice: 0 });
    run.apply(Stimulus::WalkUser { to: asked_at.into(), turn: 0.0 });
    run.play(3.0);
    assert_eq!(run.position("user"), asked_at);

    run.apply(Stimulus::FollowRoute { is_walking: true });
    run.play(12.0);
    assert!(run.position("user").distance(DVec2::new(4.0, 10.0)) < 0.6 && !run.0.world().is_on_route());
}
