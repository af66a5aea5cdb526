//! Lines out to a sheet, and back.

use std::path::{Path, PathBuf};

use mien_interop::lines::{ImportOptions, ImportedLines, LinesError, export, holds_unimported_work, import};
use mien_program::defs::LineDef;
use mien_program::files::output::{OutputGuard, OutputKind};
use mien_program::files::project::{Document, ProjectFiles};
use serde_json::json;

const MANIFEST: &str = r#"{"format": 1, "facts": {"answer": {"default": 0}}}"#;
const GREET: &str = r#"{
  "format": 1,
  "steps": [
    // Said at the gate.
    {"type": "say", "lines": ["Halt!", /* formal */ {"id": "who", "text": "Who goes there, {target}?"}]},
    {"type": "ask", "line": {"text": "Friend?"}, "fact": "answer", "choices": {"Aye": 1, "Nay": {"value": 2}}}
  ]
}"#;
const GUARD: &str = r#"{"format": 1, "start": "a", "states": {"a": {}, "b": {"end": true}},
  "transitions": {"challenge": {"from": "a", "to": "b", "do": [{"type": "say", "lines": ["Halt!"]}]}}}"#;
const GERMAN: &str = "{\n  \"format\": 1,\n  // By Jo.\n  \"lines\": {\"who\": \"Wer stört, {target}?\"}\n}";

fn project() -> ProjectFiles {
    ProjectFiles::from_texts([
        ("mien.json", MANIFEST),
        ("greet.behaviour.json", GREET),
        ("guard.machine.json", GUARD),
        ("de.translation.json", GERMAN),
    ])
}

fn with(project: &ProjectFiles, path: impl AsRef<Path>, text: &str) -> ProjectFiles {
    let mut project = project.clone();
    project.insert(Document::from_bytes(path.as_ref(), text.as_bytes()).unwrap());
    project
}

fn text_of(project: &ProjectFiles, path: &str) -> String {
    project.get(Path::new(path)).unwrap().text().to_string()
}

/// A sheet as a spreadsheet holds it, the headings first.
#[derive(Clone)]
struct Cells(Vec<Vec<String>>);

impl Cells {
    fn of(project: &ProjectFiles, new_languages: &[&str]) -> Self {
        let bytes = export(project, &new_languages.iter().map(|it| it.to_string()).collect::<Vec<_>>()).unwrap().bytes;
        let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(&bytes[3..]);
        Self(reader.records().map(|row| row.unwrap().iter().map(str::to_owned).collect()).collect())
    }

    /// Types into the row whose third cell is `line`.
    fn set(mut self, line: &str, heading: &str, text: &str) -> Self {
        let column = self.0[0].iter().position(|it| it == heading).unwrap();
        self.0.iter_mut().find(|row| row[2] == line).unwrap()[column] = text.to_owned();
        self
    }

    fn saved(&self, separator: u8) -> Vec<u8> {
        let mut builder = csv::WriterBuilder::new();
        let mut writer = builder.delimiter(separator).terminator(csv::Terminator::CRLF).from_writer(Vec::new());
        self.0.iter().for_each(|row| writer.write_record(row).unwrap());
        writer.into_inner().unwrap()
    }
}

fn read(project: &ProjectFiles, bytes: &[u8], options: &ImportOptions) -> Result<ImportedLines, LinesError> {
    import(project, bytes, options, |language| Ok(PathBuf::from(format!("{language}.translation.json"))))
}

#[track_caller]
fn bring_back(project: &ProjectFiles, cells: &Cells) -> (ProjectFiles, ImportedLines) {
    let imported = read(project, &cells.saved(b','), &ImportOptions::default()).unwrap();
    (imported.files.iter().fold(project.clone(), |project, (path, text)| with(&project, path, text)), imported)
}

#[track_caller]
fn refused(project: &ProjectFiles, bytes: &[u8], words: &str) {
    let error = read(project, bytes, &ImportOptions::default()).unwrap_err();
    let (LinesError::Sheet(faults) | LinesError::Conflicts(faults)) = &error else { panic!("{error}") };
    assert!(faults.issues.len() == 1 && faults.to_string().contains(words), "{faults}");
}

const WHO: &str = "Who goes there, {target}?";

#[test]
fn each_line_has_one_row_with_its_places_and_translations() {
    let Cells(rows) = Cells::of(&project(), &["fr", "DE"]);
    assert_eq!(rows[0], ["id", "where", "text", "de", "fr", "version"]);
    assert_eq!(rows[1..].iter().map(|row| &row[2]).collect::<Vec<_>>(), ["Halt!", WHO, "Friend?", "Aye", "Nay"]);
    assert_eq!(rows[1][..2], [&LineDef::id_of("Halt!"), "greet.behaviour.json:5; guard.machine.json:2 (challenge)"]);
    assert_eq!(rows[2][..5], ["who", "greet.behaviour.json:5", WHO, "Wer stört, {target}?", ""]);
}

