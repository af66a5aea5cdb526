use mien_program::compile::{compile, rewrite_uses};
use mien_program::defs::Namespace;
use mien_program::files::format::Kind;
use mien_program::files::project::ProjectFiles;
use mien_testing::{MANIFEST, check};

#[test]
fn every_fault_is_found_in_one_pass() {
    let scenario = r#"{"format": 1, "controls": {
        "size": {"crowd": §"nobody"},
        §"idle": {"range": §[3, 1]},
        "cold": {"shifts": {§"agreableness": [0, 1]}, "default": §11}},
        "levels": {"one": {"values": {§"colt": 1, "cold": §-1}}},
        "outcomes": {§"vague": {}, "lost": {"machine": §"m", "reach": "a"}}}"#;
    let expected = [
        "Error … Unknown crowd",
        "Warning … changes nothing",
        "Error … range",
        "Warning … Did you mean \"agreeableness\"",
        "Error … 0 to 10",
        "Error … Did you mean \"cold\"",
        "Error … 0 to 10",
        "Error … either",
        "Error … Unknown machine",
    ];
    check(&[MANIFEST, ("s.scenario.json", scenario)], &expected);
}

#[test]
fn everything_that_a_control_or_an_outcome_names_follows_its_rename() {
    let scenario = r#"{"format": 1, "objects": {"pew": {"places": [[0, 0]]}}, "crowds": {"guests": {"types": {"monk": 1}, "sit_on": "pew"}},
        "controls": {"dial": {"crowd": "guests", "who": "monk", "shifts": {"piety": [0, 1]},
            "adjectives": {"stern": [0, 1]}, "facts": {"bell": [0, 1]}}},
        "levels": {"one": {"values": {"dial": 1}}}, "notable": {"bow": "Hm"}, "errands": {"look": "bow"},
        "outcomes": {"a": {"machine": "rite", "reach": "glad", "control": "dial"},
            "b": {"machine": "rite", "reach": "over"}, "c": {"does": "bow", "who": "monk"}}}"#;
    let project = ProjectFiles::from_texts([
        ("mien.json", r#"{"format": 1, "traits": {"piety": {}}, "facts": {"bell": {}}}"#),
        ("monk.character.json", MANIFEST.1),
        ("bow.behaviour.json", MANIFEST.1),
        ("stern.profile.json", r#"{"format": 1, "kind": "adjective"}"#),
        ("rite.machine.json", r#"{"format": 1, "start": "over", "states": {"over": {"end": true, "tags": ["glad"]}}}"#),
        ("s.scenario.json", scenario),
    ]);
    assert_eq!(compile(&project).diagnostics, []);
    for symbol in [
        Namespace::Control("s".into()).of("dial"),
        Namespace::Person("s".into()).of("guests"),
        Namespace::Place.of("pew"),
        Namespace::Pole.of("piety"),
        Namespace::Fact.of("bell"),
        Namespace::Tag("rite".into()).of("glad"),
        Namespace::State("rite".into()).of("over"),
        Namespace::Asset(Kind::Machine).of("rite"),
        Namespace::Asset(Kind::Character).of("monk"),
        Namespace::Asset(Kind::Behaviour).of("bow"),
        Namespace::Asset(Kind::Profile).of("stern"),
    ] {
        let expected = ("s.scenario.json".into(), scenario.replace(&*symbol.name, "new"));
        assert!(rewrite_uses(&project, &symbol, "new").contains(&expected), "{symbol:?}");
    }
}
