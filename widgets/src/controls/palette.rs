use egui::{Align2, Context, Id, Modal, vec2};

use super::search::{self, SearchBox, SearchOutcome, SearchRow};
use crate::{Icon, Theme};

/// A modal search over every command. Its field is labelled "Search or run".
#[derive(Clone, Debug, Default)]
pub struct CommandPalette {
    search: Option<SearchBox>,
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
        self.search = Some(SearchBox::default());
    }

    pub fn is_open(&self) -> bool {
        self.search.is_some()
    }

    /// Shows the palette if it is open, and returns the index of the item that was chosen.
    pub fn show(&mut self, ctx: &Context, items: &[PaletteItem]) -> Option<usize> {
        let search = self.search.as_mut()?;
        let (id, window) = (Id::new("command palette"), ctx.content_rect());
        let area = Modal::default_area(id).anchor(Align2::CENTER_TOP, vec2(0.0, window.height() * 0.14)).fade_in(false);
        let modal = Modal::new(id).area(area).backdrop_color(Theme::of(ctx).shadow).show(ctx, |ui| {
            ui.set_width((window.width() - 60.0).clamp(120.0, 540.0));
            search.show(ui, id.with("query"), "Search or run", |query| find(query, items))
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

fn find<'a>(query: &str, items: &'a [PaletteItem]) -> Vec<(usize, SearchRow<'a>)> {
    let mut found = search::rank(query, items.iter().map(|item| &item.label));
    // If no label contains the query, match against the label and the detail, as in "react machine".
    let lower = query.to_lowercase();
    if found.first().is_none_or(|&best| !items[best].label.to_lowercase().contains(&lower)) {
        found = search::rank(query, items.iter().map(|item| format!("{} {}", item.label, item.detail)));
    }
    if query.is_empty() {
        found.sort_by_key(|&index| items[index].disabled_reason.is_some());
    }
    let row = |item: &'a PaletteItem| SearchRow {
        detail: &item.detail,
        shortcut: &item.shortcut,
        disabled_reason: item.disabled_reason.as_deref(),
        ..SearchRow::new(&item.label, item.icon)
    };
    found.into_iter().map(|index| (index, row(&items[index]))).collect()
}
