use std::sync::Arc;

use mien_debug::runner::{Command, Runner, StepUnit};
use mien_replay::recording::{Recorder, Recording};
use mien_sim::protocol::{Instruction, Stimulus};
use mien_sim::scene::Setup;
use mien_sim::simulation::Input;
use mien_testing::Files;
use serde_json::Value;

use super::{adjust, send, set, values};

fn lunch_hour() -> Runner {
    let setup = Setup { level: Some(2), ceiling: values(&[("people", 20.0)]), walks_route: true, ..Setup::default() };
    Runner::new(Files::shipped("square").program(), setup)
}

fn play(runner: &mut Runner, ticks: usize) -> Vec<Value> {
    let step = |_| {
        runner.handle(Command::Step(StepUnit::Tick));
        runner.simulation().trace().collect::<Vec<_>>()
    };
    (0..ticks).flat_map(step).collect()
}

#[test]
fn a_repeat_is_the_same_and_a_variation_gives_the_same_people_other_luck() {
    let mut runner = lunch_hour();
    let (first, view) = (play(&mut runner, 300), runner.view());
    runner.handle(Command::Restart(view.repeated()));
    assert!(play(&mut runner, 300) == first);

    let mut stories = vec![first];
    for _ in 0..2 {
        runner.handle(Command::Restart(runner.view().varied()));
        let (story, varied) = (play(&mut runner, 300), runner.view());
        assert!(!stories.contains(&story));
        assert!(
            varied.scene.people.iter().zip(view.scene.people.iter()).all(|(a, b)| a.2.personality == b.2.personality)
        );
        assert_eq!((varied.controls.level(), varied.controls.ceiling()), (Some(1), view.controls.ceiling()));
        stories.push(story);
    }
}

#[test]
fn a_recording_replays_every_change_that_a_therapist_can_make() {
    let mut runner = lunch_hour();
    runner.handle(Command::Restart(runner.view().varied()));
    let mut trace = Vec::new();
    for stimulus in [
        set("people", 60.0),
        adjust("Passer-by 1", "guarded", 0.7),
        send("Passer-by 2", Instruction::ComeOver),
        send("Passer-by 3", Instruction::Leave),
        Stimulus::Touch { character: "Passer-by 4".into() },
        Stimulus::SetCeiling { ceiling: values(&[("people", 5.0), ("warmth", 9.0)]) },
        Stimulus::FollowRoute { is_walking: false },
    ] {
        runner.handle(Command::Input(Input::Stimulus(stimulus)));
        trace.extend(play(&mut runner, 90));
    }
    let lived = runner.view();
    let (recorder, end) = Recorder::of_input_log(Vec::new(), &lived.input_log, |_| true).unwrap();
    let recording = Recording::from_bytes(recorder.finish(&end, None, None).unwrap()).unwrap();
    let mut replay = Runner::replaying(Arc::new(recording));
    assert!(play(&mut replay, lived.tick as usize) == trace);
    let replayed = replay.view();
    assert_eq!((&replayed.read_only, replayed.controls.values()), (&None, lived.controls.values()));
    assert!(replayed.notable.iter().eq(lived.notable.iter()));
    assert!(lived.notable.iter().any(|(_, notable)| &*notable.sentence == "The client greeted someone"));
}
