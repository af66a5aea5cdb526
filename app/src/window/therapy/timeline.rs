//! Every entry of a record, in order.

use egui::{Align2, Rect, ScrollArea, Sense, Ui, UiBuilder, WidgetInfo, WidgetType, vec2};
use mien_base::time::clock;
use mien_therapy::{VisitEntry, VisitEvent, VisitRecord};
use mien_widgets::controls::Button;
use mien_widgets::theme::{font, space};
use mien_widgets::{Icon, Theme, text};

const TIME_WIDTH: f32 = 46.0;

/// Each has the index of an entry.
pub enum TimelineChoice {
    Show(usize),
    Remove(usize),
}

/// With `marked`, the entries can be clicked, and the one of that index stands out. Without, it keeps to the latest.
pub fn show(ui: &mut Ui, record: &VisitRecord, marked: Option<usize>) -> Option<TimelineChoice> {
    let area = ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).stick_to_bottom(marked.is_none());
    let rows = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let choices = record
            .timeline()
            .into_iter()
            .filter_map(|(index, entry)| ui.push_id(index, |ui| row(ui, index, entry, marked)).inner);
        choices.reduce(|first, _| first)
    };
    area.show(ui, rows).inner
}

fn row(ui: &mut Ui, index: usize, entry: &VisitEntry, marked: Option<usize>) -> Option<TimelineChoice> {
    let (theme, (kind, words)) = (Theme::of(ui.ctx()), entry.event.words()?);
    let (words, font, ink) = match entry.event {
        VisitEvent::Rating { .. } | VisitEvent::ClientRating { .. } => {
            (format!("{kind} {words}"), font::strong(), theme.accent)
        }
        VisitEvent::Note { .. } => (words, font::body(), theme.text),
        VisitEvent::Level { .. }
        | VisitEvent::Expectation { .. }
        | VisitEvent::ExpectedRating { .. }
        | VisitEvent::Learned { .. }
        | VisitEvent::Amended(_) => (format!("{kind}: {words}"), font::body(), theme.text),
        _ => (words, font::body(), theme.muted),
    };
    let is_removable =
        matches!(entry.event, VisitEvent::Rating { .. } | VisitEvent::ClientRating { .. } | VisitEvent::Note { .. });
    let width = ui.available_width() - space::S;
    let galley = text::wrapped(
        ui.painter(),
        &words,
        font,
        width - TIME_WIDTH - if is_removable { space::CONTROL } else { 0.0 },
        200,
    );
    let sense = if marked.is_some() { Sense::click() } else { Sense::hover() };
    let (rect, response) = ui.allocate_exact_size(vec2(width, galley.size().y + 10.0), sense);
    let time = clock(entry.at_s);
    response.widget_info(|| {
        WidgetInfo::labeled(
            if marked.is_some() { WidgetType::Button } else { WidgetType::Label },
            true,
            format!("{time} {words}"),
        )
    });
    if marked == Some(index) || marked.is_some() && (response.hovered() || response.has_focus()) {
        ui.painter().rect_filled(rect, space::RADIUS, if marked == Some(index) { theme.selected } else { theme.hover });
    }
    ui.painter().text(rect.min + vec2(space::XS, 6.0), Align2::LEFT_TOP, &time, font::small(), theme.muted);
    ui.painter().galley(rect.min + vec2(TIME_WIDTH, 5.0), galley, ink);

    let corner = Rect::from_min_size(rect.right_top() - vec2(space::CONTROL, 0.0), egui::Vec2::splat(space::CONTROL));
    let remove = |ui: &mut Ui| {
        ui.add(Button::icon(Icon::Close, &format!("Take back: {words}")).tooltip("Take this back")).clicked()
    };
    if is_removable && remove(&mut ui.new_child(UiBuilder::new().max_rect(corner))) {
        return Some(TimelineChoice::Remove(index));
    }
    response.clicked().then_some(TimelineChoice::Show(index))
}
