use std::fmt::Debug;

use mien_base::time::ticks;
use mien_debug::runner::{Command, Runner, StepUnit};
use mien_sim::scene::Setup;
use mien_testing::Files;
use serde_json::json;

const BUDGET_BYTES: usize = 1 << 20;

fn play(runner: &mut Runner, seconds: f64) {
    (0..ticks(seconds)).for_each(|_| runner.handle(Command::Step(StepUnit::Tick)));
}

/// How many values something holds, in all its fields and collections. No other test moves it, as they do real memory.
fn size(value: &impl Debug) -> usize {
    format!("{value:?}").matches(", ").count()
}

#[test]
fn after_twelve_hours_traits_are_unchanged_and_memory_is_flat() {
    let pair = json!({"Anna": {"character": "anna"}, "Marco": {"character": "marco"}});
    let files = Files::shipped("square")
        .set("square.scenario", json!({"size": [12, 10], "characters": pair}))
        .set("square.scenario/objects/bench", json!({"at": [2, 2], "places": [[0, 0]]}));
    let mut runner = Runner::new(files.program(), Setup::default());
    runner.handle(Command::SetBudget(BUDGET_BYTES));
    let traits = |runner: &Runner| {
        let simulation = runner.simulation();
        simulation.scene().people.ids().map(|person| simulation.mind_view(person).personality).collect::<Vec<_>>()
    };
    let traits_at_start = traits(&runner);
    let sizes = [(); 12].map(|()| {
        play(&mut runner, 3600.0);
        (size(runner.simulation()), runner.history_bytes())
    });
    assert_eq!(traits(&runner), traits_at_start);

    let view = runner.view();
    let machines = &view.scene.program.machines;
    let small_talk = machines.id("small_talk").unwrap();
    let meetings = view.tallies[small_talk.0 as usize].of(machines[small_talk].transitions.id("approach").unwrap());
    // So even one value kept for each meeting would show.
    assert!(meetings.draws > 400, "{meetings:?}");
    assert!(sizes.iter().all(|(simulation, _)| simulation.abs_diff(sizes[0].0) < 150), "{sizes:?}");
    assert!(sizes.iter().all(|(_, history)| (BUDGET_BYTES / 2..BUDGET_BYTES * 11 / 10).contains(history)), "{sizes:?}");
}

#[test]
fn the_history_of_500_characters_is_bounded() {
    // Thirty decisions a second each fill every history at once.
    let files = Files::stage()
        .set("stand.behaviour/steps", json!([{"type": "wait", "seconds": 0}]))
        .set("mien/senses/view", json!({"reach": 1}))
        .set("stage.scenario/crowds/crowd", json!({"count": 500, "types": {"plain": 1}}));
    let mut runner = Runner::new(files.program(), Setup::default());
    runner.handle(Command::SetBudget(8 * BUDGET_BYTES));
    let marks = |runner: &Runner| -> usize { runner.view().lanes.iter().map(|lane| lane.len()).sum() };
    play(&mut runner, 9.0);
    // There were two marks in each tick for each, and there is room for about an eighth of them.
    assert!((20_000..=33_000).contains(&marks(&runner)), "{}", marks(&runner));
    assert!(runner.view().lanes_from > 200);
}

#[test]
fn watching_500_characters_does_not_change_the_run() {
    let program = Files::shipped("square").program();
    let [mut watched, mut unwatched] =
        [(); 2].map(|()| Runner::new(program.clone(), Setup { crowd: Some(500), ..Setup::default() }));
    for member in 1..=40 {
        watched.handle(Command::Focus(Some(format!("citizen {member}").into())));
        assert!(watched.view().mind_view.is_some());
        play(&mut watched, 0.2);
    }
    play(&mut unwatched, 8.0);
    assert!(format!("{:?}", watched.simulation()) == format!("{:?}", unwatched.simulation()));
}
