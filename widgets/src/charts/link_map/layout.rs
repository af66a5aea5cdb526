//! Where each node and heading is on screen, and the way that each link takes between them.

use egui::{FontId, Painter, Pos2, Rect, Vec2, pos2, vec2};

use super::{Entry, LinkMap};
use crate::text;
use crate::theme::{font, space};

/// These sizes are at a zoom of 1.
const NODE_HEIGHT: f32 = 24.0;
/// Above each node, for its tag and for the links that pass. So no tag can overlap another, or a name.
pub(super) const TAG_HEIGHT: f32 = 13.0;
const HEADING_HEIGHT: f32 = 24.0;
pub(super) const TITLE_SIZE: f32 = 12.0;
/// What a node needs beside its title, for its icon and a count of two digits.
const TRIMMINGS: f32 = 46.0;
const WIDTHS: [f32; 2] = [100.0, 300.0];
const GAPS: [f32; 2] = [30.0, 110.0];
const MARGIN: f32 = space::M;
/// Left to itself, a map shrinks to fit its width, but no further than this.
const LEAST_FITTED_ZOOM: f32 = 0.8;

pub(super) struct MapLayout {
    pub size: Vec2,
    pub zoom: f32,
    /// Between two columns.
    pub gap: f32,
    pub headings: Vec<(&'static str, Rect)>,
    /// By node.
    rects: Vec<Option<Rect>>,
    /// The nodes of each column, from the top.
    columns: Vec<Vec<usize>>,
}

/// The width of each column at a zoom of 1, which is what its longest title needs.
pub(super) struct ColumnWidths(Vec<f32>);

impl ColumnWidths {
    pub fn of(map: LinkMap<'_>, painter: &Painter) -> Self {
        let width = |entry: &Entry| match *entry {
            Entry::Heading(_) => 0.0,
            Entry::Node(node) => text::width(painter, &map.nodes[node].title, font::regular(TITLE_SIZE)) + TRIMMINGS,
        };
        let widest = |entries: &Vec<Entry>| entries.iter().map(width).fold(WIDTHS[0], f32::max).min(WIDTHS[1]).ceil();
        Self(map.columns.iter().map(widest).collect())
    }

    pub fn fitted_zoom(&self, room_width: f32) -> f32 {
        (room_width / self.total(GAPS[0])).clamp(LEAST_FITTED_ZOOM, 1.0)
    }

    fn total(&self, gap: f32) -> f32 {
        self.0.iter().sum::<f32>() + gap * self.0.len().saturating_sub(1) as f32 + 3.0 * MARGIN
    }
}

impl MapLayout {
    pub fn new(map: LinkMap<'_>, widths: &ColumnWidths, corner: Pos2, room_width: f32, zoom: f32) -> Self {
        let gaps = widths.0.len().saturating_sub(1).max(1) as f32;
        let gap = ((room_width - widths.total(0.0)) / gaps).clamp(GAPS[0], GAPS[1]).floor() * zoom;
        let (mut rects, mut headings, mut columns) = (vec![None; map.nodes.len()], Vec::new(), Vec::new());
        let (mut left, mut end) = (corner.x + MARGIN * zoom, corner);
        for (entries, &width) in map.columns.iter().zip(&widths.0) {
            let (mut top, mut nodes) = (corner.y, Vec::new());
            for entry in entries {
                let (above, height) = match entry {
                    Entry::Heading(_) => (0.0, HEADING_HEIGHT),
                    Entry::Node(_) => (TAG_HEIGHT, NODE_HEIGHT),
                };
                let rect = Rect::from_min_size(pos2(left, top + above * zoom), vec2(width, height) * zoom);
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
            left += width * zoom + gap;
        }
        Self { size: end - corner + Vec2::splat(MARGIN * zoom), zoom, gap, headings, rects, columns }
    }

    /// The size is rounded down, so that text still fits, and zooming does not fill the font atlas.
    pub fn font(&self, font: fn(f32) -> FontId, size: f32) -> FontId {
        font((size * self.zoom * 2.0).floor() / 2.0)
    }

    /// Where a link enters and leaves each column between its ends, in its own direction. It crosses a column level,
    /// between two nodes or under the last, and as near to the straight line as it can.
    pub fn crossings(&self, from: Pos2, to: Pos2) -> Vec<[Pos2; 2]> {
        let clearance = TAG_HEIGHT * self.zoom / 2.0;
        let crossing = |nodes: &Vec<usize>| {
            let last = self.rect(*nodes.last()?)?;
            let along =
                Some((last.center().x - from.x) / (to.x - from.x)).filter(|along| (0.0..1.0).contains(along))?;
            let level = from.lerp(to, along).y;
            let lane = |&node: &usize| self.rect(node).map_or(f32::INFINITY, |rect| rect.top() - clearance);
            let next = nodes.partition_point(|node| lane(node) < level);
            let lanes = nodes[next.saturating_sub(1)..].iter().take(2).map(lane);
            let lanes = lanes.chain([level.max(last.bottom() + clearance)]);
            let y = lanes.min_by(|a, b| (a - level).abs().total_cmp(&(b - level).abs()))?;
            Some([pos2(last.left(), y), pos2(last.right(), y)])
        };
        let mut crossings: Vec<_> = self.columns.iter().filter_map(crossing).collect();
        if to.x < from.x {
            crossings.reverse();
            crossings.iter_mut().for_each(|ends| ends.reverse());
        }
        crossings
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
