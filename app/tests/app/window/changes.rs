//! The Changes panel.

use std::process::Command;

use egui::Key;
use egui_kittest::kittest::Queryable;

use super::driver::Driver;
use super::{User, open};
use crate::folder::{Folder, REACT, SMALL_TALK};

fn git(folder: &Folder, arguments: &str) {
    let mut command = Command::new("git");
    command.current_dir(folder.beside("")).args(["-c", "user.name=A", "-c", "user.email=a@example.org"]);
    command.args(["-c", "commit.gpgsign=false"]).args(arguments.split(' '));
    assert!(command.output().expect("git is installed").status.success(), "git {arguments}");
}

#[test]
fn unsaved_changes_are_listed_opened_and_reverted() {
    let folder = Folder::of("square");
    let mut window = open(&folder);
    window.click("Changes");
    assert!(window.has("Nothing has changed since the last save."));
    window.run_from_palette("lose nerve");
    window.fill("Only when", "time > 5");
    window.fill("Extraversion value", "12");
    window.run_from_palette("react machine");
    assert!(window.has("Changes to anna: 1 change") && window.has("Traits › extraversion: 80 → 12"));
    window.click("Transition lose nerve › when: none → time > 5");
    assert_eq!(window.get_by_label("Name").value().as_deref(), Some("lose nerve"));

    window.click("Revert Transition lose nerve › when");
    assert_eq!((window.text_of(SMALL_TALK), window.editor().unsaved().len()), (folder.read(SMALL_TALK), 1));
    window.command(Key::Z);
    window.click("Revert all");
    assert!(window.editor().unsaved().is_empty());
    window.command(Key::Z);
    assert_eq!(window.editor().unsaved().len(), 2);
    window.command(Key::S);
    assert!(window.has("Nothing has changed since the last save."));
}

#[test]
fn changes_since_the_last_commit_include_saved_ones() {
    let folder = Folder::of("square");
    let mut window = open(&folder);
    window.click("Changes");
    window.click("Since the last commit");
    window.wait_for("This project is not in a git repository.");
    for (command, message) in [
        ("init", "This git repository has no commit yet."),
        ("commit --allow-empty -m Begin", "None of this project's files is in the last git commit."),
    ] {
        git(&folder, command);
        window.click("Read the last commit again");
        window.wait_for(message);
    }
    git(&folder, "add project");
    git(&folder, "commit -m Square");
    window.send([egui::Event::WindowFocused(true)]);
    window.wait_for("Nothing has changed since the last commit.");

    let committed = folder.read(REACT);
    window.run_from_palette("react machine");
    window.run_from_palette("Delete this file");
    window.fill("Extraversion value", "12");
    window.command(Key::S);
    assert!(window.has("Changes to react: Deleted") && window.has("Traits › extraversion: 80 → 12"));
    window.click(&format!("Revert {REACT}"));
    assert!(window.text_of(REACT) == committed && window.has("Changes to anna: 1 change"));
}
