//! Puts a map's nodes into columns, each near those that it is linked with.

use super::{MindMap, ThingKind};

/// Each pass orders every section by where its nodes' neighbours were after the last.
const PASSES: usize = 4;

const COLUMNS: [&[(&str, &[ThingKind])]; 6] = [
    &[("Events", &[ThingKind::Event])],
    &[
        ("Scenario", &[ThingKind::Scenario]),
        ("Characters", &[ThingKind::Character]),
        ("Rules", &[ThingKind::FeelingRule, ThingKind::GoalRule, ThingKind::ActionRule]),
    ],
    &[("Goals", &[ThingKind::Goal])],
    &[("Machines", &[ThingKind::Machine])],
    &[("Behaviours", &[ThingKind::Behaviour])],
    &[("Facts", &[ThingKind::Fact]), ("Feelings", &[ThingKind::Mood, ThingKind::Attitude])],
];

/// Nodes of one sort, from the top.
#[derive(Clone, Debug, PartialEq)]
pub struct MapSection {
    pub heading: &'static str,
    pub nodes: Vec<usize>,
}

impl MindMap {
    /// The columns from the left, of the nodes that have `filter` in their name or their file's, and of those linked with
    /// them. Nothing empty is included.
    pub fn columns(&self, filter: &str) -> Vec<Vec<MapSection>> {
        let mut neighbours = vec![Vec::new(); self.nodes.len()];
        for link in &self.links {
            neighbours[link.subject].push(link.object);
            neighbours[link.object].push(link.subject);
        }
        let filter = filter.trim().to_lowercase();
        let is_found = |&index: &usize| {
            let node = &self.nodes[index];
            node.within.iter().chain([&node.title]).any(|name| name.to_lowercase().contains(&filter))
        };
        let shown: Vec<_> =
            (0..self.nodes.len()).filter(|index| is_found(index) || neighbours[*index].iter().any(is_found)).collect();
        let section = |&(heading, kinds): &(&'static str, &[ThingKind])| {
            let nodes = shown.iter().copied().filter(|&index| kinds.contains(&self.nodes[index].thing.kind));
            Some(MapSection { heading, nodes: nodes.collect() }).filter(|section| !section.nodes.is_empty())
        };
        let mut columns: Vec<Vec<_>> = COLUMNS.iter().map(|all| all.iter().filter_map(section).collect()).collect();
        columns.retain(|sections| !sections.is_empty());

        let mut heights = vec![None; self.nodes.len()];
        for _ in 0..PASSES {
            for sections in &mut columns {
                let pull = |node: usize| {
                    let placed: Vec<f64> = neighbours[node].iter().filter_map(|&other| heights[other]).collect();
                    if placed.is_empty() { 1.0 } else { placed.iter().sum::<f64>() / placed.len() as f64 }
                };
                // The bits of numbers that are not negative sort as the numbers do.
                sections.iter_mut().for_each(|section| section.nodes.sort_by_cached_key(|&node| pull(node).to_bits()));
                let nodes: Vec<_> = sections.iter().flat_map(|section| &section.nodes).collect();
                for (row, &&node) in nodes.iter().enumerate() {
                    heights[node] = Some((row as f64 + 0.5) / nodes.len() as f64);
                }
            }
        }
        columns
    }
}
