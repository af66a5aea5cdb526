//! Warnings about a machine's structure. There are no false positives: if the search cannot decide, it does not warn.

mod arrivals;
mod obstacle;
mod possible;

use mien_base::ids::{Catalog, Id, ProfileId, StateId};
use mien_json::diagnostic::quoted;
use obstacle::{Obstacle, obstacles};
pub use possible::can_hold;

use super::file_compiler::FileCompiler;
use crate::chain::{Chain, spread};
use crate::defs::machine::{Machine, Transition};
use crate::defs::profile::{Profile, Setting};
use crate::files::format::MachineFile;

/// How many of a loop's other states its warning names.
const MAX_NAMED: usize = 3;

impl FileCompiler<'_, '_> {
    /// `machine` must have all of `file`'s states and transitions, so that their indexes match.
    pub fn check_structure(&mut self, machine: &Machine, file: &MachineFile, profiles: &Catalog<ProfileId, Profile>) {
        let Some(start) = machine.start else { return };
        // A trait that a profile masks can change on the way through the machine.
        let is_masked = |id| profiles.values().any(|profile| profile.values.contains_key(&Setting::Trait(id)));
        let fixed_traits: Vec<_> = self.compiler.vocabulary.traits.ids().filter(|&id| !is_masked(id)).collect();
        let obstacles = obstacles(machine, start, &fixed_traits, &self.compiler.vocabulary);
        let open = machine.offers().filter(|(_, id)| obstacles[id.index()].is_none_or(Obstacle::lets_some_through));
        let links: Vec<_> = open.map(|(from, id)| (from, machine.transitions[id].to)).collect();
        for ((transition, (name, _)), obstacle) in
            machine.transitions.values().zip(file.transitions.iter()).zip(obstacles)
        {
            if let Some(obstacle) = obstacle {
                let who = if obstacle.lets_some_through() { "Hardly anyone" } else { "Nobody" };
                let (why, remedy) = self.explain(obstacle, machine, transition);
                self.warning(name.span, format!("{who} takes {}: {why}", quoted(name)), remedy);
            }
        }
        self.check_states(machine, file, start, &links);
    }

    fn explain(&self, obstacle: Obstacle, machine: &Machine, transition: &Transition) -> (String, &'static str) {
        let (why, remedy) = match obstacle {
            Obstacle::LeavesEnd => ("it leaves an end state", "Remove it, or make that state no end."),
            Obstacle::NeverHolds => (
                "its condition can never hold",
                "Change the condition. Traits go from 0 to 100, and moods from -10 to 10.",
            ),
            Obstacle::Outweighed => ("it has no weight, and another way out has", "Give it a base or a weight."),
            Obstacle::NearlyOutweighed => (
                "it has no weight, and another way out has for all but the most extreme characters",
                "Give it a base or a weight.",
            ),
            Obstacle::Trait(id) => {
                let state = transition.from.map_or("any state".to_owned(), |from| quoted(machine.states.name(from)));
                let name = self.compiler.vocabulary.traits.name(id);
                let why = format!("nobody who gets to {state} has the {name} that it needs");
                return (why, "Change its condition or its weights, or those on the way there.");
            }
        };
        (why.to_owned(), remedy)
    }

    /// `links` are the transitions that someone can take.
    fn check_states(&mut self, machine: &Machine, file: &MachineFile, start: StateId, links: &[(StateId, StateId)]) {
        let count = machine.states.len();
        let reachable = spread(count, links.iter().copied(), [start]);
        let mut has_exit = vec![false; count];
        links.iter().for_each(|(from, _)| has_exit[from.index()] = true);
        for ((id, _, state), (name, _)) in machine.states.iter().zip(file.states.iter()) {
            let (cause, remedy) = if state.is_parent {
                continue;
            } else if !reachable[id.index()] {
                ("cannot be reached from the start", "Draw a transition to it that someone can take, or remove it.")
            } else if !state.is_end && !has_exit[id.index()] {
                ("is a dead end", "Draw a transition from it, or make it an end.")
            } else {
                continue;
            };
            self.warning(name.span, format!("The state {} {cause}", quoted(name)), remedy);
        }
        for members in Chain::new(count, links.iter().map(|(from, to)| (from.0, to.0, 1.0))).closed_loops(start.0) {
            // A machine that reacts to events is often meant to go on for good.
            if members.iter().any(|&state| !machine.states[StateId::new(state)].reactions.is_empty()) {
                continue;
            }
            let names: Vec<_> =
                members.iter().take(1 + MAX_NAMED).map(|&state| quoted(&file.states.0[state].0)).collect();
            let company = match (names[1..].join(", "), members.len() - names.len()) {
                (others, _) if others.is_empty() => others,
                (others, 0) => format!(", with {others}"),
                (others, more) => format!(", with {others} and {more} more"),
            };
            self.warning(
                file.states.0[members[0]].0.span,
                format!("The state {} is in a loop with no way out{company}", names[0]),
                "Draw a transition that leads to an end, if the goal should finish.",
            );
        }
    }
}
