use mien_debug::runner::{Command, Runner, StepUnit};
use mien_model::host::Game;
use mien_program::defs::Renames;
use mien_replay::breakpoint::{Breakpoint, Trigger};
use mien_replay::link::{GameConnection, Listing};
use mien_replay::part::ProjectPart;
use mien_replay::recording::{Recorder, Recording};
use mien_sim::protocol::Stimulus;
use mien_sim::simulation::Input;
use mien_testing::Files;
use tempfile::TempDir;

use super::support::{TICK_S, Town, eventually};

/// A game that has run for a while, and an editor that is attached to it.
struct Pair {
    town: Town,
    game: Game,
    runner: Runner,
    _folder: TempDir,
}

impl Pair {
    fn new() -> Self {
        let ((mut town, mut game), folder) = (Town::new(&Files::shipped("square"), 5, 8), tempfile::tempdir().unwrap());
        (0..20).for_each(|_| _ = town.frame(&mut game, TICK_S));
        game.listen_in("Town", folder.path()).unwrap();
        let listing = Listing::all(folder.path()).remove(0);
        let opening = std::thread::spawn(move || GameConnection::open(&listing, || true).unwrap());
        eventually(|| game.advance(0.0).is_ok() && opening.is_finished());
        let (connection, greeting) = opening.join().unwrap();
        let mut runner = Runner::attached(connection, greeting.start);
        runner.handle(Command::Explain(true));
        Self { town, game, runner, _folder: folder }
    }

    /// Runs frames, and keeps the editor level with the game, until something holds.
    #[track_caller]
    fn until(&mut self, holds: impl Fn(&Self) -> bool) {
        eventually(|| {
            self.town.frame(&mut self.game, TICK_S);
            self.town.meddle(&mut self.game);
            eventually(|| {
                while self.runner.run_due_tick() {}
                !self.runner.is_attached() || self.runner.view().input_log.end == self.game.ticks()
            });
            holds(self)
        });
        self.runner.do_idle_work(&mut |_| true);
    }

    fn stop_at_avoid(&mut self) {
        let avoid = ProjectPart::Transition { machine: "small_talk".into(), name: "avoid".into() };
        self.runner.handle(Command::Breakpoints(vec![Breakpoint::on(Trigger::Part(avoid))]));
        self.until(|pair| pair.runner.view().hit.is_some());
    }
}

#[test]
fn a_breakpoint_pauses_the_game_and_the_editor_explains_and_steps_it() {
    let mut pair = Pair::new();
    pair.stop_at_avoid();
    let (view, stopped) = (pair.runner.view(), pair.game.ticks());
    let hit = view.hit.unwrap();
    assert_eq!(pair.game.paused(), Some(&*format!("At a breakpoint: {}", hit.text)));
    assert_eq!(
        (pair.game.advance(1.0), hit.tick + 1, view.findings.unwrap().why.as_ref().unwrap().0),
        (Ok(0), stopped, hit.tick)
    );

    pair.runner.handle(Command::Breakpoints(Vec::new()));
    (0..2).for_each(|_| pair.runner.handle(Command::Step(StepUnit::Tick)));
    pair.until(|pair| pair.game.ticks() == stopped + 2);
    assert!(pair.game.paused().is_some() && pair.runner.view().tick == stopped + 2);
    pair.runner.handle(Command::Step(StepUnit::Stage));
    pair.until(|pair| pair.runner.view().stage.is_some());
    pair.runner.handle(Command::Step(StepUnit::Tick));
    pair.runner.handle(Command::Focus(None));
    pair.runner.handle(Command::Step(StepUnit::Decision));
    pair.until(|pair| !pair.runner.view().is_playing);
    assert!(pair.game.paused().is_some() && pair.runner.simulation().has_chosen(None));
}

