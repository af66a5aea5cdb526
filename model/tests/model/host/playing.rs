use mien_model::host::{Action, ErrorKind, Game, Options, Project, Target, skeleton};
use mien_testing::Files;
use serde_json::{Value, json};

use super::support::{TICK_S, Town, project, stage, with_a};

#[test]
fn the_game_ends_walks_and_timed_steps_end_by_themselves() {
    let steps = json!([{"type": "go_to", "target": "user", "distance": 2, "hurry": 2}, {"type": "say", "lines": ["Halt"], "seconds": 2}]);
    let files = stage()
        .performing(steps)
        .set("task.behaviour/animations", json!({"march": {}}))
        .set("A.character/pace", json!(1.5));
    let (mut game, a) = with_a(&files);
    let walk = game.step(a).unwrap().unwrap();
    assert_eq!((walk.behaviour, walk.animation, walk.action), ("task", Some("march"), Action::GoTo));
    assert_eq!((walk.target, walk.distance_m), (Some(Target::Character(game.user())), 2.0));
    let id = walk.id;
    game.advance(60.0).unwrap();
    assert_eq!((game.step(a).unwrap().unwrap().id, game.bearing(a).unwrap().speed_m_per_s), (id, 3.0));

    game.finish(a, id).unwrap();
    game.advance(TICK_S).unwrap();
    game.finish(a, id).unwrap();
    game.advance(1.9).unwrap();
    assert_eq!(
        game.step(a).unwrap().map(|step| (step.action, step.line, step.seconds)),
        Some((Action::Say, Some("Halt"), 2.0))
    );
    game.advance(0.2).unwrap();
    assert_eq!(game.step(a).unwrap().unwrap().behaviour, "stand");
}

#[test]
fn a_failed_step_ends_its_goal() {
    let (mut game, a) = with_a(&stage().performing(json!([{"type": "wander", "distance": 3}])));
    game.fail(a, game.step(a).unwrap().unwrap().id).unwrap();
    game.advance(TICK_S).unwrap();
    let lines: Vec<Value> = game.trace().map(|line| serde_json::from_str(&line).unwrap()).collect();
    assert!(
        lines.iter().any(|line| line["goal"] == "task" && line["change"] == "failed" && line["reason"] == "game"),
        "{lines:?}"
    );
}

#[test]
fn frames_of_any_length_come_to_thirty_ticks_a_second() {
    for rate in [7, 30, 60, 144] {
        let (mut game, _) = with_a(&stage());
        let ticks: u32 = (0..10 * rate).map(|_| game.advance(1.0 / f64::from(rate)).unwrap()).sum();
        assert_eq!(ticks, 300, "at {rate} frames a second");
    }
}

#[test]
fn a_slow_frame_is_walked_evenly() {
    let (mut game, a) = with_a(&stage());
    game.place(a, [0.12, 0.0], 0.0).unwrap();
    game.advance(3.0 * TICK_S).unwrap();
    assert_eq!(game.value(a, "walking").unwrap(), 1.0);
}

#[test]
fn characters_perceive_each_other_anywhere_unless_the_filter_refuses() {
    let (mut game, a) = with_a(&stage());
    let [b, far] = ["B", "Far"].map(|name| game.add(name, "A").unwrap());
    game.place(a, [-50_000.0, 9000.0], 0.0).unwrap();
    game.place(b, [-49_999.0, 9000.0], 180.0).unwrap();
    game.place(far, [2e6, -2e6], 0.0).unwrap();
    let seen = |game: &mut Game| {
        game.advance(0.2).unwrap();
        [(a, "people_in_view"), (a, "people_near"), (b, "people_in_view"), (far, "people_in_view")]
            .map(|(who, what)| game.value(who, what).unwrap())
    };
    assert_eq!(seen(&mut game), [1.0, 1.0, 1.0, 0.0]);
    game.set_sense_filter(move |sighting| (sighting.observer, sighting.other, sighting.sense) != (a, b, "view"));
    assert_eq!(seen(&mut game), [0.0, 0.0, 1.0, 0.0]);
    game.clear_sense_filter();
    game.place(game.user(), [-49_998.0, 9000.0], 0.0).unwrap();
    assert_eq!(seen(&mut game), [2.0, 2.0, 1.0, 0.0]);
}

