use std::path::Path;

use mien_program::compile::rewrite_uses;
use mien_program::defs::Namespace;
use mien_program::files::format::Kind;
use mien_testing::check;
use serde_json::json;

use super::course;

#[test]
fn faulty_scene_targets_and_marks_are_reported_where_they_stand() {
    let scenario = r#"{"format": 1, "seed": 3, "size": [9, 9], "tunable": {§"size": [1, 2], "seed": §[4, 2]}}"#;
    let targets = r#"{"format": 1, "targets": [
        {"seconds": 5, "happens": "§brawl > 0", "chance": 0.1},
        {"seconds": 5, "never": "inside(§kitchn)"},
        §{"happens": "brawls > 0", "chance": 0.1},
        §{"seconds": 5, "chance": 0.1},
        {"seconds": 5, "happens": "brawls", "chance": §10, "within": §3},
        {"seconds": 5, "count": "brawls", "about": §0, "scenario": §"stag"},
        {"seconds": 5, "never": "brawls", "chance": §0, "level": §2, "character": §"Bo"},
        {"seconds": 5, "mean": "brawls > 0", "about": §60},
        {"seconds": 5, "mean": "brawls", "about": 60},
        {"seconds": 5, "count": "brawls", "mean": §"brawls", "about": 1, "traits": {§"openness": 1}}
    ]}"#;
    let manifest = ("mien.json", r#"{"format": 1, "facts": {"brawls": {}}}"#);
    let expected = [
        "no plain number called \"size\"",
        "not a range",
        "Did you mean \"brawls\"",
        "Error … nothing is called \"kitchn\"",
        "Nothing is given for \"seconds\"",
        "does not say what to measure",
        "from 0 to 1",
        "Write 3 points as 0.03",
        "leaves no room",
        "Did you mean \"stage\"",
        "does not go with \"never\"",
        "no such level",
        "Unknown character",
        "is a share",
        "has \"count\" already",
        "cannot set them",
    ];
    check(&[manifest, ("stage.scenario.json", scenario), ("t.targets.json", targets)], &expected);
}

#[test]
fn scene_targets_follow_renames() {
    let target = json!({"scenario": "stage", "character": "P0", "seconds": 1, "happens": "at(course, down) and rests", "chance": 1});
    let program = course(1.0).files(1).set("t.targets/targets", json!([target])).program();
    for (symbol, expected) in [
        (Namespace::Asset(Kind::Scenario).of("stage"), r#""scenario":"new name""#),
        (Namespace::Person("stage".into()).of("P0"), r#""character":"new name""#),
        (Namespace::Asset(Kind::Machine).of("course"), "at(`new name`, down)"),
        (Namespace::State("course".into()).of("down"), "at(course, `new name`)"),
        (Namespace::Fact.of("rests"), "and `new name`"),
    ] {
        let mut files = rewrite_uses(&program.source, &symbol, "new name").into_iter();
        let (_, text) = files.find(|(path, _)| path == Path::new("t.targets.json")).unwrap();
        assert!(text.contains(expected), "{text}");
    }
}
