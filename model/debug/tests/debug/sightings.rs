use mien_debug::runner::{Command, Runner};
use mien_testing::Files;
use serde_json::json;

use super::support::{debugging, play};

/// Each who is listed, with the verdict of `view`.
fn views(runner: &Runner) -> Vec<String> {
    let view = runner.view();
    let line = |it: &mien_debug::runner::SightedPerson| {
        format!("{}: {}", view.scene.people.name(it.person), it.verdicts[0].words)
    };
    view.sightings.people.iter().map(line).collect()
}

#[test]
fn the_user_the_nearest_and_anyone_asked_about_have_a_reason_with_its_numbers() {
    let places = [("A", 10.0, 10.0), ("B", 12.0, 10.0), ("C", 7.0, 10.0), ("D", 14.0, 13.0), ("E", 18.02, 10.0)];
    let places = places.into_iter().chain([("F", 22.0, 10.0), ("G", 35.0, 10.0)]);
    let files = places.fold(Files::stage(), |files, (name, east, south)| files.place(name, [east, south], json!({})));
    let files = files
        .set("mien/senses/view", json!({"reach": 8, "angle": 120}))
        .set("stage.scenario/walls/screen", json!({"at": [13, 12.2], "size": [1, 1]}));
    let mut runner = debugging(&files);
    assert!(views(&runner).is_empty());
    play(&mut runner, 10);
    let expected = [
        "user: too far: 14.1 m, with a reach of 8 m",
        "B: perceived",
        "C: outside the cone: 180° from straight ahead, with a limit of 60°",
        "D: behind a wall",
        "E: too far: 8.02 m, with a reach of 8 m",
        "F: too far: 12 m, with a reach of 8 m",
    ];
    assert_eq!(views(&runner), expected);
    runner.handle(Command::AskAbout(Some("G".into())));
    assert_eq!(views(&runner)[0], "G: too far: 25 m, with a reach of 8 m");
    assert_eq!(views(&runner)[1..], expected);
    runner.handle(Command::Explain(false));
    assert!(views(&runner).is_empty());
}
