//! Passphrases, keys, and files that were changed or swapped.

use std::fs;
use std::path::{Path, PathBuf};

use mien_therapy::{Act, Amendment, Clients, Journal, RecordError, Restored, VisitEvent, back_up, export_client};

use super::*;

fn file_named(folder: &Path, ending: &str) -> PathBuf {
    files_in(folder).into_iter().find(|path| path.to_string_lossy().ends_with(ending)).expect("such a file")
}

fn change_byte(path: &Path, share: f64) {
    let mut bytes = fs::read(path).expect("a file");
    let index = (bytes.len() as f64 * share) as usize;
    bytes[index] ^= 0x10;
    fs::write(path, bytes).expect("a writable file");
}

fn swap(a: &Path, b: &Path) {
    let [first, second] = [a, b].map(|path| fs::read(path).expect("a file"));
    fs::write(a, second).and_then(|()| fs::write(b, first)).expect("writable files");
}

/// Each client's pseudonym, with the number of entries on each of their timelines.
fn contents(clients: &Clients) -> Vec<(String, Vec<usize>)> {
    let counts = |client: &Client| client.visits().iter().flatten().map(|record| record.timeline().len()).collect();
    clients.all().iter().flatten().map(|client| (client.pseudonym.clone(), counts(client))).collect()
}

#[test]
fn no_byte_on_the_disk_gives_a_client_away() {
    let folder = Folder::empty();
    let mut client = clients(&folder).add("Zebrafinch-417").unwrap();
    client.change(|client| client.course.goals.push("speak at my wedding".into())).unwrap();
    let mut visit = begin(client, "square");
    visit.act(Act::Play);
    visit.advance(3.0);
    visit.act(Act::Write(VisitEvent::Note { text: "trembling hands".into() }));
    let (_, journal, failure) = visit.finish();
    assert!(failure.is_none() && journal.record().recording(1).unwrap().input_log.end >= 90);
    assert_nowhere_in(
        &folder.beside(""),
        &["Zebrafinch", "wedding", "trembling", "Crossing", PASSPHRASE, "AGE-SECRET"],
    );
    assert!(files_in(&folder.beside("")).iter().all(|path| fs::read(path).unwrap().get(..2) != Some(&[0x1f, 0x8b])));
}

#[test]
fn only_the_passphrase_or_the_recovery_key_unlocks() {
    let (folder, other) = (Folder::empty(), Folder::empty());
    let vault = vault(&folder);
    assert!(vault.new_clinician("Dr Lee", "short").is_err() && vault.new_clinician(" ", PASSPHRASE).is_err());
    let new = vault.new_clinician("Dr Lee", PASSPHRASE).unwrap();
    let key = new.recovery_key();
    vault.add_clinician(new).unwrap().add("A").unwrap();
    let unlock = |secret: &str| vault.unlock(&vault.clinicians()[0], secret);
    assert!(matches!(unlock("not the passphrase"), Err(RecordError::WrongPassphrase)));
    let foreign = super::vault(&other).new_clinician("X", PASSPHRASE).unwrap().recovery_key();
    for wrong in [&foreign, &key[..key.len() - 1]] {
        assert!(matches!(unlock(wrong), Err(RecordError::WrongRecoveryKey)));
    }
    let recovered = unlock(&format!(" {} {}\n", &key[..30], &key[30..]).to_lowercase()).unwrap();
    vault.change_passphrase(&recovered, "another long one").unwrap();
    assert!(unlock(PASSPHRASE).is_err());
    assert_eq!([unlock("another long one"), unlock(&key)].map(|clients| clients.unwrap().all().len()), [1, 1]);
}