#[test]
fn the_past_can_be_scrubbed_forced_and_saved_and_playing_it_out_lets_the_game_go_on() {
    let mut pair = Pair::new();
    pair.stop_at_avoid();
    let (hit, stopped) = (pair.runner.view().hit.unwrap(), pair.game.ticks());
    let force = Stimulus::Force {
        character: hit.character.unwrap(),
        machine: Some("small_talk".into()),
        option: "approach".into(),
    };
    pair.runner.handle(Command::Redo(hit.tick, force));
    (0..5).for_each(|_| pair.runner.handle(Command::Step(StepUnit::Tick)));
    assert_eq!(pair.runner.view().comparison.unwrap().difference.unwrap().tick, hit.tick);
    pair.runner.handle(Command::Discard(1));
    assert_eq!((pair.runner.view().tick, pair.game.advance(1.0)), (stopped, Ok(0)));

    pair.runner.handle(Command::Breakpoints(Vec::new()));
    pair.runner.handle(Command::Seek(0));
    assert_eq!(pair.runner.view().tick, 20);
    pair.runner.handle(Command::Play(true));
    while pair.runner.next_tick_in_s().is_some() {
        pair.runner.elapse(0.5);
        while pair.runner.run_due_tick() {}
    }
    pair.until(|pair| pair.game.ticks() > stopped + 600);
    assert!(pair.runner.is_attached(), "{:?}", pair.runner.view().game);

    let (recorder, last) = Recorder::of_input_log(Vec::new(), &pair.runner.view().input_log, |_| true).unwrap();
    let mut replay =
        Runner::replaying(Recording::from_bytes(recorder.finish(&last, None, None).unwrap()).unwrap().into());
    replay.handle(Command::Seek(u64::MAX));
    assert_eq!((replay.view().tick, replay.view().read_only), (pair.game.ticks(), None));
}

#[test]
fn edits_and_inputs_take_effect_in_the_game() {
    let mut pair = Pair::new();
    let program =
        Files::shipped("square").set("mien/facts/rain", serde_json::json!({"scope": "world", "default": 2})).program();
    pair.runner.handle(Command::Input(Input::Reload { program, renames: Renames::default() }));
    pair.until(|pair| pair.game.value(pair.game.user(), "rain") == Ok(2.0));
    pair.runner.handle(Command::Input(Input::Stimulus(Stimulus::SetFact {
        character: None,
        name: "rain".into(),
        value: 5.0,
    })));
    pair.until(|pair| pair.game.value(pair.game.user(), "rain") == Ok(5.0));
    let view = pair.runner.view();
    assert!(view.branches.len() == 1 && !view.is_outdated && view.scene.program.vocabulary.facts.id("rain").is_some());
}

#[test]
fn the_editor_starts_afresh_when_the_game_is_restored() {
    let mut pair = Pair::new();
    let (town, saved) = (pair.town.clone(), pair.game.save());
    pair.until(|pair| pair.game.ticks() > 100);
    pair.town = town;
    pair.game.restore(&saved).unwrap();
    pair.until(|pair| pair.game.ticks() == 95);
    assert!(pair.runner.is_attached() && pair.runner.view().tick == 95);
}

#[test]
fn past_its_budget_the_oldest_of_a_games_past_goes() {
    let mut pair = Pair::new();
    pair.runner.handle(Command::SetBudget(usize::MAX));
    pair.until(|pair| pair.game.ticks() > 1000);
    pair.runner.handle(Command::SetBudget(100_000));
    pair.until(|pair| pair.game.ticks() > 1600);
    let before = pair.runner.view();
    pair.runner.handle(Command::Seek(0));
    assert!(pair.runner.view().tick >= 240, "{}", pair.runner.view().tick);
    pair.runner.handle(Command::Seek(before.tick));
    assert!(
        pair.runner
            .view()
            .figures
            .iter()
            .zip(&before.figures)
            .all(|(now, then)| now.animation_state == then.animation_state)
    );
}

#[test]
fn when_either_end_leaves_the_other_goes_on() {
    let mut pair = Pair::new();
    pair.stop_at_avoid();
    pair.runner.handle(Command::Detach);
    eventually(|| pair.game.advance(TICK_S) == Ok(1));
    assert!(!pair.game.is_attached());

    let mut pair = Pair::new();
    pair.until(|pair| pair.game.ticks() > 60);
    pair.game.stop_listening();
    pair.until(|pair| !pair.runner.is_attached());
    pair.runner.handle(Command::Seek(40));
    let view = pair.runner.view();
    assert_eq!(
        (view.tick, view.game.unwrap().disconnect_reason.unwrap().as_str()),
        (40, "The game has ended, or has stopped listening.")
    );
}

#[test]
fn a_game_sends_no_cast_and_still_runs_the_editors_files() {
    let mut pair = Pair::new();
    let files = Files::shipped("square").set("class.cast", serde_json::json!({"people": {"Secret": {}}}));
    let ours = files.program();
    pair.runner.handle(Command::Input(Input::Reload { program: ours.clone(), renames: Renames::default() }));
    pair.until(|pair| pair.runner.view().scene.program.casts.get("class").is_some());
    let view = pair.runner.view();
    assert!(view.scene.program.source.documents().all(|file| !file.text().contains("Secret")));
    assert!(view.scene.runs_files_of(&ours) && !view.is_outdated && pair.runner.is_attached());
}
