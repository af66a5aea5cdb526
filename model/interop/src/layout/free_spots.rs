//! Finds room for new nodes in a drawing that someone has already arranged.

use std::collections::{HashSet, VecDeque};
use std::mem;

use super::graph::Graph;
use super::{COLUMN_GAP, NODE_HEIGHT, ROW_PITCH, arrange, snap};

/// The cell size of the grid that tracks occupied space.
const CELL: f64 = 40.0;
/// Kept clear around a new node, across and down.
const MARGIN: [f64; 2] = [60.0, 20.0];
/// A node with no free spot among this many goes below the drawing, which keeps the search linear.
const MAX_TRIES: usize = 200;
/// A known node further out than this stays where it is, but no node is placed next to it.
const FAR: f64 = 1e9;

/// Keeps every `known` centre, and puts the other nodes on free spots near their neighbours.
///
/// Nodes with no placed neighbour go below the drawing. With none known, this is [`arrange`].
pub fn place_missing(
    widths: &[f64],
    edges: &[(usize, usize)],
    start: Option<usize>,
    known: &[Option<[f64; 2]>],
) -> Vec<[f64; 2]> {
    let graph = Graph::new(widths, edges);
    fill_in(&graph, &|_| NODE_HEIGHT, known, |nodes| {
        let rest = graph.restricted_to(nodes, start);
        arrange(&rest.widths, &rest.edges().collect::<Vec<_>>(), rest.start)
    })
}

/// `arrange_among` lays out some of the nodes on their own, and gives a centre for each.
pub(super) fn fill_in(
    graph: &Graph,
    height: &dyn Fn(usize) -> f64,
    known: &[Option<[f64; 2]>],
    arrange_among: impl FnOnce(&[usize]) -> Vec<[f64; 2]>,
) -> Vec<[f64; 2]> {
    let mut centres: Vec<_> = (0..graph.node_count()).map(|node| known.get(node).copied().flatten()).collect();
    if centres.contains(&None) {
        place_by_neighbours(graph, height, &mut centres);
        let left = placed(&centres).map(|(node, [x, _])| x - (graph.widths[node] + COLUMN_GAP) / 2.0).reduce(f64::min);
        let top =
            placed(&centres).map(|(node, [_, y])| y + (height(node) + ROW_PITCH - NODE_HEIGHT) / 2.0).reduce(f64::max);
        let rest: Vec<_> = (0..centres.len()).filter(|&node| centres[node].is_none()).collect();
        for (&node, [x, y]) in rest.iter().zip(arrange_among(&rest)) {
            centres[node] = Some([snap(x + left.unwrap_or(0.0)), snap(y + top.unwrap_or(0.0))]);
        }
    }
    centres.into_iter().flatten().collect()
}

fn placed(centres: &[Option<[f64; 2]>]) -> impl Iterator<Item = (usize, [f64; 2])> {
    let all = centres.iter().enumerate().filter_map(|(node, &centre)| Some((node, centre?)));
    all.filter(|(_, [x, y])| x.abs() < FAR && y.abs() < FAR)
}

fn place_by_neighbours(graph: &Graph, height: &dyn Fn(usize) -> f64, centres: &mut [Option<[f64; 2]>]) {
    let size = |node: usize| [graph.widths[node], height(node)];
    let mut anchors: VecDeque<_> = placed(centres).collect();
    let mut taken: HashSet<_> =
        anchors.iter().flat_map(|&(node, centre)| cells(centre, size(node), [0.0; 2])).collect();
    let mut is_tried: Vec<_> = centres.iter().map(Option::is_some).collect();

    while let Some((anchor, [x, y])) = anchors.pop_front() {
        for (neighbours, direction) in [(&graph.successors[anchor], 1.0), (&graph.predecessors[anchor], -1.0)] {
            // Siblings share one search, so that each continues where the last stopped.
            let mut spots = nearest_first();
            for &node in neighbours {
                if mem::replace(&mut is_tried[node], true) {
                    continue;
                }
                let width = graph.widths[node];
                let beside = (graph.widths[anchor] + width) / 2.0 + COLUMN_GAP;
                let free = spots
                    .by_ref()
                    .take(MAX_TRIES)
                    .map(|[column, row]| {
                        [x + direction * (beside + column * (width + COLUMN_GAP)), y + row * ROW_PITCH]
                    })
                    .map(|centre| centre.map(snap))
                    .filter(|centre| !taken.contains(&centre.map(cell))) // A quick way past most taken spots.
                    .find(|&centre| cells(centre, size(node), MARGIN).all(|cell| !taken.contains(&cell)));
                if let Some(centre) = free {
                    centres[node] = Some(centre);
                    taken.extend(cells(centre, size(node), [0.0; 2]));
                    anchors.push_back((node, centre));
                }
            }
        }
    }
}

/// `[column, row]` offsets in growing half rings. Rows are closer together than columns, so each ring adds two.
fn nearest_first() -> impl Iterator<Item = [f64; 2]> {
    (0..i32::MAX / 2).flat_map(|ring| {
        (0..=ring).flat_map(move |column| {
            let nearest_row = if column == ring { 0 } else { 2 * ring };
            (nearest_row..2 * ring + 2)
                .flat_map(|row| [row, -row].into_iter().take(if row == 0 { 1 } else { 2 }))
                .map(move |row| [f64::from(column), f64::from(row)])
        })
    })
}

/// The cells that a node and a margin around it touch.
fn cells([x, y]: [f64; 2], [width, height]: [f64; 2], margin: [f64; 2]) -> impl Iterator<Item = [i64; 2]> {
    let span = |centre: f64, reach: f64| cell(centre - reach)..=cell(centre + reach);
    let rows = span(y, height / 2.0 + margin[1]);
    span(x, width / 2.0 + margin[0]).flat_map(move |column| rows.clone().map(move |row| [column, row]))
}

fn cell(coordinate: f64) -> i64 {
    (coordinate / CELL).floor() as i64
}
