//! What has changed since the last save or the last commit, and buttons that take it back.

use egui::{Align2, Event, Painter, Rect, ScrollArea, Sense, Ui, WidgetInfo, WidgetType, vec2};
use mien_base::progress::Progress;
use mien_editor::diff::{self, Difference, FileDiff};
use mien_editor::git::{self, LastCommit};
use mien_program::files::project::ProjectFiles;
use mien_widgets::controls::{Button, empty_state, segmented, short_hint};
use mien_widgets::theme::{font, space};
use mien_widgets::{Icon, Theme, text};

use crate::window::context::{Cx, Request};
use crate::window::shared::display;
use crate::window::shared::task::LatestTask;
use crate::window::shared::ui_helpers::{from_left, from_right};

const INDENT: f32 = space::XL + space::XS;
/// A value is cut to so many characters before it is laid out.
const MAX_VALUE_CHARS: usize = 400;

#[derive(Default)]
pub struct ChangesPanel {
    is_since_commit: bool,
    /// Read again whenever `readings` goes up.
    commit: LatestTask<u64, Result<LastCommit, String>>,
    readings: u64,
    /// The last pass in which the commit was shown.
    shown_pass: u64,
    listing: Option<Listing>,
}

/// The differences between `old` and one revision of the project.
struct Listing {
    old: ProjectFiles,
    revision: u64,
    files: Vec<FileDiff>,
    /// A file's index, and that of one of its differences or, for its heading, none.
    rows: Vec<(usize, Option<usize>)>,
}

impl ChangesPanel {
    pub fn show(&mut self, ui: &mut Ui, cx: Cx<'_>) {
        if cx.editor.is_detached() {
            empty_state(ui, Icon::Info, "These files are not the ones on disk, so there is nothing to compare.", None);
            return;
        }
        let old = match self.is_since_commit {
            true => self.read_commit(ui, cx).map(|commit| commit.files.clone()),
            false => Ok(cx.editor.saved().clone()),
        };
        let revision = cx.editor.revision();
        let is_current = |listing: &Listing| {
            listing.revision == revision && old.as_ref().is_ok_and(|old| old.has_texts_of(&listing.old))
        };
        self.listing = self.listing.take().filter(is_current).or_else(|| Some(Listing::new(old.clone().ok()?, cx)));
        let since = if self.is_since_commit { "commit" } else { "save" };
        self.toolbar(ui, cx);
        match (&self.listing, old) {
            (Some(listing), _) if !listing.rows.is_empty() => listing.show(ui, cx),
            (_, Err(why)) => _ = empty_state(ui, Icon::Info, &why, None),
            _ => _ = empty_state(ui, Icon::Check, &format!("Nothing has changed since the last {since}."), None),
        }
    }

    /// A commit is made in another program, so it is read again on a return to the window or to this panel.
    fn read_commit(&mut self, ui: &Ui, cx: Cx<'_>) -> Result<&LastCommit, String> {
        let pass = ui.ctx().cumulative_pass_nr();
        let was_hidden = std::mem::replace(&mut self.shown_pass, pass) + 1 < pass;
        self.readings += u64::from(was_hidden || ui.input(|input| input.events.contains(&Event::WindowFocused(true))));
        self.commit.follow(ui.ctx(), self.readings, || {
            let (location, saved) = (cx.editor.location().clone(), cx.editor.saved().clone());
            move |_: Progress<'_>| Some(git::last_commit(&location, &saved))
        });
        self.commit.answer().ok_or("Reading the last commit…")?.as_ref().map_err(String::clone)
    }

    fn toolbar(&mut self, ui: &mut Ui, cx: Cx<'_>) {
        let files = self.listing.as_ref().map_or(&[][..], |listing| &listing.files);
        from_right(ui, |ui| {
            let revert = Button::secondary("Revert all").disabled(files.is_empty().then_some("Nothing is listed."));
            if ui.add(revert).clicked() {
                cx.ask(Request::Apply(diff::revert_files("Revert all".to_owned(), files)));
            }
            if self.is_since_commit && ui.add(Button::icon(Icon::Restart, "Read the last commit again")).clicked() {
                self.readings += 1;
                ui.ctx().request_repaint();
            }
            from_left(ui, |ui| {
                let choices = ["Since the last save", "Since the last commit"];
                if let Some(choice) = segmented(ui, &choices, usize::from(self.is_since_commit)) {
                    self.is_since_commit = choice == 1;
                    ui.ctx().request_repaint();
                }
                if let Some(Ok(commit)) = self.commit.answer().filter(|_| self.is_since_commit) {
                    short_hint(ui, &commit.title);
                }
            });
        });
    }
}

