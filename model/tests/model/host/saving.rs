use std::io::Read;

use mien_base::random::Rng;
use mien_model::host::{ErrorKind, Game, Options};
use mien_testing::{Files, doorbell};
use serde_json::{Value, json};

use super::support::{TICK_S, Town, project, readings};

fn unpacked(saved: &[u8]) -> Value {
    let mut text = String::new();
    flate2::read::GzDecoder::new(saved).read_to_string(&mut text).unwrap();
    serde_json::from_str(&text).unwrap()
}

#[test]
fn saving_and_restoring_at_any_frame_equals_an_unbroken_run() {
    for (seed, example) in (0..).zip(["square", "cafe", "battle", "tavern", "nightwatch"]) {
        let files =
            Files::shipped(example).set("angry.profile", json!({"kind": "temporary", "values": {"neuroticism": 90}}));
        let mut options = Options::seeded(seed);
        // These two need their objects and paths. The tavern is moved to where the town's people walk.
        options.scenario = [("tavern", "tavern"), ("nightwatch", "yard")]
            .iter()
            .find(|(name, _)| *name == example)
            .map(|(_, scenario)| (*scenario).to_owned());
        let files =
            if example == "tavern" { files.set("tavern.scenario/objects/bar/at", json!([-95, 0])) } else { files };
        let ((mut town, mut unbroken), (mut twin, mut broken)) =
            (Town::with(&files, &options, 9), Town::with(&files, &options, 9));
        let (project, mut rng, mut decisions) = (project(&files), Rng::new(seed, &[]), 0);
        for frame in 0..1500 {
            let seconds = rng.between(0.01, 0.08);
            let seen = town.frame(&mut unbroken, seconds);
            assert_eq!(twin.frame(&mut broken, seconds), seen, "{example}, frame {frame}");
            decisions += seen.iter().filter(|line| line.contains("\"decision\"")).count();
            town.meddle(&mut unbroken);
            twin.meddle(&mut broken);
            if rng.below(25) == 0 {
                let saved = broken.save();
                broken = Game::new(&project, &Options::seeded(99)).unwrap();
                broken.restore(&saved).unwrap();
                let differing = readings(&broken).into_iter().zip(readings(&unbroken)).find(|(a, b)| a != b);
                assert_eq!(differing, None, "{example}, frame {frame}");
                assert_eq!(unpacked(&broken.save()), unpacked(&unbroken.save()), "{example}, frame {frame}");
            }
        }
        assert!(decisions > 20, "{example} made only {decisions} decisions");
    }
}

#[test]
fn a_timer_runs_on_through_a_save_and_takes_a_patched_time_from_the_same_start() {
    let with = |after: f64| {
        let transitions =
            json!({"in": {"from": "a", "to": "b", "after": 1}, "out": {"from": "b", "to": "z", "after": after}});
        let files = Files::stage().place("A", [0.0, 0.0], json!({}));
        project(&files.pursuing(json!({"a": {}, "b": {}, "z": {"end": true}}), transitions))
    };
    let mut game = Game::new(&with(5.0), &Options::seeded(1)).unwrap();
    let a = game.add("A", "A").unwrap();
    game.place(a, [0.0, 0.0], 0.0).unwrap();
    (0..90).for_each(|_| _ = game.advance(TICK_S).unwrap());
    for (after, tick) in [(5.0, 180), (7.0, 240)] {
        let mut restored = Game::new(&with(after), &Options::seeded(2)).unwrap();
        restored.restore(&game.save()).unwrap();
        let frame = |_| {
            restored.advance(TICK_S).unwrap();
            restored.trace().find(|line| line.contains("\"chosen\":\"out\""))
        };
        assert_eq!(serde_json::from_str::<Value>(&(0..300).find_map(frame).unwrap()).unwrap()["tick"], tick);
    }
}

#[test]
fn handles_outlive_a_restore_only_for_those_who_were_saved() {
    let (mut town, mut game) = Town::new(&Files::shipped("square"), 1, 2);
    town.frame(&mut game, 1.0);
    let (saved, kept, gone) = (game.save(), game.find("P1").unwrap(), game.find("P2").unwrap());
    game.remove(gone).unwrap();
    let later = game.add("Later", "anna").unwrap();
    game.advance(1.0).unwrap();
    game.restore(&saved).unwrap();
    assert_eq!((game.ticks(), game.name(kept), game.find("P2").is_some()), (30, Ok("P1"), true));
    assert_eq!([gone, later].map(|stale| game.name(stale).unwrap_err().kind()), [ErrorKind::Stale; 2]);
}

