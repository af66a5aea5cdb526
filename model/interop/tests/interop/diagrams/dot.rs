use super::{check, graphs, read_as, refused};

#[test]
fn an_anchor_stands_for_its_cluster_and_a_remark_is_a_note() {
    let outline = "asleep | asleep>eat 1, eat>play 0.5, eat>done 0.5, play>done 1 | done";
    let text = check(graphs::CLUSTERS, None, outline, &["Styling", "flattened"]);
    assert!(text.contains(r#""asleep": {"note": "sleeps a lot"}"#) && text.contains(r#"["awake"]"#), "{text}");
}

#[test]
fn edges_lead_where_graphviz_draws_them() {
    read_as(&[
        (r#"strict digraph { a -> b; a -> c; a -> b [label="90%"] }"#, "a | a>b 0.9, a>c 0.1 | b, c"),
        ("strict graph { a -- b; b -- a }", "a | a>b 1, b>a 1 | "),
        ("graph { edge [dir=forward]; a -- b; b -- c }", "a | a>b 1, b>c 1 | c"),
        ("digraph { a -> b [dir=both arrowhead=none] }", "b | b>a 1 | a"),
        ("digraph { s; subgraph g { a; b } s -> subgraph g { } }", "s | s>a 0.5, s>b 0.5 | a, b"),
        ("digraph { a -> b [weight=0.7]; a -> c [weight=0.3] }", "a | a>b 0.7, a>c 0.3 | b, c"),
        ("digraph { a -> b [weight=7]; a -> c }", "a | a>b 0.5, a>c 0.5 | b, c"),
        ("digraph { a -> b [label=go taillabel=0.7]; a -> c [prob=0.3] }", "a | a>b 0.7, a>c 0.3 | b, c"),
        (
            "digraph { compound=true; subgraph cluster_g { a -> b } a -> c [ltail=cluster_g] }",
            "a | a>b 0.5, a>c 0.5, b>c 1 | c",
        ),
        (
            "digraph { compound=true; s -> g [lhead=cluster_g]
                subgraph cluster_g { subgraph cluster_g_root { g [shape=point] } a -> b; b -> a; g -> b } }",
            "s | s>b 1, a>b 1, b>a 1 | ",
        ),
    ]);
}

#[test]
fn what_only_shapes_the_drawing_is_no_state() {
    read_as(&[
        (
            r#"digraph { p [shape=point]; a -> p [dir=none]; p -> b [label="90%"]; a -> c }"#,
            "a | a>b 0.9, a>c 0.1 | b, c",
        ),
        ("digraph { a -> p; p [shape=point]; p -> b [label=0.9]; p -> c }", "a | a>b 0.9, a>c 0.1 | b, c"),
        ("digraph { title [shape=plaintext]; a -> b }", "a | a>b 1 | b"),
        ("digraph { x [style=invis]; x -> b [style=invis]; a -> b }", "a | a>b 1 | b"),
        ("digraph { subgraph cluster_0 { label=Legend; x -> y } a -> b }", "a | a>b 1 | b"),
        (r#"digraph { "" [shape=none]; a -> b -> a; "" -> b }"#, "b | a>b 1, b>a 1 | "),
        (r#"digraph { node [label=""]; a -> b }"#, "a | a>b 1 | b"),
        ("digraph { a -> form; form [shape=note] }", "a | a>form 1 | form"),
        (
            "digraph { node [shape=point] i; subgraph cluster_g { j } node [shape=box] i -> a; subgraph cluster_g { j -> b } a -> b }",
            "a | a>b 1 | b",
        ),
    ]);
    refused(r#"digraph { a -> f; f [class="state fork"] }"#, None, "concurrent");
}
