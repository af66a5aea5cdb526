//! A query over a list of results: the inside of the name picker, the command palette and the canvas search.

use std::borrow::Cow;

use egui::{Align2, Area, Frame, Id, Key, Order, Pos2, Response, ScrollArea, Sense, Ui, WidgetType, vec2};

use super::draft;
use crate::input::{accessibility, keys};
use crate::theme::{font, space};
use crate::{Icon, Theme, text};

const ROW_HEIGHT: f32 = 28.0;
const MAX_VISIBLE_ROWS: usize = 10;

#[derive(Clone, Debug, Default)]
pub struct SearchBox {
    /// Shown in the empty field in place of its label.
    hint: Option<&'static str>,
    query: String,
    highlighted: usize,
    scroll_offset: f32,
    has_had_focus: bool,
}

/// One result.
#[derive(Clone, Debug, Default)]
pub struct SearchRow<'a> {
    pub label: Cow<'a, str>,
    pub detail: &'a str,
    pub shortcut: &'a str,
    pub icon: Option<Icon>,
    pub disabled_reason: Option<&'a str>,
}

pub enum SearchOutcome<T> {
    Open,
    Chosen(T),
    Dismissed,
}

impl SearchBox {
    /// Starts with the row at `index` highlighted.
    pub(crate) fn starting_at(index: usize, hint: &'static str) -> Self {
        let scroll_offset = index.saturating_sub(MAX_VISIBLE_ROWS / 2) as f32 * ROW_HEIGHT;
        Self { hint: Some(hint), highlighted: index, scroll_offset, ..Self::default() }
    }

    /// Shows the search above everything else. A press outside dismisses it.
    pub fn popup<'a, T>(
        &mut self,
        ui: &Ui,
        id: Id,
        (pos, width): (Pos2, f32),
        label: &str,
        find: impl FnOnce(&str) -> Vec<(T, SearchRow<'a>)>,
    ) -> SearchOutcome<T> {
        let was_open = self.has_had_focus;
        let shown = Area::new(id).order(Order::Foreground).fixed_pos(pos).fade_in(false).show(ui.ctx(), |ui| {
            let frame = Frame::popup(ui.style());
            frame
                .show(ui, |ui| {
                    ui.set_width(width - frame.total_margin().sum().x);
                    self.show(ui, id.with("query"), label, find)
                })
                .inner
        });
        let press = ui.input(|input| input.pointer.interact_pos().filter(|_| input.pointer.any_pressed()));
        let pressed_outside = was_open && press.is_some_and(|pos| !shown.response.rect.contains(pos));
        if pressed_outside { SearchOutcome::Dismissed } else { shown.inner }
    }