#[test]
fn a_saved_game_goes_by_name_into_a_changed_project() {
    let files = doorbell()
        .set("door.machine/transitions/leave/weights", json!({"introversion": 0}))
        .set("door.machine/transitions/boast/when", json!("false"));
    let mut game = Game::new(&project(&files), &Options::seeded(1)).unwrap();
    let a = game.add("A", "A").unwrap();
    game.set_fact(Some(a), "coins", 4.0).unwrap();
    game.send_event("bell", None, None, 1.0).unwrap();
    game.advance(0.2).unwrap();
    let (saved, joy) = (game.save(), game.value(a, "joy").unwrap());

    let patched = files
        .clone()
        .set("mien/facts", json!({"ammo": {"scope": "character", "default": 9}, "coins": {"scope": "character"}}))
        .set("aardvark.goal", json!({}))
        .set("A.character/traits/extraversion", json!(10));
    let mut game = Game::new(&project(&patched), &Options::default()).unwrap();
    game.restore(&saved).unwrap();
    let a = game.find("A").unwrap();
    let values =
        ["coins", "ammo", "joy", "extraversion", "taking(door, greet)"].map(|what| game.value(a, what).unwrap());
    assert_eq!(values, [4.0, 9.0, joy, 10.0, 1.0]);

    let rebuilt = json!({"start": "hall", "states": {"hall": {}, "out": {"end": true}}, "transitions": {"go": {"from": "hall", "to": "out", "do": "stand"}}});
    let mut game = Game::new(&project(&files.set("door.machine", rebuilt)), &Options::default()).unwrap();
    game.restore(&saved).unwrap();
    game.advance(TICK_S).unwrap();
    assert!(
        game.trace().any(|line| line.contains("\"restarted\""))
            && game.trace().any(|line| line.contains("\"chosen\":\"go\""))
    );
}

#[test]
fn bytes_that_are_no_saved_game_are_refused_and_change_nothing() {
    let (mut town, mut game) = Town::new(&Files::shipped("square"), 1, 3);
    town.frame(&mut game, 1.0);
    let saved = game.save();
    let cases =
        [(&b""[..], "no saved game"), (&saved[..saved.len() / 2], "damaged"), (br#"{"miengame": 2}"#, "has format 2")];
    for (bytes, words) in cases {
        let error = game.restore(bytes).unwrap_err();
        assert!(error.kind() == ErrorKind::SavedGame && error.to_string().contains(words), "{error}");
    }
    assert_eq!(game.save(), saved);
}

#[test]
fn no_change_to_a_saved_game_causes_a_panic_or_a_broken_pose() {
    fn leaves(value: &Value, path: String, found: &mut Vec<String>) {
        match value {
            Value::Object(members) => {
                members.iter().for_each(|(key, value)| leaves(value, format!("{path}/{key}"), found))
            }
            Value::Array(items) => {
                items.iter().enumerate().for_each(|(index, value)| leaves(value, format!("{path}/{index}"), found))
            }
            _ => {}
        }
        found.push(path);
    }
    let (mut town, mut game) = Town::new(&Files::shipped("square"), 3, 5);
    while game.characters().all(|character| game.bearing(character).unwrap().conversation.is_none()) {
        town.frame(&mut game, 0.1);
    }
    let (saved, mut paths, mut rng, mut restored) = (unpacked(&game.save()), Vec::new(), Rng::new(1, &[]), 0);
    leaves(&saved, String::new(), &mut paths);
    paths.retain(|path| !path.contains("/nodes/") || rng.below(20) == 0);
    let odd = [
        json!(0),
        json!(u64::MAX),
        json!(u32::MAX),
        json!(-1e308),
        json!(3e38),
        json!("user"),
        json!("P1"),
        json!([]),
        json!(null),
    ];
    for _ in 0..1500 {
        let (mut changed, path, value) = (saved.clone(), &paths[rng.below(paths.len())], &odd[rng.below(odd.len())]);
        *changed.pointer_mut(path).unwrap() = value.clone();
        if game.restore(changed.to_string().as_bytes()).is_ok() {
            restored += 1;
            game.advance(0.2).unwrap();
            assert!(!readings(&game).concat().contains("NaN"), "{path} = {value}");
        }
    }
    assert!(restored > 300, "only {restored} were restored");
}
