//! Tabs and tree rows.

use egui::scroll_area::ScrollBarVisibility;
use egui::{Align2, Response, ScrollArea, Sense, Ui, Widget, WidgetType, vec2};

use super::choice::cross;
use super::{MessageLevel, focus_ring};
use crate::input::accessibility;
use crate::theme::{font, space};
use crate::{Icon, Theme, text};

const TAB_HEIGHT: f32 = 34.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct TabLabel<'a> {
    pub title: &'a str,
    pub icon: Option<Icon>,
    pub is_unsaved: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TabAction {
    Select(usize),
    Close(usize),
}

/// A strip of tabs labelled "Tab TITLE", with crosses labelled "Close TITLE". It scrolls when they do not fit.
pub fn tab_strip(ui: &mut Ui, tabs: &[TabLabel<'_>], selected: Option<usize>) -> Option<TabAction> {
    let id = ui.next_auto_id().with("tabs");
    let last_selected = ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(id), selected));
    let mut action = None;
    let add_tabs = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        for (index, tab) in tabs.iter().enumerate() {
            let is_selected = selected == Some(index);
            let (response, closed) = show_tab(ui, tab, is_selected);
            if is_selected && last_selected != selected {
                response.scroll_to_me(None);
            }
            if closed {
                action = Some(TabAction::Close(index));
            } else if response.clicked() {
                action = Some(TabAction::Select(index));
            }
        }
    };
    ui.scope(|ui| {
        ui.style_mut().always_scroll_the_only_direction = true;
        let area = ScrollArea::horizontal().id_salt(id).scroll_bar_visibility(ScrollBarVisibility::AlwaysHidden);
        area.show(ui, |ui| ui.horizontal(add_tabs));
    });
    action
}

/// Returns the tab's response, and whether it was closed.
fn show_tab(ui: &mut Ui, tab: &TabLabel<'_>, is_selected: bool) -> (Response, bool) {
    let theme = Theme::of(ui.ctx());
    let room = |is_there: bool, width: f32| if is_there { width } else { 0.0 };
    let lead = space::M + room(tab.icon.is_some(), 21.0);
    let trail = space::M + room(tab.is_unsaved, 11.0) + 16.0;
    // Measured in semibold, so that selecting a tab moves nothing.
    let title_width = text::width(ui.painter(), tab.title, font::strong()).min(180.0).ceil();
    let (rect, response) = ui.allocate_exact_size(vec2(lead + title_width + trail, TAB_HEIGHT), Sense::click());
    let painter = ui.painter();
    let color = if is_selected || response.hovered() { theme.text } else { theme.muted };
    if let Some(icon) = tab.icon {
        let color = if is_selected { theme.accent } else { color };
        icon.paint(painter, rect.left_center() + vec2(space::M + 7.0, 0.0), space::ICON, color);
    }
    let title = rect.with_min_x(rect.left() + lead).with_max_x(rect.right() - trail);
    let font = if is_selected { font::strong() } else { font::body() };
    text::paint(painter, title, Align2::LEFT_CENTER, tab.title, font, color);
    if is_selected {
        painter.rect_filled(rect.shrink2(vec2(space::S, 0.0)).with_min_y(rect.bottom() - 2.0), 1.0, theme.accent);
    }
    focus_ring(painter, &response, rect.shrink(2.0), space::RADIUS);
    accessibility::selectable(&response, WidgetType::SelectableLabel, &format!("Tab {}", tab.title), is_selected);
    if tab.is_unsaved {
        painter.circle_filled(title.right_center() + vec2(space::S, 0.0), 3.0, theme.accent);
        accessibility::describe(&response, "Unsaved");
    }
    let cross = cross(ui, &response, rect.right_center() - vec2(15.0, 0.0), &format!("Close {}", tab.title));
    let closed = cross.clicked() || response.middle_clicked();
    (response, closed)
}

/// One line of a tree or a list, labelled with its name. Add it with [`Ui::add`].
#[must_use]
#[derive(Clone, Copy, Debug)]
pub struct TreeRow<'a> {
    icon: Icon,
    name: &'a str,
    detail: &'a str,
    is_selected: bool,
    is_unsaved: bool,
    problem: Option<MessageLevel>,
}

impl<'a> TreeRow<'a> {
    pub fn new(icon: Icon, name: &'a str) -> Self {
        Self { icon, name, detail: "", is_selected: false, is_unsaved: false, problem: None }
    }

    /// Muted text after the name.
    pub fn detail(self, detail: &'a str) -> Self {
        Self { detail, ..self }
    }

    pub fn selected(self, is_selected: bool) -> Self {
        Self { is_selected, ..self }
    }

    pub fn unsaved(self, is_unsaved: bool) -> Self {
        Self { is_unsaved, ..self }
    }

    pub fn problem(self, problem: Option<MessageLevel>) -> Self {
        Self { problem, ..self }
    }
}

impl Widget for TreeRow<'_> {
    fn ui(self, ui: &mut Ui) -> Response {
        let theme = Theme::of(ui.ctx());
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), space::CONTROL), Sense::click());
        let painter = ui.painter();
        if self.is_selected || response.hovered() {
            painter.rect_filled(rect, space::RADIUS, if self.is_selected { theme.selected } else { theme.hover });
        }
        let icon_color = if self.is_selected { theme.accent } else { theme.muted };
        self.icon.paint(painter, rect.left_center() + vec2(15.0, 0.0), space::ICON, icon_color);
        let mut rest = rect.with_min_x(rect.left() + 30.0).with_max_x(rect.right() - 6.0);
        let mut notes = Vec::new();
        if let Some(problem) = self.problem {
            problem.icon().paint(painter, rest.right_center() - vec2(8.0, 0.0), 14.0, problem.color(theme));
            rest.max.x -= 20.0;
            notes.push("Has problems");
        }
        if self.is_unsaved {
            painter.circle_filled(rest.right_center() - vec2(8.0, 0.0), 3.0, theme.accent);
            rest.max.x -= 16.0;
            notes.push("Unsaved");
        }
        let galley = text::line(painter, self.name, font::body(), rest.width());
        let is_elided = galley.elided;
        rest.min.x =
            text::place(painter, rest.left_center(), Align2::LEFT_CENTER, galley, theme.text).right() + space::S;
        text::paint(painter, rest, Align2::LEFT_CENTER, self.detail, font::small(), theme.muted);
        focus_ring(painter, &response, rect, space::RADIUS);
        accessibility::selectable(&response, WidgetType::SelectableLabel, self.name, self.is_selected);
        if !notes.is_empty() {
            accessibility::describe(&response, &notes.join(". "));
        }
        if is_elided { response.on_hover_text(self.name) } else { response }
    }
}