#[test]
fn a_reworded_line_keeps_its_id_and_the_comments_around_it() {
    let (before, new) = (Cells::of(&project(), &[]), ["Stop!", "Name?", "Foe?", "Yes, \"sir\"", "No"]);
    let mut cells = before.clone();
    cells.0[1..].iter_mut().zip(new).for_each(|(row, text)| row[2] = text.to_owned());
    let (after, imported) = bring_back(&project(), &cells);
    assert_eq!(imported.summary(), "5 lines reworded");
    let again = Cells::of(&after, &[]);
    for ((old, row), text) in before.0[1..].iter().zip(&again.0[1..]).zip(new) {
        assert_eq!([&row[0], &row[2], &row[3]], [&old[0], text, &old[3]]);
    }
    assert!(again.0[1][1].ends_with("(challenge)"), "both places have the new text");
    let text = text_of(&after, "greet.behaviour.json");
    for part in ["// Said at the gate.", r#"/* formal */ {"id": "who", "text": "Name?"}"#, r#""value": 1}"#] {
        assert!(text.contains(part), "no {part} in {text}");
    }
    assert_eq!(bring_back(&after, &cells).1.files, [], "a second import changes nothing");
}

#[test]
fn translations_are_added_changed_and_removed() {
    let cells = Cells::of(&project(), &["French", "id"]).set("Aye", "French", "Oui").set("Aye", "id.translation", "Ya");
    let (after, imported) = bring_back(&project(), &cells.set("Nay", "de", "Nein").set(WHO, "de", ""));
    let summary = "1 translation into French, 1 translation into de, 1 translation into id, 1 translation removed";
    assert_eq!(imported.summary(), summary);
    let french =
        format!("{{\n  \"format\": 1,\n  \"lines\": {{\n    \"{}\": \"Oui\"\n  }}\n}}\n", LineDef::id_of("Aye"));
    assert_eq!(text_of(&after, "French.translation.json"), french);
    let german = text_of(&after, "de.translation.json");
    assert!(german.contains("// By Jo.") && german.contains("Nein") && !german.contains("who"), "{german}");
    assert_eq!(Cells::of(&after, &[]).0[4][2..6], ["Aye", "Oui", "", "Ya"]);
}

#[test]
fn a_column_that_someone_adds_is_a_language_only_if_it_is_headed_like_one() {
    let mut cells = Cells::of(&project(), &[]);
    cells.0.iter_mut().for_each(|row| row.extend([String::new(), String::new()]));
    cells.0[0][5..].clone_from_slice(&["pt-BR".to_owned(), "notes".to_owned()]);
    let (_, imported) = bring_back(&project(), &cells.set("Aye", "pt-BR", "Sim").set("Aye", "notes", "gruff"));
    assert_eq!(imported.summary(), "1 translation into pt-BR");
    assert!(imported.warnings[0].cause.contains("\"notes\" is not read"), "{:?}", imported.warnings);
}

#[test]
fn text_stays_text_and_comes_back_the_same() {
    let risky = ["=1+1", "+x", "- Well.", "@you", " =x", "007", "1e5", "3 May", "12:30 PM", "true", "'=x", "#N/A"];
    let plain = ["'Tis late.", "\"Quoted\"", "a;=b", "two\nlines", "two\r\nmore", " padded ", "挨拶", "I have 3 cats"];
    let all = [&risky[..], &plain].concat();
    let says = |lines: serde_json::Value| json!({"format": 1, "steps": [{"type": "say", "lines": lines}]}).to_string();
    let project = ProjectFiles::from_texts([("mien.json", MANIFEST), ("b.behaviour.json", &says(json!(all)))]);
    let cells = Cells::of(&project, &[]);
    let wanted = risky.iter().map(|text| format!("'{text}")).chain(plain.map(str::to_owned));
    assert_eq!(cells.0[1..].iter().map(|row| row[2].clone()).collect::<Vec<_>>(), wanted.collect::<Vec<_>>());
    assert_eq!(bring_back(&project, &cells).1.files, []);

    let project = with(&project, "b.behaviour.json", &says(json!([{"id": "01", "text": "x"}])));
    for (typed, stored) in [("'007", "007"), ("- Well.", "- Well."), ("'Tis", "'Tis"), ("\"Hi\"", "\"Hi\"")] {
        let (after, _) = bring_back(&project, &Cells::of(&project, &[]).set("x", "text", typed));
        assert_eq!(text_of(&after, "b.behaviour.json"), says(json!([{"id": "01", "text": stored}])));
    }
}

#[test]
fn a_sheet_is_read_however_a_spreadsheet_saves_it() {
    let mut cells = Cells::of(&project(), &[]).set("Aye", "de", "Schön; ja,\ndoch");
    let wanted = bring_back(&project(), &cells).1.files;
    assert!(wanted[0].1.contains(r"Schön; ja,\ndoch"));
    cells.0[1..].reverse();
    cells.0.iter_mut().for_each(|row| row.reverse());
    cells.0[0].iter_mut().for_each(|heading| *heading = heading.to_uppercase());
    let text = |separator| String::from_utf8(cells.saved(separator)).unwrap();
    let wide = format!("\u{feff}{}", text(b'\t')).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let titled = format!("sep=;\r\nLines for Jo;;;;\r\n{};;;;\r\n", text(b';'));
    for bytes in [format!("\u{feff}{}", text(b';')).into_bytes(), wide, titled.into_bytes()] {
        assert_eq!(read(&project(), &bytes, &ImportOptions::default()).unwrap().files, wanted);
    }
    let western = encoding_rs::WINDOWS_1252.encode(&text(b';')).0.into_owned();
    refused(&project(), &western, "not UTF-8");
    let options = ImportOptions { encoding: Some(encoding_rs::WINDOWS_1252), ..ImportOptions::default() };
    assert_eq!(read(&project(), &western, &options).unwrap().files, wanted);
}

