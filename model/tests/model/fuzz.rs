//! Damaged expressions, recordings and messages never cause a panic.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener};
use std::sync::Arc;

use mien_debug::runner::{Command, Runner, StepUnit};
use mien_replay::link::{GameConnection, Listing};
use mien_replay::recording::{Recorder, Recording};
use mien_sim::protocol::Stimulus;
use mien_sim::scene::Setup;
use mien_sim::simulation::Input;
use mien_testing::{Files, doorbell, fuzz};
use serde_json::json;

use crate::host::guards::{attached, framed, listening, receive};
use crate::host::support::{TICK_S, Town, eventually};

#[test]
#[ignore = "it runs by the clock"]
fn expressions() {
    let (mut town, mut game) = Town::new(&Files::shipped("square"), 1, 3);
    town.frame(&mut game, 1.0);
    let samples = [
        "not (joy > 1.5e0 and target.introversion <= 30) || !busy && last_met != -20",
        "clamp(liking(user) / 0, -abs(time * 2), max(1, min(2, 3))) == 4",
        "inside(user, `by the fountain`) or has_goal(meet) or at(small_talk, `parted well`) or node(gaze) > 0",
    ];
    let someone = game.characters().next().unwrap();
    fuzz("expressions", &samples.map(str::to_owned), |text| {
        game.value(someone, text).inspect(|value| assert!(value.is_finite())).is_ok()
    });
}

#[test]
#[ignore = "it runs by the clock"]
fn recordings() {
    let mut runner = Runner::new(doorbell().program(), Setup::default());
    let coins = Stimulus::SetFact { character: Some("A".into()), name: "coins".into(), value: 11.0 };
    runner.handle(Command::Input(Input::Stimulus(coins)));
    (0..70).for_each(|_| runner.handle(Command::Step(StepUnit::Tick)));
    let (recorder, last) = Recorder::of_input_log(Vec::new(), &runner.view().input_log, |_| true).unwrap();
    let ((mut town, mut game), file) = (Town::new(&doorbell(), 1, 3), tempfile::NamedTempFile::new().unwrap());
    game.send_event("bell", None, None, 1.0).unwrap();
    town.frame(&mut game, 0.2);
    game.keep_flight(60.0).unwrap();
    game.set_sense_filter(|sighting| sighting.observer < sighting.other);
    game.add("Late", "A").unwrap();
    town.frame(&mut game, 1.5);
    game.save_flight(file.path()).unwrap();
    let samples = [recorder.finish(&last, None, None).unwrap(), std::fs::read(file.path()).unwrap()];
    let samples = samples.map(|packed| std::io::read_to_string(flate2::read::GzDecoder::new(&*packed)).unwrap());
    fuzz("recordings", &samples, |text| {
        Recording::from_bytes(text.into()).map(|read| explore(&mut Runner::replaying(Arc::new(read)))).is_ok()
    });
}

fn explore(runner: &mut Runner) {
    runner.handle(Command::Focus(runner.view().scene.people.names().next().map(Into::into)));
    runner.handle(Command::Explain(true));
    for tick in [u64::MAX, 9] {
        runner.handle(Command::Seek(tick));
        assert_eq!(runner.view().figures.len(), runner.view().scene.people.len());
    }
}

#[test]
#[ignore = "it runs by the clock"]
fn requests_to_a_game() {
    let files: serde_json::Map<_, _> = doorbell().texts().into_iter().map(|(path, text)| (path, text.into())).collect();
    let input = |input| json!({"input": {"tick": 0, "input": input}});
    let on = |trigger| json!({"on": trigger, "character": "P1", "is_enabled": true});
    let samples = [
        json!({"input": {"tick": 0, "reload": {"files": files, "renames": [{"kind": "fact", "from": "reply", "to": "coins"}]}}}),
        json!({"breakpoints": [on(json!({"expression": "joy > 1"})), on(json!({"unlikely": 0.5}))]}),
        json!({"until_choice": "P1"}),
        input(json!({"input": "set_trait", "character": "P1", "name": "openness", "value": 5})),
        input(json!({"input": "answer", "character": "P2", "choice": 1})),
        input(
            json!({"input": "game", "news": "event", "event": "touched", "actor": "P1", "target": "P2", "strength": 1}),
        ),
    ];
    let (mut game, listing, _folder) = listening();
    let mut stream = attached(&mut game, &listing);
    fuzz("requests to a game", &samples.map(|sample| sample.to_string()), |text| {
        // Once the pause has come through, so has all before it.
        _ = stream.write_all(&[framed(text), framed("\"pause\"")].concat());
        eventually(|| game.advance(0.0).is_ok() && (game.paused().is_some() || !game.is_attached()));
        let is_taken = game.is_attached();
        _ = stream.write_all(&framed("\"run\""));
        eventually(|| game.advance(TICK_S) == Ok(1));
        _ = stream.set_nonblocking(true).and_then(|()| stream.read_to_end(&mut Vec::new()));
        _ = stream.set_nonblocking(false);
        if !game.is_attached() {
            stream = attached(&mut game, &listing);
        }
        is_taken
    });
}

#[test]
#[ignore = "it runs by the clock"]
fn news_from_a_game() {
    let ((mut town, mut game), folder) = (Town::new(&doorbell(), 1, 3), tempfile::tempdir().unwrap());
    game.send_event("bell", None, None, 1.0).unwrap();
    town.frame(&mut game, 0.2);
    game.listen_in("Town", folder.path()).unwrap();
    let listing = Listing::all(folder.path()).remove(0);
    let mut stream = attached(&mut game, &listing);
    game.add("Late", "A").unwrap();
    game.remove(game.find("P1").unwrap()).unwrap();
    game.advance(30.0 * TICK_S).unwrap();
    let sample = [(); 31].map(|()| receive(&mut stream).to_string()).join("§");

    let mock = TcpListener::bind(("127.0.0.1", 0)).unwrap();
    let listing = Listing { port: mock.local_addr().unwrap().port(), ..listing };
    fuzz("news from a game", &[sample], |text| {
        std::thread::scope(|scope| {
            scope.spawn(|| {
                let mut stream = mock.accept().unwrap().0;
                _ = stream.write_all(&text.split('§').flat_map(framed).collect::<Vec<_>>());
                _ = stream.shutdown(Shutdown::Write).and_then(|()| stream.read_to_end(&mut Vec::new()));
            });
            let Ok((connection, greeting)) = GameConnection::open(&listing, || true) else { return false };
            let mut runner = Runner::attached(connection, greeting.start);
            eventually(|| {
                while runner.run_due_tick() {}
                !runner.is_attached()
            });
            explore(&mut runner);
            true
        })
    });
}
