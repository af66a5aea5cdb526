//! Documents, undo and the disk, with no window.

mod conversion;
mod crashes;
mod disk;
mod history;
mod renames;
mod watching;

use std::path::Path;

use mien_app::editor::machine::Drawing;
use mien_app::editor::{Change, Editor};
use mien_model::unstable::json::{Edit, Pointer};
use mien_model::unstable::program::Program;
use serde_json::json;

use crate::folder::REACT;

fn drawing<'a>(editor: &'a Editor, file: &str) -> Drawing<'a> {
    let document = editor.document(Path::new(file)).expect("a document");
    let machine = editor.draft().machines.get(document.name()).expect("a machine");
    Drawing { document, machine, positions: vec![[0.0; 2]; machine.states.len()] }
}

fn greet_base(base: f64) -> Change {
    Change::new("Change base")
        .edit(Path::new(REACT), [Edit::Set(Pointer::to(["transitions", "greet", "base"]), json!(base))])
}

fn base_in(program: &Program) -> f64 {
    let greet = program.machines.get("react").and_then(|machine| machine.transitions.get("greet"));
    greet.expect("a greeting").choice.weight.base()
}

fn text(editor: &Editor, file: &str) -> String {
    editor.document(Path::new(file)).expect("a document").text().to_string()
}
