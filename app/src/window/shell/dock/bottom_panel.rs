//! The bottom panel is the timeline's tab group. Collapsed, it shows only its tabs and the play controls.

use egui_tiles::{Container, Linear, LinearDir, Tile, TileId};
use mien_widgets::theme::space;

use super::{Dock, layouts};
use crate::window::context::pane::Pane;
use crate::window::context::workspace::Workspace;

const COLLAPSED_HEIGHT: f32 = 2.0 * (space::CONTROL + space::XS);

/// The share of its column that the collapsed panel has for one frame, in place of its own.
pub(super) struct Squeeze {
    own_share: f32,
    share: f32,
}

impl Dock {
    pub fn switch_bottom_panel(&mut self) {
        let collapses = !self.is_collapsed() && !self.is_maximised;
        (self.is_collapsed, self.is_maximised) = (Some(collapses), false);
        if collapses {
            self.bring_forward(Pane::Timeline);
        }
    }

    pub(super) fn is_collapsed(&self) -> bool {
        let is_short = self.fitted.is_some_and(|size| !layouts::is_tall(size));
        self.is_collapsed.unwrap_or(is_short && self.workspace == Workspace::Design)
    }

    pub(super) fn group_of(&self, pane: Pane) -> Option<TileId> {
        self.tree.tiles.parent_of(self.tree.tiles.find_pane(&pane)?)
    }

    /// The group and its column. `None` if it shares no column, so that nothing could take its room.
    pub(super) fn bottom_panel(&self) -> Option<(TileId, TileId)> {
        let group = self.group_of(Pane::Timeline)?;
        let column = self.tree.tiles.parent_of(group)?;
        let Container::Linear(linear) = self.tree.tiles.get_container(column)? else { return None };
        (linear.dir == LinearDir::Vertical).then_some((group, column))
    }

    fn column(&mut self, id: TileId) -> Option<&mut Linear> {
        let Tile::Container(Container::Linear(linear)) = self.tree.tiles.get_mut(id)? else { return None };
        Some(linear)
    }

    /// Call this before the tree is laid out. Another tab that has come to the front expands the panel.
    pub(super) fn squeeze_bottom_panel(&mut self, dock_height: f32) -> Option<Squeeze> {
        let (group, column) = self.bottom_panel().filter(|_| self.is_collapsed())?;
        let tiles = &self.tree.tiles;
        let Container::Tabs(tabs) = tiles.get_container(group)? else { return None };
        if tabs.next_active(tiles) != tiles.find_pane(&Pane::Timeline) {
            self.is_collapsed = Some(false);
            return None;
        }
        let height = tiles.rect(column).map_or(dock_height, |rect| rect.height());
        let siblings = tiles.get_container(column)?.children().copied();
        let siblings: Vec<_> = siblings.filter(|&id| id != group && tiles.is_visible_in_layout(id)).collect();
        let shares = &mut self.column(column)?.shares;
        let rest: f32 = siblings.into_iter().map(|id| shares[id]).sum();
        let share = rest * COLLAPSED_HEIGHT / (height - COLLAPSED_HEIGHT).max(1.0);
        (rest > 0.0).then(|| Squeeze { own_share: std::mem::replace(&mut shares[group], share), share })
    }

    /// Call this after the tree is shown. If the user has dragged the panel's edge, it stays where they put it.
    pub(super) fn release_bottom_panel(&mut self, squeeze: Squeeze) {
        let Some((group, column)) = self.bottom_panel() else { return };
        let Some(column) = self.column(column) else { return };
        if column.shares[group] > squeeze.share {
            self.is_collapsed = Some(false);
        } else {
            column.shares[group] = squeeze.own_share;
        }
    }
}
