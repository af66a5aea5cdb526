//! The stack in a running character.

use mien_base::ids::TraitId;
use mien_base::random::Rng;
use mien_program::defs::profile::{StackChange, resolve};
use mien_program::files::format::ProfileKind;
use mien_sim::protocol::Stimulus;
use mien_testing::{Files, Run};
use serde_json::{Value, json};

const EXTRAVERSION: TraitId = TraitId(2);

fn alone() -> Files {
    Files::stage().expressive().place("A", [10.0, 10.0], json!({"traits": {"extraversion": 31.7}}))
}

/// A kind, and for each parameter perhaps a value and whether it is required.
type Sketch = (ProfileKind, [Option<(f64, bool)>; 2]);

/// The rule, in the words of the manual.
fn plainly(loaded: &[&Sketch], parameter: usize) -> Option<f64> {
    use ProfileKind::{Conversation, Main, Person, Role, Situation, Temporary};
    let mut from_the_top = Vec::new();
    for tier in [&[Temporary][..], &[Conversation], &[Person, Role, Situation], &[Main]] {
        from_the_top.extend(
            loaded.iter().rev().filter(|(kind, _)| tier.contains(kind)).filter_map(|(_, values)| values[parameter]),
        );
    }
    from_the_top.iter().find(|(_, is_required)| *is_required).or(from_the_top.first()).map(|(value, _)| *value)
}

#[test]
fn any_loads_and_unloads_give_what_the_plain_rule_gives() {
    const PARAMETERS: [&str; 2] = ["p", "q"];
    for seed in 0..150 {
        let mut random = Rng::new(seed, &["stack"]);
        let mut sketch = |_| {
            let kind = ProfileKind::ALL[random.below(6)];
            (kind, [(); 2].map(|()| (random.unit() < 0.6).then(|| (random.unit(), random.unit() < 0.3))))
        };
        let sketches: Vec<Sketch> = (0..7).map(&mut sketch).collect();
        let nodes = json!({"p": {"type": "parameter", "default": 7}, "q": {"type": "parameter", "default": 7}});
        let mut files =
            Files::stage().place("A", [5.0, 5.0], json!({"controller": "c"})).set("c.controller/nodes", nodes);
        for (index, (kind, values)) in sketches.iter().enumerate() {
            files = files.set(&format!("{index}.profile/kind"), json!(kind.word()));
            for (name, (value, is_required)) in
                PARAMETERS.iter().zip(values).filter_map(|(name, value)| Some((name, (*value)?)))
            {
                let written = if is_required { json!({"value": value, "priority": "required"}) } else { json!(value) };
                files = files.set(&format!("{index}.profile/values/{name}"), written);
            }
        }
        let (mut run, mut loaded) = (files.run(1), Vec::new());
        for _ in 0..25 {
            let (index, before) = (random.below(sketches.len()), loaded.len());
            loaded.retain(|&other| other != index);
            let change = if loaded.len() == before { StackChange::Load } else { StackChange::Unload };
            loaded.extend((change == StackChange::Load).then_some(index));
            run.change_stack("A", &index.to_string(), change);
            run.0.step();

            let program = &run.0.scene().program;
            let profiles = loaded.iter().map(|index| program.profiles.get(&index.to_string()).unwrap());
            let resolved = resolve(&profiles.map(|profile| (profile.kind, profile.values.clone())).collect::<Vec<_>>());
            for (parameter, name) in PARAMETERS.into_iter().enumerate() {
                let expected = plainly(&loaded.iter().map(|&index| &sketches[index]).collect::<Vec<_>>(), parameter);
                assert_eq!(run.node("A", name), expected.unwrap_or(7.0), "seed {seed}");
                let found = resolved.iter().find(|(setting, _)| **program.vocabulary.name_of(**setting) == *name);
                assert_eq!(found.map(|(_, (_, given))| given.value), expected, "seed {seed}");
            }
        }
    }
}

