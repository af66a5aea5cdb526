//! The navigation mesh of one tile: its convex cells, and the portals between them.

use std::ops::ControlFlow;

use glam::DVec2;

use super::disjoint_sets::DisjointSets;
use super::outline::area_m2;
use super::partition::{Node, Partition, Patch, Span};

/// Cells that share less of an edge than this only touch at a corner.
const NARROWEST_PORTAL_M: f64 = 1e-6;

#[derive(Debug)]
pub(super) struct TileMesh {
    pub partition: Partition,
    /// Sorted by the cell that they lead out of.
    portals: Vec<Portal<u32>>,
    /// Where each cell's portals begin, and then their end.
    portal_starts: Vec<u32>,
    /// The cells along each of `BORDERS`.
    pub borders: [Vec<Frontage>; 4],
    /// For each cell, a bit for each border that it lies on.
    pub border_bits: Vec<u8>,
    /// Cells with the same number are connected within the tile.
    pub regions: Vec<u32>,
    pub region_areas_m2: Vec<f64>,
}

/// An edge by which one cell leads to another.
#[derive(Clone, Copy, Debug)]
pub(super) struct Portal<C> {
    pub to: C,
    /// As one goes through, the end on the side of `perp()`, and the other.
    pub ends: [DVec2; 2],
}

/// The stretch of a line that a cell lies along, as shares of the line's length.
#[derive(Clone, Copy, Debug)]
pub(super) struct Frontage {
    pub cell: u32,
    pub start: f64,
    pub end: f64,
}

/// The ends of a unit tile's east, south, west and north borders. Opposite ones run the same way.
pub(super) const BORDERS: [[DVec2; 2]; 4] =
    [[DVec2::X, DVec2::ONE], [DVec2::Y, DVec2::ONE], [DVec2::ZERO, DVec2::Y], [DVec2::ZERO, DVec2::X]];

impl TileMesh {
    pub fn new(size_m: DVec2, patches: &[Patch]) -> Self {
        let (partition, cuts) = Partition::new(size_m, patches);
        let count = partition.cells.len();
        let (mut portals, mut connected) = (Vec::new(), DisjointSets::new(count));
        for (split, [from, to]) in partition.splits.iter().zip(cuts) {
            let [front, back] = split.children.map(|child| frontages(&partition, child, from, to));
            for ([ahead, behind], shares) in shared(&front, &back, from.distance(to)) {
                let [start, end] = shares.map(|share| from.lerp(to, share));
                portals.push((behind, Portal { to: ahead, ends: [end, start] }));
                portals.push((ahead, Portal { to: behind, ends: [start, end] }));
                connected.join(ahead, behind);
            }
        }
        portals.sort_by_key(|&(cell, _)| cell);
        let first_portal = |cell| portals.partition_point(|&(from, _)| from < cell) as u32;
        let borders = BORDERS.map(|[from, to]| frontages(&partition, partition.root, from * size_m, to * size_m));
        let mut border_bits = vec![0; count];
        for (side, border) in borders.iter().enumerate() {
            border.iter().for_each(|frontage| border_bits[frontage.cell as usize] |= 1 << side);
        }
        let (regions, region_count) = connected.numbered();
        let mut region_areas_m2 = vec![0.0; region_count];
        for (cell, &region) in (0..).zip(&regions) {
            region_areas_m2[region as usize] += area_m2(partition.polygon(cell));
        }
        Self {
            portal_starts: (0..=count as u32).map(first_portal).collect(),
            portals: portals.into_iter().map(|(_, portal)| portal).collect(),
            partition,
            borders,
            border_bits,
            regions,
            region_areas_m2,
        }
    }

    pub fn portals(&self, cell: u32) -> &[Portal<u32>] {
        &self.portals[self.portal_starts[cell as usize] as usize..self.portal_starts[cell as usize + 1] as usize]
    }
}

fn frontages(partition: &Partition, node: Node, from: DVec2, to: DVec2) -> Vec<Frontage> {
    let mut found = Vec::new();
    let _ = partition.along(node, (from, to - from), Span::WHOLE, &mut |cell, Span { start, end, .. }| {
        found.extend(cell.map(|cell| Frontage { cell, start, end }));
        ControlFlow::<()>::Continue(())
    });
    found
}

/// Each two cells that face each other across a line of this length, and the stretch that they share.
pub(super) fn shared(
    ours: &[Frontage],
    theirs: &[Frontage],
    length_m: f64,
) -> impl Iterator<Item = ([u32; 2], [f64; 2])> {
    let pairs = ours.iter().flat_map(move |our| {
        let later = &theirs[theirs.partition_point(|their| their.end <= our.start)..];
        let facing = later.iter().take_while(|their| their.start < our.end);
        facing.map(|their| ([our.cell, their.cell], [our.start.max(their.start), our.end.min(their.end)]))
    });
    pairs.filter(move |(_, [start, end])| (end - start) * length_m > NARROWEST_PORTAL_M)
}
