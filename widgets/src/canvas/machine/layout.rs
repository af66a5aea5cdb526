//! Works out a machine's shapes. Each box is made to fit what is in it, so the innermost come first.

use std::cmp::Reverse;

use egui::{Context, Pos2, Rect, vec2};

use super::measure::{BOX_PADDING, CAPTION_HEIGHT, START_MARKER_LENGTH, TITLE_HEIGHT};
use super::route::{Link, Router};
use super::{MachineDiagram, StateKind};
use crate::canvas::measure::TextMeasurer;
use crate::canvas::shapes::GraphShapes;

/// The open parent or the whole canvas that things are drawn in.
#[derive(Clone)]
struct Level {
    links: Vec<Link>,
    content: Rect,
}

pub fn shapes(
    graph: &MachineDiagram<'_>,
    ctx: &Context,
    measurer: &mut TextMeasurer,
    centres: &[Pos2],
    notes: &[Rect],
) -> GraphShapes {
    let count = graph.nodes.len();
    // The canvas itself is the last level.
    let level_of = |parent: Option<usize>| parent.unwrap_or(count);
    let mut levels = vec![Level { links: Vec::new(), content: Rect::NOTHING }; count + 1];
    for (index, edge) in graph.edges.iter().enumerate() {
        let Some((from, to)) = graph.drawn_ends(edge) else { continue };
        let link = Link { edge: index, from, to, label_size: measurer.label(ctx, edge) };
        levels[level_of(graph.common_parent(from, to))].links.push(link);
    }

    let mut router = Router::new(*graph, centres, notes);
    let mut nodes = vec![Rect::NOTHING; count];
    let mut order: Vec<_> = (0..count).filter(|&index| graph.drawn_for(index) == index).collect();
    order.sort_by_cached_key(|&index| {
        (graph.nodes[index].kind == StateKind::Open, Reverse(graph.lineage(index).count()))
    });
    let mut boxes = Vec::new();
    for index in order {
        let node = &graph.nodes[index];
        let mut outline = Rect::from_center_size(centres[index], measurer.node(ctx, node));
        nodes[index] = outline;
        if node.kind == StateKind::Open {
            let content = levels[index].content.union(router.route(&levels[index].links));
            outline = box_round(if content.is_finite() { content } else { outline }, outline.width());
            nodes[index] = outline.with_max_y(outline.top() + TITLE_HEIGHT);
            boxes.push((index, outline));
        }
        let mut footprint = outline;
        footprint.min.x -= if node.is_start || node.is_inner_start { START_MARKER_LENGTH } else { 0.0 };
        footprint.max.y += if node.caption.is_empty() { 0.0 } else { CAPTION_HEIGHT };
        router.add_node(index, outline, footprint);
        let level = &mut levels[level_of(graph.lineage(index).nth(1))];
        level.content = level.content.union(footprint);
    }
    let bounds = levels[count].content.union(router.route(&levels[count].links));
    boxes.reverse();
    GraphShapes { nodes, boxes, routes: router.into_routes(), bounds: Some(bounds).filter(Rect::is_finite) }
}

fn box_round(content: Rect, least_width: f32) -> Rect {
    let spare = ((least_width - content.width()) / 2.0).max(BOX_PADDING);
    let padded = content.expand2(vec2(spare, BOX_PADDING));
    padded.with_min_y(padded.top() - TITLE_HEIGHT)
}
