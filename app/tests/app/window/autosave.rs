use egui::Key;

use super::driver::Driver;
use super::{Launch, User, Window, open};
use crate::folder::{Folder, SMALL_TALK, eventually};

const OFFER: &str = "Restore your unsaved work?";

/// With an unsaved edit, of which the copy is on disk.
fn edited(folder: &Folder) -> Window {
    let mut window = open(folder);
    window.click("State near");
    window.fill("Name", "close");
    eventually("a copy", || folder.beside("data/unsaved/1.json").exists());
    window
}

fn welcome(folder: &Folder) -> Window {
    Launch { path: None, ..Launch::project(folder) }.start()
}

#[test]
fn work_that_a_crash_left_unsaved_is_offered_until_it_is_saved() {
    let folder = Folder::of("square");
    let window = edited(&folder);
    assert!(!welcome(&folder).has(OFFER), "its window is still open");
    let text = window.text_of(SMALL_TALK);
    drop(window);
    welcome(&folder).click("Not now");
    welcome(&folder).click("Restore");

    let mut window = welcome(&folder);
    window.click("Restore");
    assert_eq!(
        (window.text_of(SMALL_TALK), window.editor().unsaved().len()),
        (text.clone(), 2),
        "and the list of renames"
    );
    window.command(Key::S);
    drop(window);
    assert!(!welcome(&folder).has(OFFER) && folder.read(SMALL_TALK) == text);
}

#[test]
fn a_file_that_changed_after_the_crash_keeps_both_versions() {
    let folder = Folder::of("square");
    drop(edited(&folder));
    folder.replace(SMALL_TALK, "lose nerve", "falter");
    let mut window = open(&folder);
    window.click("Restore");
    assert!(window.has("State close"));
    window.click("Use the version on disk");
    window.assert_file_has(SMALL_TALK, "falter");
}

#[test]
fn work_that_was_given_up_is_not_offered() {
    let folder = Folder::of("square");
    let mut window = edited(&folder);
    window.run_from_palette("Close project");
    window.click("Don't save");
    drop(window);
    assert!(!welcome(&folder).has(OFFER));

    drop(edited(&folder));
    welcome(&folder).click("Discard");
    assert!(!welcome(&folder).has(OFFER));
}
