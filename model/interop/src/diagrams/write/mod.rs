//! Each writer turns a [`MachineExport`] into text.

mod diagrams;
mod dtmc;
mod labels;
mod prism;
mod routes;
mod svg;
mod svg_layout;

use std::collections::BTreeSet;

pub use diagrams::{dot, mermaid};
use labels::{Standing, standings};
use mien_analysis::forecasts::Dependencies;
use mien_base::ids::{Id, MachineId, StateId};
use mien_base::percent::significant;
use mien_program::defs::AssumedScope;
use mien_program::defs::expr::{ExprRole, Scope, Var};
use mien_program::defs::machine::Machine;
pub use prism::prism;
pub use svg::svg;

/// A machine with each chance worked out for one character.
pub struct MachineExport<'a> {
    id: MachineId,
    name: &'a str,
    machine: &'a Machine,
    scope: AssumedScope<'a>,
    dependencies: &'a Dependencies<'a>,
    start: StateId,
    /// For each transition. `None` if it is blocked.
    standings: Vec<Option<Standing>>,
    /// For each state, those that lie directly within it. The outermost ones come last.
    children: Vec<Vec<StateId>>,
}

impl<'a> MachineExport<'a> {
    pub fn of(id: MachineId, scope: &AssumedScope<'a>, dependencies: &'a Dependencies<'a>) -> Option<Self> {
        let (name, machine) = (scope.program.machines.name(id), &scope.program.machines[id]);
        let mut children = vec![Vec::new(); machine.states.len() + 1];
        for (id, _, state) in machine.states.iter() {
            children[state.parent.map_or(machine.states.len(), Id::index)].push(id);
        }
        Some(Self {
            id,
            name,
            machine,
            scope: *scope,
            dependencies,
            start: machine.start?,
            standings: standings(machine, scope),
            children,
        })
    }

    /// With `None`, the outermost states.
    fn within(&self, parent: Option<StateId>) -> &[StateId] {
        &self.children[parent.map_or(self.machine.states.len(), Id::index)]
    }

    /// The values that the chances depend on, on one line: `For extraversion 80, target_sees_me true.`
    fn caption(&self) -> String {
        let words = &self.scope.program.vocabulary;
        let mut reads = self.machine.reads.clone();
        reads.sort_by_key(|var| !matches!(var, Var::Trait(ExprRole::Me, _)));
        let said = reads.into_iter().map(|var| match self.scope.value(var) {
            value if words.is_truth(var) => format!("{} {}", words.spell(var), value != 0.0),
            value => format!("{} {}", words.spell(var), significant(value, 4)),
        });
        let said = said.collect::<Vec<_>>().join(", ");
        if said.is_empty() {
            "The chances are the same for everyone.".to_owned()
        } else {
            one_line(&format!("For {said}."))
        }
    }
}

/// Turns control characters into spaces, since they would end a comment or a label early.
fn one_line(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{fffe}' | '\u{ffff}'), " ")
}

/// A unique ASCII identifier for each name. A name that is one already, and is not reserved, keeps it.
fn identifiers(names: &[&str], is_reserved: impl Fn(&str) -> bool) -> Vec<String> {
    let plain = |name: &str| {
        let plain = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        if plain.starts_with(|c: char| c.is_ascii_digit()) || plain.is_empty() { format!("_{plain}") } else { plain }
    };
    let is_fit = |name: &str| plain(name) == name && !is_reserved(name);
    let mut taken: BTreeSet<String> = names.iter().filter(|name| is_fit(name)).map(|name| (*name).to_owned()).collect();
    let identifier = |(index, name): (usize, &&str)| {
        let stem = plain(name);
        let others = (index + 1..).map(|number| format!("{stem}_{number}"));
        let is_free = |wanted: &String| is_fit(name) || !is_reserved(wanted) && taken.insert(wanted.clone());
        [stem.clone()].into_iter().chain(others).find(is_free).unwrap_or_default()
    };
    names.iter().enumerate().map(identifier).collect()
}
