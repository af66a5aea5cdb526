//! The default panel layout of each workspace.

use egui::Vec2;
use egui_tiles::LinearDir::{self, Horizontal, Vertical};
use egui_tiles::{Linear, TileId, Tiles, Tree};

use crate::window::context::pane::Pane::{self, *};
use crate::window::context::workspace::Workspace;

/// A dock at least this high has room for two rows of panels under the editor.
const TALL: f32 = 1100.0;
/// The least widths at which the panels beside the editor show all their controls.
const PROJECT_WIDTH: f32 = 176.0;
const INSPECTOR_WIDTH: f32 = 340.0;

struct LayoutBuilder(Tiles<Pane>);

pub(super) fn is_tall(size: Vec2) -> bool {
    size.y >= TALL
}

pub(super) fn first(workspace: Workspace, size: Vec2) -> Tree<Pane> {
    let mut plan = LayoutBuilder(Tiles::default());
    // The editor has tabs of its own, so it gets no bar.
    let editor = plan.0.insert_pane(Editor);
    let (name, root) = if workspace == Workspace::Debug {
        ("debug dock", plan.debug(editor))
    } else {
        ("dock", plan.design(editor, size))
    };
    Tree::new(name, root, plan.0)
}

impl LayoutBuilder {
    fn design(&mut self, editor: TileId, size: Vec2) -> TileId {
        let [project, stage, inspector, personality] =
            self.groups([&[Project], &[Stage], &[Inspector, Mind, Feelings], &[Personality]]);
        let (middle, bottom, [project_share, right_share, bottom_share]) = if is_tall(size) {
            let [grid, bottom] = self.groups([&[HeatGrid, Profiles, Problems], &[Timeline, Chat, Changes]]);
            (self.split(Vertical, &[(editor, 0.70), (grid, 0.30)]), bottom, [0.19, 0.265, 0.22])
        } else {
            let [bottom] = self.groups([&[Timeline, Chat, Changes, HeatGrid, Profiles, Problems]]);
            let right_share = (INSPECTOR_WIDTH / size.x).clamp(0.22, 0.33);
            let project_share = (PROJECT_WIDTH / (size.x * (1.0 - right_share))).clamp(0.14, 0.22);
            (editor, bottom, [project_share, right_share, 0.30])
        };
        let upper = self.split(Horizontal, &[(project, project_share), (middle, 1.0 - project_share)]);
        let left = self.split(Vertical, &[(upper, 1.0 - bottom_share), (bottom, bottom_share)]);
        let right = self.split(Vertical, &[(stage, 0.30), (inspector, 0.405), (personality, 0.295)]);
        self.split(Horizontal, &[(left, 1.0 - right_share), (right, right_share)])
    }

    fn debug(&mut self, editor: TileId) -> TileId {
        let [why, what_if, timeline] = self.groups([
            &[Why, WhyNot, Tick, Project],
            &[WhatIf],
            &[Timeline, HeatGrid, Profiles, Chat, Problems, Changes],
        ]);
        let [stage, marks, mind] =
            self.groups([&[Stage], &[Breakpoints, Watches, Senses], &[Mind, Personality, Feelings, Inspector]]);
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
