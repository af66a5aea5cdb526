use mien_base::random::Rng;
use mien_program::defs::profile::StackChange;
use mien_sim::protocol::{Instruction, Stimulus};
use mien_sim::scene::Setup;
use mien_testing::Run;
use serde_json::json;

use super::{adjust, send, set, values, yard};

fn limited(level: usize) -> Run {
    let ceiling = values(&[("people", 3.0), ("warmth", 2.5), ("attention", 5.0)]);
    Run::with(&yard(), Setup { level: Some(level), ceiling, ..Setup::default() })
}

#[test]
fn no_sequence_of_controls_levels_and_changes_passes_it() {
    let mut is_reached = false;
    for seed in 0..6 {
        let (mut run, mut dice) = (limited(1 + seed as usize % 2), Rng::new(seed, &[]));
        for _ in 0..120 {
            let stimulus = match dice.below(8) {
                0 | 1 => set(["people", "warmth", "attention"][dice.below(3)], dice.between(-5.0, 15.0)),
                2 => Stimulus::SetControls {
                    values: run.0.scene().scenario.exposure.levels[dice.below(2)].values.clone(),
                },
                3 => adjust("A", "agreeableness", dice.between(-150.0, 50.0)),
                4 => adjust("A", ["warm", "surly"][dice.below(2)], dice.between(-2.0, 2.0)),
                5 => send(["A", "guest 2", "guest 7"][dice.below(3)], Instruction::ALL[dice.below(4)]),
                6 => Stimulus::SetTrait { character: "A".into(), name: "agreeableness".into(), value: 0.0 },
                _ => Stimulus::Stack {
                    character: "A".into(),
                    profile: "surly".into(),
                    toward: None,
                    change: StackChange::Load,
                },
            };
            run.apply(stimulus);
            assert_eq!(run.play(0.2).count(json!({"behaviour": "come over when asked"})), 0);
            // These are what A would have with every control at the ceiling.
            assert!(run.agreeableness("A") >= 30.0 - 1e-9 && run.node("A", "friendliness") >= -0.25 - 1e-9);
            assert!(run.node("A", "eye_contact") <= 0.25 && run.fact("A", "noise") <= 50.0 && run.crowd() <= 3);
            is_reached |= run.agreeableness("A") < 30.001 && run.controls().values()["warmth"] > 2.5;
        }
    }
    assert!(is_reached, "no change to one person went as far as the ceiling");
}

#[test]
fn it_says_what_it_holds_back() {
    let run = limited(1);
    for (stimulus, expected) in [
        (set("warmth", 0.0), Some("This client's ceiling holds warmth at 2.5.")),
        (set("warmth", 10.0), None),
        (adjust("A", "surly", 1.0), Some("That would take A past this client's ceiling on warmth.")),
        (adjust("A", "surly", -1.0), None),
        (send("A", Instruction::ComeOver), Some("That is past this client's ceiling on attention.")),
        (send("A", Instruction::Look), None),
    ] {
        assert_eq!(run.controls().objection(&stimulus).as_deref(), expected);
    }
    assert_eq!(run.controls().describe(&set("warmth", 0.0)).unwrap(), "warmth: 5 to 2.5");
}

#[test]
fn lowering_it_eases_the_scene_and_lifting_it_makes_nothing_harder() {
    let mut run = Run::with(&yard(), Setup { level: Some(2), ..Setup::default() });
    run.apply(adjust("A", "agreeableness", -15.0));
    run.apply(send("B", Instruction::ComeOver));
    run.play(0.5);
    for ceiling in [values(&[("warmth", 5.0), ("attention", 0.0)]), values(&[])] {
        run.apply(Stimulus::SetCeiling { ceiling });
        run.play(6.0);
        assert_eq!((run.controls().values()["warmth"], run.agreeableness("A")), (5.0, 40.0));
        assert!(run.distance("B", "user") > 6.0);
    }
}

#[test]
fn looks_that_are_asked_for_do_not_add_up_past_it() {
    let mut run = limited(1);
    for name in ["A", "B"] {
        run.apply(send(name, Instruction::Look));
    }
    assert_eq!(run.play(1.0).like(json!({"behaviour": "look when asked"})).column("character"), ["B"]);
}
