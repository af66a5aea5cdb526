//! The game's own actions.

use mien_model::host::{Action, Argument, Character, ErrorKind, Game, Target};
use mien_testing::Files;
use serde_json::json;

use super::support::{TICK_S, enter, stage, traced, with_a};

fn at_a_door() -> Files {
    let door = json!({"arguments": {"force": 0, "key": "iron", "quietly": true}, "results": {"opened": 0, "locked": 1}, "seconds": 2});
    let open = json!([{"type": "action", "action": "open_door", "target": "user", "with": {"force": "openness / 10", "key": "brass"}}]);
    let transitions = json!({
        "try": {"from": "a", "to": "b", "do": open},
        "enter": {"from": "b", "to": "z", "when": "result(open_door, opened)"},
        "knock": {"from": "b", "to": "z", "when": "result(open_door, locked)"},
        "curse": {"from": "a", "to": "z", "on": "failed", "when": "result(open_door, locked)"},
    });
    stage()
        .set("mien/game/actions/open_door", door)
        .pursuing(json!({"a": {}, "b": {}, "z": {"end": true}}), transitions)
}

fn begun(files: &Files) -> (Game, Character) {
    let (mut game, a) = with_a(files);
    game.place(game.user(), [1.0, 0.0], 0.0).unwrap();
    (game, a)
}

fn first_choice(game: &mut Game, seconds: f64) -> Option<String> {
    Some(traced(game, seconds, "decision", "A").first()?["chosen"].as_str()?.to_owned())
}

#[test]
fn an_action_waits_for_the_game_and_its_machine_reads_the_result() {
    for (result, has_failed, chosen) in
        [("opened", false, "enter"), ("locked", false, "knock"), ("locked", true, "curse")]
    {
        let (mut game, a) = begun(&at_a_door());
        assert_eq!(first_choice(&mut game, 30.0), None);
        let step = game.step(a).unwrap().unwrap();
        assert_eq!((step.action, step.game_action, step.seconds), (Action::Game, Some("open_door"), 2.0));
        assert_eq!(step.target, Some(Target::Character(game.user())));
        let arguments =
            [("force", Argument::Number(5.0)), ("key", Argument::Text("brass")), ("quietly", Argument::Number(1.0))];
        assert!(step.arguments().eq(arguments));

        let id = step.id;
        if has_failed { game.fail_with(a, id, result) } else { game.finish_with(a, id, result) }.unwrap();
        let saved = game.save();
        game.restore(&saved).unwrap();
        assert_eq!(first_choice(&mut game, TICK_S).as_deref(), Some(chosen));
        let saved = game.save();
        game.restore(&saved).unwrap();
        assert_eq!(game.value(a, &format!("result(open_door, {result})")), Ok(1.0));
    }
}

#[test]
fn a_result_is_never_guessed() {
    let (mut game, a) = begun(&at_a_door());
    let id = game.step(a).unwrap().unwrap().id;
    assert!(game.finish(a, id).unwrap_err().to_string().contains("one of opened, locked"));
    let error = game.finish_with(a, id, "opend").unwrap_err();
    assert!(error.kind() == ErrorKind::UnknownName && error.to_string().contains("\"opened\""), "{error}");

    let (mut game, a) = with_a(&stage().performing(json!([{"type": "wander"}])));
    let id = game.step(a).unwrap().unwrap().id;
    assert!(game.finish_with(a, id, "opened").is_err() && game.use_stand_in(a, id).is_err());
}

#[test]
fn a_game_can_leave_an_action_to_its_stand_in() {
    let (mut game, a) = begun(&at_a_door());
    game.use_stand_in(a, game.step(a).unwrap().unwrap().id).unwrap();
    assert_eq!(first_choice(&mut game, 1.9), None);
    let saved = game.save();
    game.restore(&saved).unwrap();
    assert_eq!(first_choice(&mut game, 0.2).as_deref(), Some("knock"));
}

#[test]
fn only_a_stand_in_fails_by_chance() {
    let files = at_a_door().set("mien/game/actions/open_door/fails", json!(1));
    let (mut game, a) = begun(&files);
    game.finish_with(a, game.step(a).unwrap().unwrap().id, "opened").unwrap();
    assert_eq!(first_choice(&mut game, TICK_S).as_deref(), Some("enter"));

    let (mut game, a) = begun(&files);
    game.use_stand_in(a, game.step(a).unwrap().unwrap().id).unwrap();
    assert!(traced(&mut game, 3.0, "goal", "A").iter().any(|line| line["reason"] == "game"));
}

#[test]
fn a_game_is_never_told_to_walk_to_nobody() {
    let (mut game, a) = with_a(&stage().performing(json!([{"type": "go_to"}])));
    assert_eq!(game.step(a).unwrap().unwrap().action, Action::Stand);
    assert!(traced(&mut game, 1.0, "goal", "A").iter().any(|line| line["reason"] == "no_target"));

    let (mut game, a) = with_a(&stage().set("chase.behaviour", json!({"steps": [{"type": "go_to"}]})));
    let quarry = enter(&mut game, "B", "plain", 9.0);
    game.perform(a, "chase", Some(Target::Character(quarry))).and_then(|()| game.advance(TICK_S)).unwrap();
    assert_eq!(game.step(a).unwrap().unwrap().action, Action::GoTo);
    game.remove(quarry).unwrap();
    assert_eq!(game.step(a), Ok(None));
}
