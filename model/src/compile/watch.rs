//! Compiles the expressions of watches, breakpoints and seed searches. Unlike expressions in files, these can also read
//! what a character is doing.

use super::Context;
use super::names::Names;
use crate::diagnostic::{Problem, Span, quoted, suggest};
use crate::expr::{self, Expr, Reference, Resolver, Role, Term, Var, Word};
use crate::format::Kind;
use crate::ids::{BehaviourId, Catalog, FactId, Id, MachineId, Name, ProfileId, StateId, TransitionId};
use crate::json;
use crate::program::{Program, Renames, Space, Symbol};

#[derive(Clone, Debug)]
pub struct Watch {
    pub expr: Expr,
    /// The expression reads these as extra facts, whose ids follow those of the project's facts.
    signs: Vec<Sign>,
    first_sign: usize,
}

/// A variable that only a watch can read.
#[derive(Clone, Debug)]
pub enum Sign {
    /// The character is in this state, or passed through it in this tick.
    At(MachineId, StateId),
    Taking(MachineId, TransitionId),
    Doing(BehaviourId),
    Loaded(ProfileId),
    /// A node of the character's controller, by name.
    Node(Name),
}

impl Watch {
    /// The functions that only a watch has, each with its arguments as help text.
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

/// A watch's text after `renames`. Text that does not parse is returned unchanged.
pub fn renamed_watch(source: &str, renames: &Renames) -> String {
    renames.steps().fold(source.to_owned(), |source, (symbol, new_name)| {
        let mut mentions = Mentions { symbol, spans: Vec::new() };
        if expr::parse(&source, &mut mentions).is_err() {
            return source;
        }
        json::splice(
            &source,
            mentions.spans.iter().map(|span| (span.range(), expr::written(new_name).into_owned())).collect(),
        )
    })
}

/// Finds uses of a symbol by syntax alone, since the program that had its old name is gone.
struct Mentions<'a> {
    symbol: &'a Symbol,
    spans: Vec<Span>,
}

impl Resolver for Mentions<'_> {
    fn resolve(&mut self, reference: &Reference<'_>) -> Term {
        let (arguments, function) = (&reference.arguments[..], reference.name.text);
        let is_in = |machine: &Name| arguments.first().is_some_and(|owner| *owner.text == **machine);
        let word = match (&self.symbol.space, function) {
            (Space::Asset(Kind::Machine), "at" | "taking") => arguments.first(),
            (Space::State(machine), "at") | (Space::Transition(machine), "taking") if is_in(machine) => {
                arguments.last()
            }
            (Space::Asset(Kind::Behaviour), "doing")
            | (Space::Asset(Kind::Profile), "loaded")
            | (Space::Asset(Kind::Goal), "has_goal")
            | (Space::Node(_), "node") => arguments.last(),
            _ if Watch::FUNCTIONS.iter().any(|(name, _)| *name == function) && !arguments.is_empty() => None,
            (Space::Group | Space::Place, _) if function != "has_goal" => arguments.last(),
            (Space::Fact | Space::Pole, _) => Some(&reference.name),
            _ => None,
        };
        self.spans.extend(word.filter(|word| *word.text == *self.symbol.name).map(|word| word.span));
        Term::Number(0.0)
    }
}