impl Listing {
    fn new(old: ProjectFiles, cx: Cx<'_>) -> Self {
        let (files, mut rows) = (diff::compare(&old, cx.editor.project()), Vec::new());
        for (index, file) in files.iter().enumerate() {
            rows.push((index, None));
            rows.extend((0..file.differences.len()).map(|difference| (index, Some(difference))));
        }
        Self { old, revision: cx.editor.revision(), files, rows }
    }

    fn show(&self, ui: &mut Ui, cx: Cx<'_>) {
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().auto_shrink(false).show_rows(ui, space::CONTROL, self.rows.len(), |ui, visible| {
            for &(file, difference) in &self.rows[visible] {
                let file = &self.files[file];
                match difference {
                    Some(index) => difference_row(ui, cx, file, &file.differences[index]),
                    None => file_row(ui, cx, file),
                }
            }
        });
    }
}

fn file_row(ui: &mut Ui, cx: Cx<'_>, file: &FileDiff) {
    let Some(document) = file.new.as_ref().or(file.old.as_ref()) else { return };
    let (theme, title) = (Theme::of(ui.ctx()), display::title(document));
    let counted = || display::counted(file.differences.len(), "change", "changes");
    let summary = file.summary().map_or_else(counted, str::to_owned);
    let revert = format!("Revert {}", file.path.display());
    let action = row(ui, &format!("Changes to {title}: {summary}"), &revert, |painter, rect| {
        display::icon(document.kind()).paint(
            painter,
            rect.left_center() + vec2(space::M, 0.0),
            space::ICON,
            theme.accent,
        );
        let rect = rect.with_min_x(rect.left() + INDENT);
        let end = text::paint(painter, rect, Align2::LEFT_CENTER, title, font::strong(), theme.text).right();
        text::paint(
            painter,
            rect.with_min_x(end + space::S),
            Align2::LEFT_CENTER,
            &summary,
            font::small(),
            theme.muted,
        );
    });
    match action {
        Some(RowAction::Open) if file.new.is_some() => cx.open(&file.path),
        Some(RowAction::Revert) => cx.ask(Request::Apply(diff::revert_files(revert, std::slice::from_ref(file)))),
        _ => {}
    }
}

fn difference_row(ui: &mut Ui, cx: Cx<'_>, file: &FileDiff, difference: &Difference) {
    let (theme, place) = (Theme::of(ui.ctx()), &difference.place);
    let [old, new] = [(&difference.old, theme.error), (&difference.new, theme.ok)].map(|(value, color)| match value {
        Some(value) => (value.chars().take(MAX_VALUE_CHARS).collect::<String>(), color),
        None => ("none".to_owned(), theme.muted),
    });
    let label = format!("{place}: {} → {}", old.0, new.0);
    let action = row(ui, &label, &format!("Revert {place}"), |painter, rect| {
        let write = |rect: Rect, words: &str, color| {
            text::paint(painter, rect, Align2::LEFT_CENTER, words, font::body(), color).right() + space::S
        };
        let values = rect.with_min_x(rect.left() + (rect.width() * 0.4).min(380.0));
        write(rect.with_min_x(rect.left() + INDENT).with_max_x(values.left() - space::M), place, theme.text);
        let kept_for_new = text::width(painter, &new.0, font::body()).min(values.width() / 2.0) + INDENT + space::S;
        let end = write(values.with_max_x(values.right() - kept_for_new), &old.0, old.1);
        let end = write(values.with_min_x(end), "→", theme.muted);
        write(values.with_min_x(end), &new.0, new.1);
    });
    match action {
        Some(RowAction::Open) => cx.ask(Request::Reveal(file.path.clone(), difference.pointer.clone())),
        Some(RowAction::Revert) => cx.ask(Request::Apply(diff::revert(file, difference))),
        None => {}
    }
}

enum RowAction {
    Open,
    Revert,
}

fn row(ui: &mut Ui, label: &str, revert_label: &str, paint: impl FnOnce(&Painter, Rect)) -> Option<RowAction> {
    from_right(ui, |ui| {
        // Clear of the scroll bar.
        ui.add_space(space::S);
        let is_reverted = ui.add(Button::icon(Icon::Undo, revert_label)).clicked();
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), space::CONTROL), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, label));
        if response.hovered() || response.has_focus() {
            ui.painter().rect_filled(rect, space::RADIUS, Theme::of(ui.ctx()).hover);
        }
        paint(ui.painter(), rect);
        let is_opened = response.on_hover_text(label).clicked();
        is_reverted.then_some(RowAction::Revert).or(is_opened.then_some(RowAction::Open))
    })
}
