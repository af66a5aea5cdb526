//! Takes the nesting and the start and end marks out of a diagram.

use std::collections::BTreeSet;
use std::mem;

use mien_base::limits;
use mien_json::diagnostic::quoted;

use super::graph::{NodeRole, SourceEdge, SourceGraph};
use super::report::ImportReport;
use super::scan::is_among;

/// Whether a group with this name or title explains the drawing's symbols.
pub fn is_legend_name(name: &str) -> bool {
    is_among(name.trim_matches(|c: char| !c.is_alphabetic()), "legend legende légende leyenda legenda")
}

impl<'a> SourceGraph<'a> {
    /// A transition into a group enters its start, and one out of it leaves from each state within.
    pub fn flatten(&mut self, report: &mut ImportReport<'_>) {
        let count = self.states.len();
        if let Some(state) = (0..count).find(|&state| self.ancestry(state).count() > limits::NESTING + 1) {
            return report.too_deep(self.place_of(self.states[state].parent.unwrap_or(state)));
        }
        self.hide_legends(report);
        self.resolve_exits(report);
        let starts = self.resolve_entries(report);
        let likely = self.likely_starts();
        let is_kept: Vec<_> =
            (0..count).map(|it| self.states[it].role == NodeRole::State && likely[it].is_none()).collect();
        // A group's mark may point at a plain state that is drawn elsewhere.
        let marked = |group: usize| {
            starts[group].filter(|&start| start != group && (is_kept[start] || self.is_within(start, group)))
        };
        let marked: Vec<_> = (0..count).map(|group| likely[group].and(marked(group))).collect();
        let entered =
            |state: usize| std::iter::successors(Some(state), |&group: &usize| marked[group].or(likely[group])).last();
        let entered: Vec<usize> = (0..count).filter_map(entered).collect();
        let mut within = vec![Vec::new(); count];
        for state in (0..count).filter(|&state| is_kept[state]) {
            self.ancestry(state).for_each(|group| within[group].push(state));
        }
        let edges = self.edges.iter().map(|edge| within[edge.from].len()).sum();
        if !self.has_room(count, edges, "", report) {
            return;
        }
        let mut is_entered = vec![false; count];
        let targets = self.edges.iter().map(|edge| edge.to).chain(starts.iter().flatten().copied());
        targets.for_each(|state| is_entered[state] = true);
        for group in (0..count).filter(|&group| likely[group].is_some()) {
            let is_guessed = is_entered[group] && marked[group].is_none() && within[group].len() > 1;
            self.remove_group(group, &within[group], entered[group], is_guessed, report);
        }
        let mut kept = 0..;
        let places: Vec<usize> = is_kept.iter().map(|&is| is.then(|| kept.next()).flatten().unwrap_or(0)).collect();
        self.start = starts[count].map(|start| places[entered[start]]);
        for state in 0..count {
            let outermost = self.ancestry(state).filter(|&group| marked[group].is_some()).last();
            self.states[state].group_start = outermost.map(|group| places[entered[group]]);
        }
        let edges = mem::take(&mut self.edges);
        let leaves = |state: usize, edge: &SourceEdge<'_>| {
            let mut inner = self.ancestry(state).take_while(|&inner| inner != edge.from);
            let answers = |inner| self.triggers.get(&inner).is_some_and(|triggers| triggers.covers(&edge.name));
            state == edge.from || !self.states[state].is_pseudostate && !inner.any(answers)
        };
        let mut flat = Vec::new();
        for edge in &edges {
            let sources = within[edge.from].iter().filter(|&&state| leaves(state, edge));
            let to = places[entered[edge.to]];
            flat.extend(sources.map(|&from| SourceEdge { from: places[from], to, ..edge.clone() }));
        }
        self.edges = flat;
        let mut is_kept = is_kept.into_iter();
        self.states.retain(|_, _| is_kept.next() == Some(true));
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

    /// Its name lives on as a tag, and its label as a note.
    fn remove_group(
        &mut self,
        group: usize,
        within: &[usize],
        start: usize,
        is_start_guessed: bool,
        report: &mut ImportReport<'_>,
    ) {
        let (name, notes) = (self.name(group).to_owned(), mem::take(&mut self.states[group].notes));
        within.iter().filter(|_| !name.is_empty()).for_each(|&state| self.states[state].tags.push(name.clone()));
        let notes = notes.iter().filter(|note| !note.trim().is_empty() && note.trim() != name);
        self.states[start].notes.extend(notes.map(|note| format!("{name}: {note}")));
        let mut cause = format!("The nested state {} is flattened", quoted(&name));
        if is_start_guessed {
            cause += &format!(", and its start is a guess: {}", quoted(self.name(start)));
        }
        let remedy = "The states within it have its name as a tag, and each has its ways out.";
        report.warning(self.place_of(group), cause, remedy);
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
        let (mut exits, mut is_group) = (vec![0; self.states.len()], vec![false; self.states.len()]);
        self.edges.iter().for_each(|edge| exits[edge.from] += 1);
        self.states.values().filter_map(|node| node.parent).for_each(|group| is_group[group] = true);
        let is_exit: Vec<_> = self.states.values().map(|node| node.role == NodeRole::Exit).collect();
        for edge in mem::take(&mut self.edges) {
            let (from, to) = (&self.states[edge.from], &self.states[edge.to]);
            let leads_to_exit = is_exit[edge.to];
            let is_lone = exits[edge.from] == 1 && !is_group[edge.from] && from.role == NodeRole::State;
            let is_bare = edge.name.is_empty() && edge.base.is_none();
            match to.parent.filter(|&group| self.ancestry(group).any(|outer| exits[outer] > 0)) {
                _ if !leads_to_exit => self.edges.push(edge),
                None if is_lone && from.parent == to.parent => self.states[edge.from].notes.push(edge.name),
                Some(group) if is_bare => {
                    let cause = format!("The end within {} is left out", quoted(self.name(group)));
                    report.warning(edge.at, cause, "Each state within it has its ways out already.");
                }
                _ => {
                    self.keep_mark(edge.to, "end");
                    self.edges.push(edge);
                }
            }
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
