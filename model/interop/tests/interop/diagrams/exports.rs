use mien_base::random::Rng;
use mien_interop::diagrams::{ExportFormat, Exported, export};
use mien_program::defs::{AssumedScope, Program};
use serde_json::{Map, json};

use super::{ONLY, odds_of, program_of, try_import};

const NAMES: [&str; 16] = [
    "plain",
    "Walk away",
    "Walk_away",
    "挨拶する",
    "a\"]; x -> y [label=\"",
    "back\\",
    "\\N\\n",
    "two\nlines --> z",
    "<script>alert(1)</script>&amp;",
    "%%{init: {}}%% #59; 50% (2)",
    "[*]",
    "state",
    "init",
    "start here",
    "direction LR",
    "```",
];

/// Every state has a sure way on, since an import makes an end of any that has none.
fn random_machine(seed: u64) -> String {
    let (mut dice, mut names) = (Rng::new(seed, &["exports"]), NAMES);
    names.rotate_left(dice.below(NAMES.len()));
    let (mut states, mut transitions) = (Map::new(), Map::new());
    for (index, name) in names.iter().enumerate() {
        states.insert((*name).to_owned(), json!({"end": index >= 13, "tags": [names[dice.below(16)]]}));
        for exit in (0..=dice.below(4)).filter(|_| index < 13) {
            let to = if exit == 0 { index + 1 } else { dice.below(16) };
            let transition = json!({"from": name, "to": names[to], "when": dice.below(8) > 0,
                "base": dice.unit().powi(9), "weights": {"openness": dice.below(2)}});
            transitions.insert(format!("{} {index}.{exit}", names[dice.below(16)]), transition);
        }
    }
    json!({"format": 1, "start": names[dice.below(4)], "states": states, "transitions": transitions}).to_string()
}

fn exported(program: &Program, format: ExportFormat) -> Exported {
    let personality = &program.vocabulary.default_personality();
    export(ONLY, &AssumedScope { program, personality, values: &[] }, format).expect("a start")
}

#[test]
fn a_round_trip_keeps_the_names_the_tags_and_the_odds() {
    for (seed, format) in (0..40).flat_map(|seed| [(seed, ExportFormat::Dot), (seed, ExportFormat::Mermaid)]) {
        let original = program_of(&random_machine(seed));
        let text = exported(&original, format).text;
        let back = program_of(&try_import(&text, None).unwrap_or_else(|error| panic!("{error:?}\n{text}")).text);
        let shape = |program: &Program| {
            let machine = &program.machines[ONLY];
            let states = machine.states.iter().map(|(_, name, state)| (name.clone(), state.is_end, state.tags.clone()));
            (
                states.collect::<Vec<_>>(),
                machine.transitions.names().map(|name| name.replace('\n', " ")).collect::<Vec<_>>(),
            )
        };
        assert_eq!(shape(&back), shape(&original), "{text}");
        let [before, after] =
            [&original, &back].map(|program| odds_of(program)).map(|it| [it.ends, vec![it.stuck]].concat());
        assert!(before.iter().zip(&after).all(|(a, b)| (a - b).abs() < 1e-12), "{before:?} {after:?}\n{text}");
    }
}

const WATCH: &str = r#"{"format": 1, "start": "on duty",
  "states": {"on duty": {"start": "calm", "tags": ["paid"]}, "calm": {"in": "on duty", "start": "walking"},
    "walking": {"in": "calm"}, "resting": {"in": "calm"}, "asleep": {"in": "calm", "end": true}, "2": {"in": "on duty"},
    "looking": {"in": "2"}, "home": {"end": true}},
  "transitions": {
    "walk": {"from": "walking", "to": "resting", "base": 3, "do": [{"type": "wander"}]},
    "stroll off": {"from": "calm", "to": "looking", "base": 0.5},
    "get up": {"from": "resting", "to": "walking", "after": "2 + fatigue / 2"},
    "doze": {"from": "calm", "to": "asleep", "after": 0.25},
    "hear": {"from": "calm", "to": "looking", "on": "noise [loud]", "when": "fear < 5", "base": 1},
    "ignore": {"from": "calm", "to": "calm", "on": "noise [loud]", "base": 2},
    "shout": {"from": "looking", "to": "on duty", "on": "shout"},
    "never": {"from": "looking", "to": "home", "on": "bell", "when": false},
    "give up": {"anywhere": true, "to": "calm", "on": "failed"},
    "bored": {"anywhere": true, "to": "home", "after": 60}}}"#;

