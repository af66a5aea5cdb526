//! Every problem is reported once, where it is, with its cause and a way out.

use mien_testing::{MANIFEST, check, machine};

const A_AND_END: &str = r#""a": {}, "z": {"end": true}"#;

#[track_caller]
fn check_machine(text: &str, expected: &[&str]) {
    check(&[MANIFEST, ("m.machine.json", text)], expected);
}

#[test]
fn one_pass_reports_all_the_problems_of_a_file() {
    let text = r#"{"format": 1, "start": "Zoë", §"colour": "red",
        "states": {"Zoë": {}, "挨拶": {"end": §"yes"}, §"Zoë": {}},
        "transitions": {
            "one": {"from": §"Zoe", "to": "挨拶", "base": §-1, §"wehn": true},
            "two": {"from": "Zoë", "to": "挨拶", "weights": {"§extravertion": 1, "Openness": 1, §"openness": 2}},
            §"three": {"from": "Zoë", "do": §"wave", "when": "§rain"}}}"#;
    let expected = [
        "Warning … Unknown key \"colour\"",
        "Error … Expected true or false",
        "Error … Duplicate key \"Zoë\"",
        "Error … Unknown state \"Zoe\" … Did you mean \"Zoë\"?",
        "Error … cannot be negative … opposite pole",
        "Warning … Did you mean \"when\"?",
        "Error … Unknown pole … Did you mean \"extraversion\"?",
        "Error … weighed twice",
        "Error … is given for \"to\"",
        "Error … Unknown behaviour … wave.behaviour.json",
        "Error … Unknown name \"rain\" … mien.json",
    ];
    check_machine(text, &expected);
    check_machine(&text.replace('\n', "\r\n"), &expected);
}

