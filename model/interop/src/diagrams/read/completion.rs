//! In UML, a transition with no trigger leaves a nested state only once that has reached its own end, if it has one.

use std::collections::BTreeMap;

use super::graph::{NodeRole, SourceEdge, SourceGraph};
use super::reactions;

/// Makes such transitions leave from the inner end. Chances and events must have been read from the labels.
///
/// Tools also use Mermaid to draw machines whose conditions they cannot show, with an inner `[*]` where a state may
/// be left. Unless `is_uml`, a group that is drawn so keeps its ways out: several with no label, and no last state.
pub fn wait_for_inner_ends(graph: &mut SourceGraph<'_>, is_uml: bool) {
    let ends = graph.states.values().enumerate().filter(|(_, node)| node.role == NodeRole::Exit);
    let mut ends: BTreeMap<usize, usize> = ends.filter_map(|(end, node)| Some((node.parent?, end))).collect();
    let is_completion = |graph: &SourceGraph<'_>, edge: &SourceEdge<'_>| {
        let head = if is_uml { reactions::split(&edge.name).0 } else { &edge.name };
        head.is_empty() && edge.trigger.is_none() && !graph.is_within(edge.to, edge.from)
    };
    if !is_uml && !ends.is_empty() {
        let exits = graph.exits();
        let mut follows_last_state = vec![false; exits.len()];
        graph.edges.iter().filter(|edge| exits[edge.from].len() == 1).for_each(|it| follows_last_state[it.to] = true);
        let is_bare = |&&edge: &&usize| graph.edges[edge].base.is_none() && is_completion(graph, &graph.edges[edge]);
        ends.retain(|&group, &mut end| follows_last_state[end] || exits[group].iter().filter(is_bare).count() < 2);
    }
    for index in 0..graph.edges.len() {
        let edge = &graph.edges[index];
        if let Some(&end) = ends.get(&edge.from).filter(|_| is_completion(graph, edge)) {
            graph.keep_mark(end, "end");
            graph.states[end].is_pseudostate = true;
            graph.edges[index].from = end;
        }
    }
}
