use super::{check, read_as, refused};

pub const NESTED: &str = "---\ntitle: A day\n---\n%% Comment\nstateDiagram-v2\n  direction LR\n  [*] --> Work\n\
    state \"At work\" as Work {\n [*] --> Desk\n Desk --> Break : 30%\n Break --> Desk\n Desk --> [*]\n }\n\
    Work --> Home: leave\n Home : Feet up\n note right of Home\n  Quiet\n  end note\n classDef calm fill:#0f0\n";
pub const FLOWCHART: &str = "graph TD; a([Begin]) -- go (0.2) --> b{\"Is it; [so]?\"} & c\n\
    b -->|75%| d:::hot; b -.-> a\n subgraph s [Side]\n c ==> e\n end\n";
pub const DOT: &str = "/* A */ strict digraph \"g\" { node [shape=circle]; in [shape=point]; in -> \"b b\"\n\
    a [label=<<b>Tom</b> &amp; Ann>]; \"b b\" -> {a; c} [label=\"1/4\"]; \"b \" + \"b\" -> d -> a # done\n }";
pub const CLUSTERS: &str = r#"digraph { compound=true
    initial [shape=circle style=filled label=""]; initial -> asleep; asleep -> awake [lhead=cluster_awake]
    subgraph cluster_awake { awake [shape=point style=invis]; eat -> play }
    awake -> done [ltail=cluster_awake]
    remark [shape=note label="sleeps a lot"]; asleep -> remark [style=dashed arrowhead=none] }"#;

#[test]
fn a_label_gives_a_weight_only_by_the_rules() {
    for (label, base, name) in [
        ("0.3", 0.3, "a to b"),
        ("30%", 0.3, "a to b"),
        ("wave, 7 %", 0.07, "wave"),
        ("wave (0.3)", 0.3, "wave"),
        ("[.3] wave", 0.3, "wave"),
        ("12,5% wave", 0.125, "wave"),
        ("50% off (30%)", 0.3, "50% off"),
        ("step 2", 0.5, "step 2"),
        ("coin/ beep", 0.5, "coin/ beep"),
    ] {
        let rest = ((1.0 - base) * 1e3_f64).round() / 1e3;
        let expected = format!("a | a>b {base}, a>c {rest} | b, c");
        for text in [
            format!("stateDiagram\na --> b: {label}\na --> c\nc --> [*]: 100%"),
            format!("flowchart LR\na -->|\"{label}\"| b\na --> c"),
            format!("digraph {{ a -> b [label=\"{label}\"]; a -> c }}"),
        ] {
            let warnings: &[&str] =
                if label.contains("wave") && label.contains('%') { &["taken as a chance"] } else { &[] };
            assert!(check(&text, None, &expected, warnings).contains(&format!("\"{name}\": {{")), "{text}");
        }
    }
    check("stateDiagram\na --> b: n < 3\na --> c", None, "a | a>b 0.5, a>c 0.5 | b, c", &["not as a condition"]);
    check("stateDiagram\na --> b: 100%\na --> c", None, "a | a>b 1, a>c 0 | b, c", &["nothing is left"]);
    refused("stateDiagram\na --> b: -5%", None, "negative");
}

#[test]
fn nested_states_are_entered_at_their_start_and_left_from_each_state() {
    let outline = "Desk | Desk>Break 0.3, Break>Desk 0.7, Work>Home 0.7 | Home | Work: *Desk, Break";
    let text = check(NESTED, None, outline, &["end within \"Work\"", "classDef"]);
    for part in [r#""note": "A day""#, r#""note": "At work""#, r#""note": "Feet up\nQuiet""#] {
        assert!(text.contains(part), "no {part} in {text}");
    }
    let deep = "stateDiagram\nx --> A\nstate A\n{\nstate B { p --> q }\n[*] --> B\n}";
    check(deep, None, "x | x>A 1, p>q 1 | q | A: *B | B: *p, q", &["within \"B\", so its start is a guess"]);
    let layout = &serde_json::from_str::<serde_json::Value>(&text).unwrap()["layout"];
    assert_eq!(layout.as_object().unwrap().keys().collect::<Vec<_>>(), ["Desk", "Break", "Home"]);
}

#[test]
fn a_parents_edge_is_copied_only_where_its_states_leave_it_different_shares() {
    let nested =
        |chance: &str| format!("stateDiagram\nstate G {{\n[*] --> x\nx --> y: 30%\ny --> x: {chance}\n}}\nG --> z");
    check(&nested("30%"), None, "x | x>y 0.3, y>x 0.3, G>z 0.7 | z | G: *x, y", &[]);
    check(&nested("90%"), None, "x | x>y 0.3, y>x 0.9, x>z 0.7, y>z 0.1 | z | G: *x, y", &["gets a copy"]);
}

