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

fn table(folder: &Folder, text: impl AsRef<[u8]>) -> PathBuf {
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

#[test]
fn the_preview_asks_for_an_encoding_a_code_and_a_scale_in_turn() {
    let folder = Folder::of("square");
    let mut window = open(&folder);
    drop_file(&mut window, table(&folder, b"name,O,C,E,A,N\n\xc8\xe2\xe0\xed,2,3,4,5.5,6\nBo,3,99,2,4,5\n"));
    window.wait_for("Line 2: the file is not UTF-8");
    window.choose("Encoding", "Cyrillic (windows-1251)");
    for answer in ["Take 99 as no answer", "Use the scale 1-7"] {
        window.wait_for(answer);
        assert!(!window.has("Use as the crowd"));
        window.click(answer);
    }
    window.wait_for("Иван");
    window.click("Use as the crowd");
    assert_eq!(traits_of(&window, "Иван"), [16.67, 33.33, 50.0, 75.0, 83.33]);
}

#[test]
fn the_preview_asks_for_a_key_and_takes_a_file() {
    let folder = Folder::of("square");
    std::fs::write(folder.beside("key.txt"), "O: Q1, -Q2\nC: Q3\nE: Q4\nA: Q5\nN: -Q6").expect("a key");
    let mut window = Launch { picks: Some(folder.beside("key.txt")), ..Launch::project(&folder) }.start();
    drop_file(&mut window, table(&folder, "name,Q1,Q2,Q3,Q4,Q5,Q6\nZoë,5,1,2,3,4,5\n"));
    window.wait_for("Choose a key file…");
    window.click("Choose a key file…");
    window.wait_for("1 person from answers scored by your key");
    window.click("Use as the crowd");
    assert_eq!(traits_of(&window, "Zoë"), [100.0, 25.0, 50.0, 75.0, 0.0]);
}
