//! A binary space partition that cuts a rectangle along outlines, into convex cells that each have one cost.

use std::ops::{ControlFlow, Range};

use glam::DVec2;

use super::outline::{Line, Outline, Overlap, Polygon, bounds_of};

/// A point on a line counts as in front of it, which is outside the outline that the line came from.
const ON_LINE_M: f64 = 1e-9;

/// Ground within an outline.
#[derive(Debug)]
pub(super) struct Patch {
    pub outline: Outline,
    /// Nothing where it is blocked.
    pub cost: Option<f64>,
}

#[derive(Debug)]
pub(super) struct Partition {
    pub root: Node,
    pub splits: Vec<Split>,
    pub cells: Vec<Cell>,
    corners: Vec<DVec2>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Node {
    Split(u32),
    Cell(u32),
    Blocked,
}

#[derive(Debug)]
pub(super) struct Split {
    pub line: Line,
    /// In front of the line, and behind it.
    pub children: [Node; 2],
}

#[derive(Debug)]
pub(super) struct Cell {
    pub cost: f64,
    corners: Range<u32>,
}

/// A part of a segment, between two shares of its length.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    pub start: f64,
    pub end: f64,
    /// The normal of the line at which it starts, pointing back. Zero at the start of the segment.
    pub normal: DVec2,
}

impl Span {
    pub const WHOLE: Self = Self { start: 0.0, end: 1.0, normal: DVec2::ZERO };
}

struct Builder<'a> {
    patches: &'a [Patch],
    partition: Partition,
    cuts: Vec<[DVec2; 2]>,
}

impl Partition {
    /// Of two patches that are not blocked, the later is on top. Also gives the ends of each split's cut.
    pub fn new(size_m: DVec2, patches: &[Patch]) -> (Self, Vec<[DVec2; 2]>) {
        let partition = Self { root: Node::Blocked, splits: Vec::new(), cells: Vec::new(), corners: Vec::new() };
        let mut builder = Builder { patches, partition, cuts: Vec::new() };
        let whole = [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y].map(|corner| corner * size_m);
        builder.partition.root = builder.divide(&whole, &(0..patches.len()).collect::<Vec<_>>(), 1.0);
        (builder.partition, builder.cuts)
    }

    pub fn polygon(&self, cell: u32) -> &[DVec2] {
        let corners = &self.cells[cell as usize].corners;
        &self.corners[corners.start as usize..corners.end as usize]
    }

    /// Nothing where the point is blocked.
    pub fn cell_at(&self, point: DVec2) -> Option<u32> {
        let mut node = self.root;
        loop {
            match node {
                Node::Split(index) => {
                    let split = &self.splits[index as usize];
                    node = split.children[usize::from(split.line.distance(point) < -ON_LINE_M)];
                }
                Node::Cell(cell) => return Some(cell),
                Node::Blocked => return None,
            }
        }
    }

    /// Visits in order the cells under `node` that the segment from `from` to `from + way` crosses within `span`.
    pub fn along<B>(
        &self,
        mut node: Node,
        (from, way): (DVec2, DVec2),
        mut span: Span,
        visit: &mut impl FnMut(Option<u32>, Span) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        loop {
            let Split { line, children } = match node {
                Node::Split(index) => &self.splits[index as usize],
                Node::Cell(cell) => return visit(Some(cell), span),
                Node::Blocked => return visit(None, span),
            };
            let (base, slope) = (line.distance(from) + ON_LINE_M, line.normal.dot(way));
            let (starts_behind, ends_behind) = (base + slope * span.start < 0.0, base + slope * span.end < 0.0);
            if starts_behind != ends_behind {
                let crossing = (-base / slope).max(span.start).min(span.end);
                self.along(children[usize::from(starts_behind)], (from, way), Span { end: crossing, ..span }, visit)?;
                span = Span { start: crossing, normal: if starts_behind { -line.normal } else { line.normal }, ..span };
            }
            node = children[usize::from(ends_behind)];
        }
    }

