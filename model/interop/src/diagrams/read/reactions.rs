//! Which labels are events or timers, in UML's `event [guard] / action`, and which only name a transition.

use std::mem;

use indexmap::IndexSet;
use mien_json::diagnostic::quoted;

use super::duration;
use super::graph::{NodeRole, SourceEdge, SourceGraph, SourceTrigger};
use super::label::{self, Certainty, is_like_a_condition};
use super::label_meaning::LabelMeaning;
use super::number::is_about_one;
use super::report::ImportReport;
use super::scan::{is_among, single_spaced};

const MAX_NAMED: usize = 6;

/// Makes a timer of each label such as `after 3 s`. It comes before the chances are read, so that a timer does not count
/// among the siblings of a weight.
pub fn read_timers(graph: &mut SourceGraph<'_>) {
    for index in 0..graph.edges.len() {
        if may_wait(graph, &graph.edges[index]) {
            let label = single_spaced(&graph.edges[index].name);
            let (head, _) = split(&label);
            let seconds = duration::after_timer_word(head).and_then(duration::seconds);
            let has_chance = || label::number_in(&label).is_some_and(|it| it.certainty == Certainty::Stated);
            graph.edges[index].trigger = seconds.filter(|_| !has_chance()).map(SourceTrigger::after);
        }
    }
}

/// Whether the labels are written as only a statechart's are. Chances must have been read.
pub fn is_statechart(graph: &SourceGraph<'_>) -> bool {
    let shows_it = |edge: &SourceEdge<'_>| {
        let (head, rest) = split(&edge.name);
        edge.trigger.is_some() && !edge.is_restored
            || !events_in(head).is_empty() && (rest.starts_with('[') || rest.starts_with("/ "))
    };
    graph.edges.iter().all(|edge| edge.base.is_none()) && graph.edges.iter().any(shows_it)
}

/// Makes an event of each label that can be one. Chances must have been read.
pub fn read_events(graph: &mut SourceGraph<'_>, is_asked_for: bool, report: &mut ImportReport<'_>) {
    let mut sums = vec![None; graph.states.len()];
    graph.edges.iter().for_each(|edge| edge.base.iter().for_each(|base| *sums[edge.from].get_or_insert(0.0) += base));
    let (mut events, mut first, mut unitless, mut names) = (IndexSet::new(), None, Vec::new(), Vec::new());
    for mut edge in mem::take(&mut graph.edges) {
        let label = edge.name.clone();
        let (head, rest) = split(&label);
        // Beside chances that leave it a share, a label is one more way to go.
        let has_share = sums[edge.from].is_some_and(|sum| sum < 1.0 && !is_about_one(sum));
        let found = if may_wait(graph, &edge) { events_in(head) } else { Vec::new() };
        if has_share && !found.is_empty() {
            names.push((edge.at, label.clone()));
        } else if let Some(seconds) = duration::after_timer_word(head).and_then(duration::amount_in)
            && !found.is_empty()
        {
            unitless.push((edge.at, label.clone()));
            edge.trigger = Some(SourceTrigger::after(seconds));
        } else if !found.is_empty() {
            first.get_or_insert(edge.at);
            for event in &found {
                let name = if found.len() == 1 { label.clone() } else { single_spaced(&format!("{event} {rest}")) };
                graph.edges.push(SourceEdge {
                    name,
                    trigger: Some(SourceTrigger::Event(event.clone())),
                    ..edge.clone()
                });
            }
            if !rest.starts_with('[') {
                graph.answered.extend(found.iter().map(|event| (edge.from, event.clone())));
            }
            events.extend(found);
            continue;
        }
        graph.edges.push(edge);
    }
    if let Some(at) = first.filter(|_| !is_asked_for) {
        let more = events.len().checked_sub(MAX_NAMED + 1).map(|more| format!("and {} more", more + 1));
        let listed: Vec<_> = events.iter().take(MAX_NAMED).map(|event| quoted(event)).chain(more).collect();
        let remedy =
            "Their transitions wait until something emits them. If they are only names, say so (--labels names).";
        report.warning(at, format!("These labels are taken as events: {}", listed.join(", ")), remedy);
    }
    let remedy = "To say so, write it like \"after 3 s\" or \"after 500 ms\".";
    report.warning_of_labels(&unitless, "has no unit, and is taken as seconds", remedy);
    let remedy = "If it is an event, give the transition an \"on\".";
    report.warning_of_labels(&names, "shares what its siblings' chances leave, and is not taken as an event", remedy);
}

