use std::collections::BTreeMap;

use egui::epaint::CubicBezierShape;
use egui::{Align2, Color32, Painter, Rect, Shape, Stroke, StrokeKind, Ui, pos2, vec2};

use super::layout::{MapLayout, TAG_HEIGHT, TITLE_SIZE};
use super::{Link, LinkMap};
use crate::theme::{font, space};
use crate::{Theme, text};

/// The opacity of what has no link with the node that is brought out.
const DIMMED: f32 = 0.28;
/// Of a link, between two columns.
const SEGMENTS: u8 = 16;

pub(super) fn paint(ui: &Ui, map: LinkMap<'_>, layout: &MapLayout, focus: Option<usize>, hovered: Option<usize>) {
    let (theme, painter) = (Theme::of(ui.ctx()), ui.painter());
    let (own, others): (Vec<_>, Vec<_>) =
        map.links.iter().partition(|link| focus.is_some_and(|node| link.ends.contains(&node)));
    let mut tags = BTreeMap::<usize, Vec<(&str, usize)>>::new();
    for link in &own {
        let far = usize::from(Some(link.ends[0]) == focus);
        tags.entry(link.ends[far]).or_default().push((&link.tags[far], link.color));
    }
    for link in others {
        let is_live = link.ends.iter().all(|&node| map.counts[node] > 0);
        let (width, opacity) = match (focus, is_live) {
            (Some(_), _) => (1.0, 0.07),
            (None, true) => (1.4, 0.7),
            (None, false) => (1.0, 0.26),
        };
        paint_link(painter, layout, link, Stroke::new(width, theme.category(link.color).gamma_multiply(opacity)));
    }
    for &(heading, rect) in &layout.headings {
        text::paint(
            painter,
            rect,
            Align2::LEFT_BOTTOM,
            &heading.to_uppercase(),
            layout.font(font::semibold, 10.5),
            theme.muted,
        );
    }
    let in_view = layout.nodes().filter(|(_, rect)| ui.clip_rect().intersects(rect.expand(TAG_HEIGHT)));
    let (bright, dim): (Vec<_>, Vec<_>) =
        in_view.partition(|(node, _)| focus.is_none_or(|focus| focus == *node || tags.contains_key(node)));
    for (node, rect) in dim {
        painter.rect_filled(rect, space::RADIUS * layout.zoom, theme.canvas);
        let mut faint = painter.clone();
        faint.multiply_opacity(if hovered == Some(node) { 1.0 } else { DIMMED });
        paint_node(&faint, map, layout, node, false);
    }
    for link in own {
        paint_link(painter, layout, link, Stroke::new(1.8, theme.category(link.color)));
    }
    for (node, rect) in bright {
        paint_node(painter, map, layout, node, focus == Some(node));
        tags.get(&node).into_iter().for_each(|tags| paint_tags(painter, layout, rect, tags));
    }
}

fn paint_link(painter: &Painter, layout: &MapLayout, link: &Link, stroke: Stroke) {
    let [Some(tail), Some(head)] = link.ends.map(|node| layout.rect(node)) else { return };
    if !painter.clip_rect().intersects(tail.union(head).expand(layout.gap)) {
        return;
    }
    // Links of different kinds that share a way lie side by side.
    let shift = vec2(0.0, ((link.color % 8) as f32 - 3.0) * layout.zoom);
    let (from, to, [out, into]) = match head.left() - tail.left() {
        1.0.. => (tail.right_center(), head.left_center(), [1.0, -1.0]),
        ..-1.0 => (tail.left_center(), head.right_center(), [-1.0, 1.0]),
        _ => (tail.right_center(), head.right_center(), [1.0, 1.0]),
    };
    let (mut from, tip) = (from + 2.0 * shift, to + 2.0 * shift);
    let (to, mut points) = (tip + vec2(into * 5.0 * layout.zoom, 0.0), Vec::new());
    let reach = layout.gap * if out == into { 0.7 } else { 0.45 };
    let crossings = if out == into { Vec::new() } else { layout.crossings(from, tip) };
    for [entry, exit] in crossings.into_iter().map(|ends| ends.map(|end| end + shift)).chain([[to; 2]]) {
        let bend = [from, from + vec2(out * reach, 0.0), entry + vec2(into * reach, 0.0), entry];
        let bend = CubicBezierShape::from_points_stroke(bend, false, Color32::TRANSPARENT, stroke);
        points.extend((0..=SEGMENTS).map(|step| bend.sample(f32::from(step) / f32::from(SEGMENTS))));
        from = exit;
    }
    painter.add(Shape::line(points, stroke));
    let wing = vec2(0.0, 3.0 * into * layout.zoom);
    painter.add(Shape::convex_polygon(vec![tip, to + wing, to - wing], stroke.color, Stroke::NONE));
}

fn paint_node(painter: &Painter, map: LinkMap<'_>, layout: &MapLayout, node: usize, is_focus: bool) {
    let Some(rect) = layout.rect(node) else { return };
    let (theme, count, zoom) = (Theme::of(painter.ctx()), map.counts[node], layout.zoom);
    let (fill, border, icon) = match count {
        0 => (theme.raised, theme.border_strong, theme.muted),
        _ => (theme.tint(theme.ok, 0.2), theme.ok, theme.ok),
    };
    if count > 0 {
        painter.rect_filled(rect.expand(3.0 * zoom), (space::RADIUS + 3.0) * zoom, theme.ok.gamma_multiply(0.16));
    }
    let stroke = if is_focus { Stroke::new(2.0, theme.accent) } else { Stroke::new(1.0, border) };
    painter.rect(rect, space::RADIUS * zoom, fill, stroke, StrokeKind::Inside);
    map.nodes[node].icon.paint(painter, pos2(rect.left() + 12.0 * zoom, rect.center().y), (13.0 * zoom).round(), icon);
    let mut room = Rect::from_x_y_ranges(rect.left() + 23.0 * zoom..=rect.right() - 5.0 * zoom, rect.y_range());
    if count > 1 {
        let font = layout.font(font::semibold, 10.5);
        let used = text::paint(painter, room, Align2::RIGHT_CENTER, &count.to_string(), font, theme.ok);
        room.max.x = used.left() - 2.0 * zoom;
    }
    let font = layout.font(font::regular, TITLE_SIZE);
    text::paint(painter, room, Align2::LEFT_CENTER, &map.nodes[node].title, font, theme.text);
}

fn paint_tags(painter: &Painter, layout: &MapLayout, node: Rect, tags: &[(&str, usize)]) {
    let (theme, height) = (Theme::of(painter.ctx()), TAG_HEIGHT * layout.zoom - 1.0);
    let mut left = node.left() + space::XS;
    for &(tag, color) in tags {
        if node.right() - left < space::L {
            return;
        }
        let galley = text::line(painter, tag, layout.font(font::semibold, 10.0), node.right() - left);
        let place = Rect::from_min_size(pos2(left, node.top() - height), vec2(galley.size().x, height));
        painter.rect_filled(place.expand2(vec2(2.0, 0.0)), 2.0, theme.canvas);
        left =
            text::place(painter, place.left_center(), Align2::LEFT_CENTER, galley, theme.category(color)).right() + 6.0;
    }
}
