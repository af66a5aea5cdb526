//! Paints cards at three levels of detail: in full, as a name and a value, or as a coloured rectangle.

use egui::{Align2, Color32, CornerRadius, FontId, Pos2, Rect, Stroke, StrokeKind, pos2, vec2};

use super::labels::{box_text, format_value};
use super::measure::{HEADER_HEIGHT, PADDING, ROW_HEIGHT, TITLE_Y, row_y};
use super::{Circuit, InputSource, NodeCard, PortPlacement};
use crate::canvas::geometry::MIN_HANDLE_ZOOM;
use crate::canvas::hit::CanvasHit;
use crate::canvas::measure::{FINE_FONT, font_size};
use crate::canvas::paint_context::PaintContext;
use crate::canvas::{CanvasFrame, CanvasItem, EdgeEnd, PortRef};
use crate::paint::batch::ShapeBatch;
use crate::text;
use crate::theme::font;

const RADIUS: f32 = 8.0;
const PORT_SIDES: usize = 10;
const TITLE_FONT: f32 = 13.0;
const ROW_FONT: f32 = 11.5;

/// One card being painted. `rect` is in canvas units.
struct CardPainter<'a, 'c> {
    frame: &'a CanvasFrame<'a, Circuit<'c>>,
    paint_cx: &'a PaintContext,
    card: &'a NodeCard,
    rect: Rect,
    value: Option<f64>,
}

impl CanvasFrame<'_, Circuit<'_>> {
    pub(super) fn paint_cards(&self, paint_cx: &PaintContext) {
        let (visible, theme) = (self.camera.visible().expand(10.0), paint_cx.theme);
        let mut far = ShapeBatch::new(&paint_cx.painter);
        let in_view =
            self.graph.cards.iter().zip(&self.state.geometry.nodes).filter(|(_, rect)| rect.intersects(visible));
        for (card, &rect) in in_view {
            let value = self.graph.value_of(card.signal);
            if paint_cx.detail.has_names {
                CardPainter { frame: self, paint_cx, card, rect, value }.paint();
                continue;
            }
            let color = match &card.problem {
                _ if self.state.selection.contains(&CanvasItem::Node(card.id)) => theme.accent,
                Some((severity, _)) => severity.color(theme),
                None => theme.signal(value.unwrap_or_default() as f32),
            };
            far.rect_at_least(self.camera.project_rect(rect), 2.0, color);
        }
        far.paint(&paint_cx.painter);
    }
}

impl CardPainter<'_, '_> {
    fn paint(&self) {
        let Self { frame, paint_cx: paint_cx @ PaintContext { painter, theme, zoom, .. }, card, rect, .. } = *self;
        let (on_screen, radius) = (frame.camera.project_rect(rect), (RADIUS * zoom).round() as u8);
        let tint = theme.raised.lerp_to_gamma(theme.category(card.color), if theme.is_dark { 0.2 } else { 0.16 });
        let has_body = paint_cx.detail.has_labels && rect.height() > HEADER_HEIGHT + 1.0;
        painter.rect_filled(on_screen, radius, if has_body { theme.raised } else { tint });
        if has_body {
            let header = on_screen.with_max_y(on_screen.top() + HEADER_HEIGHT * zoom);
            painter.rect_filled(header, CornerRadius { nw: radius, ne: radius, sw: 0, se: 0 }, tint);
        }
        let at_rest = card.problem.as_ref().map_or(theme.border_strong, |(severity, _)| severity.color(theme));
        painter.rect_stroke(
            on_screen,
            radius,
            frame.outline(paint_cx, CanvasItem::Node(card.id), at_rest),
            StrokeKind::Inside,
        );
        let mut batch = ShapeBatch::new(painter);
        if paint_cx.detail.has_labels {
            self.header(&mut batch);
            self.rows();
        } else {
            self.summary(on_screen, &mut batch);
        }
        if *zoom >= MIN_HANDLE_ZOOM {
            self.ports(&mut batch);
        }
        batch.paint(painter);
    }

    /// The screen rectangle for a line of text centred `y` below the card's top.
    fn line_at(&self, y: f32) -> Rect {
        let size = vec2(self.rect.width() - 2.0 * PADDING, ROW_HEIGHT);
        self.frame.camera.project_rect(Rect::from_center_size(self.rect.center_top() + vec2(0.0, y), size))
    }

