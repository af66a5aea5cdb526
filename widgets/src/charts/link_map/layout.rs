//! Where each node and heading is on screen. The columns share the width, down to one at which names can still be read.

use egui::{Pos2, Rect, Vec2, pos2, vec2};

use super::{Entry, LinkMap};
use crate::theme::space;

const NODE_HEIGHT: f32 = 24.0;
/// Above each node, for its tag. So no tag can overlap another, or a name.
pub(super) const TAG_HEIGHT: f32 = 13.0;
const HEADING_HEIGHT: f32 = 24.0;
const WIDTHS: [f32; 2] = [112.0, 220.0];
const GAPS: [f32; 2] = [24.0, 110.0];
/// The share of a column's width that is the gap after it.
const GAP_SHARE: f32 = 0.2;
const MARGIN: f32 = space::M;

pub(super) struct MapLayout {
    pub size: Vec2,
    pub headings: Vec<(&'static str, Rect)>,
    /// By node.
    rects: Vec<Option<Rect>>,
    /// The nodes of each column, from the top.
    columns: Vec<Vec<usize>>,
}

impl MapLayout {
    pub fn new(map: LinkMap<'_>, corner: Pos2, room_width: f32) -> Self {
        let (count, room) = (map.columns.len().max(1) as f32, room_width - 3.0 * MARGIN);
        let width = (room / (count - GAP_SHARE) * (1.0 - GAP_SHARE)).clamp(WIDTHS[0], WIDTHS[1]).floor();
        let gap = ((room - count * width) / (count - 1.0).max(1.0)).clamp(GAPS[0], GAPS[1]).floor();
        let (mut rects, mut headings, mut columns) = (vec![None; map.nodes.len()], Vec::new(), Vec::new());
        let mut end = corner;
        for (index, entries) in map.columns.iter().enumerate() {
            let (left, mut top, mut nodes) = (corner.x + MARGIN + index as f32 * (width + gap), corner.y, Vec::new());
            for entry in entries {
                let (above, height) = match entry {
                    Entry::Heading(_) => (0.0, HEADING_HEIGHT),
                    Entry::Node(_) => (TAG_HEIGHT, NODE_HEIGHT),
                };
                let rect = Rect::from_min_size(pos2(left, top + above), vec2(width, height));
                match *entry {
                    Entry::Heading(heading) => headings.push((heading, rect)),
                    Entry::Node(node) => {
                        rects[node] = Some(rect);
                        nodes.push(node);
                    }
                }
                (top, end) = (rect.bottom(), end.max(rect.max));
            }
            columns.push(nodes);
        }
        Self { size: end - corner + Vec2::splat(MARGIN), headings, rects, columns }
    }

    pub fn rect(&self, node: usize) -> Option<Rect> {
        *self.rects.get(node)?
    }

    pub fn nodes(&self) -> impl Iterator<Item = (usize, Rect)> {
        self.rects.iter().enumerate().filter_map(|(node, rect)| Some((node, (*rect)?)))
    }

    pub fn node_at(&self, pos: Pos2) -> Option<usize> {
        self.nodes().find(|(_, rect)| rect.contains(pos)).map(|(node, _)| node)
    }

    /// The node so many columns across and rows down from one or, with none, the first.
    pub fn neighbour(&self, from: Option<usize>, across: isize, down: isize) -> Option<usize> {
        let Some(from) = from else { return self.columns.first()?.first().copied() };
        let column = self.columns.iter().position(|nodes| nodes.contains(&from))?;
        let nodes = &self.columns[column.saturating_add_signed(across).min(self.columns.len() - 1)];
        let top = |node: usize| self.rect(node).map_or(0.0, |rect| rect.top());
        let distance = |row: &usize| (top(nodes[*row]) - top(from)).abs();
        let level = (0..nodes.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
        Some(nodes[level.saturating_add_signed(down).min(nodes.len() - 1)])
    }
}
