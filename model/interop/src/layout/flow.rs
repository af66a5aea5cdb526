//! Layout for nodes of any size, with wires from ports on their right to ports on their left.

use glam::DVec2;

use super::graph::{Graph, usable};
use super::packing::{self, Block};
use super::{GRID, free_spots, layers, snap};

/// The gap between columns, and between the nodes in a column. Each is wide enough to survive snapping to the grid.
const GAP: [f64; 2] = [80.0, GRID + 4.0];
const SWEEPS: usize = 36;
/// With more wires than this, layouts are compared only by the wires' vertical extent, and crossings are not counted.
const MAX_COMPARED: usize = 400;
/// The vertical extent of wire that costs as much as one crossing.
const CROSSING_COST: f64 = 60.0;

/// Each end is a node, and how far its port lies below that node's centre.
#[derive(Clone, Copy, Debug)]
pub struct PortLink {
    pub from: (usize, f64),
    pub to: (usize, f64),
}

/// A graph that data flows through from left to right.
pub struct FlowLayout {
    graph: Graph,
    heights: Vec<f64>,
    links: Vec<PortLink>,
}

impl FlowLayout {
    /// Links that name no node are left out.
    pub fn new(sizes: &[[f64; 2]], mut links: Vec<PortLink>) -> Self {
        links.retain(|PortLink { from, to }| {
            from.0 != to.0 && from.0.max(to.0) < sizes.len() && (from.1 + to.1).is_finite()
        });
        let widths: Vec<_> = sizes.iter().map(|size| size[0]).collect();
        let graph = Graph::new(&widths, &links.iter().map(|link| (link.from.0, link.to.0)).collect::<Vec<_>>());
        Self { graph, heights: sizes.iter().map(|size| usable(size[1])).collect(), links }
    }

    /// A centre for each node. The largest connected part comes first, and the others go below it.
    pub fn arrange(&self) -> Vec<[f64; 2]> {
        let mut parts = self.graph.parts(None);
        parts.sort_by_key(|part| std::cmp::Reverse(part.len()));
        let block = |nodes: &Vec<usize>| {
            let mut block = self.among(nodes).block();
            block.centres.iter_mut().for_each(|(node, _)| *node = nodes[*node]);
            block
        };
        packing::shelve(&parts.iter().map(block).collect::<Vec<_>>(), self.heights.len())
    }

