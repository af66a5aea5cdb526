//! What is wrong with reactions, nesting, parameters, arrivals, events and lines.

use mien_program::compile::compile;
use mien_program::defs::EventRole;
use mien_program::files::project::ProjectFiles;
use mien_testing::{MANIFEST, check, machine};

const PLAIN: &str = r#""a": {}, "z": {"end": true}"#;
const DONE: &str = r#""go": {"from": "a", "to": "z"}"#;

#[test]
fn faults_in_nesting_are_named() {
    for (states, expected) in [
        (r#""a": {"in": §"nowhere"}, "z": {"end": true}"#, "Error … Unknown state"),
        (r#""a": {"in": §"a"}, "z": {"end": true}"#, "Error … in a circle"),
        (r#""a": {"start": §"z"}, "z": {"end": true}"#, "Error … does not lie within"),
        (r#""a": {"in": "p"}, §"p": {"end": true}, "z": {"end": true}"#, "Error … cannot be an end"),
    ] {
        check(&[MANIFEST, ("m.machine.json", &machine(states, DONE))], &[expected]);
    }
    let unstarted = machine(r#""a": {}, "p": {}, "z": {"in": "p", "end": true}"#, r#""go": {"from": "a", "to": §"p"}"#);
    check(&[MANIFEST, ("m.machine.json", &unstarted)], &["Error … which of its states to enter … \"start\""]);
}

#[test]
fn faults_in_a_transition_are_named() {
    let patrol = ("patrol.behaviour.json", r#"{"format": 1, "parameters": {"route": {"holds": "where"}, "laps": 1}}"#);
    for (keys, expected) in [
        (r#""anywhere": §true"#, "Error … or from anywhere"),
        (r#""on": "touched", "after": §3"#, "Error … not for both"),
        (r#""after": §-1"#, "Error … negative"),
        (r#""on": §"tuched""#, "Warning … \"touched\""),
        (r#""on": "failed", "when": "failed(§no_rout)""#, "Error … \"no_route\""),
        (r#""when": "§actor_is_user""#, "Error … no \"actor_is_user\" here … \"on\""),
        (r#""times": §"openness""#, "Warning … no weight … \"base\""),
        (r#""do": §"patrol""#, "Error … needs a value for \"route\""),
        (r#""do": "patrol", "with": {"route": "user", §"lap": 2}"#, "Error … no parameter … \"laps\""),
        (r#""do": "patrol", "with": {"route": §3}"#, "Error … holds who or where"),
        (r#""do": [{"type": "wait", "until": "§rian"}]"#, "Error … Unknown name"),
        (r#""do": [§{"type": "follow"}]"#, "Error … \"path\""),
    ] {
        let text = machine(PLAIN, &format!(r#""go": {{"from": "a", "to": "z", {keys}}}"#));
        check(&[MANIFEST, patrol, ("m.machine.json", &text)], &[&expected.replace("actor_is_user", "actor")]);
    }
}

#[test]
fn a_machine_that_only_reacts_needs_no_end() {
    let transitions =
        r#""up": {"from": "a", "to": "b", "on": "touched"}, "down": {"anywhere": true, "to": "a", "after": 3}"#;
    check(&[MANIFEST, ("m.machine.json", &machine(r#""a": {}, "b": {}"#, transitions))], &[]);
}

#[test]
fn faults_in_facts_events_arrivals_and_lines_are_named() {
    let manifest = r#"{"format": 1, "facts": {"foe": {"holds": "who"}, "mine": {"scope": "character"}},
        "events": {"secret": {"private": true}}}"#;
    let arrivals = |keys: &str| format!(r#""arrivals": {{"guest": {{"types": {{"p": 1}}, {keys}}}}}"#);
    for (file, keys, expected) in [
        ("b.behaviour.json", r#""steps": [{"type": "set", "fact": "foe", "value": §3}]"#, "Error … not a number"),
        ("b.behaviour.json", r#""steps": [{"type": "add", "fact": "foe", "value": §"user"}]"#, "Error … not a number"),
        (
            "b.behaviour.json",
            r#""steps": [{"type": "say", "lines": [{"id": "hi", "text": "Hi"}, {"id": §"hi", "text": "Ho"}]}]"#,
            "Error … Another line has the id",
        ),
        ("de.translation.json", r#""lines": {§"gone": "Fort"}"#, "Warning … No line has the id"),
        ("s.scenario.json", r#""events": {"e": {"event": §"secret"}}"#, "Warning … nobody notices it"),
        ("s.scenario.json", r#""events": {"e": {"event": "e", "actor": §"user", "at": [1, 1]}}"#, "Error … no actor"),
        ("s.scenario.json", r#""paths": {§"way": {}}"#, "Error … \"points\""),
        ("s.scenario.json", r#""objects": {"bar": {"capacity": §1.5}}"#, "Error … whole number"),
        ("s.scenario.json", &arrivals(r#""every": §0"#), "Error … without end"),
        ("s.scenario.json", &arrivals(r#""every": 5, "up_to": §2"#), "Error … out of range"),
        ("s.scenario.json", &arrivals(r#""every": 5, "when": "§mine""#), "Error … belongs to a character"),
    ] {
        let text = format!(r#"{{"format": 1, {keys}}}"#);
        check(&[("mien.json", manifest), ("p.character.json", MANIFEST.1), (file, &text)], &[expected]);
    }
}

#[test]
fn every_sender_and_listener_of_an_event_is_listed() {
    let relay = r#""relay": {"from": "a", "to": "z", "on": "bell", "do": [{"type": "emit", "event": "bell"}]}"#;
    let (machine, scenario) = (machine(PLAIN, relay), r#"{"format": 1, "events": {"noon": {"event": "bell"}}}"#);
    let files = [MANIFEST, ("m.machine.json", &machine), ("s.scenario.json", scenario)];
    let program = compile(&ProjectFiles::from_texts(files)).program;
    let uses: Vec<_> = program.event_uses.iter().map(|used| (used.role, used.owner.as_deref().unwrap())).collect();
    assert_eq!(uses, [(EventRole::Sender, "relay"), (EventRole::Sender, "noon"), (EventRole::Listener, "relay")]);
}

#[test]
fn steps_that_can_never_work_and_a_mistyped_declaration_are_named() {
    let manifest = r#"{"format": 1, "events": {§"cal": {"private": true}, "from the game": {}}}"#;
    let scenario = r#"{"format": 1, "zones": {"hall": {"at": [3, 3]}}, "objects": {"desk": {"at": [9, 9]}}}"#;
    let steps = r#"{"format": 1, "steps": [{"type": "queue", "at": §"hall"}, {"type": "follow", "path": §"desk"},
        {"type": "reserve", "at": "desk"}, {"type": "emit", "event": "call"}]}"#;
    let files = [("b.behaviour.json", steps), ("mien.json", manifest), ("s.scenario.json", scenario)];
    check(&files, &["Warning … not an object", "Warning … not a path", "Warning … Did you mean \"call\""]);
}

#[test]
fn every_use_of_an_unknown_event_or_place_is_reported() {
    let transitions = r#"
        "hear": {"from": "a", "to": "z", "on": §"bell", "do": [{"type": "go_to", "target": "§fountain"}]},
        "heed": {"from": "a", "to": "z", "on": §"bell", "do": [{"type": "go_to", "target": "§fountain"}]}"#;
    let rules = r#"{"format": 1, "feeling": {"start": {"on": §"bell"}}}"#;
    let (event, place) = ("Warning … Unknown event … it from a behaviour", "Warning … is called … a zone or an object");
    check(
        &[MANIFEST, ("m.machine.json", &machine(PLAIN, transitions)), ("r.rules.json", rules)],
        &[event, place, event, place, event],
    );
}
