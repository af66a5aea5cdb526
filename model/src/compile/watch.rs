//! The expressions of watches, breakpoints and hunts. Beyond what files can read, they see what a character is doing.

use super::Context;
use super::names::Names;
use crate::diagnostic::{Problem, quoted, suggest};
use crate::expr::{self, Expr, Reference, Resolver, Role, Term, Var, Word};
use crate::ids::{BehaviourId, Catalog, FactId, Id, MachineId, Name, ProfileId, StateId, TransitionId};
use crate::program::Program;

#[derive(Clone, Debug)]
pub struct Watch {
    pub expr: Expr,
    /// The expression reads these as facts, with the ids that follow the project's own.
    signs: Vec<Sign>,
    first_sign: usize,
}

/// Something that only a watch can read.
#[derive(Clone, Debug)]
pub enum Sign {
    /// Is there, or passed through in this tick.
    At(MachineId, StateId),
    Taking(MachineId, TransitionId),
    Doing(BehaviourId),
    Loaded(ProfileId),
    /// Of whichever controller the character runs.
    Node(Name),
}

impl Watch {
    /// Each with its arguments.
    pub const FUNCTIONS: [(&str, &str); 5] = [
        ("at", "MACHINE, STATE"),
        ("taking", "MACHINE, TRANSITION"),
        ("doing", "BEHAVIOUR"),
        ("loaded", "PROFILE"),
        ("node", "NODE"),
    ];

    pub fn sign(&self, var: Var) -> Option<&Sign> {
        let Var::Fact(_, id) = var else { return None };
        self.signs.get(id.index().checked_sub(self.first_sign)?)
    }
}

pub fn compile_watch(program: &Program, source: &str) -> Result<Watch, Problem> {
    let mut scratch = program.vocabulary.clone();
    let mut resolver =
        WatchNames { names: Names::new(&mut scratch, Context::Watch, false, None), program, signs: Vec::new() };
    let expr = expr::parse(source, &mut resolver)?;
    let watch = Watch { expr, signs: resolver.signs, first_sign: program.vocabulary.facts.len() };
    resolver.names.problems.into_iter().next().map_or(Ok(watch), Err)
}

struct WatchNames<'a> {
    names: Names<'a>,
    program: &'a Program,
    signs: Vec<Sign>,
}

impl Resolver for WatchNames<'_> {
    fn resolve(&mut self, reference: &Reference<'_>) -> Term {
        let (program, name) = (self.program, reference.name);
        let is_plain = reference.arguments.is_empty() || program.vocabulary.facts.id(name.text).is_some();
        let Some((_, arguments)) = Watch::FUNCTIONS.iter().find(|(function, _)| *function == name.text && !is_plain)
        else {
            return self.names.resolve(reference);
        };
        let machine = |word| listed(&program.machines, "machine", word);
        let sign = match (name.text, &reference.arguments[..]) {
            ("at", &[owner, state]) => {
                machine(owner).and_then(|id| Ok(Sign::At(id, listed(&program.machines[id].states, "state", state)?)))
            }
            ("taking", &[owner, transition]) => machine(owner).and_then(|id| {
                Ok(Sign::Taking(id, listed(&program.machines[id].transitions, "transition", transition)?))
            }),
            ("doing", &[behaviour]) => listed(&program.behaviours, "behaviour", behaviour).map(Sign::Doing),
            ("loaded", &[profile]) => listed(&program.profiles, "profile", profile).map(Sign::Loaded),
            ("node", &[node]) => {
                let nodes =
                    program.controllers.values().flat_map(|controller| controller.slots.names().map(|name| (name, ())));
                listed(&nodes.collect::<Catalog<FactId, ()>>(), "node", node).map(|_| Sign::Node(node.text.into()))
            }
            _ => Err(Problem::error(
                name.span,
                format!("{} does not take these values", quoted(name.text)),
                format!("Write {}({arguments}).", name.text),
            )),
        };
        let Ok(sign) = sign.map_err(|problem| self.names.report(problem)) else { return Term::Number(0.0) };
        self.signs.push(sign);
        Term::Var(Var::Fact(Role::Me, FactId::new(program.vocabulary.facts.len() + self.signs.len() - 1)))
    }
}

fn listed<I: Id, T>(catalog: &Catalog<I, T>, noun: &str, word: Word<'_>) -> Result<I, Problem> {
    catalog.id(word.text).ok_or_else(|| {
        let way_out = suggest(word.text, catalog.names(), "put a name with spaces or dots in backticks.");
        Problem::error(word.span, format!("Unknown {noun} {}", quoted(word.text)), way_out)
    })
}
