use super::{check, read_as, refused};

pub const GUARD: &str = "@startuml guard\ntitle The gate\nskinparam state {\n BackgroundColor Azure\n}\n' A --> comment\n\
    /' B --> comment\n'/\n[*] -> Duty\nstate \"On duty\" as Duty #pink {\n [*] --> Watch\n Watch -down-> Doze : bored (30%)\n\
    Watch <-[#red,dashed]- Doze : noise\n}\nDuty --> Home\nHome : Feet up\nnote right of Home\n x --> y\nend note\n\
    note \"Loose\" as N\nN .. Home\nHome --> [*]\n@enduml\n";

#[test]
fn a_state_diagram_is_read_with_its_nesting_and_notes() {
    let outline = "Watch | Watch>Doze 0.3, Doze>Watch on noise, Duty>Home 0.7 | Home | Duty: *Watch, Doze";
    let text = check(GUARD, None, outline, &["skinparam", "taken as events", "has no trigger"]);
    for part in ["The gate\\nLoose", "On duty", "Feet up\\nx --> y", "\"noise\""] {
        assert!(text.contains(part), "no {part} in {text}");
    }
}

#[test]
fn other_spellings_give_the_same_states() {
    let one = "a | a>b 1 | b";
    read_as(&[
        ("Text\n```plantuml\n[*] --> a\na-->b\n```\n", one),
        ("@startuml\nAl -> Bo : hi\n@enduml\n@startuml\n[*]->a\na -l-> b:go\n@enduml", "a | a>b on go | b"),
        (
            "@startuml\n!theme plain\n!define C red\n<style>\nx {\n}\n</style>\nstate a #C\na -> b\nb -[hidden]-> a\n@enduml",
            one,
        ),
        ("@startuml\nstate b <<end>>\nstate a <<start>>\na --> b\nlegend right\nx --> y\nendlegend\n@enduml", one),
        (
            "@startuml\nskinparam state\n{\nColor red\n}\n[*] --> a ' first\na --> b : two \\\nlines\n@enduml",
            "a | a>b on two lines | b",
        ),
        (
            "@startuml\n[*] --> G\nstate G {\n[*] --> a\na --> b\nb --> [*]\n}\nG --> c\n@enduml",
            "a | a>b 1, b>G end 1, G end>c 1 | c | G: *a, b, G end",
        ),
        ("@startuml\nstate G {\nstate b\n}\n[*] --> a\na --> G.b\n@enduml", "a | a>b 1 | b | G: b"),
        (
            "@startuml\n[*] --> a\nstate G {\n[*] --> b\nb --> a\n}\na --> G\nG --> c\n@enduml",
            "a | b>a 1, a>G 1, G>c 1 | c | G: *b",
        ),
    ]);
}

#[test]
fn what_has_no_meaning_is_refused_by_name() {
    for (body, words) in [
        ("Al -> Bo : hi", "whether this is a state diagram or a sequence diagram"),
        ("actor Al\nAl -> Bo : hi", "not a state diagram"),
        ("start\n:wake;\nstop", "not a state diagram"),
        ("state A {\n[*] --> a\n||\n[*] --> b\n}", "concurrent regions"),
        ("state f <<fork>>", "\"fork\""),
        ("[*] --> ==bar==", "concurrent"),
        ("state A {\n[*] --> a\n}\nb --> A[H]", "history"),
        ("!define NEXT b\n[*] --> NEXT", "macro"),
        ("[*] --> a\n!if (1)\na --> b\n!endif", "preprocessor"),
        ("[*] --> walk away", ":2:1: Cannot read"),
        ("state A {\n[*] --> a", "never closed"),
    ] {
        refused(&format!("@startuml\n{body}\n@enduml"), None, words);
    }
}
