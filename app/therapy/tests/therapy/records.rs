use std::fs;

use mien_therapy::{
    Chart, Entry, Event, Journal, Record, RecordError, Scale, csv, export_client, report, write_report,
};

use super::{Folder, clients, entry, everything_in, visit};

#[test]
fn each_entry_is_on_disk_at_once_and_one_window_writes_at_a_time() {
    let folder = Folder::empty();
    let client = clients(&folder).add("P-014").unwrap();
    let journal = visit(&client);
    let read = client.visits().remove(0).unwrap();
    assert_eq!(read.entries, journal.record().entries);
    assert_eq!(read.summary(), "expected 70 · peak 62.5 · last 40");
    assert!(matches!(Journal::open(&read.folder), Err(RecordError::InUse)));
    drop(journal);
    assert!(Journal::open(&read.folder).is_ok());
}

#[test]
fn a_record_cut_off_anywhere_keeps_its_whole_lines_and_takes_more() {
    let folder = Folder::empty();
    let whole = visit(&clients(&folder).add("A").unwrap()).record().clone();
    let path = whole.folder.join("record.jsonl");
    let bytes = fs::read(&path).unwrap();
    let lines = |length: usize| bytes[..length].iter().filter(|&&byte| byte == b'\n').count();
    for length in (0..bytes.len()).step_by(37).filter(|&length| lines(length) > 0) {
        fs::write(&path, &bytes[..length]).unwrap();
        Journal::open(&whole.folder).unwrap().add(entry(900.0, Event::Finished));
        let read = Record::read(&whole.folder).unwrap();
        assert!(read.is_finished() && read.damaged <= 1);
        assert_eq!(read.entries[..lines(length) - 1], whole.entries[..lines(length) - 1]);
    }
}

#[test]
fn no_damage_to_a_record_panics() {
    let folder = Folder::empty();
    let whole = visit(&clients(&folder).add("A").unwrap()).record().clone();
    let path = whole.folder.join("record.jsonl");
    let text = fs::read_to_string(&path).unwrap();
    for hostile in ["1e308", "-5", "null", "\"x\"", "18446744073709551615"] {
        fs::write(&path, text.replace("60.0", hostile).replace("62.5", hostile)).unwrap();
        let read = Record::read(&whole.folder).unwrap();
        assert!(report("A", &read, &[]).contains("could not be read"), "{hostile}");
        assert!(csv("A", &[&read]).contains("\"Distress\",40,100"));
    }
    fs::write(&path, "").unwrap();
    assert!(matches!(Journal::open(&whole.folder), Err(RecordError::Damaged(_))));
}

#[test]
fn newer_formats_are_refused_and_left_alone() {
    let folder = Folder::empty();
    let mut client = clients(&folder).add("A").unwrap();
    let visit_folder = visit(&client).record().folder.clone();
    let paths = [visit_folder.join("record.jsonl"), client.folder().join("client.json")];
    let newer = "{\"format\": 2, \"shape\": []}\n";
    paths.iter().for_each(|path| fs::write(path, newer).unwrap());

    assert!(matches!(Journal::open(&visit_folder), Err(RecordError::Newer(_, 2))));
    assert!(matches!(client.change(|client| client.scale = Scale::Ten), Err(RecordError::Newer(_, 2))));
    assert!(matches!(clients(&folder).all()[..], [Err(RecordError::Newer(_, 2))]));
    assert_eq!(visit(&client).record().heading.visit, 2);
    assert_ne!(clients(&folder).add("A").unwrap().folder(), client.folder());
    assert!(paths.iter().all(|path| fs::read_to_string(path).unwrap() == newer));
}

#[test]
fn a_pseudonym_is_never_part_of_a_path() {
    let folder = Folder::empty();
    for (number, pseudonym) in (1..).zip(["../../up", "/tmp/x", "C:\\con", ".", "a\0b", "挨拶"]) {
        let client = clients(&folder).add(pseudonym).unwrap();
        assert_eq!(client.folder(), folder.beside("data").join(format!("clients/client-{number}")));
        assert_eq!(clients(&folder).all().pop().unwrap().unwrap().pseudonym, pseudonym);
    }
    for refused in ["  ", "../../UP", &"x".repeat(61)] {
        assert!(matches!(clients(&folder).add(refused), Err(RecordError::Refused(_))), "{refused}");
    }
}

