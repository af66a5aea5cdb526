//! Which labels are events and timers.

use mien_interop::diagrams::{ImportOptions, LabelMeaning, import};

use super::{check, outline, read_as};

const AS_EVENTS: &str = "taken as events";

fn plantuml(body: &str) -> String {
    format!("@startuml\n[*] --> a\n{body}\n@enduml")
}

#[test]
fn a_plantuml_label_is_an_event_a_timer_or_neither() {
    for (label, expected, warnings) in [
        ("noise", "a>b on noise", &[AS_EVENTS][..]),
        ("on sees player", "a>b on sees player", &[AS_EVENTS]),
        ("hit(damage, by)", "a>b on hit", &[AS_EVENTS]),
        ("noise, shout", "a>b on noise, a>b on shout", &[AS_EVENTS]),
        ("noise [hp > 3] / draw", "a>b on noise", &["has an action", AS_EVENTS, "not as a condition"]),
        ("noise [a / b]", "a>b on noise", &[AS_EVENTS, "not as a condition"]),
        ("after lunch", "a>b on after lunch", &[AS_EVENTS]),
        ("after(delay)", "a>b on after(delay)", &[AS_EVENTS]),
        ("failed", "a>b on failed", &[AS_EVENTS, "Mien sends itself"]),
        ("after 3 s", "a>b after 3", &[]),
        ("after(3s)", "a>b after 3", &[]),
        ("After (500 ms)", "a>b after 0.5", &[]),
        ("timeout: 1.5 minutes", "a>b after 90", &[]),
        ("after(3, sec) / yawn", "a>b after 3", &["has an action"]),
        ("after(30)", "a>b after 30", &["has no unit"]),
        ("[hp > 3]", "a>b 1", &["not as a condition"]),
        ("when(tired)", "a>b 1", &[]),
        ("hp < 3", "a>b 1", &["not as a condition"]),
        ("/ wave", "a>b 1", &["has an action"]),
        ("wave (100%)", "a>b 1", &[]),
    ] {
        check(&plantuml(&format!("a --> b : {label}")), None, &format!("a | {expected} | b"), warnings);
    }
}

#[test]
fn nothing_waits_at_a_choice_or_for_a_share_of_the_chances() {
    let choice = "state c <<choice>>\na --> c : knock\nc --> a : foe\nc --> b : friend";
    check(&plantuml(choice), None, "a | a>c on knock, c>a 0.5, c>b 0.5 | b", &[AS_EVENTS]);
    check(
        &plantuml("a --> b : wave (30%)\na --> c : go"),
        None,
        "a | a>b 0.3, a>c 0.7 | b, c",
        &["not taken as an event"],
    );
    let beside = "a --> b : 30%\na --> c : 70%\na --> d : noise";
    check(&plantuml(beside), None, "a | a>b 0.3, a>c 0.7, a>d on noise | b, c, d", &["has no trigger", AS_EVENTS]);
    read_as(&[(&plantuml("a --> b : 3\na --> c : 1\na --> d : after 2 s"), "a | a>b 3, a>c 1, a>d after 2 | b, c, d")]);
}

#[test]
fn a_state_that_waits_is_no_end() {
    read_as(&[
        (&plantuml("a --> a : poke"), "a | a>a on poke | "),
        (&plantuml("a --> [*] : quit"), "a | a>end on quit | end"),
        (
            &plantuml("a --> G\nstate G {\n[*] --> x\nx --> [*]\n}\nG --> a : bell"),
            "a | a>G 1, x>G end 1, G>a on bell |  | G: *x, G end",
        ),
    ]);
}

#[test]
fn an_inner_end_ends_only_its_parent_or_the_import_says_so() {
    let nested = |rest: &str| plantuml(&format!("a --> G\nstate G {{\n[*] --> x\nx --> [*]\n}}\n{rest}"));
    check(&nested("G --> b : / bow"), None, "a | a>G 1, x>G end 1, G end>b 1 | b | G: *x, G end", &["has an action"]);
    check(&nested(""), None, "a | a>G 1 | x | G: *x", &["\"x\" ends only \"G\""]);
}

#[test]
fn an_inner_transition_comes_before_its_parents_unless_it_has_a_guard() {
    let nested = |label: &str| plantuml(&format!("state a {{\n[*] --> x\nx --> y : {label}\n}}\na --> z : door bell"));
    let narrowed = "x | x>y on door bell, y>z on door bell | z | a: *x, y";
    check(&nested("door bell"), None, narrowed, &[AS_EVENTS, "comes first"]);
    let drawn_together = "x | x>y on door bell, a>z on door bell | z | a: *x, y";
    check(&nested("door bell [awake]"), None, drawn_together, &[AS_EVENTS, "whatever their order or their depth"]);
}

#[test]
fn a_parents_timer_starts_again_where_it_can() {
    let nested = |to: &str| plantuml(&format!("state a {{\n[*] --> x\nx --> y\n}}\na --> {to} : after 5 s"));
    check(&nested("x"), None, "x | x>y 1, a>a after 5 |  | a: *x, y", &[]);
    check(&nested("y"), None, "x | x>y 1, a>y after 5 |  | a: *x, y", &["does not start again"]);
}

#[test]
fn mermaid_labels_are_events_only_in_a_statecharts_notation() {
    let pair = |label: &str| format!("stateDiagram-v2\na --> b : {label}\na --> c : sees player");
    check(&pair("after(30)"), None, "a | a>b 0.5, a>c 0.5 | b, c", &["is taken as a name"]);
    check(&pair("yes/no"), None, "a | a>b 0.5, a>c 0.5 | b, c", &["is taken as a name"]);
    check(&pair("after 30 s"), None, "a | a>b after 30, a>c on sees player | b, c", &[AS_EVENTS]);
    read_as(&[
        (&pair("noise [awake]"), "a | a>b on noise, a>c on sees player | b, c"),
        (&pair("noise / jump"), "a | a>b on noise, a>c on sees player | b, c"),
        ("flowchart LR\na -->|after 3 s| b", "a | a>b 1 | b"),
        ("digraph { a -> b [label=\"coin / beep\"] }", "a | a>b 1 | b"),
    ]);
}

#[test]
fn the_user_can_say_what_the_labels_are() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let dot = "digraph { init -> b [label=noise]; b -> c [label=\"after 2 s\"] }";
    for text in [dot, "@startuml\n[*] --> init\ninit --> b : noise\nb --> c : after 2 s\n@enduml"] {
        std::fs::write(&file, text).unwrap();
        for (meaning, expected) in [
            (LabelMeaning::Events, "init | init>b on noise, b>c after 2 | c"),
            (LabelMeaning::Names, "init | init>b 1, b>c 1 | c"),
        ] {
            let imported = import(file.path(), ImportOptions { labels: Some(meaning), encoding: None }).unwrap();
            assert_eq!((outline(&imported).as_str(), imported.labels), (expected, Some(meaning)));
            assert!(imported.warnings.iter().all(|it| !it.cause.contains("label")), "{:?}", imported.warnings);
        }
    }
}
