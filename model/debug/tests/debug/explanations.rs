use mien_debug::explain::{Explanation, ExplanationLine};
use mien_debug::runner::{Command, Runner, StepUnit};
use mien_replay::part::ProjectPart;
use mien_sim::scene::Setup;
use mien_sim::trace::RuleBase;
use mien_testing::{BELL, Files, assert_near, doorbell};
use serde_json::json;

use super::support::{debugging, findings, play, set_coins, step, transition};

fn text_of(explanation: &Explanation) -> String {
    let of_line = |line: &ExplanationLine| format!("{} @{}. {}", line.text, line.tick, line.details.join(" "));
    let lines = explanation.sections.iter().flat_map(|section| section.lines.iter().map(of_line));
    [explanation.summary.clone()].into_iter().chain(lines).collect::<Vec<_>>().join("\n")
}

#[track_caller]
fn assert_why_not(runner: &mut Runner, part: ProjectPart, phrases: &[&str]) {
    runner.handle(Command::Ask(Some(part)));
    let text = text_of(&findings(runner).why_not.as_ref().expect("an answer").1);
    assert!(phrases.iter().all(|phrase| text.contains(phrase)), "{text}");
}

fn rule(base: RuleBase, name: &str) -> ProjectPart {
    ProjectPart::Rule { file: "all".into(), base, name: name.into() }
}

#[test]
fn the_numbers_are_the_very_ones_that_the_decision_used() {
    let mut checked = 0;
    for (project, character) in [("square", "Anna"), ("cafe", "Nora"), ("campus", "")] {
        let mut runner = Runner::new(Files::shipped(project).program(), Setup { crowd: Some(6), ..Setup::default() });
        let people = &runner.view().scene.people;
        let name =
            people.id(character).map_or_else(|| people.names().next().unwrap().into(), |id| people.name(id).clone());
        runner.handle(Command::Focus(Some(name)));
        runner.handle(Command::Explain(true));
        for _ in 0..12 {
            step(&mut runner, StepUnit::Decision);
            // Taken down when the tick first ran, with no probe.
            let (last, (tick, why)) = (runner.view().decision.unwrap(), findings(&runner).why.clone().unwrap());
            let Some(draw) = why.sections.iter().rfind(|section| section.roll.is_some()).filter(|_| last.tick == tick)
            else {
                continue;
            };
            assert_eq!((draw.roll, draw.lines.len()), (Some(last.decision.roll), last.decision.options.len()));
            for (place, (line, option)) in draw.lines.iter().zip(&last.decision.options).enumerate() {
                let odds = line.odds.as_ref().unwrap();
                assert_eq!((&*line.text, odds.weight, odds.chance), (&*option.name, option.weight, option.chance));
                assert_eq!(odds.is_chosen, place == last.decision.chosen);
                let sum = odds.terms.iter().map(|term| term.value).sum();
                assert_near(odds.weight.unwrap_or(sum), sum, 1e-12);
                checked += 1;
            }
        }
    }
    assert!(checked > 50, "{checked}");
}

