//! The map of a scene or a character, and what is live on it.

use std::collections::BTreeSet;

use mien_debug::map::{Audience, MindMap, Thing, ThingKind};
use mien_debug::runner::{Command, OverviewQuery, Runner};
use mien_json::Pointer;
use mien_program::defs::{EventRole, RuleBase};
use mien_sim::scene::{Scene, Setup};
use mien_testing::Files;
use serde_json::json;

use super::support::{debugging, play};

const EXAMPLES: [&str; 8] = ["battle", "cafe", "campus", "nightwatch", "square", "starter", "talk", "tavern"];

fn map_of(files: &Files) -> MindMap {
    MindMap::of_scene(&Scene::new(files.program(), &Setup::default()))
}

fn sentences(map: &MindMap) -> BTreeSet<String> {
    let title = |node: usize| &map.nodes[node].title;
    map.links
        .iter()
        .map(|link| format!("{} {} {}", title(link.subject), link.verb.words()[0], title(link.object)))
        .collect()
}

/// At 1 s a bell rings. "A" is startled, and takes up a goal whose machine waits for 2 s. "B" has no rules.
fn bell() -> Files {
    let act = json!([{"type": "wait", "seconds": "2 + coins"}, {"type": "add", "fact": "rung", "value": 1}, {"type": "emit", "event": "done"}]);
    Files::stage()
        .place("A", [5.0, 5.0], json!({"rules": ["own"]}))
        .place("B", [9.0, 5.0], json!({}))
        .set("mien/facts", json!({"coins": {"scope": "character"}, "rung": {}, "unused": {}}))
        .set("own.rules/feeling/start", json!({"on": "bell", "then": [{"type": "push", "feeling": "fear", "by": 3}]}))
        .set(
            "own.rules/goal/answer",
            json!({"on": "bell", "when": "rung < 1", "then": [{"type": "activate", "goal": "go"}]}),
        )
        .set("go.goal", json!({"machine": "m"}))
        .set("m.machine", json!({"start": "a", "states": {"a": {}, "z": {"end": true}}}))
        .set("m.machine/transitions/act", json!({"from": "a", "to": "z", "base": 1, "weights": {"joy": 1}, "do": act}))
        .happening("bell", 1.0)
}

#[test]
fn a_small_scene_has_exactly_these_links() {
    let expected = [
        "stage sends bell",
        "start hears bell",
        "start writes confidence",
        "answer hears bell",
        "answer reads rung",
        "answer starts go",
        "go runs m",
        "m reads joy",
        "m runs act",
        "act reads coins",
        "act writes rung",
        "act sends done",
        "A uses start",
        "A uses answer",
        "A runs stand",
        "B runs stand",
    ];
    assert_eq!(sentences(&map_of(&bell())), expected.map(String::from).into());
    let program = bell().program();
    let of_b = MindMap::of_character(&program, program.characters.id("B").unwrap());
    assert_eq!(sentences(&of_b), ["B runs stand".to_owned()].into());
}

#[test]
fn each_use_of_a_behaviour_adds_what_its_values_read() {
    let files = bell()
        .set("pause.behaviour", json!({"parameters": {"time": 1}, "steps": [{"type": "wait", "seconds": "time"}]}))
        .set("B.character/idle/x", json!({"do": "pause", "with": {"time": "coins"}}))
        .set("B.character/idle/y", json!({"do": "pause", "with": {"time": "unused"}}));
    let all = sentences(&map_of(&files));
    assert!(all.contains("pause reads coins") && all.contains("pause reads unused"), "{all:?}");
}

#[test]
fn a_fact_that_is_walked_to_is_read() {
    let all = sentences(&map_of(&Files::shipped("nightwatch")));
    assert!(all.contains("choose a box writes prize") && all.contains("force the lid reads prize"), "{all:?}");
}

