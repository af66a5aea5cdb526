use mien_testing::{Files, Run};
use serde_json::{Value, json};

/// The shipped battle with only these two, face to face in the field.
fn duel(ember: &str, tide: &str) -> Files {
    let pair = json!({
        "E": {"character": ember, "at": [29, 20]},
        "T": {"character": tide, "at": [34, 20], "turn": 180},
    });
    Files::shipped("battle").remove("field.scenario/crowds").set("field.scenario/characters", pair)
}

fn first_choices(files: &Files, seconds: f64, pattern: Value) -> Vec<String> {
    let first = |mut run: Run| run.play(seconds).like(pattern.clone()).column("chosen").first().map(|&c| c.to_owned());
    files.runs(60).filter_map(first).collect()
}

#[test]
fn the_same_enemy_frightens_a_coward_more() {
    let fear = |courage: u8| {
        let mut run = duel("osk", "tull").set("osk.character/traits/courage", json!(courage)).run(1);
        run.play(0.1);
        -run.stirred_mood("E", "confidence")
    };
    assert!(fear(90) > 0.0 && fear(10) > 3.0 * fear(90), "{} against {}", fear(10), fear(90));
}

#[test]
fn cowards_fight_only_weak_enemies() {
    let attacks = |ember, tide| {
        let choices = first_choices(&duel(ember, tide), 0.1, json!({"character": "E", "state": "sizing up"}));
        assert_eq!(choices.len(), 60);
        choices.iter().filter(|choice| *choice == "attack").count()
    };
    assert_eq!(attacks("osk", "tide_veteran"), 0);
    assert!(attacks("osk", "tide_recruit") >= 15);
    assert!(attacks("brenna", "tide_veteran") >= 50);
    let cornered = duel("osk", "tull").traces(10, 60.0);
    assert!(cornered.count(json!({"character": "T", "behaviour": "charge"})) >= 10);
    assert_eq!(cornered.count(json!({"character": "E", "behaviour": "strike"})), 0);
}

#[test]
fn the_lazy_go_round_hills() {
    let crossings = |laziness: u8| {
        let files = Files::shipped("battle")
            .remove("field.scenario/crowds")
            .set("field.scenario/characters", json!({"Tull": {"character": "tull", "at": [55, 20]}}))
            .set("tull.character/traits", json!({"laziness": laziness, "perseverance": 90}));
        let crosses = |mut run: Run| {
            let areas = &run.0.scene().areas;
            let top = areas.iter().find(|area| &*area.name == "east hill").unwrap().shape.grown(-1.0);
            let trail = run.sample(60.0, |run| run.position("Tull"));
            let outward = trail.iter().position(|spot| spot.x < 38.0).expect("he reaches the field");
            trail[..outward].iter().any(|&spot| top.contains(spot))
        };
        files.runs(12).map(crosses).filter(|&crossed| crossed).count()
    };
    assert_eq!((crossings(92), crossings(10)), (0, 12));
}

#[test]
fn the_treacherous_accept_more_offers() {
    let accepted = |loyalty: u8| {
        let files = duel("ilo", "vesna").set("vesna.character/traits/loyalty", json!(loyalty));
        let choices = first_choices(&files, 8.0, json!({"character": "T", "state": "offered"}));
        assert!(choices.len() >= 40, "only {} offers", choices.len());
        choices.iter().filter(|choice| *choice == "accept").count() as f64 / choices.len() as f64
    };
    assert!(accepted(8) > 0.7);
    assert!(accepted(92) < 0.3);
}

#[test]
fn the_four_rules_of_silva_et_al_fire() {
    for mut run in Files::shipped("battle").runs(3) {
        let trace = run.play(150.0);
        for (base, rule) in [
            ("feeling", "grieve at a killing"),
            ("goal", "persevere"),
            ("goal", "hope for a deal"),
            ("action", "parley"),
        ] {
            assert!(trace.count(json!({"base": base, "rule": rule})) > 0, "{rule} never fired");
        }
    }
}

#[test]
fn a_sensitive_witness_of_a_friends_kill_is_sad_and_likes_the_friend_less() {
    let mut run = duel("ember_recruit", "tull")
        .set("field.scenario/characters/E", json!({"character": "maren", "at": [29, 20]}))
        .set("field.scenario/events/kill", json!({"event": "kill", "actor": "T"}))
        .run(1);
    run.play(0.1);
    assert!(run.stirred_mood("E", "joy") < -6.0);
    assert!(run.attitude("E", "liking", "T").unwrap() < 2.0, "friends rest at 5");
}

#[test]
fn only_the_perseverant_keep_their_goal_when_tired() {
    let gives_up = |perseverance: u8| {
        let files = duel("osk", "tull")
            .remove("field.scenario/characters/E")
            .remove("campaign.machine/transitions/fall back")
            .set("tull.character/traits/perseverance", json!(perseverance));
        let trace = files.traces(5, 70.0);
        assert!(trace.count(json!({"rule": "lose heart"})) >= 5);
        trace.count(json!({"goal": "campaign", "change": "dropped"})) > 0
    };
    assert!(gives_up(20) && !gives_up(90));
}