#[test]
fn why_this_goes_from_the_event_to_the_animation() {
    let mut runner = debugging(&doorbell().set("door.machine/transitions/leave/weights/introversion", json!(0)));
    play(&mut runner, BELL + 5);
    let (tick, why) = findings(&runner).why.clone().unwrap();
    let headings: Vec<_> = why.sections.iter().map(|section| &*section.heading).collect();
    assert_eq!(
        headings,
        ["What they noticed", "Rules that fired", "Which goal", "Which way from “door” in door", "What they did"]
    );
    let text = text_of(&why);
    for phrase in [
        "A chose “greet” in door, with a chance of 100%.",
        "Noticed “bell” @30",
        "Joy went from 0 to 2.",
        "It took up the goal “answer”.",
        "“coins > 10” failed, as coins was 3",
        "“wave”, the nearest to their traits: wave 20.0, nod 60.0",
    ] {
        assert!(tick == BELL && text.contains(phrase), "{phrase} is not in\n{text}");
    }
    let terms = |section: usize| -> Vec<_> {
        why.sections[section].lines[0]
            .odds
            .as_ref()
            .unwrap()
            .terms
            .iter()
            .map(|term| (term.name.to_string(), term.factors, term.value))
            .collect()
    };
    assert_eq!(
        terms(2),
        [("priority".into(), None, 2.0), ("novelty".into(), None, 3.0), ("persistence".into(), None, 1.0)]
    );
    assert_eq!(
        terms(3),
        [
            ("base".into(), None, 0.25),
            ("extraversion".into(), Some([2.0, 0.7]), 1.4),
            ("joy".into(), Some([1.0, 0.6]), 0.6)
        ]
    );
    assert_eq!(
        why.sections[1].lines.iter().map(|line| line.part.clone().unwrap()).collect::<Vec<_>>(),
        [rule(RuleBase::Feeling, "cheer"), rule(RuleBase::Goal, "answer")]
    );
}

#[test]
fn why_this_reaches_back_to_the_tick_in_which_the_goal_was_taken_up() {
    let files =
        doorbell().set("stand.behaviour", json!({"steps": [{"type": "wait", "seconds": 9}], "interruptible": false}));
    let mut runner = debugging(&files);
    play(&mut runner, 275);
    let (tick, why) = findings(&runner).why.clone().unwrap();
    assert!(
        tick >= 270 && text_of(&why).contains("Noticed “bell” @30") && text_of(&why).contains("“answer” fired @30"),
        "{}",
        text_of(&why)
    );
}

#[test]
fn why_not_a_transition_gives_the_failed_clause_or_the_odds_that_it_lost_at() {
    let mut runner = debugging(&doorbell());
    play(&mut runner, 5);
    assert_why_not(
        &mut runner,
        transition("leave"),
        &["A has made no draw at “door”", "no goal that is running door", "a chance of 12.2%"],
    );
    play(&mut runner, 100);
    assert_why_not(
        &mut runner,
        transition("boast"),
        &["At tick 30 it was not in the draw. Blocked: “coins > 10” failed, as coins was 3."],
    );
    assert_why_not(&mut runner, transition("leave"), &["At tick 30 it had a chance of 11.8%, and lost to “greet”."]);
    assert_why_not(&mut runner, transition("greet"), &["A did choose it, at tick 30"]);
    assert_why_not(&mut runner, transition("dance"), &["There is no transition “dance” in door"]);
}

#[test]
fn why_not_a_rule_or_a_goal_follows_the_chain_back() {
    let shop = || ProjectPart::Goal { name: "shop".into() };
    let mut runner = debugging(
        &doorbell()
            .set("shop.goal", json!({"repeat": "once", "priority": 0}))
            .set("other.rules/goal/idle", json!({"then": []})),
    );
    play(&mut runner, 5);
    assert_why_not(
        &mut runner,
        rule(RuleBase::Goal, "spend"),
        &["It waits for the event “bell”, which A has not noticed."],
    );
    assert_why_not(&mut runner, rule(RuleBase::Action, "browse"), &["It serves the goal “shop”"]);
    assert_why_not(
        &mut runner,
        ProjectPart::Rule { file: "other".into(), base: RuleBase::Goal, name: "idle".into() },
        &["A does not have this rule"],
    );
    play(&mut runner, 100);
    assert_why_not(
        &mut runner,
        shop(),
        &["A does not have the goal “shop”", "“spend” did not fire @30. “coins >= 5” failed, as coins was 3."],
    );
    runner.handle(set_coins(7.0));
    play(&mut runner, 230);
    assert_why_not(&mut runner, shop(), &["At tick 330 it had a chance of 0%, and lost to “answer”."]);
    assert_why_not(&mut runner, rule(RuleBase::Action, "browse"), &["the draw did not fall on its goal"]);
    play(&mut runner, 400);
    assert_why_not(&mut runner, shop(), &["Achieved the goal “shop”", "“spend” fired @630", "it is done only once"]);
}

