//! A recording holds only the people of a cast whom its run used, and replays exactly all the same.

use std::io::Read;
use std::sync::Arc;

use mien_program::defs::{Cast, Renames};
use mien_replay::recording::{Recorder, Recording};
use mien_sim::scene::Setup;
use mien_sim::simulation::{Input, Simulation};
use mien_testing::Files;
use serde_json::{Value, json};

/// The cast `class` has Pupil0 to Pupil29, and `spare` is in no crowd.
fn school(crowds: Value) -> Files {
    let pupil =
        |index: u32| (format!("Pupil{index}"), json!({"introversion": 3.3 * f64::from(index), "note": "Secret"}));
    Files::stage()
        .set("stand.behaviour/steps", json!([{"type": "wander", "distance": 4}]))
        .set("plain.character/pace", json!("0.5 + extraversion / 100"))
        .set("class.cast", json!({"people": Value::from_iter((0..30).map(pupil)), "ward": "Secret"}))
        .set("spare.cast", json!({"people": {"Secret": {"openness": 1}}}))
        .set("stage.scenario/crowds", crowds)
}

/// Records two seconds of each version of the files, checks the replay, and gives how many pupils the file names.
#[track_caller]
fn pupils_recorded(versions: &[Files], setup: Setup) -> usize {
    let mut simulation = Simulation::new(versions[0].program(), setup);
    let mut recorder = Recorder::new(Vec::new(), &simulation).expect("room in memory");
    for (index, files) in versions.iter().enumerate() {
        if index > 0 {
            let reload = Input::Reload { program: files.program(), renames: Renames::default() };
            recorder.input(simulation.apply(&reload), &reload).expect("room in memory");
        }
        for _ in 0..60 {
            simulation.step();
            recorder.tick(&simulation).expect("room in memory");
        }
    }
    let (bytes, mut text) = (recorder.finish(&simulation, None, None).expect("room in memory"), String::new());
    flate2::read::GzDecoder::new(&bytes[..]).read_to_string(&mut text).expect("a whole file");
    assert!(!text.contains("Secret"));

    let recording = Recording::from_bytes(bytes).expect("a recording");
    let mut replay = (*recording.input_log.start).clone();
    while replay.tick() < recording.input_log.end {
        recording.input_log.inputs_at(replay.tick()).for_each(|input| _ = replay.apply(&input));
        replay.step();
        assert!(recording.mismatch(&replay).is_none(), "at tick {}", replay.tick());
    }
    let people = |run: &Simulation| {
        let people = run.scene().people.iter();
        people.map(|(_, name, person)| (name.clone(), person.personality.clone())).collect::<Vec<_>>()
    };
    assert_eq!((people(&replay), replay.scene().size_m), (people(&simulation), simulation.scene().size_m));
    (0..30).rfind(|index| text.contains(&format!("Pupil{index}"))).map_or(0, |last| last + 1)
}

fn crowd(count: Option<usize>) -> Value {
    json!({"types": {"plain": 1}, "cast": "class", "count": count})
}

#[test]
fn a_projects_cast_is_cut_to_the_largest_crowd_that_draws_on_it() {
    let used = |crowds, setup| pupils_recorded(&[school(crowds)], setup);
    assert_eq!(used(json!({"a": crowd(Some(4)), "b": crowd(Some(7))}), Setup::default()), 7);
    assert_eq!(used(json!({"a": crowd(Some(45))}), Setup::default()), 30);
    assert_eq!(used(json!({"a": crowd(None)}), Setup::default()), 30);
    assert_eq!(used(json!({}), Setup::default()), 0);
    // With no count, the first crowd has 30 shares to the other's 10.
    let others = json!({"types": {"plain": 1}, "count": 10});
    assert_eq!(used(json!({"a": crowd(None), "b": others}), Setup { crowd: Some(8), ..Setup::default() }), 6);
}

#[test]
fn a_table_is_cut_to_the_crowd_and_leaves_the_projects_cast_unused() {
    let names: Vec<_> =
        (0..30).map(|index| if index < 3 { format!("Guest{index}") } else { "Secret".into() }).collect();
    let cast = Cast::of_big_five(names.iter().map(|name| (&**name, [10.0, 20.0, 30.0, 40.0, 50.0])));
    let setup = Setup { cast: Some(Arc::new(cast)), crowd: Some(3), ..Setup::default() };
    assert_eq!(pupils_recorded(&[school(json!({"a": crowd(None)}))], setup), 0);
}

#[test]
fn a_reload_brings_in_only_those_whom_it_adds() {
    let versions = [2, 9, 5].map(|count| school(json!({"a": crowd(Some(count))})));
    assert_eq!(pupils_recorded(&versions, Setup::default()), 9);
}
