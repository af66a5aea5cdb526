//! People who come and go.

use mien_base::random::Rng;
use mien_model::host::Game;
use mien_testing::Files;
use serde_json::json;

use super::support::{TICK_S, Town, enter, readings, stage, traced, with_a};

/// Leaves free slots, which later people take in a random order.
fn shuffle_slots(game: &mut Game, character: &str, seed: u64) {
    let mut extras: Vec<_> = (0..16).map(|number| game.add(&format!("extra {number}"), character).unwrap()).collect();
    for (place, &extra) in extras.iter().enumerate() {
        game.place(extra, [1000.0 * (1 + place) as f64, 0.0], 0.0).unwrap();
    }
    let mut rng = Rng::new(seed, &[]);
    while !extras.is_empty() {
        game.advance(TICK_S).unwrap();
        game.remove(extras.swap_remove(rng.below(extras.len()))).unwrap();
    }
    game.advance(TICK_S).unwrap();
}

#[test]
fn the_slots_that_people_take_change_nothing() {
    for (example, character) in [("square", "citizen"), ("cafe", "nora"), ("battle", "")] {
        let files = Files::shipped(example);
        let program = files.program();
        let character = program.characters.names().find(|&name| name >= character).unwrap();
        let [first, second] = [1, 2].map(|shuffle| {
            let (mut town, mut game) = Town::new(&files, 5, 0);
            shuffle_slots(&mut game, character, shuffle);
            (0..12).for_each(|_| town.admit(&mut game));
            // A filter that depends on the order in which it is asked.
            let mut rng = Rng::new(1, &[]);
            game.set_sense_filter(move |_| rng.below(50) != 0);
            let mut seen = Vec::new();
            for _ in 0..900 {
                seen.extend(town.frame(&mut game, 2.0 * TICK_S));
                town.meddle(&mut game);
            }
            seen.extend(readings(&game));
            (seen, game.save())
        });
        assert_eq!(first.0.iter().zip(&second.0).find(|(a, b)| a != b), None, "in {example}");
        assert!(first == second && first.0.len() > 1000, "in {example}");
    }
}

#[test]
fn a_newcomer_in_the_slot_of_someone_removed_inherits_nothing_that_was_about_them() {
    let grudge = json!([
        {"type": "push", "feeling": "dislike", "by": 5},
        {"type": "set", "fact": "blows", "value": 1, "about": "actor"},
        {"type": "activate", "goal": "chase", "target": "actor"},
    ]);
    let files = Files::stage()
        .set("mien/facts/blows", json!({"scope": "pair"}))
        .set("chase.goal", json!({"repeat": "once"}))
        .set("chase.behaviour", json!({"steps": [{"type": "go_to"}]}))
        .set("all.rules/action/chase", json!({"goal": "chase", "do": "chase"}))
        .set("all.rules/goal/resent", json!({"on": "touched", "then": grudge}))
        .set(
            "all.rules/feeling/recognise",
            json!({"on": "entered_view", "when": "blows(actor) or dislike(actor) > 1", "then": [{"type": "emit", "event": "cry"}]}),
        );
    let (_, mut game) = Town::new(&files, 1, 0);
    let enter = |game: &mut Game, name: &str, east_m: f64| enter(game, name, "plain", east_m);
    let (victim, bully) = (enter(&mut game, "Victim", 0.0), enter(&mut game, "Bully", 3.0));
    game.set_detail(victim, mien_model::host::Detail::Reduced).unwrap();
    for _ in 0..2 {
        let bully = game.find("Bully").unwrap();
        game.touch(bully, victim).unwrap();
        game.advance(0.5).unwrap();
        assert_eq!(game.step(victim).unwrap().unwrap().behaviour, "chase");

        game.remove(bully).unwrap();
        enter(&mut game, "Bully", 3.0);
        game.advance(0.2).unwrap();
        let stands_at_once =
            format!(r#""tick":{},"kind":"act","character":"Victim","behaviour":"stand""#, game.ticks() - 6);
        assert!(game.trace().any(|line| line.contains(&stands_at_once)));
        assert_eq!(game.value(victim, "has_goal(chase)"), Ok(0.0));
        assert!(game.trace().any(|line| line.contains("entered_view") && line.contains("\"actor\":\"Bully\"")));
        assert_eq!(game.events().count(), 0);
    }
    assert!(game.name(bully).is_err());
}

#[test]
fn an_event_is_noticed_though_its_actor_is_removed_in_the_same_frame() {
    let files = stage().set("mien/events/shout", json!({}));
    for is_name_reused in [false, true] {
        let (mut game, _) = with_a(&files);
        let victim = enter(&mut game, "Victim", "plain", 3.0);
        game.advance(0.3).unwrap();
        game.send_event("shout", Some(victim), None, 1.0).and_then(|()| game.remove(victim)).unwrap();
        if is_name_reused {
            enter(&mut game, "Victim", "plain", -50.0);
        }
        let saved = game.save();
        game.restore(&saved).unwrap();
        let noticed = traced(&mut game, 0.2, "noticed", "A");
        let shout = noticed.iter().find(|line| line["event"] == "shout").expect("A hears it");
        let expected = if is_name_reused { json!([null, [3.0, 0.0]]) } else { json!(["Victim", null]) };
        assert_eq!(json!([shout["actor"], shout["at"]]), expected);
        assert_eq!(game.value(game.find("A").unwrap(), "people_in_view"), Ok(0.0));
    }
}

#[test]
fn a_character_s_own_last_event_is_noticed_too() {
    let cry = json!({"steps": [{"type": "emit", "event": "cry"}, {"type": "wait", "seconds": 9}]});
    let (mut game, _) = with_a(&stage().set("cry.behaviour", cry));
    let victim = enter(&mut game, "Victim", "plain", 3.0);
    game.advance(0.3).and_then(|_| game.perform(victim, "cry", None)).and_then(|()| game.advance(TICK_S)).unwrap();
    assert_eq!(game.events().count(), 1);
    game.remove(victim).unwrap();
    assert!(traced(&mut game, 0.2, "noticed", "A").iter().any(|line| line["event"] == "cry"));
}

#[test]
fn someone_not_yet_placed_thinks_but_is_not_seen_and_sees_nobody() {
    let (mut game, a) = with_a(&stage());
    game.place(a, [-2.0, 0.0], 0.0).unwrap();
    let (ghost, _) = (game.add("Ghost", "plain").unwrap(), enter(&mut game, "Far", "plain", 5.0));
    game.advance(0.5).unwrap();
    let saved = game.save();
    game.restore(&saved).and_then(|()| game.advance(0.3)).unwrap();
    let seen = |game: &Game| [a, ghost].map(|who| game.value(who, "people_in_view").unwrap());
    assert_eq!((seen(&game), game.step(ghost).unwrap().unwrap().behaviour), ([1.0, 0.0], "stand"));
    game.place(ghost, [0.0, 0.0], 0.0).and_then(|()| game.advance(0.2)).unwrap();
    assert_eq!(seen(&game), [2.0, 1.0]);
}
