//! The graph to be laid out, without the self-loops and parallel edges that make no difference to it.

const MIN_SIDE: f64 = 20.0;
const MAX_SIDE: f64 = 4_000.0;

pub(super) struct Graph {
    pub widths: Vec<f64>,
    pub successors: Vec<Vec<usize>>,
    pub predecessors: Vec<Vec<usize>>,
    /// The node to draw first.
    pub start: Option<usize>,
}

impl Graph {
    pub fn new(widths: &[f64], edges: &[(usize, usize)]) -> Self {
        let size = widths.len();
        let mut edges: Vec<_> = edges.iter().copied().filter(|&(from, to)| from != to && from.max(to) < size).collect();
        edges.sort_unstable();
        edges.dedup();
        let (mut successors, mut predecessors) = (vec![Vec::new(); size], vec![Vec::new(); size]);
        for (from, to) in edges {
            successors[from].push(to);
            predecessors[to].push(from);
        }
        Self { widths: widths.iter().copied().map(usable).collect(), successors, predecessors, start: None }
    }

    pub fn node_count(&self) -> usize {
        self.widths.len()
    }

    pub fn edges(&self) -> impl Iterator<Item = (usize, usize)> {
        self.successors.iter().enumerate().flat_map(|(from, successors)| successors.iter().map(move |&to| (from, to)))
    }

    /// The sorted nodes of each connected part, beginning with the part that holds `start`.
    pub fn parts(&self, start: Option<usize>) -> Vec<Vec<usize>> {
        let mut is_seen = vec![false; self.node_count()];
        let mut parts = Vec::new();
        for root in start.into_iter().filter(|&start| start < self.node_count()).chain(0..self.node_count()) {
            let mut part = Vec::new();
            let mut pending = vec![root];
            while let Some(node) = pending.pop() {
                if !std::mem::replace(&mut is_seen[node], true) {
                    part.push(node);
                    pending.extend(self.successors[node].iter().chain(&self.predecessors[node]));
                }
            }
            if !part.is_empty() {
                part.sort_unstable();
                parts.push(part);
            }
        }
        parts
    }

    /// The subgraph of the sorted `nodes`, renumbered by their index in that list.
    pub fn restricted_to(&self, nodes: &[usize], start: Option<usize>) -> Self {
        let place = |node: &usize| nodes.binary_search(node).ok();
        let restrict =
            |lists: &[Vec<usize>]| nodes.iter().map(|&node| lists[node].iter().filter_map(place).collect()).collect();
        Self {
            widths: nodes.iter().map(|&node| self.widths[node]).collect(),
            successors: restrict(&self.successors),
            predecessors: restrict(&self.predecessors),
            start: start.as_ref().and_then(place),
        }
    }

    /// Every node, in the order in which to begin walks: the start, those that nothing leads to, and then the rest.
    pub fn roots(&self) -> impl Iterator<Item = usize> {
        let sources = (0..self.node_count()).filter(|&node| self.predecessors[node].is_empty());
        self.start.into_iter().chain(sources).chain(0..self.node_count())
    }
}

/// Clamps a width or a height to a range that is safe to compute with.
pub(super) fn usable(side: f64) -> f64 {
    if side.is_nan() { MIN_SIDE } else { side.clamp(MIN_SIDE, MAX_SIDE) }
}
