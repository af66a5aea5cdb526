//! Where a machine starts, when its file does not mark that.

use super::{GUESSED, outline, try_import};

#[test]
fn a_start_that_is_not_marked_leads_somewhere_and_is_reported() {
    for (text, start) in [
        ("digraph { node [shape=doublecircle]; done; node [shape=circle]; idle -> talk; talk -> done }", "idle"),
        ("digraph { bar; cellar; entry; bar -> cellar; cellar -> street; entry -> bar }", "entry"),
        ("flowchart TD\nDone([Done])\nStart([Start])\nStart --> Talk --> Done", "Start"),
        ("flowchart TD\nb --> c --> a\na[Begin] --> b", "a"),
        ("digraph { x -> done; a -> b -> a; b -> done }", "a"),
        ("digraph { c -> d -> c; a -> b -> a; b -> c }", "a"),
        ("digraph { menu -> start -> play }", "menu"),
        ("stateDiagram\nstate G {\ny --> x\n[*] --> x\nx --> z\n}", "x"),
        ("dtmc\n0 0 1\n1 0 1\n", "1"),
        (",gone,calm\ngone,1,0\ncalm,0.5,0.5\n", "calm"),
    ] {
        let imported = try_import(text, None).unwrap();
        assert!(outline(&imported).starts_with(&format!("{start} |")), "{text}: {}", outline(&imported));
        let guess = imported.warnings.iter().find(|it| it.cause.contains(GUESSED));
        assert!(guess.is_some_and(|it| it.cause.contains(&format!("\"{start}\""))), "{text}");
    }
}

#[test]
fn a_marked_start_is_no_guess_and_a_groups_unmarked_one_is() {
    assert_eq!(try_import("stateDiagram\nb --> a\n[*] --> a\na --> b", None).unwrap().warnings, []);
    let imported = try_import("stateDiagram\n[*] --> G\nstate G {\ndone\nbegin --> done\n}", None).unwrap();
    assert!(imported.warnings[0].cause.ends_with("its start is a guess: \"begin\""), "{:?}", imported.warnings);
}
