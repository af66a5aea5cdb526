use super::sandbox::Sandbox;

const GREET: &str = r#"{"format": 1, "steps": [ // At the gate.
  {"type": "say", "lines": ["Halt!", {"id": "who", "text": "Who goes there?"}]}]}"#;

fn exported() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("game/mien.json", r#"{"format": 1}"#).write("game/greet.behaviour.json", GREET);
    sandbox.mien("lines game --out lines.csv --language de").exits(0).prints("2 lines, with de");
    sandbox
}

fn edit(sandbox: &Sandbox, file: &str, old: &str, new: &str) {
    assert!(sandbox.read(file).contains(old), "no {old} in {file}");
    sandbox.write(file, sandbox.read(file).replace(old, new));
}

#[test]
fn an_edited_sheet_comes_back_and_is_not_replaced_before_that() {
    let sandbox = exported();
    edit(&sandbox, "lines.csv", r#""Halt!","""#, r#""Stop!","Stehen bleiben!""#);
    sandbox.mien("lines game --out lines.csv").exits(1).says("has edits that the project lacks");
    sandbox.mien("lines game --from lines.csv").exits(0).prints("1 line reworded, 1 translation into de");
    assert!(sandbox.read("game/greet.behaviour.json").contains("// At the gate."));
    assert!(sandbox.read("game/de.translation.json").contains("Stehen bleiben!"));
    assert_eq!(sandbox.json("check game")["errors"], 0);
    sandbox.mien("lines game --from lines.csv").exits(0).prints("changes nothing");
    sandbox.mien("lines game --out lines.csv").exits(0);
    assert!(sandbox.read("lines.csv").contains(r#""Stop!","Stehen bleiben!""#));
}

#[test]
fn a_text_that_both_have_changed_takes_force() {
    let sandbox = exported();
    edit(&sandbox, "lines.csv", "Who goes there?", "Your name?");
    edit(&sandbox, "game/greet.behaviour.json", "Who goes there?", "Who is it?");
    sandbox.mien("lines game --from lines.csv").exits(1).says("lines.csv:3:").says("add --force");
    assert!(sandbox.read("game/greet.behaviour.json").contains("Who is it?"));
    sandbox.mien("lines game --from lines.csv --force").exits(0);
    assert!(sandbox.read("game/greet.behaviour.json").contains("Your name?"));
}

#[test]
fn a_file_that_cannot_be_written_leaves_the_others_as_they_were() {
    let sandbox = exported();
    edit(&sandbox, "lines.csv", r#""Halt!","""#, r#""Stop!","Stehen bleiben!""#);
    let file = sandbox.path("game/greet.behaviour.json");
    let mut permissions = file.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(&file, permissions).unwrap();
    sandbox.mien("lines game --from lines.csv").exits(1).says("read-only").says("Nothing was changed");
    assert!(!sandbox.path("game/de.translation.json").exists());
}

#[test]
fn wrong_calls_and_other_files_are_refused() {
    let sandbox = exported();
    sandbox.mien("lines game").exits(2);
    sandbox.mien("lines game --out a.csv --from lines.csv").exits(2);
    sandbox.mien("lines game --out a.csv --language ../de").exits(2).says("cannot name a language");
    sandbox.write("people.csv", "name,O\nAda,1\n").mien("lines game --out people.csv --force").exits(1);
    sandbox.mien("lines game --from people.csv").exits(1).says("no row of headings");
    assert_eq!(sandbox.read("people.csv"), "name,O\nAda,1\n");
}
