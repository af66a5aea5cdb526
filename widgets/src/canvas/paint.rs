//! Paints the canvas. Text is laid out at its size on screen and never scaled, which keeps it sharp.

use egui::{Align2, Color32, CursorIcon, Key, Rect, Stroke, StrokeKind, Vec2, vec2};

use super::gesture::CanvasGesture;
use super::hit::CanvasHit;
use super::measure::{self, font_size};
use super::paint_context::PaintContext;
use super::pending_edge::{PendingEdge, SearchPurpose};
use super::prompt::CanvasPrompt;
use super::{CanvasFrame, CanvasGraph, CanvasItem, GRID};
use crate::paint::batch::ShapeBatch;
use crate::theme::{font, space};
use crate::{Theme, text};

impl<D: CanvasGraph> CanvasFrame<'_, D> {
    pub(super) fn paint(&self) {
        let is_idle = matches!(self.state.gesture, CanvasGesture::None) && self.state.prompt.is_none();
        let pointer = self.response.hover_pos().filter(|_| is_idle);
        let hit = pointer.and_then(|pos| self.hit(pos));
        let hovered = match self.state.gesture {
            CanvasGesture::Wire(wire) => D::drop_target(self, &wire).map(|socket| CanvasItem::Node(socket.node)),
            _ => hit.map(CanvasHit::item),
        };
        let paint_cx = PaintContext {
            painter: self.ui.painter_at(self.camera.screen),
            theme: Theme::of(self.ui.ctx()),
            detail: self.state.geometry.detail(&self.camera),
            zoom: self.camera.zoom(),
            hovered,
            pointed: hit.zip(pointer),
        };
        self.paint_background(&paint_cx);
        D::paint_backdrop(self, &paint_cx);
        self.paint_notes(&paint_cx);
        D::paint(self, &paint_cx);
        if let CanvasGesture::BoxSelect { from, to, .. } = self.state.gesture {
            let (rect, accent) = (self.camera.project_rect(Rect::from_two_pos(from, to)), paint_cx.theme.accent);
            paint_cx.painter.rect(rect, 2.0, accent.gamma_multiply(0.1), Stroke::new(1.0, accent), StrokeKind::Inside);
        }
        self.paint_minimap(&paint_cx.painter, paint_cx.theme);
        if let Some((pos, reason)) = &self.state.refusal {
            self.paint_refusal(&paint_cx, *pos, reason);
        }
        self.set_cursor(hit);
        // A tooltip would cover the reason for a refusal.
        if let Some(tooltip) =
            hit.filter(|_| self.state.refusal.is_none()).and_then(|hit| D::tooltip(self, hit, &paint_cx))
        {
            self.response.clone().on_hover_text_at_pointer(tooltip);
        }
    }

    fn paint_background(&self, PaintContext { painter, theme, zoom, .. }: &PaintContext) {
        let screen = self.camera.screen;
        painter.rect_filled(screen, 0.0, theme.canvas);
        let step = GRID * (22.0 / (GRID * zoom)).log2().round().max(0.0).exp2();
        let first = self.camera.project((self.camera.visible().min / step).ceil() * step);
        let (counts, pixel) = (screen.size() / (step * zoom), 1.0 / painter.pixels_per_point());
        let size = Vec2::splat((1.4 / pixel).round() * pixel);
        let mut dots = ShapeBatch::new(painter);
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

    fn paint_notes(&self, paint_cx: &PaintContext) {
        let PaintContext { painter, theme, zoom, .. } = paint_cx;
        for (note, &rect) in self.graph.notes().iter().zip(&self.state.geometry.notes) {
            let rect = self.camera.project_rect(rect);
            if !rect.intersects(self.camera.screen) {
                continue;
            }
            let outline =
                self.outline(paint_cx, CanvasItem::Note(note.id), theme.note.lerp_to_gamma(theme.warning, 0.25));
            painter.rect(rect, 4.0 * zoom, theme.note, outline, StrokeKind::Inside);
            if paint_cx.detail.has_names {
                let (inner, size) = (rect.shrink(measure::NOTE_PADDING * zoom), font_size(measure::LABEL_FONT, *zoom));
                let rows = (inner.height() / (size * 1.15)) as usize;
                let galley =
                    text::wrapped(painter, &note.text, font::regular(size), inner.width().round(), rows.max(1));
                text::place(painter, inner.min, Align2::LEFT_TOP, galley, theme.text);
            }
        }
    }

    pub(super) fn outline(&self, paint_cx: &PaintContext, item: CanvasItem, at_rest: Color32) -> Stroke {
        if self.state.selection.contains(&item) {
            Stroke::new(2.0, paint_cx.theme.accent)
        } else if paint_cx.hovered == Some(item) {
            Stroke::new(1.5, at_rest.lerp_to_gamma(paint_cx.theme.accent, 0.6))
        } else {
            Stroke::new(1.0, at_rest)
        }
    }

    /// The edge being dragged. It stays visible while the search for its target is open.
    pub(super) fn pending_edge(&self) -> Option<PendingEdge> {
        match (&self.state.gesture, &self.state.prompt) {
            (CanvasGesture::Wire(wire), _) => Some(*wire),
            (
                _,
                Some(CanvasPrompt::Search {
                    purpose: SearchPurpose::Extend(wire) | SearchPurpose::Connect(wire),
                    pos,
                    ..
                }),
            ) => wire.rewires.is_none().then_some(PendingEdge { pos: *pos, ..*wire }),
            _ => None,
        }
    }

    fn set_cursor(&self, hit: Option<CanvasHit>) {
        let cursor = match (&self.state.gesture, hit) {
            (CanvasGesture::Pan { .. } | CanvasGesture::Move { .. } | CanvasGesture::Route { .. }, _) => {
                CursorIcon::Grabbing
            }
            (CanvasGesture::Wire(_), _) | (_, Some(CanvasHit::Socket(..))) => CursorIcon::Crosshair,
            (CanvasGesture::Scrub { .. }, _) | (_, Some(CanvasHit::Number(_))) => CursorIcon::ResizeHorizontal,
            (_, Some(CanvasHit::Fold(_))) => CursorIcon::PointingHand,
            (_, Some(CanvasHit::EdgeEnd(..))) => CursorIcon::Grab,
            _ if self.response.hovered() && self.ui.input(|input| input.key_down(Key::Space)) => CursorIcon::Grab,
            _ => return,
        };
        self.ui.ctx().set_cursor_icon(cursor);
    }
}
