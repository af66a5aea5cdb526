use super::sandbox::{Sandbox, assert_near};

#[test]
fn an_export_for_one_person_imports_with_the_same_odds() {
    let sandbox = Sandbox::new();
    for (format, given) in [("dot", "--trait extraversion=83"), ("mermaid", "--set target_sees_me=false")] {
        sandbox.write(
            "drawing.txt",
            sandbox.mien(&format!("export small_talk.machine.json --to {format} {given}")).exits(0).stdout,
        );
        sandbox.mien("import drawing.txt --out back.machine.json --force").exits(0).prints("5 states, 7 transitions");
        let before = sandbox.json(&format!("odds small_talk.machine.json --reach talked {given}"));
        let after = sandbox.json("odds back.machine.json --reach talked");
        for figure in ["/ends/walked off", "/reach/talked", "/expected_steps"] {
            assert_near(after.pointer(figure).unwrap(), before.pointer(figure).unwrap().as_f64().unwrap(), 1e-12);
        }
    }
}

#[test]
fn a_chain_is_read_with_the_labels_beside_it_in_any_encoding() {
    let sandbox = Sandbox::new();
    let wide: Vec<u8> = "\u{feff}dtmc\r\n0 1 0.25\r\n0 2 0.75\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    sandbox.write("c.tra", wide).write("c.lab", "#DECLARATION\ninit won\n#END\n0 init\n1 won\n").write("c.srew", "");
    sandbox.mien("import c.tra --out c.machine.json").exits(0).says("\"c.srew\" is not read");
    assert_near(&sandbox.json("odds c.machine.json --reach won")["reach"]["won"], 0.25, 0.0);
}

#[test]
fn a_file_that_is_not_unicode_is_read_only_in_the_encoding_that_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("plan.dot", encoding_rs::WINDOWS_1251.encode("digraph {\n Сон -> Еда }").0);
    sandbox.mien("import plan.dot --out m.machine.json").exits(1).says("line 2 is not UTF-8").says("--encoding");
    sandbox.mien("import plan.dot --out m.machine.json --encoding klingon").exits(2);
    sandbox.mien("import plan.dot --out m.machine.json --encoding windows-1251").exits(0).says("guess: \"Сон\"");
}

#[test]
fn a_flag_says_whether_labels_are_events() {
    let sandbox = Sandbox::new();
    sandbox.write("guard.puml", "@startuml\n[*] --> a\na --> b : noise\n@enduml\n");
    sandbox.mien("import guard.puml --out m.machine.json").exits(0).says("--labels names");
    assert!(sandbox.read("m.machine.json").contains(r#""on": "noise""#));
    sandbox.mien("import guard.puml --out m.machine.json --force --labels names").exits(0).never_says("events");
    assert_near(&sandbox.json("odds m.machine.json")["ends"]["b"], 1.0, 0.0);
}

#[test]
fn a_matrix_is_imported_and_a_table_of_people_is_not() {
    let sandbox = Sandbox::new();
    sandbox
        .write("moods.csv", "state,calm,won,gone\ncalm,0.6,0.3,0.1\n")
        .write("cast.csv", "name,O,C\nAda,1,2\nBen,3,4\n");
    sandbox.mien("import cast.csv --out m.machine.json").exits(1).says("not a transition matrix");
    sandbox.mien("import moods.csv --out m.machine.json").exits(0);
    assert_near(&sandbox.json("odds m.machine.json")["ends"]["won"], 0.75, 1e-12);
}

#[test]
fn faults_and_wrong_calls_are_told_apart() {
    let sandbox = Sandbox::new();
    sandbox.write("bad.dot", "digraph {\n a -> ;\n}");
    sandbox.mien("import bad.dot --out m.machine.json").exits(1).says("bad.dot:2:7");
    sandbox.mien("import none.dot --out m.machine.json").exits(1).says("Cannot read");
    assert!(!sandbox.path("m.machine.json").exists());
    sandbox.mien("export react.machine.json --to png").exits(2).says("prism, dot, mermaid, svg");
    sandbox.mien("export react.machine.json --to svg --trait charm=1").exits(2);
}
