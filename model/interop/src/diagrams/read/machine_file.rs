//! The rules by which any source graph becomes a machine.

use std::collections::{BTreeMap, BTreeSet};

use mien_json::diagnostic::{Diagnostic, quoted};
use mien_program::files::format::FORMAT;
use serde_json::{Map, Value, json};

use super::graph::SourceGraph;
use super::number::tidy;
use super::report::ImportReport;
use super::{label, start};
use crate::diagrams::widths::state_width;
use crate::layout;

/// Chances written to six digits may miss 1 by this much.
const SUM_TOLERANCE: f64 = 1e-5;
/// Less than this is the rounding of a sum, and no share.
const NOTHING_LEFT: f64 = 1e-12;
const STATES_PREVIEWED: usize = 8;

#[derive(Clone, Debug)]
pub struct Imported {
    /// The text of a complete `NAME.machine.json`, with a layout.
    pub text: String,
    pub states: usize,
    pub transitions: usize,
    /// The names of the first few states, the start first.
    pub first_states: Vec<String>,
    /// All that was guessed, or not carried over as it stood.
    pub warnings: Vec<Diagnostic>,
}

impl SourceGraph<'_> {
    /// Gives nothing where an error has been reported.
    pub fn finish(mut self, report: &mut ImportReport<'_>) -> Option<Imported> {
        self.has_room(self.states.len(), self.edges.len(), "", report);
        if self.states.is_empty() && !report.has_errors() {
            report.error("", "There are no states here", "Add at least one.");
        }
        if report.has_errors() {
            return None;
        }
        let ends = self.mark_ends(report);
        self.warn_of_conditions(report);
        self.share_out_remainders(report);
        let start = self.start.unwrap_or_else(|| start::guess(&self, report));
        let (states, transitions) = (self.states.len(), self.edges.len());
        let in_order = [start].into_iter().chain((0..states).filter(|&state| state != start));
        let first_states = in_order.take(STATES_PREVIEWED).map(|state| self.name(state).to_owned()).collect();
        let text = mien_json::pretty(&self.file(start, &ends));
        Some(Imported { text, states, transitions, first_states, warnings: Vec::new() })
    }

    /// A state with no edge to another becomes an end, without its self-loops.
    fn mark_ends(&mut self, report: &mut ImportReport<'_>) -> Vec<bool> {
        let mut ends = vec![true; self.states.len()];
        self.edges.iter().filter(|edge| edge.from != edge.to).for_each(|edge| ends[edge.from] = false);
        let loops: Vec<_> = self.edges.extract_if(.., |edge| ends[edge.from]).collect();
        if let Some(first) = loops.first() {
            let name = quoted(self.name(first.from));
            let cause = match loops.iter().map(|edge| edge.from).collect::<BTreeSet<_>>().len() - 1 {
                0 => format!("{name} leads only to itself, so it is an end, without its self-loop"),
                more => format!("{name} and {more} more lead only to themselves, so they are ends, without self-loops"),
            };
            report.warning(first.at, cause, "To keep a state going, give it a way to another.");
        }
        ends
    }

    fn warn_of_conditions(&self, report: &mut ImportReport<'_>) {
        let mut guarded = self.edges.iter().filter(|edge| label::is_like_a_condition(&edge.name));
        if let Some(first) = guarded.next() {
            let cause = match guarded.count() {
                0 => format!("The label {} is kept as a name, not as a condition", quoted(&first.name)),
                more => format!("{} and {more} more labels are kept as names, not as conditions", quoted(&first.name)),
            };
            report.warning(first.at, cause, "To make a transition depend on something, give it a \"when\".");
        }
    }

    /// Edges without a number share what their siblings leave of 1.
    fn share_out_remainders(&mut self, report: &mut ImportReport<'_>) {
        let mut order: Vec<usize> = (0..self.edges.len()).collect();
        order.sort_by_key(|&edge| self.edges[edge].from);
        let mut shares = vec![0.0; self.states.len()];
        for siblings in order.chunk_by(|&a, &b| self.edges[a].from == self.edges[b].from) {
            let edges = || siblings.iter().map(|&edge| &self.edges[edge]);
            let (first, sum) = (&self.edges[siblings[0]], edges().filter_map(|edge| edge.base).sum::<f64>());
            let total = || format!("The weights out of {} sum to {}", quoted(self.name(first.from)), tidy(sum));
            match edges().find(|edge| edge.base.is_none()) {
                Some(bare) if 1.0 - sum < NOTHING_LEFT => {
                    let cause = format!("{}, so nothing is left for an edge without a number", total());
                    report.warning(bare.at, cause, "Its base is 0. Give it a number, or lower the others.");
                }
                Some(_) => {
                    shares[first.from] = tidy((1.0 - sum) / edges().filter(|it| it.base.is_none()).count() as f64)
                }
                None if edges().all(|edge| edge.is_blocked) => {}
                None if sum == 0.0 => report.warning(first.at, total(), "They are equally likely until one is raised."),
                None if (sum - 1.0).abs() > SUM_TOLERANCE => {
                    let remedy = "They are kept, and each one's chance is its share of that sum.";
                    report.warning(first.at, total() + ", not 1", remedy);
                }
                None => {}
            }
        }
        self.edges.iter_mut().for_each(|edge| edge.base = edge.base.or(Some(shares[edge.from])));
    }

    fn file(&self, start: usize, ends: &[bool]) -> Value {
        let mut taken = UniqueNames::default();
        let names: Vec<String> = (0..self.states.len()).map(|state| taken.claim(self.name(state))).collect();
        let states = self.states.values().zip(&names).zip(ends).map(|((node, name), &is_end)| {
            let mut state = Map::new();
            state.extend(is_end.then(|| ("end".to_owned(), json!(true))));
            state.extend((!node.tags.is_empty()).then(|| ("tags".to_owned(), json!(node.tags))));
            state.extend(note(node.notes.iter().filter(|note| *note != name)));
            (name.clone(), Value::Object(state))
        });
        let mut taken = UniqueNames::default();
        let transitions = self.edges.iter().map(|edge| {
            let (from, to) = (&names[edge.from], &names[edge.to]);
            let name =
                if edge.name.is_empty() { taken.claim(&format!("{from} to {to}")) } else { taken.claim(&edge.name) };
            let mut transition = json!({"from": from, "to": to, "base": edge.base});
            if edge.is_blocked {
                transition["when"] = json!(false);
            }
            (name, transition)
        });
        let widths: Vec<f64> = names.iter().map(|name| state_width(name)).collect();
        let links: Vec<_> = self.edges.iter().map(|edge| (edge.from, edge.to)).collect();
        let places = layout::arrange(&widths, &links, Some(start)).into_iter().map(|at| json!(at));

        let mut file = Map::from_iter([("format".to_owned(), json!(FORMAT))]);
        file.extend(note(self.notes.iter()));
        file.insert("start".to_owned(), json!(names[start]));
        file.insert("states".to_owned(), states.collect());
        file.insert("transitions".to_owned(), transitions.collect());
        file.insert("layout".to_owned(), names.iter().cloned().zip(places).collect());
        Value::Object(file)
    }
}

fn note<'a>(parts: impl Iterator<Item = &'a String>) -> Option<(String, Value)> {
    let parts: Vec<&str> = parts.map(|part| part.trim()).filter(|part| !part.is_empty()).collect();
    (!parts.is_empty()).then(|| ("note".to_owned(), json!(parts.join("\n"))))
}

/// Names that are given out once. Each keeps the last number tried after it, so that many equal labels stay quick.
#[derive(Default)]
struct UniqueNames(BTreeMap<String, usize>);

impl UniqueNames {
    fn claim(&mut self, wanted: &str) -> String {
        let wanted = if wanted.is_empty() { "unnamed" } else { wanted };
        let (mut name, mut number) = (wanted.to_owned(), self.0.get(wanted).copied().unwrap_or(1));
        while self.0.contains_key(&name) {
            number += 1;
            name = format!("{wanted} {number}");
        }
        self.0.insert(name.clone(), 1);
        self.0.insert(wanted.to_owned(), number);
        name
    }
}
