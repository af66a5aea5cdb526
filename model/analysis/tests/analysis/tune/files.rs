use mien_program::compile::rewrite_uses;
use mien_program::defs::Namespace;
use mien_program::files::project::ProjectFiles;
use mien_testing::{MANIFEST, check};

const MACHINE: (&str, &str) =
    ("m.machine.json", r#"{"format": 1, "start": "a", "states": {"a": {"end": true, "tags": ["glad"]}}}"#);

#[test]
fn every_fault_in_a_targets_file_is_found_in_one_pass() {
    let targets = r#"{"format": 1, "targets": [
        {"traits": {"§opennes": 1, "stability": §101}, "set": {"§rain": 1, "joy": §11}, "reach": §"glda", "chance": §85},
        §{"reach": "a"}]}"#;
    let expected = [
        "Error … Did you mean \"openness\"",
        "Error … 0 to 100",
        "Error … Unknown name",
        "Error … -10 to 10",
        "Error … Did you mean \"glad\"",
        "Error … 0.85",
        "Error … \"chance\"",
    ];
    check(&[MANIFEST, MACHINE, ("m.targets.json", targets)], &expected);
    check(&[MANIFEST, ("x.targets.json", r#"§{"format": 1, "targets": []}"#)], &["Warning … no machine called \"x\""]);
    check(&[MANIFEST, MACHINE, ("m.targets.json", r#"§{"format": 1}"#)], &["Error … \"targets\""]);
}

#[test]
fn targets_follow_the_rename_of_a_tag_in_their_own_machine() {
    let targets = r#"{"format": 1, "targets": [{"reach": "glad", "chance": 1}]}"#;
    let others = [("n.machine.json", MACHINE.1), ("n.targets.json", targets)];
    let project = ProjectFiles::from_texts([[MACHINE, ("m.targets.json", targets)], others].concat());
    let expected =
        [MACHINE, ("m.targets.json", targets)].map(|(path, text)| (path.into(), text.replace("glad", "happy")));
    assert_eq!(rewrite_uses(&project, &Namespace::Tag("m".into()).of("glad"), "happy"), expected);
}
