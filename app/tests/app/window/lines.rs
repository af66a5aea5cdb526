//! Lines out to a sheet, and back.

use std::path::Path;

use egui::Key;

use super::driver::Driver;
use super::{Launch, User};
use crate::folder::Folder;

const NOD: &str = "behaviours/nod_in_passing.behaviour.json";
const GERMAN: &str = "translations/de.translation.json";

#[test]
fn a_sheet_goes_out_and_comes_back_as_one_undo_step() {
    let folder = Folder::of("square");
    let mut window = Launch { picks: Some(folder.path("lines.csv")), ..Launch::project(&folder) }.start();
    let before = window.text_of(NOD);
    window.run_from_palette("Export lines");
    window.wait_for("Browse");
    window.click("Language");
    window.write("de");
    window.start_with_a_click("Save");
    window.wait_for("Exported ");
    let sheet = folder.read("lines.csv");
    folder.write("lines.csv", sheet.replace(r#""Morning.","""#, r#""Good morning.","Guten Morgen.""#));

    window.run_from_palette("Export lines");
    window.wait_for("Browse");
    window.start_with_a_click("Replace");
    window.wait_for("That sheet has edits");
    window.click("Cancel");

    window.run_from_palette("Import lines");
    window.wait_for("1 line reworded, 1 translation into de");
    window.click("Import");
    window.assert_file_has(NOD, r#""text": "Good morning.""#);
    window.assert_file_has(GERMAN, "Guten Morgen.");
    window.command(Key::Z);
    assert!(window.text_of(NOD) == before && window.editor().document(Path::new(GERMAN)).is_none());
}

#[test]
fn a_faulty_sheet_says_where_and_cannot_be_imported() {
    let folder = Folder::of("square");
    std::fs::write(folder.beside("lines.csv"), "id,text\nlost,Hello there.\n").unwrap();
    let mut window = Launch { picks: Some(folder.beside("lines.csv")), ..Launch::project(&folder) }.start();
    window.run_from_palette("Import lines");
    window.wait_for("Line 2: no line has the id");
    assert!(!window.has("Import") && window.editor().unsaved().is_empty());
}
