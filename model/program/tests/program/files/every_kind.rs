//! What people really save, in each kind of file.

use mien_json::{Edit, Pointer};
use mien_program::files::format::Kind;
use mien_program::files::project::Document;
use mien_testing::manual_examples;
use serde_json::{Value, json};

fn read(kind: Kind, bytes: &[u8]) -> Document {
    Document::from_bytes(kind.file_name("example").as_ref(), bytes).expect("an asset's name")
}

/// Each with one member to a line, and `format` the first.
fn examples() -> impl Iterator<Item = (Kind, String)> {
    manual_examples().into_iter().map(|(kind, text)| {
        let mut file = json!({"format": 1});
        let members = read(kind, text.as_bytes()).root().map(|root| root.to_value());
        members.iter().filter_map(Value::as_object).flatten().for_each(|(key, value)| file[key] = value.clone());
        (kind, format!("{file:#}"))
    })
}

fn note(document: &Document) -> String {
    document.edited(&[Edit::Set(Pointer::to(["note"]), json!("Zoë"))]).expect("an edit")
}

#[test]
fn a_mark_crlf_utf16_comments_and_trailing_commas_read_like_a_clean_file_and_outlive_an_edit() {
    for (kind, clean) in examples() {
        let lived_in = format!("\u{feff}// Mine\n{}", clean.replace("\n}", ", /* last */\n}")).replace('\n', "\r\n");
        for bytes in [lived_in.clone().into_bytes(), lived_in.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
            let (document, plain) = (read(kind, &bytes), read(kind, clean.as_bytes()));
            assert_eq!((document.problems(), document.to_bytes()), (&[][..], bytes), "{kind:?}");
            assert_eq!(document.root().unwrap().to_value(), plain.root().unwrap().to_value());
            let edited = note(&document);
            assert!(edited.starts_with("// Mine\r\n") && edited.contains("/* last */"), "{edited}");
            assert_eq!(edited.matches('\n').count(), edited.matches("\r\n").count(), "{edited}");
        }
    }
}

#[test]
fn a_duplicate_key_is_an_error_an_unknown_one_a_warning_and_a_newer_format_is_locked() {
    for (kind, clean) in examples() {
        let with = |first: &str| read(kind, clean.replacen("\"format\": 1", first, 1).as_bytes());
        let found = |document: &Document| {
            let located = document.problems().iter().map(|problem| document.locate(problem.clone()));
            located.map(|found| (found.is_error(), found.line, found.column)).collect::<Vec<_>>()
        };
        assert_eq!(found(&with("\"format\": 1, \"format\": 1")), [(true, 2, 16)], "{kind:?}");
        let unknown = with("\"format\": 1, \"studio\": [1]");
        assert_eq!(found(&unknown), [(false, 2, 16)], "{kind:?}");
        assert!(note(&unknown).contains("\"studio\": [1]") && !unknown.is_locked());
        assert!(with("\"format\": 2").is_locked(), "{kind:?}");
    }
}
