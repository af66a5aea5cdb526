//! Format 1's records, before and after the first passphrase.

use std::fs;

use mien_therapy::{Amendment, Client, Journal, RecordError, VisitEvent, export_client};

use super::*;

const CUT_OFF: &str = "An entry was cut off here, as it was being written";
const TAKEN_BACK: [&str; 7] = [
    r#"{"format":1,"visit":3,"began":"2027-03-09T14:05:00","scene":"s","title":"S","scale":"0-100"}"#,
    r#"{"at_s":1.0,"round":1,"tick":0,"kind":"expectation","text":"first thought"}"#,
    r#"{"at_s":2.0,"round":1,"tick":0,"kind":"note","text":"a real name"}"#,
    r#"{"at_s":3.0,"round":1,"tick":0,"kind":"note","te"#,
    r#"{"at_s":4.0,"round":1,"tick":0,"kind":"round","text":"Exact repeat of visit 2"}"#,
    r#"{"at_s":5.0,"round":1,"tick":0,"kind":"removed","entry":1}"#,
    r#"{"at_s":6.0,"round":1,"tick":0,"kind":"expectation","text":"second thought"}"#,
];

fn write(folder: &Folder, name: &str, text: &str) {
    let path = folder.beside("data/clients").join(name);
    fs::create_dir_all(path.parent().expect("a folder")).and_then(|()| fs::write(path, text)).expect("a file");
}

fn with_taken_back() -> Folder {
    let folder = Folder::with_frozen_clients(1);
    write(&folder, "client-1/visit-3/record.jsonl", &TAKEN_BACK.join("\n"));
    ["report.html", "data.csv.saving"]
        .iter()
        .for_each(|name| write(&folder, &format!("client-1/visit-3/{name}"), "first thought"));
    folder
}

#[test]
fn the_frozen_client_migrates_with_every_entry_and_every_byte_of_its_round() {
    let folder = Folder::with_frozen_clients(1);
    let before = vault(&folder).plain_clients().unwrap().all().remove(0).unwrap().visits().remove(0).unwrap();
    let store = clients(&folder);
    let client = store.all().remove(0).unwrap();
    let after = client.visits().remove(0).unwrap();
    assert_eq!((&*client.pseudonym, after.entries.len(), store.take_warnings()), ("P-001", 14, vec![]));
    assert_eq!((&after.heading, &after.entries), (&before.heading, &before.entries));
    assert!(!folder.beside("data/clients").exists() && !vault(&folder).has_interrupted_visit());
    assert_nowhere_in(&folder.beside(""), &["P-001", "They will stare"]);
    let copy = export_client(&client, &folder.beside("out"), TODAY).unwrap().path;
    let round = "visit-1/round-1.mienrec";
    assert_eq!(fs::read(copy.join(round)).unwrap(), fs::read(frozen_client().join(round)).unwrap());
}

