//! Paints the canvas. Text is laid out at its size on screen and never scaled, which keeps it sharp.

use egui::{Align2, Color32, CursorIcon, Key, Painter, Pos2, Rect, Stroke, StrokeKind, Vec2, pos2, vec2};

use super::geometry::{CAPTION_HEIGHT, Detail, Hit, START_MARKER_LENGTH};
use super::gesture::Gesture;
use super::measure::{self, font_size};
use super::{GRID, Item, Node, Pass};
use crate::ink::Ink;
use crate::theme::{font, space};
use crate::{Theme, text};

/// What all the painting of one frame shares.
pub(super) struct Brush {
    pub painter: Painter,
    pub theme: &'static Theme,
    pub detail: Detail,
    pub zoom: f32,
    pub hovered: Option<Item>,
}

impl Pass<'_> {
    pub(super) fn paint(&self) {
        let is_idle = matches!(self.state.gesture, Gesture::None) && self.state.prompt.is_none();
        let pointer = self.response.hover_pos().filter(|_| is_idle);
        let hit = pointer.and_then(|pos| self.hit(pos));
        let hovered = match self.state.gesture {
            Gesture::Wire { loose, .. } => self.drop_target(loose).map(|index| Item::Node(self.graph.nodes[index].id)),
            _ => hit.map(Hit::item),
        };
        let brush = Brush {
            painter: self.ui.painter_at(self.camera.screen),
            theme: Theme::of(self.ui.ctx()),
            detail: self.state.geometry.detail(&self.camera),
            zoom: self.camera.zoom(),
            hovered,
        };
        self.paint_background(&brush);
        self.paint_notes(&brush);
        self.paint_edges(&brush);
        self.paint_labels(&brush);
        self.paint_nodes(&brush);
        self.paint_wire(&brush);
        self.paint_handles(&brush, hit.zip(pointer));
        if let Gesture::BoxSelect { from, to, .. } = self.state.gesture {
            let (rect, accent) = (self.camera.project_rect(Rect::from_two_pos(from, to)), brush.theme.accent);
            brush.painter.rect(rect, 2.0, accent.gamma_multiply(0.1), Stroke::new(1.0, accent), StrokeKind::Inside);
        }
        self.paint_legend(&brush.painter, brush.theme);
        self.paint_minimap(&brush.painter, brush.theme);
        self.set_cursor(hit);
        if let Some(tooltip) = hit.and_then(|hit| self.tooltip(hit, &brush)) {
            self.response.clone().on_hover_text_at_pointer(tooltip);
        }
    }

    fn paint_background(&self, Brush { painter, theme, zoom, .. }: &Brush) {
        let screen = self.camera.screen;
        painter.rect_filled(screen, 0.0, theme.canvas);
        let step = GRID * (22.0 / (GRID * zoom)).log2().round().max(0.0).exp2();
        let first = self.camera.project((self.camera.visible().min / step).ceil() * step);
        let (counts, pixel) = (screen.size() / (step * zoom), 1.0 / painter.pixels_per_point());
        let size = Vec2::splat((1.4 / pixel).round() * pixel);
        let mut dots = Ink::new(painter);
        for row in 0..=(counts.y as usize).min(200) {
            for column in 0..=(counts.x as usize).min(300) {
                let pos = first + vec2(column as f32, row as f32) * step * *zoom;
                dots.rect(
                    Rect::from_min_size((pos / pixel).round() * pixel, size),
                    theme.border_strong.gamma_multiply(0.6),
                );
            }
        }
        dots.paint(painter);
        if self.state.geometry.bounds.is_none() && self.state.prompt.is_none() {
            let advice = "Double-click, or press Shift+A, to add a state.";
            let galley = text::wrapped(painter, advice, font::body(), screen.width() - space::XL, 3);
            text::place(painter, screen.center(), Align2::CENTER_CENTER, galley, theme.muted);
        }
    }

    fn paint_notes(&self, brush: &Brush) {
        let Brush { painter, theme, zoom, .. } = brush;
        for (note, &rect) in self.graph.notes.iter().zip(&self.state.geometry.notes) {
            let rect = self.camera.project_rect(rect);
            if !rect.intersects(self.camera.screen) {
                continue;
            }
            let outline = self.outline(brush, Item::Note(note.id), theme.note.lerp_to_gamma(theme.warning, 0.25));
            painter.rect(rect, 4.0 * zoom, theme.note, outline, StrokeKind::Inside);
            if brush.detail.has_names {
                let (inner, size) = (rect.shrink(measure::NOTE_PADDING * zoom), font_size(measure::LABEL_FONT, *zoom));
                let rows = (inner.height() / (size * 1.15)) as usize;
                let galley =
                    text::wrapped(painter, &note.text, font::regular(size), inner.width().round(), rows.max(1));
                text::place(painter, inner.min, Align2::LEFT_TOP, galley, theme.text);
            }
        }
    }

    fn paint_nodes(&self, brush: &Brush) {
        let mut far = Ink::new(&brush.painter);
        let visible = self.camera.visible().expand(140.0);
        for (node, &rect) in self.graph.nodes.iter().zip(&self.state.geometry.nodes) {
            if !rect.intersects(visible) {
                continue;
            }
            let (rect, item) = (self.camera.project_rect(rect), Item::Node(node.id));
            if brush.detail.has_names {
                brush.node(node, rect, self.outline(brush, item, brush.theme.border_strong));
                continue;
            }
            let color = match &node.problem {
                _ if !node.badge.is_empty() || self.state.selection.contains(&item) => brush.theme.accent,
                Some((severity, _)) => severity.color(brush.theme),
                None => brush.theme.border_strong.lerp_to_gamma(brush.theme.muted, 0.4),
            };
            far.rect(Rect::from_center_size(rect.center(), rect.size().max(Vec2::splat(2.0))), color);
        }
        far.paint(&brush.painter);
    }

    pub(super) fn outline(&self, brush: &Brush, item: Item, at_rest: Color32) -> Stroke {
        if self.state.selection.contains(&item) {
            Stroke::new(2.0, brush.theme.accent)
        } else if brush.hovered == Some(item) {
            Stroke::new(1.5, at_rest.lerp_to_gamma(brush.theme.accent, 0.6))
        } else {
            Stroke::new(1.0, at_rest)
        }
    }

    fn paint_handles(&self, brush: &Brush, pointed: Option<(Hit, Pos2)>) {
        if !matches!(self.state.gesture, Gesture::None) || self.state.prompt.is_some() || brush.zoom < 0.3 {
            return;
        }
        let (geometry, theme) = (&self.state.geometry, brush.theme);
        let handle = |pos| brush.painter.circle(pos, 4.5, theme.knob, Stroke::new(2.0, theme.accent));
        let selected = self.state.sole_selection();
        if let Some(Item::Edge(id)) = selected
            && let Some(route) = geometry.route_of(id)
        {
            handle(self.camera.project(route.curve.start()));
            brush.painter.circle_stroke(self.camera.project(route.curve.end()), 5.5, Stroke::new(2.0, theme.accent));
        }
        for item in [selected, brush.hovered].into_iter().flatten().filter(|item| matches!(item, Item::Node(_))) {
            let Some(rect) = geometry.rect_of(item).map(|rect| self.camera.project_rect(rect)) else { continue };
            handle(match pointed {
                Some((hit @ Hit::Rim(_), pos)) if hit.item() == item => rect.clamp(pos),
                _ => rect.right_center(),
            });
        }
    }

    fn set_cursor(&self, hit: Option<Hit>) {
        let cursor = match (&self.state.gesture, hit) {
            (Gesture::Pan { .. } | Gesture::Move { .. }, _) => CursorIcon::Grabbing,
            (Gesture::Wire { .. }, _) | (_, Some(Hit::Rim(_))) => CursorIcon::Crosshair,
            (_, Some(Hit::EdgeEnd(..))) => CursorIcon::Grab,
            _ if self.response.hovered() && self.ui.input(|input| input.key_down(Key::Space)) => CursorIcon::Grab,
            _ => return,
        };
        self.ui.ctx().set_cursor_icon(cursor);
    }

    fn tooltip(&self, hit: Hit, brush: &Brush) -> Option<String> {
        let index = self.state.geometry.index_of(hit.item())?;
        match hit {
            Hit::Item(Item::Node(_)) => {
                let node = &self.graph.nodes[index];
                let is_unreadable = !brush.detail.has_names || node.name.chars().count() > 24;
                node.problem.as_ref().map(|(_, message)| message).or(is_unreadable.then_some(&node.name)).cloned()
            }
            Hit::Item(Item::Edge(_)) => {
                let edge = &self.graph.edges[index];
                let title = format!("{}  {}", edge.name, edge.value);
                let lines = [title.as_str(), edge.blocked.as_deref().unwrap_or_default(), &edge.tooltip];
                let lines: Vec<_> = lines.into_iter().filter(|line| !line.is_empty()).collect();
                (lines.len() > 1 || !brush.detail.has_labels).then(|| lines.join("\n"))
            }
            _ => None,
        }
    }
}

