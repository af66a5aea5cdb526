use egui::Key;
use glam::DVec2;
use mien_model::host::{Game, Options, Percept, Project, Wall};
use mien_replay::link::Listing;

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

/// As `mien --attach` starts.
fn start_attached(folder: &Folder, game: &mut Game) -> Window {
    let mut window = Launch { path: None, ..Launch::project(folder) }.start();
    let (ctx, games) = (window.ctx.clone(), Listing::all(&folder.beside("data/games")));
    window.state_mut().iter_mut().for_each(|app| app.start_attached(&ctx, &games));
    play_until(&mut window, game, |window, _| window.has("Harbour is running"));
    window
}

#[test]
fn a_games_walls_things_and_sightings_show_when_attached_and_in_its_recording() {
    let folder = Folder::of("nightwatch");
    let mut game = Game::new(&Project::load(folder.project()).unwrap(), &Options::seeded(1)).unwrap();
    let [ada, bo, _] = [("Ada", -501.0), ("Bo", -499.0), ("Cy", -497.0)].map(|(name, east)| {
        let character = game.add(name, "guard").unwrap();
        game.place(character, [east, 0.0], 0.0).map(|()| character).unwrap()
    });
    game.show_walls(&[Wall::new([-540.0, 3.0], [-490.0, 3.0])]).unwrap();
    game.place_thing("body", "noise", [-501.0, -3.0]).unwrap();
    game.set_percepts(ada, &[Percept::new(bo, "view").with_strength(0.4).with_height(3.0)]).unwrap();
    game.keep_flight(60.0).and_then(|()| game.advance(1.0)).unwrap();
    game.listen_in("Harbour", &folder.beside("data/games")).unwrap();

    let check = |window: &mut Window| {
        window.run_from_palette("Show senses");
        let view = window.view();
        let (wall, ada) = (view.game_scenery.walls().next().unwrap(), view.people().next().unwrap().1);
        assert_eq!(wall.centre - ada.position_m, DVec2::new(-14.0, 3.0));
        assert!((wall.centre - wall.half_size).min_element() > 0.0);
        assert!((wall.centre + wall.half_size).cmplt(view.ground_m).all());
        let [ada, wall, body] = ["Character Ada", "Wall", "Point body"].map(|label| window.at(label));
        assert!((body.x - ada.x).abs() < 0.5 && body.y < ada.y && wall.y > ada.y && wall.x < ada.x);
        assert!(window.has("Bo, 2 m away") && window.has("view – perceived with strength 0.4, 3 m above"));
        assert!(window.has("view, attention, hearing, earshot – not among the percepts that the game gave"));
        assert!(window.has("view, attention, hearing, earshot – the game has not placed the user"));
    };
    let mut window = start_attached(&folder, &mut game);
    window.click("Pause");
    play_until(&mut window, &mut game, |window, game| game.paused().is_some() && window.view().tick == game.ticks());
    check(&mut window);

    let file = folder.beside("flight.mienrec");
    game.save_flight(&file).unwrap();
    let mut window = Launch { path: Some(file), ..Launch::project(&folder) }.start();
    window.wait_for("Recorded in a game");
    check(&mut window);
    window.choose("Ask about", "Cy");
    assert!(window.at("Cy, 4 m away").y < window.at("Bo, 2 m away").y);
}

#[test]
fn a_wall_beyond_a_scenario_shifts_its_scenery_with_the_people() {
    let folder = Folder::of("square");
    let project = Project::load(folder.project()).unwrap();
    let scenario = folder.editor().draft().scenarios.names().next().unwrap().to_owned();
    let mut game = Game::new(&project, &Options::seeded(1).in_scenario(&scenario)).unwrap();
    let ada = game.add("Ada", "citizen").unwrap();
    game.show_walls(&[Wall::new([-30.0, 0.0], [-30.0, 5.0])]).unwrap();
    game.listen_in("Harbour", &folder.beside("data/games")).unwrap();
    let mut window = start_attached(&folder, &mut game);
    let areas = &window.view().scene.areas;
    let area =
        areas.iter().find(|area| matches!(area.kind, mien_program::defs::AreaKind::Object { .. })).unwrap().clone();
    game.place(ada, area.shape.centre.to_array(), 0.0).unwrap();
    let placed = game.ticks();
    play_until(&mut window, &mut game, |window, _| window.view().tick > placed + 1);
    window.click("Above");
    assert_eq!(window.view().game_scenery.corner_m, DVec2::new(-32.0, -2.0));
    assert!(window.at("Character Ada").distance(window.at(&format!("Object {}", area.name))) < 0.5);
}

#[test]
fn an_attached_game_follows_a_swap_of_two_names_and_its_undo_and_so_does_an_old_save() {
    let folder = Folder::of("nightwatch");
    let mut game = Game::new(&Project::load(folder.project()).unwrap(), &Options::seeded(1)).unwrap();
    game.add("Ada", "guard").unwrap();
    game.set_fact(None, "thefts", 7.0).and_then(|()| game.advance(1.0)).unwrap();
    let saved = game.save();
    game.listen_in("Harbour", &folder.beside("data/games")).unwrap();
    let mut window = start_attached(&folder, &mut game);
    let facts = |game: &Game| ["thefts", "arrests"].map(|name| game.value(game.user(), name).ok());

    window.run_from_palette("thefts fact");
    window.fill("Name", "x");
    window.click("Close x");
    window.click("Edit arrests");
    window.fill("Name", "thefts");
    window.click("Close thefts");
    window.click("Edit x");
    window.fill("Name", "arrests");
    play_until(&mut window, &mut game, |_, game| facts(game) == [Some(0.0), Some(7.0)]);
    (0..3).for_each(|_| window.command(Key::Z));
    play_until(&mut window, &mut game, |_, game| facts(game) == [Some(7.0), Some(0.0)]);
    (0..3).for_each(|_| window.run_from_palette("Redo"));
    play_until(&mut window, &mut game, |_, game| facts(game) == [Some(0.0), Some(7.0)]);

    window.command(Key::S);
    let patched = Project::load(folder.project()).unwrap();
    game.reload(&patched).and_then(|()| game.advance(0.1)).unwrap();
    assert_eq!(facts(&game), [Some(0.0), Some(7.0)]);
    let mut restored = Game::new(&patched, &Options::seeded(1)).unwrap();
    restored.restore(&saved).unwrap();
    assert_eq!((facts(&restored), restored.losses()), ([Some(0.0), Some(7.0)], &[][..]));
}
