//! The Debug workspace: why and why not, breakpoints, watches and branches.

mod breakpoints;
mod command;
mod explanation;
mod expression;
mod marked;
mod watches;
mod what_if;
mod why;

pub use command::DebugCommand;
use egui::Ui;
pub use marked::Marked;
use mien_model::unstable::part::Part;
use mien_model::unstable::time::Tick;
use mien_widgets::stage::StageState;

use super::dock::Pane;
use super::{Cx, Request};

#[derive(Debug)]
pub enum DebugRequest {
    /// Takes the place of the breakpoints and watches.
    Mark(Marked),
    WhyNot(Part),
    /// Opens its file, and selects it there.
    Visit(Part),
}

/// What the Debug workspace's panels remember between frames.
#[derive(Default)]
pub struct DebugPanels {
    /// Where a link in an explanation led to, and from where.
    detour: Option<[Tick; 2]>,
    stages: [StageState; 2],
}

impl DebugPanels {
    pub fn show(&mut self, ui: &mut Ui, pane: Pane, cx: Cx<'_>) {
        match pane {
            Pane::Why => why::show_why(ui, cx, &mut self.detour),
            Pane::WhyNot => why::show_why_not(ui, cx, &mut self.detour),
            Pane::Tick => why::show_tick(ui, cx),
            Pane::Breakpoints => breakpoints::show(ui, cx),
            Pane::Watches => watches::show(ui, cx),
            _ => what_if::show(ui, cx, &mut self.stages),
        }
    }
}

impl Cx<'_> {
    /// Changes the breakpoints or the watches.
    pub fn mark(self, change: impl FnOnce(&mut Marked)) {
        let mut marked = self.marked.clone();
        change(&mut marked);
        self.ask(Request::Debug(DebugRequest::Mark(marked)));
    }
}
