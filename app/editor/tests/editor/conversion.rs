//! Files and unsaved work that format 1 held in other encodings.

use std::fs;
use std::path::Path;

use mien_program::files::project::Changes;
use serde_json::json;

use super::{greet_base, text};
use crate::folder::{Folder, REACT};

fn annotated(folder: &Folder) -> String {
    folder.read(REACT).replacen("\"start\"", "// Zoë’s, at 5 €.\n  \"start\"", 1)
}

#[test]
fn a_file_is_converted_when_it_is_first_changed_and_its_original_is_kept() {
    let windows_1252: fn(&str) -> Vec<u8> = |text| encoding_rs::WINDOWS_1252.encode(text).0.into();
    let unmarked_utf16: fn(&str) -> Vec<u8> = |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect();
    for (encode, name) in [(windows_1252, "Windows-1252"), (unmarked_utf16, "UTF-16BE")] {
        let folder = Folder::of("square");
        let original = annotated(&folder);
        folder.write(REACT, encode(&original));
        let mut editor = folder.editor();
        assert_eq!(text(&editor, REACT), original);
        assert!(matches!(editor.diagnostics(), [only] if !only.is_error() && only.cause.contains(name)));
        assert!(editor.save_all().is_empty() && fs::read(folder.path(REACT)).unwrap() == encode(&original));

        editor.apply(greet_base(2.0)).unwrap();
        assert!(editor.save_all().is_empty() && editor.reload().is_empty());
        assert!(folder.read(REACT).contains("Zoë’s, at 5 €.") && folder.read(REACT) == text(&editor, REACT));
        assert_eq!(fs::read(folder.path(format!("{REACT}.original"))).unwrap(), encode(&original));
        assert_eq!(folder.editor().diagnostics(), []);
    }
}

#[test]
fn the_warning_goes_once_another_editor_has_converted_the_file() {
    let folder = Folder::of("square");
    let original = annotated(&folder);
    folder.write(REACT, encoding_rs::WINDOWS_1252.encode(&original).0);
    let mut editor = folder.editor();
    folder.write(REACT, original);
    assert_eq!(editor.reload(), [Path::new(REACT)]);
    assert_eq!(editor.diagnostics(), []);
}

#[test]
fn unsaved_work_of_format_1_is_restored_whatever_its_encoding() {
    let goal = r#"{"format": 1, "note": "Zoë"}"#;
    let marked_utf16: Vec<u8> = format!("\u{feff}{goal}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (units, has_mark, saved) in [
        ("windows1252", false, goal.into()),
        ("utf16_big", false, goal.into()),
        ("utf16_little", true, marked_utf16),
        ("utf8", true, format!("\u{feff}{goal}").into()),
    ] {
        let file = json!({"path": "a.goal.json", "was": null, "text": goal, "encoding": {"units": units, "has_mark": has_mark}});
        let changes: Changes = serde_json::from_value(json!({"format": 1, "files": [file]})).unwrap();
        let folder = Folder::of("starter");
        let mut editor = folder.editor();
        editor.restore(&changes);
        assert!(editor.save_all().is_empty());
        assert_eq!(fs::read(folder.path("a.goal.json")).unwrap(), saved, "{units}");
    }
}