#[test]
fn records_are_exported_privately_outside_projects_and_deleted_whole() {
    let folder = Folder::empty();
    fs::create_dir(folder.beside("project")).unwrap();
    fs::write(folder.beside("project/mien.json"), "{}").unwrap();
    let [client, other] = ["A", "B"].map(|pseudonym| clients(&folder).add(pseudonym).unwrap());
    write_report(&client, visit(&client).record()).unwrap();
    visit(&client);
    for refused in [&folder.beside("project"), client.folder()] {
        assert!(matches!(export_client(&client, refused), Err(RecordError::Refused(_))));
    }
    let copy = export_client(&client, &folder.beside("")).unwrap();
    assert_eq!(Record::read(&copy.join("visit-2")).unwrap().ratings().len(), 3);
    assert!(fs::read_to_string(copy.join("visit-2/report.html")).unwrap().contains("Visits so far"));
    assert_eq!(fs::read_to_string(copy.join("data.csv")).unwrap().matches("\"Distress\",62.5").count(), 2);
    #[cfg(unix)]
    for path in [everything_in(&copy), everything_in(&folder.beside("data/clients"))].concat() {
        let mode = std::os::unix::fs::MetadataExt::mode(&path.metadata().unwrap()) & 0o777;
        assert_eq!(mode, if path.is_dir() { 0o700 } else { 0o600 }, "{}", path.display());
    }
    client.delete().unwrap();
    let left = everything_in(&folder.beside("data/clients"));
    assert_eq!(left, [other.folder().join("client.json"), other.folder().to_owned(), folder.beside("data/clients")]);
}

#[test]
fn ratings_keep_to_their_scale_and_are_compared_on_one() {
    assert_eq!(Scale::Ten.parse(" 6,5 "), Ok(6.5));
    assert!(["10.1", "-1", "NaN", "", "high"].iter().all(|typed| Scale::Ten.parse(typed).is_err()));
    let folder = Folder::empty();
    let first = visit(&clients(&folder).add("A").unwrap()).record().clone();
    let mut second = with_entries(&first, vec![entry(5.0, Event::Rating { value: 2.5 })]);
    second.heading.scale = Scale::Ten;
    let chart = Chart::comparing(&[&first, &second]);
    assert_eq!(chart.lines[0].1, [[0.0, 3.0], [0.0, 6.25], [30.0, 4.0]]);
    assert_eq!((chart.top, &chart.lines[1].1[..]), (10.0, &[[5.0, 2.5]][..]));
}

#[test]
fn visits_are_compared_from_the_start_of_their_scenes() {
    let folder = Folder::empty();
    let visit = visit(&clients(&folder).add("A").unwrap()).record().clone();
    let prepared_for = |start_s: f64| {
        let rating = |at_s, value| entry(at_s, Event::Rating { value });
        let entries = vec![rating(5.0, 20.0), entry(start_s, Event::Started), rating(start_s + 90.0, 60.0)];
        with_entries(&visit, entries)
    };
    let chart = Chart::comparing(&[&prepared_for(600.0), &prepared_for(10.0)]);
    assert_eq!([&chart.lines[0].1, &chart.lines[1].1], [&[[0.0, 20.0], [90.0, 60.0]]; 2]);
    assert_eq!(chart.end_s, 90.0);
    assert_eq!(Chart::of(&prepared_for(600.0)).lines[0].1, [[5.0, 20.0], [690.0, 60.0]]);
}

#[test]
fn a_level_is_charted_from_when_it_ran() {
    let folder = Folder::empty();
    let level = |text: &str| Event::Level { text: text.to_owned() };
    let events = [
        level("Tried (People 4)"),
        level("Used (People 9)"),
        Event::Started,
        level("Live (People 20)"),
        Event::Paused,
        level("Never run"),
    ];
    let entries = (0..).zip(events).map(|(at_s, event)| entry(f64::from(at_s), event)).collect();
    let record = with_entries(visit(&clients(&folder).add("A").unwrap()).record(), entries);
    assert_eq!(Chart::of(&record).marks, [(2.0, "Used".into()), (3.0, "Live".into()), (4.0, "Paused".into())]);
}

#[test]
fn entries_that_the_disk_refused_are_written_once_it_takes_them() {
    let folder = Folder::empty();
    let mut journal = visit(&clients(&folder).add("A").unwrap());
    let (place, away) = (journal.record().folder.clone(), folder.beside("away"));
    fs::rename(&place, &away).unwrap();
    journal.add(entry(900.0, Event::Rating { value: 1.0 }));
    assert!(journal.failure().is_some());
    fs::rename(&away, &place).unwrap();
    journal.add(entry(901.0, Event::Rating { value: 2.0 }));
    assert_eq!(journal.failure(), None);
    assert_eq!(Record::read(&place).unwrap().ratings()[3..], [[900.0, 1.0], [901.0, 2.0]]);
}

fn with_entries(record: &Record, entries: Vec<Entry>) -> Record {
    let mut record = record.clone();
    record.entries = entries;
    record
}
