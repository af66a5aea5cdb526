//! W3C State Chart XML.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexSet;
use mien_base::limits;
use mien_json::diagnostic::{quoted, suggest};
use roxmltree::{Document, Node, ParsingOptions};

use super::graph::{NodeRole, SourceEdge, SourceGraph, SourceTrigger};
use super::report::ImportReport;
use super::scan::single_spaced;
use super::scxml_events::{ChartEvents, DelayedSend, without_wildcard};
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
        events: ChartEvents::default(),
        timers: BTreeMap::new(),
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
        reader.events = ChartEvents::of(root, owners.iter().filter_map(|&(element, state)| Some((element, state?))));
        owners.iter().for_each(|&(element, state)| reader.contents(element, state));
        owners.iter().for_each(|&(element, _)| reader.actions(element));
        reader.warn_of_running_timers();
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
    name_on(transition.attribute("event").unwrap_or_default(), transition)
}

fn name_on(event: &str, transition: Node<'_, '_>) -> String {
    let condition = transition.attribute("cond").filter(|condition| !condition.trim().is_empty());
    let condition = condition.map(|condition| format!("[{condition}]")).unwrap_or_default();
    single_spaced(&format!("{event} {condition}"))
}

struct ScxmlReader<'d, 'a, 'r> {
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
    events: ChartEvents<'d, 'a>,
    /// Each `<send>` that has become a timer, by its element's id.
    timers: BTreeMap<u32, DelayedSend<'d, 'a>>,
}

