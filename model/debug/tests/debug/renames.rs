use mien_debug::runner::renames_between;
use mien_program::defs::Namespace;
use mien_testing::Files;
use serde_json::{Value, json};

#[test]
fn a_list_of_renames_that_was_folded_is_taken_back_first() {
    let version = |facts: [&str; 2], renamed: &[[&str; 2]]| {
        let entry = |[from, to]: &[&str; 2]| json!({"kind": "fact", "from": from, "to": to});
        let renamed: Value = renamed.iter().map(entry).collect();
        Files::stage().set("mien", json!({"facts": {facts[0]: {}, facts[1]: {}}, "renamed": renamed})).program()
    };
    let halfway = version(["x", "a"], &[["a", "x"], ["b", "a"]]);
    let swapped = version(["b", "a"], &[["a", "old a"], ["b", "a"], ["old a", "b"]]);
    let renames = renames_between(&halfway, &swapped);
    assert_eq!(
        ["x", "a"].map(|name| renames.follow(Namespace::Fact.of(name))),
        ["b", "a"].map(|it| Namespace::Fact.of(it))
    );
    assert!(renames_between(&swapped, &swapped).is_empty());
}
