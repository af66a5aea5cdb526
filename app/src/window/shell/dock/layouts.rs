//! The default panel layout of each workspace.

use egui_tiles::LinearDir::{self, Horizontal, Vertical};
use egui_tiles::{Linear, TileId, Tiles, Tree};

use crate::window::context::pane::Pane::{self, *};
use crate::window::context::workspace::Workspace;

struct LayoutBuilder(Tiles<Pane>);

pub(super) fn first(workspace: Workspace) -> Tree<Pane> {
    let mut plan = LayoutBuilder(Tiles::default());
    // The editor has tabs of its own, so it gets no bar.
    let editor = plan.0.insert_pane(Editor);
    let (name, root) =
        if workspace == Workspace::Debug { ("debug dock", plan.debug(editor)) } else { ("dock", plan.design(editor)) };
    Tree::new(name, root, plan.0)
}

impl LayoutBuilder {
    fn design(&mut self, editor: TileId) -> TileId {
        let [project, grid, timeline] = self.groups([&[Project], &[HeatGrid, Profiles, Problems], &[Timeline, Chat]]);
        let [stage, inspector, personality] = self.groups([&[Stage], &[Inspector, Mind, Feelings], &[Personality]]);
        let middle = self.split(Vertical, &[(editor, 0.70), (grid, 0.30)]);
        let upper = self.split(Horizontal, &[(project, 0.19), (middle, 0.81)]);
        let left = self.split(Vertical, &[(upper, 0.78), (timeline, 0.22)]);
        let right = self.split(Vertical, &[(stage, 0.30), (inspector, 0.405), (personality, 0.295)]);
        self.split(Horizontal, &[(left, 0.735), (right, 0.265)])
    }

    fn debug(&mut self, editor: TileId) -> TileId {
        let [why, what_if, timeline] =
            self.groups([&[Why, WhyNot, Tick, Project], &[WhatIf], &[Timeline, HeatGrid, Profiles, Chat, Problems]]);
        let [stage, marks, mind] =
            self.groups([&[Stage], &[Breakpoints, Watches], &[Mind, Personality, Feelings, Inspector]]);
        let middle = self.split(Vertical, &[(editor, 0.62), (what_if, 0.38)]);
        let right = self.split(Vertical, &[(stage, 0.50), (marks, 0.50)]);
        let upper = self.split(Horizontal, &[(why, 0.26), (middle, 0.48), (right, 0.26)]);
        let lower = self.split(Horizontal, &[(timeline, 0.74), (mind, 0.26)]);
        self.split(Vertical, &[(upper, 0.68), (lower, 0.32)])
    }

    fn groups<const N: usize>(&mut self, groups: [&[Pane]; N]) -> [TileId; N] {
        groups.map(|panes| {
            let panes = panes.iter().map(|&pane| self.0.insert_pane(pane)).collect();
            self.0.insert_tab_tile(panes)
        })
    }

    fn split(&mut self, direction: LinearDir, parts: &[(TileId, f32)]) -> TileId {
        let mut linear = Linear::new(direction, parts.iter().map(|&(tile, _)| tile).collect());
        parts.iter().for_each(|&(tile, share)| linear.shares.set_share(tile, share));
        self.0.insert_container(linear)
    }
}
