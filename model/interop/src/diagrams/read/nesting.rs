//! Settles which states lie within which and where each group starts, and takes out the start and end marks.

use std::collections::BTreeSet;
use std::mem;

use mien_base::limits;
use mien_json::diagnostic::quoted;

use super::graph::{NodeRole, SourceEdge, SourceGraph, SourceTrigger};
use super::report::ImportReport;
use super::scan::is_among;

/// Whether a group with this name or title explains the drawing's symbols.
pub fn is_legend_name(name: &str) -> bool {
    is_among(name.trim_matches(|c: char| !c.is_alphabetic()), "legend legende légende leyenda legenda")
}

impl<'a> SourceGraph<'a> {
    /// Leaves only states, each parent with its start, and each edge on a state whose inner states all offer it.
    pub fn nest(&mut self, report: &mut ImportReport<'_>) {
        let count = self.states.len();
        if let Some(state) = (0..count).find(|&state| self.ancestry(state).count() > limits::NESTING) {
            return report.too_deep(self.place_of(self.states[state].parent.unwrap_or(state)));
        }
        self.hide_legends(report);
        self.resolve_exits(report);
        let marked = self.resolve_entries(report);
        let is_state: Vec<_> = self.states.values().map(|node| node.role == NodeRole::State).collect();
        for state in 0..count {
            let parent = self.ancestry(state).skip(1).find(|&group| is_state[group]);
            self.states[state].parent = parent;
        }
        let anywhere = self.states.values().position(|node| node.role == NodeRole::Anywhere);
        self.edges.retain(|edge| (is_state[edge.from] || Some(edge.from) == anywhere) && is_state[edge.to]);
        self.choose_starts(&marked.into_iter().map(|it| it.filter(|&it| is_state[it])).collect::<Vec<_>>(), report);

        let mut is_kept = is_state.clone();
        if let Some(anywhere) = anywhere.filter(|_| is_state.contains(&true)) {
            self.states.values_mut().for_each(|node| node.parent = node.parent.or(Some(anywhere)));
            (self.states[anywhere].parent, self.states[anywhere].is_parent, is_kept[anywhere]) = (None, true, true);
        }
        let (mut children, mut within) = (vec![Vec::new(); count], vec![0_usize; count]);
        for state in (0..count).filter(|&state| is_state[state]) {
            self.states[state].parent.into_iter().for_each(|parent| children[parent].push(state));
            self.ancestry(state).for_each(|group| within[group] += usize::from(!self.states[state].is_parent));
        }
        if self.has_room(count, self.edges.iter().map(|edge| within[edge.from]).sum(), "", report) {
            self.narrow_edges(&children, report);
            self.keep_only(&is_kept);
        }
    }

    /// `marked` has the marked start of each group and, last, of the whole.
    fn choose_starts(&mut self, marked: &[Option<usize>], report: &mut ImportReport<'_>) {
        let (count, likely) = (self.states.len(), self.likely_starts());
        // A group's mark may point at a plain state that is drawn elsewhere.
        let usable = |group: usize| {
            let is_usable =
                |&start: &usize| start != group && (likely[start].is_none() || self.is_within(start, group));
            likely[group].and(marked[group].filter(is_usable))
        };
        let usable: Vec<_> = (0..count).map(usable).collect();
        let path = |state: usize| std::iter::successors(Some(state), |&group: &usize| usable[group].or(likely[group]));
        let entered: Vec<usize> = (0..count).filter_map(|state| path(state).last()).collect();
        let starts_within: Vec<_> = (0..count).map(|state| self.is_within(entered[state], state)).collect();
        let named = |state: usize| if starts_within[state] { state } else { entered[state] };

        let (mut needs_start, mut members) = (vec![false; count], vec![0; count]);
        let targets = self.edges.iter().map(|edge| edge.to).chain(marked.iter().flatten().copied());
        targets
            .chain((0..count).filter(|&it| usable[it].is_some()))
            .flat_map(path)
            .for_each(|it| needs_start[it] = true);
        let states = self.states.values().filter(|node| node.role == NodeRole::State);
        states.filter_map(|node| node.parent).for_each(|group| members[group] += 1);
        for (group, start) in (0..count).filter_map(|group| Some((group, usable[group].or(likely[group])?))) {
            if needs_start[group] && usable[group].is_none() && members[group] > 1 {
                let (name, start) = (quoted(self.name(group)), quoted(self.name(start)));
                let cause = format!("Nothing marks the start within {name}, so its start is a guess: {start}");
                report.warning(self.place_of(group), cause, "If it is another, change that state's \"start\".");
            }
            let node = &mut self.states[group];
            (node.is_parent, node.entry) = (true, Some(entered[group]));
            node.start = (needs_start[group] && starts_within[group]).then(|| named(start));
        }
        self.start = marked[count].map(named);
        self.edges.iter_mut().for_each(|edge| edge.to = named(edge.to));
    }