    /// `label` names the query field. `find` gives the results for a query, best first.
    pub fn show<'a, T>(
        &mut self,
        ui: &mut Ui,
        id: Id,
        label: &str,
        find: impl FnOnce(&str) -> Vec<(T, SearchRow<'a>)>,
    ) -> SearchOutcome<T> {
        if keys::take(ui.ctx(), Key::Escape) {
            return SearchOutcome::Dismissed;
        }
        let steps = keys::take_steps(ui, Key::ArrowUp, Key::ArrowDown);
        // The Enter that opened the search must not also choose from it.
        let entered = keys::take(ui.ctx(), Key::Enter) && self.has_had_focus;
        if !ui.memory(|memory| memory.has_focus(id)) {
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        self.has_had_focus = true;
        let field = ui.add(draft::line_edit(&mut self.query, id, f32::INFINITY).hint_text(self.hint.unwrap_or(label)));
        draft::name(&field, label);
        if field.changed() {
            (self.highlighted, self.scroll_offset) = (0, 0.0);
        }

        let mut results = find(self.query.trim());
        if results.is_empty() {
            super::hint(ui, "Nothing matches.");
            return SearchOutcome::Open;
        }
        self.highlighted = (self.highlighted as isize + steps).rem_euclid(results.len() as isize) as usize;
        let clicked = self.show_rows(ui, &results, steps != 0);
        match clicked.or(entered.then_some(self.highlighted)) {
            Some(index) if results[index].1.disabled_reason.is_none() => {
                SearchOutcome::Chosen(results.swap_remove(index).0)
            }
            _ => SearchOutcome::Open,
        }
    }

    /// Returns the row that was clicked.
    fn show_rows<T>(&mut self, ui: &mut Ui, results: &[(T, SearchRow<'_>)], follows_highlight: bool) -> Option<usize> {
        let height = results.len().min(MAX_VISIBLE_ROWS) as f32 * ROW_HEIGHT;
        if follows_highlight {
            let top = self.highlighted as f32 * ROW_HEIGHT;
            self.scroll_offset = self.scroll_offset.clamp(top + ROW_HEIGHT - height, top);
        }
        let mut clicked = None;
        ui.spacing_mut().item_spacing.y = 0.0;
        let area = ScrollArea::vertical().min_scrolled_height(height).max_height(height);
        let output =
            area.vertical_scroll_offset(self.scroll_offset).show_rows(ui, ROW_HEIGHT, results.len(), |ui, rows| {
                for (index, (_, row)) in results.iter().enumerate().take(rows.end).skip(rows.start) {
                    let response = row.show(ui, index == self.highlighted);
                    if response.hovered() && ui.input(|input| input.pointer.delta() != egui::Vec2::ZERO) {
                        self.highlighted = index;
                    }
                    if response.clicked() {
                        clicked = Some(index);
                    }
                }
            });
        self.scroll_offset = output.state.offset.y;
        clicked
    }
}

impl<'a> SearchRow<'a> {
    pub fn new(label: impl Into<Cow<'a, str>>, icon: Option<Icon>) -> Self {
        Self { label: label.into(), icon, ..Self::default() }
    }

    pub fn show(&self, ui: &mut Ui, is_highlighted: bool) -> Response {
        let theme = Theme::of(ui.ctx());
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::CLICK);
        let painter = ui.painter();
        if is_highlighted {
            painter.rect_filled(rect, space::RADIUS, theme.selected);
        }
        let mut rest = rect.shrink2(vec2(space::S, 0.0));
        if let Some(icon) = self.icon {
            let color = if is_highlighted { theme.accent } else { theme.muted };
            icon.paint(painter, rest.left_center() + vec2(space::S, 0.0), space::ICON, color);
            rest.min.x += space::XL;
        }
        rest.max.x = text::paint(painter, rest, Align2::RIGHT_CENTER, self.shortcut, font::small(), theme.muted).left();
        let color = if self.disabled_reason.is_some() { theme.muted } else { theme.text };
        rest.min.x = text::paint(painter, rest, Align2::LEFT_CENTER, &self.label, font::body(), color).right();
        let detail = self.disabled_reason.unwrap_or(self.detail);
        text::paint(
            painter,
            rest.shrink2(vec2(space::S, 0.0)),
            Align2::LEFT_CENTER,
            detail,
            font::small(),
            theme.muted,
        );
        accessibility::selectable(&response, WidgetType::SelectableLabel, &self.label, is_highlighted);
        accessibility::describe(&response, detail);
        response
    }
}

/// The indexes of the names that match, best first, and otherwise in the order given.
pub fn rank(query: &str, names: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<usize> {
    let query = query.to_lowercase();
    let scored = |(index, name): (usize, _)| Some((match_rank(&query, AsRef::as_ref(&name))?, index));
    let mut matches: Vec<_> = names.into_iter().enumerate().filter_map(scored).collect();
    matches.sort_unstable();
    matches.into_iter().map(|(_, index)| index).collect()
}

/// How well a name matches, where lower is better: the whole name, its start, the start of a word, anywhere, and
/// letters in order.
fn match_rank(lowercase_query: &str, name: &str) -> Option<u8> {
    if lowercase_query.is_empty() {
        return Some(0);
    }
    let name = name.to_lowercase();
    match name.find(lowercase_query) {
        Some(0) if name.len() == lowercase_query.len() => Some(0),
        Some(0) => Some(1),
        Some(at) if !name[..at].ends_with(char::is_alphanumeric) => Some(2),
        Some(_) => Some(3),
        None => {
            let mut letters = name.chars();
            let mut wanted = lowercase_query.chars().filter(|letter| !letter.is_whitespace());
            wanted.all(|wanted| letters.any(|letter| letter == wanted)).then_some(4)
        }
    }
}
