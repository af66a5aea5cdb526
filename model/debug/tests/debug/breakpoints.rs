use mien_debug::runner::{Command, Runner, StepUnit};
use mien_program::defs::{Namespace, Renames};
use mien_program::files::format::Kind;
use mien_replay::breakpoint::{Breakpoint, Trigger};
use mien_replay::part::ProjectPart;
use mien_sim::trace::RuleBase;
use mien_testing::{BELL, doorbell};
use serde_json::json;

use super::support::{debugging, play, set_coins, step, transition};

fn hit_tick(runner: &Runner) -> Option<u64> {
    let view = runner.view();
    view.hit.as_ref().map(|hit| hit.tick).inspect(|&tick| assert_eq!(view.shown_tick(), Some(tick)))
}

#[test]
fn each_kind_is_hit_at_the_same_ticks_forwards_and_backwards() {
    let files = doorbell().set(
        "all.rules/goal/glow",
        json!({"on": "bell", "then": [{"type": "unload", "profile": "happy"}, {"type": "load", "profile": "happy"}]}),
    );
    let rings = Some([BELL, BELL + 300, BELL + 600]);
    for (trigger, expected, text) in [
        (
            Trigger::Part(ProjectPart::State { machine: "door".into(), name: "door".into() }),
            rings,
            "A came to the state “door” in door.",
        ),
        (
            Trigger::Part(ProjectPart::Rule { file: "all".into(), base: RuleBase::Goal, name: "answer".into() }),
            rings,
            "A followed the goal rule “answer”.",
        ),
        (Trigger::Part(ProjectPart::Profile { name: "happy".into() }), rings, "loaded the profile “happy”."),
        (
            Trigger::Expression("has_goal(answer) and joy > 1".into()),
            rings,
            "A came to meet “has_goal(answer) and joy > 1”.",
        ),
        (Trigger::Part(ProjectPart::Goal { name: "answer".into() }), None, "the goal “answer”."),
        (Trigger::Part(transition("leave")), None, "A chose “leave” in door."),
        (Trigger::Unlikely(0.2), None, "A chose “leave” in door, with a chance of 1"),
    ] {
        let mut runner = debugging(&files);
        runner.handle(Command::Breakpoints(vec![Breakpoint::on(trigger.clone())]));
        let ticks = [(); 3].map(|()| {
            step(&mut runner, StepUnit::Breakpoint);
            assert!(
                runner.view().hit.is_some_and(|hit| hit.text.contains(text)),
                "{trigger:?}: {:?}",
                runner.view().hit
            );
            hit_tick(&runner).unwrap()
        });
        assert_eq!(ticks, expected.unwrap_or(ticks), "{trigger:?}");
        for tick in [Some(ticks[1]), Some(ticks[0]), None] {
            runner.handle(Command::Back(StepUnit::Breakpoint));
            assert_eq!(runner.view().remark.is_none().then(|| hit_tick(&runner).unwrap()), tick, "{trigger:?}");
        }
    }
}

#[test]
fn playing_stops_at_a_hit_for_the_character_that_it_is_limited_to() {
    let files = doorbell().place("B", [5.0, 5.0], json!({"facts": {"coins": 6}}));
    let on = |name: &str, character: &str| Breakpoint {
        character: Some(character.into()),
        ..Breakpoint::on(Trigger::Part(ProjectPart::Goal { name: name.into() }))
    };
    let mut runner = debugging(&files);
    runner.handle(Command::Breakpoints(vec![
        on("shop", "A"),
        Breakpoint { is_enabled: false, ..on("answer", "A") },
        on("shop", "B"),
    ]));
    play(&mut runner, 500);
    let view = runner.view();
    assert_eq!(view.hit.map(|hit| (hit.breakpoint, hit.tick)), Some((2, BELL)));
    assert_eq!(&**view.scene.people.name(view.mind_view.unwrap().person), "B");
}

#[test]
fn an_input_that_makes_an_expression_true_is_a_hit() {
    let mut runner = debugging(&doorbell());
    runner.handle(Command::Breakpoints(vec![Breakpoint::on(Trigger::Expression("coins > 8".into()))]));
    play(&mut runner, 10);
    runner.handle(set_coins(9.0));
    play(&mut runner, 100);
    assert_eq!(hit_tick(&runner), Some(10));
}

#[test]
fn they_follow_renames_and_say_when_they_can_never_be_hit() {
    let mut renames = Renames::of(Namespace::State("door".into()).of("met"), "old friends");
    renames.extend(Renames::of(Namespace::Asset(Kind::Machine).of("door"), "gate"));
    renames.extend(Renames::of(Namespace::Fact.of("coins"), "gold"));
    let state =
        |machine: &str, name: &str| Trigger::Part(ProjectPart::State { machine: machine.into(), name: name.into() });
    assert_eq!(state("door", "met").renamed(&renames), state("gate", "old friends"));
    let expression = Trigger::Expression("at(door, met) or at(door, door) and target.coins > coins".into());
    assert_eq!(
        expression.renamed(&renames),
        Trigger::Expression("at(gate, `old friends`) or at(gate, door) and target.gold > gold".into())
    );

    let scene = debugging(&doorbell()).view().scene;
    let fault = |trigger| Breakpoint::on(trigger).fault(&scene).unwrap_or_default();
    assert_eq!(fault(expression), "");
    assert!(fault(state("gate", "met")).contains("There is no state “met” in gate"));
    assert!(fault(Trigger::Expression("taking(door, gret)".into())).contains("Did you mean \"greet\"?"));
}
