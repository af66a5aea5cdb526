//! Where the panels are. They can be dragged by their tabs, and the layout is remembered.

mod layouts;

use egui::{Color32, Id, Rect, RichText, Stroke, Style, Ui, UiBuilder, Visuals, WidgetText};
use egui_tiles::{
    Behavior, Container, ResizeState, SimplificationOptions, TabState, Tile, TileId, Tiles, Tree, UiResponse,
};
use mien_program::files::format::Kind;
use mien_widgets::Theme;
use mien_widgets::theme::{font, space};
use serde::Deserialize;
use serde_json::Value;

use crate::window::context::pane::Pane;
use crate::window::context::workspace::Workspace;

pub struct Dock {
    tree: Tree<Pane>,
    asked_for: Option<Pane>,
    /// The panel that was last brought forward to go with the current file.
    companion: Option<Pane>,
}

impl Dock {
    pub fn new(workspace: Workspace) -> Self {
        Self { tree: layouts::first(workspace), asked_for: None, companion: None }
    }

    /// Restores a stored layout, or the default one if it cannot be read or lacks a panel.
    pub fn restore(workspace: Workspace, layout: &Value) -> Self {
        let first = Self::new(workspace);
        let is_whole = |tree: &Tree<Pane>| {
            tree.root().is_some()
                && Pane::ALL
                    .iter()
                    .all(|pane| tree.tiles.find_pane(pane).is_some() == first.tree.tiles.find_pane(pane).is_some())
        };
        match Tree::deserialize(layout).ok().filter(is_whole) {
            Some(tree) => Self { tree, ..first },
            None => first,
        }
    }

    /// Shows the "What if" panel only if there are branches, or the user asked for it.
    pub fn make_room_for_branches(&mut self, has_branches: bool) {
        if let Some(id) = self.tree.tiles.find_pane(&Pane::WhatIf) {
            self.asked_for.take_if(|_| has_branches);
            self.tree.set_visible(id, has_branches || self.asked_for == Some(Pane::WhatIf));
        }
    }

    pub fn layout(&self) -> Value {
        serde_json::to_value(&self.tree).unwrap_or_default()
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
        if let Some(pane) =
            companion.filter(|_| std::mem::replace(&mut self.companion, companion) != companion && !has_problems)
        {
            self.bring_forward(pane);
        }
    }

    /// Shows a panel, even one that is empty.
    pub fn ask_for(&mut self, pane: Pane) {
        self.asked_for = Some(pane);
        self.bring_forward(pane);
    }

    pub fn bring_forward(&mut self, pane: Pane) {
        self.tree.make_active(|_, tile| matches!(tile, Tile::Pane(found) if *found == pane));
    }

    /// Returns whether the user changed the layout.
    pub fn show(&mut self, ui: &mut Ui, problems: usize, show_pane: &mut dyn FnMut(&mut Ui, Pane)) -> bool {
        // While a tab is dragged, its preview must be drawn over every pane, so no pane can be deferred.
        let may_wait = self.tree.dragged_id(ui.ctx()).is_none();
        let mut docking = DockBehavior {
            theme: Theme::of(ui.ctx()),
            problems,
            show_pane,
            may_wait,
            waiting: Vec::new(),
            has_changed: false,
        };
        self.tree.ui(&mut docking, ui);
        for (pane, rect) in std::mem::take(&mut docking.waiting) {
            docking.show_in(ui, pane, rect);
        }
        if docking.has_changed {
            self.add_tab_bars();
        }
        docking.has_changed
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

struct DockBehavior<'a> {
    theme: &'static Theme,
    problems: usize,
    show_pane: &'a mut dyn FnMut(&mut Ui, Pane),
    may_wait: bool,
    waiting: Vec<(Pane, Rect)>,
    has_changed: bool,
}

impl DockBehavior<'_> {
    fn show_in(&mut self, ui: &mut Ui, pane: Pane, rect: Rect) {
        let inner = if pane == Pane::Editor { rect } else { rect.shrink2(egui::vec2(space::M - 2.0, space::XS)) };
        let mut ui = ui.new_child(UiBuilder::new().id(Id::new(pane)).max_rect(inner));
        ui.set_clip_rect(rect);
        (self.show_pane)(&mut ui, pane);
    }
}

impl Behavior<Pane> for DockBehavior<'_> {
    fn pane_ui(&mut self, ui: &mut Ui, _: TileId, pane: &mut Pane) -> UiResponse {
        if self.may_wait && pane.shows_heat() {
            self.waiting.push((*pane, ui.max_rect()));
        } else {
            self.show_in(ui, *pane, ui.max_rect());
        }
        UiResponse::None
    }

    fn tab_title_for_pane(&mut self, pane: &Pane) -> WidgetText {
        let title = match (pane, self.problems) {
            (Pane::Problems, count @ 1..) => format!("Problems ({count})"),
            _ => pane.title().to_owned(),
        };
        RichText::new(title).font(font::semibold(12.0)).into()
    }

    fn simplification_options(&self) -> SimplificationOptions {
        SimplificationOptions { prune_single_child_tabs: false, ..Default::default() }
    }

    fn on_edit(&mut self, _: egui_tiles::EditAction) {
        self.has_changed = true;
    }

    fn min_size(&self) -> f32 {
        110.0
    }

    fn gap_width(&self, _: &Style) -> f32 {
        1.0
    }

    fn tab_bar_height(&self, _: &Style) -> f32 {
        space::CONTROL
    }

    fn tab_title_spacing(&self, _: &Visuals) -> f32 {
        space::M - 2.0
    }

    fn tab_bar_color(&self, _: &Visuals) -> Color32 {
        self.theme.panel
    }

    fn tab_bg_color(&self, _: &Visuals, _: &Tiles<Pane>, _: TileId, _: &TabState) -> Color32 {
        self.theme.panel
    }

    fn tab_text_color(&self, _: &Visuals, _: &Tiles<Pane>, _: TileId, state: &TabState) -> Color32 {
        if state.active { self.theme.text } else { self.theme.muted }
    }

    fn tab_outline_stroke(&self, _: &Visuals, _: &Tiles<Pane>, _: TileId, _: &TabState) -> Stroke {
        Stroke::NONE
    }

    fn tab_bar_hline_stroke(&self, _: &Visuals) -> Stroke {
        Stroke::NONE
    }

    fn resize_stroke(&self, _: &Style, state: ResizeState) -> Stroke {
        Stroke::new(1.0, if state == ResizeState::Idle { self.theme.border } else { self.theme.accent })
    }
}