/// Says that labels which could be events are not taken as such, unless the diagram's chances show that.
pub fn warn_of_names(graph: &SourceGraph<'_>, report: &mut ImportReport<'_>) {
    if graph.edges.iter().all(|edge| edge.base.is_none()) {
        let could_be = |edge: &&SourceEdge<'_>| may_wait(graph, edge) && !events_in(split(&edge.name).0).is_empty();
        // A number in doubt has a warning of its own.
        let has_number = |name: &str| label::number_in(name).is_some() || label::ends_with_whole_number(name);
        let labels = graph.edges.iter().filter(could_be).filter(|edge| !has_number(&edge.name));
        let labels: Vec<_> = labels.map(|edge| (edge.at, edge.name.clone())).collect();
        let remedy = "If the transitions should wait for their labels, say so (--labels events).";
        report.warning_of_labels(&labels, "is taken as a name, not as an event", remedy);
    }
}

pub fn warn_of_actions(graph: &SourceGraph<'_>, meaning: LabelMeaning, report: &mut ImportReport<'_>) {
    let acts = |edge: &&SourceEdge<'_>| split(&edge.name).1.rsplit(']').next().is_some_and(|it| it.contains('/'));
    let labels: Vec<_> = graph
        .edges
        .iter()
        .filter(|edge| meaning == LabelMeaning::Events || edge.trigger.is_some() || edge.exact_name.is_some())
        .filter(acts)
        .map(|edge| (edge.at, edge.name.clone()))
        .collect();
    report.warning_of_labels(&labels, "has an action, which is not carried over", "Give the transition a \"do\".");
}

/// Whether any label could be a trigger, so that its [`LabelMeaning`] matters. Chances must have been read.
pub fn has_choice(graph: &SourceGraph<'_>) -> bool {
    graph.edges.iter().any(|edge| {
        edge.trigger.is_some() && !edge.is_restored
            || may_wait(graph, edge) && !events_in(split(&edge.name).0).is_empty()
    })
}

/// Nothing waits at a start or a choice, and an edge with a chance is taken by chance.
fn may_wait(graph: &SourceGraph<'_>, edge: &SourceEdge<'_>) -> bool {
    let from = &graph.states[edge.from];
    edge.base.is_none() && edge.trigger.is_none() && from.role != NodeRole::Entry && !from.is_pseudostate
}

/// The trigger of a label, and its guard and action.
pub fn split(label: &str) -> (&str, &str) {
    let (head, rest) = label.split_at(label.find(['[', '/']).unwrap_or(label.len()));
    (head.trim(), rest)
}

/// The events of `noise`, `on noise`, `hit(damage)` or `noise, shout`. A condition has none.
fn events_in(head: &str) -> Vec<String> {
    let first_word = head.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
    let is_alone = first_word.len() == head.len();
    if is_like_a_condition(head)
        || is_among(first_word, "else otherwise") && is_alone
        || is_among(first_word, "if when unless") && head[first_word.len()..].starts_with([' ', '('])
    {
        return Vec::new();
    }
    // A time that Mien cannot work out, such as `after(delay)`, is still waited for.
    if is_among(first_word, "after timeout at every") && !is_alone && head.contains(['(', ' ']) {
        return vec![head.to_owned()];
    }
    let mut depth = 0_usize;
    let is_outside = |&c: &char| {
        depth += usize::from(c == '(');
        let is_outside = depth == 0;
        depth = depth.saturating_sub(usize::from(c == ')'));
        is_outside
    };
    let bare: String = head.strip_prefix("on ").unwrap_or(head).chars().filter(is_outside).collect();
    let events: IndexSet<_> = bare.split(',').map(single_spaced).filter(|event| !event.is_empty()).collect();
    if events.iter().any(|event| event.contains(char::is_alphabetic)) {
        events.into_iter().collect()
    } else {
        Vec::new()
    }
}
