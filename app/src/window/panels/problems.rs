use egui::{Align2, ScrollArea, Sense, Ui, WidgetInfo, WidgetType, vec2};
use mien_json::diagnostic::Diagnostic;
use mien_widgets::controls::empty_state;
use mien_widgets::theme::{font, space};
use mien_widgets::{Icon, Theme, text};

use crate::window::context::command::WindowCommand;
use crate::window::context::pane::Pane;
use crate::window::context::{Cx, Request};
use crate::window::shared::display;

const ROW_HEIGHT: f32 = 42.0;

/// Errors first. A click goes to the place.
pub fn show(ui: &mut Ui, cx: Cx<'_>) {
    let mut diagnostics: Vec<_> = cx.editor.diagnostics().iter().collect();
    if diagnostics.is_empty() {
        empty_state(ui, Icon::Check, "No problems. Every file is checked as it changes.", None);
        return;
    }
    // A file that cannot be read at all is often the cause of the errors in others.
    let is_readable =
        |diagnostic: &Diagnostic| cx.editor.document(&diagnostic.file).is_some_and(|file| file.root().is_some());
    diagnostics.sort_by_cached_key(|diagnostic| (diagnostic.severity, is_readable(diagnostic)));
    ui.spacing_mut().item_spacing.y = 0.0;
    ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW_HEIGHT, diagnostics.len(), |ui, visible| {
        for diagnostic in &diagnostics[visible] {
            if row(ui, diagnostic) {
                cx.ask(Request::GoTo(diagnostic.file.clone(), diagnostic.span));
                cx.ask(Request::Command(WindowCommand::Show(Pane::Inspector)));
            }
        }
    });
}

fn row(ui: &mut Ui, diagnostic: &Diagnostic) -> bool {
    let (theme, severity) = (Theme::of(ui.ctx()), display::severity(diagnostic));
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, diagnostic.to_string()));
    let painter = ui.painter();
    if response.hovered() || response.has_focus() {
        painter.rect_filled(rect, space::RADIUS, theme.hover);
    }
    severity.icon().paint(painter, rect.left_top() + vec2(14.0, 13.0), space::ICON, severity.color(theme));
    let room = rect.with_min_x(rect.left() + 30.0).shrink2(vec2(0.0, space::XS)).with_max_x(rect.right() - space::S);
    let place = format!("{}:{}:{}", diagnostic.file.display(), diagnostic.line, diagnostic.column);
    let place = text::paint(
        painter,
        room.with_min_x(room.right() - room.width() * 0.4),
        Align2::RIGHT_TOP,
        &place,
        font::small(),
        theme.muted,
    );
    text::paint(
        painter,
        room.with_max_x(place.left() - space::M),
        Align2::LEFT_TOP,
        &diagnostic.cause,
        font::body(),
        theme.text,
    );
    text::paint(
        painter,
        room,
        Align2::LEFT_BOTTOM,
        &display::remedy(&diagnostic.remedy),
        font::regular(12.0),
        theme.muted,
    );
    response.on_hover_text(display::message(diagnostic)).clicked()
}
