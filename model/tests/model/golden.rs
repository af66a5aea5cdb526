//! Golden runs: a hash of the trace, and one of the final state, for each example scenario and a few seeds.
//!
//! A change that is not meant to alter behaviour must leave `golden.txt` as it is. After one that is, write it again:
//!
//!     MIEN_BLESS=1 cargo test --workspace --test model golden

use std::path::Path;

use mien_base::ids::{Id, Name, PersonId};
use mien_base::random::hash;
use mien_sim::protocol::Stimulus;
use mien_sim::scene::Setup;
use mien_sim::simulation::Simulation;
use mien_testing::{Files, Run, example_folders};
use serde_json::json;

use crate::host::support::{TICK_S, Town};

const SEEDS: [u64; 3] = [1, 2, 3];

#[test]
fn golden_runs_are_unchanged() {
    let mut lines = Vec::new();
    for folder in example_folders() {
        let example = folder.file_name().expect("a name").to_string_lossy().into_owned();
        let files = Files::shipped(&example);
        for scenario in files.program().scenarios.names() {
            lines.extend(SEEDS.map(|seed| line(&example, scenario, seed, built_in_run(&files, scenario, seed))));
        }
        lines.extend(SEEDS.map(|seed| line(&example, "(game)", seed, hosted_run(&files, seed))));
    }
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/model/golden.txt");
    if std::env::var_os("MIEN_BLESS").is_some() {
        std::fs::write(&path, lines.join("\n") + "\n").expect("a folder that can be written");
    }
    let golden = std::fs::read_to_string(path).expect("the golden hashes");
    let changed: Vec<_> = lines.iter().zip(golden.lines()).filter(|(now, was)| now != was).collect();
    assert!(changed.is_empty(), "each run as it is now, and as it was: {changed:#?}");
    assert_eq!(lines.len(), golden.lines().count());
}

fn line(example: &str, scenario: &str, seed: u64, [trace, state]: [String; 2]) -> String {
    assert!(trace.len() > 100, "{example} {scenario}: next to nothing happened");
    format!("{example} {scenario} seed {seed}: trace {:016x} state {:016x}", hash(&[&trace]), hash(&[&state]))
}

/// A minute, in which the user walks, greets someone and speaks, and the files are reloaded.
fn built_in_run(files: &Files, scenario: &str, seed: u64) -> [String; 2] {
    let setup = Setup { scenario: Some(scenario.into()), seed: Some(seed), walks_route: true, ..Setup::default() };
    let mut run = Run(Simulation::new(files.program(), setup));
    let scene = run.0.scene().clone();
    let someone = scene.people.ids().find(|&person| person != scene.user && run.0.world().has(person));
    let someone: Name = scene.people.name(someone.expect("a character")).clone();
    let mut trace = run.play(20.0).0;
    run.apply(Stimulus::WalkUser { to: run.position(&someone).into(), turn: 30.0 });
    run.click(&someone);
    trace.extend(run.play(10.0).0);
    run.apply(Stimulus::Answer { character: someone, choice: 0 });
    run.say("Hello :)");
    trace.extend(run.play(10.0).0);
    run.reload(files.program());
    trace.extend(run.play(20.0).0);
    [json!(trace).to_string(), final_state(&run.0)]
}

/// It goes by the keys of the stored formats, so that renaming a type or a field does not change it.
fn final_state(simulation: &Simulation) -> String {
    let person = |person: PersonId| {
        let body = &simulation.world().bodies()[person.index()];
        json!([
            body.position_m,
            body.facing,
            body.is_seated,
            body.presence,
            simulation.minds().saved(person, simulation.report())
        ])
    };
    json!(simulation.scene().people.ids().map(person).collect::<Vec<_>>()).to_string()
}

/// Half a minute in a game that adds, removes and meddles with people.
fn hosted_run(files: &Files, seed: u64) -> [String; 2] {
    let ((mut town, mut game), mut trace) = (Town::new(files, seed, 8), Vec::new());
    for _ in 0..900 {
        town.meddle(&mut game);
        trace.extend(town.frame(&mut game, TICK_S));
    }
    let saved = game.save();
    let saved: serde_json::Value = serde_json::from_reader(flate2::read::GzDecoder::new(&*saved)).expect("JSON");
    [trace.join("\n"), saved["run"].to_string()]
}
