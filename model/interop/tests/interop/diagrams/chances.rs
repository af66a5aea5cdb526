//! Which numbers in labels are chances.

use mien_interop::diagrams::{ImportOptions, LabelMeaning, import};
use serde_json::Value;

use super::{check, read_as, refused};

/// The name and the base of each edge out of one state, which must be the same in every format.
fn siblings(labels: &[&str]) -> String {
    let edges =
        |edge: fn(usize, &str) -> String| labels.iter().zip(0..).map(|(it, to)| edge(to, it)).collect::<String>();
    let texts = [
        format!("stateDiagram-v2\n{}", edges(|to, label| format!("a --> s{to} : {label}\n"))),
        format!("flowchart LR\n{}", edges(|to, label| format!("a -->|\"{label}\"| s{to}\n"))),
        format!("digraph {{ {} }}", edges(|to, label| format!("a -> s{to} [label=\"{label}\"]\n"))),
        format!("@startuml\n[*] -> a\n{}@enduml", edges(|to, label| format!("a --> s{to} : {label}\n"))),
    ];
    let found = texts.map(|text| {
        let file = tempfile::NamedTempFile::new().expect("a file");
        std::fs::write(&file, &text).expect("room");
        let as_names = ImportOptions { labels: Some(LabelMeaning::Names), encoding: None };
        let machine = import(file.path(), as_names).unwrap_or_else(|error| panic!("{text}: {error:?}")).text;
        let machine: Value = serde_json::from_str(&machine).expect("JSON");
        let transitions = machine["transitions"].as_object().expect("transitions").iter();
        transitions
            .map(|(name, it)| format!("{name}={}", it["base"].as_f64().expect("a base")))
            .collect::<Vec<_>>()
            .join(" | ")
    });
    assert!(found.iter().all(|it| *it == found[0]), "{found:#?}");
    found[0].clone()
}

#[test]
fn a_number_in_a_condition_or_an_amount_is_no_chance() {
    let labels = "stamina < 10%; health below 20%; after(30); after(0.5); after (30); [hp <= 0.3]; 20% > hp; \
        hp == 0.5; hp = 0.5; battery 20%; drops to 20%; hp -10%; +10%; 20-30%; 20% or less; 0.5 s; wait 0.5; \
        if luck 30%; rand() < 0.3; p < 0.3; chance > 30%; x in [0.2,0.5]; retry [3]; v1.0; $0.5; 150% boost; 3; \
        battery low (15%); signal low (15%); low oxygen 15%; download 100%; download (100%); retry 1 out of 3";
    for label in labels.split("; ") {
        assert_eq!(siblings(&[label, "other"]), format!("{label}=0.5 | other=0.5"));
    }
    for [a, b] in [["hp < 20%", "hp > 80%"], ["hp below 30%", "hp above 70%"], ["set(0.3)", "set(0.7)"], ["0", "1"]] {
        assert_eq!(siblings(&[a, b]), format!("{a}=0.5 | {b}=0.5"));
    }
}

#[test]
fn a_chance_is_read_however_it_is_written() {
    for labels in [
        ["wave 0.9", "go 0.1"],
        ["wave: 0.9", "go: 0.1"],
        ["wave, 0.9", "go, 0.1"],
        ["wave / 0.9", "go / 0.1"],
        ["wave(0.9)", "go(0.1)"],
        ["wave = 0.9", "go = 0.1"],
        ["0.9 wave", "0.1 go"],
        ["wave 9/10", "go 1/10"],
        ["wave 9 in 10", "go 1 in 10"],
        ["wave (9 out of 10)", "go"],
        ["9-in-10 chance to wave", "go"],
        ["wave (900 in 1,000)", "go"],
        ["wave (p=0.9)", "go"],
        ["wave [prob: 0,9]", "go"],
        ["wave with probability .9", "go"],
        ["90% chance to wave", "go"],
        ["wave 90% of the time", "go"],
        ["wave(90%)", "go"],
        ["wave\\n0.9", "go\\n1e-1"],
    ] {
        assert_eq!(siblings(&labels), "wave=0.9 | go=0.1", "{labels:?}");
    }
    assert_eq!(siblings(&["p = 0.8", "P(trout) = 0.15", "p=5%"]), "a to s0=0.8 | a to s1=0.15 | a to s2=0.05");
    assert_eq!(siblings(&["1 in 10", "9 in 10"]), "a to s0=0.1 | a to s1=0.9");
    assert_eq!(siblings(&["push:0.9", "push:0.1"]), "push=0.9 | push 2=0.1");
    assert_eq!(siblings(&["flee 20% [hp < 30%]", "stay"]), "flee [hp < 30%]=0.2 | stay=0.8");
    assert_eq!(siblings(&["heal 25%", "charge 75%"]), "heal=0.25 | charge=0.75");
    assert_eq!(siblings(&["wave (3)", "go (1)"]), "wave=3 | go=1");
    assert_eq!(siblings(&["wave (1)", "go (1)"]), "wave=1 | go=1");
}

