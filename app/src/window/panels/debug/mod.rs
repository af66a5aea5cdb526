//! The Debug workspace: why and why not, breakpoints, watches, senses and branches.

mod breakpoints;
mod explanation;
mod senses;
mod watches;
mod what_if;
mod why;

use egui::Ui;
use mien_base::time::Tick;
use mien_widgets::stage2d::Stage2dState;

use crate::window::context::Cx;
use crate::window::context::pane::Pane;

/// What the Debug workspace's panels remember between frames.
#[derive(Default)]
pub struct DebugPanels {
    /// The ticks that the last followed link jumped to and from, for the "Return" link.
    return_link: Option<[Tick; 2]>,
    stages: [Stage2dState; 2],
    new_breakpoint: Option<usize>,
}

impl DebugPanels {
    pub fn show(&mut self, ui: &mut Ui, pane: Pane, cx: Cx<'_>) {
        match pane {
            Pane::Why => why::show_why(ui, cx, &mut self.return_link),
            Pane::WhyNot => why::show_why_not(ui, cx, &mut self.return_link),
            Pane::Tick => why::show_tick(ui, cx),
            Pane::Breakpoints => breakpoints::show(ui, cx, &mut self.new_breakpoint),
            Pane::Watches => watches::show(ui, cx),
            Pane::Senses => senses::show(ui, cx),
            _ => what_if::show(ui, cx, &mut self.stages),
        }
    }
}
