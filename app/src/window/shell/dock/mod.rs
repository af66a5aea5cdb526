//! Where the panels are. They can be dragged by their tabs, and the layout is remembered.

mod behavior;
mod bottom_panel;
mod layouts;

use behavior::DockBehavior;
use egui::{Ui, Vec2, vec2};
use egui_tiles::{Container, Tile, Tree};
use mien_program::files::format::Kind;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::window::context::pane::Pane;
use crate::window::context::workspace::Workspace;

/// Stands in until the dock is first shown.
const USUAL_SIZE: Vec2 = vec2(1600.0, 860.0);

/// What the dock asks to have drawn.
#[derive(Clone, Copy)]
pub enum DockContent {
    Pane(Pane),
    /// In the timeline's tab bar, while another tab is in front.
    PlayControls,
}

#[derive(Serialize, Deserialize)]
pub struct Dock {
    workspace: Workspace,
    tree: Tree<Pane>,
    /// The size for which the default layout was made. `None` once the user has moved or resized a panel.
    fitted: Option<Vec2>,
    /// Whether the bottom panel shows only its tabs and the play controls. `None` leaves that to the window's size.
    is_collapsed: Option<bool>,
    /// Whether the editor hides every other panel.
    is_maximised: bool,
    asked_for: Option<Pane>,
    /// The panel that was last brought forward to go with the current file.
    companion: Option<Pane>,
}

impl Dock {
    /// The docks of the Design and Debug workspaces.
    pub fn both(layouts: Option<&[Value; 2]>) -> [Self; 2] {
        let [design, debug] = layouts.unwrap_or(&[Value::Null, Value::Null]);
        [Self::restore(Workspace::Design, design), Self::restore(Workspace::Debug, debug)]
    }

    /// Restores a stored layout, or the default one if it cannot be read or lacks a panel.
    fn restore(workspace: Workspace, layout: &Value) -> Self {
        let tree = layouts::first(workspace, USUAL_SIZE);
        let is_whole = |dock: &Self| dock.workspace == workspace && panes_in(&dock.tree) == panes_in(&tree);
        Self::deserialize(layout).ok().filter(is_whole).unwrap_or(Self {
            workspace,
            tree,
            fitted: Some(USUAL_SIZE),
            is_collapsed: None,
            is_maximised: false,
            asked_for: None,
            companion: None,
        })
    }

    /// Makes the default layout again for another size, with the same tabs in front.
    pub fn fit(&mut self, size: Vec2) {
        if self.fitted.is_none_or(|fitted| fitted == size) {
            return;
        }
        let (old, active) = (&self.tree.tiles, self.tree.active_tiles());
        let mut in_front: Vec<_> = active.iter().filter_map(|id| old.get_pane(id)).copied().collect();
        // Where two groups become one, the timeline wins.
        in_front.sort_by_key(|&pane| pane == Pane::Timeline);
        (self.tree, self.fitted) = (layouts::first(self.workspace, size), Some(size));
        in_front.into_iter().for_each(|pane| self.bring_forward(pane));
    }

    pub fn is_maximised(&self) -> bool {
        self.is_maximised
    }

    pub fn switch_maximised(&mut self) {
        self.is_maximised = !self.is_maximised;
    }

    /// Shows the "What if" panel only if there are branches, or the user asked for it.
    pub fn make_room_for_branches(&mut self, has_branches: bool) {
        if let Some(id) = self.tree.tiles.find_pane(&Pane::WhatIf) {
            self.asked_for.take_if(|_| has_branches);
            self.tree.set_visible(id, has_branches || self.asked_for == Some(Pane::WhatIf));
        }
    }

    pub fn layout(&self) -> Value {
        serde_json::to_value(self).unwrap_or_default()
    }