    /// Paints text at one end of `room`, and returns the remaining space.
    fn write(&self, room: Rect, align: Align2, words: &str, font: FontId, color: Color32) -> Rect {
        let (used, gap) =
            (text::paint(&self.paint_cx.painter, room, align, words, font, color), 5.0 * self.paint_cx.zoom);
        if align == Align2::RIGHT_CENTER {
            room.with_max_x(used.left() - gap)
        } else {
            room.with_min_x(used.right() + gap)
        }
    }

    fn write_value(&self, room: Rect, value: Option<f64>, size: f32) -> Rect {
        let theme = self.paint_cx.theme;
        let color = match value {
            Some(value) if value.abs() >= 0.005 => theme.signal(value.signum() as f32),
            _ => theme.muted,
        };
        self.write(room, Align2::RIGHT_CENTER, &format_value(value), font::semibold(size), color)
    }

    fn header(&self, batch: &mut ShapeBatch) {
        let PaintContext { painter, theme, zoom, .. } = self.paint_cx;
        let (size, first, mut second) = (font_size(TITLE_FONT, *zoom), self.line_at(TITLE_Y), self.line_at(32.0));
        self.write_value(first, self.value, size);
        // The width is fixed, so that the name does not shift as the digits change.
        let room = first.with_max_x(first.right() - 38.0 * zoom);
        self.write(room, Align2::LEFT_CENTER, &self.card.name, font::semibold(size), theme.text);
        if let Some((severity, _)) = self.card.problem {
            let center = second.left_center() + vec2(6.0 * zoom, 0.0);
            severity.icon().paint(painter, center, font_size(13.0, *zoom), severity.color(theme));
            second.min.x += 16.0 * zoom;
        }
        let (words, plot) = second.split_left_right_at_x(second.right() - 84.0 * zoom);
        self.write(words, Align2::LEFT_CENTER, self.card.kind, font::regular(font_size(FINE_FONT, *zoom)), theme.muted);
        self.sparkline(plot.shrink2(vec2(0.0, 3.0 * zoom)), batch);
    }

    /// The zoomed-out card: its name at a readable size and, if they fit, its value and sparkline.
    fn summary(&self, on_screen: Rect, batch: &mut ShapeBatch) {
        let PaintContext { painter, theme, zoom, .. } = self.paint_cx;
        let size = (zoom * 26.0).round().clamp(8.0, 11.0);
        let (inner, line) = (on_screen.shrink2(vec2(2.0 + 6.0 * zoom, 0.0)), size * 1.2);
        let rows = ((inner.height() + 3.0) / line) as usize;
        let name = self.card.name.replace('_', " ");
        let name_rows = rows.min(name.split(' ').count()).clamp(1, 3);
        let galley = text::wrapped(painter, &name, font::regular(size), inner.width().floor(), name_rows);
        let has_value = galley.rows.len() < rows;
        let top = inner.center().y - (galley.size().y + if has_value { size } else { 0.0 }) / 2.0;
        let used = text::place(painter, pos2(inner.left(), top), Align2::LEFT_TOP, galley, theme.text);
        if has_value {
            let below = Rect::from_x_y_ranges(inner.x_range(), used.bottom() - 1.0..=used.bottom() + size);
            self.write_value(below, self.value, size);
            self.sparkline(below.with_max_x(below.right() - 3.2 * size).shrink2(vec2(0.0, 1.5)), batch);
        } else if let Some(value) = self.value.map(|value| value.clamp(-1.0, 1.0) as f32) {
            let bar = Rect::from_min_size(inner.left_bottom() - vec2(0.0, 2.0), vec2(inner.width() * value.abs(), 1.5));
            batch.rect(bar, theme.signal(value.signum()));
        }
    }

    /// The scale always holds 0 and 1, so that a small change looks small.
    fn sparkline(&self, rect: Rect, batch: &mut ShapeBatch) {
        let (readings, theme) = (self.frame.graph.readings, self.paint_cx.theme);
        let past =
            self.card.signal.filter(|_| rect.width() >= 12.0).map(|signal| readings.past(signal)).unwrap_or_default();
        let Some(now) = self.value.filter(|_| !past.is_empty()) else { return };
        let values = || past.iter().copied().chain([now as f32]).map(|value| value.clamp(-1.0e30, 1.0e30));
        let (low, high) = values().fold((0.0_f32, 0.0_f32), |(low, high), value| (low.min(value), high.max(value)));
        let high = high.max(low + 1.0);
        let y = |value: f32| rect.bottom() - rect.height() * (value - low) / (high - low);
        let step = rect.width() / readings.capacity().max(past.len()) as f32;
        let point = |(index, value): (usize, f32)| pos2(rect.right() - (past.len() - index) as f32 * step, y(value));
        let stride = (1.5 / step).ceil() as usize;
        let points: Vec<Pos2> = values().enumerate().skip(past.len() % stride).step_by(stride).map(point).collect();
        batch.line(&[pos2(rect.left(), y(0.0)), pos2(rect.right(), y(0.0))], 1.0, theme.muted.gamma_multiply(0.3));
        batch.line(&points, 1.2, theme.text.gamma_multiply(0.8));
    }

