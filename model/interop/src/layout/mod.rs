//! Automatic left-to-right layout of a directed graph, cycles included: [`arrange`] for states, [`NestedLayout`] for
//! states within states, and [`FlowLayout`] for nodes with ports.
//!
//! Positions are node centres in canvas units, with y growing downward. The same graph always gets the same layout.

mod flow;
mod free_spots;
mod graph;
mod layers;
mod nested;
mod packing;
#[cfg(test)]
mod tests;

pub use flow::{FlowLayout, PortLink};
pub use free_spots::place_missing;
use graph::{Graph, usable};
pub use nested::NestedLayout;

const NODE_HEIGHT: f64 = 44.0;
/// Between the nodes of neighbouring columns: room for an edge's label.
const COLUMN_GAP: f64 = 170.0;
/// From the centre of one row to the next.
const ROW_PITCH: f64 = 120.0;
const GRID: f64 = 20.0;

/// Gives a centre to each node, of which `widths` has one entry each.
///
/// The part that holds `start` comes first, and parts not joined to it go below. Long paths and tall layers wrap, so
/// that the whole is roughly the shape of a screen. Edges that name no node are left out.
pub fn arrange(widths: &[f64], edges: &[(usize, usize)], start: Option<usize>) -> Vec<[f64; 2]> {
    arrange_sized(&widths.iter().map(|&width| [usable(width), NODE_HEIGHT]).collect::<Vec<_>>(), edges, start)
}

fn arrange_sized(sizes: &[[f64; 2]], edges: &[(usize, usize)], start: Option<usize>) -> Vec<[f64; 2]> {
    let graph = Graph::new(&sizes.iter().map(|size| size[0]).collect::<Vec<_>>(), edges);
    let blocks: Vec<_> = graph
        .parts(start)
        .into_iter()
        .map(|nodes| {
            let part = graph.restricted_to(&nodes, start);
            let mut block = packing::wrap(&|node| sizes[nodes[node]], &layers::ordered(&part));
            block.centres.iter_mut().for_each(|(node, _)| *node = nodes[*node]);
            block
        })
        .collect();
    packing::shelve(&blocks, sizes.len())
}

fn snap(coordinate: f64) -> f64 {
    // Adding zero turns -0 into 0, which is what a file should say.
    (coordinate / GRID).round() * GRID + 0.0
}
