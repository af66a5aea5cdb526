use egui::Key;
use mien_model::host::{Game, Options, Project};

use super::driver::Driver;
use super::{Launch, User, Window, open};
use crate::folder::{Folder, SMALL_TALK, eventually, texts};

/// Two citizens who face each other, far from the origin.
fn listening(project: &Project, folder: &Folder) -> Game {
    let mut game = Game::new(project, &Options::seeded(1)).expect("a game");
    for (name, east, facing) in [("Ada", -501.0, 0.0), ("Bo", -499.0, 180.0)] {
        game.add(name, "citizen").and_then(|character| game.place(character, [east, 0.0], facing)).expect("a citizen");
    }
    game.advance(2.0).and_then(|_| game.listen_in("Harbour", &folder.beside("data/games"))).expect("a port");
    game
}

#[track_caller]
fn play_until(window: &mut Window, game: &mut Game, holds: impl Fn(&Window, &Game) -> bool) {
    eventually("the game and the window to agree", || {
        game.advance(1.0 / 30.0).expect("a frame");
        window.state_mut().iter_mut().for_each(|app| app.advance(0.01));
        window.step();
        holds(window, game)
    });
}

fn attach(window: &mut Window, game: &mut Game) {
    window.command(Key::K);
    window.event(egui::Event::Text("Attach to a game".into()));
    window.run_steps(3);
    window.key_press(Key::Enter);
    window.run_steps(5);
    let row = window.at(&window.label("Harbour").expect("the game in the list"));
    [egui::Event::PointerMoved(row), super::driver::primary(row, true), super::driver::primary(row, false)]
        .into_iter()
        .for_each(|event| window.event(event));
    play_until(window, game, |window, _| window.has("Harbour is running"));
}

#[test]
fn attaching_keeps_unsaved_edits_and_gives_them_to_the_game_and_the_stage_can_be_had_back() {
    let folder = Folder::of("square");
    let (mut game, mut window) = (listening(&Project::load(folder.project()).unwrap(), &folder), open(&folder));
    window.click("State near");
    window.fill("Name", "close");
    attach(&mut window, &mut game);
    play_until(&mut window, &mut game, |_, game| game.value(game.user(), "at(small_talk, close)").is_ok());
    assert!(window.has("Lane Ada") && window.editor().is_unsaved(SMALL_TALK.as_ref()));

    window.click("Pause");
    play_until(&mut window, &mut game, |window, game| game.paused().is_some() && window.view().tick == game.ticks());
    assert!(window.has("Harbour is paused"));
    window.click("Detach");
    play_until(&mut window, &mut game, |_, game| !game.is_attached());
    window.click("Back to the built-in stage");
    assert!(window.view().scene.people.id("Anna").is_some() && window.view().game.is_none());
}

#[test]
fn a_game_with_no_folder_lends_its_files_and_its_past_outlives_it() {
    let folder = Folder::of("square");
    let files = texts(&folder.editor());
    let project = Project::from_files(files.iter().map(|(path, text)| (path.to_str().unwrap(), &**text))).unwrap();
    let (mut game, mut window) =
        (listening(&project, &folder), Launch { path: None, ..Launch::project(&folder) }.start());
    attach(&mut window, &mut game);
    assert_eq!(texts(window.editor()), files);
    play_until(&mut window, &mut game, |window, _| window.view().tick > window.view().input_log.start.tick() + 10);
    game.stop_listening();
    play_until(&mut window, &mut game, |window, _| window.label("The game has ended").is_some());

    let (end, file) = (window.view().tick, folder.beside("past.mienrec"));
    window.run_from_palette("Save this run as a recording");
    window.enter(file.to_str().unwrap());
    window.wait_for("Saved ");
    let mut window = Launch { path: Some(file), ..Launch::project(&folder) }.start();
    window.wait_for("Recorded in a game");
    assert_eq!((window.view().tick, &window.view().read_only), (end, &None));
}