    /// Hides the panels under the editor that are irrelevant to the current kind of file.
    pub fn make_room(&mut self, kind: Option<Kind>, has_profiles: bool, has_problems: bool) {
        let has_machine = kind == Some(Kind::Machine);
        let has_stack = has_profiles && matches!(kind, Some(Kind::Controller | Kind::Profile | Kind::Character));
        for (pane, is_needed) in [
            (Pane::HeatGrid, has_machine),
            (Pane::Profiles, has_stack || has_machine),
            (Pane::Problems, has_machine || has_stack || has_problems),
        ] {
            if let Some(id) = self.tree.tiles.find_pane(&pane) {
                self.tree.set_visible(id, is_needed || self.asked_for == Some(pane));
            }
        }
        let companion = has_machine.then_some(Pane::HeatGrid).or(has_stack.then_some(Pane::Profiles));
        let companion = companion.filter(|&pane| self.group_of(pane) != self.group_of(Pane::Timeline));
        if let Some(pane) =
            companion.filter(|_| std::mem::replace(&mut self.companion, companion) != companion && !has_problems)
        {
            self.bring_forward(pane);
        }
    }

    /// Shows a panel, even one that is empty.
    pub fn ask_for(&mut self, pane: Pane) {
        self.asked_for = Some(pane);
        self.is_maximised &= pane == Pane::Editor;
        if pane == Pane::Timeline {
            self.is_collapsed = Some(false);
        }
        self.bring_forward(pane);
    }

    pub fn bring_forward(&mut self, pane: Pane) {
        self.tree.make_active(|_, tile| matches!(tile, Tile::Pane(found) if *found == pane));
    }

    pub fn show(&mut self, ui: &mut Ui, problems: usize, show_content: &mut dyn FnMut(&mut Ui, DockContent)) {
        let mut docking = DockBehavior::new(ui, problems, show_content);
        if self.is_maximised {
            return docking.show_in(ui, Pane::Editor, ui.available_rect_before_wrap());
        }
        // While a tab is dragged, its preview must be drawn over every pane, so no pane can be deferred.
        docking.may_wait = self.tree.dragged_id(ui.ctx()).is_none();
        let squeeze = self.squeeze_bottom_panel(ui.available_height());
        docking.bottom_panel = self.bottom_panel().map(|(group, _)| (group, squeeze.is_some()));
        self.tree.ui(&mut docking, ui);
        docking.show_waiting(ui);
        squeeze.into_iter().for_each(|squeeze| self.release_bottom_panel(squeeze));
        if docking.switches_bottom_panel {
            self.switch_bottom_panel();
            ui.ctx().request_repaint();
        }
        if docking.is_rearranged {
            (self.is_collapsed, self.fitted) = (Some(self.is_collapsed()), None);
            self.add_tab_bars();
        }
    }

    /// Wraps each lone panel in a tab container, so that it has a tab to be dragged by.
    fn add_tab_bars(&mut self) {
        let tiles = &mut self.tree.tiles;
        for pane in Pane::ALL.into_iter().filter(|&pane| pane != Pane::Editor) {
            let Some(id) = tiles.find_pane(&pane) else { continue };
            if !matches!(tiles.parent_of(id).and_then(|parent| tiles.get_container(parent)), Some(Container::Tabs(_))) {
                let inner = tiles.insert_pane(pane);
                tiles.insert(id, Tile::Container(Container::new_tabs(vec![inner])));
            }
        }
    }
}

/// How often each panel can be reached from the root. `None` if the tiles form no tree, as in a damaged file.
fn panes_in(tree: &Tree<Pane>) -> Option<[usize; Pane::ALL.len()]> {
    let (mut waiting, mut panes) = (vec![tree.root()?], Vec::new());
    for _ in 0..tree.tiles.len() {
        match waiting.pop().map(|id| tree.tiles.get(id)) {
            Some(Some(Tile::Pane(pane))) => panes.push(*pane),
            Some(Some(Tile::Container(container))) => waiting.extend(container.children()),
            Some(None) => return None,
            None => break,
        }
    }
    waiting.is_empty().then(|| Pane::ALL.map(|pane| panes.iter().filter(|&&found| found == pane).count()))
}
