//! Gives a weight to each edge that is taken by chance and has no number.

use std::collections::BTreeMap;
use std::mem;

use mien_json::diagnostic::quoted;

use super::graph::{SourceEdge, SourceGraph};
use super::number::tidy;
use super::report::ImportReport;

/// Chances written to six digits may miss 1 by this much.
const SUM_TOLERANCE: f64 = 1e-5;
/// Less than this is the rounding of a sum, and no share.
const NOTHING_LEFT: f64 = 1e-12;

/// What the states within a parent need its edges without a number to weigh.
#[derive(Clone, Copy, PartialEq)]
enum ParentShare {
    Agreed(f64),
    Differs,
}

/// Edges without a number share what the others that a state offers leave of 1.
///
/// A parent's edge has one weight in all of its states. Where they leave it different shares, each gets a copy.
pub fn share_out(graph: &mut SourceGraph<'_>, ends: &[bool], report: &mut ImportReport<'_>) {
    let exits = graph.exits();
    let is_bare = |edge: &SourceEdge<'_>| edge.base.is_none() && edge.trigger.is_none();
    let has_bare: Vec<bool> = exits.iter().map(|own| own.iter().any(|&edge| is_bare(&graph.edges[edge]))).collect();
    // All the edges without a number that lie within this parent weigh the same.
    let outermost =
        |state: usize| graph.ancestry(state).filter(|&it| has_bare[it] && graph.states[it].is_parent).last();
    let outermost: Vec<_> = (0..exits.len()).map(outermost).collect();
    let leaves: Vec<_> = graph.leaves().filter(|&state| !ends[state]).collect();

    let (mut shares, mut parents) = (vec![0.0; exits.len()], BTreeMap::new());
    for &state in &leaves {
        let drawn = graph.offered(&exits, state).filter(|(_, edge)| edge.trigger.is_none());
        let drawn: Vec<_> = drawn.map(|(_, edge)| edge).collect();
        shares[state] = share(graph.name(state), &drawn, report);
        if let Some(parent) = outermost[state].filter(|_| drawn.iter().any(|edge| edge.base.is_some())) {
            let wanted = ParentShare::Agreed(shares[state]);
            if *parents.entry(parent).or_insert(wanted) != wanted {
                parents.insert(parent, ParentShare::Differs);
            }
        }
    }
    let share_at = |state: usize| Some(parents.get(&outermost[state]?).copied().unwrap_or(ParentShare::Agreed(1.0)));
    let mut copies = BTreeMap::<usize, Vec<usize>>::new();
    for &state in leaves.iter().filter(|&&state| share_at(state) == Some(ParentShare::Differs)) {
        let inherited = graph.offered(&exits, state).filter(|(_, edge)| is_bare(edge) && edge.from != state);
        inherited.for_each(|(edge, _)| copies.entry(edge).or_default().push(state));
    }
    for (index, mut edge) in mem::take(&mut graph.edges).into_iter().enumerate() {
        if let Some(states) = copies.get(&index) {
            let cause =
                "Each state within gets a copy of this transition, since their chances leave it different shares";
            report.warning(edge.at, cause, "To keep it as one, give it a chance of its own.");
            graph.edges.extend(states.iter().map(|&from| SourceEdge {
                from,
                base: Some(shares[from]),
                ..edge.clone()
            }));
            continue;
        }
        if is_bare(&edge) {
            let agreed =
                share_at(edge.from).and_then(|it| if let ParentShare::Agreed(it) = it { Some(it) } else { None });
            edge.base = agreed.or(Some(shares[edge.from]));
        }
        graph.edges.push(edge);
    }
}

/// What is left in one state for each of its edges without a number.
fn share(state: &str, edges: &[&SourceEdge<'_>], report: &mut ImportReport<'_>) -> f64 {
    let Some(first) = edges.first() else { return 0.0 };
    let sum = edges.iter().filter_map(|edge| edge.base).sum::<f64>();
    let total = || format!("The weights out of {} sum to {}", quoted(state), tidy(sum));
    match edges.iter().find(|edge| edge.base.is_none()) {
        Some(bare) if 1.0 - sum < NOTHING_LEFT => {
            let cause = format!("{}, so nothing is left for an edge without a number", total());
            report.warning(bare.at, cause, "Its base is 0. Give it a number, or lower the others.");
        }
        Some(_) => return tidy((1.0 - sum) / edges.iter().filter(|edge| edge.base.is_none()).count() as f64),
        None if edges.iter().all(|edge| edge.is_blocked) => {}
        None if sum == 0.0 => report.warning(first.at, total(), "They are equally likely until one is raised."),
        None if (sum - 1.0).abs() > SUM_TOLERANCE => {
            report.warning(
                first.at,
                total() + ", not 1",
                "They are kept, and each one's chance is its share of that sum.",
            );
        }
        None => {}
    }
    0.0
}