#[test]
fn facts_events_places_traits_and_profiles_reach_the_mind_and_its_events_come_back() {
    let files = stage()
        .set("mien/facts", json!({"coins": {"scope": "character"}, "night": {"scope": "world"}}))
        .set("stage.scenario/zones/gate", json!({"at": [30, 20], "size": [2, 2]}))
        .set("brave.profile", json!({"kind": "role", "values": {"openness": 90}}))
        .set(
            "all.rules/feeling/hit",
            json!({"on": "touched", "then": [{"type": "emit", "event": "ouch", "target": "actor"}]}),
        );
    let (mut game, a) = with_a(&files);
    game.set_fact(Some(a), "coins", 7.0).unwrap();
    game.set_fact(None, "night", 1.0).unwrap();
    game.set_places(a, &["gate"]).unwrap();
    game.set_trait(a, "Introversion", 80.0).unwrap();
    game.load_profile(a, "brave").unwrap();
    game.set_seated(a, true).unwrap();
    game.touch(game.user(), a).unwrap();
    game.advance(TICK_S).unwrap();
    let values = ["coins", "night", "inside(gate)", "extraversion", "openness", "seated"]
        .map(|what| game.value(a, what).unwrap());
    assert_eq!(values, [7.0, 1.0, 1.0, 20.0, 90.0, 1.0]);
    let events: Vec<_> = game.events().map(|event| (event.name, event.actor, event.target)).collect();
    assert_eq!(events, [("ouch", Some(a), Some(game.user()))]);
    game.unload_profile(a, "brave").unwrap();
    game.advance(TICK_S).unwrap();
    assert_eq!((game.value(a, "openness").unwrap(), game.events().count()), (50.0, 0));
}

#[test]
fn a_scenario_gives_its_walls_and_none_of_its_people() {
    let files = stage().set("stage.scenario/walls/wall", json!({"at": [10, 10], "size": [1, 20]}));
    for (options, seen) in [(Options::seeded(1), 1.0), (Options::seeded(1).in_scenario("stage"), 0.0)] {
        let mut game = Game::new(&project(&files), &options).unwrap();
        let [west, east] = ["West", "East"].map(|name| game.add(name, "A").unwrap());
        game.place(west, [8.0, 10.0], 0.0).unwrap();
        game.place(east, [12.0, 10.0], 0.0).unwrap();
        game.advance(TICK_S).unwrap();
        assert_eq!((game.value(west, "people_in_view").unwrap(), game.characters().count()), (seen, 2));
    }
}

#[test]
fn a_newcomer_with_an_old_name_has_a_new_mind_and_the_old_handle_is_stale() {
    let (mut game, old) = with_a(&stage().set("mien/facts/coins", json!({"scope": "character"})));
    game.set_fact(Some(old), "coins", 7.0).unwrap();
    game.advance(TICK_S).unwrap();
    game.set_fact(Some(old), "coins", 8.0).unwrap();
    game.remove(old).unwrap();
    let new = game.add("A", "A").unwrap();
    game.advance(TICK_S).unwrap();
    assert_eq!((game.value(new, "coins").unwrap(), game.step(old).unwrap_err().kind()), (0.0, ErrorKind::Stale));
    assert_eq!(with_a(&stage()).0.name(new).unwrap_err().kind(), ErrorKind::Stale);
}

#[test]
fn an_event_for_someone_who_is_removed_does_not_reach_a_newcomer_of_their_name() {
    let files = stage()
        .set("all.rules/feeling/glad", json!({"on": "touched", "then": [{"type": "push", "feeling": "joy", "by": 5}]}));
    let (mut game, old) = with_a(&files);
    let at_rest = game.value(old, "joy").unwrap();
    game.touch(game.user(), old).unwrap();
    game.remove(old).unwrap();
    let new = game.add("A", "A").unwrap();
    game.advance(TICK_S).unwrap();
    assert_eq!(game.value(new, "joy").unwrap(), at_rest);
}

