use std::sync::Arc;

use mien_debug::runner::{Command, Runner};
use mien_replay::recording::Recording;
use mien_testing::Files;
use serde_json::Value;

use super::support::{TICK_S, Town, eventually, project};

#[test]
fn a_flight_holds_the_last_seconds_and_replays_without_the_game() {
    let (files, folder) = (Files::shipped("square"), tempfile::tempdir().unwrap());
    let ((mut town, mut game), mut trace) = (Town::new(&files, 5, 8), Vec::<Value>::new());
    game.set_sense_filter(|sighting| (sighting.observer.to_bits() + sighting.other.to_bits()) % 3 != 0);
    game.keep_flight(20.0).unwrap();
    for frame in 0..1800 {
        town.frame(&mut game, TICK_S);
        trace.extend(game.trace().map(|line| serde_json::from_str::<Value>(&line).unwrap()));
        town.meddle(&mut game);
        if frame == 1500 {
            game.reload(&project(&files.clone().set("citizen.character/idle/wander/base", 9.into()))).unwrap();
        }
    }
    let path = folder.path().join("flight.mienrec");
    game.save_flight(&path).unwrap();
    drop(game);

    let recording = Arc::new(Recording::open(&path, &|_| true).unwrap());
    let start = recording.input_log.start.tick();
    assert!(
        (1050..=1200).contains(&start) && recording.input_log.end == 1800 && recording.warning.is_none(),
        "{start}"
    );
    trace.retain(|line| line["tick"].as_u64().unwrap() >= start);
    assert!(trace.len() > 50 && recording.trace().eq(trace));
    let mut runner = Runner::replaying(recording);
    runner.handle(Command::Seek(u64::MAX));
    let view = runner.view();
    assert_eq!((view.tick, &view.read_only), (1800, &None));
    let mut present = view.figures.iter().filter(|figure| figure.is_present);
    assert!(
        present.all(|figure| figure.position_m.min_element() >= 0.0 && figure.position_m.cmple(view.ground_m).all())
    );
}

#[test]
fn a_condition_saves_the_flight_once_and_it_opens_on_the_cause() {
    let ((mut town, mut game), folder) = (Town::new(&Files::shipped("square"), 5, 8), tempfile::tempdir().unwrap());
    let path = folder.path().join("avoid.mienrec");
    game.keep_flight(60.0).unwrap();
    game.save_flight_when("taking(small_talk, avoid)", &path).unwrap();
    let first = (0..9000)
        .find_map(|_| town.frame(&mut game, TICK_S).into_iter().find(|line| line.contains("\"chosen\":\"avoid\"")));
    let (first, mut saved): (Value, _) = (serde_json::from_str(&first.unwrap()).unwrap(), None);
    (0..900).for_each(|_| _ = town.frame(&mut game, TICK_S));
    eventually(|| {
        saved = game.saved_flight();
        saved.is_some()
    });
    assert_eq!((saved, game.saved_flight()), (Some(Ok(path.clone())), None));

    let mut runner = Runner::replaying(Arc::new(Recording::open(&path, &|_| true).unwrap()));
    runner.handle(Command::Explain(true));
    runner.handle(Command::Seek(u64::MAX));
    let findings = runner.view().findings.unwrap();
    assert_eq!(
        (Some(&*findings.character), findings.why.as_ref().map(|(tick, _)| *tick)),
        (first["character"].as_str(), first["tick"].as_u64())
    );
}

#[test]
fn a_flight_holds_no_cast_and_replaces_only_a_recording() {
    let files = Files::shipped("square").set("class.cast", serde_json::json!({"people": {"Secret": {}}}));
    let ((mut town, mut game), folder) = (Town::new(&files, 5, 8), tempfile::tempdir().unwrap());
    game.keep_flight(5.0).unwrap();
    town.frame(&mut game, TICK_S);
    let [flight, notes] = ["flight.mienrec", "notes.txt"].map(|name| folder.path().join(name));
    game.save_flight(&flight).and_then(|()| game.save_flight(&flight)).unwrap();
    let recording = Recording::open(&flight, &|_| true).unwrap();
    assert!(recording.input_log.start.scene().program.source.documents().all(|file| !file.text().contains("Secret")));

    std::fs::write(&notes, "mine").unwrap();
    assert!(game.save_flight(&notes).unwrap_err().to_string().contains("is not an earlier recording"));
    assert_eq!(std::fs::read(notes).unwrap(), b"mine");
}

#[test]
fn a_streamed_flight_opens_after_a_crash_and_starts_afresh_with_a_restore() {
    let ((mut town, mut game), folder) = (Town::new(&Files::shipped("square"), 5, 8), tempfile::tempdir().unwrap());
    let path = folder.path().join("stream.mienrec");
    let span = || {
        let only_file = folder.path().read_dir().unwrap().next().unwrap().unwrap().path();
        let recording = Recording::open(&only_file, &|_| true).unwrap();
        (recording.input_log.start.tick(), recording.input_log.end, recording.warning.is_some())
    };
    town.frame(&mut game, 1.0);
    let saved = game.save();
    town.frame(&mut game, 1.0);
    game.stream_flight(&path).unwrap();
    assert!(game.stream_flight(&path).is_err());
    (0..100).for_each(|_| _ = town.frame(&mut game, TICK_S));
    // This is what a crash would leave.
    assert_eq!(span(), (60, 156, true));
    assert!(!path.exists(), "the next launch would replace it");

    game.restore(&saved).unwrap();
    for _ in 0..600 {
        town.frame(&mut game, TICK_S);
        town.meddle(&mut game);
    }
    drop(game);
    assert_eq!(span(), (30, 630, false));
    let mut runner = Runner::replaying(Arc::new(Recording::open(&path, &|_| true).unwrap()));
    runner.handle(Command::Seek(u64::MAX));
    assert_eq!((runner.view().tick, runner.view().read_only), (630, None));
}
