use mien_sim::protocol::Stimulus;
use mien_testing::{Files, Run};
use serde_json::json;

/// The shipped campus with only a guardian, "G", and a novice who is stuck, "N".
fn meeting(guardian: &str, novice: &str) -> Files {
    let pair = json!({"N": {"character": novice, "at": [20, 21]}, "G": {"character": guardian, "at": [22, 21]}});
    Files::shipped("campus")
        .remove("campus.scenario/crowds")
        .set("campus.scenario/characters", pair)
        .set("novice.character/facts", json!({"stuck": true}))
}

#[test]
fn personality_decides_whom_a_guardian_helps() {
    let helps = |guardian, novice| {
        let decisions = meeting(guardian, novice).traces(40, 3.0).like(json!({"state": "asked"}));
        1.0 - decisions.share(json!({"chosen": "send away"}))
    };
    assert!(helps("corvin", "nico") > helps("corvin", "wren") + 0.3);
    assert!(helps("sefa", "wren") > helps("sefa", "nico") + 0.3);
    assert!(helps("alba", "wren") > helps("grim", "wren") + 0.3);
}

#[test]
fn a_guardians_colour_opacity_and_pace_show_its_mood() {
    let after = |event: &str| {
        let mut run = meeting("corvin", "nico")
            .remove("campus.scenario/characters/N")
            .remove("guardian.character/idle/ponder")
            .set("campus.scenario/events", json!({"test": {"event": event, "target": "G"}}))
            .run(1);
        let trail = run.sample(3.0, |run: &Run| run.position("G"));
        let walked_m: f64 = trail.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
        (run.0.minds().appearance(run.person("G")), walked_m)
    };
    let (usual, usual_m) = after("nothing");
    assert!(after("thanks").0.tint_amount > usual.tint_amount + 0.1);
    assert!(after("complaint").0.tint_amount < usual.tint_amount - 0.1);
    assert!(after("effort").0.opacity < usual.opacity - 0.1);
    assert!(after("exam").1 > 1.3 * usual_m);
}

#[test]
fn a_right_answer_solves_an_enigma_and_a_wrong_one_does_not() {
    for (answers, solved) in [(["A hole", "A quarter"], 1.0), (["A debt", "A half"], 0.0)] {
        let mut run = meeting("alba", "nico").remove("campus.scenario/characters/N").run(1);
        run.click("G");
        run.play(6.0);
        let question = run.body("G").question.clone().unwrap();
        let choice = question.choices.iter().position(|choice| answers.contains(&&**choice)).unwrap();
        run.apply(Stimulus::Answer { character: "G".into(), choice });
        run.play(1.0);
        assert_eq!(run.fact("G", "enigmas_solved"), solved);
    }
}
