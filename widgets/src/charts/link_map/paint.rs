use std::collections::BTreeMap;

use egui::epaint::CubicBezierShape;
use egui::{Align2, Color32, Painter, Rect, Shape, Stroke, StrokeKind, Ui, pos2, vec2};

use super::layout::{MapLayout, TAG_HEIGHT};
use super::{Link, LinkMap};
use crate::theme::{font, space};
use crate::{Theme, text};

/// The opacity of what has no link with the node that is brought out.
const DIMMED: f32 = 0.28;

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
        text::paint(painter, rect, Align2::LEFT_BOTTOM, &heading.to_uppercase(), font::semibold(10.5), theme.muted);
    }
    let in_view = layout.nodes().filter(|(_, rect)| ui.clip_rect().intersects(rect.expand(TAG_HEIGHT)));
    let (bright, dim): (Vec<_>, Vec<_>) =
        in_view.partition(|(node, _)| focus.is_none_or(|focus| focus == *node || tags.contains_key(node)));
    for (node, rect) in dim {
        painter.rect_filled(rect, space::RADIUS, theme.canvas);
        let mut faint = painter.clone();
        faint.multiply_opacity(if hovered == Some(node) { 1.0 } else { DIMMED });
        paint_node(&faint, map, node, rect, false);
    }
    for link in own {
        paint_link(painter, layout, link, Stroke::new(1.8, theme.category(link.color)));
    }
    for (node, rect) in bright {
        paint_node(painter, map, node, rect, focus == Some(node));
        tags.get(&node).into_iter().for_each(|tags| paint_tags(painter, rect, tags));
    }
}

fn paint_link(painter: &Painter, layout: &MapLayout, link: &Link, stroke: Stroke) {
    let [Some(tail), Some(head)] = link.ends.map(|node| layout.rect(node)) else { return };
    // Links of different kinds between the same two nodes lie side by side.
    let shift = vec2(0.0, (link.color % 8) as f32 * 2.0 - 6.0);
    let (from, to, [out, into]) = match head.left() - tail.left() {
        1.0.. => (tail.right_center(), head.left_center(), [1.0, -1.0]),
        ..-1.0 => (tail.left_center(), head.right_center(), [-1.0, 1.0]),
        _ => (tail.right_center(), head.right_center(), [1.0, 1.0]),
    };
    let (from, tip) = (from + shift, to + shift);
    let (to, reach) = (tip + vec2(into * 5.0, 0.0), ((tip.x - from.x).abs() * 0.45).max(16.0));
    if painter.clip_rect().intersects(Rect::from_two_pos(from, to).expand(reach)) {
        let points = [from, from + vec2(out * reach, 0.0), to + vec2(into * reach, 0.0), to];
        painter.add(CubicBezierShape::from_points_stroke(points, false, Color32::TRANSPARENT, stroke));
        let arrow = vec![tip, to + vec2(0.0, 3.0 * into), to - vec2(0.0, 3.0 * into)];
        painter.add(Shape::convex_polygon(arrow, stroke.color, Stroke::NONE));
    }
}

fn paint_node(painter: &Painter, map: LinkMap<'_>, node: usize, rect: Rect, is_focus: bool) {
    let (theme, count) = (Theme::of(painter.ctx()), map.counts[node]);
    let (fill, border, icon) = match count {
        0 => (theme.raised, theme.border_strong, theme.muted),
        _ => (theme.tint(theme.ok, 0.2), theme.ok, theme.ok),
    };
    if count > 0 {
        painter.rect_filled(rect.expand(3.0), space::RADIUS + 3.0, theme.ok.gamma_multiply(0.16));
    }
    let stroke = if is_focus { Stroke::new(2.0, theme.accent) } else { Stroke::new(1.0, border) };
    painter.rect(rect, space::RADIUS, fill, stroke, StrokeKind::Inside);
    map.nodes[node].icon.paint(painter, pos2(rect.left() + 12.0, rect.center().y), 13.0, icon);
    let mut room = Rect::from_x_y_ranges(rect.left() + 23.0..=rect.right() - 5.0, rect.y_range());
    if count > 1 {
        let used = text::paint(painter, room, Align2::RIGHT_CENTER, &count.to_string(), font::semibold(10.5), theme.ok);
        room.max.x = used.left() - space::XS;
    }
    text::paint(painter, room, Align2::LEFT_CENTER, &map.nodes[node].title, font::regular(12.0), theme.text);
}

fn paint_tags(painter: &Painter, node: Rect, tags: &[(&str, usize)]) {
    let theme = Theme::of(painter.ctx());
    let mut left = node.left() + space::XS;
    for &(tag, color) in tags {
        if node.right() - left < space::L {
            return;
        }
        let galley = text::line(painter, tag, font::semibold(10.0), node.right() - left);
        let place =
            Rect::from_min_size(pos2(left, node.top() - TAG_HEIGHT + 1.0), vec2(galley.size().x, TAG_HEIGHT - 1.0));
        painter.rect_filled(place.expand2(vec2(2.0, 0.0)), 2.0, theme.canvas);
        left =
            text::place(painter, place.left_center(), Align2::LEFT_CENTER, galley, theme.category(color)).right() + 6.0;
    }
}
