use mien_model::host::{Game, Options, Project};

use super::sandbox::Sandbox;

const UNTIL: &str = "--until taking(small_talk,greet)";

fn square() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.mien("new square --from square").exits(0);
    sandbox
}

#[test]
fn a_recording_replays_to_the_same_trace_after_its_project_is_deleted() {
    let sandbox = square();
    sandbox.write("people.csv", "O,C,E,A,N\n1,2,3,4,5\n5,4,3,2,1\n2,2,5,5,1\n3,3,3,3,3\n4,1,4,1,4\n");
    sandbox
        .mien("run square --seconds 20 --seed 3 --cast people.csv --crowd 9 --trace first.jsonl --record bug.mienrec")
        .exits(0);
    std::fs::remove_dir_all(sandbox.path("square")).unwrap();
    sandbox
        .mien("replay bug.mienrec --trace second.jsonl")
        .exits(0)
        .prints("It ran just as it was recorded.")
        .never_says("warning");
    assert!(
        sandbox.read("first.jsonl").lines().count() > 100
            && sandbox.read("first.jsonl") == sandbox.read("second.jsonl")
    );

    let bytes = std::fs::read(sandbox.path("bug.mienrec")).unwrap();
    sandbox
        .write("cut.mienrec", &bytes[..bytes.len() * 3 / 4])
        .mien("replay cut.mienrec --trace cut.jsonl")
        .exits(0)
        .says("is cut short");
    assert!(
        !sandbox.read("cut.jsonl").is_empty() && sandbox.read("first.jsonl").starts_with(&sandbox.read("cut.jsonl"))
    );
    sandbox.mien("replay react.machine.json").exits(1).says("react.machine.json is not a recording");
    sandbox.mien("replay missing.mienrec").exits(1).says("cannot be read");
}

#[test]
fn a_rare_event_is_hunted_recorded_and_shown_to_be_gone_once_it_is_fixed() {
    let sandbox = square();
    let hunt = format!("run square --seeds 12 --seconds 15 --crowd 8 {UNTIL}");
    let catch = sandbox.json(&format!("{hunt} --keep 2"));
    let (hits, first) = (catch["hits"].as_array().unwrap(), &catch["hits"][0]);
    assert!((3..12).contains(&hits.len()) && catch["count"] == hits.len(), "{catch}");
    assert_eq!(std::fs::read_dir(sandbox.path("hits")).unwrap().count(), 2);
    let alone = sandbox.json(&format!("run square --seconds 15 --crowd 8 --seed {} {UNTIL}", first["seed"]));
    assert_eq!((&alone["hit"]["tick"], &alone["hit"]["character"]), (&first["tick"], &first["character"]));

    let replay = format!("replay {} --project square", first["recording"].as_str().unwrap());
    assert_eq!(sandbox.json(&replay)["same"], true);
    let path = "square/machines/small_talk.machine.json";
    let mut machine: serde_json::Value = serde_json::from_str(&sandbox.read(path)).unwrap();
    machine["transitions"]["greet"]["when"] = "false".into();
    let difference = &sandbox.write(path, machine.to_string()).json(&replay)["first_difference"];
    assert!(
        difference["tick"].as_u64() <= first["tick"].as_u64() && difference["recorded"] != difference["replayed"],
        "{difference}"
    );
    assert_eq!(sandbox.json(&hunt)["count"], 0);
}

#[test]
fn a_hunt_that_cannot_be_made_says_why() {
    let sandbox = square();
    sandbox.mien("run square --seeds 3").exits(2).says("--until");
    sandbox.mien("run square --until at(smalltalk,x)").exits(2).says("at character 4").says("small_talk");
    sandbox.mien(&format!("run square {UNTIL} --character Ana")).exits(2).says("Anna");
    sandbox.mien("run square --record missing/run.mienrec").exits(1).says("Cannot write the recording");
}

#[test]
fn a_hunt_that_keeps_nothing_has_no_column_for_recordings() {
    square()
        .mien("run square --seeds 2 --seconds 1 --until time>0.1 --keep 0")
        .exits(0)
        .prints("Character  Seed  Tick");
}

#[test]
fn a_games_flight_follows_a_renamed_character_file_and_is_refused_without_one() {
    let (sandbox, idle) = (Sandbox::new(), r#""idle": {"rest": {"do": "rest"}}"#);
    std::fs::create_dir(sandbox.path("shop")).unwrap();
    sandbox
        .write("shop/mien.json", r#"{"format": 1}"#)
        .write("shop/rest.behaviour.json", r#"{"format": 1, "steps": [{"type": "wait", "seconds": 0.5}]}"#)
        .write("shop/keeper.character.json", format!(r#"{{"format": 1, {idle}}}"#));
    let mut game = Game::new(&Project::load(sandbox.path("shop")).unwrap(), &Options::seeded(1)).unwrap();
    game.add("Kim", "keeper").and_then(|_| game.advance(1.0)).and_then(|_| game.keep_flight(60.0)).unwrap();
    game.add("Tom", "keeper").and_then(|_| game.advance(3.0)).unwrap();
    game.save_flight(sandbox.path("game.mienrec")).unwrap();

    std::fs::remove_file(sandbox.path("shop/keeper.character.json")).unwrap();
    sandbox.write("shop/grocer.character.json", format!(r#"{{"format": 1, "note": "Edited", {idle}}}"#));
    sandbox.mien("replay game.mienrec --project shop").exits(1).says(r#"It has no character "keeper""#);
    let listed = r#"{"format": 1, "renamed": [{"kind": "character", "from": "keeper", "to": "grocer"}]}"#;
    sandbox.write("shop/mien.json", listed);
    assert!(sandbox.json("replay game.mienrec --project shop")["first_difference"].is_null());
}
