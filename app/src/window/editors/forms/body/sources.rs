//! The title row, with the pickers that copy an existing posture or gesture.

use egui::{Align, Layout, Ui};
use mien_editor::{Change, assets};
use mien_program::compile::built_in_files;
use mien_program::files::format::Kind;
use mien_program::files::project::Document;
use mien_widgets::controls::{NamePicker, Pick, heading};

use super::JsonForm;
use crate::window::context::Request;

pub fn show(ui: &mut Ui, form: &JsonForm<'_>) {
    let (project, document) = (form.cx.editor.project(), form.document);
    let kind = document.kind();
    let is_own = |name: &str| [Kind::Posture, Kind::Gesture].iter().any(|&kind| project.find(kind, name).is_some());
    let built_in = || built_in_files().of_kind(kind).map(|file| &**file);

    ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
        let is_in_use = |file: &Document| !is_own(file.name());
        if let Some(chosen) = choose(ui, "Change a built-in…", 150.0, built_in().filter(|file| is_in_use(file))) {
            let path = assets::new_path(project, kind, chosen.name());
            let change = Change::new(format!("Copy in {}", chosen.name()));
            form.cx.ask(Request::Apply(path.clone().map(|path| change.write(&path, chosen.text().to_string()))));
            path.iter().for_each(|path| form.cx.open(path));
        }
        // The built-in that this file replaces is offered too, so that the user can revert to it.
        let others = project.of_kind(kind).map(|file| &**file).filter(|file| file.path() != document.path());
        let starts = others.chain(built_in().filter(|file| is_in_use(file) || file.name() == document.name()));
        if let Some(chosen) = choose(ui, "Start from…", 112.0, starts.filter(|file| file.root().is_some())) {
            let change = Change::new(format!("Start from {}", chosen.name()));
            form.cx.apply(change.write(document.path(), chosen.text().to_string()));
        }
        let is_replacement = built_in_files().documents().any(|file| file.name() == document.name());
        heading(ui, document.name(), if is_replacement { "replaces the built-in one" } else { kind.word() });
    });
}

fn choose<'d>(ui: &mut Ui, label: &str, width: f32, files: impl Iterator<Item = &'d Document>) -> Option<&'d Document> {
    let files: Vec<_> = files.collect();
    let names: Vec<_> = files.iter().map(|file| &**file.name()).collect();
    let name =
        NamePicker::new(label, None).placeholder(label).width(width).show(ui, &names).and_then(Pick::into_name)?;
    files.into_iter().find(|file| **file.name() == *name)
}