#[test]
fn a_clinician_sees_only_their_own_clients_until_one_is_handed_over() {
    let folder = Folder::empty();
    let (first, vault) = (clients(&folder), vault(&folder));
    let second = vault.add_clinician(vault.new_clinician("Dr Oz", "a passphrase of Oz").unwrap()).unwrap();
    let [a, _] = ["A", "B"].map(|pseudonym| first.add(pseudonym).unwrap());
    let journal = visit(&a);
    assert!(second.all().is_empty() && vault.unlock(second.clinician().unwrap(), PASSPHRASE).is_err());
    assert!(matches!(first.hand_over(&a, second.clinician().unwrap()), Err(RecordError::InUse)));
    drop(journal);
    first.hand_over(&a, &vault.clinicians()[1]).unwrap();
    assert_eq!((contents(&first), contents(&second)), (vec![("B".into(), vec![])], vec![("A".into(), vec![12])]));
}

#[test]
fn a_changed_byte_anywhere_is_named_and_costs_at_most_one_entry() {
    let folder = Folder::empty();
    let store = clients(&folder);
    ["A", "B"].into_iter().for_each(|pseudonym| drop(visit(&store.add(pseudonym).unwrap())));
    let saved: Vec<_> =
        files_in(&folder.beside("data")).into_iter().map(|path| (fs::read(&path).unwrap(), path)).collect();
    for (_, path) in saved.iter().filter(|(bytes, _)| !bytes.is_empty()) {
        for step in 0..23 {
            change_byte(path, f64::from(step) / 23.0);
            let vault = vault(&folder);
            let store = vault.unlock(&vault.clinicians()[0], PASSPHRASE).unwrap();
            let found = contents(&store);
            let records = store.all().into_iter().flatten().flat_map(|client| client.visits());
            let warnings: Vec<_> =
                records.filter_map(|record| record.unwrap().warning()).chain(store.take_warnings()).collect();
            let entries: usize = found.iter().flat_map(|(_, visits)| visits).sum();
            assert!(
                found.len() == 2 && entries >= 23 && warnings.len() == 1,
                "{path:?} at {step}: {found:?} {warnings:?}"
            );
            saved.iter().for_each(|(bytes, path)| fs::write(path, bytes).unwrap());
        }
    }
}

#[test]
fn a_swapped_file_is_named_and_costs_nothing_else() {
    let folder = Folder::empty();
    let store = clients(&folder);
    let [a, b] = ["A", "B"].map(|pseudonym| store.add(pseudonym).unwrap());
    let [first, second, _] = [&a, &a, &b].map(|client| visit(client).record().path().to_owned());
    let whole = contents(&store);
    for ending in [".age", "client.json.sealed"] {
        swap(&file_named(a.path(), ending), &file_named(b.path(), ending));
        assert_eq!(contents(&store), whole);
        assert_eq!(store.take_warnings().iter().filter(|words| words.contains("swapped")).count(), 2);
    }
    for other in [&second, b.path()] {
        let files = [&first, other].map(|folder| file_named(folder, "record.jsonl.sealed"));
        swap(&files[0], &files[1]);
        assert!(a.visits()[0].as_ref().unwrap_err().to_string().contains("swapped"));
        assert_eq!(contents(&store).iter().flat_map(|(_, visits)| visits).collect::<Vec<_>>(), [&12]);
        assert!(!export_client(&a, &folder.beside("out"), TODAY).unwrap().problems.is_empty());
        swap(&files[0], &files[1]);
        assert_eq!(contents(&store), whole);
    }
}

#[test]
fn a_changed_recording_plays_up_to_the_damage_and_says_so() {
    let folder = Folder::empty();
    let mut visit = begin(clients(&folder).add("A").unwrap(), "square");
    visit.act(Act::Play);
    visit.advance(20.0);
    let record = visit.finish().1.record().clone();
    change_byte(&file_named(record.path(), "mienrec.sealed"), 0.9);
    let recording = record.recording(1).unwrap();
    assert!((1..600).contains(&recording.input_log.end) && recording.warning.unwrap().contains("damaged or changed"));
}