#[test]
fn broken_json_says_what_is_missing() {
    for (text, expected) in [
        ("§", "empty"),
        ("§[]", "not a JSON object"),
        ("§{}", "\"format\": 1"),
        (r#"{"format": §"1"}"#, "not a known format"),
        (r#"{"format": §2, "priority": []}"#, "format 2 … newer Mien"),
        (r#"{"format": 1§"#, "ends where"),
        (r#"{"format": 1 §"urgent": true}"#, "missing comma"),
        (r#"{"format": 1, "priority": 0,§5}"#, "decimal comma"),
        (r#"{"format": 1, §urgent: true}"#, "double quotes"),
        (r#"{"format": 1, "priority": §1e999}"#, "too large"),
        (r#"{"format": 1}§}"#, "end of the file"),
        ("{\n§<<<<<<< HEAD\n}", "merge conflict"),
    ] {
        check(&[("a.goal.json", text)], &[&format!("Error … {expected}")]);
    }
}

#[test]
fn a_long_line_is_quoted_in_part() {
    let padding = "挨".repeat(5_000);
    check(&[("a.goal.json", &format!(r#"{{"note": "{padding}", "format": §0 /*{padding}*/}}"#))], &["Error"]);
}

#[test]
fn with_no_project_unknown_facts_and_behaviours_are_only_warnings() {
    let text = machine(A_AND_END, r#""go": {"from": "a", "to": "z", "do": §"wave", "when": "§rain", "run": §"other"}"#);
    check(&[("m.machine.json", &text)], &["Warning … behaviour", "Warning … fact", "Error … machine"]);
}

#[test]
fn a_doubtful_shape_is_a_warning() {
    let exit = r#""go": {"from": "a", "to": "z", "base": 1}"#;
    for (states, transitions, expected) in [
        (r#"§"b": {"end": true}"#, "", "cannot be reached"),
        (r#"§"b": {}"#, r#""in": {"from": "a", "to": "b", "base": 1}"#, "dead end"),
        (r#"§"b": {}"#, r#""in": {"from": "a", "to": "b", "base": 1}, "stay": {"from": "b", "to": "b"}"#, "no way out"),
        ("", r#"§"t": {"from": "z", "to": "a"}"#, "leaves an end state"),
        ("", r#"§"t": {"from": "a", "to": "z"}"#, "has no weight"),
        (
            "",
            r#"§"t": {"from": "a", "to": "z", "base": 1, "when": "joy > 0 and introversion > 100"}"#,
            "can never hold",
        ),
    ] {
        let text = machine(&format!("{A_AND_END}, {states}"), &format!("{exit}, {transitions}"));
        check_machine(&text, &[&format!("Warning … {expected}")]);
    }
}

#[test]
fn a_sound_shape_has_no_warning() {
    let transitions = r#""rare": {"from": "a", "to": "z", "base": 1, "when": "introversion >= 100 and fear == 10"},
        "otherwise": {"from": "a", "to": "a", "note": "Anything can carry a note."}"#;
    check_machine(&machine(A_AND_END, transitions), &[]);
}

#[test]
fn each_kind_of_file_is_checked() {
    for (path, content, expected) in [
        ("mien.json", r#""facts": {§"Joy": {}}"#, "Error … already names"),
        ("mien.json", r#""facts": {"gold": {"range": §[5, 5]}}"#, "Error … lower number"),
        ("mien.json", r#""settings": {"gain": "§joy"}"#, "Error … Only traits"),
        ("mien.json", r#""scenario": §"town""#, "Error … town.scenario.json"),
        ("a.character.json", r#""traits": {"openness": §101}"#, "Error … 0 to 100"),
        ("a.character.json", r#""like": §"a""#, "Error … circle"),
        ("a.character.json", r#""colour": §"red""#, "Error … not a colour"),
        ("a.behaviour.json", r#""steps": [{"type": §"goto"}]"#, "Error … \"go_to\""),
        ("a.behaviour.json", r#""steps": [{"type": "say", "lines": ["Hi §{target"]}]"#, "Warning … never closed"),
        ("a.goal.json", r#""repeat": §"often""#, "Error … \"once\""),
        ("a.rules.json", r#""goal": {"r": {"on": §"tuched"}}"#, "Warning … \"touched\""),
        (
            "a.rules.json",
            r#""feeling": {"r": {"then": [{"type": "push", "feeling": §"openness", "by": 1}]}}"#,
            "never change",
        ),
        ("a.scenario.json", r#""size": §[0, 10]"#, "Error … out of range"),
        ("a.character.json", r#""like": null, "traits": {"openness": §null}"#, "Error … found null"),
        ("a.cast.json", r#""people": {§"": {}}"#, "Error … empty"),
        (
            "a.machine.json",
            r#""start": "a", "states": {"a": {"end": true}}, "assume": {"joy": §11}"#,
            "Error … -10 to 10",
        ),
    ] {
        check(&[(path, &format!(r#"{{"format": 1, {content}}}"#))], &[expected]);
    }
}

#[test]
fn two_assets_of_one_kind_cannot_share_a_name() {
    check(&[("x/a.goal.json", MANIFEST.1), ("y/a.goal.json", r#"§{"format": 1}"#)], &["Error … same name"]);
}

#[test]
fn one_mistake_is_not_followed_by_false_ones() {
    check_machine(&machine(A_AND_END, r#""t": {"from": "a", "to": "z", "when": "openness §= 50"}"#), &["Error … =="]);
    let user =
        ("a.character.json", r#"{"format": 1, "groups": ["guards"], "traits": {"courage": 9}, "pace": "vigour"}"#);
    check(&[("mien.json", r#"{"format": 1 §"groups": {}}"#), user], &["Error … missing comma"]);
    check(&[("a.goal.json", r#"{"format": 1, "note": null}"#)], &[]);
}

#[test]
fn values_that_can_only_be_slips_are_pointed_out() {
    for (file, text, expected) in [
        ("a.behaviour.json", r#""steps": [{"type": "wait", "seconds": §-3}]"#, "Error … negative"),
        ("a.character.json", r#""pace": §-1"#, "Error … negative"),
        ("mien.json", r#""moods": {"joy": {"half_life": §-1}}"#, "Error … negative"),
        ("mien.json", r#""facts": {"n": {"range": [0, 1], "default": §5}}"#, "Error … outside"),
        ("a.character.json", r#""standing_goals": [§"g"]"#, "Warning … Nothing pursues"),
        ("a.scenario.json", r#""characters": {§"A": {"character": "c", "at": [500, 5]}}"#, "Warning … off the ground"),
    ] {
        let others = [("g.goal.json", r#"{"format": 1}"#), ("c.character.json", r#"{"format": 1}"#)];
        check(&[&others[..], &[(file, &format!(r#"{{"format": 1, {text}}}"#))]].concat(), &[expected]);
    }
}

#[test]
fn a_needed_value_that_is_left_out_is_not_taken_as_nothing() {
    let manifest = ("mien.json", r#"{"format": 1, "moods": {"joy": {}}, "facts": {"tea": {"scope": "character"}}}"#);
    for (file, text, key) in [
        ("a.rules.json", r#""feeling": {"r": {"then": [§{"type": "push", "feeling": "joy"}]}}"#, "by"),
        ("a.behaviour.json", r#""steps": [§{"type": "set", "fact": "tea"}]"#, "value"),
        ("a.behaviour.json", r#""steps": [§{"type": "ask", "choices": {"Yes": 1}, "fact": "tea"}]"#, "line"),
    ] {
        check(&[manifest, (file, &format!(r#"{{"format": 1, {text}}}"#))], &[&format!("Error … given for \"{key}\"")]);
    }
}

#[test]
fn an_unreadable_manifest_hides_only_the_problems_that_it_could_mend() {
    let broken = ("mien.json", r#"{"format": 1 §"groups": {}}"#);
    let goal =
        r#"{"format": 1, "priority": "vigour + debt(guards) + member(guards) + §actor.joy", "while": "joy §= 1"}"#;
    check(&[("a.goal.json", goal), broken], &["Error … no \"actor\" here", "Error … ==", "Error … missing comma"]);
}

#[test]
fn a_transition_that_needs_a_division_by_zero_is_not_called_dead() {
    let manifest = ("mien.json", r#"{"format": 1, "facts": {"allies": {"range": [0, 9]}}}"#);
    let with = |name: &str, when: &str| {
        let own = format!(r#"{name}: {{"from": "a", "to": "z", "base": 1, "when": "{when}"}}"#);
        machine(A_AND_END, &format!(r#"{own}, "else": {{"from": "a", "to": "z", "base": 1}}"#))
    };
    for when in ["5 / 0 >= 2", "allies / 0 > 1e300", "allies * (1 / 0) == 0", "1 / allies - 1 / 0 == 0"] {
        check(&[manifest, ("m.machine.json", &with(r#""t""#, when))], &[]);
    }
    check(&[manifest, ("m.machine.json", &with(r#"§"t""#, "5 / 0 < 2"))], &["Warning … takes \"t\""]);
}

#[test]
fn sitting_on_what_has_no_places_is_a_warning() {
    let scenario = r#"{"format": 1, "crowds": {"c": {"types": {"p": 1}, "sit_on": §"rock"}},
        "objects": {"rock": {"tags": ["seat"]}, "bench": {"tags": ["seat"], "places": [[0, 0]]}}}"#;
    let behaviour = r#"{"format": 1, "steps": [{"type": "sit", "on": §"rock"}, {"type": "sit", "on": "seat"}]}"#;
    check(
        &[MANIFEST, ("p.character.json", MANIFEST.1), ("s.scenario.json", scenario), ("b.behaviour.json", behaviour)],
        &["Warning … \"rock\" has no places"; 2],
    );
}

#[test]
fn a_gap_that_cannot_be_filled_is_pointed_at() {
    let manifest = ("mien.json", r#"{"format": 1, "facts": {"toll": {}}}"#);
    let ask = r#"{"format": 1, "steps": [{"type": "ask", "line": "Halt, §{other}! Pay {§tol}.", "fact": "toll",
        "choices": {"Pay {toll}": 1, "Pay {§tol}": 2}}]}"#;
    check(
        &[manifest, ("b.behaviour.json", ask)],
        &["Warning … has no \"other\"", "Error … Unknown name", "Warning … shown as it is written … \"toll\""],
    );
}
