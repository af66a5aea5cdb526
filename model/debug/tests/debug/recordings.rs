use std::io::Read;
use std::sync::Arc;

use mien_base::random::Rng;
use mien_debug::runner::{Command, Runner, StepUnit};
use mien_replay::history::InputLog;
use mien_replay::recording::{Recorder, Recording, RecordingError};
use mien_sim::scene::Setup;
use mien_testing::{BELL, Files, doorbell};
use serde_json::Value;

use super::support::{debugging, play, random_input, set_coins, state};

fn recorded(input_log: &InputLog) -> Vec<u8> {
    let (recorder, simulation) = Recorder::of_input_log(Vec::new(), input_log, |_| true).expect("room in memory");
    recorder.finish(&simulation, Some("A".into()), Some("A note".into())).expect("room in memory")
}

fn unpacked(bytes: &[u8]) -> String {
    let mut text = String::new();
    flate2::read::GzDecoder::new(bytes).read_to_string(&mut text).expect("a whole file");
    text
}

fn opened(bytes: impl Into<Vec<u8>>) -> Runner {
    let mut runner = Runner::replaying(Arc::new(Recording::from_bytes(bytes.into()).expect("a recording")));
    runner.handle(Command::Seek(u64::MAX));
    runner
}

fn rung() -> Runner {
    let mut runner =
        debugging(&doorbell().set("stand.behaviour/steps", serde_json::json!([{"type": "wander", "distance": 4}])));
    play(&mut runner, 400);
    runner
}

#[test]
fn it_replays_every_input_and_reload_to_the_same_state_and_trace() {
    for seed in 0..3 {
        let (mut rng, mut files) = (Rng::new(seed, &[]), Files::shipped("cafe"));
        let mut runner = Runner::new(files.program(), Setup { seed: Some(seed), ..Setup::default() });
        let mut trace: Vec<Value> = Vec::new();
        for _ in 0..12 {
            for _ in 0..=rng.below(40) {
                runner.handle(Command::Step(StepUnit::Tick));
                trace.extend(runner.simulation().trace());
            }
            let input = random_input(&mut rng, &mut files, runner.simulation());
            runner.handle(Command::Input(input));
        }
        let replay = opened(recorded(&runner.view().input_log));
        let view = replay.view();
        assert_eq!((&view.read_only, view.is_outdated), (&None, false));
        assert!(state(replay.simulation()) == state(runner.simulation()));
        assert!(view.recording.unwrap().trace().eq(trace));
    }
}

#[test]
fn one_that_is_cut_anywhere_opens_up_to_the_cut_with_a_warning() {
    let mut original = rung();
    let bytes = recorded(&original.view().input_log);
    assert_eq!(opened(bytes.clone()).view().recording.unwrap().warning, None);
    let mut ends = Vec::new();
    for length in (0..bytes.len() - 40).step_by(97) {
        let Ok(recording) = Recording::from_bytes(bytes[..length].to_vec()) else {
            assert!(ends.is_empty(), "only the header is needed");
            continue;
        };
        assert!(
            recording
                .warning
                .unwrap()
                .contains(&format!("is cut short. It is read up to tick {}", recording.input_log.end))
        );
        let replay = opened(&bytes[..length]);
        original.handle(Command::Seek(recording.input_log.end));
        assert!(replay.view().read_only.is_none() && state(replay.simulation()) == state(original.simulation()));
        ends.push(recording.input_log.end);
    }
    assert!(ends.is_sorted() && ends[0] < 60 && ends[ends.len() - 1] > 340, "{ends:?}");
}

