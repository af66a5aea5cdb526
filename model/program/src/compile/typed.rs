//! Names and expressions that are typed outside any file: in a field of the window, or on the command line.

use mien_base::ids::Name;
use mien_json::diagnostic::{Problem, Span};

use super::ExprContext;
use super::names::{Argument, NameResolver, is_own};
use crate::defs::expr::{BuiltinPersonVar, BuiltinVar, Expr, ExprRole, PartyRef, Var};
use crate::defs::{Dimension, Vocabulary};
use crate::files::format::{FactScope, Holds};

/// A name that an expression could use.
#[derive(Clone, Debug)]
pub struct Completion {
    /// Without backticks.
    pub name: String,
    pub meaning: String,
}

pub fn completions(vocabulary: &Vocabulary, context: ExprContext) -> Vec<Completion> {
    let mut all = Vec::new();
    let mut offer = |var: Var, name: String, meaning: &str| {
        if context.can_read(var, vocabulary) {
            all.push(Completion { name, meaning: meaning.to_owned() });
        }
    };
    for role in ExprRole::ALL.into_iter().filter(|&role| context.has(role)) {
        let prefix =
            |separator: char| if role == ExprRole::Me { String::new() } else { format!("{}{separator}", role.word()) };
        for (aspect, word, meaning) in
            BuiltinPersonVar::ALL.into_iter().filter(|(aspect, ..)| role != ExprRole::Me || is_own(*aspect))
        {
            offer(Var::About(role, aspect), prefix('_') + word, meaning);
        }
        for pole in vocabulary.poles().filter(|_| role != ExprRole::User) {
            let name = prefix('.') + &pole.name;
            match pole.dimension {
                Dimension::Trait(id) => offer(Var::Trait(role, id), name, "trait, 0 to 100"),
                Dimension::Mood(id) => offer(Var::Mood(role, id), name, "mood, -10 to 10"),
                Dimension::Attitude(id) if role == ExprRole::Me && context.subject().is_some() => {
                    offer(Var::Attitude(id, PartyRef::Role(role)), name, "attitude, -10 to 10");
                }
                Dimension::Attitude(_) => {}
            }
        }
        let is_readable = |scope| match scope {
            FactScope::Character => true,
            FactScope::Pair => role == ExprRole::Me && context.subject().is_some(),
            FactScope::World | FactScope::Goal => role == ExprRole::Me,
        };
        for (id, name, _) in vocabulary.facts.iter().filter(|(.., fact)| is_readable(fact.scope)) {
            offer(Var::Fact(role, id), prefix('.') + name, "fact");
        }
    }
    for (builtin_var, word, meaning) in BuiltinVar::ALL {
        offer(Var::Own(builtin_var), word.to_owned(), meaning);
    }
    all
}

/// Compiles an expression that is still being typed, or gives its first problem.
pub fn check_expression(vocabulary: &Vocabulary, context: ExprContext, source: &str) -> Result<Expr, Problem> {
    check_expression_with(vocabulary, context, &[], source)
}

/// Like [`check_expression`], in a behaviour with these parameters.
pub fn check_expression_with(
    vocabulary: &Vocabulary,
    context: ExprContext,
    parameters: &[(&str, Holds)],
    source: &str,
) -> Result<Expr, Problem> {
    let arguments: Vec<_> = parameters.iter().map(|&(name, holds)| (name.into(), Argument::stand_in(holds))).collect();
    resolved(vocabulary, context, &arguments, |names| Some(names.expression(source, 0..source.len())))
}

/// The variable that `name` gives a value to, as `assume` and `--set` do, and the value that it gets.
pub fn parse_setting(
    vocabulary: &Vocabulary,
    context: ExprContext,
    name: &str,
    value: f64,
) -> Result<(Var, f64), Problem> {
    resolved(vocabulary, context, &[], |names| names.setting(name, value))
}

fn resolved<T>(
    vocabulary: &Vocabulary,
    context: ExprContext,
    arguments: &[(Name, Argument)],
    read: impl FnOnce(&mut NameResolver<'_>) -> Option<T>,
) -> Result<T, Problem> {
    let mut scratch = vocabulary.clone();
    let mut names = NameResolver::new(&mut scratch, context, false, None);
    names.arguments = arguments;
    match (read(&mut names), names.problems.into_iter().next()) {
        (Some(result), None) => Ok(result),
        (_, problem) => {
            Err(problem.unwrap_or_else(|| Problem::error(Span::default(), "This has no meaning", "Use a name.")))
        }
    }
}
