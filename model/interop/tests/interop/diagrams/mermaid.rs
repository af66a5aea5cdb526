use super::{check, read_as, refused};

#[test]
fn flowcharts_have_the_nodes_and_links_that_mermaid_draws() {
    let one = "A | A>B 1 | B";
    read_as(&[
        (
            "flowchart LR\nA --> B\nA ---oB\nA ---xC",
            "A | A>B 0.33333333333333, A>B 0.33333333333333, A>C 0.33333333333333 | B, C",
        ),
        ("flowchart LR\nA--oB-->C", "A | A>B 1, B>C 1 | C"),
        ("flowchart LR\nA -. 0.9 .-> B\nA == p=0.1 ==x C", "A | A>B 0.9, A>C 0.1 | B, C"),
        ("flowchart LR\nA o--o B", "A | A>B 1, B>A 1 | "),
        ("flowchart LR\nA x--> B", one),
        ("graph v\nA-->B", one),
        ("graph td;A-->B", one),
        ("graph >\nA-->B", one),
        ("flowchart LR\nA e1@--> B\ne1@{ animate: true }", one),
        ("flowchart LR\nA@{\n shape: circle\n label: \"Hi\"\n}\nA -->\n B", one),
        ("flowchart LR\nA[two\nlines]\n --> B\nstyle A fill:#f9f;stroke:#333", one),
        ("flowchart LR\nsubgraph Legend\nx --> y\nend\nsubgraph Empty\nend\nA --> B", one),
        ("flowchart LR\nR&D --> ns:B", "R&D | R&D>ns:B 1 | ns:B"),
        (
            "flowchart LR\nsubgraph outer\n A --> B\n subgraph inner\n  B --> C\n end\nend\nS --> inner",
            "A | A>B 1, B>C 1, S>inner 1 | C | outer: A, inner | inner: *B, C",
        ),
    ]);
    refused("flowchart LR\nA[open --> B\nC[shut] --> D", None, ":2:1: Cannot read");
}

#[test]
fn state_diagrams_invent_no_states() {
    let one = "a | a>b 1 | b";
    read_as(&[
        ("stateDiagram-v2\n# remark\na --> b # why", one),
        ("stateDiagram-v2\na --> b : open; greet", one),
        ("stateDiagram-v2\ntitle Day\nclassDef x fill:#f00;color:white\na --> b;", one),
        ("stateDiagram-v2\n%%{init: {\n'theme': 'dark'\n}}%%\na --> b", one),
        (
            "stateDiagram-v2\n[*] --> A\nstate A {\n[*] --> a\na --> b\n}\nstate B {\n[*] --> b\nb --> a\n}\nB --> c",
            "a | a>b 1, b>a 1, B>c 1 | c | A: *a | B: *b",
        ),
        (
            "stateDiagram-v2\nstate G {\nstate x <<choice>>\n[*] --> a\na --> x\nx --> a\n}\nG --> c",
            "a | a>x 0.5, x>a 1, a>c 0.5 | c | G: x, *a",
        ),
    ]);
}

#[test]
fn labels_lose_their_markup_and_nothing_else() {
    let text =
        check("graph LR\na[\"<b>caf&eacute;</b> #hearts; #35;1 x<b and c>d\"] --> b", None, "a | a>b 1 | b", &[]);
    assert!(text.contains("café ♥ #1 x<b and c>d"), "{text}");
}
