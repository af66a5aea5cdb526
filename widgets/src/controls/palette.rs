use egui::{Align2, Context, Id, Modal, vec2};

use super::search::{self, SearchBox, SearchOutcome, SearchRow};
use crate::{Icon, Theme};

/// More results than anyone scrolls through.
const MAX_RESULTS: usize = 500;

/// A modal search over every command. Its field is labelled "Search or run".
#[derive(Clone, Debug, Default)]
pub struct CommandPalette {
    search: Option<SearchBox>,
    /// The last query and the indexes of its results, since there may be too many items to rank in every frame.
    found: Option<(String, Vec<usize>)>,
}

#[derive(Clone, Debug, Default)]
pub struct PaletteItem {
    pub label: String,
    pub detail: String,
    pub shortcut: String,
    pub icon: Option<Icon>,
    /// Shown in place of the detail. The item cannot be chosen.
    pub disabled_reason: Option<String>,
}

impl CommandPalette {
    pub fn open(&mut self) {
        *self = Self { search: Some(SearchBox::default()), found: None };
    }

    pub fn is_open(&self) -> bool {
        self.search.is_some()
    }

    /// Shows the palette if it is open, and returns the index of the item that was chosen. The items must stay the
    /// same while it is open.
    pub fn show(&mut self, ctx: &Context, items: &[PaletteItem]) -> Option<usize> {
        let search = self.search.as_mut()?;
        let (id, window) = (Id::new("command palette"), ctx.content_rect());
        let area = Modal::default_area(id).anchor(Align2::CENTER_TOP, vec2(0.0, window.height() * 0.14)).fade_in(false);
        let modal = Modal::new(id).area(area).backdrop_color(Theme::of(ctx).shadow).show(ctx, |ui| {
            ui.set_width((window.width() - 60.0).clamp(120.0, 540.0));
            search.show(ui, id.with("query"), "Search or run", |query| {
                self.found.take_if(|(last, _)| last != query);
                let (_, found) = self.found.get_or_insert_with(|| (query.to_owned(), find(query, items)));
                found.iter().filter_map(|&index| Some((index, items.get(index)?.row()))).collect()
            })
        });
        let chosen = match modal.inner {
            SearchOutcome::Open if !modal.backdrop_response.clicked() => return None,
            SearchOutcome::Chosen(index) => Some(index),
            _ => None,
        };
        self.search = None;
        ctx.request_repaint();
        chosen
    }
}

fn find(query: &str, items: &[PaletteItem]) -> Vec<usize> {
    let mut found = search::rank(query, items.iter().map(|item| &item.label));
    // If no label contains the query, match against the label and the detail, as in "react machine".
    let lower = query.to_lowercase();
    if found.first().is_none_or(|&best| !items[best].label.to_lowercase().contains(&lower)) {
        let texts: Vec<_> = items.iter().map(|item| format!("{} {}", item.label, item.detail).to_lowercase()).collect();
        found = search::rank(query, &texts);
        // Whole words come before scattered letters, as in "queue evening".
        found.sort_by_cached_key(|&index| !lower.split_whitespace().all(|word| texts[index].contains(word)));
    }
    if query.is_empty() {
        found.sort_by_key(|&index| items[index].disabled_reason.is_some());
    }
    found.truncate(MAX_RESULTS);
    found
}

impl PaletteItem {
    fn row(&self) -> SearchRow<'_> {
        SearchRow {
            detail: &self.detail,
            shortcut: &self.shortcut,
            disabled_reason: self.disabled_reason.as_deref(),
            ..SearchRow::new(&self.label, self.icon)
        }
    }
}
