use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;
use mien_base::limits;

use super::label_meaning::LabelMeaning;
use super::report::ImportReport;
use super::triggers::TriggerSet;

/// More would not fit in a file. Groups and nested states multiply edges, so a small diagram can ask for more.
const MAX_EDGES: usize = 4_000_000;

/// States and edges as another tool has them.
#[derive(Default)]
pub struct SourceGraph<'a> {
    /// By id, in the order first mentioned.
    pub states: IndexMap<String, SourceNode>,
    pub edges: Vec<SourceEdge<'a>>,
    /// Only where the file marks it.
    pub start: Option<usize>,
    /// The diagram's title, and remarks that belong to no state.
    pub notes: Vec<String>,
    /// Where each group is written.
    pub places: BTreeMap<usize, &'a str>,
    /// In SCXML, what each state answers itself, so that its groups' edges are not taken for it.
    pub triggers: BTreeMap<usize, TriggerSet>,
    /// The same from UML's labels: each state with each event that it answers without a guard.
    pub answered: BTreeSet<(usize, String)>,
    /// How the labels were read, where they could be read another way.
    pub labels: Option<LabelMeaning>,
    is_full: bool,
}

#[derive(Clone, Default)]
pub struct SourceNode {
    /// Where its id cannot spell it.
    pub name: Option<String>,
    pub notes: Vec<String>,
    pub tags: Vec<String>,
    pub role: NodeRole,
    /// The group that it is drawn in.
    pub parent: Option<usize>,
    /// Whether a later mention in another group leaves it where it is.
    pub is_parent_fixed: bool,
    /// A choice or a connection point. Nothing waits there, so it does not get its group's ways out.
    pub is_pseudostate: bool,
    /// The file says that it ends the machine, so it does not get the ways out that leave from anywhere.
    pub is_end: bool,
    /// The file says that it ends its group, and no more.
    pub is_inner_end: bool,
    /// Once the nesting is settled: whether it has states within it.
    pub is_parent: bool,
    /// For a parent, the state within it that is written as its start.
    pub start: Option<usize>,
    /// For a parent, the innermost state that a transition to it comes to.
    pub entry: Option<usize>,
}

/// Settling the nesting leaves only states, and `Anywhere`.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum NodeRole {
    #[default]
    State,
    /// Its edges show where its group, or the whole machine, starts.
    Entry,
    /// Where its group, or the whole machine, is done.
    Exit,
    /// Its edges leave from every state. Once the nesting is settled, it is the parent of the outermost states.
    Anywhere,
    /// Only there to shape the drawing.
    Hidden,
}

#[derive(Clone, PartialEq)]
pub enum SourceTrigger {
    Event(String),
    /// Seconds, or an expression for them.
    Timer(serde_json::Value),
}

#[derive(Clone, Default)]
pub struct SourceEdge<'a> {
    pub from: usize,
    pub to: usize,
    /// Its label, less the weight once that has been read. May be empty.
    pub name: String,
    pub base: Option<f64>,
    pub trigger: Option<SourceTrigger>,
    /// A number beside the label: the unrounded chance in one of Mien's exports, or a DOT `weight`.
    pub unseen_number: Option<f64>,
    /// A DOT `weight`, whatever its size.
    pub layout_weight: Option<f64>,
    pub is_blocked: bool,
    /// Whether it is from one of Mien's exports, and so means what it would in a machine.
    pub is_restored: bool,
    /// In such an export, the transition's name where its label shows something else.
    pub exact_name: Option<String>,
    /// In such an export, how many arrows stand for this transition from anywhere.
    pub copies: usize,
    /// Where it is written.
    pub at: &'a str,
}

impl SourceTrigger {
    pub fn after(seconds: f64) -> Self {
        Self::Timer(mien_json::number(seconds))
    }
}

impl<'a> SourceEdge<'a> {
    pub fn new(from: usize, to: usize, label: &str, at: &'a str) -> Self {
        Self { from, to, name: label.to_owned(), at, ..Self::default() }
    }
}

impl<'a> SourceGraph<'a> {
    /// The state with this id, which is added if it is new.
    pub fn state(&mut self, id: &str) -> usize {
        let known = self.states.get_index_of(id);
        known.unwrap_or_else(|| self.states.insert_full(id.to_owned(), SourceNode::default()).0)
    }

    /// Adds a state that no id in the file can mean.
    pub fn anonymous_state(&mut self, name: &str) -> usize {
        let state = self.state(&format!("\0#{}", self.states.len()));
        self.states[state].name = Some(name.to_owned());
        state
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

    /// Whether `state` is `group`, or is somewhere within it.
    pub fn is_within(&self, state: usize, group: usize) -> bool {
        self.ancestry(state).any(|outer| outer == group)
    }

    /// Puts a state in a group, unless its group is fixed or it would then be within itself.
    pub fn move_into(&mut self, state: usize, group: usize, is_fixed: bool) {
        if !self.states[state].is_parent_fixed && !self.is_within(group, state) {
            (self.states[state].parent, self.states[state].is_parent_fixed) = (Some(group), is_fixed);
        }
    }

    /// The entry or the exit of a group, or of the whole machine. No diagram can spell its id.
    pub fn marker(&mut self, role: NodeRole, group: Option<usize>) -> usize {
        let marker = self.state(&format!("\0{} {group:?}", role as u8));
        (self.states[marker].role, self.states[marker].parent) = (role, group);
        marker
    }

    /// Adds an edge from each of `from` to each of `to`.
    pub fn connect(&mut self, from: &[usize], to: &[usize], label: &str, at: &'a str, report: &mut ImportReport<'_>) {
        let edges = self.edges.len().saturating_add(from.len().saturating_mul(to.len()));
        if self.has_room(self.states.len(), edges, at, report) {
            let edges_from = |&from: &usize| to.iter().map(move |&to| SourceEdge::new(from, to, label, at));
            self.edges.extend(from.iter().flat_map(edges_from));
        }
    }

    /// The indexes of the edges out of each state.
    pub fn exits(&self) -> Vec<Vec<usize>> {
        let mut exits = vec![Vec::new(); self.states.len()];
        self.edges.iter().enumerate().for_each(|(index, edge)| exits[edge.from].push(index));
        exits
    }

    /// The states with none within them.
    pub fn leaves(&self) -> impl Iterator<Item = usize> {
        (0..self.states.len()).filter(|&state| !self.states[state].is_parent)
    }

    /// The innermost state that a transition to `state` comes to.
    pub fn entered(&self, state: usize) -> usize {
        self.states[state].entry.unwrap_or(state)
    }

    /// A state's own edges and then its parents', each with its index. `exits` is from [`Self::exits`].
    pub fn offered(&self, exits: &[Vec<usize>], state: usize) -> impl Iterator<Item = (usize, &SourceEdge<'a>)> {
        self.ancestry(state).flat_map(move |from| &exits[from]).map(|&edge| (edge, &self.edges[edge]))
    }

    /// Whether `states` and `edges` are within the limits. If not, the reader should stop.
    pub(crate) fn has_room(&mut self, states: usize, edges: usize, at: &str, report: &mut ImportReport<'_>) -> bool {
        let counts = [(states, limits::STATES, "states"), (edges, MAX_EDGES, "transitions")];
        if let Some((_, limit, what)) = counts.into_iter().find(|(count, limit, _)| !self.is_full && count > limit) {
            let cause = format!("There are more {what} than the limit of {}", limits::written(limit));
            report.error(at, cause, "Import a smaller part.");
            self.is_full = true;
        }
        !self.is_full
    }
}
