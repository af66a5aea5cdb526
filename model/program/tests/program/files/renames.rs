//! A rename reaches every use of a name, and nothing that only looks like one.

use mien_program::compile::{compile, rewrite_uses};
use mien_program::defs::Namespace;
use mien_program::files::format::Kind;
use mien_program::files::project::ProjectFiles;

/// Every kind of symbol is called `x` at first. `<space>` marks a use, and `<<space>>` one inside an expression.
const FILES: [(&str, &str); 20] = [
    (
        "mien.json",
        r#"{"format": 1, "scenario": "<scenario>", "language": "<translation>", "controller": "<controller>", "note": "x", // x
            "traits": {"<pole>": {"opposite": "y"}}, "facts": {"<fact>": {"scope": "character", "range": [0, 9]}, "<held>": {"holds": "who"}},
            "events": {"<event>": {"sense": "<sense>"}},
            "groups": {"<group>": {}}, "senses": {"<sense>": {"reach": "<<pole>> / 10 + y"}},
            "attitudes": {"liking": {"rest": "member(target, <<group>>)"}}}"#,
    ),
    (
        "outer.machine.json",
        r#"{"format": 1, "start": "x", "states": {"x": {}, "done": {"end": true}},
            "transitions": {"x": {"from": "x", "to": "done", "run": "<machine>"}}}"#,
    ),
    (
        "<machine>.machine.json",
        r#"{"format": 1, "start": "<state>", "states": {"<state>": {"tags": ["x"]}, "done": {"end": true}},
            "transitions": {
              "<transition>": {"from": "<state>", "to": "<state>", "do": "<behaviour>", "weights": {"<pole>": 1, "<fact>": 2}},
              "stop": {"from": "<state>", "to": "done", "base": 1,
                "when": "<<pole>> >\t<<fact>>+target.<<fact>> or has_goal(<<goal>>) or inside(<<place>>) or trust(<<group>>)"}},
            "assume": {"<fact>": 1, "target.<<fact>>": 2, "target.<<pole>>": 3}, "layout": {"<state>": [0, 0]}}"#,
    ),
    (
        "scene.machine.json",
        r#"{"format": 1, "start": "<parent>", "states": {"<parent>": {"start": "<child>"}, "<child>": {"in": "<parent>"}},
            "transitions": {
              "<timer>": {"from": "<parent>", "to": "<child>", "after": "<<fact>>", "do": "round", "with": {"way": "<place>"}},
              "hear": {"anywhere": true, "to": "<parent>", "on": "<event>", "base": 1, "times": "free(<<place>>)", "do": [
                {"type": "pick", "among": "<sense>", "when": "is(other, <<held>>)", "until": "<<held>>"},
                {"type": "set", "fact": "<held>", "value": "target"}, {"type": "queue", "at": "<place>"},
                {"type": "emit", "event": "<event>", "at": "<held>"}, {"type": "play", "animation": "<gesture>"}]}},
            "assume": {"<timer>": 0.1, "chance(<<event>>)": 0.5}}"#,
    ),
    (
        "round.behaviour.json",
        r#"{"format": 1, "parameters": {"way": {"holds": "where", "default": "<held>"}},
            "steps": [{"type": "follow", "path": "way"}, {"type": "say", "lines": [{"id": "who", "text": "{<<held>>}"}]}]}"#,
    ),
    ("<translation>.translation.json", r#"{"format": 1, "lines": {"who": "{<<held>>}: {<<fact>>}"}}"#),
    (
        "<behaviour>.behaviour.json",
        r#"{"format": 1, "animations": {"<gesture>": {"<pole>": 80}}, "steps": [{"type": "load", "profile": "<profile>"},
            {"type": "say", "lines": ["\"x\" é {<<fact>>}, {target}: {<<fact>> * <<pole>>}"]},
            {"type": "ask", "line": "{<<fact>>}?", "choices": {"x": "<<fact>> + 1"}, "fact": "<fact>"},
            {"type": "go_to", "target": "<place>"}, {"type": "sit", "on": "<place>"},
            {"type": "emit", "event": "<event>"}, {"type": "add", "fact": "<fact>", "value": 1}]}"#,
    ),
    ("<goal>.goal.json", r#"{"format": 1, "priority": "<<pole>>", "while": "<<fact>>"}"#),
    ("chat.goal.json", r#"{"format": 1, "machine": "<machine>"}"#),
    (
        "<rules>.rules.json",
        r#"{"format": 1,
            "feeling": {"x": {"on": "<event>", "then": [{"type": "push", "feeling": "trust", "by": 1, "toward": "<group>"}]}},
            "goal": {"x": {"on": "entered_<sense>", "for_each": "<sense>", "then": [{"type": "activate", "goal": "<goal>"}]}},
            "action": {"x": {"goal": "<goal>", "do": "<behaviour>"}}}"#,
    ),
    (
        "<character>.character.json",
        r#"{"format": 1, "traits": {"<pole>": 10}, "groups": ["<group>"], "rules": ["<rules>"], "facts": {"<fact>": 1},
            "standing_goals": ["<goal>"], "idle": {"x": {"do": "<behaviour>", "weights": {"<pole>": 1}}}}"#,
    ),
    ("twin.character.json", r#"{"format": 1, "like": "<character>", "profile": "<profile>"}"#),
    (
        "<controller>.controller.json",
        r#"{"format": 1, "nodes": {"<node>": {"type": "parameter"}, "echo": {"type": "other", "node": "<node>"},
            "in": {"type": "input", "value": "<<pole>>"}, "m": {"type": "mix", "of": "<node>", "parts": ["x"]}},
            "outputs": {"<posture>": "m.x", "<gesture>": "<node>"}, "layout": {"<node>": [0, 0]}}"#,
    ),
    (
        "outer.controller.json",
        r#"{"format": 1, "nodes": {"x": {"type": "controller", "controller": "<controller>", "with": {"<node>": 1}}}}"#,
    ),
    ("<profile>.profile.json", r#"{"format": 1, "values": {"<node>": 1, "<pole>": 2}}"#),
    (
        "<targets>.targets.json",
        r#"{"format": 1, "machine": "<machine>",
            "targets": [{"traits": {"<pole>": 1}, "set": {"target.<<fact>>": 2}, "reach": "<state>", "chance": 1}]}"#,
    ),
    ("<posture>.posture.json", r#"{"format": 1}"#),
    ("<gesture>.gesture.json", r#"{"format": 1, "frames": [{"at": 0}, {"at": 1}]}"#),
    ("<cast>.cast.json", r#"{"format": 1, "people": {"x": {"<pole>": 1}}}"#),
    (
        "<scenario>.scenario.json",
        r#"{"format": 1, "characters": {"<person>": {"character": "<character>"}},
            "crowds": {"<crowd>": {"types": {"<character>": 1}, "cast": "<cast>", "traits": {"<pole>": {}}}},
            "zones": {"<place>": {}}, "objects": {"bench": {"tags": ["<place>"], "places": [[0, 0]]}},
            "events": {"x": {"event": "<event>", "actor": "<person>"}}}"#,
    ),
];

/// Each marker, with its space and its first name. Names that expressions could confuse must differ.
fn symbols() -> Vec<(&'static str, Namespace, &'static str)> {
    let assets = Kind::ASSETS
        .iter()
        .map(|&kind| (kind.word(), Namespace::Asset(kind), if kind == Kind::Posture { "xx" } else { "x" }));
    let others = [
        ("state", Namespace::State("x".into()), "x"),
        ("transition", Namespace::Transition("x".into()), "x"),
        ("node", Namespace::Node("x".into()), "x"),
        ("person", Namespace::Person("x".into()), "x"),
        ("crowd", Namespace::Person("x".into()), "xx"),
        ("parent", Namespace::State("scene".into()), "x"),
        ("child", Namespace::State("scene".into()), "xx"),
        ("timer", Namespace::Transition("scene".into()), "xxx"),
        ("held", Namespace::Fact, "xxxx"),
        ("pole", Namespace::Pole, "xx"),
        ("fact", Namespace::Fact, "x"),
        ("group", Namespace::Group, "x"),
        ("sense", Namespace::Sense, "x"),
        ("event", Namespace::Event, "x"),
        ("place", Namespace::Place, "xx"),
    ];
    assets.chain(others).collect()
}

fn filled(template: &str, renamed: &str, plain: &str, code: &str) -> String {
    symbols().iter().fold(template.to_owned(), |text, &(marker, _, old)| {
        let (plain, code) = if marker == renamed { (plain, code) } else { (old, old) };
        text.replace(&format!("<<{marker}>>"), code).replace(&format!("<{marker}>"), plain)
    })
}

fn project(renamed: &str, name: &str, plain: &str, code: &str) -> ProjectFiles {
    let files = FILES.map(|(path, text)| (filled(path, renamed, name, name), filled(text, renamed, plain, code)));
    ProjectFiles::from_texts(files.iter().map(|(path, text)| (path.as_str(), text.as_str())))
}

#[test]
fn every_kind_of_symbol_is_renamed_everywhere() {
    let names = [
        ("挨拶する", "挨拶する", "挨拶する"),
        ("Walk away", "Walk away", "`Walk away`"),
        ("not", "not", "`not`"),
        (r#"Dr. "Zoë""#, r#"Dr. \"Zoë\""#, r#"`Dr. \"Zoë\"`"#),
    ];
    let original = project("", "", "", "");
    // The translation leaves most lines out.
    let problems = |project: &ProjectFiles| {
        compile(project)
            .diagnostics
            .into_iter()
            .filter(|problem| !problem.cause.contains(" lacks "))
            .collect::<Vec<_>>()
    };
    assert_eq!(problems(&original), []);
    for (marker, space, old) in symbols() {
        for (name, plain, code) in names.into_iter().filter(|(name, ..)| marker != "node" || !name.contains('.')) {
            let rewritten = rewrite_uses(&original, &space.clone().of(old), name);
            let expected = FILES.iter().filter(|(_, text)| text.contains(&format!("<{marker}>")));
            let mut expected: Vec<_> = expected
                .map(|(path, text)| (filled(path, "", "", "").into(), filled(text, marker, plain, code)))
                .collect();
            expected.sort();
            assert_eq!(rewritten, expected, "{marker} to {name}");
            assert_eq!(problems(&project(marker, name, plain, code)), [], "{marker} as {name}");
        }
    }
}

#[test]
fn a_name_is_found_behind_escapes_backticks_and_letter_case() {
    let manifest = r#"{"format": 1, "moods": {"Zo\u00eb mood": {}}}"#;
    let goal = r#"{"format": 1, "priority": "1 +\n`ZO\u00cb MOOD` * `zoë mood`"}"#;
    let project = ProjectFiles::from_texts([("a.goal.json", goal), ("mien.json", manifest)]);
    let texts: Vec<_> =
        rewrite_uses(&project, &Namespace::Pole.of("Zoë mood"), "glee").into_iter().map(|(_, text)| text).collect();
    assert_eq!(texts, [r#"{"format": 1, "priority": "1 +\nglee * glee"}"#, r#"{"format": 1, "moods": {"glee": {}}}"#]);
}