impl<'a> ScxmlReader<'_, 'a, '_> {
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
            "final" => {
                self.finals.entry(group).or_default().push(state);
                (self.graph.states[state].is_end, self.graph.states[state].is_inner_end) =
                    (group.is_none(), group.is_some());
            }
            _ if element.has_attribute("src") => {
                self.report.error(at, "This state's content is in another file", "Copy it into this one.");
            }
            _ => {}
        }
        self.first_states.entry(group).or_insert(state);
        if self.graph.ancestry(state).count() > limits::NESTING {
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
                "initial" | "onentry" | "onexit" => {}
                _ if is_own && !is_state(&child) => self.pass_over(child),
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
        let at = self.place(element);
        children(element).for_each(|action| self.pass_over(action));
        let descriptors: Vec<_> = element.attribute("event").unwrap_or_default().split_whitespace().collect();
        let mut events: IndexSet<&str> = descriptors.iter().flat_map(|it| self.events.matching(it)).collect();
        events.extend(descriptors.is_empty().then_some(""));
        let has_wildcard = descriptors.iter().any(|it| it.ends_with(['*', '.']));
        let triggers = |state: usize| self.graph.triggers.get(&state);
        let is_taken = |event: &str| {
            let name = name_on(event, element);
            let is_preempted = |state| self.graph.ancestry(state).filter_map(triggers).any(|it| it.preempts(&name));
            !earlier.covers(&name) && !owner.is_some_and(is_preempted)
        };
        events.retain(|event| is_taken(event));
        // With no event to stand for, `*` is kept so that its way is not lost.
        if events.is_empty() && descriptors.iter().any(|it| without_wildcard(it).is_empty()) && is_taken("*") {
            events.insert("*");
        }
        earlier.add(&name_of(element));
        let Some(ids) = element.attribute("target").filter(|ids| !ids.trim().is_empty()) else {
            return self.report.warning(
                at,
                "This transition has no target, so it is left out",
                "Give it one to keep it.",
            );
        };
        let Some(to) = self.target(ids, at) else { return };
        if events.is_empty() {
            let cause = "SCXML always takes another transition before this one, so it is left out";
            return self.report.warning(at, cause, "To keep both, give the other a condition or an event of its own.");
        }
        if has_wildcard {
            let cause = "Mien matches an event by its whole name, so this answers only those that the chart names";
            self.report.warning(at, cause, "Add a transition for each other event that it should answer.");
        }
        for event in events {
            let from = owner.unwrap_or_else(|| self.graph.marker(NodeRole::Anywhere, None));
            self.connect(SourceEdge::new(from, to, &name_on(event, element), at), event, owner);
            if !self.graph.has_room(self.graph.states.len(), self.graph.edges.len(), at, self.report) {
                return;
            }
        }
    }

    /// Adds the edges by which a transition of `owner` answers one event, which is empty if it has none.
    fn connect(&mut self, edge: SourceEdge<'a>, event: &str, owner: Option<usize>) {
        // An inner state that answers the event itself comes first.
        let reaches_owner = |graph: &SourceGraph<'_>, state: usize| {
            let mut inner = graph.ancestry(state).take_while(|&it| Some(it) != owner);
            owner.is_none_or(|owner| graph.is_within(state, owner))
                && !inner.any(|it| graph.triggers.get(&it).is_some_and(|own| own.answers(&edge.name)))
        };
        // This event comes as soon as that group has reached a final state.
        let done = event.strip_prefix("done.state.").and_then(|id| self.graph.states.get_index_of(id));
        let done = done.filter(|&group| owner.is_none_or(|owner| self.graph.is_within(group, owner)));
        if let Some(finals) = done.and_then(|group| self.finals.get(&Some(group))) {
            let finals: Vec<_> = finals.iter().copied().filter(|&state| reaches_owner(self.graph, state)).collect();
            return self.graph.connect(&finals, &[edge.to], &edge.name, edge.at, self.report);
        }
        let sends = self.events.timers(event);
        let timers: Vec<_> = sends.iter().copied().filter(|send| reaches_owner(self.graph, send.state)).collect();
        for send in &timers {
            let trigger = Some(SourceTrigger::after(send.seconds));
            self.graph.edges.push(SourceEdge { from: send.state, trigger, ..edge.clone() });
            self.timers.insert(send.element.id().get(), *send);
        }
        let is_sent_around = |send: &DelayedSend<'_, '_>| {
            owner.is_some_and(|owner| owner != send.state && self.graph.is_within(owner, send.state))
        };
        if !sends.is_empty() && timers.is_empty() || sends.iter().any(is_sent_around) {
            let cause = format!("{} is sent with a delay by another state, so it is kept as an event", quoted(event));
            let remedy = "A timer counts from entering its own state. Give this an \"after\", or emit the event.";
            self.report.warning(edge.at, cause, remedy);
        } else if !timers.is_empty() && !self.events.is_sent_otherwise(event) {
            return;
        }
        let trigger = (!event.is_empty()).then(|| SourceTrigger::Event(event.to_owned()));
        self.graph.edges.push(SourceEdge { trigger, ..edge });
    }

    /// Notes what a state does on entry and on exit, other than to start and to cancel its timers.
    fn actions(&mut self, element: Node<'_, 'a>) {
        let blocks = || children(element).filter(|it| ["onentry", "onexit"].contains(&it.tag_name().name()));
        let is_timer = |action: &Node<'_, '_>| self.timers.contains_key(&action.id().get());
        let has_timer = blocks().flat_map(children).any(|action| is_timer(&action));
        let is_read = |action: Node<'_, '_>| is_timer(&action) || has_timer && action.tag_name().name() == "cancel";
        let unread: Vec<_> = blocks().filter(|&block| !children(block).all(is_read)).collect();
        unread.into_iter().for_each(|block| self.pass_over(block));
    }

    /// In SCXML a delayed event still comes once its state is left, unless it is cancelled.
    fn warn_of_running_timers(&mut self) {
        let exits = self.graph.exits();
        let runs_on = |send: &&DelayedSend<'_, '_>| {
            let state = send.element.ancestors().nth(2).into_iter().flat_map(children);
            let mut on_exit = state.filter(|it| it.tag_name().name() == "onexit").flat_map(children);
            let timer = Some(SourceTrigger::after(send.seconds));
            !on_exit.any(|action| action.tag_name().name() == "cancel")
                && self.graph.offered(&exits, send.state).any(|(_, edge)| edge.trigger != timer)
        };
        if let Some(at) = self.timers.values().find(runs_on).map(|send| self.place(send.element)) {
            let cause =
                "A timer stops when its state is left, though this event is never cancelled and would still come";
            self.report.warning(at, cause, "If it should run on, give the timer to a parent of those states.");
        }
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
