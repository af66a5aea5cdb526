//! Whole numbers in labels that are not weights: an automaton's inputs, step numbers and status codes.

use super::graph::{SourceEdge, SourceGraph};
use super::label::{Certainty, LabelNumber};
use super::scan::{is_among, is_digits};

const CODE_WORDS: &str = "code status errno http rc port option key button menu id";

/// What the numbers in a diagram's labels like `wave (3)` are.
pub enum WholeNumbers<'a> {
    Weights,
    Codes,
    /// They count 1, 2, 3 out of each state, as weights or as a menu might. Holds the first such edge.
    Ambiguous(&'a str),
}

/// `numbers` has the number of each edge. One diagram is taken to use one notation throughout.
pub fn whole_numbers<'a>(
    graph: &SourceGraph<'a>,
    exits: &[Vec<usize>],
    numbers: &[Option<LabelNumber>],
) -> WholeNumbers<'a> {
    let whole = |&edge: &usize| {
        numbers[edge].as_ref().filter(|it| it.certainty == Certainty::RatioOrCode).map(|it| it.value as u64)
    };
    let choices = exits.iter().filter(|siblings| siblings.len() > 1);
    let choices = choices.filter_map(|siblings| Some((siblings, siblings.iter().map(whole).collect::<Option<_>>()?)));
    let choices: Vec<(_, Vec<u64>)> = choices.collect();
    let has_fractions = numbers.iter().flatten().any(|it| !it.is_whole && it.certainty != Certainty::Doubtful);
    let is_codes = |(siblings, values): &(&Vec<usize>, Vec<u64>)| {
        let sum = values.iter().fold(0, |sum: u64, value| sum.saturating_add(*value));
        let has_code_word = |&edge: &usize| {
            graph.edges[edge].name.split(|c: char| !c.is_alphabetic()).take(64).any(|it| is_among(it, CODE_WORDS))
        };
        let makes_a_whole = sum == 100 || sum == 1 && has_fractions;
        !makes_a_whole && (values.contains(&0) || is_http(values) || siblings.iter().all(has_code_word))
    };
    let counts_up = |(_, values): &(_, Vec<u64>)| values.iter().zip(1..).all(|(value, place)| *value == place);
    match choices.first() {
        None if !has_fractions => WholeNumbers::Codes,
        _ if choices.iter().any(is_codes) => WholeNumbers::Codes,
        Some((siblings, _)) if choices.iter().all(counts_up) => WholeNumbers::Ambiguous(graph.edges[siblings[0]].at),
        _ => WholeNumbers::Weights,
    }
}

/// Weights this large are round, or counts that are seldom all in this range.
fn is_http(values: &[u64]) -> bool {
    let is_status = |value: &u64| matches!(value, 200..=206 | 301..=308 | 400..=429 | 500..=504);
    values.iter().all(is_status) && values.iter().any(|value| *value != values[0])
}

/// The first edge of a diagram whose labels hold no weights, but inputs, steps or bare status codes.
pub fn first_symbol<'a>(
    graph: &SourceGraph<'a>,
    exits: &[Vec<usize>],
    numbers: &[Option<LabelNumber>],
) -> Option<&'a str> {
    let statuses = || {
        let whole = |number: &LabelNumber| (number.is_whole && number.name.is_empty()).then_some(number.value as u64);
        let values: Vec<u64> = numbers.iter().flatten().map(whole).collect::<Option<_>>()?;
        numbers.iter().position(Option::is_some).filter(|_| is_http(&values)).map(|edge| graph.edges[edge].at)
    };
    first_input(&graph.edges, exits, numbers).or_else(|| first_step(&graph.edges, numbers)).or_else(statuses)
}

/// An automaton's edges are labelled `0`, `1`, `0,1` or `1/0`. A chain has fractions, and no edge of no chance.
fn first_input<'a>(edges: &[SourceEdge<'a>], exits: &[Vec<usize>], numbers: &[Option<LabelNumber>]) -> Option<&'a str> {
    let label = |edge: usize| edges[edge].name.trim();
    let is_list = |label: &str| label.contains(',') && label.split(',').all(|it| it.len() == 1 && is_digits(it));
    // `0,2` is a decimal beside `0,8`, and a list beside `1`.
    let has_lists = exits.iter().any(|siblings| {
        siblings.iter().any(|&edge| is_list(label(edge))) && siblings.iter().any(|&edge| is_digits(label(edge)))
    });
    let is_symbols =
        |label: &str| is_digits(label) || label.chars().all(|c| "01,/ ".contains(c)) || has_lists && is_list(label);
    let has_zero =
        |label: &str| label.starts_with('0') && (!label.contains(',') || is_list(label)) || label.ends_with("/0");
    let first = (0..edges.len()).find(|&edge| is_symbols(label(edge)) && has_zero(label(edge)))?;
    (0..edges.len()).all(|edge| is_symbols(label(edge)) || numbers[edge].is_none()).then_some(edges[first].at)
}

/// Edges that are numbered 1, 2, 3 and so on across several states show an order.
fn first_step<'a>(edges: &[SourceEdge<'a>], numbers: &[Option<LabelNumber>]) -> Option<&'a str> {
    let is_step = |it: &LabelNumber| it.is_whole && it.name.is_empty() || it.certainty == Certainty::RatioOrCode;
    let numbered = numbers.iter().zip(edges).filter_map(|(number, edge)| Some((number.as_ref()?, edge)));
    let steps = numbered.map(|(number, edge)| is_step(number).then_some((number.value as usize, edge)));
    let mut steps: Vec<_> = steps.collect::<Option<_>>()?;
    steps.sort_by_key(|(step, _)| *step);
    let (_, first) = steps.first().filter(|_| steps.len() > 2)?;
    let is_in_order = steps.iter().zip(1..).all(|((step, _), place)| *step == place);
    (is_in_order && steps.iter().any(|(_, edge)| edge.from != first.from)).then_some(first.at)
}
