//! The middle of the window: tabs, messages about files, and the current file's editor.

use egui::{Align2, Area, Frame, Id, Margin, ScrollArea, TextEdit, TextStyle, Ui};
use mien_debug::runner::{self, GameStatus};
use mien_editor::graph_document::PartKind;
use mien_editor::machine::MachinePartKind;
use mien_editor::{Change, ConflictSide};
use mien_program::files::format::Kind;
use mien_program::files::project::Document;
use mien_sim::scene::Setup;
use mien_widgets::controls::{MessageLevel, TabAction, TabLabel, banner, empty_state, tab_strip};
use mien_widgets::theme::space;
use mien_widgets::{Icon, Theme};

use super::Panels;
use super::overview::OverviewTabs;
use crate::window::context::command::WindowCommand;
use crate::window::context::debug_command::DebugCommand;
use crate::window::context::pane::Pane;
use crate::window::context::tabs::Tabs;
use crate::window::context::{Cx, Request};
use crate::window::editors::forms;
use crate::window::shared::display;

/// A text field with more than this is too slow to type in.
const MAX_SOURCE_BYTES: usize = 200_000;
const ALERT_WIDTHS: [f32; 2] = [240.0, 560.0];

impl Panels {
    pub(super) fn show_editor(&mut self, ui: &mut Ui, cx: Cx<'_>, tabs: &Tabs, alert: Option<&str>) {
        ui.spacing_mut().item_spacing.y = 0.0;
        let (shown, current) = (tabs.shown(cx.editor.project()), tabs.current(cx.editor.project()));
        self.overview.follow(current);
        if !shown.is_empty() || !self.overview.tabs().is_empty() {
            show_tabs(ui, cx, &shown, current, &mut self.overview);
        }
        self.targets.scene.keep_up(ui.ctx(), cx, &shown, current);
        show_moment(ui, cx);
        advise_beginner(ui, cx, current);
        show_alerts(ui, cx, alert);
        if let Some(page) = self.overview.front() {
            return self.overview.show(ui, cx, page);
        }
        let Some(document) = current else {
            ui.painter().rect_filled(ui.available_rect_before_wrap(), 0.0, Theme::of(ui.ctx()).canvas);
            if empty_state(
                ui,
                Icon::Machine,
                "Open something from the project, or draw a new machine.",
                Some("New machine"),
            ) {
                cx.ask(Request::Command(WindowCommand::New(Kind::Machine)));
            }
            return;
        };
        ui.push_id(document.path(), |ui| match document.kind() {
            _ if self.analysis.covers(document) => {
                if let Some(transition) = self.analysis.show(ui, cx, document) {
                    self.machine(document).reveal(&MachinePartKind::Transition.pointer(&transition));
                    cx.ask(Request::Command(WindowCommand::Show(Pane::Inspector)));
                }
            }
            _ if document.root().is_none() => padded(ui, |ui| show_source(ui, cx, document)),
            Kind::Machine => {
                self.machines.entry(document.path().to_owned()).or_default().show(ui, cx, document, &mut self.heat)
            }
            Kind::Controller => self.controller(document).show(ui, cx, document),
            Kind::Scenario => {
                self.scenario(document).show(ui, cx, document);
                self.scenario(document).focus_selection(cx, document);
            }
            Kind::Targets => self.targets.show(ui, cx, document),
            _ => forms::show(ui, cx, document),
        });
    }
}

fn padded(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    Frame::new().inner_margin(Margin::same(space::S as i8)).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = space::S;
        contents(ui);
    });
}

fn show_tabs(ui: &mut Ui, cx: Cx<'_>, shown: &[&Document], current: Option<&Document>, overview: &mut OverviewTabs) {
    let is_shared = |name: &str| shown.iter().filter(|other| **other.name() == *name).count() > 1;
    let title = |document: &&Document| match is_shared(document.name()) {
        true => format!("{} ({})", document.name(), document.kind().word()),
        false => display::title(document).to_owned(),
    };
    let titles: Vec<_> = shown.iter().map(title).collect();
    let tabs = shown.iter().zip(&titles).map(|(document, title)| TabLabel {
        title,
        icon: Some(display::icon(document.kind())),
        is_unsaved: cx.editor.is_unsaved(document.path()),
    });
    let pages = overview.tabs().to_vec();
    let tabs: Vec<_> = tabs.chain(pages.iter().map(|&page| OverviewTabs::label(page))).collect();
    let front_page = pages.iter().position(|&page| Some(page) == overview.front()).map(|index| shown.len() + index);
    let front_file = shown.iter().position(|document| Some(document.path()) == current.map(Document::path));
    match tab_strip(ui, &tabs, front_page.or(front_file)) {
        Some(TabAction::Select(index)) if index >= shown.len() => {
            cx.ask(Request::Command(WindowCommand::Overview(pages[index - shown.len()])))
        }
        Some(TabAction::Close(index)) if index >= shown.len() => overview.close(pages[index - shown.len()]),
        Some(TabAction::Select(index)) => cx.open(shown[index].path()),
        Some(TabAction::Close(index)) => cx.ask(Request::Close(shown[index].path().to_owned())),
        None => {}
    }
}