    /// Mien offers a parent's transition in every state within. So one that some of them pass over is moved to the others.
    fn narrow_edges(&mut self, children: &[Vec<usize>], report: &mut ImportReport<'_>) {
        for mut edge in mem::take(&mut self.edges) {
            let (mut sources, mut declining) = (Vec::new(), None);
            self.gather_sources(edge.from, &edge, children, &mut sources, &mut declining);
            if let Some(state) = declining {
                let why = if self.states[state].is_pseudostate {
                    "is only passed through"
                } else {
                    "has one that comes first"
                };
                let cause = format!(
                    "{} {why}, so this transition is given to the other states one by one",
                    quoted(self.name(state))
                );
                report.warning(edge.at, cause, "From their parent, it would be offered there too.");
                sources.retain(|&state| !self.states[state].is_end);
                self.edges.extend(sources.into_iter().map(|from| SourceEdge { from, ..edge.clone() }));
                continue;
            }
            // Only a transition that names a parent restarts its timers.
            let stays_within = edge.to != edge.from && self.is_within(edge.to, edge.from);
            let is_timer = matches!(edge.trigger, Some(SourceTrigger::Timer(_)));
            if is_timer && stays_within && !edge.is_restored && self.states[edge.from].role == NodeRole::State {
                if self.states[edge.from].start.is_some() && self.entered(edge.from) == self.entered(edge.to) {
                    edge.to = edge.from;
                } else {
                    let cause = format!(
                        "This timer leads to a state within {}, so it does not start again",
                        quoted(self.name(edge.from))
                    );
                    report.warning(
                        edge.at,
                        cause,
                        "It stays due until that is left. Give it a \"when\", or lead it to the parent.",
                    );
                }
            }
            self.edges.push(edge);
        }
    }

    /// Adds the outermost states at or within `state` that offer `edge` throughout. Returns whether `state` is one.
    fn gather_sources(
        &self,
        state: usize,
        edge: &SourceEdge<'_>,
        children: &[Vec<usize>],
        sources: &mut Vec<usize>,
        declining: &mut Option<usize>,
    ) -> bool {
        let own = self.triggers.get(&state);
        let declines = state != edge.from
            && match &edge.trigger {
                // A copy would count from entering each state.
                Some(SourceTrigger::Timer(_)) => false,
                Some(SourceTrigger::Event(event)) => {
                    own.is_some_and(|own| own.answers(&edge.name)) || self.answered.contains(&(state, event.clone()))
                }
                None => self.states[state].is_pseudostate || own.is_some_and(|own| own.covers(&edge.name)),
            };
        if declines {
            declining.get_or_insert(state);
            return false;
        }
        let (before, mut is_whole) = (sources.len(), true);
        for &child in &children[state] {
            is_whole &= self.gather_sources(child, edge, children, sources, declining);
        }
        if is_whole {
            sources.truncate(before);
            sources.push(state);
        }
        is_whole
    }

    fn keep_only(&mut self, is_kept: &[bool]) {
        let mut kept = 0..;
        let places: Vec<_> = is_kept.iter().map(|&is_kept| is_kept.then(|| kept.next()).flatten()).collect();
        let place = |state: Option<usize>| places[state?];
        self.start = place(self.start);
        self.places = self.places.iter().filter_map(|(&group, &at)| Some((places[group]?, at))).collect();
        for node in self.states.values_mut() {
            (node.parent, node.start, node.entry) = (place(node.parent), place(node.start), place(node.entry));
        }
        self.edges.retain_mut(|edge| {
            places[edge.from].zip(places[edge.to]).map(|ends| (edge.from, edge.to) = ends).is_some()
        });
        let mut is_kept = is_kept.iter();
        self.states.retain(|_, _| is_kept.next() == Some(&true));
    }

