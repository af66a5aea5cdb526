use mien_sim::mind::Minds;
use mien_sim::protocol::{Stimulus, WorldReport};
use mien_sim::scene::Setup;
use mien_sim::simulation::Simulation;
use mien_testing::{Files, Run};
use serde_json::{Value, json};

#[test]
fn the_same_seed_gives_the_same_trace_and_another_does_not() {
    for project in ["square", "battle", "campus"] {
        let files = Files::shipped(project);
        let [first, again, other] = [1, 1, 2].map(|seed| files.run(seed).play(30.0));
        assert!(first == again && first != other, "in {project}");
    }
}

#[test]
fn the_order_of_characters_in_the_file_does_not_matter() {
    let files = Files::shipped("battle");
    let mut reversed = files.clone();
    for key in ["characters", "crowds"] {
        let members = files.get("field.scenario")[key].as_object().unwrap().clone();
        reversed = reversed.set(&format!("field.scenario/{key}"), members.into_iter().rev().collect::<Value>());
    }
    assert_ne!(files.get("field.scenario").to_string(), reversed.get("field.scenario").to_string());
    assert!(files.run(1).play(60.0) == reversed.run(1).play(60.0));
}

#[test]
fn the_trace_is_the_same_on_one_thread_and_on_two() {
    let program = Files::shipped("square").program();
    let [one, two] = [1, 2].map(|threads| {
        // Large enough for the work to be shared out.
        let mut run = Run(Simulation::new(program.clone(), Setup { crowd: Some(1200), ..Setup::default() }));
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| run.play(15.0))
    });
    assert!(one.count(json!({"behaviour": "talk"})) > 0);
    assert!(one == two);
}

#[test]
fn minds_replay_from_the_worlds_reports_alone() {
    let mut run = Files::shipped("square").run(1);
    let (mut minds, mut noticed_click) = (Minds::new(run.0.scene().clone()), false);
    for tick in 0..1200 {
        match tick {
            60 => run.click("Anna"),
            90 => run.apply(Stimulus::SetTrait { character: "Paolo".into(), name: "openness".into(), value: 99.0 }),
            120 => {
                run.apply(Stimulus::SetFact { character: Some("Lucia".into()), name: "last_met".into(), value: 1e3 })
            }
            330 => run.apply(Stimulus::Answer { character: "Anna".into(), choice: 0 }),
            600 => run.apply(Stimulus::MoveUser { to: [30.0, 12.0] }),
            _ => {}
        }
        let live = run.0.step().to_vec();
        let report: WorldReport = serde_json::from_str(&serde_json::to_string(run.0.report()).unwrap()).unwrap();
        let mut replayed = Vec::new();
        minds.step(&report, &mut replayed);
        assert_eq!(replayed, live, "at tick {tick}");
        noticed_click |=
            replayed.iter().any(|record| record.to_json(tick, run.0.scene()).unwrap_or_default()["event"] == "touched");
    }
    assert!(noticed_click);
}

#[test]
fn reloading_the_same_files_changes_nothing() {
    for project in ["square", "battle", "campus"] {
        let files = Files::shipped(project);
        let (mut left_alone, mut reloaded) = (files.run(1), files.run(1));
        for _ in 0..12 {
            let mut trace = reloaded.play(7.0);
            trace.0.retain(|line| line["input"] != "reload");
            assert!(trace == left_alone.play(7.0), "in {project}, by tick {}", reloaded.0.tick());
            reloaded.reload(files.program());
        }
    }
}