/// Each state and each transition on a line, but for the weights.
fn structure(machine: &str) -> Vec<String> {
    let machine: serde_json::Value = serde_json::from_str(machine).expect("JSON");
    let keys = ["in", "start", "end", "tags", "from", "anywhere", "to", "on", "after"];
    let entries = ["states", "transitions"].into_iter().flat_map(|part| machine[part].as_object().expect("names"));
    let mut lines: Vec<_> = entries.map(|(name, it)| format!("{name}: {}", json!(keys.map(|key| &it[key])))).collect();
    lines.sort();
    lines
}

#[test]
fn nesting_events_and_timers_come_back_from_an_export() {
    for format in [ExportFormat::Dot, ExportFormat::Mermaid] {
        let text = exported(&program_of(WATCH), format).text;
        let back = try_import(&text, None).unwrap_or_else(|error| panic!("{error:?}\n{text}"));
        assert_eq!(structure(&back.text), structure(WATCH), "{text}");
        let file: serde_json::Value = serde_json::from_str(&back.text).unwrap();
        let base = |name: &str| file["transitions"][name]["base"].as_f64().unwrap();
        assert!(base("walk") == 6.0 * base("stroll off") && (base("ignore") - 2.0 * base("hear")).abs() < 1e-12);
        assert!(file["transitions"]["never"]["when"] == false && back.labels.is_none(), "{}", back.text);
        assert!(back.warnings.iter().any(|it| it.cause.contains("[fear < 5]")), "{:?}", back.warnings);

        let edited = text.replace(": shout", ": after 2 s").replace("label=\"shout", "label=\"after 2 s");
        let file: serde_json::Value = serde_json::from_str(&try_import(&edited, None).unwrap().text).unwrap();
        assert_eq!(file["transitions"]["after 2 s"], json!({"from": "looking", "to": "on duty", "after": 2}));
    }
}

#[test]
fn a_label_that_is_edited_after_the_export_counts() {
    let machine = r#"{"format": 1, "start": "a", "states": {"a": {}, "b": {"end": true}},
        "transitions": {"x": {"from": "a", "to": "b", "base": 1}, "y": {"from": "a", "to": "b", "base": 2}}}"#;
    let text = exported(&program_of(machine), ExportFormat::Mermaid).text.replace("(33.33%)", "(10%)");
    assert!(try_import(&text, None).unwrap().text.contains(r#""x": {"from": "a", "to": "b", "base": 0.1}"#));
}

#[test]
fn prism_labels_are_unique_ascii_and_a_fit_tag_keeps_its_name() {
    let machine = r#"{"format": 1, "start": "a",
        "states": {"a": {"end": true, "tags": ["a b", "a_b", "init", "deadlock", "é", "ü", "9", "max"]}}}"#;
    let Exported { text, remarks } = exported(&program_of(machine), ExportFormat::Prism);
    let labels: Vec<_> = text.lines().filter_map(|line| line.strip_prefix("label \"")?.split('"').next()).collect();
    assert_eq!(labels, ["a_b_1", "a_b", "deadlock_3", "_", "__5", "_9", "max_7"]);
    assert_eq!(remarks.len(), 6);
}

#[test]
fn names_stay_text_in_a_picture() {
    let text = exported(&program_of(&random_machine(1)), ExportFormat::Svg).text;
    let tags = text.split('<').skip(1).filter_map(|tag| tag.trim_start_matches('/').split([' ', '>']).next());
    let known = ["svg", "title", "desc", "rect", "text", "g", "circle", "path"];
    assert_eq!(tags.filter(|tag| !known.contains(tag)).collect::<Vec<_>>(), [""; 0]);
    assert!(text.contains("&lt;script&gt;alert(1)&lt;/script&gt;&amp;amp;") && text.contains(">挨拶する<"));
    assert!(!text.contains("NaN"));
}