fn why_after(files: &Files, ticks: u64) -> (Runner, Explanation) {
    let mut runner = debugging(files);
    play(&mut runner, ticks);
    let (_, why) = findings(&runner).why.clone().expect("a choice");
    (runner, why)
}

#[track_caller]
fn assert_says(explanation: &Explanation, phrases: &[&str]) {
    let text = text_of(explanation);
    phrases.iter().for_each(|phrase| assert!(text.contains(phrase), "{phrase} is not in\n{text}"));
}

#[test]
fn an_urgent_goal_is_explained_by_its_urgency_and_not_by_weights() {
    let files = doorbell().set("answer.goal/urgent", json!(true)).set("mien/facts/coins/default", json!(9));
    for (shop, reason) in [
        (json!({"priority": 50}), "“answer” is urgent, and this goal is not."),
        (json!({"priority": 1, "urgent": true}), "its priority of 1 is below the 2 of “answer”."),
        (json!({"priority": 2, "urgent": true}), "as urgent as “answer”, which was taken up first."),
    ] {
        let (mut runner, why) = why_after(&files.clone().set("shop.goal", shop), BELL + 5);
        let draw = why.sections.iter().find(|section| section.heading == "Which goal").unwrap();
        let terms: Vec<_> = draw.lines.iter().map(|line| line.odds.as_ref().unwrap().terms.len()).collect();
        assert_eq!((draw.roll, terms), (None, vec![0, 0]));
        assert_says(&why, &["answer @30. It is urgent, so there was no draw.", reason]);
        assert_why_not(&mut runner, ProjectPart::Goal { name: "shop".into() }, &["At tick 30 it lost.", reason]);
    }
}

#[test]
fn conditions_that_passed_are_given_with_their_values() {
    let files = doorbell()
        .set("mien/facts/coins/default", json!(12))
        .set("answer.goal/while", json!("coins < 99"))
        .set("all.rules/action/browse/when", json!("coins == 12"));
    let (_, why) = why_after(&files.clone().set("shop.goal/priority", json!(0)), BELL + 1);
    assert_says(
        &why,
        &[
            "“spend” fired @30. “coins >= 5” held, as coins was 12.",
            "Still wanted: “coins < 99” held, as coins was 12.",
            "Allowed: “time > 0 and coins > 10” held, as time was 1 and coins was 12.",
        ],
    );
    let (_, why) = why_after(&files.set("shop.goal/urgent", json!(true)), BELL + 1);
    assert_says(&why, &["action rule “browse” @30. “coins == 12” held, as coins was 12."]);
}

#[test]
fn a_draw_with_no_weight_says_that_it_was_even() {
    let unweighted = json!({"from": "door", "to": "gone", "do": "stand", "base": 0});
    let files = doorbell().set("door.machine/transitions", json!({"left": unweighted, "right": unweighted}));
    assert_says(&why_after(&files, BELL + 1).1, &["with a chance of 50%", "Every weight was 0"]);
}

#[test]
fn a_failed_step_is_explained() {
    let files = Files::stage()
        .place("A", [5.0, 15.0], json!({}))
        .set("stage.scenario/zones/spot", json!({"at": [35, 15]}))
        .set("stage.scenario/walls/across", json!({"at": [20, 15], "size": [0.1, 40]}))
        .performing(json!([{"type": "go_to", "target": "spot"}]));
    let phrases = ["Step 1 of “task” failed @15. There was no way to get there.", "Failed at the goal “task”"];
    let (mut runner, why) = why_after(&files, 20);
    assert_says(&why, &phrases);
    play(&mut runner, 200);
    assert_why_not(&mut runner, ProjectPart::Goal { name: "task".into() }, &phrases);
}
