//! The start of a machine whose file marks none.

use std::cmp::Reverse;
use std::mem;

use mien_json::diagnostic::quoted;

use super::graph::SourceGraph;
use super::report::ImportReport;
use super::scan::is_among;

const START_WORDS: &str =
    "start init initial begin entry entrance inicio início début anfang старт начало 开始 開始 시작";
/// Each costs one walk of the graph.
const MAX_CANDIDATES: usize = 32;

/// Whether it is such as `StartPosition`, `(start)` or `__start0`.
pub fn is_start_name(name: &str) -> bool {
    is_among(name.trim_matches(|c: char| !c.is_alphabetic()), START_WORDS)
}

/// Picks an innermost state that leads somewhere, if any does, and says so. Ends must have lost their self-loops.
pub fn guess(graph: &SourceGraph<'_>, ends: &[bool], report: &mut ImportReport<'_>) -> usize {
    let exits = graph.exits();
    let offers = |state| graph.offered(&exits, state).map(move |(edge, _)| (edge, state));
    let mut offers: Vec<_> = graph.leaves().filter(|&state| !ends[state]).flat_map(offers).collect();
    offers.sort_unstable();
    let links: Vec<_> = offers.iter().map(|&(edge, from)| (from, graph.entered(graph.edges[edge].to))).collect();
    let (state, reason) = likeliest(graph, &links);
    let (start, reason) = match graph.ancestry(state).filter(|&it| graph.states[it].start.is_some()).last() {
        Some(group) if graph.entered(group) != state => (graph.entered(group), "where its group starts"),
        _ => (state, reason),
    };
    if graph.leaves().nth(1).is_some() {
        let at = graph.offered(&exits, start).next().map_or("", |(_, edge)| edge.at);
        let cause = format!("No start is marked, so the start is a guess: {}, {reason}", quoted(graph.name(start)));
        report.warning(at, cause, "If it is another, change the machine's \"start\".");
    }
    start
}

/// `links` lead from one innermost state to another, in the file's order.
fn likeliest(graph: &SourceGraph<'_>, links: &[(usize, usize)]) -> (usize, &'static str) {
    let mut exits = vec![Vec::new(); graph.states.len()];
    links.iter().for_each(|&(from, to)| exits[from].push(to));
    let mut is_target = vec![false; exits.len()];
    links.iter().filter(|(from, to)| from != to).for_each(|&(_, to)| is_target[to] = true);
    let mut is_listed = vec![false; exits.len()];
    let sources = links.iter().map(|&(from, _)| from).filter(|&from| !mem::replace(&mut is_listed[from], true));
    let sources: Vec<usize> = sources.collect();

    let labels = |state: usize| graph.states[state].notes.iter().map(String::as_str).take(1);
    let is_named = |state: &usize| is_start_name(graph.name(*state)) || labels(*state).any(is_start_name);
    // Storm draws a state's labels in braces.
    let is_init = |state: &usize| {
        let is_in_braces = |label: &str| label.split(['{', '}', ',']).skip(1).any(|word| word.trim() == "init");
        graph.name(*state) == "init" || labels(*state).any(is_in_braces)
    };
    let named: Vec<usize> = sources.iter().copied().filter(is_named).take(MAX_CANDIDATES).collect();
    let by_name = sources.iter().copied().find(is_init).or(named.iter().copied().find(|&state| !is_target[state]));
    if let Some(state) = by_name {
        return (state, "by its name");
    }

    // Marks all that `from` leads to, and counts those that were not marked yet.
    let walk = |from: usize, is_seen: &mut [bool]| {
        let (mut pending, mut count) = (vec![from], 0_usize);
        while let Some(state) = pending.pop() {
            if !mem::replace(&mut is_seen[state], true) {
                count += 1;
                pending.extend(&exits[state]);
            }
        }
        count
    };
    let mut is_seen = vec![false; exits.len()];
    let roots_first = sources.iter().filter(|&&state| !is_target[state]).chain(&sources).copied();
    let unreached = roots_first.filter(|&state| walk(state, &mut is_seen) > 0).take(MAX_CANDIDATES);
    let candidates: Vec<usize> = named.iter().copied().chain(unreached).collect();
    match candidates.into_iter().min_by_key(|&state| Reverse(walk(state, &mut vec![false; exits.len()]))) {
        Some(state) if named.contains(&state) => (state, "by its name"),
        Some(state) if !is_target[state] => (state, "which nothing leads to"),
        Some(state) => (state, "the first that leads to the most others"),
        None => (graph.leaves().next().unwrap_or_default(), "the first state"),
    }
}
