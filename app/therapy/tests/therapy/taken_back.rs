//! What a therapist took back is in no export, in no report and nowhere on the disk.

use std::fs;
use std::path::Path;

use mien_therapy::{Event, Journal, export_client, export_report, write_report};

use super::{Folder, clients, entry, everything_in, visit};

#[track_caller]
fn assert_nowhere_in(folder: &Path, texts: &[&str]) {
    for path in everything_in(folder).into_iter().filter(|path| path.is_file()) {
        let held = String::from_utf8_lossy(&fs::read(&path).expect("a file")).into_owned();
        texts.iter().for_each(|text| assert!(!held.contains(text), "{text} is in {}", path.display()));
    }
}

#[test]
fn removed_and_corrected_entries_leave_the_disk() {
    let folder = Folder::empty();
    let client = clients(&folder).add("A").unwrap();
    let mut journal = visit(&client);
    let first = journal.record().entries.len();
    journal.add(entry(500.0, Event::Note { text: "a real name".into() }));
    journal.add(entry(501.0, Event::Rating { value: 87.25 }));
    journal.add(entry(502.0, Event::ExpectedRating { value: Some(91.75) }));
    journal.add(entry(503.0, Event::Learned { text: "a slip".into() }));
    write_report(&client, journal.record()).unwrap();
    write_report(&client, visit(&client).record()).unwrap();

    journal.remove(first);
    journal.remove(first + 1);
    journal.add_afterwards(Event::ExpectedRating { value: None });
    journal.add_afterwards(Event::Learned { text: "Few looked".into() });
    export_client(&client, &folder.beside("")).unwrap();
    export_report(&client, journal.record(), &folder.beside("")).unwrap();
    assert_nowhere_in(&folder.beside(""), &["a real name", "87.25", "91.75", "a slip"]);
    let read = client.visits().remove(0).unwrap();
    assert_eq!((read.summary().as_str(), read.learned()), ("peak 62.5 · last 40", "Few looked"));
}

#[test]
fn a_deleted_visit_is_in_no_later_report() {
    let folder = Folder::empty();
    let client = clients(&folder).add("A").unwrap();
    let first = client.begin_visit(jiff::civil::date(2025, 1, 2).at(3, 4, 0, 0), "talk", "Giving a talk").unwrap();
    let mut second = visit(&client);
    second.add(entry(0.0, Event::Round { text: "Exact repeat of visit 1".into() }));
    assert!(fs::read_to_string(write_report(&client, second.record()).unwrap()).unwrap().contains("Giving a talk"));
    drop(second);
    client.delete_visit(&first).unwrap();
    export_client(&client, &folder.beside("")).unwrap();
    assert_nowhere_in(&folder.beside(""), &["Giving a talk", "January 2025", "visit 1"]);
}

#[test]
fn what_the_first_release_kept_is_never_exported_and_is_purged() {
    let folder = Folder::empty();
    let client = clients(&folder).add("A").unwrap();
    let place = client.folder().join("visit-1");
    let lines = [
        r#"{"format":1,"visit":1,"began":"2026-03-09T14:05:00","scene":"s","title":"S","scale":"0-100"}"#,
        r#"{"at_s":1.0,"round":1,"tick":0,"kind":"expectation","text":"first thought"}"#,
        r#"{"at_s":2.0,"round":1,"tick":0,"kind":"note","text":"a real name"}"#,
        r#"{"at_s":3.0,"round":1,"tick":0,"kind":"note","te"#,
        r#"{"at_s":4.0,"round":1,"tick":0,"kind":"note","text":"kept"}"#,
        r#"{"at_s":5.0,"round":1,"tick":0,"kind":"removed","entry":1}"#,
        r#"{"at_s":6.0,"round":1,"tick":0,"kind":"expectation","text":"second thought"}"#,
    ];
    fs::create_dir(&place).unwrap();
    fs::write(place.join("record.jsonl"), lines.join("\n") + "\n").unwrap();
    ["report.html", "data.csv.saving"].iter().for_each(|name| fs::write(place.join(name), "first thought").unwrap());

    let copy = export_client(&client, &folder.beside("")).unwrap();
    assert_nowhere_in(&copy, &["first thought", "a real name"]);
    clients(&folder).purge().unwrap();
    assert_nowhere_in(&folder.beside(""), &["first thought", "a real name"]);
    let journal = Journal::open(&place).unwrap();
    let words: Vec<_> = journal.record().timeline().iter().filter_map(|(_, entry)| entry.event.words()).collect();
    assert_eq!(words, [("Note", "kept".into()), ("Expectation", "second thought".into())]);
    assert!(fs::read_to_string(place.join("record.jsonl")).unwrap().contains(lines[3]), "damage is left as it is");
}
