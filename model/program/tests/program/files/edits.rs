//! An edit changes what it must, in the author's own style, and nothing else.

use mien_json::{Edit, Pointer, Segment};
use serde_json::{Value, json};

/// `a/0/b`, where a number is an index.
fn at(path: &str) -> Pointer {
    Pointer(
        path.split('/').map(|part| part.parse().map_or_else(|_| Segment::Key(part.into()), Segment::Index)).collect(),
    )
}

fn set(path: &str, value: Value) -> Edit {
    Edit::Set(at(path), value)
}

fn remove(path: &str) -> Edit {
    Edit::Remove(at(path))
}

fn rename(path: &str, key: &str) -> Edit {
    Edit::RenameKey(at(path), key.into())
}

fn move_up(path: &str) -> Edit {
    Edit::MoveUp(at(path))
}

/// Also checks that the same happens with tabs and CRLF.
#[track_caller]
fn check(before: &str, edits: &[Edit], after: &str) {
    let applied =
        |text: &str| mien_json::apply(text, &mien_json::parse(text, &mut Vec::new()).expect("valid JSON"), edits);
    assert_eq!(applied(before), after);
    if before.starts_with("{\n  \"") {
        let restyled = |text: &str| text.replace('\n', "\r\n").replace("  ", "\t");
        assert_eq!(applied(&restyled(before)), restyled(after));
    }
}

#[test]
fn setting_changes_only_the_value() {
    check(r#"{"a" : 1 /* why */, "b": 2}"#, &[set("a", json!(0.5))], r#"{"a" : 0.5 /* why */, "b": 2}"#);
    check(r#"{"a": [1, /* y */ 2]}"#, &[set("a", json!([3.0, 2.0]))], r#"{"a": [3, /* y */ 2]}"#);
    check(
        r#"{"a": 1.50, "b": "\u00eb"}"#,
        &[set("a", json!(1.5)), set("b", json!("ë"))],
        r#"{"a": 1.50, "b": "\u00eb"}"#,
    );
}

#[test]
fn adding_follows_the_container() {
    check(r#"{"a": {"x": 1}}"#, &[set("a/y", json!(2))], r#"{"a": {"x": 1, "y": 2}}"#);
    check(r#"{"a": [1,]}"#, &[set("a/9", json!(2))], r#"{"a": [1, 2,]}"#);
    check("{\n  \"a\": 1 // why\n}", &[set("b", json!(2))], "{\n  \"a\": 1, // why\n  \"b\": 2\n}");
    check("{\n  \"a\": 1,\n}", &[set("b", json!(2))], "{\n  \"a\": 1,\n  \"b\": 2,\n}");
    check("{\n  \"a\": {}\n}", &[set("a/x", json!({}))], "{\n  \"a\": {\n    \"x\": {}\n  }\n}");
    check("{}", &[set("a", json!(1))], "{\n  \"a\": 1\n}");
}

#[test]
fn setting_makes_what_lies_on_the_way() {
    let after = "{\n  \"a\": 1,\n  \"layout\": {\n    \"x\": [1, 2]\n  }\n}";
    check("{\n  \"a\": 1\n}", &[set("layout/x", json!([1, 2]))], after);
    check(r#"{"a": null}"#, &[set("a/0", json!(1))], r#"{"a": [1]}"#);
}

#[test]
fn removing_settles_commas_and_keeps_comments() {
    check("[1, 2, 3]", &[remove("0")], "[2, 3]");
    check("[1, 2, 3]", &[remove("2")], "[1, 2]");
    check("[1, 2, 3]", &[remove("1"), remove("2")], "[1]");
    check("{\n  \"a\": 1, // why\n  \"b\": 2\n}", &[remove("b")], "{\n  \"a\": 1 // why\n}");
    check("{\n  \"a\": 1,\n  \"b\": 2,\n}", &[remove("b")], "{\n  \"a\": 1,\n}");
    check("{\n  \"a\": {\n    \"x\": 1\n  }\n}", &[remove("a/x")], "{\n  \"a\": {}\n}");
}

#[test]
fn editing_what_is_not_there_changes_nothing() {
    let text = r#"{"a": [1], "b": 2}"#;
    check(text, &[remove("c/d"), remove("a/x"), remove("b/0"), rename("c", "d"), move_up("a"), move_up("e")], text);
}

#[test]
fn a_key_is_renamed_where_it_stands() {
    check(
        r#"{"a": {"x": 1}, "b": 2}"#,
        &[rename("a", "\"Zoë\""), set("a/x", json!(3))],
        r#"{"\"Zoë\"": {"x": 3}, "b": 2}"#,
    );
}

#[test]
fn moving_up_takes_comments_and_other_edits_along() {
    check("[1, 2, 3]", &[move_up("2"), move_up("1")], "[2, 3, 1]");
    check("{\n  \"a\": 1,\n  // why\n  \"b\": 2\n}", &[move_up("b")], "{\n  // why\n  \"b\": 2,\n  \"a\": 1\n}");
    check(r#"{"a": 1, "b": 2}"#, &[move_up("b"), rename("b", "c"), set("a", json!(9))], r#"{"c": 2, "a": 9}"#);
}

#[test]
fn a_later_edit_builds_on_an_earlier_one() {
    check(r#"{"a": 1}"#, &[set("b", json!({"x": 1})), set("b/y", json!(2))], r#"{"a": 1, "b": {"x": 1, "y": 2}}"#);
    check(r#"{"a": 1}"#, &[set("b/y", json!(2)), set("b", json!({"x": 1}))], r#"{"a": 1, "b": {"x": 1}}"#);
    check(r#"{"a": 1}"#, &[remove("a"), set("a", json!(2))], r#"{"a": 2}"#);
    check(r#"{"a": [1]}"#, &[set("a/1", json!(2)), remove("a/x")], r#"{"a": [1, 2]}"#);
}
