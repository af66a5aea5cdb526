use super::{check, graphs, read_as, refused};

#[test]
fn an_anchor_stands_for_its_cluster_and_a_remark_is_a_note() {
    let outline = "asleep | asleep>awake 1, eat>play 1, awake>done 1 | done | awake: *eat, play";
    let text = check(graphs::CLUSTERS, None, outline, &["Styling", "its start is a guess"]);
    assert!(text.contains(r#""asleep": {"note": "sleeps a lot"}"#), "{text}");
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
            "a | a>b 1, g>c 1 | c | g: a, b",
        ),
        (
            "digraph { compound=true; s -> g [lhead=cluster_g]
                subgraph cluster_g { subgraph cluster_g_root { g [shape=point] } a -> b; b -> a; g -> b } }",
            "s | s>g 1, a>b 1, b>a 1 |  | g: a, *b",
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
            "a | a>b 1 | b | g: *b",
        ),
    ]);
    refused(r#"digraph { a -> f; f [class="state fork"] }"#, None, "concurrent");
}