#[test]
fn a_reload_keeps_feelings_and_changes_the_next_choice() {
    let files = stage()
        .set("all.rules/feeling/glad", json!({"on": "touched", "then": [{"type": "push", "feeling": "joy", "by": 5}]}));
    let (mut game, a) = with_a(&files);
    game.touch(game.user(), a).unwrap();
    game.advance(TICK_S).unwrap();
    let dance = json!({"steps": [{"type": "play", "seconds": 9}]});
    game.reload(&project(&files.set("dance.behaviour", dance).set("plain.character/idle/stand/do", json!("dance"))))
        .unwrap();
    game.advance(2.0).unwrap();
    assert_eq!(game.step(a).unwrap().unwrap().behaviour, "dance");
    assert!(game.value(a, "joy").unwrap() > 4.0);
}

#[test]
fn wrong_calls_say_what_is_wrong() {
    let (mut game, a) = with_a(&stage().set("mien/facts/coins", json!({"scope": "character"})));
    let broken = Project::from_files([("mien.json", "{\"format\": 1,\n\"scenario\": \"nowhere\"}")]);
    let refusals = [
        (broken.map(drop), ErrorKind::Project, "mien.json:2:13"),
        (game.add("B", "plian").map(drop), ErrorKind::UnknownName, "Did you mean \"plain\"?"),
        (game.add("user", "A").map(drop), ErrorKind::Invalid, "is taken"),
        (game.remove(game.user()), ErrorKind::Invalid, "cannot be removed"),
        (game.place(a, [f64::NAN, 0.0], 0.0), ErrorKind::Invalid, "A coordinate is NaN"),
        (game.place(a, [0.0, 0.0], f64::INFINITY), ErrorKind::Invalid, "finite"),
        (game.advance(-1.0).map(drop), ErrorKind::Invalid, "from 0 to 3600"),
        (game.set_fact(None, "coins", 1.0), ErrorKind::Invalid, "Say whose"),
        (game.set_trait(a, "joy", 1.0), ErrorKind::UnknownName, "Unknown trait"),
        (game.answer(a, 0), ErrorKind::Invalid, "offers 0 choices"),
        (game.say("Hi", None), ErrorKind::Invalid, "Place them"),
        (game.value(a, "1 +").map(drop), ErrorKind::Invalid, "In \"1 +\""),
        (game.save_flight("never.mienrec"), ErrorKind::Invalid, "is off"),
    ];
    for (result, kind, words) in refusals {
        let error = result.unwrap_err();
        assert!(error.kind() == kind && error.to_string().contains(words), "{error:?} lacks {words}");
    }
}

#[test]
fn citizens_in_a_game_talk_look_and_move_their_bodies() {
    let (mut town, mut game) = Town::new(&Files::shipped("square"), 3, 10);
    let (mut has_talked, mut has_posed) = (false, false);
    for _ in 0..1200 {
        town.frame(&mut game, TICK_S);
        for character in game.characters() {
            let bearing = game.bearing(character).unwrap();
            has_talked |= bearing.conversation.is_some() && bearing.line.is_some() && bearing.gaze.is_some();
            has_posed |= game.weights(character).unwrap().any(|(name, weight)| name != "gaze" && weight > 0.1);
        }
    }
    let pose = game.pose(game.characters().next().unwrap()).unwrap();
    assert!(has_talked && has_posed && pose.rotations.len() == skeleton().len());
    assert!(pose.rotations.iter().any(|turn| turn[3] < 0.999));
}

#[test]
fn a_game_is_given_the_points_of_a_path_and_then_asked_to_remove_a_leaver() {
    let files = Files::stage()
        .place("A", [0.0, 0.0], json!({}))
        .set("stage.scenario/paths/way", json!({"points": [[3, 4], [5, 6]]}))
        .performing(json!([{"type": "follow", "path": "way"}, {"type": "leave"}]));
    let mut options = Options::seeded(1);
    options.scenario = Some("stage".to_owned());
    let mut game = Game::new(&project(&files), &options).unwrap();
    let a = game.add("A", "A").unwrap();
    game.place(a, [0.0, 0.0], 0.0).unwrap();
    for expected in [(Action::GoTo, Some([3.0, 4.0])), (Action::GoTo, Some([5.0, 6.0])), (Action::Leave, None)] {
        game.advance(TICK_S).unwrap();
        let step = game.step(a).unwrap().unwrap();
        let spot = if let Some(Target::Spot(spot)) = step.target { Some(spot.position_m()) } else { None };
        assert_eq!((step.action, spot), expected);
        game.finish(a, step.id).unwrap();
    }
}
