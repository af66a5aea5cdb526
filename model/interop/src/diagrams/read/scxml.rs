//! W3C State Chart XML.

use std::collections::{BTreeMap, BTreeSet};

use mien_base::limits;
use mien_json::diagnostic::{quoted, suggest};
use roxmltree::{Document, Node, ParsingOptions};

use super::graph::{NodeRole, SourceGraph};
use super::report::ImportReport;
use super::scan::single_spaced;
use super::triggers::TriggerSet;

const STATE_ELEMENTS: [&str; 4] = ["state", "parallel", "final", "history"];

pub fn is_scxml(text: &str) -> bool {
    text.trim_start().starts_with('<') && (text.contains("<scxml") || text.contains(":scxml"))
}

pub fn read<'a>(text: &'a str, graph: &mut SourceGraph<'a>, report: &mut ImportReport<'a>) {
    let text = text.trim_start();
    // Entities could make a small file huge.
    let options = ParsingOptions { allow_dtd: !text.contains("<!ENTITY"), ..ParsingOptions::default() };
    let document = match Document::parse_with_options(text, options) {
        Ok(document) => document,
        Err(error) => {
            let line = text.lines().nth((error.pos().row as usize).saturating_sub(1)).unwrap_or(text);
            return report.error(
                line.trim(),
                format!("This is not well-formed XML: {error}"),
                "Mend it, or save it again.",
            );
        }
    };
    let mut reader = ScxmlReader {
        text,
        graph,
        report,
        histories: BTreeSet::new(),
        finals: BTreeMap::new(),
        first_states: BTreeMap::new(),
        unread: Vec::new(),
    };
    let root = document.root_element();
    if root.tag_name().name() != "scxml" {
        return reader.report.error(reader.place(root), "The outermost element is not <scxml>", "Give an SCXML file.");
    }
    let mut owners = vec![(root, None)];
    let mut next = 0;
    while let Some(&(element, group)) = owners.get(next).filter(|_| !reader.report.has_errors()) {
        next += 1;
        for child in children(element).filter(is_state) {
            owners.extend(reader.state(child, group).map(|state| (child, Some(state))));
        }
    }
    if !reader.report.has_errors() {
        for (element, state) in owners.iter().filter_map(|&(element, state)| Some((element, state?))) {
            for transition in children(element).filter(|child| child.tag_name().name() == "transition") {
                reader.graph.triggers.entry(state).or_default().add(&name_of(transition));
            }
        }
        owners.into_iter().for_each(|(element, state)| reader.contents(element, state));
        reader.warn_of_unread();
    }
}

/// Those in its own namespace. Editors keep their layouts in others.
fn children<'d, 'a>(element: Node<'d, 'a>) -> impl Iterator<Item = Node<'d, 'a>> {
    let namespace = element.tag_name().namespace();
    element.children().filter(move |child| child.is_element() && child.tag_name().namespace() == namespace)
}

fn is_state(element: &Node<'_, '_>) -> bool {
    STATE_ELEMENTS.contains(&element.tag_name().name())
}

/// `event [cond]`.
fn name_of(transition: Node<'_, '_>) -> String {
    let condition = transition.attribute("cond").filter(|condition| !condition.trim().is_empty());
    let condition = condition.map(|condition| format!("[{condition}]")).unwrap_or_default();
    single_spaced(&format!("{} {condition}", transition.attribute("event").unwrap_or_default()))
}

struct ScxmlReader<'a, 'r> {
    text: &'a str,
    graph: &'r mut SourceGraph<'a>,
    report: &'r mut ImportReport<'a>,
    histories: BTreeSet<usize>,
    /// The final states of each group, and of the whole.
    finals: BTreeMap<Option<usize>, Vec<usize>>,
    /// By the standard, these are the starts where none is named.
    first_states: BTreeMap<Option<usize>, usize>,
    /// Each kind of element that a machine has no place for, where it first stands.
    unread: Vec<(&'a str, &'a str)>,
}

