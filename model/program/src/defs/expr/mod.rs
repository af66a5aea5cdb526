//! The expression language of conditions, priorities and settings.

mod lexer;
mod parser;
mod term;
mod var;

use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexSet;
pub use lexer::written;
pub use parser::{FUNCTIONS, QUESTIONS, Reference, Resolver, SpannedName, parse};
pub use term::{Operator, Term};
pub use var::{BuiltinPersonVar, BuiltinVar, ExprRole, PartyRef, PartyVar, Scope, Var};

/// A compiled expression. Its value is always finite, so that it can be stored: an infinity comes out as the largest number.
#[derive(Clone, Debug)]
pub struct Expr {
    source: Arc<str>,
    term: Term,
    /// The parts of the source that are joined by the outermost `and`.
    clauses: Box<[Range<usize>]>,
}

impl Expr {
    pub fn constant(value: f64) -> Self {
        Self { source: value.to_string().into(), term: Term::Number(value), clauses: Box::default() }
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    #[inline]
    pub fn value(&self, scope: &impl Scope) -> f64 {
        let value = self.term.value(scope);
        if value.is_nan() { 0.0 } else { value.clamp(f64::MIN, f64::MAX) }
    }

    #[inline]
    pub fn holds(&self, scope: &impl Scope) -> bool {
        self.value(scope) != 0.0
    }

    /// The part of a condition that keeps it from holding.
    pub fn failing_clause(&self, scope: &impl Scope) -> Option<&str> {
        self.failing_term(scope).map(|(clause, _)| clause)
    }

    /// Like [`Self::failing_clause`], with the distinct variables that the clause reads.
    pub fn failing_part(&self, scope: &impl Scope) -> Option<(&str, IndexSet<Var>)> {
        self.failing_term(scope).map(|(clause, term)| (clause, term.vars().into_iter().collect()))
    }

    fn failing_term(&self, scope: &impl Scope) -> Option<(&str, &Term)> {
        let terms = if let Term::All(terms) = &self.term { &terms[..] } else { &[] };
        let failing = || terms.iter().zip(&self.clauses).find(|(term, _)| term.value(scope) == 0.0);
        let clause =
            || failing().map_or((&*self.source, &self.term), |(term, range)| (&self.source[range.clone()], term));
        (!self.holds(scope)).then(clause)
    }

    /// Every variable that the expression reads, in order, with repeats.
    pub fn vars(&self) -> Vec<Var> {
        self.term.vars()
    }

    pub fn term(&self) -> &Term {
        &self.term
    }
}

/// A value as people read it: to so many decimals, without zeros at the end.
pub fn shown(value: f64, decimals: i32) -> String {
    let scale = 10f64.powi(decimals);
    match value.abs() {
        size if size >= f64::MAX => format!("{}infinity", if value < 0.0 { "-" } else { "" }),
        size if size >= 1e15 => format!("{value:.3e}"),
        _ => ((value * scale).round() / scale + 0.0).to_string(),
    }
}