#[test]
fn leaving_a_situation_restores_exactly_the_values_from_before_it() {
    let files = alone()
        .set("warm.profile", json!({"kind": "adjective", "values": {"friendliness": 0.7, "openness": 61}}))
        .set("own.profile", json!({"adjectives": {"warm": 0.3}}))
        .set("A.character/profile", json!("own"))
        .set("party.profile", json!({"kind": "situation", "values": {"friendliness": 1, "introversion": 5, "openness": 99}}))
        .set("host.profile", json!({"kind": "role", "values": {"assertiveness": 0.5}}))
        .set("stage.scenario/zones/hall", json!({"at": [20, 10], "size": [4, 4]}))
        .set("stage.scenario/zones/home", json!({"at": [10, 10], "size": [2, 2]}))
        .set("stage.scenario/situations/party", json!({"zone": "hall", "profile": "party", "roles": {"plain": "host"}}))
        .performing(json!([{"type": "wait"}, {"type": "go_to", "target": "hall"}, {"type": "wait", "seconds": 10}, {"type": "go_to", "target": "home"}]));
    let read = |run: &Run| {
        let mind_view = run.mind_view("A");
        (
            run.stack("A"),
            run.node("A", "friendliness"),
            run.node("A", "assertiveness"),
            mind_view.personality,
            mind_view.fields,
        )
    };
    let mut run = files.run(1);
    run.play(0.5);
    let before = read(&run);
    assert_eq!((before.1, before.3.get(TraitId(0))), (0.3 * 0.7, 50.0 + 0.3 * 11.0));

    let trace = run.play(14.0);
    assert_eq!(
        trace.like(json!({"kind": "profile", "situation": "party", "change": "load"})).column("profile"),
        ["party", "host"]
    );
    let during = read(&run);
    assert_eq!((during.1, during.2, during.3.get(EXTRAVERSION)), (1.0, 0.5, 95.0));
    assert!(during.4 != before.4, "openness widens attention");

    run.play(30.0);
    assert_eq!(read(&run), before);
}

#[test]
fn a_trait_that_is_changed_under_a_mask_shows_when_the_mask_goes() {
    let files = alone().set("loud.profile", json!({"kind": "role", "values": {"extraversion": 90}}));
    let mut run = files.run(1);
    run.change_stack("A", "loud", StackChange::Load);
    run.apply(Stimulus::SetTrait { character: "A".into(), name: "extraversion".into(), value: 12.0 });
    run.reload(files.program());
    assert_eq!(run.mind_view("A").personality.get(EXTRAVERSION), 90.0);
    run.change_stack("A", "loud", StackChange::Unload);
    assert_eq!(run.mind_view("A").personality.get(EXTRAVERSION), 12.0);
}

#[test]
fn the_user_can_unload_and_reorder_what_loads_by_itself() {
    let profile = |kind: &str, value: f64| -> Value { json!({"kind": kind, "values": {"friendliness": value}}) };
    let files = alone()
        .set("day.profile", profile("situation", 0.1))
        .set("job.profile", profile("role", 0.2))
        .set("mood.profile", profile("temporary", 0.3))
        .set("stage.scenario/situations/day", json!({"profile": "day"}));
    let mut run = files.run(1);
    run.play(0.1);
    let after = |run: &mut Run, profile: &str, change| {
        run.change_stack("A", profile, change);
        let lines = run.play(0.2).count(json!({"kind": "profile", "character": "A"}));
        (run.stack("A").join(" "), run.node("A", "friendliness"), lines)
    };
    assert_eq!(after(&mut run, "job", StackChange::Load), ("day job".into(), 0.2, 1));
    assert_eq!(after(&mut run, "day", StackChange::Raise), ("job day".into(), 0.1, 1));
    assert_eq!(after(&mut run, "day", StackChange::Unload), ("job".into(), 0.2, 1));
    assert_eq!(after(&mut run, "mood", StackChange::Load), ("job mood".into(), 0.3, 1));
    assert_eq!(after(&mut run, "mood", StackChange::Lower), ("job mood".into(), 0.3, 0));
    assert_eq!(after(&mut run, "day", StackChange::Load), ("job day mood".into(), 0.3, 1));
}

#[test]
fn rules_and_steps_load_and_unload_profiles() {
    let files = alone()
        .set("job.profile", json!({"kind": "role"}))
        .set("all.rules/feeling/quit", json!({"on": "touched", "then": [{"type": "unload", "profile": "job"}]}))
        .performing(json!([{"type": "load", "profile": "job"}]));
    let mut run = files.run(1);
    run.play(20.0);
    assert_eq!(run.stack("A"), ["job"]);
    run.click("A");
    assert_eq!(run.play(1.0).count(json!({"kind": "profile", "change": "unload", "cause": "rule"})), 1);
    assert!(run.stack("A").is_empty());
}