#[test]
fn a_number_in_doubt_is_reported_either_way() {
    let pair = |label: &str| format!("stateDiagram\na --> b: {label}\na --> c");
    check(&pair("wave 30%"), None, "a | a>b 0.3, a>c 0.7 | b, c", &["is taken as a chance"]);
    check(&pair("wave 0.3"), None, "a | a>b 0.5, a>c 0.5 | b, c", &["is not taken as a chance"]);
    check(&pair("battery low (15%)"), None, "a | a>b 0.5, a>c 0.5 | b, c", &["is not taken as a chance"]);
    let both = |b: &str, c: &str| format!("stateDiagram\na --> b: {b}\na --> c: {c}");
    check(&both("wave 9", "go 1"), None, "a | a>b 0.5, a>c 0.5 | b, c", &["is not taken as a chance"]);
    check(&both("ok (0)", "bad (1)"), None, "a | a>b 0.5, a>c 0.5 | b, c", &["is not taken as a chance"]);
    check(&both("wave (3)", "go (1)"), None, "a | a>b 3, a>c 1 | b, c", &["is taken as a chance", "sum to 4"]);
    check(&both("fuel (20%)", "ammo (80%)"), None, "a | a>b 0.2, a>c 0.8 | b, c", &["is taken as a chance"]);
}

#[test]
fn codes_are_no_weights() {
    for [a, b] in [
        ["success (0)", "failure (1)"],
        ["Yes (1)", "No (0)"],
        ["ok [0]", "killed [137]"],
        ["ok (200)", "not found (404)"],
        ["200", "500"],
        ["left button (4)", "right button (2)"],
        ["0,2", "1"],
        ["1. wave", "2. go"],
    ] {
        assert_eq!(siblings(&[a, b]), format!("{a}=0.5 | {b}=0.5"));
    }
    assert_eq!(siblings(&["gone (410)"]), "gone (410)=1");
    assert_eq!(siblings(&["wave (100)", "go (0)"]), "wave=100 | go=0");
    assert_eq!(siblings(&["0,1", "0,9"]), "a to s0=0.1 | a to s1=0.9");
    read_as(&[
        (
            r#"digraph { a -> a [label="0,1"]; a -> b [label=1]; b -> c [label="0,1"] }"#,
            "a | a>a 0.5, a>b 0.5, b>c 1 | c",
        ),
        ("stateDiagram\na --> b: ask (1)\nb --> c: yes (2)\nb --> d: no (3)", "a | a>b 1, b>c 0.5, b>d 0.5 | c, d"),
    ]);
}

#[test]
fn numbers_that_count_up_must_say_what_they_are() {
    refused("stateDiagram\na --> b: wave (1)\na --> c: go (2)", None, "may be weights or only number the choices");
    assert_eq!(siblings(&["wave (weight 1)", "go (weight 2)"]), "wave=1 | go=2");
}

#[test]
fn dot_weights_count_only_where_every_choice_has_them() {
    let all = "digraph { a -> b [weight=9]; a -> c [weight=1] }";
    check(all, None, "a | a>b 9, a>c 1 | b, c", &["taken as its weights", "sum to 10"]);
    for some in ["digraph { a -> b [weight=9]; a -> c }", "digraph { a -> b [weight=9]; a -> c [weight=0] }"] {
        check(some, None, "a | a>b 0.5, a>c 0.5 | b, c", &["shape the drawing"]);
    }
    let labelled = "digraph { a -> b [weight=9 label=0.2]; a -> c [weight=1 label=0.8] }";
    check(labelled, None, "a | a>b 0.2, a>c 0.8 | b, c", &[]);
}

#[test]
fn inputs_and_step_numbers_are_no_weights() {
    read_as(&[
        (r#"digraph { a -> b [label=0]; a -> c [label=1]; b -> c [label="0,1"] }"#, "a | a>b 0.5, a>c 0.5, b>c 1 | c"),
        ("graph TD\na -->|1| b\nb -->|2| c\nb -->|3| d", "a | a>b 1, b>c 0.5, b>d 0.5 | c, d"),
        (r#"digraph { a -> b [label="0/1"]; a -> c [label="1/1"] }"#, "a | a>b 0.5, a>c 0.5 | b, c"),
        (r#"digraph { a -> b [label=0]; a -> c [label=1]; c -> a [label="1.0"] }"#, "a | a>b 0, a>c 1, c>a 1 | b"),
    ]);
}

#[test]
fn models_with_choices_or_intervals_are_refused_by_kind() {
    let fan = |labels: &[&str]| {
        let edges = labels.iter().zip(1..).map(|(label, to)| format!("0 -> {to} [label=\"{label}\"]\n"));
        format!("digraph {{ {} }}", edges.collect::<String>())
    };
    refused(&fan(&["push:0.9", "push:0.1", "knock:1"]), None, "MDP");
    refused(&fan(&["push/ok:0.9", "push/jam:0.1", "knock/ok:1.0"]), None, "MDP");
    refused(&fan(&["push:1.0", "knock:1.0"]), None, "MDP");
    refused(&fan(&["[0.8,0.9]", "[0.1,0.2]"]), None, "interval");
    refused(&fan(&["0:push", "1:knock"]), None, "LTS");
    let points = r#"digraph { 0 -> x [label="0:sneak" arrowhead=none]; x [shape=point]; x -> 1 [label=0.7]; x -> 2 [label=0.3]
        0 -> y [label="1:charge" arrowhead=none]; y [shape=point]; y -> 1 [label=1.0] }"#;
    refused(points, None, "MDP");
}
