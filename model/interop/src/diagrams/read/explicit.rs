//! The explicit chains of PRISM and Storm: a `.tra` of transitions, and a `.lab` of labels.

use indexmap::IndexMap;
use mien_json::diagnostic::{quoted, suggest};

use super::graph::{SourceEdge, SourceGraph};
use super::number;
use super::report::ImportReport;
use super::scan::{is_among, is_digits, lines};

const ROW_FORM: &str = "Write a source, a target and a chance, such as 0 1 0.5.";
const NOT_CHAINS: &str = "mdp pomdp ma ctmdp imdp ipomdp idtmc lts smg stpg csg pta popta";

fn rows(text: &str) -> impl Iterator<Item = &str> + Clone {
    let uncommented = lines(text).map(|line| line.split('#').next().unwrap_or(line));
    uncommented.map(|line| line.split("//").next().unwrap_or(line).trim_end()).filter(|line| !line.is_empty())
}

/// A count too large to hold is over every limit.
fn count(word: &str) -> Option<usize> {
    is_digits(word).then(|| word.parse().unwrap_or(usize::MAX))
}

fn is_model_type(row: &str) -> bool {
    is_among(row, "dtmc ctmc") || is_among(row, NOT_CHAINS)
}

pub fn is_chain(text: &str) -> bool {
    let mut rows = rows(text).peekable();
    let is_typed = rows.next_if(|row| is_model_type(row)).is_some();
    rows.next().map_or(is_typed, |row| {
        let mut words = row.split_whitespace();
        let first = words.next().unwrap_or_default();
        (is_digits(first) || first == "STATES") && (is_typed || words.next().is_some_and(is_digits))
    })
}

/// Reports a model that has choices or intervals, if its header shows that.
fn refuse_other_models(report: &mut ImportReport<'_>) {
    let text = report.text;
    let Some(first) = rows(text).next() else { return };
    let comments = lines(text).take_while(|line| line.starts_with('#'));
    let in_comments = comments.filter_map(|line| Some(line.split_once("Transitions (")?.1.split_once(')')?.0));
    if let Some(kind) = in_comments.chain([first]).find(|word| is_among(word, NOT_CHAINS)) {
        return report.not_a_chain(kind, "The file names its kind", &format!("of type {}", kind.to_uppercase()));
    }
    // Three whole numbers could be a transition too, but hardly one that begins past every other source.
    let counts: Option<Vec<usize>> = first.split_whitespace().map(count).collect();
    let Some(&[states, choices, transitions]) = counts.as_deref() else { return };
    let is_below = |row: &str| row.split_whitespace().next().and_then(count).is_some_and(|from| from < states);
    if states > 0 && choices <= transitions && rows(text).skip(1).all(is_below) {
        report.not_a_chain(first, "The header counts choices as well as states and transitions", "an MDP or an LTS");
    }
}

pub fn chain<'a>(graph: &mut SourceGraph<'a>, report: &mut ImportReport<'a>) {
    refuse_other_models(report);
    if report.has_errors() {
        return;
    }
    let says_rates = lines(report.text).next().filter(|line| line.starts_with('#') && line.contains("CTMC"));
    let mut rates = says_rates;
    // What a header promises, and where.
    let (mut states, mut transitions, mut has_begun) = (None, None, false);
    let mut mentioned = Vec::new();
    for row in rows(report.text) {
        let words: Vec<&str> = row.split_whitespace().collect();
        let mut steps = Vec::new();
        match words[..] {
            [word] if !has_begun && is_model_type(word) => rates = word.eq_ignore_ascii_case("ctmc").then_some(row),
            ["STATES", _] if !has_begun => {}
            ["TRANSITIONS", total] if !has_begun => transitions = count(total).zip(Some(row)),
            [size, total] if !has_begun && states.is_none() && is_digits(size) && is_digits(total) => {
                (states, transitions) = (count(size), count(total).zip(Some(row)));
                if !graph.has_room(states.unwrap_or(0), 0, size, report) {
                    return;
                }
            }
            [_, _, to, chance, ..] if is_digits(to) && number::parse(chance).is_some() => {
                return report.not_a_chain(row, "This row has a choice as well as a chance", "an MDP");
            }
            _ if words.iter().any(|word| number::is_interval(word)) => return report.interval(row),
            [from, ref pairs @ ..] if pairs.first().is_some_and(|pair| pair.contains(':')) => {
                for pair in pairs {
                    let mut parts = pair.split(':');
                    let (chance, to) = (parts.next().unwrap_or(pair), parts.next().unwrap_or(pair));
                    steps.push((from, to, chance, parts.next().unwrap_or_default()));
                }
            }
            [from, to, chance] => steps.push((from, to, chance, "")),
            [from, to, chance, action] => steps.push((from, to, chance, action)),
            _ => report.error(row, "This is not a transition", ROW_FORM),
        }
        for (from, to, chance, action) in steps {
            has_begun = true;
            let [from, to] = [from, to].map(|word| state_number(word, states, report));
            let Some(((from, to), base)) = from.zip(to).zip(number::required(chance, report)) else { continue };
            if !graph.has_room(from.max(to).saturating_add(1), graph.edges.len() + 1, row, report) {
                return;
            }
            mentioned.resize(mentioned.len().max(from.max(to) + 1), false);
            (mentioned[from], mentioned[to]) = (true, true);
            graph.edges.push(SourceEdge { base: Some(base), ..SourceEdge::new(from, to, action, row) });
        }
    }
    number_states(graph, states.map_or(mentioned, |count| vec![true; count]));
    if let Some((promised, at)) = transitions.filter(|(it, _)| *it != graph.edges.len() && !report.has_errors()) {
        let cause = format!("The header promises {promised} transitions, and the file has {}", graph.edges.len());
        report.error(at, cause, "If the file was cut short, export it again. If you changed it, correct the header.");
    }
    if let Some(at) = rates {
        let remedy = "The rates are kept as weights, so the endings have the same chances.";
        report.warning(at, "This chain has rates, and the time spent in each state is not carried over", remedy);
    }
}