#[test]
fn every_thing_of_every_example_has_one_place_and_leads_to_its_file() {
    for name in EXAMPLES {
        let program = Files::shipped(name).program();
        let map = MindMap::of_scene(&Scene::new(program.clone(), &Setup::default()));
        let mut placed: Vec<_> = map.columns("").into_iter().flatten().flat_map(|section| section.nodes).collect();
        placed.sort_unstable();
        assert_eq!(placed, (0..map.nodes.len()).collect::<Vec<_>>(), "{name}");
        // A mood or an attitude that is built in has no entry yet.
        for node in map.nodes.iter().filter(|node| !matches!(node.thing.kind, ThingKind::Mood | ThingKind::Attitude)) {
            let site = node.site.as_ref().unwrap_or_else(|| panic!("{node} in {name}"));
            let root = program.source.get(&site.file).unwrap().root().unwrap();
            assert!(root.at(&site.pointer).is_some() || site.pointer == Pointer::to(["steps"]), "{node} in {name}");
        }
    }
}

#[test]
fn the_tavern_has_every_sender_and_listener_that_the_compiler_found() {
    let files = Files::shipped("tavern");
    let (program, all) = (files.program(), sentences(&map_of(&files)));
    assert!(program.event_uses.len() > 15);
    for each in &program.event_uses {
        let (file, event) =
            (program.source.get(&each.file).unwrap().name(), program.vocabulary.events.name(each.event));
        let verb = if each.role == EventRole::Sender { "sends" } else { "hears" };
        let mut subjects = each.owner.iter().chain([file]);
        assert!(subjects.any(|subject| all.contains(&format!("{subject} {verb} {event}"))), "{each:?}");
    }
}

#[test]
fn a_filter_keeps_what_it_finds_with_its_neighbours() {
    let map = map_of(&bell());
    let titles = |nodes: Vec<usize>| nodes.iter().map(|&node| &*map.nodes[node].title).collect::<Vec<_>>().join(" ");
    let sections = map.columns(" RUNG").into_iter().flatten();
    let shown: Vec<_> = sections.map(|section| format!("{}: {}", section.heading, titles(section.nodes))).collect();
    assert_eq!(shown, ["Rules: answer", "Behaviours: act", "Facts: rung"]);
    assert!(map.columns("no such thing").is_empty());
}

#[test]
fn what_is_live_follows_the_run_and_a_rewind() {
    let things = [
        Thing::new(ThingKind::Event, &"bell".into()),
        Thing::rule(RuleBase::Feeling, &"own".into(), &"start".into()),
        Thing::new(ThingKind::Goal, &"go".into()),
        Thing::new(ThingKind::Machine, &"m".into()),
        Thing::new(ThingKind::Behaviour, &"m: act".into()),
        Thing::new(ThingKind::Mood, &"confidence".into()),
        Thing::new(ThingKind::Fact, &"rung".into()),
    ];
    let live = |runner: &mut Runner, audience: Audience, tick| {
        runner.handle(Command::Overview(Some(OverviewQuery::Liveness(audience))));
        runner.handle(Command::Seek(tick));
        let liveness = runner.view().overview.liveness.unwrap();
        things.each_ref().map(|thing| liveness.count(thing))
    };
    let mut runner = debugging(&bell());
    play(&mut runner, 200);
    assert!(runner.view().overview.liveness.is_none());
    assert_eq!(live(&mut runner, Audience::Everyone, 200), [0, 0, 0, 0, 0, 1, 1]);
    assert_eq!(live(&mut runner, Audience::Everyone, 20), [0; 7]);
    assert_eq!(live(&mut runner, Audience::Everyone, 45), [2, 1, 1, 1, 1, 1, 0]);
    assert_eq!(live(&mut runner, Audience::Character("A".into()), 75), [0, 0, 1, 1, 1, 1, 0]);
    assert_eq!(live(&mut runner, Audience::Person("B".into()), 45), [1, 0, 0, 0, 0, 0, 0]);
}
