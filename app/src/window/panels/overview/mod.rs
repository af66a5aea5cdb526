//! The editor's tabs that show the whole run: the map, and the table of facts and feelings.

mod last_write;
mod map;
mod values;

use std::path::PathBuf;

use egui::{Frame, Margin, TextEdit, Ui, vec2};
use mien_base::ids::Name;
use mien_debug::runner::OverviewQuery;
use mien_debug::site::Site;
use mien_program::files::format::Kind;
use mien_program::files::project::Document;
use mien_widgets::Icon;
use mien_widgets::controls::TabLabel;
use mien_widgets::theme::space;

use crate::window::context::command::WindowCommand;
use crate::window::context::overview_page::OverviewPage;
use crate::window::context::pane::Pane;
use crate::window::context::{Cx, DebugRequest, Request};

#[derive(Default)]
pub struct OverviewTabs {
    tabs: Vec<OverviewPage>,
    /// The page in front, and the file that it covers.
    front: Option<(OverviewPage, Option<PathBuf>)>,
    map: map::MapPage,
    values: values::ValuesPage,
}

impl OverviewTabs {
    pub fn tabs(&self) -> &[OverviewPage] {
        &self.tabs
    }

    pub fn label(page: OverviewPage) -> TabLabel<'static> {
        let icon = if page == OverviewPage::Map { Icon::Branch } else { Icon::Cast };
        TabLabel { title: page.titles()[0], icon: Some(icon), is_unsaved: false }
    }

    pub fn front(&self) -> Option<OverviewPage> {
        self.front.as_ref().map(|(page, _)| *page)
    }

    pub fn open(&mut self, page: OverviewPage, current: Option<&Document>) {
        if !self.tabs.contains(&page) {
            self.tabs.push(page);
        }
        self.front = Some((page, current.map(|document| document.path().to_owned())));
    }

    pub fn hide(&mut self) {
        self.front = None;
    }

    pub fn close(&mut self, page: OverviewPage) {
        self.tabs.retain(|&open| open != page);
        self.front.take_if(|(front, _)| *front == page);
    }

    pub fn close_front(&mut self) {
        self.front().into_iter().for_each(|page| self.close(page));
    }

    /// Gives way to a file that has been opened since.
    pub fn follow(&mut self, current: Option<&Document>) {
        self.front.take_if(|(_, covered)| current.is_some_and(|document| covered.as_deref() != Some(document.path())));
    }

    /// What the page in front needs from the run.
    pub fn query(&self, focus: Option<&Name>) -> Option<OverviewQuery> {
        Some(match self.front()? {
            OverviewPage::Map => OverviewQuery::Liveness(self.map.audience(focus)),
            OverviewPage::Values => OverviewQuery::Values(self.values.toward()),
        })
    }

    pub fn show(&mut self, ui: &mut Ui, cx: Cx<'_>, page: OverviewPage) {
        ui.push_id(page.titles()[0], |ui| match page {
            OverviewPage::Map => self.map.show(ui, cx),
            OverviewPage::Values => self.values.show(ui, cx),
        });
    }
}

/// A padded row of controls, which wraps.
fn toolbar(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    Frame::new().inner_margin(Margin::symmetric(space::M as i8, space::XS as i8)).show(ui, |ui| {
        ui.spacing_mut().item_spacing = vec2(space::S, space::XS);
        ui.horizontal_wrapped(contents);
    });
}

/// It takes effect with each key.
fn filter_field(ui: &mut Ui, label: &str, text: &mut String) {
    let field = ui.add(TextEdit::singleline(text).hint_text(label).margin(vec2(space::S, 5.0)).desired_width(140.0));
    ui.ctx().accesskit_node_builder(field.id, |node| node.set_label(label));
}

fn open(cx: Cx<'_>, site: &Site) {
    let Some(document) = cx.editor.document(&site.file) else {
        return cx.ask(Request::Status(format!("{} is no longer in the project", site.file.display())));
    };
    cx.ask(Request::Debug(DebugRequest::Reveal(site.clone())));
    // The fields of a transition, and of what is in a scenario, are in the inspector.
    let is_inspected = matches!(document.kind(), Kind::Machine | Kind::Scenario) && !site.pointer.0.is_empty();
    if is_inspected {
        cx.ask(Request::Command(WindowCommand::Show(Pane::Inspector)));
    }
}