fn state_number(word: &str, states: Option<usize>, report: &mut ImportReport<'_>) -> Option<usize> {
    match (count(word), states) {
        (None, _) => report.error(word, format!("{} is not a state's number", quoted(word)), ROW_FORM),
        (Some(number), Some(states)) if number >= states => {
            let cause = format!("There is no state {}: the header says that there are {states}, from 0", quoted(word));
            report.error(word, cause, "Correct the number, or the header.");
        }
        (number, _) => return number,
    }
    None
}

/// Adds the states that exist, in the order of their numbers, and points the edges at them.
fn number_states(graph: &mut SourceGraph<'_>, exists: Vec<bool>) {
    let place = |(number, exists): (usize, bool)| if exists { graph.state(&number.to_string()) } else { 0 };
    let places: Vec<usize> = exists.into_iter().enumerate().map(place).collect();
    graph.edges.iter_mut().for_each(|edge| (edge.from, edge.to) = (places[edge.from], places[edge.to]));
}

/// PRISM numbers its labels (`0="init"`, then `7: 0 2`), and Storm spells them out (`7 init done`).
pub fn labels(graph: &mut SourceGraph<'_>, report: &mut ImportReport<'_>) {
    // By the word that the rows use: the name, and whether a state has it.
    let mut declared: IndexMap<&str, (&str, bool)> = IndexMap::new();
    let (mut is_declaring, mut starts) = (false, Vec::new());
    for line in lines(report.text) {
        if line.starts_with('#') || line.starts_with("//") {
            is_declaring =
                line.eq_ignore_ascii_case("#DECLARATION") || is_declaring && !line.eq_ignore_ascii_case("#END");
        } else if is_declaring {
            declared.extend(line.split_whitespace().map(|name| (name, (name, false))));
        } else if line.contains('=') && line.contains('"') {
            let parts: Vec<&str> = line.split('"').collect();
            let pairs =
                parts.chunks_exact(2).map(|pair| (pair[0].trim().trim_end_matches(['=', ' ']), (pair[1], false)));
            declared.extend(pairs);
        } else {
            let (id, words) = line.split_once([':', ' ', '\t']).unwrap_or((line, ""));
            let Some(state) = count(id).and_then(|number| graph.states.get_index_of(&number.to_string())) else {
                let cause = format!("The chain has no state {}", quoted(id));
                report.error(id, cause, "Check that the .tra and the .lab come from the same export.");
                continue;
            };
            for word in words.trim_start_matches([' ', ':']).split_whitespace() {
                let Some((name, is_used)) = declared.get_mut(word) else {
                    let remedy =
                        suggest(word, declared.keys().copied().take(1000), "declare it at the top of the file.");
                    report.error(word, format!("Unknown label {}", quoted(word)), remedy);
                    continue;
                };
                *is_used = true;
                let tags = &mut graph.states[state].tags;
                if !tags.iter().any(|tag| tag == name) {
                    tags.push((*name).to_owned());
                    starts.extend((*name == "init").then_some((state, word)));
                }
            }
        }
    }
    graph.start = starts.first().map(|(state, _)| *state);
    if let [(first, _), (_, at), ..] = starts[..] {
        let remedy = format!("It starts in {}; change \"start\" if you meant another.", graph.id(first));
        report.warning(at, "Several states are initial, and a machine has one start", remedy);
    }
    for (name, _) in declared.values().filter(|(name, is_used)| !is_used && !matches!(*name, "init" | "deadlock")) {
        report.warning(
            name,
            format!("No state has the label {}", quoted(name)),
            "It is left out; tag a state to keep it.",
        );
    }
}
