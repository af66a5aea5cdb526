use egui::{Align2, Response, Sense, Stroke, StrokeKind, Ui, Widget, WidgetType, vec2};

use crate::input::accessibility;
use crate::theme::{font, space};
use crate::{Icon, Theme, text};

/// A selectable card in a numbered list, labelled with its title.
#[must_use]
#[derive(Clone, Copy, Debug)]
pub struct NumberedCard<'a> {
    pub number: usize,
    pub title: &'a str,
    pub detail: &'a str,
    pub is_selected: bool,
    /// An icon at the right end, and its tooltip.
    pub caveat: Option<(Icon, &'a str)>,
}

impl NumberedCard<'_> {
    pub const HEIGHT: f32 = 54.0;
}

impl Widget for NumberedCard<'_> {
    fn ui(self, ui: &mut Ui) -> Response {
        let theme = Theme::of(ui.ctx());
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), Self::HEIGHT), Sense::click());
        let [fill, outline, disc, digit] = match (self.is_selected, response.hovered()) {
            (true, _) => [theme.selected, theme.accent, theme.accent, theme.on_accent],
            (false, true) => [theme.hover, theme.border_strong, theme.panel, theme.text],
            (false, false) => [theme.panel, theme.border, theme.hover, theme.muted],
        };
        let (painter, middle) = (ui.painter(), rect.left_center() + vec2(space::XL, 0.0));
        painter.rect(rect, space::RADIUS_LARGE, fill, Stroke::new(1.0, outline), StrokeKind::Inside);
        painter.circle_filled(middle, 13.0, disc);
        painter.text(middle, Align2::CENTER_CENTER, self.number, font::strong(), digit);

        let words = rect.shrink(10.0).with_min_x(middle.x + 22.0);
        let mut title_room = words;
        if let Some((icon, _)) = self.caveat {
            icon.paint(painter, words.right_top() + vec2(-7.0, 8.0), 14.0, theme.warning);
            title_room.max.x -= space::ICON;
        }
        let align = if self.detail.is_empty() { Align2::LEFT_CENTER } else { Align2::LEFT_TOP };
        text::paint(painter, title_room, align, self.title, font::strong(), theme.text);
        let detail = text::line(painter, self.detail, font::regular(12.0), words.width());
        let more = self.caveat.map(|(_, meaning)| meaning).or(detail.elided.then_some(self.detail));
        text::place(painter, words.left_bottom(), Align2::LEFT_BOTTOM, detail, theme.muted);

        super::focus_ring(painter, &response, rect, space::RADIUS_LARGE);
        accessibility::selectable(&response, WidgetType::Button, self.title, self.is_selected);
        accessibility::describe(&response, self.caveat.map_or(self.detail, |(_, meaning)| meaning));
        match more {
            Some(more) => response.on_hover_text(more),
            None => response,
        }
    }
}
