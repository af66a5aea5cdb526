//! Sorts a connected graph into layers, and orders each layer so that few edges cross.

use std::collections::VecDeque;

use super::graph::Graph;

/// With more lanes per node than this, edges are too long for an all-forward layout to be readable.
const MAX_LANES_PER_NODE: usize = 2;
const SWEEPS: usize = 4;

/// The layers from left to right, each from top to bottom. `None` is a lane, kept free for an edge that passes through.
pub(super) fn ordered(graph: &Graph) -> Vec<Vec<Option<usize>>> {
    let node_count = graph.node_count();
    let mut layer_of = by_longest_path(graph);
    let mut links = links(graph, &layer_of);
    let lanes: usize = links.iter().map(|&(left, right)| layer_of[right] - layer_of[left] - 1).sum();
    if lanes > MAX_LANES_PER_NODE * node_count {
        layer_of = by_shortest_path(graph);
        links = self::links(graph, &layer_of);
        links.retain(|&(left, right)| layer_of[right] == layer_of[left] + 1);
    }

    // Lanes are numbered after the nodes, and are ordered like them.
    let mut short_links = Vec::new();
    for (mut left, right) in links {
        for layer in layer_of[left] + 1..layer_of[right] {
            short_links.push((left, layer_of.len()));
            left = layer_of.len();
            layer_of.push(layer);
        }
        short_links.push((left, right));
    }
    let layers = untangle(&layer_of, &short_links).into_iter();
    layers.map(|layer| layer.into_iter().map(|item| (item < node_count).then_some(item)).collect()).collect()
}

/// The joined pairs that lie in different layers, left one first.
fn links(graph: &Graph, layer_of: &[usize]) -> Vec<(usize, usize)> {
    let mut links: Vec<_> = graph
        .edges()
        .filter(|&(from, to)| layer_of[from] != layer_of[to])
        .map(|(from, to)| if layer_of[from] < layer_of[to] { (from, to) } else { (to, from) })
        .collect();
    links.sort_unstable();
    links.dedup();
    links
}

/// Assigns layers so that every edge points forward, except those that close a cycle or enter the start's part from
/// outside.
pub(super) fn by_longest_path(graph: &Graph) -> Vec<usize> {
    let mut is_seen = vec![false; graph.node_count()];
    let mut finished = Vec::with_capacity(graph.node_count());
    for root in graph.roots() {
        if std::mem::replace(&mut is_seen[root], true) {
            continue;
        }
        let mut path = vec![(root, graph.successors[root].iter())];
        while let Some((node, successors)) = path.last_mut() {
            if let Some(&next) = successors.find(|&&next| !is_seen[next]) {
                is_seen[next] = true;
                path.push((next, graph.successors[next].iter()));
            } else {
                finished.push(*node);
                path.pop();
            }
        }
    }

    let mut layer_of = vec![0; graph.node_count()];
    let mut is_placed = vec![false; graph.node_count()];
    for &node in finished.iter().rev() {
        is_placed[node] = true;
        for &next in graph.successors[node].iter().filter(|&&next| !is_placed[next] && Some(next) != graph.start) {
            layer_of[next] = layer_of[next].max(layer_of[node] + 1);
        }
    }
    layer_of
}

/// Layers by the fewest steps from a root, which keeps a tangled graph compact.
fn by_shortest_path(graph: &Graph) -> Vec<usize> {
    let mut layer_of = vec![None; graph.node_count()];
    let mut pending = VecDeque::new();
    for root in graph.roots() {
        pending.push_back((root, 0));
        while let Some((node, layer)) = pending.pop_front() {
            if layer_of[node].is_none() {
                layer_of[node] = Some(layer);
                pending.extend(graph.successors[node].iter().map(|&next| (next, layer + 1)));
            }
        }
    }
    layer_of.into_iter().flatten().collect()
}

/// Sweeps back and forth, moving each item to the mean height of its neighbours in the layer just passed.
fn untangle(layer_of: &[usize], links: &[(usize, usize)]) -> Vec<Vec<usize>> {
    let mut layers = vec![Vec::new(); layer_of.iter().max().map_or(0, |last| last + 1)];
    layer_of.iter().enumerate().for_each(|(item, &layer)| layers[layer].push(item));
    let (mut to_left, mut to_right) = (vec![Vec::new(); layer_of.len()], vec![Vec::new(); layer_of.len()]);
    for &(left, right) in links {
        to_left[right].push(left);
        to_right[left].push(right);
    }

    let mut heights = vec![0.0; layer_of.len()];
    let mut sort = |layer: &mut Vec<usize>, neighbours: &[Vec<usize>]| {
        for &item in layer.iter().filter(|&&item| !neighbours[item].is_empty()) {
            let total: f64 = neighbours[item].iter().map(|&neighbour| heights[neighbour]).sum();
            heights[item] = total / neighbours[item].len() as f64;
        }
        layer.sort_by(|&a, &b| heights[a].total_cmp(&heights[b]));
        let middle = (layer.len() as f64 - 1.0) / 2.0;
        layer.iter().enumerate().for_each(|(row, &item)| heights[item] = row as f64 - middle);
    };
    layers.iter_mut().for_each(|layer| sort(layer, &to_left));
    for _ in 0..SWEEPS {
        layers.iter_mut().rev().for_each(|layer| sort(layer, &to_right));
        layers.iter_mut().for_each(|layer| sort(layer, &to_left));
    }
    layers
}