#[test]
fn one_that_no_longer_matches_opens_whole_as_it_happened_and_says_why() {
    let mut original = rung();
    let text = unpacked(&recorded(&original.view().input_log));
    // As if this build weighed otherwise, and as if it only moved people otherwise.
    let weighed = text.replacen("time > 0 and coins > 10", "time > 0 and coins > 0", 1).replacen(
        "\\\"base\\\":5",
        "\\\"base\\\":5000",
        1,
    );
    let drifted = text.replacen("\"check\":\"", "\"check\":\"0\",\"was\":\"", 1);
    for (text, reason) in [
        (weighed, "at tick 30, A chose “greet” in door, but in this version chose “boast”"),
        (drifted, "by tick 29, the characters would stand or feel otherwise"),
    ] {
        let mut replay = opened(text);
        let view = replay.view();
        assert!(view.read_only.as_ref().is_some_and(|why| why.contains(reason)), "{:?}", view.read_only);
        assert_eq!((view.tick, view.input_log.end), (400, 400));
        for tick in [300, 42] {
            [&mut original, &mut replay].into_iter().for_each(|runner| runner.handle(Command::Seek(tick)));
            let [was, shown] = [&original, &replay].map(Runner::view);
            assert!(was.figures[0].position_m.distance(shown.figures[0].position_m) < 0.01);
            assert!(
                was.lanes[0].len() == shown.lanes[0].len()
                    && was.lanes[0].iter().zip(shown.lanes[0].iter()).all(|(a, b)| a.0 == b.0 && a.1.is_like(b.1))
            );
        }
        replay.handle(Command::Back(StepUnit::Decision));
        assert_eq!(replay.view().shown_tick(), Some(BELL));
        replay.handle(set_coins(20.0));
        assert!(replay.view().remark.unwrap().contains("read-only") && replay.view().branches.len() == 1);
    }
}

#[test]
fn a_newer_format_is_refused_and_no_damage_is_a_panic() {
    let bytes = recorded(&rung().view().input_log);
    let text = unpacked(&bytes);
    assert!(matches!(Recording::from_bytes(text.replacen(":1,", ":2,", 1).into()), Err(RecordingError::Newer(2))));
    assert!(matches!(Recording::from_bytes(b"{\"format\": 1}\n".into()), Err(RecordingError::NotARecording)));
    let escaping = Recording::from_bytes(text.replacen("shop.goal.json", "../shop.goal.json", 1).into()).unwrap();
    assert!(escaping.input_log.start.scene().program.goals.id("shop").is_none());

    let (mut rng, mut opened_count) = (Rng::new(5, &[]), 0);
    for _ in 0..150 {
        let mut damaged = text.clone();
        for _ in 0..3 {
            let digits: Vec<_> = damaged.match_indices(|c: char| c.is_ascii_digit()).map(|(at, _)| at).collect();
            let at = digits[rng.below(digits.len())];
            damaged.replace_range(at..=at, ["0", "7", "99999999999999999", "-1", "1e300", "],["][rng.below(6)]);
        }
        let Ok(recording) = Recording::from_bytes(damaged.into()) else { continue };
        let mut replay = Runner::replaying(Arc::new(recording));
        for tick in [u64::MAX, 7] {
            replay.handle(Command::Seek(tick));
            assert_eq!(replay.view().figures.len(), replay.view().scene.people.len());
        }
        opened_count += 1;
    }
    assert!(opened_count > 100);
}

#[test]
fn one_that_is_larger_than_any_other_file_may_be_opens_whole() {
    let (folder, bytes) = (tempfile::tempdir().unwrap(), recorded(&rung().view().input_log));
    let path = folder.path().join("long.mienrec");
    std::fs::write(&path, &bytes).unwrap();
    // Nothing is read past a recording's end, so this takes neither room nor time.
    std::fs::File::options().write(true).open(&path).unwrap().set_len(300 << 20).unwrap();
    let recording = Recording::open(&path, &|_| true).unwrap();
    assert_eq!((&recording.warning, recording.input_log.end), (&None, 400));
    assert!(recording.trace().eq(Recording::from_bytes(bytes).unwrap().trace()));
}

#[test]
#[ignore = "it reads 44 million positions"]
fn frames_that_would_fill_the_memory_are_thinned_and_the_recording_is_whole() {
    use std::io::Write;

    let (text, end) = (unpacked(&recorded(&rung().view().input_log)), 6 * 44_000);
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    let people = serde_json::json!({"tick": 0, "people": Vec::from_iter((0..1000).map(|it| it.to_string()))});
    writeln!(packed, "{}\n{people}", text.lines().next().unwrap()).unwrap();
    let others = ",[0,0,0,0]".repeat(999);
    for tick in (0..=end).step_by(6) {
        writeln!(packed, r#"{{"tick":{tick},"frame":{{"at":[[{tick},0,0,0]{others}]}}}}"#).unwrap();
    }
    writeln!(packed, r#"{{"tick":{end},"end":{{}}}}"#).unwrap();
    let recording = Recording::from_bytes(packed.finish().unwrap()).unwrap();
    assert_eq!((&recording.warning, recording.input_log.end), (&None, end));
    for tick in [0, 1001, end - 7, end] {
        assert!((recording.frame_track.at(tick)[0].position_m.x - tick as f64 / 100.0).abs() < 1e-6, "{tick}");
    }
}
