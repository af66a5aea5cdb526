//! The compiler's advice in the words of the forms, where users see no file names, keys or JSON.

const REWORDINGS: &[(&str, &str)] = &[
    ("in mien.json", "in Project settings"),
    (r#"Name at least one character, like {"citizen": 1}"#, "Add a type"),
    (r#"Give it "holds": "who" or "where""#, "Set its type to Who or Where"),
    (r#"Give it "in": "#, "Set its parent to "),
    ("Write them like [[0, 0], [1, 1]]", "Add a point"),
    (r#"Give the object "places", like [[0, 0]]"#, "Add a place to sit to the object"),
    (r#"either "machine" and "reach", or "does""#, "either a machine and a state, or a behaviour"),
    (r#"some seconds, a "count" or a "most""#, "some seconds, or a limit"),
    (r#"Move "at" onto it"#, "Move their position onto it"),
    (r#"Name one under "do""#, "Choose one"),
    (r#"a "base""#, "a base weight"),
    (r#"a "range""#, "a range"),
    (r#"Remove a "run""#, "Remove a submachine"),
    (r#"Remove an "in""#, "Remove a parent"),
    (r#"Remove one "like""#, "Base one of them on nobody"),
    (r#"Give it a "start""#, "Give it an initial state"),
    (r#"add it under "states""#, "add such a state"),
    (r#"add it under "nodes""#, "add such a node"),
    (r#"add it under "crowds""#, "add such a crowd"),
    (r#"add it under "controls""#, "add such a control"),
    (r#"place it under "characters""#, "place such a character"),
    (r#" under "lines""#, ""),
    (r#" under "choices""#, ""),
    (r#"Say whom, with "about""#, "Choose whom, under About"),
    (r#"Say whom, with "toward""#, "Choose whom, under Toward"),
    (r#"Give it one under "with", or give the parameter a "default""#, "Give it one, or give the parameter a default"),
    (r#"It takes an "on""#, "It takes an event"),
];

pub fn remedy(advice: &str) -> String {
    REWORDINGS.iter().fold(advice.to_owned(), |advice, (old, new)| advice.replace(old, new))
}