    /// Like [`Self::arrange`], with each group's nodes together and no other node within `margin` of their bounding box.
    /// No node may be in two groups.
    pub fn arrange_in_groups(&self, groups: &[Vec<usize>], margin: [f64; 2]) -> Vec<[f64; 2]> {
        let count = self.heights.len();
        // Each group becomes one node of an outer graph. Every node has its outer node, and its offset from that centre.
        let (mut sizes, mut places) = (Vec::new(), vec![None; count]);
        for group in groups {
            let nodes: Vec<_> = (0..count).filter(|node| group.contains(node)).collect();
            let centres = self.among(&nodes).arrange();
            let corners = nodes.iter().zip(&centres).map(|(&node, &centre)| {
                let half = DVec2::new(self.graph.widths[node], self.heights[node]) / 2.0;
                (DVec2::from(centre) - half, DVec2::from(centre) + half)
            });
            let Some((low, high)) = corners.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))) else { continue };
            for (&node, centre) in nodes.iter().zip(centres) {
                places[node] = Some((sizes.len(), DVec2::from(centre) - (low + high) / 2.0));
            }
            // Its nodes move by up to half a step of the grid, when they are put back on it.
            sizes.push((high - low + 2.0 * DVec2::from(margin) + GRID).to_array());
        }
        let place = |(node, place): (usize, Option<(usize, DVec2)>)| {
            place.unwrap_or_else(|| {
                sizes.push([self.graph.widths[node], self.heights[node]]);
                (sizes.len() - 1, DVec2::ZERO)
            })
        };
        let places: Vec<_> = places.into_iter().enumerate().map(place).collect();
        let end = |(node, y): (usize, f64)| (places[node].0, places[node].1.y + y);
        let links = self.links.iter().map(|link| PortLink { from: end(link.from), to: end(link.to) });
        let mut outer = Self::new(&sizes, links.collect());
        // A group may be larger than any node.
        (outer.graph.widths, outer.heights) = sizes.iter().map(|&[width, height]| (width, height)).unzip();
        let centres = outer.arrange();
        places.iter().map(|&(node, offset)| (DVec2::from(centres[node]) + offset).to_array().map(snap)).collect()
    }

    /// Keeps every `known` centre, and finds room for the other nodes.
    pub fn place_missing(&self, known: &[Option<[f64; 2]>]) -> Vec<[f64; 2]> {
        free_spots::fill_in(&self.graph, &|node| self.heights[node], known, |nodes| self.among(nodes).arrange())
    }

    /// The subgraph of the sorted `nodes`, renumbered by their index in that list.
    fn among(&self, nodes: &[usize]) -> Self {
        let end = |(node, y): (usize, f64)| Some((nodes.binary_search(&node).ok()?, y));
        let links = self
            .links
            .iter()
            .filter(|_| nodes.len() > 1)
            .filter_map(|link| Some(PortLink { from: end(link.from)?, to: end(link.to)? }));
        let heights = nodes.iter().map(|&node| self.heights[node]).collect();
        Self { graph: self.graph.restricted_to(nodes, None), heights, links: links.collect() }
    }

    /// Assigns columns so that every wire points right. A node with no more inputs than outputs goes just before its
    /// first reader.
    fn column_of_each(&self) -> Vec<usize> {
        let mut column_of = layers::by_longest_path(&self.graph);
        let mut nodes: Vec<_> = (0..column_of.len()).collect();
        nodes.sort_by_key(|&node| std::cmp::Reverse(column_of[node]));
        for node in nodes {
            let (sources, readers) = (&self.graph.predecessors[node], &self.graph.successors[node]);
            let first_reader = readers.iter().map(|&reader| column_of[reader]).min();
            if let Some(reader) =
                first_reader.filter(|&reader| sources.len() <= readers.len() && reader > column_of[node])
            {
                column_of[node] = reader - 1;
            }
        }
        column_of
    }

    fn block(&self) -> Block {
        let column_of = self.column_of_each();
        let mut columns = vec![Vec::new(); column_of.iter().max().map_or(0, |last| last + 1)];
        column_of.iter().enumerate().for_each(|(node, &column)| columns[column].push(node));
        columns.retain(|column| !column.is_empty());
        let (mut xs, mut width) = (vec![0.0; column_of.len()], 0.0);
        for column in &columns {
            let pitch = column.iter().map(|&node| self.graph.widths[node]).fold(0.0, f64::max) + GAP[0];
            column.iter().for_each(|&node| xs[node] = width + pitch / 2.0);
            width += pitch;
        }
        let ys = self.levelled(&mut columns, &xs);
        let reach = |node: usize| (self.heights[node] + GAP[1]) / 2.0;
        let top = (0..ys.len()).map(|node| ys[node] - reach(node)).fold(f64::INFINITY, f64::min);
        let bottom = (0..ys.len()).map(|node| ys[node] + reach(node)).fold(top, f64::max);
        Block {
            centres: (0..ys.len()).map(|node| (node, [xs[node], ys[node] - top])).collect(),
            size: [width, bottom - top],
        }
    }

    /// Sweeps back and forth, moving each node to where its wires would be level, and keeps the tidiest result.
    fn levelled(&self, columns: &mut [Vec<usize>], xs: &[f64]) -> Vec<f64> {
        // For each node, its neighbours and its ideal offset below each: one list for its sources, and one for its
        // readers.
        let mut pulls = vec![[Vec::new(), Vec::new()]; xs.len()];
        for PortLink { from, to } in &self.links {
            pulls[to.0][0].push((from.0, from.1 - to.1));
            pulls[from.0][1].push((to.0, to.1 - from.1));
        }
        let mut ys = vec![0.0; xs.len()];
        columns.iter_mut().for_each(|column| self.stack(column, &mut ys));
        let mut best = (self.untidiness(xs, &ys), ys.clone());
        for sweep in 0..SWEEPS {
            let is_backward = sweep % 2 == 0;
            // Sweeps that use one side at a time remove crossings. Sweeps that use both then balance the result.
            let sides = if sweep % 6 >= 3 {
                0..2
            } else if is_backward {
                1..2
            } else {
                0..1
            };
            for step in 0..columns.len() {
                let index = if is_backward { columns.len() - 1 - step } else { step };
                for &node in &columns[index] {
                    let heeded =
                        if pulls[node][sides.clone()].iter().all(Vec::is_empty) { 0..2 } else { sides.clone() };
                    let wishes = pulls[node][heeded].iter().flatten().map(|&(other, below)| {
                        // Long wires count for less, since they stay easy to follow even when steep.
                        (ys[other] + below, 1.0 / (xs[other] - xs[node]).abs().max(GAP[0]))
                    });
                    let (sum, total) =
                        wishes.fold((0.0, 0.0), |(sum, total), (y, weight)| (sum + y * weight, total + weight));
                    if total > 0.0 {
                        ys[node] = sum / total;
                    }
                }
                self.stack(&mut columns[index], &mut ys);
            }
            let untidiness = self.untidiness(xs, &ys);
            if untidiness < best.0 {
                best = (untidiness, ys.clone());
            }
        }
        best.1
    }

    /// Sorts a column, and moves its nodes the least that keeps them apart. Nodes that collide move together as one
    /// pile.
    fn stack(&self, column: &mut [usize], ys: &mut [f64]) {
        column.sort_by(|&a, &b| ys[a].total_cmp(&ys[b]));
        let mut packed = Vec::with_capacity(column.len());
        // For each pile, its number of nodes, and the sum of their ideal offsets from their packed positions.
        let (mut piles, mut filled) = (Vec::<(usize, f64)>::new(), 0.0);
        for &node in &*column {
            let pitch = self.heights[node] + GAP[1];
            packed.push(filled + pitch / 2.0);
            let mut pile = (1, ys[node] - filled - pitch / 2.0);
            while let Some(above) = piles.pop_if(|above| above.1 / above.0 as f64 > pile.1 / pile.0 as f64) {
                pile = (pile.0 + above.0, pile.1 + above.1);
            }
            piles.push(pile);
            filled += pitch;
        }
        let shifts = piles.into_iter().flat_map(|(count, sum)| std::iter::repeat_n(sum / count as f64, count));
        column.iter().zip(packed).zip(shifts).for_each(|((&node, y), shift)| ys[node] = y + shift);
    }

    fn untidiness(&self, xs: &[f64], ys: &[f64]) -> f64 {
        let port = |(node, y): (usize, f64), side: f64| {
            glam::dvec2(xs[node] + side * self.graph.widths[node] / 2.0, ys[node] + y)
        };
        let lines: Vec<_> = self.links.iter().map(|link| [port(link.from, 1.0), port(link.to, -1.0)]).collect();
        let parts = |[a, b]: [DVec2; 2], [c, d]: [DVec2; 2]| (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) < 0.0;
        let compared = if lines.len() <= MAX_COMPARED { &lines[..] } else { &[] };
        let pairs = compared.iter().enumerate().flat_map(|(index, &a)| compared[..index].iter().map(move |&b| (a, b)));
        let crossings = pairs.filter(|&(a, b)| parts(a, b) && parts(b, a)).count();
        lines.iter().map(|[from, to]| (to.y - from.y).abs()).sum::<f64>() + CROSSING_COST * crossings as f64
    }
}
