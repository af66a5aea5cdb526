use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::Key;

use super::driver::Driver;
use super::{Launch, User, Window, open};
use crate::folder::Folder;

const TABLE: &str = "Name;O;C;E;A;Emotional stability\nZoë;5;3;4,2;2;1\nSam;1;3;2;4;5\nSam;2;2;2;2;2\nKim;3;;3;3;3\n";

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

fn table(folder: &Folder, text: &str) -> PathBuf {
    std::fs::write(folder.beside("class.csv"), text).expect("a table");
    folder.beside("class.csv")
}

pub fn drop_file(window: &mut Window, path: PathBuf) {
    window.input_mut().dropped_files.push(Arc::new(Dropped(path)));
    window.step();
}

fn traits_of(window: &Window, name: &str) -> Vec<f64> {
    window.view().scene.people.get(name).expect("someone of that name").personality.values().to_vec()
}

#[test]
fn a_dropped_table_is_previewed_and_becomes_the_crowd_in_one_step() {
    let folder = Folder::of("square");
    let mut window = open(&folder);
    drop_file(&mut window, table(&folder, TABLE));
    window.wait_for("3 people from");
    assert!(window.has("(reversed: Emotional stability)") && window.has("1 row skipped") && window.shows("1-5"));
    window.click("Use as the crowd");
    assert_eq!(traits_of(&window, "Zoë"), [100.0, 50.0, 80.0, 25.0, 100.0]);
    assert_eq!(window.view().scene.people.len(), 1 + 4 + 3);
    window.command(Key::Z);
    assert!(window.editor().unsaved().is_empty());
}

#[test]
fn a_table_from_the_file_dialog_can_be_given_another_scale() {
    let folder = Folder::of("starter");
    let mut window = Launch { picks: Some(table(&folder, TABLE)), ..Launch::project(&folder) }.start();
    window.key_press_modifiers(egui::Modifiers::COMMAND, Key::I);
    window.wait_for("3 people from");
    window.click("Scale");
    window.write("0-10");
    window.key_press(Key::Enter);
    window.step();
    window.wait_for("Use as the crowd");
    window.click("Use as the crowd");
    assert_eq!(traits_of(&window, "Zoë"), [50.0, 30.0, 42.0, 20.0, 90.0]);
    assert_eq!(window.editor().diagnostics(), []);
}

#[test]
fn a_table_that_cannot_be_read_says_where_and_changes_nothing() {
    let folder = Folder::of("square");
    let mut window = open(&folder);
    drop_file(&mut window, table(&folder, "O,C,E,A,N\n1,2,3,4,5\n1,2,high,4,5\n"));
    window.wait_for("Line 3");
    assert!(!window.has("Use as the crowd"));
    window.click("Cancel");
    assert!(window.editor().unsaved().is_empty());
}