#[test]
fn plain_records_can_be_read_and_amended_but_nothing_new_is_begun_in_them() {
    let folder = Folder::with_frozen_clients(1);
    let store = vault(&folder).plain_clients().unwrap();
    let client = store.all().remove(0).unwrap();
    assert!(store.add("B").is_err() && client.begin_visit(BEGAN, "s", "S").is_err());
    Journal::open(&client.visits().remove(0).unwrap())
        .unwrap()
        .add_afterwards(VisitEvent::Learned { text: "later".into() });
    assert_eq!(client.visits().remove(0).unwrap().learned(), "later");
    assert!(fs::read_to_string(client.path().join("visit-1/record.jsonl")).unwrap().starts_with(r#"{"format":1,"#));
}

#[test]
fn what_format_1_kept_of_the_taken_back_is_never_exported_and_is_purged() {
    let gone = ["first thought", "a real name", "visit 2"];
    let folder = with_taken_back();
    let store = vault(&folder).plain_clients().unwrap();
    let client = store.all().remove(0).unwrap();
    assert_nowhere_in(&export_client(&client, &folder.beside("out"), TODAY).unwrap().path, &gone);
    store.purge().unwrap();
    assert_nowhere_in(&folder.beside(""), &gone);
    let stored = fs::read_to_string(client.path().join("visit-3/record.jsonl")).unwrap();
    assert!(stored.contains(TAKEN_BACK[3]), "damage is left as it is");

    let folder = with_taken_back();
    let client = clients(&folder).all().remove(0).unwrap();
    let record = client.visits().remove(1).unwrap();
    assert_eq!(words(&record), [CUT_OFF, "Exact repeat", "second thought"]);
    assert_nowhere_in(&export_client(&client, &folder.beside("out"), TODAY).unwrap().path, &gone);
}

#[test]
fn damaged_and_foreign_files_are_kept_byte_for_byte() {
    let folder = Folder::with_frozen_clients(1);
    let files = [("client.json", "{broken"), ("visit-2/record.jsonl", "no heading"), ("letters/consent.txt", "signed")];
    files.iter().for_each(|(name, text)| write(&folder, &format!("client-1/{name}"), text));
    write(&folder, "a list.txt", "of no client");
    let store = clients(&folder);
    let client = store.all().remove(0).unwrap();
    assert_eq!((&*client.pseudonym, client.visits().len(), store.take_warnings().len()), ("Recovered client-1", 1, 3));
    assert_nowhere_in(&folder.beside(""), &["consent", "signed"]);
    let copy = export_client(&client, &folder.beside("out"), TODAY).unwrap().path.join("other-files");
    files.iter().for_each(|(name, text)| assert_eq!(fs::read_to_string(copy.join(name)).unwrap(), *text));
}

#[test]
fn a_foreign_file_in_a_visit_is_moved_and_erased_with_that_visit() {
    let folder = Folder::with_frozen_clients(2);
    write(&folder, "client-1/visit-1/scan.txt", "a letter");
    let has_scan = |client: &Client| {
        export_client(client, &folder.beside("out"), TODAY).unwrap().path.join("other-files/visit-1/scan.txt").exists()
    };
    let last_visit = |client: &Client| Journal::open(&client.visits().pop().unwrap().unwrap()).unwrap();
    let mut both: Vec<_> = clients(&folder).all().into_iter().map(Result::unwrap).collect();
    both.sort_by_key(has_scan);
    let [other, owner] = &mut both[..] else { panic!("not two clients") };
    assert_eq!([has_scan(owner), has_scan(other)], [true, false]);

    other.erase_visit(last_visit(other)).unwrap();
    let amendment = Amendment { on: BEGAN, by: "Dr Lee".into(), text: "Moved here".into() };
    owner.move_visit(last_visit(owner), other, amendment).unwrap();
    assert_eq!([has_scan(owner), has_scan(other)], [false, true]);
    other.erase_visit(last_visit(other)).unwrap();
    assert!(!has_scan(other));
}

#[test]
fn a_client_who_is_in_use_or_of_a_newer_format_stays_until_a_later_unlock() {
    let folder = Folder::with_frozen_clients(3);
    write(&folder, "client-3/client.json", r#"{"format": 9, "shape": []}"#);
    let plain = vault(&folder).plain_clients().unwrap().all();
    assert!(matches!(plain[0], Err(RecordError::Newer(_, 9))));
    let open = Journal::open(&plain[1].as_ref().unwrap().visits().remove(0).unwrap()).unwrap();
    let store = clients(&folder);
    assert_eq!((store.all().len(), store.take_warnings().len()), (1, 2));
    drop(open);
    let vault = vault(&folder);
    assert!(vault.add_clinician(vault.new_clinician("Second", PASSPHRASE).unwrap()).unwrap().all().is_empty());
    assert_eq!(clients(&folder).all().len(), 2);
    assert!(fs::read_to_string(folder.beside("data/clients/client-3/client.json")).unwrap().contains("shape"));
}

#[test]
fn a_line_that_a_crash_cut_off_is_on_the_timeline_and_is_no_damage() {
    let line = r#"{"at_s":3.5,"round":1,"tick":0,"kind":"note","text":"Zoë left"}"#.as_bytes();
    let folder = Folder::with_frozen_clients(1);
    let path = folder.beside("data/clients/client-1/visit-1/record.jsonl");
    let whole = fs::read(&path).unwrap();
    let first_visit = |store: Clients| store.all().remove(0).unwrap().visits().remove(0).unwrap();
    let ending_in = |tail: &[u8]| {
        fs::write(&path, [&whole, tail].concat()).unwrap();
        first_visit(vault(&folder).plain_clients().unwrap())
    };
    for changed in [&br#"{"at_s":3.5,"round":1,"tick":0,"kind":"note","text":"lefty}"#[..], b"rubbish"] {
        assert_eq!(ending_in(changed).damaged, 1);
    }
    for tail in (1..line.len()).flat_map(|length| [line[..length].to_vec(), [&line[..length], &[0; 9]].concat()]) {
        let record = ending_in(&tail);
        assert_eq!((record.warning(), words(&record).pop()), (None, Some(CUT_OFF.to_owned())), "{tail:?}");
    }
    let migrated = first_visit(clients(&folder));
    assert_eq!((migrated.warning(), migrated.entries.len()), (None, 15));
}

#[test]
fn copies_that_were_made_by_hand_are_encrypted_under_names_of_their_own() {
    let folder = Folder::with_frozen_clients(4);
    let plain = folder.beside("data/clients");
    fs::create_dir(plain.join("old")).unwrap();
    for (from, to) in [("client-2", "client-1 copy"), ("client-3", "client-1.bak"), ("client-4", "old/client-1")] {
        fs::rename(plain.join(from), plain.join(to)).unwrap();
    }
    let store = clients(&folder);
    let all: Vec<_> = store.all().into_iter().map(Result::unwrap).collect();
    let names: Vec<_> = all.iter().map(|client| &*client.pseudonym).collect();
    assert_eq!(names, ["P-001", "P-001 (client-1 copy)", "P-001 (client-1.bak)", "P-001 (old/client-1)"]);
    assert!(all.iter().all(|client| client.visits().remove(0).unwrap().entries.len() == 14));
    assert!(store.take_warnings().len() == 3 && !plain.exists());
    assert_nowhere_in(&folder.beside(""), &["P-001", "They will stare"]);
}
