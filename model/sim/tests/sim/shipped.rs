//! What holds for every example project.

use mien_base::time::ticks;
use mien_program::compile::compile;
use mien_testing::{Files, load_shipped};
use serde_json::{Value, json};

const PROJECTS: [&str; 4] = ["starter", "square", "battle", "campus"];

#[test]
fn each_compiles_without_a_warning() {
    for name in PROJECTS {
        let messages: Vec<_> = compile(&load_shipped(name)).diagnostics.iter().map(ToString::to_string).collect();
        assert_eq!(messages, [""; 0], "in {name}");
    }
}

#[test]
fn everyone_in_the_square_draws_among_several_options_every_15_seconds() {
    let is_open = |line: &&Value| {
        line["options"].as_array().unwrap().iter().filter(|option| option["chance"].as_f64() > Some(0.0)).count() > 1
    };
    for mut run in Files::shipped("square").runs(3) {
        let decisions = run.play(150.0).like(json!({"kind": "decision"}));
        for name in run.0.scene().people.names().filter(|&name| name != "user") {
            let draws = decisions.like(json!({"character": name})).0.iter().filter(is_open).count();
            assert!(draws >= 10, "{name} drew only {draws} times");
        }
    }
}

#[test]
fn nobody_is_ever_frozen() {
    for project in PROJECTS {
        for mut run in Files::shipped(project).runs(2) {
            let appearance = run.sample(150.0, |run| {
                let bodies = run.0.world().bodies().iter();
                bodies.map(|body| (body.position_m, body.facing, body.speech.clone())).collect::<Vec<_>>()
            });
            for (index, name) in run.0.scene().people.names().enumerate().filter(|&(_, name)| name != "user") {
                let stillest = appearance.chunk_by(|a, b| a[index] == b[index]).map(<[_]>::len).max().unwrap();
                assert!(stillest < ticks(30.0) as usize, "{name} of {project} was still for {stillest} ticks");
            }
        }
    }
}

#[test]
fn none_dies_down_into_idling() {
    for (project, lively) in [
        ("square", ["greet", "talk", "wave"]),
        ("battle", ["strike", "make_offer", "recover"]),
        ("campus", ["plead", "thank", "send_away"]),
    ] {
        let mut run = Files::shipped(project).run(1);
        run.sample(420.0, |_| ());
        let late = run.play(120.0);
        for behaviour in lively {
            assert!(late.count(json!({"behaviour": behaviour})) >= 3, "{project} has run out of {behaviour}");
        }
        let (failed, acts) = (late.count(json!({"event": "failed"})), late.count(json!({"kind": "act"})));
        assert!(failed * 50 < acts, "{failed} of {acts} behaviours failed in {project}");
    }
}