    /// Visits the cells that may be within `reach_m` of a point, roughly the nearest first. A visit may lower the reach.
    pub fn near(&self, node: Node, point: DVec2, reach_m: &mut f64, visit: &mut impl FnMut(u32, &mut f64)) {
        match node {
            Node::Split(index) => {
                let split = &self.splits[index as usize];
                let distance_m = split.line.distance(point);
                self.near(split.children[usize::from(distance_m < 0.0)], point, reach_m, visit);
                if distance_m.abs() <= *reach_m {
                    self.near(split.children[usize::from(distance_m >= 0.0)], point, reach_m, visit);
                }
            }
            Node::Cell(cell) => visit(cell, reach_m),
            Node::Blocked => {}
        }
    }
}

impl Builder<'_> {
    /// `cost` is that of the ground under all of the `candidates`.
    fn divide(&mut self, polygon: &[DVec2], candidates: &[usize], mut cost: f64) -> Node {
        let (patches, bounds, mut cutting) = (self.patches, bounds_of(polygon), Vec::<(usize, Line)>::new());
        for &index in candidates {
            match (patches[index].outline.overlap(polygon, bounds), patches[index].cost) {
                (Overlap::Outside, _) => {}
                (Overlap::CutBy(line), _) => cutting.push((index, line)),
                (Overlap::Inside, None) => return Node::Blocked,
                (Overlap::Inside, Some(covering)) => {
                    cost = covering;
                    cutting.retain(|&(index, _)| patches[index].cost.is_none());
                }
            }
        }
        if cutting.iter().all(|&(index, _)| patches[index].cost == Some(cost)) {
            return self.add_cell(polygon, cost);
        }
        let candidates: Vec<_> = cutting.iter().map(|&(index, _)| index).collect();
        // Taking the middle one keeps the tree shallow where walls are listed side by side.
        let line = self.halving_line(polygon, bounds, &candidates).unwrap_or(cutting[cutting.len() / 2].1);
        let (parts, cut) = line.split(polygon);
        let children = parts.map(|part: Polygon| self.divide(&part, &candidates, cost));
        if children == [Node::Blocked; 2] {
            return Node::Blocked;
        }
        self.cuts.push(cut);
        self.partition.splits.push(Split { line, children });
        Node::Split(self.partition.splits.len() as u32 - 1)
    }

    /// An upright or level line that leaves fewer patches on each side. It keeps one patch's sides from cutting up the
    /// ground far away.
    fn halving_line(&self, polygon: &[DVec2], (low, high): (DVec2, DVec2), candidates: &[usize]) -> Option<Line> {
        let outlines = || candidates.iter().map(|&index| &self.patches[index].outline);
        let across = |normal: DVec2| {
            let mut ends: Vec<_> = outlines().map(|outline| outline.high.dot(normal)).collect();
            let (_, &mut offset_m, _) = ends.select_nth_unstable_by((candidates.len() - 1) / 2, f64::total_cmp);
            let in_front = outlines().filter(|outline| outline.high.dot(normal) > offset_m).count();
            let behind = outlines().filter(|outline| outline.low.dot(normal) < offset_m).count();
            Some(Line { normal, offset_m })
                .filter(|line| in_front.max(behind) * 5 <= candidates.len() * 4 && line.cuts(polygon))
        };
        let size = high - low;
        (if size.x >= size.y { [DVec2::X, DVec2::Y] } else { [DVec2::Y, DVec2::X] }).into_iter().find_map(across)
    }

    fn add_cell(&mut self, polygon: &[DVec2], cost: f64) -> Node {
        let Partition { cells, corners, .. } = &mut self.partition;
        let start = corners.len() as u32;
        corners.extend_from_slice(polygon);
        cells.push(Cell { cost, corners: start..corners.len() as u32 });
        Node::Cell(cells.len() as u32 - 1)
    }
}
