use std::collections::{BTreeMap, BTreeSet};

use mien_sim::protocol::Stimulus;
use mien_sim::scene::{Scene, Setup};
use mien_testing::{Files, Run, assert_near};
use serde_json::json;

fn without_crowd() -> Files {
    Files::shipped("square").remove("square.scenario/crowds")
}

#[test]
fn strangers_meet_and_part_differently_in_each_run() {
    let mut stories = BTreeSet::new();
    for mut run in Files::shipped("square").runs(4) {
        let talk = run.play(60.0).like(json!({"machine": "small_talk"}));
        for transition in ["avoid", "greet", "talk", "say goodbye"] {
            assert!(talk.column("chosen").contains(&transition), "nobody took {transition}");
        }
        stories.insert(talk.like(json!({"chosen": "greet"})).column("character").join(" "));
    }
    assert_eq!(stories.len(), 4);
}

#[test]
fn two_who_chat_stand_close_and_face_each_other() {
    let (mut run, mut talks, mut face_to_face) = (Files::shipped("square").run(1), 0, 0);
    for _ in 0..1200 {
        for line in run.play(0.1).like(json!({"behaviour": "talk"})).0 {
            let [a, b] = ["character", "target"].map(|role| run.body(line[role].as_str().unwrap()));
            talks += 1;
            face_to_face += usize::from(a.position_m.distance(b.position_m) < 2.5 && a.facing.dot(b.facing) < -0.8);
        }
    }
    assert!(talks >= 15 && face_to_face * 10 >= talks * 8, "{face_to_face} of {talks}");
}

#[test]
fn a_clicked_extravert_comes_over_and_a_shy_disagreeable_one_mostly_walks_off() {
    let share_that_come = |name: &str| {
        let comes = |mut run: Run| {
            run.click(name);
            run.sample(15.0, |run| run.distance(name, "user")).into_iter().any(|distance| distance < 2.0)
        };
        without_crowd().runs(50).map(comes).filter(|&came| came).count() as f64 / 50.0
    };
    assert_eq!(share_that_come("Anna"), 1.0);
    assert!(share_that_come("Paolo") < 0.35);
}

#[test]
fn the_users_answer_decides_what_follows() {
    for (choice, behaviour) in [(0, "give_directions"), (1, "talk"), (2, "wave")] {
        let mut run = without_crowd().set("anna.character/traits/agreeableness", json!(100)).run(1);
        run.click("Anna");
        run.play(7.0);
        assert_eq!(&*run.body("Anna").question.as_ref().unwrap().line, "Can I help you?");
        run.apply(Stimulus::Answer { character: "Anna".into(), choice });
        assert_eq!(run.play(1.0).like(json!({"character": "Anna"})).column("behaviour"), [behaviour]);
    }
}

#[test]
fn nobody_greets_the_same_person_again_before_the_goal_allows() {
    // A small ground and no other restraint, so that the same four keep running into each other.
    let eager = without_crowd()
        .set("square.scenario/size", json!([20, 16]))
        .set("manners.rules/goal/notice a stranger/when", json!("not actor_is_user and not busy and not actor_busy"));
    let gaps_s = |files: &Files| -> Vec<f64> {
        let gaps_of = |mut run: Run| {
            let (greetings, mut last) = (run.play(400.0).like(json!({"behaviour": "greet"})), BTreeMap::new());
            let greetings = greetings.0.iter().filter(|line| line["resumed"].is_null());
            let pairs = greetings.map(|line| (format!("{}{}", line["character"], line["target"]), &line["tick"]));
            let timed = pairs.map(|(pair, tick)| (pair, tick.as_f64().unwrap() / 30.0));
            timed.filter_map(|(pair, now)| Some(now - last.insert(pair, now)?)).collect::<Vec<_>>()
        };
        files.runs(4).flat_map(gaps_of).collect()
    };
    let remembering = gaps_s(&eager);
    assert!(remembering.len() >= 5 && remembering.iter().all(|&gap| gap >= 90.0), "{remembering:?}");
    assert!(gaps_s(&eager.set("meet.goal/repeat", json!("always"))).iter().any(|&gap| gap < 45.0));
}

#[test]
fn the_crowd_follows_the_open_psychometrics_sample() {
    let scene = Scene::new(Files::shipped("square").program(), &Setup { crowd: Some(5000), ..Setup::default() });
    let sample = [(72.54, 16.0), (59.09, 18.4), (50.36, 23.3), (70.94, 17.8), (52.58, 21.4)];
    for (index, (mean, deviation)) in sample.into_iter().enumerate() {
        let crowd = scene.people.iter().map(|(.., person)| person).filter(|person| !person.is_placed);
        let values: Vec<_> = crowd.map(|person| person.personality.values()[index]).collect();
        let drawn_mean = values.iter().sum::<f64>() / 5000.0;
        let variance = values.iter().map(|value| (value - drawn_mean).powi(2)).sum::<f64>() / 5000.0;
        // Keeping values within 0 to 100 takes a little off both.
        assert_near(drawn_mean, mean, 1.2);
        assert_near(variance.sqrt(), deviation, 1.3);
    }
}
