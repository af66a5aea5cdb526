use mien_debug::runner::{Command, Runner};
use mien_program::defs::Renames;
use mien_sim::protocol::Stimulus;
use mien_sim::simulation::Input;
use mien_testing::{BELL, doorbell};
use serde_json::json;

use super::support::{debugging, findings, play, set_coins, state};

fn force(option: &str) -> Command {
    Command::Redo(BELL, Stimulus::Force { character: "A".into(), machine: Some("door".into()), option: option.into() })
}

fn difference(runner: &Runner) -> Option<(u64, [String; 2])> {
    runner
        .view()
        .comparison
        .expect("a comparison")
        .difference
        .map(|difference| (difference.tick, difference.verb_phrases()))
}

#[test]
fn a_forced_choice_runs_on_beside_the_original_which_is_kept() {
    let mut runner = debugging(&doorbell());
    play(&mut runner, 400);
    let original = state(runner.simulation());
    runner.handle(force("leave"));
    assert_eq!(difference(&runner), Some((BELL, ["chose “leave” in door".into(), "chose “greet” in door".into()])));
    assert_eq!(findings(&runner).why.as_ref().unwrap().1.summary, "A chose “leave” in door, because you forced it.");
    // What was forced is no observation of a chance.
    assert_eq!(runner.view().tallies[0].of(Default::default()).draws, 0);

    play(&mut runner, 400 - BELL - 1);
    let view = runner.view();
    assert_eq!(
        (view.branch.name(), &*view.branch.change, view.comparison.unwrap().view.tick),
        ("What if 1".into(), "A chose “leave”", 400)
    );
    runner.handle(Command::Switch(0));
    assert!(state(runner.simulation()) == original);
    assert_eq!(runner.view().comparison.unwrap().view.branch.id, 1);

    runner.handle(Command::Switch(1));
    runner.handle(force("boast"));
    assert_eq!(difference(&runner).unwrap().1, ["chose “boast” in door", "chose “leave” in door"]);
    runner.handle(Command::Discard(2));
    runner.handle(Command::Discard(0));
    assert_eq!(
        (runner.view().branch.id, runner.view().branches.len(), runner.view().comparison.is_none()),
        (0, 2, true)
    );
}

#[test]
fn a_changed_fact_shows_its_first_difference_when_it_comes_and_later_inputs_are_kept() {
    let mut runner = debugging(&doorbell());
    play(&mut runner, 200);
    runner.handle(Command::Input(Input::Stimulus(Stimulus::MoveUser { to: [3.0, 4.0] })));
    play(&mut runner, 200);
    runner.handle(Command::Seek(100));
    runner.handle(Command::Input(Input::Stimulus(Stimulus::Touch { character: "A".into() })));
    assert_eq!(runner.view().branches.len(), 1, "picking someone changes nothing");
    runner.handle(set_coins(7.0));
    play(&mut runner, 200);
    assert_eq!(difference(&runner), None);
    let view = runner.view();
    assert_eq!(view.figures[view.scene.user.0 as usize].position_m.to_array(), [3.0, 4.0]);
    play(&mut runner, 200);
    assert_eq!(
        difference(&runner).map(|(tick, [ours, _])| (tick, ours)),
        Some((330, "followed the goal rule “spend”".into()))
    );
}

#[test]
fn a_file_edited_in_the_past_is_a_branch_and_the_original_keeps_its_own_files() {
    let mut runner = debugging(&doorbell());
    play(&mut runner, 100);
    runner.handle(Command::Seek(10));
    let program = doorbell().set("door.machine/transitions/greet/when", json!("false")).program();
    runner.handle(Command::Input(Input::Reload { program, renames: Renames::default() }));
    play(&mut runner, 90);
    assert_eq!(
        (difference(&runner).unwrap().0, &*runner.view().branch.change, runner.view().is_outdated),
        (BELL, "“door” was edited", false)
    );
    runner.handle(Command::Switch(0));
    assert!(runner.view().is_outdated);
    runner.handle(Command::Update);
    assert_eq!((runner.view().is_outdated, runner.view().branch.id), (false, 0));
}

#[test]
fn past_eight_branches_the_oldest_what_if_gives_way() {
    let mut runner = debugging(&doorbell());
    play(&mut runner, 50);
    for option in ["leave", "boast"].repeat(5) {
        runner.handle(force(option));
    }
    assert_eq!(runner.view().branches.iter().map(|label| label.id).collect::<Vec<_>>(), [0, 4, 5, 6, 7, 8, 9, 10]);
}
