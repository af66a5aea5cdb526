//! One character out of a game and back.

use mien_model::host::{Character, ErrorKind, Game, Options};
use mien_testing::Files;
use serde_json::json;

use super::support::{TICK_S, enter, project, stage, traced, with_a};

fn files() -> Files {
    let recall = json!({"on": "touched", "then": [{"type": "set", "fact": "recalled", "value": "debt(actor) * 100 + liking(actor)"}]});
    stage()
        .set(
            "mien/facts",
            json!({"debt": {"scope": "pair"}, "coins": {"scope": "character"}, "recalled": {"scope": "character"}}),
        )
        .set("mien/attitudes/liking", json!({"half_life": 1e12}))
        .set("all.rules/feeling/recall", recall)
}

/// What one remembers of another: their debt in the hundreds, and their liking.
fn recalled(game: &mut Game, [holder, about]: [Character; 2]) -> f64 {
    game.touch(about, holder)
        .and_then(|()| game.advance(TICK_S))
        .and_then(|_| game.value(holder, "recalled"))
        .unwrap()
        .round()
}

#[test]
fn two_people_remember_each_other_whoever_leaves_and_returns_first() {
    for (first_back, is_game_saved) in [(0, false), (1, false), (0, true), (1, true)] {
        let (mut game, a) = with_a(&files());
        let b = enter(&mut game, "B", "plain", 1.0);
        for (holder, about, amount) in [(a, b, 1.0), (b, a, 2.0)] {
            game.set_pair_fact(holder, about, "debt", amount).unwrap();
            game.set_feeling(holder, "liking", Some(about), amount + 4.0).unwrap();
        }
        game.advance(1.0).and_then(|_| game.set_fact(Some(a), "coins", 3.0)).unwrap();
        let saved = [a, b].map(|who| {
            let saved = game.save_character(who).unwrap();
            game.remove(who).and_then(|()| game.advance(5.0)).map(|_| saved).unwrap()
        });
        for index in [first_back, 1 - first_back] {
            game.restore_character(&saved[index]).unwrap();
            if is_game_saved {
                let saved = game.save();
                game.restore(&saved).unwrap();
            }
            game.advance(1.0).unwrap();
        }
        let [a, b] = ["A", "B"].map(|name| game.find(name).unwrap());
        assert_eq!([[a, b], [b, a]].map(|pair| recalled(&mut game, pair)), [105.0, 206.0], "{first_back} first");
        assert_eq!((game.value(a, "coins"), game.losses()), (Ok(3.0), &[][..]));
    }
}

#[test]
fn a_restored_character_can_be_read_before_their_next_tick() {
    let (mut game, a) = with_a(&files());
    game.set_fact(Some(a), "coins", 3.0).and_then(|()| game.advance(1.0)).unwrap();
    let saved = game.save_character(a).unwrap();
    game.remove(a).and_then(|()| game.advance(1.0)).unwrap();
    let back = game.restore_character(&saved).unwrap();
    assert_eq!(game.value(back, "coins"), Ok(3.0));
}

#[test]
fn a_character_keeps_their_timer_in_a_game_whose_clock_is_behind() {
    let files =
        files().pursuing(json!({"a": {}, "z": {"end": true}}), json!({"out": {"from": "a", "to": "z", "after": 100}}));
    let (mut game, a) = with_a(&files);
    game.advance(97.0).unwrap();
    let mut other = Game::new(&project(&files), &Options::seeded(2)).unwrap();
    other.restore_character(&game.save_character(a).unwrap()).unwrap();
    let decisions = traced(&mut other, 5.0, "decision", "A");
    assert_eq!(decisions.iter().find(|line| line["chosen"] == "out").map(|line| &line["tick"]), Some(&json!(89)));
}

#[test]
fn a_taken_name_and_the_wrong_bytes_are_refused() {
    let (mut game, a) = with_a(&files());
    let (whole, own) = (game.save(), game.save_character(a).unwrap());
    assert_eq!(game.restore_character(&own).unwrap_err().kind(), ErrorKind::Invalid);
    assert!(game.restore_character(&whole).unwrap_err().to_string().contains("but a saved game"));
    assert!(game.restore(&own).unwrap_err().to_string().contains("but a saved character"));
    assert!(game.save_character(game.user()).is_err() && game.save() == whole);
}
