//! States within states: which are hidden by a folded parent, and which box an edge lies in.

use std::borrow::Cow;

use super::{MachineDiagram, StateKind, StateNode, TransitionEdge};

/// Bounds the walk to the outermost parent, in case the caller's parents form a circle.
const MAX_DEPTH: usize = 64;

impl MachineDiagram<'_> {
    /// A state's index, then each parent's from the nearest.
    pub fn lineage(&self, index: usize) -> impl Iterator<Item = usize> {
        let known = |index: &usize| *index < self.nodes.len();
        std::iter::successors(Some(index).filter(known), move |&each| self.nodes[each].parent.filter(known))
            .take(MAX_DEPTH)
    }

    pub(super) fn is_within(&self, index: usize, outer: usize) -> bool {
        self.lineage(index).any(|each| each == outer)
    }

    /// The node that is drawn for a state: its outermost folded parent, or else itself.
    pub fn drawn_for(&self, index: usize) -> usize {
        self.lineage(index).filter(|&each| self.nodes[each].kind == StateKind::Folded).last().unwrap_or(index)
    }

    /// The nodes that an edge is drawn between. `None` if an end is missing, or it is inside a folded parent.
    pub fn drawn_ends(&self, edge: &TransitionEdge) -> Option<(usize, usize)> {
        let (from, to) = (self.drawn_for(edge.from), self.drawn_for(edge.to));
        (from.max(to) < self.nodes.len() && (from != to || from == edge.from)).then_some((from, to))
    }

    /// The hidden states that have a badge, a problem or a breakpoint, each after the index of its folded parent.
    pub(super) fn marked_and_hidden(&self) -> impl Iterator<Item = (usize, &StateNode)> {
        let is_marked =
            |node: &StateNode| !node.badge.is_empty() || node.problem.is_some() || node.breakpoint.is_some();
        let marked = self.nodes.iter().enumerate().filter(move |(_, node)| is_marked(node));
        marked.filter_map(|(index, node)| Some((Some(self.drawn_for(index)).filter(|&outer| outer != index)?, node)))
    }

    /// A node as it is drawn. A folded one bears the marks of the states that it hides, and names the one with a badge.
    pub(super) fn with_hidden_marks<'n>(
        &self,
        index: usize,
        hidden: impl Iterator<Item = (usize, &'n StateNode)>,
    ) -> Cow<'_, StateNode> {
        let mut node = Cow::Borrowed(&self.nodes[index]);
        if node.kind != StateKind::Folded {
            return node;
        }
        for (_, inner) in hidden.filter(|&(outer, _)| outer == index) {
            let node = node.to_mut();
            node.problem = node.problem.take().max(inner.problem.clone());
            node.breakpoint = node.breakpoint.max(inner.breakpoint);
            if !inner.badge.is_empty() {
                (node.badge, node.tags) = (inner.badge.clone(), vec![format!("at {}", inner.name)]);
            }
        }
        node
    }

    /// The innermost parent that both nodes lie within.
    pub(super) fn common_parent(&self, first: usize, second: usize) -> Option<usize> {
        self.lineage(first).skip(1).find(|&outer| outer != second && self.is_within(second, outer))
    }
}
