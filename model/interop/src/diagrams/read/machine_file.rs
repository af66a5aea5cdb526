//! The rules by which any source graph becomes a machine.

use std::collections::{BTreeMap, BTreeSet};

use mien_json::diagnostic::{Diagnostic, quoted};
use mien_program::defs::Vocabulary;
use mien_program::files::format::FORMAT;
use serde_json::{Map, Value, json};

use super::graph::{NodeRole, SourceEdge, SourceGraph, SourceTrigger};
use super::label_meaning::LabelMeaning;
use super::report::ImportReport;
use super::{label, shares, start};
use crate::diagrams::widths::state_width;
use crate::layout::NestedLayout;

const STATES_PREVIEWED: usize = 8;

#[derive(Clone, Debug)]
pub struct Imported {
    /// The text of a complete `NAME.machine.json`, with a layout.
    pub text: String,
    pub states: usize,
    pub transitions: usize,
    /// The names of the first few states, the start first.
    pub first_states: Vec<String>,
    /// How the labels were read, where the other [`LabelMeaning`] is possible too.
    pub labels: Option<LabelMeaning>,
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
        self.warn_of_waits(report);
        shares::share_out(&mut self, &ends, report);
        let start = self.start.unwrap_or_else(|| start::guess(&self, &ends, report));
        let (states, transitions, first) = (self.written_states().count(), self.edges.len(), self.entered(start));
        let in_order = [first].into_iter().chain(self.written_states().filter(|&state| state != first));
        let first_states = in_order.take(STATES_PREVIEWED).map(|state| self.name(state).to_owned()).collect();
        let text = mien_json::pretty(&self.file(start, &ends));
        Some(Imported { text, states, transitions, first_states, labels: self.labels, warnings: Vec::new() })
    }

    fn written_states(&self) -> impl Iterator<Item = usize> {
        (0..self.states.len()).filter(|&state| self.states[state].role != NodeRole::Anywhere)
    }

    /// A state that waits for nothing and has no edge to another becomes an end, without its self-loops.
    fn mark_ends(&mut self, report: &mut ImportReport<'_>) -> Vec<bool> {
        let (exits, mut ends) = (self.exits(), vec![false; self.states.len()]);
        for state in self.leaves() {
            let (node, mut offered) = (&self.states[state], self.offered(&exits, state));
            ends[state] = node.is_end && exits[state].is_empty()
                || offered.all(|(_, edge)| edge.trigger.is_none() && self.entered(edge.to) == state);
            if let Some(group) = node.parent.filter(|_| ends[state] && node.is_inner_end) {
                let (name, parent) = (quoted(self.name(state)), quoted(self.name(group)));
                let cause =
                    format!("{name} ends only {parent}, but nothing leads on from there, so it ends the machine");
                let at = self.places.get(&group).copied().unwrap_or_default();
                report.warning(at, cause, "To go on, give it a transition in place of its \"end\".");
            }
        }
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
            let remedy = "To make a transition depend on something, give it a \"when\". Mien draws among all that \
                are offered, whatever their order or their depth.";
            report.warning(first.at, cause, remedy);
        }
    }

    /// Warns where an event or a timer will not do what the source's does.
    fn warn_of_waits(&self, report: &mut ImportReport<'_>) {
        let (exits, mut hurried) = (self.exits(), BTreeSet::new());
        for state in self.leaves() {
            let offered = || self.offered(&exits, state);
            let is_passed_through = self.states[state].is_pseudostate || self.states[state].is_inner_end;
            let waits_itself = offered().any(|(_, edge)| edge.trigger.is_some() && edge.from == state);
            // A state with no trigger of its own is meant to be passed through, unless its way out has a condition.
            let hurries = |edge: &SourceEdge<'_>| waits_itself || label::is_like_a_condition(&edge.name);
            if offered().any(|(_, edge)| edge.trigger.is_some()) && !is_passed_through {
                hurried.extend(offered().filter(|(_, it)| it.trigger.is_none() && hurries(it)).map(|(index, _)| index));
            }
        }
        if let Some(&first) = hurried.first() {
            let more = if hurried.len() > 1 { format!(", like {} more,", hurried.len() - 1) } else { String::new() };
            let cause =
                format!("This transition{more} has no trigger, so it is taken before an event or a timer can come");
            report.warning(self.edges[first].at, cause, "Give it a \"when\", or a behaviour to perform meanwhile.");
        }
        let (built_in, mut said) = (Vocabulary::built_in(), BTreeSet::new());
        for edge in &self.edges {
            if let Some(SourceTrigger::Event(event)) = &edge.trigger
                && built_in.events.id(event).is_some()
                && !edge.is_restored
                && said.insert(event)
            {
                let cause = format!("{} is an event that Mien sends itself", quoted(event));
                report.warning(edge.at, cause, "If yours is another, rename it.");
            }
        }
    }

    fn file(&self, start: usize, ends: &[bool]) -> Value {
        let mut taken = UniqueNames::default();
        let is_written = |&state: &usize| self.states[state].role != NodeRole::Anywhere;
        let name = |state| if is_written(&state) { taken.claim(self.name(state)) } else { "anywhere".to_owned() };
        let names: Vec<String> = (0..self.states.len()).map(name).collect();
        let parents: Vec<_> = self.states.values().map(|node| node.parent.filter(is_written)).collect();
        let states = self.written_states().map(|index| {
            let (node, name, mut state) = (&self.states[index], &names[index], Map::new());
            state.extend(parents[index].map(|parent| ("in".to_owned(), json!(names[parent]))));
            state.extend(node.start.map(|start| ("start".to_owned(), json!(names[start]))));
            state.extend(ends[index].then(|| ("end".to_owned(), json!(true))));
            state.extend((!node.tags.is_empty()).then(|| ("tags".to_owned(), json!(node.tags))));
            state.extend(note(node.notes.iter().filter(|note| *note != name)));
            (name.clone(), Value::Object(state))
        });
        let mut taken = UniqueNames::default();
        let transitions = self.edges.iter().map(|edge| {
            let (from, to) = (&names[edge.from], &names[edge.to]);
            let name = edge.exact_name.as_ref().unwrap_or(&edge.name);
            let name = if name.is_empty() { taken.claim(&format!("{from} to {to}")) } else { taken.claim(name) };
            let mut transition = if is_written(&edge.from) {
                json!({"from": from, "to": to})
            } else {
                json!({"anywhere": true, "to": to})
            };
            match &edge.trigger {
                Some(SourceTrigger::Event(event)) => transition["on"] = json!(event),
                Some(SourceTrigger::Timer(delay)) => transition["after"] = delay.clone(),
                None => {}
            }
            edge.base.into_iter().for_each(|base| transition["base"] = json!(base));
            if edge.is_blocked {
                transition["when"] = json!(false);
            }
            if edge.exact_name.is_some() && edge.name.contains(['[', '/']) {
                transition["note"] = json!(edge.name);
            }
            (name, transition)
        });

        let mut file = Map::from_iter([("format".to_owned(), json!(FORMAT))]);
        file.extend(note(self.notes.iter()));
        file.insert("start".to_owned(), json!(names[start]));
        file.insert("states".to_owned(), states.collect());
        file.insert("transitions".to_owned(), transitions.collect());
        file.insert("layout".to_owned(), self.layout(&names, &parents, start));
        Value::Object(file)
    }

    /// A parent is drawn around its states, and has no place of its own.
    fn layout(&self, names: &[String], parents: &[Option<usize>], start: usize) -> Value {
        let widths: Vec<f64> = names.iter().map(|name| state_width(name)).collect();
        let links: Vec<_> = self.edges.iter().map(|edge| (edge.from, self.entered(edge.to))).collect();
        let places = NestedLayout::new(&widths, parents, &links, Some(self.entered(start))).arrange();
        self.leaves().map(|state| (names[state].clone(), json!(places[state]))).collect()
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
