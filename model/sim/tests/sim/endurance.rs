//! Nobody in an example waits for ever on someone who waits on them.

use mien_base::time::{TICKS_PER_SECOND, ticks};
use mien_program::compile::compile_watch;
use mien_sim::scene::Setup;
use mien_sim::simulation::Simulation;
use mien_testing::{Files, example_folders};
use serde_json::{Value, json};

/// People stand in a ring, and in one tick each sends `event` to the next.
fn in_a_ring(files: Files, scenario: &str, character: &str, event: &str, names: &[&str]) -> Files {
    let person = |(index, name): (usize, &&str)| {
        (name.to_string(), json!({"character": character, "at": [6.0 + index as f64, 7.0 + (index % 2) as f64]}))
    };
    let sent = |(actor, target): (&&str, &&str)| {
        (actor.to_string(), json!({"event": event, "actor": actor, "target": target}))
    };
    files
        .remove(&format!("{scenario}.scenario/crowds"))
        .set(&format!("{scenario}.scenario/characters"), names.iter().enumerate().map(person).collect::<Value>())
        .set(&format!("{scenario}.scenario/events"), names.iter().zip(names.iter().cycle().skip(1)).map(sent).collect())
}

#[test]
fn those_who_hail_or_address_each_other_at_once_soon_move_on() {
    for (project, character, event, goal) in
        [("square", "citizen", "hailed", "hear_out"), ("cafe", "guest", "addressed", "answer")]
    {
        for names in [&["A", "B"][..], &["A", "B", "C"]] {
            for mut run in in_a_ring(Files::shipped(project), project, character, event, names).runs(5) {
                let changes = run.play(20.0).like(json!({"goal": goal}));
                for name in names {
                    let own = changes.like(json!({"character": name}));
                    let own = own.column("change");
                    let has_ended = own.contains(&"achieved") || own.contains(&"dropped");
                    assert!(own.first() == Some(&"activated") && has_ended, "{name} in {project}: {own:?}");
                }
            }
        }
    }
}

#[test]
#[ignore = "takes minutes"]
fn every_example_runs_an_hour_and_nobody_is_held_by_one_goal() {
    for folder in example_folders() {
        let project = folder.file_name().unwrap().to_str().unwrap();
        let program = Files::shipped(project).program();
        let is_held = compile_watch(&program, "goal_age > 900").unwrap();
        for scenario in program.scenarios.names() {
            // People in these two wait on each other, and a bad meeting is rare.
            let seeds = if matches!(scenario, "square" | "cafe") { 10 } else { 1 };
            for seed in 1..=seeds {
                let setup = Setup { scenario: Some(scenario.into()), seed: Some(seed), ..Setup::default() };
                let mut simulation = Simulation::new(program.clone(), setup);
                while simulation.tick() < ticks(3600.0) {
                    (0..10 * TICKS_PER_SECOND).for_each(|_| _ = simulation.step());
                    let held = simulation.watch(&is_held, None).into_iter().find(|&(_, value)| value != 0.0);
                    let held = held.map(|(person, _)| simulation.scene().people.name(person));
                    assert_eq!(held, None, "in {scenario} with seed {seed}, by tick {}", simulation.tick());
                }
            }
        }
    }
}