    fn rows(&self) {
        let Self { frame, paint_cx: PaintContext { painter, theme, zoom, pointed, .. }, card, rect, .. } = *self;
        let size = font_size(ROW_FONT, *zoom);
        let font = || font::regular(size);
        if !card.caption.is_empty() {
            self.write(self.line_at(row_y(0)), Align2::LEFT_CENTER, &card.caption, font(), theme.text);
        }
        let is_shown = |port, end| {
            frame.camera.visible().expand(ROW_HEIGHT).y_range().contains(rect.top() + card.port_y(port, end))
        };
        let inputs = card.inputs.iter().enumerate();
        for (port, input) in
            inputs.filter(|&(port, input)| input.place != PortPlacement::Header && is_shown(port, EdgeEnd::To))
        {
            let field = frame.camera.project_rect(card.number_rect(rect, port));
            let end = if input.number().is_some() { field.left() } else { field.right() };
            let room = self.line_at(card.port_y(port, EdgeEnd::To)).with_max_x(end - 2.0 * zoom);
            let align = if input.place == PortPlacement::Beside { Align2::RIGHT_CENTER } else { Align2::LEFT_CENTER };
            let rest = self.write(room, align, &input.label, font(), theme.muted);
            if let InputSource::Wired(source) = &input.source {
                self.write(rest, Align2::LEFT_CENTER, source, font(), theme.text);
            } else if input.number().is_some() {
                let socket = PortRef { node: card.id, port };
                let is_pointed = matches!(pointed, Some((CanvasHit::Number(number), _)) if number.input == socket);
                let (border, color) = match input.source {
                    InputSource::Broken => (theme.error, theme.error),
                    InputSource::Unset(..) => (theme.border, theme.muted),
                    _ => (theme.border, theme.text),
                };
                let border = Stroke::new(1.0, if is_pointed { theme.accent } else { border });
                painter.rect(field, 4.0 * zoom, theme.canvas, border, StrokeKind::Inside);
                self.write(field, Align2::CENTER_CENTER, &box_text(input), font(), color);
            }
        }
        for (port, output) in card.outputs.iter().enumerate().skip(1).filter(|&(port, _)| is_shown(port, EdgeEnd::From))
        {
            let room = self.line_at(card.port_y(port, EdgeEnd::From));
            self.write_value(room, frame.graph.value_of(output.signal), size);
            self.write(
                room.with_max_x(room.right() - 38.0 * zoom),
                Align2::RIGHT_CENTER,
                &output.part,
                font(),
                theme.text,
            );
        }
    }

    /// An output has the colour of its value. An input is filled once it is wired.
    fn ports(&self, batch: &mut ShapeBatch) {
        let Self { frame, paint_cx: PaintContext { theme, zoom, pointed, .. }, card, rect, .. } = *self;
        let seeks_input = frame.pending_edge().is_some_and(|wire| wire.loose_end == EdgeEnd::To);
        for end in [EdgeEnd::To, EdgeEnd::From] {
            for port in card.ports(end) {
                let input = card.inputs.get(port).filter(|_| end == EdgeEnd::To);
                let is_pointed =
                    pointed.is_some_and(|(hit, _)| hit == CanvasHit::Socket(PortRef { node: card.id, port }, end));
                if input.is_some_and(|input| input.place == PortPlacement::Beside) && !seeks_input && !is_pointed {
                    continue;
                }
                let color = match input {
                    _ if is_pointed => theme.accent,
                    Some(_) => theme.muted,
                    None => theme.signal(frame.graph.value_of(card.outputs[port].signal).unwrap_or_default() as f32),
                };
                let (center, radius) = (frame.camera.project(card.port_pos(rect, port, end)), 4.5 * zoom);
                batch.disc(center, if is_pointed { radius.max(3.5) + 1.0 } else { radius }, PORT_SIDES, color);
                if input.is_some_and(|input| !matches!(input.source, InputSource::Wired(_))) {
                    batch.disc(center, radius * 0.6, PORT_SIDES, theme.canvas);
                }
            }
        }
    }
}
