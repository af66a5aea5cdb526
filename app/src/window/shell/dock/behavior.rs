//! How the dock draws its panels and tabs.

use egui::{Color32, Id, Rect, Response, RichText, Stroke, Style, Ui, UiBuilder, Visuals, WidgetText};
use egui_tiles::{Behavior, EditAction, ResizeState, SimplificationOptions, TabState, Tabs, TileId, Tiles, UiResponse};
use mien_widgets::controls::Button;
use mien_widgets::theme::{font, space};
use mien_widgets::{Icon, Theme};

use super::DockContent;
use crate::window::context::command::WindowCommand;
use crate::window::context::pane::Pane;

pub(super) struct DockBehavior<'a> {
    theme: &'static Theme,
    problems: usize,
    show_content: &'a mut dyn FnMut(&mut Ui, DockContent),
    pub may_wait: bool,
    waiting: Vec<(Pane, Rect)>,
    /// The bottom panel's tab group, and whether it is collapsed.
    pub bottom_panel: Option<(TileId, bool)>,
    pub switches_bottom_panel: bool,
    /// Whether the user has moved or resized a panel.
    pub is_rearranged: bool,
}

impl<'a> DockBehavior<'a> {
    pub fn new(ui: &Ui, problems: usize, show_content: &'a mut dyn FnMut(&mut Ui, DockContent)) -> Self {
        Self {
            theme: Theme::of(ui.ctx()),
            problems,
            show_content,
            may_wait: false,
            waiting: Vec::new(),
            bottom_panel: None,
            switches_bottom_panel: false,
            is_rearranged: false,
        }
    }

    pub fn show_waiting(&mut self, ui: &mut Ui) {
        for (pane, rect) in std::mem::take(&mut self.waiting) {
            self.show_in(ui, pane, rect);
        }
    }

    pub fn show_in(&mut self, ui: &mut Ui, pane: Pane, rect: Rect) {
        let inner = if pane == Pane::Editor { rect } else { rect.shrink2(egui::vec2(space::M - 2.0, space::XS)) };
        let mut ui = ui.new_child(UiBuilder::new().id(Id::new(pane)).max_rect(inner));
        ui.set_clip_rect(rect);
        (self.show_content)(&mut ui, DockContent::Pane(pane));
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

    fn on_edit(&mut self, action: EditAction) {
        self.is_rearranged |= matches!(action, EditAction::TileResized | EditAction::TileDropped);
    }

    fn on_tab_button(&mut self, tiles: &mut Tiles<Pane>, tab: TileId, response: Response) -> Response {
        let is_collapsed = matches!(self.bottom_panel, Some((_, true)));
        self.switches_bottom_panel |=
            is_collapsed && response.clicked() && tiles.get_pane(&tab) == Some(&Pane::Timeline);
        response
    }

    fn top_bar_right_ui(&mut self, tiles: &Tiles<Pane>, ui: &mut Ui, group: TileId, tabs: &Tabs, _: &mut f32) {
        let Some((_, is_collapsed)) = self.bottom_panel.filter(|&(bottom, _)| bottom == group) else { return };
        let command = WindowCommand::SwitchBottomPanel;
        let (label, icon) = (command.label(), if is_collapsed { Icon::ArrowUp } else { Icon::ArrowDown });
        let tooltip = format!("{label} ({})", command.shortcut_text(ui.ctx()));
        ui.add_space(space::XS);
        self.switches_bottom_panel |= ui.add(Button::icon(icon, &label).tooltip(&tooltip)).clicked();
        if tabs.active != tiles.find_pane(&Pane::Timeline) {
            (self.show_content)(ui, DockContent::PlayControls);
        }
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
