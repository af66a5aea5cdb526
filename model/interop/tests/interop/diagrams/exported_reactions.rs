//! Exports of a machine with nested states, events and timers.

use mien_interop::diagrams::{ExportFormat, Exported, export};
use mien_program::defs::AssumedScope;

use super::{ONLY, program_of};

/// Where the designer put them, `calm` would enclose `home`.
const WATCH: &str = r#"{"format": 1, "start": "calm",
  "states": {"calm": {"start": "walking", "tags": ["paid"]}, "walking": {"in": "calm"}, "resting": {"in": "calm"},
    "home": {"end": true}},
  "transitions": {
    "walk": {"from": "walking", "to": "resting", "base": 1, "times": 3, "do": [{"type": "wander"}, {"type": "wait"}]},
    "get up": {"from": "resting", "to": "calm", "base": 1, "do": [{"type": "wait"}]},
    "quit": {"anywhere": true, "to": "home", "base": 1},
    "trip": {"from": "calm", "to": "home", "on": "failed", "when": "openness > 9"},
    "doze": {"from": "resting", "to": "home", "after": 3}},
  "layout": {"walking": [0, 0], "home": [300, 0], "resting": [600, 0]},
  "assume": {ASSUMED}}"#;

fn exported(assumed: &str, format: ExportFormat) -> Exported {
    let program = &*program_of(&WATCH.replace("ASSUMED", assumed));
    let (personality, values) = (&program.vocabulary.default_personality(), &program.assumptions_of(ONLY));
    export(ONLY, &AssumedScope { program, personality, values }, format).expect("a start")
}

#[track_caller]
fn assert_holds(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "no {part} in {text}"));
}

#[test]
fn a_chain_has_the_stated_chances_and_says_what_it_leaves_out() {
    let text = exported(r#""failed": 0.5"#, ExportFormat::Prism).text;
    let rows = ["s=1 -> 0.375:(s'=2) + 0.625:(s'=3);", "s=2 -> 0.25:(s'=1) + 0.75:(s'=3);"];
    assert_holds(&text, &rows);
    assert_holds(&text, &["init 1;", r#"label "calm" = (s>=0 & s<=2);"#, r#"label "paid" = (s>=0 & s<=2);"#]);
    assert_holds(&text, &[r#"// "doze" is left out"#, r#"are stated: "failed" 50%"#]);
}

#[test]
fn a_diagram_has_parents_triggers_and_weights_that_hold_in_every_state() {
    let Exported { text, remarks } = exported("", ExportFormat::Mermaid);
    assert_holds(
        &text,
        &[
            "state calm {\n        walking\n        resting\n        [*] --> walking\n    }",
            "walking --> resting : walk / wander, wait (weight 3)",
            "resting --> calm : get up / wait (weight 1)",
            "calm --> home : quit (weight 1)",
            "resting --> home : after 3 s\n",
        ],
    );
    assert_holds(&remarks.join("\n"), &[r#""quit" leaves from anywhere"#, "steps in place", "weights"]);
    let arrow = r#""calm" -> "home" [label="failed [openness > 9]", ltail="cluster_calm""#;
    assert_holds(&exported("", ExportFormat::Dot).text, &[r#"subgraph "cluster_calm" {"#, arrow]);
}

#[test]
fn a_picture_gives_endings_only_where_nothing_is_left_out() {
    let text = exported("", ExportFormat::Svg).text;
    assert_holds(&text, &[">on failed<", ">after 3 s<", ">25% to 50%<", ">anywhere<", ">starts in walking, paid<"]);
    assert!(!text.contains("ends here"));
    let text = exported(r#""failed": 0.5, "doze": 0"#, ExportFormat::Svg).text;
    assert_holds(&text, &["ends here 100%", "The endings use stated chances."]);
}

#[test]
fn a_frame_encloses_only_the_states_within_it() {
    let text = exported("", ExportFormat::Svg).text;
    // The top and the bottom of the first rectangle in the line that holds `mark`.
    let span = |mark: &str| {
        let line = text.lines().find(|line| line.contains(mark)).expect("a shape");
        let number = |key: &str| line.split(key).nth(1)?.split('"').next()?.parse::<f64>().ok();
        number(" y=\"").zip(number(" height=\"")).map(|(top, height)| [top, top + height]).expect("a rectangle")
    };
    let [top, bottom] = span("fill-opacity");
    for (state, is_within) in [("calm", true), ("walking", true), ("resting", true), ("home", false)] {
        let [upper, lower] = span(&format!("<title>{state}</title>"));
        assert!(if is_within { top < upper && lower < bottom } else { lower < top || bottom < upper }, "{state}");
    }
}