/// Shows a banner if the files on screen are read-only or from the past, or the game has disconnected.
fn show_moment(ui: &mut Ui, cx: Cx<'_>) {
    let warning = cx.view.recording.as_ref().and_then(|recording| recording.warning.as_ref());
    for message in cx.view.read_only.iter().chain(warning) {
        padded(ui, |ui| _ = banner(ui, MessageLevel::Warning, message, &[]));
    }
    if let Some(GameStatus { disconnect_reason: Some(why), .. }) = &cx.view.game {
        let message = format!("{why} The past can still be scrubbed, and saved as a recording.");
        padded(ui, |ui| {
            match banner(ui, MessageLevel::Info, &message, &["Attach again…", "Back to the built-in stage"]) {
                Some(0) => cx.ask(Request::Command(WindowCommand::Debug(DebugCommand::Attach))),
                Some(_) => cx.run(runner::Command::Restart(Setup::default())),
                None => {}
            }
        });
    }
    if cx.view.is_outdated && cx.view.read_only.is_none() {
        let message = "The files have changed since. These are the ones of this moment, and are read-only.";
        padded(ui, |ui| {
            banner(ui, MessageLevel::Info, message, &["Use the latest files from here"])
                .into_iter()
                .for_each(|_| cx.run(runner::Command::Update))
        });
    }
}

fn advise_beginner(ui: &mut Ui, cx: Cx<'_>, current: Option<&Document>) {
    let is_on_scenario = current.is_some_and(|document| document.kind() == Kind::Scenario);
    if !(is_on_scenario && cx.draft().machines.is_empty() && cx.draft().goals.is_empty()) {
        return;
    }
    padded(ui, |ui| {
        let advice = "So far, everyone only idles. Draw a machine to give them something to decide.";
        if let Some(choice) = banner(ui, MessageLevel::Info, advice, &["Draw a machine", "How does it work?"]) {
            cx.ask(Request::Command([WindowCommand::New(Kind::Machine), WindowCommand::Guide][choice]));
        }
    });
}

/// They lie over the foot of the editor, so that nothing moves under the pointer when one comes or goes.
fn show_alerts(ui: &Ui, cx: Cx<'_>, alert: Option<&str>) {
    let (conflict, editor) = (cx.editor.conflicts().next(), ui.max_rect().shrink(space::M));
    if alert.is_none() && conflict.is_none() {
        return;
    }
    let area = Area::new(Id::new("alerts")).pivot(Align2::CENTER_BOTTOM).fixed_pos(editor.center_bottom());
    area.fade_in(false).show(ui.ctx(), |ui| {
        ui.set_width(editor.width().clamp(ALERT_WIDTHS[0], ALERT_WIDTHS[1]));
        if alert.is_some_and(|alert| banner(ui, MessageLevel::Error, alert, &["Dismiss"]).is_some()) {
            cx.ask(Request::Alert(None));
        }
        let Some(path) = conflict else { return };
        let message = format!(
            "{} changed on disk while you had unsaved edits. Both versions are kept, and your choice can be undone.",
            path.display()
        );
        if let Some(choice) =
            banner(ui, MessageLevel::Warning, &message, &["Keep my version", "Use the version on disk"])
        {
            cx.ask(Request::ResolveConflict(path.to_owned(), [ConflictSide::Window, ConflictSide::Disk][choice]));
            cx.open(path);
        }
    });
}

/// A file too broken for its own editor is shown as text, so that it can be mended here.
fn show_source(ui: &mut Ui, cx: Cx<'_>, document: &Document) {
    if let Some(error) = cx.editor.diagnostics_in(document.path()).iter().rfind(|diagnostic| diagnostic.is_error()) {
        let message = format!(
            "Line {}, column {}: {} Until then, its last good version runs, if it had one.",
            error.line,
            error.column,
            display::message(error)
        );
        banner(ui, MessageLevel::Error, &message, &[]);
    }
    if document.is_locked() || document.text().len() > MAX_SOURCE_BYTES {
        return;
    }
    let mut text = document.text().to_string();
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        let response = ui.add(
            TextEdit::multiline(&mut text).font(TextStyle::Monospace).margin(space::S).desired_width(f32::INFINITY),
        );
        ui.ctx().accesskit_node_builder(response.id, |node| node.set_label("Text of the file"));
        if response.changed() {
            cx.apply(Change::new("Edit the text").write(document.path(), text.clone()));
        }
    });
}