    fn place_of(&self, group: usize) -> &'a str {
        self.places.get(&group).copied().unwrap_or_default()
    }

    /// A group called Legend that no edge enters or leaves is no part of the machine.
    fn hide_legends(&mut self, report: &mut ImportReport<'_>) {
        let is_called_so = |group: &usize| {
            is_legend_name(self.name(*group)) || self.states[*group].notes.iter().any(|title| is_legend_name(title))
        };
        let mut legends: BTreeSet<usize> = self.places.keys().copied().filter(is_called_so).collect();
        if legends.is_empty() {
            return;
        }
        for edge in &self.edges {
            for (inside, outside) in [(edge.from, edge.to), (edge.to, edge.from)] {
                let crossed = self.ancestry(inside).filter(|&group| !self.is_within(outside, group));
                crossed.for_each(|it| _ = legends.remove(&it));
            }
        }
        let is_hidden = |state| self.ancestry(state).any(|group| legends.contains(&group));
        let is_hidden: Vec<bool> = (0..self.states.len()).map(is_hidden).collect();
        self.edges.retain(|edge| !is_hidden[edge.from]);
        for (node, _) in self.states.values_mut().zip(is_hidden).filter(|(_, is_hidden)| *is_hidden) {
            node.role = NodeRole::Hidden;
        }
        for legend in legends {
            report.warning(self.place_of(legend), "This legend is left out", "To keep its states, rename it.");
        }
    }

    /// Of each group, the first that it holds, preferring one that leads on and that no other there leads to.
    /// Its marks alone do not make a state a group.
    fn likely_starts(&self) -> Vec<Option<usize>> {
        let count = self.states.len();
        let (mut is_source, mut is_target) = (vec![false; count], vec![false; count]);
        for edge in &self.edges {
            let outermost_without =
                |state, other| self.ancestry(state).take_while(|&it| !self.is_within(other, it)).last();
            outermost_without(edge.from, edge.to).into_iter().for_each(|state| is_source[state] = true);
            outermost_without(edge.to, edge.from).into_iter().for_each(|state| is_target[state] = true);
        }
        let rank = |state: usize| (!is_source[state], is_target[state]);
        let mut starts: Vec<Option<usize>> = vec![None; count];
        for (state, node) in self.states.values().enumerate().filter(|(_, node)| node.role == NodeRole::State) {
            if let Some(group) = node.parent.filter(|&group| starts[group].is_none_or(|it| rank(state) < rank(it))) {
                starts[group] = Some(state);
            }
        }
        starts
    }

    /// Makes a mark a state like any other.
    pub(super) fn keep_mark(&mut self, mark: usize, word: &str) {
        let group = self.states[mark].parent.map(|group| format!("{} ", self.name(group)));
        let name =
            mien_base::ids::free_name(&(group.unwrap_or_default() + word), |name| self.states.contains_key(name));
        (self.states[mark].role, self.states[mark].name) = (NodeRole::State, Some(name));
    }

    /// An exit mark becomes an end, unless the edge to it says nothing that its state does not say already.
    fn resolve_exits(&mut self, report: &mut ImportReport<'_>) {
        let count = self.states.len();
        let (mut exits, mut leaves_by_chance, mut is_group) = (vec![0; count], vec![false; count], vec![false; count]);
        for edge in &self.edges {
            exits[edge.from] += 1;
            leaves_by_chance[edge.from] |= edge.trigger.is_none();
        }
        self.states.values().filter_map(|node| node.parent).for_each(|group| is_group[group] = true);
        let is_exit: Vec<_> = self.states.values().map(|node| node.role == NodeRole::Exit).collect();
        for edge in mem::take(&mut self.edges) {
            let (from, group) = (&self.states[edge.from], self.states[edge.to].parent);
            let is_lone = exits[edge.from] == 1 && !is_group[edge.from] && from.role == NodeRole::State;
            let is_bare = edge.name.is_empty() && edge.base.is_none() && edge.trigger.is_none();
            let groups = || group.into_iter().flat_map(|group| self.ancestry(group));
            let end = if !is_exit[edge.to] {
                self.edges.push(edge);
                continue;
            } else if is_lone && is_bare && from.is_end {
                continue;
            } else if is_lone && edge.trigger.is_none() && from.parent == group && groups().all(|it| exits[it] == 0) {
                self.states[edge.from].notes.push(edge.name);
                edge.from
            } else if let Some(group) = group.filter(|_| is_bare && groups().any(|it| leaves_by_chance[it])) {
                let cause = format!("The end within {} is left out", quoted(self.name(group)));
                report.warning(edge.at, cause, "Each state within it has its ways out already.");
                continue;
            } else {
                let mark = edge.to;
                self.keep_mark(mark, "end");
                self.edges.push(edge);
                mark
            };
            (self.states[end].is_end, self.states[end].is_inner_end) = (group.is_none(), group.is_some());
        }
    }

    /// Gives the start of each group and, last, of the whole. A mark with several edges becomes a state.
    fn resolve_entries(&mut self, report: &mut ImportReport<'_>) -> Vec<Option<usize>> {
        let count = self.states.len();
        let (mut starts, mut exits) = (vec![None; count + 1], vec![0; count]);
        self.edges.iter().for_each(|edge| exits[edge.from] += 1);
        for edge in mem::take(&mut self.edges) {
            let (role, group) = (self.states[edge.from].role, self.states[edge.from].parent.unwrap_or(count));
            if role == NodeRole::Entry && exits[edge.from] == 1 {
                starts[group] = Some(edge.to);
                self.states[edge.to].notes.push(edge.name);
                continue;
            }
            if role == NodeRole::Entry {
                starts[group] = Some(edge.from);
                self.keep_mark(edge.from, "start");
                let remedy = "A new state comes first, and leads to each of them.";
                report.warning(edge.at, "There are several starts here, and a machine has one", remedy);
            }
            self.edges.push(edge);
        }
        starts
    }
}