#[test]
fn one_fault_refuses_the_whole_sheet_and_says_where() {
    let cells = || Cells::of(&project(), &["fr"]).set("Friend?", "text", "Ally?");
    for (line, heading, text, words) in [
        ("Halt!", "text", "Halt, {stranger}!", "line 2, column"),
        ("Halt!", "text", "Halt, {target!", "never closed"),
        ("Halt!", "de", "Halt, {Ziel}!", "\"Ziel\""),
        ("Aye", "fr", "Oui {cible}", "line 5, column"),
        ("Aye", "text", "Nay", "\"Nay\""),
        ("Aye", "text", " ", "is empty"),
        ("Aye", "text", "#NAME?", "for a formula"),
        ("Aye", "id", "who", "is on line 3 too"),
        ("Aye", "id", "other", "no line has the id \"other\""),
        ("Aye", "id", "", "has no id"),
        (WHO, "de", "Wer st?rt, {target}?", "letters were lost"),
        ("text", "fr", "DE", "two columns"),
        ("text", "id", "key", "no row of headings"),
    ] {
        refused(&project(), &cells().set(line, heading, text).saved(b','), words);
    }
    let unquoted = String::from_utf8(cells().saved(b',')).unwrap().replace("Ally?", "Ally, eh?");
    refused(&project(), unquoted.as_bytes(), "more cells");
    let broken = with(&project(), "guard.machine.json", "{");
    assert!(matches!(export(&broken, &[]), Err(LinesError::Project(_))));
}

#[test]
fn a_text_that_the_project_has_changed_since_is_never_overwritten_unasked() {
    let cells = Cells::of(&project(), &[]);
    let newer =
        with(&project(), "greet.behaviour.json", &GREET.replace("Who goes", "Who stands").replace("Aye", "Yea"));
    let (_, kept) = bring_back(&newer, &cells.clone().set("Nay", "de", "Nein"));
    assert_eq!(kept.summary(), "1 translation into de");
    assert!(kept.warnings[0].cause.contains("keeps \"Who stands") && kept.warnings[1].cause.contains("passed over"));
    refused(&newer, &cells.clone().set("Aye", "de", "Ja").saved(b','), "no line has the id");

    let both = cells.clone().set(WHO, "text", "Name?").saved(b',');
    refused(&newer, &both, "changed this too");
    let forced = read(&newer, &both, &ImportOptions { overwrites: true, ..ImportOptions::default() }).unwrap();
    assert!(forced.files[0].1.contains("Name?"));

    let newer = with(&project(), "de.translation.json", &GERMAN.replace("stört", "kommt"));
    refused(&newer, &cells.clone().set(WHO, "de", "Wer da?").saved(b','), "changed this too");
    refused(&newer, &cells.set(WHO, "de", "").saved(b','), "changed this too");
}

#[test]
fn without_versions_only_what_is_safe_is_taken() {
    let safe = format!("id,text,fr\n{},Stop!,Halte\n", LineDef::id_of("Halt!"));
    let imported = read(&project(), safe.as_bytes(), &ImportOptions::default()).unwrap();
    assert_eq!(imported.summary(), "1 line reworded, 1 translation into fr");
    refused(&project(), b"id,text\nwho,Name?\n", "has no version");
    assert_eq!(read(&project(), b"id,de\nwho,\n", &ImportOptions::default()).unwrap().files, []);
}

#[test]
fn an_earlier_sheet_may_be_replaced_only_once_its_edits_are_in() {
    let cells = Cells::of(&project(), &[]);
    let edited = cells.clone().set("Aye", "de", "Ja");
    let newer = with(&project(), "greet.behaviour.json", &GREET.replace("Who goes", "Who stands"));
    assert!(!holds_unimported_work(&newer, &cells.saved(b',')));
    assert!(holds_unimported_work(&project(), &edited.saved(b';')));
    assert!(!holds_unimported_work(&bring_back(&project(), &edited).0, &edited.saved(b';')));

    let file = tempfile::NamedTempFile::new().unwrap();
    let exported = export(&project(), &[]).unwrap().bytes;
    for (bytes, is_ours) in [(exported, true), (edited.saved(b';'), true), (b"id,text\n1,a\n".to_vec(), false)] {
        std::fs::write(&file, bytes).unwrap();
        assert_eq!(OutputGuard::default().check(file.path(), OutputKind::Lines).is_ok(), is_ours);
    }
}
