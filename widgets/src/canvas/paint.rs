//! Paints the canvas. Text is laid out at its size on screen and never scaled, which keeps it sharp.

use egui::{Align2, Color32, CursorIcon, Key, Painter, Pos2, Rect, Stroke, StrokeKind, Vec2, vec2};

use super::geometry::{Detail, Hit};
use super::gesture::{Gesture, LooseWire};
use super::measure::{self, font_size};
use super::prompt::{Prompt, Purpose};
use super::{Diagram, GRID, Item, Pass};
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
    /// What the pointer is on and where on screen, while no gesture is under way.
    pub pointed: Option<(Hit, Pos2)>,
}

impl<D: Diagram> Pass<'_, D> {
    pub(super) fn paint(&self) {
        let is_idle = matches!(self.state.gesture, Gesture::None) && self.state.prompt.is_none();
        let pointer = self.response.hover_pos().filter(|_| is_idle);
        let hit = pointer.and_then(|pos| self.hit(pos));
        let hovered = match self.state.gesture {
            Gesture::Wire(wire) => D::drop_target(self, &wire).map(|socket| Item::Node(socket.node)),
            _ => hit.map(Hit::item),
        };
        let brush = Brush {
            painter: self.ui.painter_at(self.camera.screen),
            theme: Theme::of(self.ui.ctx()),
            detail: self.state.geometry.detail(&self.camera),
            zoom: self.camera.zoom(),
            hovered,
            pointed: hit.zip(pointer),
        };
        self.paint_background(&brush);
        self.paint_notes(&brush);
        D::paint(self, &brush);
        if let Gesture::BoxSelect { from, to, .. } = self.state.gesture {
            let (rect, accent) = (self.camera.project_rect(Rect::from_two_pos(from, to)), brush.theme.accent);
            brush.painter.rect(rect, 2.0, accent.gamma_multiply(0.1), Stroke::new(1.0, accent), StrokeKind::Inside);
        }
        self.paint_minimap(&brush.painter, brush.theme);
        if let Some((pos, reason)) = &self.state.refusal {
            self.paint_refusal(&brush, *pos, reason);
        }
        self.set_cursor(hit);
        // A tooltip would cover the reason for a refusal.
        if let Some(tooltip) =
            hit.filter(|_| self.state.refusal.is_none()).and_then(|hit| D::tooltip(self, hit, &brush))
        {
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
            let advice = format!("Double-click, or press Shift+A, to add a {}.", D::NOUN);
            let galley = text::wrapped(painter, &advice, font::body(), screen.width() - space::XL, 3);
            text::place(painter, screen.center(), Align2::CENTER_CENTER, galley, theme.muted);
        }
    }

    fn paint_notes(&self, brush: &Brush) {
        let Brush { painter, theme, zoom, .. } = brush;
        for (note, &rect) in self.graph.notes().iter().zip(&self.state.geometry.notes) {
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

    pub(super) fn outline(&self, brush: &Brush, item: Item, at_rest: Color32) -> Stroke {
        if self.state.selection.contains(&item) {
            Stroke::new(2.0, brush.theme.accent)
        } else if brush.hovered == Some(item) {
            Stroke::new(1.5, at_rest.lerp_to_gamma(brush.theme.accent, 0.6))
        } else {
            Stroke::new(1.0, at_rest)
        }
    }

    /// The line that follows the pointer, and stays while what lies at its end is being chosen.
    pub(super) fn loose_wire(&self) -> Option<LooseWire> {
        match (&self.state.gesture, &self.state.prompt) {
            (Gesture::Wire(wire), _) => Some(*wire),
            (_, Some(Prompt::Search { purpose: Purpose::Extend(wire) | Purpose::Connect(wire), pos, .. })) => {
                wire.rewires.is_none().then_some(LooseWire { pos: *pos, ..*wire })
            }
            _ => None,
        }
    }

    fn set_cursor(&self, hit: Option<Hit>) {
        let cursor = match (&self.state.gesture, hit) {
            (Gesture::Pan { .. } | Gesture::Move { .. }, _) => CursorIcon::Grabbing,
            (Gesture::Wire(_), _) | (_, Some(Hit::Socket(..))) => CursorIcon::Crosshair,
            (Gesture::Scrub { .. }, _) | (_, Some(Hit::Number(_))) => CursorIcon::ResizeHorizontal,
            (_, Some(Hit::EdgeEnd(..))) => CursorIcon::Grab,
            _ if self.response.hovered() && self.ui.input(|input| input.key_down(Key::Space)) => CursorIcon::Grab,
            _ => return,
        };
        self.ui.ctx().set_cursor_icon(cursor);
    }
}
