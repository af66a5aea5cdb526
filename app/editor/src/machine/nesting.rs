//! Putting states within others, and taking them out. Every parent is left with a `start` that lies within it.

use mien_base::ids::{Id, StateId};
use mien_json::{Edit, JsonNode, Pointer};
use serde_json::json;

use super::MachinePartKind::{self, State, Transition};
use super::{MachineDocument, MachinePart, assumption_key};
use crate::Change;
use crate::graph_document::{GraphDocument, PartKind, PartSet, Position, removal_edits, set_position};

/// How near, centre to centre, a state may come to the states of a box that it is not in.
const CLEARANCE: Position = [180.0, 110.0];

impl MachineDocument<'_> {
    /// Puts the selected states within a new parent, which is returned.
    pub fn group(&self, parts: &PartSet<MachinePartKind>) -> Option<(Change, MachinePart)> {
        let (machine, covered) = (self.machine, self.covered_by(parts));
        let is_covered = |state: StateId| covered[state.index()];
        let members: Vec<_> =
            machine.states.ids().filter(|&id| is_covered(id) && !self.parent(id).is_some_and(is_covered)).collect();
        let first = *members.first()?;
        let outer =
            machine.lineage(first).skip(1).find(|&outer| members.iter().all(|&id| machine.is_within(id, outer)));
        // It starts where a run first comes into it.
        let starts = machine.start.into_iter().chain(outer.and_then(|outer| machine.states[outer].start));
        let entering =
            machine.transitions.values().filter(|each| !each.from.is_some_and(is_covered)).map(|each| each.to);
        let start = starts.chain(entering).find(|&id| is_covered(id)).unwrap_or(first);

        let name = self.unused_name(State, "group 1", &PartSet::new());
        let mut entry = json!({"start": self.name(start)});
        if let Some(outer) = outer {
            entry["in"] = json!(self.name(outer));
        }
        let mut edits = vec![Edit::Set(State.pointer(&name), entry)];
        edits.extend(members.iter().map(|&id| self.set_key(id, "in", Some(&name))));
        edits.extend(members.iter().filter_map(|&id| self.ensure_start(self.name(id))));
        edits.extend(self.starts_of_parents_without(&covered, outer));
        edits.extend(set_position(State, &name, self.positions[first.index()]));
        Some((self.change_with_layout("Group", edits), (State, name)))
    }

    /// Removes a parent, and returns the states that were directly within it. Each gets its tags, and a copy of each
    /// transition that left it.
    pub fn ungroup(&self, name: &str) -> Option<(Change, PartSet<MachinePartKind>)> {
        let machine = self.machine;
        let id = machine.states.id(name)?;
        let members: Vec<_> = machine.states.ids().filter(|&each| self.parent(each) == Some(id)).collect();
        let entered = self.name(machine.states[id].start.or(members.first().copied())?);
        let mut edits: Vec<_> = removal_edits(State, name).collect();
        for &member in &members {
            edits.push(self.set_key(member, "in", self.parent(id).map(|outer| self.name(outer))));
            let (own, inherited) = (&machine.states[member].tags, &machine.states[id].tags);
            let tags: Vec<&str> =
                own.iter().chain(inherited.iter().filter(|tag| !own.contains(tag))).map(|tag| &**tag).collect();
            edits.extend(
                (tags.len() > own.len()).then(|| Edit::Set(State.pointer(self.name(member)).key("tags"), json!(tags))),
            );
        }
        let names_it = |pointer: &Pointer| self.node(pointer).and_then(JsonNode::text) == Some(name);
        let starts =
            machine.states.names().map(|state| State.pointer(state).key("start")).chain([Pointer::to(["start"])]);
        let arrivals = Transition.entries(self.document.root()).map(|entry| Transition.pointer(&entry.key).key("to"));
        edits.extend(starts.chain(arrivals).filter(names_it).map(|pointer| Edit::Set(pointer, json!(entered))));

        // An end offers nothing, but a transition needs a state to leave.
        let mut sources: Vec<_> =
            members.iter().filter(|&&member| !machine.states[member].is_end).map(|&member| self.name(member)).collect();
        sources.extend(sources.is_empty().then_some(entered));
        let mut copies = PartSet::new();
        for entry in Transition.entries(self.document.root()) {
            let pointer = Transition.pointer(&entry.key);
            if !names_it(&pointer.key("from")) {
                continue;
            }
            edits.push(Edit::Set(pointer.key("from"), json!(sources[0])));
            let timer = entry.value.get("after").and_then(|_| assumption_key(self.document, &entry.key));
            let chance = timer.and_then(|key| self.node(&Pointer::to(["assume", &key])));
            for source in &sources[1..] {
                let (copy, mut value) = (self.unused_name(Transition, &entry.key, &copies), entry.value.to_value());
                value["from"] = json!(source);
                if names_it(&pointer.key("to")) {
                    value["to"] = json!(entered);
                }
                edits.push(Edit::Set(Transition.pointer(&copy), value));
                edits.extend(chance.map(|chance| Edit::Set(Pointer::to(["assume", &copy]), chance.to_value())));
                copies.insert((Transition, copy));
            }
        }
        let members = members.into_iter().map(|member| (State, self.name(member).to_owned()));
        Some((self.change_with_layout("Ungroup", edits), members.collect()))
    }

    /// The states that all of `states` could be put within.
    pub fn possible_parents(&self, states: &[StateId]) -> Vec<&str> {
        let machine = self.machine;
        let fits = |&id: &StateId| !machine.states[id].is_end && !states.iter().any(|&own| machine.is_within(id, own));
        machine.states.ids().filter(fits).map(|id| self.name(id)).collect()
    }

    /// Puts states within another or, with none, within no other. One that is within another of them stays there. They
    /// are moved if a box would cover the wrong states.
    pub fn nest(&self, states: &[StateId], parent: Option<StateId>) -> Change {
        let moved = self.covered_by(&states.iter().map(|&id| (State, self.name(id).to_owned())).collect());
        let is_outermost = |&id: &StateId| !self.parent(id).is_some_and(|outer| moved[outer.index()]);
        let outermost: Vec<_> = states.iter().copied().filter(is_outermost).collect();
        let Some(&state) = outermost.first() else { return Change::new("Nest") };
        let parent_name = parent.map(|parent| self.name(parent));
        let mut edits: Vec<_> = outermost.iter().map(|&id| self.set_key(id, "in", parent_name)).collect();
        edits.extend(self.starts_of_parents_without(&moved, parent));
        if let Some(parent) = parent.filter(|&parent| !self.machine.states[parent].is_parent) {
            edits.push(self.set_key(parent, "start", Some(self.name(state))));
            edits.extend(self.ensure_start(self.name(state)));
        }
        let [dx, dy] = self.shift_for(&moved, state, parent);
        for id in self.machine.states.ids().filter(|id| moved[id.index()] && [dx, dy] != [0.0; 2]) {
            let [x, y] = self.positions[id.index()];
            edits.extend(set_position(State, self.name(id), [x + dx, y + dy]));
        }
        self.change_with_layout("Nest", edits)
    }

    /// Gives a parent without a start its first innermost state, so that a transition can lead to it.
    pub(super) fn ensure_start(&self, name: &str) -> Option<Edit> {
        let states = &self.machine.states;
        let id = states.id(name).filter(|&id| states[id].is_parent && states[id].start.is_none())?;
        Some(self.set_key(id, "start", Some(self.name(self.leaves(Some(id)).next()?))))
    }

    /// Mends the starts of the machine and of its parents, for when the states that `gone` marks are deleted.
    pub(super) fn starts_without(&self, gone: &[bool]) -> Vec<Edit> {
        let named =
            self.node(&Pointer::to(["start"])).and_then(JsonNode::text).and_then(|name| self.machine.states.id(name));
        let heir = named.filter(|start| gone[start.index()]).and_then(|start| {
            let mut outward = self.machine.lineage(start).skip(1).map(Some).chain([None]);
            outward.find_map(|outer| self.heir(outer, gone))
        });
        let start = heir.map(|heir| Edit::Set(Pointer::to(["start"]), json!(self.name(heir))));
        self.starts_of_parents_without(gone, None).chain(start).collect()
    }

    /// Mends the parents whose start is among the `gone`. These stay within `still_in`, and within its parents.
    fn starts_of_parents_without(&self, gone: &[bool], still_in: Option<StateId>) -> impl Iterator<Item = Edit> {
        let machine = self.machine;
        let loses_start = move |&id: &StateId| {
            !gone[id.index()]
                && machine.states[id].start.is_some_and(|start| gone[start.index()])
                && !still_in.is_some_and(|inner| machine.is_within(inner, id))
        };
        machine
            .states
            .ids()
            .filter(loses_start)
            .map(move |id| self.set_key(id, "start", self.heir(Some(id), gone).map(|heir| self.name(heir))))
    }

    /// The first state within `outer` that stays, and has none left within it. An end is the last choice.
    fn heir(&self, outer: Option<StateId>, gone: &[bool]) -> Option<StateId> {
        let machine = self.machine;
        let staying = machine.states.ids().filter(|id| !gone[id.index()]).collect::<Vec<_>>();
        let mut is_parent = vec![false; gone.len()];
        staying.iter().filter_map(|&id| self.parent(id)).for_each(|parent| is_parent[parent.index()] = true);
        let fits = |&id: &StateId| {
            !is_parent[id.index()] && outer.is_none_or(|outer| id != outer && machine.is_within(id, outer))
        };
        staying.into_iter().filter(fits).min_by_key(|&id| machine.states[id].is_end)
    }

    /// How far to move the `moved` states, so that they lie in their new box and not in the old one of `state`.
    fn shift_for(&self, moved: &[bool], state: StateId, parent: Option<StateId>) -> Position {
        let machine = self.machine;
        let at = |id: StateId| self.positions[id.index()];
        let staying = |outer| self.leaves(outer).filter(|id| !moved[id.index()]);
        let Some(own) = bounds(self.leaves(None).filter(|id| moved[id.index()]).map(at)) else { return [0.0; 2] };
        let is_new_parent = |outer| parent.is_some_and(|parent| machine.is_within(parent, outer));
        let left = machine.lineage(state).skip(1).take_while(|&outer| !is_new_parent(outer)).last();
        let joined = parent.filter(|&parent| !machine.is_within(state, parent));
        let Some(area) = bounds(staying(joined.or(left)).map(at)).filter(|_| joined.or(left).is_some()) else {
            return [0.0; 2];
        };
        let is_misplaced = match joined {
            Some(parent) => {
                let stretched = bounds(area.into_iter().chain(own)).unwrap_or(area);
                staying(None).any(|id| !machine.is_within(id, parent) && is_near(stretched, [at(id); 2]))
            }
            None => is_near(area, own),
        };
        if !is_misplaced {
            return [0.0; 2];
        }
        // A state that becomes a parent gives up its own place.
        let is_replaced = |id: StateId| Some(id) == joined;
        let gap = if joined.is_some_and(|parent| !machine.states[parent].is_parent) {
            0.0
        } else if joined.is_some() {
            120.0
        } else {
            180.0
        };
        let mut shifts =
            (0..100).map(|step| [area[0][0] - own[0][0] + 200.0 * step as f32, area[1][1] + gap - own[0][1]]);
        let is_free = |[dx, dy]: &Position| {
            let place = own.map(|[x, y]| [x + dx, y + dy]);
            staying(None).all(|id| is_replaced(id) || !is_near(place, [at(id); 2]))
        };
        shifts.find(is_free).unwrap_or_default()
    }

    /// The states with none within them, that lie within `outer` or are it.
    fn leaves(&self, outer: Option<StateId>) -> impl Iterator<Item = StateId> {
        let machine = self.machine;
        machine
            .states
            .ids()
            .filter(move |&id| !machine.states[id].is_parent && outer.is_none_or(|outer| machine.is_within(id, outer)))
    }

    fn parent(&self, state: StateId) -> Option<StateId> {
        self.machine.states[state].parent
    }

    fn set_key(&self, state: StateId, key: &str, name: Option<&str>) -> Edit {
        let pointer = State.pointer(self.name(state)).key(key);
        match name {
            Some(name) => Edit::Set(pointer, json!(name)),
            None => Edit::Remove(pointer),
        }
    }
}

/// The top left and the bottom right of some positions.
fn bounds(positions: impl Iterator<Item = Position>) -> Option<[Position; 2]> {
    let corners = positions.map(|at| [at; 2]);
    corners.reduce(|[low, high], [at, _]| {
        [[low[0].min(at[0]), low[1].min(at[1])], [high[0].max(at[0]), high[1].max(at[1])]]
    })
}

fn is_near(first: [Position; 2], second: [Position; 2]) -> bool {
    (0..2).all(|axis| {
        first[0][axis] - second[1][axis] < CLEARANCE[axis] && second[0][axis] - first[1][axis] < CLEARANCE[axis]
    })
}