#[test]
fn an_edge_with_no_name_waits_for_the_inner_end() {
    let nested = |rest: &str| format!("stateDiagram\n[*] --> G\nstate G {{\n[*] --> x\nx --> y\ny --> [*]\n{rest}");
    read_as(&[
        (&nested("}\nG --> b"), "x | x>y 1, y>G end 1, G end>b 1 | b | G: *x, y, G end"),
        (&nested("}\nG --> b\nG --> c"), "x | x>y 1, y>G end 1, G end>b 0.5, G end>c 0.5 | b, c | G: *x, y, G end"),
        (
            &nested("y --> x\n}\nG --> b: 70%\nG --> c: 30%"),
            "x | x>y 1, y>G end 0.5, y>x 0.5, G end>b 0.7, G end>c 0.3 | b, c | G: *x, y, G end",
        ),
    ]);
    // Several such edges, and no last state: their conditions are not drawn.
    let open = "stateDiagram\n[*] --> G\nstate G {\n[*] --> x\nx --> y\nx --> [*]\n}\nG --> b\nG --> c: 50%\nG --> d";
    let outline = "x | x>y 0.16666666666667, x>b 0.16666666666667, y>b 0.25, G>c 0.5, \
        x>d 0.16666666666667, y>d 0.25 | b, c, d | G: *x, y";
    check(open, None, outline, &["end within", "gets a copy", "gets a copy"]);
}

#[test]
fn start_and_end_marks_become_states_only_where_they_must() {
    check("stateDiagram-v2\nb --> [*]\n[*] --> a\na --> b", None, "a | a>b 1 | b", &[]);
    check("stateDiagram-v2\na --> [*]\na --> b", None, "a | a>end 0.5, a>b 0.5 | end, b", &[]);
    check(
        "stateDiagram-v2\n[*] --> a: 10%\n[*] --> b: 90%",
        None,
        "start | start>a 0.1, start>b 0.9 | a, b",
        &["several"],
    );
    check("digraph { a -> init -> b; b -> b }", None, "init | a>init 1, init>b 1 | b", &["self-loop"]);
    for hidden in ["style=invis", "shape=none label=\"\"", "shape=point"] {
        check(&format!("digraph {{ a -> b -> c; x [{hidden}]; x -> b }}"), None, "b | a>b 1, b>c 1 | c", &["Styling"]);
    }
}

#[test]
fn flowcharts_and_dot_are_read_as_people_write_them() {
    let outline = "a | a>b 0.2, a>c 0.2, b>d 0.75, b>a 0.25, c>e 1 | d, e";
    let flowchart = FLOWCHART.replace("subgraph s [Side]", "").replace("end\n", "");
    assert!(check(&flowchart, None, outline, &["sum to 0.4", "Styling"]).contains("Is it; [so]?"));
    check(FLOWCHART, None, &format!("{outline} | s: c, e"), &["sum to 0.4", "Styling"]);
    let text = check(DOT, None, "b b | b b>a 0.25, b b>c 0.25, b b>d 0.5, d>a 1 | a, c", &["Styling"]);
    assert!(text.contains("Tom & Ann"), "{text}");
    check("graph { a -- b }", None, "a | a>b 1, b>a 1 | ", &["not directed"]);
    check("digraph { a -> b [dir=back] } digraph { c }", None, "b | b>a 1 | a", &["not read"]);
}

#[test]
fn an_invisible_link_may_have_an_id_in_any_script() {
    check("graph TD\na --> b\nb связь@~~~ a", None, "a | a>b 1 | b", &["not carried over: \"~~~\""]);
}

#[test]
fn markdown_gives_its_state_diagram_and_names_the_others() {
    let page = "# Plan\n```js\nx --> y\n```\n```mermaid\npie\n```\n- item\n  ~~~ Mermaid\n  stateDiagram\n  挨拶 --> Zoë\n  ~~~\n";
    check(page, None, "挨拶 | 挨拶>Zoë 1 | Zoë", &[":6:1: This other diagram"]);
    check("> ```mermaid\n> graph LR\n> a --> b\n> b --> c\n> ```\n", None, "a | a>b 1, b>c 1 | c", &[]);
    check("Text\r\n\r\n::: mermaid\r\ngraph LR\r\na --> b\r\n:::\r\n", None, "a | a>b 1 | b", &[]);
    refused("````md\n```mermaid\ngraph LR\na --> b\n```\n````\n", None, "no diagram");
    refused("# Plan\nNothing here.", None, "no diagram");
}

#[test]
fn what_has_no_meaning_is_refused_by_name() {
    refused("stateDiagram\nstate Both {\na --> b\n--\nc --> d\n}", None, ":4:1: \"Both\" has concurrent regions");
    refused("stateDiagram\nstate split <<fork>>", None, "\"split\" is a \"fork\"");
    refused("stateDiagram\nwalk away --> b", None, ":2:1: Cannot read");
    refused("stateDiagram\nstate A {\na --> b", None, "never closed");
    refused("digraph { a -> \"b }", None, "never closed");
    refused("digraph { }", None, "no states");
}

#[test]
fn nesting_and_size_are_bounded() {
    let nested = (0..100_000).map(|level| format!("state s{level} {{\n")).collect::<String>();
    refused(&format!("stateDiagram\n{nested}"), None, "limit of 64");
    let inside_out = (0..100).map(|level| format!("state s{} {{ s{level} }}\n", level + 1)).collect::<String>();
    refused(&format!("stateDiagram\n{inside_out}"), None, "limit of 64");
    refused(&format!("digraph {}", "{".repeat(100_000)), None, "limit of 64");
    let many = (0..3000).map(|state| format!("s{state} ")).collect::<String>();
    refused(&format!("digraph {{ {{{many}}} -> {{{many}}} }}"), None, "limit of 4,000,000");
}