impl<'a> ScxmlReader<'a, '_> {
    /// Its opening tag.
    fn place(&self, element: Node<'_, 'a>) -> &'a str {
        let whole = self.text.get(element.range()).unwrap_or_default();
        whole.split_inclusive('>').next().unwrap_or(whole)
    }

    fn state(&mut self, element: Node<'_, 'a>, group: Option<usize>) -> Option<usize> {
        let (at, kind) = (self.place(element), element.tag_name().name());
        let state = match element.attribute("id") {
            Some(id) if self.graph.states.contains_key(id) => {
                self.report.error(at, format!("There is a state {} already", quoted(id)), "Give each its own id.");
                return None;
            }
            Some(id) => self.graph.state(id),
            None => self.graph.anonymous_state(kind),
        };
        self.graph.states[state].parent = group;
        if children(element).any(|child| is_state(&child)) {
            self.graph.places.insert(state, at);
        }
        match kind {
            "parallel"
                if children(element).filter(|it| is_state(it) && it.tag_name().name() != "history").count() > 1 =>
            {
                let name = quoted(self.graph.name(state));
                self.report
                    .concurrent(at, &format!("{name} has concurrent regions, which have no meaning in a machine"));
            }
            "history" => {
                self.graph.states[state].role = NodeRole::Hidden;
                self.histories.insert(state);
                return None;
            }
            "final" => self.finals.entry(group).or_default().push(state),
            _ if element.has_attribute("src") => {
                self.report.error(at, "This state's content is in another file", "Copy it into this one.");
            }
            _ => {}
        }
        self.first_states.entry(group).or_insert(state);
        if self.graph.ancestry(state).count() > limits::NESTING + 1 {
            self.report.too_deep(at);
        }
        self.graph.has_room(self.graph.states.len(), 0, at, self.report).then_some(state)
    }

    /// The start and the transitions of a state, or of the whole.
    fn contents(&mut self, element: Node<'_, 'a>, owner: Option<usize>) {
        let named = |name: &'static str| move |child: &Node<'_, 'a>| child.tag_name().name() == name;
        let initial = children(element).find(named("initial")).and_then(|it| children(it).find(named("transition")));
        let marked = element.attribute("initial").or(element.attribute("initialstate"));
        let marked = marked.or(initial.and_then(|it| it.attribute("target"))).filter(|ids| !ids.trim().is_empty());
        let at = self.place(initial.unwrap_or(element));
        let start = match marked {
            Some(ids) => self.target(ids, at),
            None => self.first_states.get(&owner).copied(),
        };
        if let Some(start) = start {
            let entry = self.graph.marker(NodeRole::Entry, owner);
            self.graph.connect(&[entry], &[start], "", at, self.report);
        }
        let mut earlier = TriggerSet::default();
        for child in element.children().filter(Node::is_element) {
            let is_own = child.tag_name().namespace() == element.tag_name().namespace();
            match child.tag_name().name() {
                "include" => {
                    self.report.error(self.place(child), "This part is in another file", "Copy it into this one.")
                }
                "transition" if is_own => self.transition(child, owner, &mut earlier),
                name if is_own && name != "initial" && !is_state(&child) => self.pass_over(child),
                _ => {}
            }
        }
    }

    fn target(&mut self, ids: &str, at: &'a str) -> Option<usize> {
        let id = ids.trim();
        match self.graph.states.get_index_of(id) {
            Some(state) if self.histories.contains(&state) => self.report.history(at),
            Some(state) => return Some(state),
            None if id.contains(char::is_whitespace) => {
                self.report.concurrent(at, "This enters several concurrent states")
            }
            None => {
                let ids = self.graph.states.keys().map(String::as_str).filter(|id| !id.starts_with('\0')).take(1000);
                self.report.error(at, format!("There is no state {}", quoted(id)), suggest(id, ids, "add it."));
            }
        }
        None
    }

    /// `earlier` has the transitions before it in its state.
    fn transition(&mut self, element: Node<'_, 'a>, owner: Option<usize>, earlier: &mut TriggerSet) {
        let (at, name) = (self.place(element), name_of(element));
        children(element).for_each(|action| self.pass_over(action));
        let triggers = |state: usize| self.graph.triggers.get(&state);
        let is_preempted = |state| self.graph.ancestry(state).filter_map(triggers).any(|it| it.preempts(&name));
        let is_never_taken = earlier.covers(&name) || owner.is_some_and(is_preempted);
        earlier.add(&name);
        let Some(ids) = element.attribute("target").filter(|ids| !ids.trim().is_empty()) else {
            return self.report.warning(
                at,
                "This transition has no target, so it is left out",
                "Give it one to keep it.",
            );
        };
        let Some(to) = self.target(ids, at) else { return };
        if is_never_taken {
            let cause = "SCXML always takes another transition before this one, so it is left out";
            return self.report.warning(at, cause, "To keep both, give the other a condition or an event of its own.");
        }
        let event = element.attribute("event").unwrap_or_default();
        // This event comes only when that group has reached a final state.
        let done = event.strip_prefix("done.state.").and_then(|id| self.graph.states.get_index_of(id));
        let done = done.filter(|&group| owner.is_none_or(|owner| self.graph.is_within(group, owner)));
        let sources = match (done.and_then(|group| self.finals.get(&Some(group))), owner) {
            (Some(finals), _) => finals.clone(),
            (None, Some(owner)) => vec![owner],
            (None, None) => {
                let is_final =
                    |state| self.finals.get(&None).is_some_and(|finals| finals.binary_search(&state).is_ok());
                let states = self.graph.states.values().enumerate();
                let outermost = states.filter(|(_, node)| node.parent.is_none() && node.role == NodeRole::State);
                let answers = |state| self.graph.triggers.get(&state).is_some_and(|it| it.covers(&name));
                outermost.map(|(state, _)| state).filter(|&state| !is_final(state) && !answers(state)).collect()
            }
        };
        self.graph.connect(&sources, &[to], &name, at, self.report);
    }

    fn pass_over(&mut self, element: Node<'_, 'a>) {
        let name = element.tag_name().name();
        if self.unread.len() < 12 && self.unread.iter().all(|(known, _)| *known != name) {
            self.unread.push((name, self.place(element)));
        }
    }

    fn warn_of_unread(&mut self) {
        if let Some(&(_, at)) = self.unread.first() {
            let names: Vec<_> = self.unread.iter().map(|(name, _)| quoted(name)).collect();
            let cause = format!("Actions and data are not carried over: {}", names.join(", "));
            self.report.warning(at, cause, "Give the transitions behaviours in their place.");
        }
    }
}
