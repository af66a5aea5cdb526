//! Documents, undo and the disk, with no window.

mod conversion;
mod crashes;
mod diff;
mod disk;
mod folder;
mod history;
mod nesting;
mod rename_log;
mod renamed_people;
mod renames;
mod watching;

use std::fs;
use std::path::Path;

use mien_editor::machine::MachineDocument;
use mien_editor::{Change, ProjectEditor};
use mien_json::{Edit, Pointer};
use mien_program::defs::Program;
use serde_json::json;

use crate::folder::{Folder, REACT};

impl Folder {
    /// A copy of one of the example projects.
    fn of(example: &str) -> Self {
        let (folder, source) =
            (Self::empty(), Path::new(env!("CARGO_MANIFEST_DIR")).join("../../projects").join(example));
        for entry in walkdir::WalkDir::new(&source) {
            let entry = entry.expect("a readable example");
            let copy = folder.path(entry.path().strip_prefix(&source).expect("a path in the example"));
            let copied =
                if entry.path().is_dir() { fs::create_dir_all(copy) } else { fs::copy(entry.path(), copy).map(drop) };
            copied.expect("a writable folder");
        }
        folder
    }
}

fn drawing<'a>(editor: &'a ProjectEditor, file: &str) -> MachineDocument<'a> {
    let document = editor.document(Path::new(file)).expect("a document");
    let machine = editor.draft().machines.get(document.name()).expect("a machine");
    MachineDocument { document, machine, positions: vec![[0.0; 2]; machine.states.len()], anywhere: None }
}

fn greet_base(base: f64) -> Change {
    Change::new("Change base")
        .edit(Path::new(REACT), [Edit::Set(Pointer::to(["transitions", "greet", "base"]), json!(base))])
}

fn base_in(program: &Program) -> f64 {
    let greet = program.machines.get("react").and_then(|machine| machine.transitions.get("greet"));
    greet.expect("a greeting").choice.weight.base()
}

fn text(editor: &ProjectEditor, file: &str) -> String {
    editor.document(Path::new(file)).expect("a document").text().to_string()
}
