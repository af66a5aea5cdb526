//! Decides which numbers in a diagram's labels are weights, by looking at the edges out of each state together.

use std::collections::BTreeMap;

use mien_json::diagnostic::quoted;

use super::codes::{self, WholeNumbers};
use super::graph::{SourceEdge, SourceGraph};
use super::label::{self, Certainty, LabelNumber};
use super::number::{self, is_about_one};
use super::report::ImportReport;
use super::scan::{is_digits, single_spaced};

const SAY_SO: &str = "To give a chance, write it like \"wave (30%)\" or \"p = 0.3\".";

/// Moves each weight from its edge's label to its `base`. Refuses a model whose numbers are not one chain's.
pub fn read(graph: &mut SourceGraph<'_>, report: &mut ImportReport<'_>) {
    if let Some(edge) = graph.edges.iter().find(|edge| label::has_interval(&edge.name)) {
        return report.interval(edge.at);
    }
    // An edge that waits is no sibling of those that are drawn.
    let mut exits = graph.exits();
    exits.iter_mut().for_each(|siblings| siblings.retain(|&edge| graph.edges[edge].trigger.is_none()));
    if has_numbered_choices(graph, &exits) {
        return report.not_a_chain(graph.edges[0].at, "Each edge is a numbered choice with no chance", "an LTS");
    }
    let numbers: Vec<_> = graph.edges.iter().map(|edge| number_of(edge).filter(|_| edge.trigger.is_none())).collect();
    match codes::first_symbol(graph, &exits, &numbers) {
        Some(at) => report.warning(at, "The labels are read as inputs, codes or step numbers, not as weights", SAY_SO),
        None => read_labels(graph, &exits, numbers, report),
    }
    graph.edges.iter_mut().for_each(|edge| edge.name = single_spaced(&edge.name));
    read_layout_weights(graph, &exits, report);
}

fn read_labels(
    graph: &mut SourceGraph<'_>,
    exits: &[Vec<usize>],
    mut numbers: Vec<Option<LabelNumber>>,
    report: &mut ImportReport<'_>,
) {
    let has_codes = match codes::whole_numbers(graph, exits, &numbers) {
        WholeNumbers::Weights => false,
        WholeNumbers::Codes => true,
        WholeNumbers::Ambiguous(at) => {
            let cause =
                "The numbers in these labels count up from 1, so they may be weights or only number the choices";
            return report.error(at, cause, "Write a weight like \"wave (weight 1)\", or a number like \"1. wave\".");
        }
    };
    // The labels whose reading the user should check.
    let (mut assumed, mut passed_over) = (Vec::new(), Vec::new());
    for (state, siblings) in exits.iter().enumerate().filter(|(_, siblings)| !siblings.is_empty()) {
        let numbers: Vec<_> = siblings.iter().map(|&edge| numbers[edge].take()).collect();
        if has_several_actions(&numbers) {
            let evidence =
                format!("Several actions out of {} each have chances that make 1", quoted(graph.name(state)));
            return report.not_a_chain(graph.edges[siblings[0]].at, &evidence, "an MDP");
        }
        let is_confirmed = numbers.iter().map(|it| it.as_ref().map(|it| it.value)).sum::<Option<f64>>();
        let is_confirmed = is_confirmed.is_some_and(is_about_one);
        let verdicts = verdicts(&numbers, is_confirmed, has_codes);
        let may_be_weights =
            siblings.len() > 1 && siblings.iter().all(|&edge| label::ends_with_whole_number(&graph.edges[edge].name));
        for ((&edge, number), is_weight) in siblings.iter().zip(numbers).zip(verdicts) {
            let edge = &mut graph.edges[edge];
            let Some(number) = number else {
                passed_over.extend(may_be_weights.then(|| (edge.at, edge.name.clone())));
                continue;
            };
            if !is_weight {
                let is_notable = siblings.len() > 1 && !(number.is_whole && number.certainty == Certainty::Doubtful);
                passed_over.extend((is_notable && number.name != edge.name).then(|| (edge.at, edge.name.clone())));
                continue;
            }
            let is_assumed = match number.certainty {
                Certainty::Stated | Certainty::Ratio => false,
                Certainty::Likely | Certainty::Possible => !is_confirmed,
                Certainty::RatioOrCode => siblings.len() > 1,
                Certainty::Doubtful => edge.unseen_number.is_none() && !number.is_whole,
            };
            if is_assumed {
                assumed.push((edge.at, edge.name.clone()));
            }
            // A label that was changed since the export counts for more than the digits beside it.
            let unrounded = edge.unseen_number.filter(|chance| (number.value - chance).abs() <= chance * 1e-3);
            edge.base = Some(number::checked(unrounded.unwrap_or(number.value), edge.at, report));
            edge.name = number.name;
        }
    }
    let if_not = "If it is a level, an amount or a code, write it as a condition, like \"health < 30%\".";
    warn(&assumed, "is taken as a chance", if_not, report);
    warn(&passed_over, "is not taken as a chance", SAY_SO, report);
}

