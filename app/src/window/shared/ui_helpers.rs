//! Small layout helpers shared by panels, editors and dialogs.

use egui::{Align, Label, Layout, RichText, Ui, vec2};
use mien_widgets::Theme;
use mien_widgets::charts::{self, Series};
use mien_widgets::theme::{font, space};

pub fn title(ui: &mut Ui, words: &str) {
    ui.add(Label::new(RichText::new(words).font(font::semibold(17.0)).color(Theme::of(ui.ctx()).text)).truncate());
}

/// A row that is filled from the right.
pub fn from_right<R>(ui: &mut Ui, add: impl FnOnce(&mut Ui) -> R) -> R {
    ui.allocate_ui_with_layout(vec2(ui.available_width(), space::CONTROL), Layout::right_to_left(Align::Center), add)
        .inner
}

/// The rest of a row, from the left.
pub fn from_left<R>(ui: &mut Ui, add: impl FnOnce(&mut Ui) -> R) -> R {
    ui.with_layout(Layout::left_to_right(Align::Center), add).inner
}

/// A plot between whole numbers that hold every value, and 0 and 1.
pub fn plot_all(ui: &mut Ui, label: &str, series: &[Series<'_>], height: f32) {
    let values = series.iter().flat_map(|line| line.points).map(|point| point[1].clamp(-1e9, 1e9));
    let range = values.fold([0.0, 1.0], |[low, high], value| [value.floor().min(low), value.ceil().max(high)]);
    charts::show_within(ui, label, series, height, range);
}
