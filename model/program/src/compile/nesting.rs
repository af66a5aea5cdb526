//! States within states, and which transitions each state offers as a result.

use mien_base::ids::{Id, StateId, TransitionId};
use mien_base::limits;
use mien_json::Text;
use mien_json::diagnostic::quoted;

use super::file_compiler::FileCompiler;
use crate::defs::machine::Machine;
use crate::files::format::MachineFile;

impl FileCompiler<'_, '_> {
    /// `machine` has the file's states, in their order.
    pub fn nest_states(&mut self, machine: &mut Machine, file: &MachineFile) {
        let entries = || (0..).map(StateId).zip(file.states.iter());
        for (id, (name, entry)) in entries() {
            machine.states[id].parent = entry.parent.as_ref().and_then(|to| self.state(machine, to, "in", name.span));
        }
        for (id, (name, entry)) in entries() {
            if machine.lineage(id).nth(limits::NESTING).is_some() {
                let cause = format!("States lie within each other in a circle, or deeper than {}", limits::NESTING);
                self.error(entry.parent.as_ref().unwrap_or(name).span, cause, "Remove an \"in\".");
                machine.states[id].parent = None;
            }
        }
        for id in machine.states.ids() {
            machine.states[id].parent.into_iter().for_each(|parent| machine.states[parent].is_parent = true);
        }
        for (id, (name, entry)) in entries() {
            let start =
                entry.start.as_ref().and_then(|start| Some((start, self.state(machine, start, "start", name.span)?)));
            match start {
                Some((_, start)) if start != id && machine.is_within(start, id) => {
                    machine.states[id].start = Some(start)
                }
                Some((start, _)) => {
                    let cause = format!("{} does not lie within {}", quoted(start), quoted(name));
                    self.error(start.span, cause, format!("Give it \"in\": {}, or start elsewhere.", quoted(name)));
                }
                None => {}
            }
            if entry.end && machine.states[id].is_parent {
                let cause = format!("{} has states within it, so it cannot be an end", quoted(name));
                self.error(name.span, cause, "Make one of those the end.");
                machine.states[id].is_end = false;
            }
        }
    }

    /// The state that a run is in once it has entered `state`. A parent with no start is reported, and stands for itself.
    pub fn entered(&mut self, machine: &Machine, state: StateId, name: &Text) -> StateId {
        let within = std::iter::successors(Some(state), |&state| machine.states[state].start).last().unwrap_or(state);
        if machine.states[within].is_parent {
            let cause = format!("{} does not say which of its states to enter", quoted(machine.states.name(within)));
            self.error(name.span, cause, "Give it a \"start\", or name a state within it.");
        }
        within
    }

    /// Lists in each state the transitions that it offers. Nothing from a parent or from anywhere is offered in an end.
    pub fn list_offers(&mut self, machine: &mut Machine) {
        let (mut own, mut anywhere) = (vec![Vec::new(); machine.states.len()], Vec::new());
        for (id, _, transition) in machine.transitions.iter() {
            transition.from.map_or(&mut anywhere, |from| &mut own[from.index()]).push(id);
        }
        let mut count = 0;
        for id in machine.states.ids().filter(|&id| !machine.states[id].is_parent).collect::<Vec<_>>() {
            let mut offered: Vec<TransitionId> = match machine.states[id].is_end {
                true => own[id.index()].clone(),
                false => machine.lineage(id).flat_map(|each| &own[each.index()]).chain(&anywhere).copied().collect(),
            };
            count += offered.len();
            if count > limits::OFFERS {
                let limit = limits::written(limits::OFFERS);
                let cause = format!("The states together offer more transitions than the limit of {limit}");
                return self.error(self.opening(), cause, "Have fewer that leave from anywhere, or from a parent.");
            }
            offered.sort_unstable();
            let reactions = offered.extract_if(.., |&mut each| machine.transitions[each].trigger.is_some()).collect();
            (machine.states[id].exits, machine.states[id].reactions) = (offered, reactions);
        }
    }
}