/// To Graphviz a `weight` only shapes the drawing, but graph libraries save their weights there, on every edge.
fn read_layout_weights(graph: &mut SourceGraph<'_>, exits: &[Vec<usize>], report: &mut ImportReport<'_>) {
    let choices = || exits.iter().filter(|siblings| siblings.len() > 1);
    let is_uneven = |siblings: &&Vec<usize>| {
        let edges = || siblings.iter().map(|&edge| &graph.edges[edge]);
        edges().all(|edge| edge.base.is_none())
            && edges().any(|edge| edge.layout_weight != graph.edges[siblings[0]].layout_weight)
    };
    let Some(at) = choices().find(is_uneven).map(|siblings| graph.edges[siblings[0]].at) else { return };
    let is_weighted = |edge: &SourceEdge<'_>| {
        edge.layout_weight.is_some_and(|weight| weight > 0.0 && edge.base.is_none_or(|base| base == weight))
    };
    if !choices().flatten().all(|&edge| is_weighted(&graph.edges[edge])) {
        return report.warning(at, "The \"weight\" attributes are taken to shape the drawing, not as chances", SAY_SO);
    }
    for edge in graph.edges.iter_mut().filter(|edge| edge.base.is_none()) {
        edge.base = edge.layout_weight.map(|weight| number::checked(weight, edge.at, report));
    }
    let remedy = "If they only shape the drawing, remove them.";
    report.warning(at, "Every choice has a \"weight\" attribute, so these are taken as its weights", remedy);
}

fn warn(labels: &[(&str, String)], verdict: &str, remedy: &str, report: &mut ImportReport<'_>) {
    if let [(at, first), others @ ..] = labels {
        let more = if others.is_empty() { String::new() } else { format!(", and in {} more labels,", others.len()) };
        report.warning(at, format!("The number in {}{more} {verdict}", quoted(&single_spaced(first))), remedy);
    }
}

fn number_of(edge: &SourceEdge<'_>) -> Option<LabelNumber> {
    let beside = |value, certainty| LabelNumber {
        name: edge.name.clone(),
        value,
        certainty,
        is_whole: false,
        is_set_apart: true,
    };
    let stated = edge.base.map(|base| beside(base, Certainty::Stated));
    let unseen = || edge.unseen_number.map(|value| beside(value, Certainty::Doubtful));
    stated.or_else(|| label::number_in(&edge.name)).or_else(unseen)
}

/// Whether each sibling's number is its weight. `is_confirmed` says that all have one, and that they make 1.
fn verdicts(numbers: &[Option<LabelNumber>], is_confirmed: bool, has_codes: bool) -> Vec<bool> {
    let present = || numbers.iter().flatten();
    let plausible = present().filter(|number| number.certainty != Certainty::Doubtful).count();
    let has_bare_sibling = numbers.iter().any(Option::is_none);
    // `x = 0.3` beside `x = 0.7` tests one value twice.
    let names_differ = present().zip(present().skip(1)).any(|(a, b)| a.name != b.name);
    let is_weight = |number: &LabelNumber| match number.certainty {
        Certainty::Stated => true,
        // As a chance, `download 100%` would leave nothing for `cancel`.
        Certainty::Likely => number.value < 1.0 || !has_bare_sibling,
        Certainty::Possible => is_confirmed || plausible > 1,
        Certainty::RatioOrCode if has_codes => false,
        Certainty::Ratio | Certainty::RatioOrCode => is_confirmed || plausible == numbers.len(),
        Certainty::Doubtful => is_confirmed && (number.is_set_apart || names_differ),
    };
    numbers.iter().map(|number| number.as_ref().is_some_and(is_weight)).collect()
}

/// `push:0.9`, `push:0.1` and `knock:1`. What follows an action's name may be an output or a reward.
fn has_several_actions(numbers: &[Option<LabelNumber>]) -> bool {
    let by_action = |ends: &[char]| {
        let mut sums = BTreeMap::<&str, f64>::new();
        for number in numbers.iter().flatten() {
            *sums.entry(number.name.split(ends).next().unwrap_or_default().trim()).or_default() += number.value;
        }
        sums.len() > 1 && sums.values().all(|&sum| is_about_one(sum))
    };
    // `wave (1)` beside `leave (1)` is a ratio.
    numbers.iter().all(|number| number.as_ref().is_some_and(|number| !number.name.is_empty()))
        && numbers.iter().flatten().any(|number| !number.is_whole)
        && (by_action(&[]) || by_action(&['/', ',', '|', '(', ':']) || by_action(&[' ', ',']))
}

/// PRISM draws an LTS with numbered states, and labels the edges out of each `0:action`, `1:action` and so on.
fn has_numbered_choices(graph: &SourceGraph<'_>, exits: &[Vec<usize>]) -> bool {
    let is_numbered = |(place, &edge): (usize, &usize)| {
        let (index, action) = graph.edges[edge].name.split_once(':').unwrap_or((&graph.edges[edge].name, ""));
        is_digits(graph.id(graph.edges[edge].from)) && index.parse() == Ok(place) && number::parse(action).is_none()
    };
    graph.edges.iter().any(|edge| edge.name.contains(':'))
        && exits.iter().all(|siblings| siblings.iter().enumerate().all(is_numbered))
}
