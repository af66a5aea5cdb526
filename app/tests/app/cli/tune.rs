use super::sandbox::{Sandbox, assert_near};

const TARGETS: &str = include_str!("inputs/small_talk.targets.json");

#[test]
fn small_talk_is_tuned_to_its_targets() {
    let sandbox = Sandbox::new();
    sandbox.write("elsewhere/wishes.json", TARGETS);
    sandbox
        .mien("tune small_talk.machine.json elsewhere/wishes.json --out tuned.machine.json")
        .exits(0)
        .prints("85.00%");
    for (traits, place, chance) in [
        ("extraversion=90 --trait agreeableness=80", "talked", 0.85),
        ("extraversion=15 --trait neuroticism=85", "talked", 0.15),
        ("agreeableness=10", "rebuff", 0.8),
    ] {
        let odds = sandbox.json(&format!("odds tuned.machine.json --reach {place} --trait {traits}"));
        assert_near(&odds["reach"][place], chance, 0.003);
    }
    let words = |file: &str| sandbox.read(file).replace(|c: char| c.is_ascii_digit() || c == '.', "");
    assert_eq!(words("tuned.machine.json"), words("small_talk.machine.json"));
}

#[test]
fn conflicting_targets_exit_with_1_and_the_nearest_result() {
    let sandbox = Sandbox::new();
    let targets =
        r#"{"format": 1, "targets": [{"reach": "talked", "chance": 0.9}, {"reach": "chatting", "chance": 0.5}]}"#;
    sandbox.write("t.targets.json", targets);
    let outcome = sandbox.mien("tune small_talk.machine.json t.targets.json --out t.machine.json --json");
    assert_eq!(outcome.exits(1).says("Targets 1 and 2 conflict").json()["targets"][0]["conflicts_with"][0], 2);
    assert_near(&sandbox.json("odds t.machine.json --reach talked")["reach"]["talked"], 0.7, 0.01);
}

#[test]
fn faulty_targets_and_newer_files_stop_it_before_it_writes() {
    let sandbox = Sandbox::new();
    sandbox.write("bad.json", TARGETS.replace("rebuff", "rebuf")).write("good.json", TARGETS);
    let tune = |targets: &str| sandbox.mien(&format!("tune small_talk.machine.json {targets} --out new.machine.json"));
    tune("bad.json").exits(1).says("bad.json:6:").says("Did you mean \"rebuff\"");
    tune("none.json").exits(1).says("Cannot read none.json");
    assert!(!sandbox.path("new.machine.json").exists());
    sandbox.write("new.machine.json", r#"{"format": 2}"#);
    tune("good.json").exits(1).says("newer format");
    assert_eq!(sandbox.read("new.machine.json"), r#"{"format": 2}"#);
    sandbox.mien("tune small_talk.machine.json good.json").exits(2);
}
