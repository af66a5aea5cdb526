//! Passphrases, the lock, and what is done with records as a whole.

use egui_kittest::kittest::Queryable;
use jiff::civil::date;

use super::*;
use crate::frozen::copy_client;

const LOCKED: &str = "The records are locked";

fn is_private_text_shown(window: &Window) -> bool {
    let is_private = |text: &str| text.starts_with("P-014") || text.contains("trembling");
    window.painted_text().iter().any(|shape| is_private(shape.galley.text()))
}

#[test]
fn format_1_records_open_as_they_are_and_migrate_with_the_first_passphrase() {
    let folder = Folder::empty();
    copy_client(&folder.beside("data"));
    copy_client(&folder.beside("data/clients/a copy"));
    let mut window = Launch { path: None, picks: Some(folder.beside("")), ..Launch::project(&folder) }.start();
    window.command(Key::Num3);
    window.click("P-001");
    assert!(
        window.has("Crossing the square · 25 Dec 2026") && window.label("These records are not encrypted").is_some()
    );
    window.click(SQUARE);
    window.click("Cancel");
    window.click("Set a passphrase");
    window.enter("Dr Lee");
    window.enter(PASSPHRASE);
    window.enter("a slip of the finger");
    assert!(window.label("The two passphrases differ").is_some());
    window.enter(PASSPHRASE);
    window.enter(PASSPHRASE);
    window.wait_for("Your recovery key");
    let key = window.label("AGE-SECRET-KEY-").unwrap().replace('\n', " ");
    window.click("Protect the records");
    assert!(folder.beside("data/clients").exists(), "not until the key is kept");
    window.click("I have kept the key");
    window.click("Protect the records");
    window.wait_for("P-001");
    assert!(window.query_by_label_contains("was copied or renamed by hand").is_some());
    assert_nowhere_in(&folder.beside(""), &["P-001", "They will stare", "AGE-SECRET"]);

    window.click("Lock");
    window.enter(&key);
    window.wait_for("Choose a new passphrase");
    window.enter("a better passphrase");
    window.enter("a better passphrase");
    window.wait_for("Your passphrase is changed");
    window.click("P-001");
    window.click("Crossing the square · 25 Dec 2026");
    window.wait_for("Play the replay");
}

#[test]
fn it_locks_by_key_and_when_idle_but_never_while_a_scene_runs() {
    let folder = Folder::empty();
    let mut window = first_visit(welcome(&folder), SQUARE);
    window.click("Open on second screen");
    window.click(START);
    window.command(Key::L);
    window.wait_seconds(601.0);
    assert!(!window.has(LOCKED) && window.visit(Visit::is_running));
    window.press(Key::Escape);
    window.click("What the client expects");
    window.write("trembling");
    let tick = window.visit(|visit| visit.view().tick);
    window.command(Key::L);
    assert!(window.has(LOCKED) && !is_private_text_shown(&window) && window.shows("Paused"));
    window.enter("not the passphrase");
    window.wait_for("Wrong passphrase");
    window.unlock();
    assert!(window.has_entry("Expectation: trembling") && window.visit(|visit| visit.view().tick) == tick);

    window.wait_seconds(590.0);
    assert!(is_private_text_shown(&window));
    window.wait_seconds(11.0);
    assert!(window.has(LOCKED) && !is_private_text_shown(&window));
    window.command(Key::Z);
    window.press(Key::Enter);
    assert!(!window.has("One moment…") && window.has(LOCKED), "Undo brings no passphrase back");
}

#[test]
fn a_colleague_sees_a_client_only_once_they_are_handed_over() {
    let folder = Folder::empty();
    clients(&folder);
    vault(&folder).add_clinician(vault(&folder).new_clinician("Dr Oz", PASSPHRASE).unwrap()).unwrap();
    let mut window = first_visit(welcome(&folder), SQUARE);
    window.fill("Note", "trembling");
    let switch_to = |window: &mut Window, name| {
        window.click("Lock");
        window.choose("Clinician", name);
        window.unlock();
    };
    switch_to(&mut window, "Dr Oz");
    assert!(!is_private_text_shown(&window) && window.app().visit(|_| ()).is_none());
    switch_to(&mut window, "Dr Lee");
    window.click("Hand over…");
    window.choose("To whom", "Dr Oz");
    window.click("Hand over");
    assert!(window.has("P-014 is now with Dr Oz.") && !window.has("P-014"));
    switch_to(&mut window, "Dr Oz");
    window.click("Finish visit 1");
    assert!(window.has("0:00 trembling"));
}

#[test]
fn a_finished_visit_is_amended_by_name_and_moved() {
    let folder = Folder::empty();
    let mut window = first_visit(welcome(&folder), SQUARE);
    window.fill("Rating", "4");
    window.fill("Note", "trembling");
    window.click(FINISH);
    window.fill("What was learned", "Written up at once");
    drop(window);

    let mut window = Launch { now: || date(2026, 3, 16).at(9, 30, 12, 0), ..welcome(&folder) }.start();
    window.open_therapy();
    window.fill("Pseudonym", "P-015");
    window.click("P-014");
    window.click("Crossing the square · 9 Mar 2026");
    window.click("0:00 Distress 4");
    window.fill("Correction", "40");
    window.click("Take back: trembling");
    window.click("Move to another client…");
    window.choose("To whom", "P-015");
    window.click("Move");
    assert!(records(&folder).is_empty());
    let moved = clients(&folder).all().remove(1).unwrap().visits().remove(0).unwrap();
    let amended = [
        "The rating at 0:00 was corrected",
        "The note at 0:00 was taken back",
        "Moved here from another client's records",
    ];
    assert_eq!(timeline(&moved)[1..4], ["Distress: 40", "Visit: Finished", "Learned: Written up at once"]);
    assert_eq!(timeline(&moved)[4..], amended.map(|what| format!("Amended: {what} (Dr Lee, 16 March 2026, 09:30)")));
}

#[test]
fn a_backup_opens_on_another_computer() {
    let (folder, other) = (Folder::empty(), Folder::empty());
    let mut window = first_client(Launch { picks: Some(folder.beside("")), ..welcome(&folder) });
    window.click("Dr Lee");
    window.click("Back up my clients…");
    window.wait_for("The backup is");
    let backup = folder.beside("mien-backup-2026-03-09.mienbackup");
    let mut window = Launch { path: None, picks: Some(backup), ..Launch::project(&other) }.start();
    window.command(Key::Num3);
    window.click("Restore a backup…");
    window.wait_for("Give the passphrase from when");
    window.unlock();
    assert!(window.has("P-014") && window.label("Restored: 1 client added").is_some());
}
