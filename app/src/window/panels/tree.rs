//! The project's assets by kind, with search.

use egui::{Align, Key, Layout, Popup, Response, ScrollArea, TextEdit, Ui, vec2};
use mien_editor::{Change, assets};
use mien_program::defs::Namespace;
use mien_program::files::format::Kind;
use mien_program::files::project::Document;
use mien_widgets::Icon;
use mien_widgets::controls::{Button, TreeRow, heading, hint, section};
use mien_widgets::theme::space;

use crate::window::context::command::{AssetCommand, WindowCommand};
use crate::window::context::{Cx, Request};
use crate::window::shared::display;

pub fn show(ui: &mut Ui, cx: Cx<'_>, project_name: &str, current: Option<&Document>, search: &mut String) {
    heading(ui, project_name, "").on_hover_text(cx.editor.location().root.to_string_lossy());
    let field =
        ui.add(TextEdit::singleline(search).hint_text("Search").margin(vec2(8.0, 4.0)).desired_width(f32::INFINITY));
    ui.ctx().accesskit_node_builder(field.id, |node| node.set_label("Search the project"));
    let query = search.trim().to_lowercase();
    let is_found = |document: &&Document| {
        query.is_empty()
            || [display::title(document), document.text()].iter().any(|text| text.to_lowercase().contains(&query))
    };
    ScrollArea::vertical().id_salt(&cx.editor.location().root).auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut has_found = false;
        for kind in Kind::ALL {
            let documents: Vec<_> =
                cx.editor.project().of_kind(kind).map(|document| &**document).filter(is_found).collect();
            has_found |= !documents.is_empty();
            if kind != Kind::Manifest && (query.is_empty() || !documents.is_empty()) {
                kind_heading(ui, cx, kind);
            }
            for document in documents {
                ui.push_id(document.path(), |ui| {
                    asset_row(ui, cx, document, current.is_some_and(|current| current.path() == document.path()))
                });
            }
        }
        if !has_found && !query.is_empty() {
            hint(ui, "No file has this in its name or its text.");
        }
    });
}

fn kind_heading(ui: &mut Ui, cx: Cx<'_>, kind: Kind) {
    ui.add_space(space::XS);
    ui.allocate_ui_with_layout(vec2(ui.available_width(), space::CONTROL), Layout::right_to_left(Align::Min), |ui| {
        let command = if kind == Kind::Cast { WindowCommand::ImportCast } else { WindowCommand::New(kind) };
        if ui.add(Button::icon(Icon::Plus, &command.label())).clicked() {
            cx.ask(Request::Command(command));
        }
        ui.vertical(|ui| {
            ui.add_space(-space::XS);
            section(ui, &display::plural(kind));
        });
    });
}

fn asset_row(ui: &mut Ui, cx: Cx<'_>, document: &Document, is_current: bool) {
    let problem = cx.editor.diagnostics_in(document.path()).iter().map(display::severity).max();
    let row = TreeRow::new(display::icon(document.kind()), display::title(document));
    let response = ui.add(row.selected(is_current).unsaved(cx.editor.is_unsaved(document.path())).problem(problem));
    let id = ui.id().with("was current");
    let was_current = ui.data_mut(|memory| std::mem::replace(memory.get_temp_mut_or(id, is_current), is_current));
    if is_current && !was_current {
        response.scroll_to_me(None);
    }
    if response.clicked() {
        cx.open(document.path());
    }
    if document.kind() != Kind::Manifest {
        asset_menu(ui, cx, document, &response);
    }
}

fn asset_menu(ui: &Ui, cx: Cx<'_>, document: &Document, row: &Response) {
    if row.double_clicked() || row.has_focus() && ui.input(|input| input.key_pressed(Key::F2)) {
        run(AssetCommand::Rename, cx, document);
    }
    let mut menu = Popup::context_menu(row);
    if row.has_focus() && ui.input(|input| input.modifiers.shift && input.key_pressed(Key::F10)) {
        menu = menu.open_memory(egui::SetOpenCommand::Bool(true)).at_position(row.rect.center());
    }
    menu.show(|ui| {
        ui.set_min_width(170.0);
        for command in AssetCommand::ALL {
            if WindowCommand::Asset(command).menu_entry(ui, command.label(), refusal(document)) {
                run(command, cx, document);
            }
        }
    });
}

/// Why a file cannot be renamed, duplicated or deleted.
pub fn refusal(document: &Document) -> Option<&'static str> {
    match document.kind() {
        Kind::Manifest => Some("A project has exactly one settings file."),
        _ => document.is_locked().then_some("This file cannot be read, so it is left as it is."),
    }
}

pub fn run(command: AssetCommand, cx: Cx<'_>, document: &Document) {
    let symbol = Namespace::Asset(document.kind()).of(document.name());
    match command {
        AssetCommand::Rename => cx.ask(Request::AskNewName(symbol)),
        AssetCommand::FindUses => cx.ask(Request::ListUses(symbol)),
        AssetCommand::Delete => cx.apply(Change::new(format!("Delete {}", document.name())).delete(document.path())),
        AssetCommand::Duplicate => {
            let (change, copy) = assets::duplicate(cx.editor.project(), document);
            cx.apply(change);
            cx.open(&copy);
        }
    }
}