#[test]
fn a_visit_moves_to_another_client_with_its_replay() {
    let folder = Folder::empty();
    let store = clients(&folder);
    let [a, b] = ["A", "B"].map(|pseudonym| store.add(pseudonym).unwrap());
    drop(visit(&b));
    let mut running = begin(a, "square");
    running.act(Act::Play);
    running.advance(2.0);
    running.act(Act::Write(VisitEvent::Rating { value: 55.0 }));
    let (mut a, journal, _) = running.finish();
    a.move_visit(journal, &b, Amendment { on: BEGAN, by: "Dr Lee".into(), text: "Moved here".into() }).unwrap();
    let moved = b.visits().pop().unwrap().unwrap();
    assert!(a.visits().is_empty() && moved.recording(1).unwrap().input_log.end >= 60);
    assert_eq!((moved.heading.visit, moved.summary().as_str()), (2, "peak 55 · last 55"));
    assert_eq!(words(&moved).pop().unwrap(), "Moved here (Dr Lee, 9 March 2026, 14:05)");
}

#[test]
fn a_backup_is_restored_on_another_computer() {
    let (folder, vault) = (Folder::empty(), |folder: &Folder| vault(folder));
    let new = vault(&folder).new_clinician("Dr Lee", PASSPHRASE).unwrap();
    let (key, store) = (new.recovery_key(), vault(&folder).add_clinician(new).unwrap());
    ["Zebrafinch-1", "Zebrafinch-2"].into_iter().for_each(|pseudonym| drop(visit(&store.add(pseudonym).unwrap())));
    let [backup, second] = [(); 2].map(|()| back_up(&store, &folder.beside("stick"), TODAY).unwrap());
    assert!(backup.ends_with("mien-backup-2026-04-01.mienbackup") && second != backup);
    assert_nowhere_in(&folder.beside("stick"), &["Zebrafinch", "Dr Lee", "record.jsonl"]);
    for secret in [PASSPHRASE, &key] {
        let other = Folder::empty();
        assert!(matches!(vault(&other).restore(&backup, "not the passphrase"), Err(RecordError::WrongPassphrase)));
        assert!(vault(&other).clinicians().is_empty());
        assert_eq!(vault(&other).restore(&backup, secret).unwrap().1, Restored { added: 2, repaired: 0, kept: 0 });
        assert_eq!((contents(&clients(&other)), &*vault(&other).clinicians()[0].name), (contents(&store), "Dr Lee"));
    }
    change_byte(&second, 0.5);
    assert!(vault(&Folder::empty()).restore(&second, PASSPHRASE).unwrap_err().to_string().contains("damaged"));
}

#[test]
fn restoring_an_old_backup_repairs_damage_and_takes_nothing_away() {
    let folder = Folder::empty();
    let store = clients(&folder);
    let mut client = store.add("A").unwrap();
    let (mut kept, erased) = (visit(&client), visit(&client));
    let backup = back_up(&store, &folder.beside("stick"), TODAY).unwrap();
    kept.remove(9);
    kept.add(entry(900.0, VisitEvent::Note { text: "newer".into() }));
    client.erase_visit(erased).unwrap();
    let record = Journal::record(&kept).clone();
    drop(kept);
    change_byte(&file_named(record.path(), "record.jsonl.sealed"), 0.4);
    assert_eq!(client.visits()[0].as_ref().unwrap().damaged, 1);
    for ending in [".age", ".age.spare", "client.json.sealed.spare"] {
        change_byte(&file_named(client.path(), ending), 0.5);
    }
    assert!(store.all()[0].is_err());

    assert_eq!(vault(&folder).restore(&backup, PASSPHRASE).unwrap().1, Restored { added: 0, repaired: 1, kept: 0 });
    let visits = store.all().remove(0).unwrap().visits();
    assert_eq!(visits.iter().map(|visit| &visit.as_ref().unwrap().entries).collect::<Vec<_>>(), [&record.entries]);
}
