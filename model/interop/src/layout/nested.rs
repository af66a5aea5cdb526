//! Layout for nodes within nodes. A parent is a box around its children, which is placed like one large node.

use mien_base::limits;

use super::graph::usable;
use super::{NODE_HEIGHT, arrange_sized, place_missing, snap};

/// What a parent's box adds around its children on each side, across and down. Its title goes at the top.
const PADDING: [f64; 2] = [40.0, 60.0];

/// A graph whose nodes may lie within others.
pub struct NestedLayout<'a> {
    widths: &'a [f64],
    edges: &'a [(usize, usize)],
    start: Option<usize>,
    /// Each node's parents from the outermost, and then the node itself.
    paths: Vec<Vec<usize>>,
}

/// The children of one parent, or the outermost nodes, numbered in their own order.
#[derive(Clone, Default)]
struct Level {
    nodes: Vec<usize>,
    edges: Vec<(usize, usize)>,
    /// The one at which an edge from outside first comes in.
    entry: Option<usize>,
}

impl<'a> NestedLayout<'a> {
    /// `parents` has each node's parent. One that is no node, or leads round in a circle, is left out.
    pub fn new(
        widths: &'a [f64],
        parents: &[Option<usize>],
        edges: &'a [(usize, usize)],
        start: Option<usize>,
    ) -> Self {
        let parent = |&node: &usize| parents.get(node).copied().flatten().filter(|&parent| parent < widths.len());
        let path = |node: usize| {
            let mut path: Vec<_> = std::iter::successors(Some(node), parent).take(limits::NESTING + 1).collect();
            path.truncate(if path.len() > limits::NESTING { 1 } else { path.len() });
            path.reverse();
            path
        };
        let is_flat = parents.iter().all(Option::is_none);
        let paths = if is_flat { Vec::new() } else { (0..widths.len()).map(path).collect() };
        Self { widths, edges, start: start.filter(|&start| start < widths.len()), paths }
    }

    /// A centre for each node, and for a parent that of its box. No box covers a node that is not within it.
    pub fn arrange(&self) -> Vec<[f64; 2]> {
        let mut sizes: Vec<_> = self.widths.iter().map(|&width| [usable(width), NODE_HEIGHT]).collect();
        if self.paths.is_empty() {
            return arrange_sized(&sizes, self.edges, self.start);
        }
        let (levels, count) = (self.levels(), self.widths.len());
        let mut parents: Vec<_> = (0..count).filter(|&node| !levels[node].nodes.is_empty()).collect();
        parents.sort_by_key(|&parent| self.paths[parent].len());
        // At first each centre is relative to its parent's.
        let mut centres = vec![[0.0; 2]; count];
        for &parent in parents.iter().rev().chain([&count]) {
            let Level { nodes, edges, entry } = &levels[parent];
            let own_sizes: Vec<_> = nodes.iter().map(|&node| sizes[node]).collect();
            let own = arrange_sized(&own_sizes, edges, *entry);
            let mut middle = [0.0; 2];
            for axis in (0..2).filter(|_| parent < count) {
                let sides =
                    |sign: f64| own.iter().zip(&own_sizes).map(move |(at, size)| at[axis] + sign * size[axis] / 2.0);
                let (low, high) = (sides(-1.0).fold(f64::MAX, f64::min), sides(1.0).fold(f64::MIN, f64::max));
                middle[axis] = snap((low + high) / 2.0);
                let reach = (high - middle[axis]).max(middle[axis] - low) + PADDING[axis];
                sizes[parent][axis] = sizes[parent][axis].max(2.0 * reach);
            }
            nodes.iter().zip(own).for_each(|(&node, [x, y])| centres[node] = [x - middle[0], y - middle[1]]);
        }
        for parent in parents {
            let [x, y] = centres[parent];
            levels[parent].nodes.iter().for_each(|&node| centres[node] = [centres[node][0] + x, centres[node][1] + y]);
        }
        centres
    }

    /// Keeps every `known` centre, and puts each other node near one with the same parent. A parent needs no centre, and
    /// takes no room.
    pub fn place_missing(&self, known: &[Option<[f64; 2]>]) -> Vec<[f64; 2]> {
        if self.paths.is_empty() {
            return place_missing(self.widths, self.edges, self.start, known);
        }
        let mut is_parent = vec![false; self.widths.len()];
        self.paths.iter().flat_map(|path| &path[..path.len() - 1]).for_each(|&parent| is_parent[parent] = true);
        let leaves: Vec<_> = (0..is_parent.len()).filter(|&node| !is_parent[node]).collect();
        let known: Vec<_> = leaves.iter().map(|&node| known.get(node).copied().flatten()).collect();
        if known.iter().all(Option::is_none) {
            return self.arrange();
        }
        // The leaf that stands for each node: one within it that is placed, if any is.
        let mut stand_in = vec![None; is_parent.len()];
        let placed_first = (0..leaves.len()).filter(|&leaf| known[leaf].is_some()).chain(0..leaves.len());
        placed_first
            .for_each(|leaf| self.paths[leaves[leaf]].iter().for_each(|&it| _ = stand_in[it].get_or_insert(leaf)));
        let beside_kin = |leaf: usize| {
            let kin = self.paths[leaves[leaf]].iter().rev().find_map(|&it| stand_in[it].filter(|&kin| kin != leaf));
            Some((kin?, leaf))
        };
        let are_siblings = |&&(from, to): &&(usize, usize)| self.parent(from) == self.parent(to);
        let links = self.valid_edges().filter(are_siblings).filter_map(|&(from, to)| stand_in[from].zip(stand_in[to]));
        let links: Vec<_> =
            links.chain((0..leaves.len()).filter(|&leaf| known[leaf].is_none()).filter_map(beside_kin)).collect();
        let widths: Vec<_> = leaves.iter().map(|&node| self.widths[node]).collect();
        let centres = place_missing(&widths, &links, self.start.and_then(|start| stand_in[start]), &known);
        stand_in.into_iter().map(|leaf| leaf.map_or([0.0; 2], |leaf| centres[leaf])).collect()
    }

    fn parent(&self, node: usize) -> Option<usize> {
        self.paths[node].iter().rev().nth(1).copied()
    }

    fn valid_edges(&self) -> impl Iterator<Item = &(usize, usize)> {
        self.edges.iter().filter(|(from, to)| *from.max(to) < self.widths.len())
    }

    /// A level for each node, and last the outermost. An edge counts at the level where its ends part.
    fn levels(&self) -> Vec<Level> {
        let count = self.widths.len();
        let level_of = |node: usize| self.parent(node).unwrap_or(count);
        let (mut levels, mut places) = (vec![Level::default(); count + 1], Vec::with_capacity(count));
        for node in 0..count {
            places.push(levels[level_of(node)].nodes.len());
            levels[level_of(node)].nodes.push(node);
        }
        let enter = |levels: &mut [Level], path: &[usize]| {
            path.iter().for_each(|&node| _ = levels[level_of(node)].entry.get_or_insert(places[node]));
        };
        self.start.into_iter().for_each(|start| enter(&mut levels, &self.paths[start]));
        for &(from, to) in self.valid_edges() {
            let (from, to) = (&self.paths[from], &self.paths[to]);
            let shared = from.iter().zip(to).take_while(|(a, b)| a == b).count();
            if let Some((&a, &b)) = from.get(shared).zip(to.get(shared)).filter(|(a, b)| level_of(**a) == level_of(**b))
            {
                levels[level_of(a)].edges.push((places[a], places[b]));
                enter(&mut levels, &to[shared + 1..]);
            }
        }
        levels
    }
}
