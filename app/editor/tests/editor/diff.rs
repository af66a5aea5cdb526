use std::path::Path;

use mien_editor::diff::{compare, revert};
use mien_editor::{Change, ProjectEditor};
use mien_json::{Edit, Pointer};
use serde_json::json;

use crate::folder::Folder;
use crate::text;

const EVENING: &str = "machines/evening.machine.json";

fn listed(editor: &ProjectEditor) -> Vec<String> {
    let differences = compare(editor.saved(), editor.project()).into_iter().flat_map(|file| file.differences);
    differences
        .map(|it| format!("{}: {} → {}", it.place, it.old.unwrap_or_default(), it.new.unwrap_or_default()))
        .collect()
}

#[test]
fn each_change_is_named_and_reverts_alone_in_any_order() {
    let folder = Folder::of("tavern");
    folder.replace(EVENING, r#""after": 25}"#, r#""after": /* long enough */ 25}"#);
    let transition = |name| Pointer::to(["transitions", name]);
    let edits = [
        Edit::Remove(Pointer::to(["states", "served"])),
        Edit::Set(transition("queue").key("do").index(1).key("lines").index(9), json!("Water.")),
        Edit::Set(transition("pick a fight").key("weights").key("antagonism"), json!(0.008)),
        Edit::Remove(transition("swing").key("do").index(1)),
        Edit::Set(transition("rest"), json!({"from": "at ease", "to": "at ease"})),
        Edit::Remove(transition("cool off")),
        Edit::MoveUp(transition("gossip")),
        Edit::Set(Pointer::to(["layout", "gone"]), json!([5, 5])),
    ];
    let expected = [
        "State served: in: peaceful → ",
        "Transition queue › do 2 › lines:  → Water.",
        "Transition pick a fight › weights › antagonism: 0.02 → 0.008",
        "Transition swing › do: emit, event: punch → ",
        "Transition rest:  → from: at ease, to: at ease",
        "Transition cool off: from: brawling, to: at ease, after: 25 → ",
        "Transitions › order: linger, gossip → gossip, linger",
        "Layout: as it was → rearranged",
    ];
    for first in 0..expected.len() {
        let mut editor = folder.editor();
        for edit in &edits {
            editor.apply(Change::new("Edit").edit(Path::new(EVENING), [edit.clone()])).unwrap();
        }
        let mut left = expected.to_vec();
        while !left.is_empty() {
            assert_eq!(listed(&editor), left);
            let (files, index) = (compare(editor.saved(), editor.project()), first % left.len());
            editor.apply(revert(&files[0], &files[0].differences[index]).unwrap()).unwrap();
            left.remove(index);
        }
        assert_eq!(text(&editor, EVENING), folder.read(EVENING));
    }
}

#[test]
fn a_change_that_no_value_shows_is_still_listed() {
    let folder = Folder::of("tavern");
    let (mut editor, saved) = (folder.editor(), folder.read(EVENING));
    for (text, summary) in [
        (saved.replace('\n', "\r\n"), None),
        (format!("// Hello\n{saved}"), Some("Only comments or spacing differ")),
        ("{".to_owned(), Some("The text differs, and one version cannot be read")),
    ] {
        editor.apply(Change::new("Edit").write(Path::new(EVENING), text)).unwrap();
        assert_eq!(compare(editor.saved(), editor.project()).first().map(|file| file.summary()), summary.map(Some));
    }
}
