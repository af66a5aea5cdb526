//! Takes the nesting and the start and end marks out of a diagram.

use std::mem;

use super::sketch::{Arrow, Role};
use super::{Report, Sketch};
use crate::diagnostic::quoted;
use crate::limits;

impl<'a> Sketch<'a> {
    /// A transition into a group enters its start, and one out of it leaves from each state within.
    pub fn flatten(&mut self, report: &mut Report<'_>) {
        let count = self.states.len();
        if let Some(state) = (0..count).find(|&state| self.ancestry(state).count() > limits::NESTING + 1) {
            return report.too_deep(self.place_of(self.states[state].parent.unwrap_or(state)));
        }
        self.settle_exits(report);
        let starts = self.settle_entries(report);
        // Of each group, the first that it holds. Its marks alone do not make a state a group.
        let mut firsts = vec![None; count];
        for (state, node) in self.states.values().enumerate().filter(|(_, node)| node.role == Role::State) {
            node.parent.into_iter().for_each(|group| _ = firsts[group].get_or_insert(state));
        }
        let is_kept: Vec<_> =
            (0..count).map(|it| self.states[it].role == Role::State && firsts[it].is_none()).collect();
        let entered = |state: usize| {
            let inward = |&group: &usize| {
                let is_inside = |start: &usize| self.ancestry(*start).skip(1).any(|outer| outer == group);
                starts[group].filter(is_inside).or(firsts[group])
            };
            std::iter::successors(Some(state), inward).last().unwrap_or(state)
        };
        let entered: Vec<_> = (0..count).map(entered).collect();
        let mut within = vec![Vec::new(); count];
        for state in (0..count).filter(|&state| is_kept[state]) {
            self.ancestry(state).for_each(|group| within[group].push(state));
        }
        let edges = self.edges.iter().map(|edge| within[edge.from].len()).sum();
        if !self.has_room(count, edges, "", report) {
            return;
        }
        (0..count).filter(|&group| firsts[group].is_some()).for_each(|group| {
            self.dissolve(group, &within[group], entered[group], report);
        });
        let mut kept = 0..;
        let places: Vec<usize> = is_kept.iter().map(|&is| is.then(|| kept.next()).flatten().unwrap_or(0)).collect();
        let first = self.states.values().position(|node| node.role == Role::State);
        let start = starts[count].or(self.states.get_index_of("init").filter(|&init| is_kept[init])).or(first);
        self.start = start.map(|start| places[entered[start]]);
        for edge in mem::take(&mut self.edges) {
            let to = places[entered[edge.to]];
            self.edges.extend(within[edge.from].iter().map(|&from| Arrow { from: places[from], to, ..edge.clone() }));
        }
        let mut is_kept = is_kept.into_iter();
        self.states.retain(|_, _| is_kept.next() == Some(true));
    }

    fn place_of(&self, group: usize) -> &'a str {
        self.places.get(&group).copied().unwrap_or_default()
    }

    /// Its name lives on as a tag, and its label as a note.
    fn dissolve(&mut self, group: usize, within: &[usize], start: usize, report: &mut Report<'_>) {
        let (name, notes) = (self.id(group).to_owned(), mem::take(&mut self.states[group].notes));
        within.iter().filter(|_| !name.is_empty()).for_each(|&state| self.states[state].tags.push(name.clone()));
        let notes = notes.iter().filter(|note| !note.trim().is_empty()).map(|note| format!("{name}: {note}"));
        self.states[start].notes.extend(notes);
        let way_out = "The states within it have its name as a tag, and each has its ways out.";
        report.warning(self.place_of(group), format!("The nested state {} is flattened", quoted(&name)), way_out);
    }

    /// Makes a mark a state like any other.
    fn keep_mark(&mut self, mark: usize, word: &str) {
        let group = self.states[mark].parent.map(|group| format!("{} ", self.id(group)));
        let name = crate::ids::free_name(&(group.unwrap_or_default() + word), |name| self.states.contains_key(name));
        (self.states[mark].role, self.states[mark].name) = (Role::State, Some(name));
    }

    /// An exit mark becomes an end, unless the edge to it says nothing that its state does not say already.
    fn settle_exits(&mut self, report: &mut Report<'_>) {
        let (mut exits, mut is_group) = (vec![0; self.states.len()], vec![false; self.states.len()]);
        self.edges.iter().for_each(|edge| exits[edge.from] += 1);
        self.states.values().filter_map(|node| node.parent).for_each(|group| is_group[group] = true);
        let is_exit: Vec<_> = self.states.values().map(|node| node.role == Role::Exit).collect();
        for edge in mem::take(&mut self.edges) {
            let (from, to) = (&self.states[edge.from], &self.states[edge.to]);
            let leads_to_exit = is_exit[edge.to];
            let is_lone = exits[edge.from] == 1 && !is_group[edge.from] && from.role == Role::State;
            let is_bare = edge.name.is_empty() && edge.base.is_none();
            match to.parent.filter(|&group| self.ancestry(group).any(|outer| exits[outer] > 0)) {
                _ if !leads_to_exit => self.edges.push(edge),
                None if is_lone && from.parent == to.parent => self.states[edge.from].notes.push(edge.name),
                Some(group) if is_bare => {
                    let cause = format!("The end within {} is left out", quoted(self.id(group)));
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
    fn settle_entries(&mut self, report: &mut Report<'_>) -> Vec<Option<usize>> {
        let count = self.states.len();
        let (mut starts, mut exits) = (vec![None; count + 1], vec![0; count]);
        self.edges.iter().for_each(|edge| exits[edge.from] += 1);
        for edge in mem::take(&mut self.edges) {
            let (role, group) = (self.states[edge.from].role, self.states[edge.from].parent.unwrap_or(count));
            if role == Role::Entry && exits[edge.from] == 1 {
                starts[group] = Some(edge.to);
                self.states[edge.to].notes.push(edge.name);
                continue;
            }
            if role == Role::Entry {
                starts[group] = Some(edge.from);
                self.keep_mark(edge.from, "start");
                let way_out = "A new state comes first, and leads to each of them.";
                report.warning(edge.at, "There are several starts here, and a machine has one", way_out);
            }
            self.edges.push(edge);
        }
        starts
    }
}