impl Brush {
    fn node(&self, node: &Node, rect: Rect, mut outline: Stroke) {
        let Self { painter, theme, zoom, .. } = self;
        let (zoom, radius) = (*zoom, 10.0 * zoom);
        if !node.badge.is_empty() {
            for (spread, opacity) in [(9.0, 0.08), (5.0, 0.18)] {
                let glow = theme.accent.gamma_multiply(opacity);
                painter.rect_filled(rect.expand(spread * zoom), radius + spread * zoom, glow);
            }
            outline.color = theme.accent;
        }
        if node.is_start {
            let dot = rect.left_center() - vec2((START_MARKER_LENGTH - 6.0) * zoom, 0.0);
            painter.line_segment([dot, rect.left_center()], Stroke::new(2.0 * zoom, theme.text));
            painter.circle_filled(dot, 5.5 * zoom, theme.text);
        }
        painter.rect(rect, radius, theme.raised, outline, StrokeKind::Inside);
        if node.is_end {
            let inner = Stroke::new(1.0, theme.border_strong);
            painter.rect_stroke(rect.shrink(4.0 * zoom), radius * 0.65, inner, StrokeKind::Inside);
        }

        let fine = font::regular(font_size(measure::FINE_FONT, zoom));
        let mut room = rect.shrink2(vec2(10.0 * zoom, 0.0));
        if !node.tags.is_empty() {
            let below = room.translate(vec2(0.0, 9.5 * zoom));
            text::paint(painter, below, Align2::CENTER_CENTER, &node.tags.join(" · "), fine, theme.muted);
            room = room.translate(vec2(0.0, -6.0 * zoom));
        }
        let name_font = font::semibold(font_size(measure::NODE_FONT, zoom));
        text::paint(painter, room, Align2::CENTER_CENTER, &node.name, name_font, theme.text);
        if !node.caption.is_empty() {
            let font = font::regular(font_size(measure::LABEL_FONT, zoom));
            let galley = text::line(painter, &node.caption, font, rect.width() + 60.0 * zoom);
            let center = rect.center_bottom() + vec2(0.0, (CAPTION_HEIGHT / 2.0 + 3.0) * zoom);
            let backing = Rect::from_center_size(center, galley.size()).expand(2.0 * zoom);
            painter.rect_filled(backing, 4.0 * zoom, theme.canvas.gamma_multiply(0.85));
            text::place(painter, center, Align2::CENTER_CENTER, galley, theme.muted);
        }
        if !node.badge.is_empty() {
            let galley = text::line(painter, &node.badge, font::semibold(font_size(11.0, zoom)), 110.0 * zoom);
            let size = vec2(galley.size().x + 16.0 * zoom, 19.0 * zoom);
            let pill = Rect::from_min_size(pos2(rect.right() - 36.0 * zoom, rect.top() - 16.0 * zoom), size);
            painter.rect_filled(pill, size.y / 2.0, theme.accent);
            text::place(painter, pill.center(), Align2::CENTER_CENTER, galley, theme.on_accent);
        }
        if let Some((severity, _)) = node.problem {
            let center = rect.left_top() + Vec2::splat(12.0 * zoom);
            painter.circle_filled(center, 7.5 * zoom, theme.raised);
            severity.icon().paint(painter, center, font_size(14.0, zoom), severity.color(theme));
        }
    }
}
