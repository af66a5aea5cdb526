use std::collections::BTreeMap;

use indexmap::IndexMap;

use super::{Report, label};
use crate::foreign::Exact;
use crate::limits;

/// More would not fit in a file. Groups and nested states multiply edges, so a small diagram can ask for more.
const MOST_EDGES: usize = 4_000_000;

/// States and edges as another tool has them.
#[derive(Default)]
pub struct Sketch<'a> {
    /// By id, in the order first mentioned.
    pub states: IndexMap<String, Node>,
    pub edges: Vec<Arrow<'a>>,
    pub start: Option<usize>,
    /// The diagram's title, and remarks that belong to no state.
    pub notes: Vec<String>,
    /// Where each group is written.
    pub places: BTreeMap<usize, &'a str>,
    is_full: bool,
}

#[derive(Clone, Default)]
pub struct Node {
    /// Where its id cannot spell it.
    pub name: Option<String>,
    pub notes: Vec<String>,
    pub tags: Vec<String>,
    pub role: Role,
    /// The group that it is drawn in.
    pub parent: Option<usize>,
}

/// Flattening leaves only states.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Role {
    #[default]
    State,
    /// Its edges show where its group, or the whole machine, starts.
    Entry,
    /// Where its group, or the whole machine, is done.
    Exit,
    /// Only there to shape the drawing.
    Hidden,
}

#[derive(Clone, Default)]
pub struct Arrow<'a> {
    pub from: usize,
    pub to: usize,
    /// Its label without the weight. May be empty.
    pub name: String,
    pub base: Option<f64>,
    pub is_blocked: bool,
    /// Where it is written.
    pub at: &'a str,
}

impl Node {
    pub fn restore(&mut self, exact: Exact) {
        (self.name, self.tags) = (exact.name, exact.tags);
    }
}

impl Arrow<'_> {
    /// A label that was changed since the export counts for more than the digits beside it.
    pub fn restore(&mut self, exact: &Exact) {
        let is_as_labelled = |chance: &f64| self.base.is_some_and(|base| (base - chance).abs() <= chance * 1e-3);
        self.base = exact.chance.filter(is_as_labelled).or(self.base);
        if let Some(name) = self.name.strip_suffix(Exact::BLOCKED).filter(|_| exact.blocked && self.base == Some(0.0)) {
            (self.name, self.is_blocked) = (name.to_owned(), true);
        }
    }
}

impl<'a> Sketch<'a> {
    /// The state with this id, which is added if it is new.
    pub fn state(&mut self, id: &str) -> usize {
        self.states.get_index_of(id).unwrap_or_else(|| self.states.insert_full(id.to_owned(), Node::default()).0)
    }

    pub fn id(&self, state: usize) -> &str {
        self.states.get_index(state).map_or("", |(id, _)| id)
    }

    pub fn name(&self, state: usize) -> &str {
        self.states[state].name.as_deref().unwrap_or(self.id(state))
    }

    /// A state and the groups around it, from the inside out, up to one past the limit.
    pub(crate) fn ancestry(&self, state: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(state), |&inner| self.states[inner].parent).take(limits::NESTING + 2)
    }

    /// The entry or the exit of a group, or of the whole machine. No diagram can spell its id.
    pub fn marker(&mut self, role: Role, group: Option<usize>) -> usize {
        let marker = self.state(&format!("\0{} {group:?}", role as u8));
        (self.states[marker].role, self.states[marker].parent) = (role, group);
        marker
    }

    /// Adds an edge from each of `sources` to each of `targets`, with the name and the weight that `text` gives.
    pub fn connect(&mut self, sources: &[usize], targets: &[usize], text: &str, at: &'a str, report: &mut Report<'_>) {
        let edges = self.edges.len().saturating_add(sources.len().saturating_mul(targets.len()));
        if self.has_room(self.states.len(), edges, at, report) {
            let (name, weight) = label::split(text);
            let base = weight.map(|weight| label::checked(weight, at, report));
            let arrow = |from, to| Arrow { from, to, name: name.clone(), base, is_blocked: false, at };
            self.edges.extend(sources.iter().flat_map(|&from| targets.iter().map(move |&to| arrow(from, to))));
        }
    }

    /// Whether `states` and `edges` are within the limits. If not, the reader should stop.
    pub(crate) fn has_room(&mut self, states: usize, edges: usize, at: &str, report: &mut Report<'_>) -> bool {
        let counts = [(states, limits::STATES, "states"), (edges, MOST_EDGES, "transitions")];
        if let Some((_, limit, what)) = counts.into_iter().find(|(count, limit, _)| !self.is_full && count > limit) {
            let cause = format!("There are more {what} than the limit of {}", limits::written(limit));
            report.error(at, cause, "Import a smaller part.");
            self.is_full = true;
        }
        !self.is_full
    }
}
