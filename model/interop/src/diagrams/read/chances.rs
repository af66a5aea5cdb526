//! Decides which numbers in a diagram's labels are weights, by looking at the edges out of each state together.

use std::collections::BTreeMap;

use mien_json::diagnostic::quoted;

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
    let exits = graph.exits();
    if has_numbered_choices(graph, &exits) {
        return report.not_a_chain(graph.edges[0].at, "Each edge is a numbered choice with no chance", "an LTS");
    }
    if let Some(at) = first_input_symbol(&graph.edges).or_else(|| first_step_number(&graph.edges)) {
        graph.edges.iter_mut().for_each(|edge| edge.name = single_spaced(&edge.name));
        return report.warning(at, "The labels are read as inputs or step numbers, and not as weights", SAY_SO);
    }
    // The labels whose reading the user should check.
    let (mut assumed, mut passed_over) = (Vec::new(), Vec::new());
    for (state, siblings) in exits.iter().enumerate().filter(|(_, siblings)| !siblings.is_empty()) {
        let numbers: Vec<_> = siblings.iter().map(|&edge| number_of(&graph.edges[edge])).collect();
        if has_several_actions(&numbers) {
            let evidence =
                format!("Several actions out of {} each have chances that make 1", quoted(graph.name(state)));
            return report.not_a_chain(graph.edges[siblings[0]].at, &evidence, "an MDP");
        }
        let is_confirmed = numbers.iter().map(|it| it.as_ref().map(|it| it.value)).sum::<Option<f64>>();
        let is_confirmed = is_confirmed.is_some_and(is_about_one);
        let verdicts = verdicts(&numbers, is_confirmed);
        for ((&edge, number), is_weight) in siblings.iter().zip(numbers).zip(verdicts) {
            let edge = &mut graph.edges[edge];
            let Some(number) = number else { continue };
            if !is_weight {
                let is_notable = siblings.len() > 1 && !(number.is_whole && number.certainty == Certainty::Doubtful);
                passed_over.extend((is_notable && number.name != edge.name).then(|| (edge.at, edge.name.clone())));
                continue;
            }
            if !is_confirmed && matches!(number.certainty, Certainty::Likely | Certainty::Possible) {
                assumed.push((edge.at, edge.name.clone()));
            }
            // A label that was changed since the export counts for more than the digits beside it.
            let unrounded = edge.unseen_number.filter(|chance| (number.value - chance).abs() <= chance * 1e-3);
            edge.base = Some(number::checked(unrounded.unwrap_or(number.value), edge.at, report));
            edge.name = number.name;
        }
    }
    graph.edges.iter_mut().for_each(|edge| edge.name = single_spaced(&edge.name));
    let if_not = "If it is a level or an amount, write it as a condition, like \"health < 30%\".";
    warn(&assumed, "is taken as a chance", if_not, report);
    warn(&passed_over, "is not taken as a chance", SAY_SO, report);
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
fn verdicts(numbers: &[Option<LabelNumber>], is_confirmed: bool) -> Vec<bool> {
    let present = || numbers.iter().flatten();
    let plausible = present().filter(|number| number.certainty != Certainty::Doubtful).count();
    // `x = 0.3` beside `x = 0.7` tests one value twice.
    let names_differ = present().zip(present().skip(1)).any(|(a, b)| a.name != b.name);
    let is_weight = |number: &LabelNumber| match number.certainty {
        Certainty::Stated | Certainty::Likely => true,
        Certainty::Possible => is_confirmed || plausible > 1,
        Certainty::Ratio => is_confirmed || plausible == numbers.len(),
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

/// An automaton's edges are labelled `0`, `1`, `0,1` or `1/0`. A chain has fractions, and no edge of no chance.
fn first_input_symbol<'a>(edges: &[SourceEdge<'a>]) -> Option<&'a str> {
    let is_symbols = |label: &str| is_digits(label) || label.chars().all(|c| "01,/ ".contains(c));
    let is_zero = |label: &str| label.starts_with('0') && !label.contains(',') || label.ends_with("/0");
    let labels = || edges.iter().map(|edge| (edge, edge.name.trim()));
    let (first, _) = labels().find(|(_, label)| is_symbols(label) && is_zero(label))?;
    let is_no_chance = |edge: &SourceEdge<'_>, label: &str| is_symbols(label) || number_of(edge).is_none();
    labels().all(|(edge, label)| is_no_chance(edge, label)).then_some(first.at)
}

/// Edges that are numbered 1, 2, 3 and so on across several states show an order.
fn first_step_number<'a>(edges: &[SourceEdge<'a>]) -> Option<&'a str> {
    let numbered = edges.iter().filter_map(|edge| Some((number_of(edge)?, edge)));
    let steps = numbered
        .map(|(number, edge)| (number.is_whole && number.name.is_empty()).then_some((number.value as usize, edge)));
    let mut steps: Vec<_> = steps.collect::<Option<_>>()?;
    steps.sort_by_key(|(step, _)| *step);
    let (_, first) = steps.first().filter(|_| steps.len() > 2)?;
    let is_in_order = steps.iter().zip(1..).all(|((step, _), place)| *step == place);
    (is_in_order && steps.iter().any(|(_, edge)| edge.from != first.from)).then_some(first.at)
}
