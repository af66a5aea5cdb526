use mien_base::time::ticks;
use mien_debug::runner::{Command, Runner, StepUnit};
use mien_sim::protocol::Stimulus;
use mien_sim::scene::Setup;
use mien_testing::{Files, Run, reload_of};
use serde_json::json;

/// "A" goes from `first` to `second` and back for ever, by one of two ways each time, and a second to each.
fn shuttle(second: &str) -> Files {
    let way = |from, to| json!({"from": from, "to": to, "do": "stand", "base": 1});
    let transitions = json!({
        "left": way("first", second), "right": way("first", second),
        "up": way(second, "first"), "down": way(second, "first"),
    });
    Files::stage()
        .place("A", [5.0, 5.0], json!({"standing_goals": ["shuttle"]}))
        .set("shuttle.goal", json!({"machine": "m"}))
        .set("m.machine", json!({"start": "first", "states": {"first": {}, second: {}}, "transitions": transitions}))
}

fn without_second() -> Files {
    let transitions = json!({"left": {"from": "first", "to": "first", "do": "stand"}});
    shuttle("second").remove("m.machine/states/second").set("m.machine/transitions", transitions)
}

fn state(run: &Run) -> String {
    let at = run.mind_view("A").goals[0].machine_positions[0];
    run.0.scene().program.machines[at.machine].states.name(at.state).to_string()
}

fn play(runner: &mut Runner, seconds: f64) {
    (0..ticks(seconds)).for_each(|_| runner.handle(Command::Step(StepUnit::Tick)));
}

fn reload(runner: &mut Runner, files: &Files) {
    runner.handle(Command::Input(reload_of(runner.simulation(), files.program())));
}

#[test]
fn the_next_decision_uses_a_changed_weight() {
    let mut run = shuttle("second").run(1);
    run.play(1.5);
    run.reload(shuttle("second").set("m.machine/transitions/left/base", json!(3)).program());
    let next = run.play(1.0).like(json!({"kind": "decision"}));
    assert_eq!(next.0[0]["options"], json!([{"name": "left", "chance": 0.75}, {"name": "right", "chance": 0.25}]));
}

#[test]
fn a_character_stays_in_a_state_that_is_renamed() {
    let mut run = shuttle("second").run(1);
    run.play(1.5);
    run.reload(shuttle("renamed").program());
    assert_eq!(state(&run), "renamed");
    assert_eq!(run.play(0.4).column("kind"), ["input"], "its behaviour goes on undisturbed");
}

#[test]
fn deleting_its_state_restarts_the_goal_with_a_notice() {
    for reloads in [1, 2] {
        let mut runner = Runner::new(shuttle("second").program(), Setup::default());
        play(&mut runner, 1.5);
        (0..reloads).for_each(|_| reload(&mut runner, &without_second()));
        let notice = runner.view().notice.expect("a notice, even before the next tick");
        assert_eq!(notice.text, "A began \"shuttle\" again, because their place in it is gone");
        play(&mut runner, 0.1);
        assert_eq!(state(&Run(runner.simulation().clone())), "first");
    }
}

#[test]
fn observed_counts_restart_only_for_the_changed_state() {
    let draws = |runner: &Runner| {
        let view = runner.view();
        let transitions = &view.scene.program.machines.get("m").unwrap().transitions;
        ["left", "right", "up", "down"].map(|name| view.tallies[0].of(transitions.id(name).unwrap()).draws)
    };
    let mut runner = Runner::new(shuttle("second").program(), Setup::default());
    play(&mut runner, 19.5);
    assert_eq!(draws(&runner), [10; 4]);
    reload(&mut runner, &shuttle("renamed").set("m.machine/transitions/left/base", json!(3)));
    assert_eq!(draws(&runner), [0, 0, 10, 10]);
}

#[test]
fn an_interrupted_transition_is_resumed_and_not_redrawn() {
    let files = shuttle("second")
        .set("alarm.goal", json!({"urgent": true}))
        .set("all.rules/action/alarm", json!({"goal": "alarm", "do": "stand"}))
        .wanting("alarm", 0.5);
    for mut run in files.runs(10) {
        assert_eq!(run.play(1.0).like(json!({"kind": "act"})).column("goal"), ["shuttle", "alarm"]);
        run.reload(files.program());
        let later = run.play(1.0);
        assert_eq!(later.count(json!({"goal": "shuttle", "resumed": true})), 1);
        assert_eq!(later.count(json!({"kind": "decision"})), 0);
    }
}

#[test]
fn a_dragged_trait_outlives_a_reload_unless_the_file_changes_it() {
    let mut run = shuttle("second").run(1);
    run.apply(Stimulus::SetTrait { character: "A".into(), name: "openness".into(), value: 90.0 });
    run.reload(shuttle("renamed").program());
    run.play(0.1);
    assert_eq!(run.mind_view("A").personality.values()[0], 90.0);

    run.apply(Stimulus::SetTrait { character: "A".into(), name: "openness".into(), value: 95.0 });
    run.reload(shuttle("renamed").set("A.character/traits/openness", json!(10)).program());
    run.play(0.1);
    assert_eq!(run.mind_view("A").personality.values()[0], 10.0);
}
