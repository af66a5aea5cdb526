//! What people really save is read, and is written back as they saved it.

use std::fs;
use std::path::Path;

use mien_json::{Edit, Pointer};
use mien_program::files::project::{Document, Location, write_atomically};
use serde_json::json;

const GOAL: &str = "// Zoë's\r\n{\r\n\t\"format\": 1, /* so far */\r\n\t\"priority\": 2,\r\n}\r\n";

fn read(bytes: &[u8]) -> Document {
    Document::from_bytes(Path::new("a.goal.json"), bytes).expect("an asset's name")
}

#[test]
fn every_encoding_reads_alike_and_is_kept_through_an_edit() {
    let encodings: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.into(),
        |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for (encode, mark) in encodings.map(|encode| (encode, "\u{feff}")).into_iter().chain([(encodings[0], "")]) {
        let document = read(&encode(&format!("{mark}{GOAL}")));
        assert_eq!((&**document.text(), document.problems()), (GOAL, &[][..]));
        let edited = document.edited(&[Edit::Set(Pointer::to(["priority"]), json!(3))]).unwrap();
        assert_eq!(document.storage().encode(&edited), encode(&format!("{mark}{}", GOAL.replace('2', "3"))));
    }
}

#[test]
fn every_line_ending_closes_a_comment() {
    for ending in ["\n", "\r\n", "\r"] {
        let text = "{\"format\": 1, // one\n\"urgent\": true // two\n, \"priority\": []}".replace('\n', ending);
        let document = read(text.as_bytes());
        assert_eq!(document.locate(document.problems()[0].clone()).line, 3, "{ending:?}");
        let edited = document.edited(&[Edit::Remove(Pointer::to(["priority"]))]).unwrap();
        assert_eq!(edited, "{\"format\": 1, // one\n\"urgent\": true // two\n}".replace('\n', ending));
    }
}

#[test]
fn only_what_format_1_accepted_is_converted_and_with_a_warning() {
    let document = read(b"{\"format\": 1, \"note\": \"Zo\xeb\"}");
    assert!(matches!(document.problems(), [only] if !only.is_error() && only.cause.contains("Windows-1252")));
    assert_eq!(document.to_bytes(), r#"{"format": 1, "note": "Zoë"}"#.as_bytes());
    for bytes in [&b"{\"format\": 2,\n\"note\": \"Zo\xeb\"}"[..], b"\xef\xbb\xbf{\"format\": 1,\n\"note\": \"\xeb\"}"] {
        let document = read(bytes);
        assert!(document.is_locked() && document.problems()[0].cause.contains("line 2 is not UTF-8"));
    }
}

#[test]
fn an_unknown_key_survives_an_edit() {
    let edited =
        read(br#"{"format": 1, "engine": {"id": 1.0}}"#).edited(&[Edit::Set(Pointer::to(["urgent"]), json!(true))]);
    assert_eq!(edited.unwrap(), r#"{"format": 1, "engine": {"id": 1.0}, "urgent": true}"#);
}

#[test]
fn a_newer_format_and_damaged_text_are_locked_but_a_draft_is_not() {
    for bytes in [&br#"{"format": 2}"#[..], b"\xff\xfe{"] {
        assert!(read(bytes).is_locked() && read(bytes).edited(&[]).is_none());
    }
    assert!(!read(b"{\"form").is_locked());
    assert_eq!(read(b"{\"form").to_bytes(), b"{\"form");
}

#[test]
fn a_project_is_the_files_below_its_manifest() {
    let folder = tempfile::tempdir().unwrap();
    for path in
        ["mien.json", "a/b/Zoë 1.goal.json", ".git/x.goal.json", "inner/mien.json", "inner/y.goal.json", "z.json"]
    {
        write_atomically(&folder.path().join(path), GOAL.as_bytes()).unwrap();
    }
    let location = Location::of(&folder.path().join("a/b/Zoë 1.goal.json")).unwrap();
    assert_eq!(location.asset_paths(), ["a/b/Zoë 1.goal.json", "mien.json"].map(Path::new));
}

#[test]
fn a_failed_write_leaves_everything_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    write_atomically(&path("folder/old"), b"old").unwrap();
    let mut permissions = fs::metadata(path("folder/old")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(path("folder/old"), permissions).unwrap();
    // A read-only file, a path through a file, and a folder, which fails only once the draft is written.
    for target in ["folder/old", "folder/old/below", "folder"] {
        assert!(write_atomically(&path(target), b"new").is_err(), "{target}");
        assert_eq!(fs::read(path("folder/old")).unwrap(), b"old");
        assert_eq!(["", "folder"].map(|name| fs::read_dir(path(name)).unwrap().count()), [1, 1], "no draft is left");
    }
}

#[test]
#[cfg(unix)]
fn a_save_replaces_the_file_whole_and_keeps_links_and_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let (file, link) = (folder.path().join("file"), folder.path().join("link"));
    fs::write(&file, "old").unwrap();
    fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&file, &link).unwrap();
    let reader = fs::File::open(&file).unwrap();
    write_atomically(&link, b"new").unwrap();
    assert_eq!([std::io::read_to_string(reader).unwrap(), fs::read_to_string(&file).unwrap()], ["old", "new"]);
    assert!(link.is_symlink());
    assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o640);
}
