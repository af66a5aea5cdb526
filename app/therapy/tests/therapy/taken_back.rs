//! What a therapist took back is in no export, in no report and nowhere on the disk.

use mien_therapy::report::{ReportDocument, ReportKind};
use mien_therapy::{VisitEvent, export_client, export_report};

use super::*;

#[test]
fn removed_and_corrected_entries_leave_the_disk() {
    let folder = Folder::empty();
    let client = clients(&folder).add("A").unwrap();
    let mut journal = visit(&client);
    let first = journal.record().entries.len();
    journal.add(entry(500.0, VisitEvent::Note { text: "a real name".into() }));
    journal.add(entry(501.0, VisitEvent::Rating { value: 87.25 }));
    journal.add(entry(502.0, VisitEvent::ExpectedRating { value: Some(91.75) }));
    journal.add(entry(503.0, VisitEvent::Learned { text: "a slip".into() }));
    let file = journal.record().path().join("record.jsonl.sealed");
    let before = fs::read_to_string(&file).unwrap();

    journal.remove(first);
    journal.remove(first + 1);
    journal.add_afterwards(VisitEvent::ExpectedRating { value: None });
    journal.add_afterwards(VisitEvent::Learned { text: "Few looked".into() });
    export_client(&client, &folder.beside(""), TODAY).unwrap();
    export_report(&client, &ReportKind::Visit(Box::new(journal.record().clone())), &folder.beside(""), TODAY).unwrap();
    assert_nowhere_in(
        &folder.beside(""),
        &before.lines().filter(|line| !line.is_empty()).skip(2 + first).collect::<Vec<_>>(),
    );
    assert_nowhere_in(
        &folder.beside(""),
        &["a real name", ",87.25", ":87.25", ">87.25", ",91.75", ":91.75", ">91.75", "a slip"],
    );
    let read = client.visits().remove(0).unwrap();
    assert_eq!((read.summary().as_str(), read.learned()), ("peak 62.5 · last 40", "Few looked"));
}

#[test]
fn an_erased_visit_is_in_no_later_report() {
    let folder = Folder::empty();
    let mut client = clients(&folder).add("A").unwrap();
    let first = client.begin_visit(date(2025, 1, 2).at(3, 4, 0, 0), "talk", "Giving a talk").unwrap();
    let mut second = visit(&client);
    second.add(entry(0.0, VisitEvent::Round { text: "Exact repeat of visit 1".into() }));
    let report = ReportDocument::of(&client, &ReportKind::Visit(Box::new(second.record().clone())), TODAY);
    assert!(report.to_html().contains("Giving a talk"));
    drop(second);
    client.erase_visit(first).unwrap();
    export_client(&client, &folder.beside(""), TODAY).unwrap();
    assert_nowhere_in(&folder.beside(""), &["Giving a talk", "January 2025", "visit 1"]);
}
