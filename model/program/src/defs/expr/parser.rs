use std::ops::Range;

use mien_base::limits;
use mien_json::diagnostic::{Problem, Span, quoted};

use super::Operator::{self, Add, AtLeast, AtMost, Divide, Equal, Greater, Less, Multiply, Subtract, Unequal};
use super::lexer::{ExprToken, next_token};
use super::{Expr, Term};

/// The functions of numbers.
pub const FUNCTIONS: [&str; 4] = ["min", "max", "abs", "clamp"];
/// Functions whose arguments are names and not values, so a [`Resolver`] handles them.
pub const QUESTIONS: [&str; 8] = ["member", "inside", "has_goal", "distance", "free", "line", "is", "failed"];

/// Resolves the names in an expression. It collects its own errors for unknown names.
pub trait Resolver {
    fn resolve(&mut self, reference: &Reference<'_>) -> Term;
}

/// `name`, `owner.name` or `name(arguments)`.
#[derive(Debug)]
pub struct Reference<'a> {
    pub owner: Option<SpannedName<'a>>,
    pub name: SpannedName<'a>,
    pub arguments: Vec<SpannedName<'a>>,
}

/// A name, and its place in the expression's source, backticks included.
#[derive(Clone, Copy, Debug)]
pub struct SpannedName<'a> {
    pub text: &'a str,
    pub span: Span,
}

impl<'a> SpannedName<'a> {
    /// Treats a whole string as one name, with no backticks.
    pub fn whole(text: &'a str) -> Self {
        Self { text, span: Span::new(0..text.len()) }
    }
}

/// Compiles `source`. A problem's span is within `source`.
pub fn parse(source: &str, resolver: &mut dyn Resolver) -> Result<Expr, Problem> {
    let (token, span) = next_token(source, 0)?;
    let mut parser = ExprParser { source, resolver, token, span, previous_end: 0, depth: 0, clauses: Vec::new() };
    let term = parser.any()?;
    match parser.token {
        ExprToken::End => Ok(Expr { source: source.into(), term, clauses: parser.clauses.into() }),
        ExprToken::Name(_) => {
            Err(parser.unexpected("an operator", "Put a name with spaces in backticks, like `my fact`."))
        }
        ExprToken::Comma => Err(parser.unexpected("an operator", "If this is a decimal comma, write a point instead.")),
        _ => Err(parser.unexpected("an operator", "Join the parts with an operator, and pair up the brackets.")),
    }
}

struct ExprParser<'a, 'r> {
    source: &'a str,
    resolver: &'r mut dyn Resolver,
    token: ExprToken<'a>,
    span: Span,
    previous_end: usize,
    depth: usize,
    clauses: Vec<Range<usize>>,
}

type Parsed = Result<Term, Problem>;

impl<'a> ExprParser<'a, '_> {
    fn advance(&mut self) -> Result<(), Problem> {
        self.previous_end = self.span.end as usize;
        (self.token, self.span) = next_token(self.source, self.previous_end)?;
        Ok(())
    }

    fn accept(&mut self, token: ExprToken<'_>) -> Result<bool, Problem> {
        if self.token == token { self.advance().map(|()| true) } else { Ok(false) }
    }

    fn unexpected(&self, wanted: &str, remedy: &str) -> Problem {
        let cause = match self.token {
            ExprToken::End => format!("The expression ends where {wanted} should follow"),
            _ => format!("Expected {wanted}, but found {}", quoted(&self.source[self.span.range()])),
        };
        Problem::error(self.span, cause, remedy)
    }

    fn nested(&mut self, inner: fn(&mut Self) -> Parsed) -> Parsed {
        if self.depth >= limits::NESTING {
            let cause = format!("The expression nests deeper than the limit of {}", limits::NESTING);
            return Err(Problem::error(self.span, cause, "Use fewer brackets."));
        }
        self.depth += 1;
        let term = inner(self);
        self.depth -= 1;
        term
    }

    fn any(&mut self) -> Parsed {
        let mut terms = vec![self.all()?];
        while self.accept(ExprToken::Or)? {
            terms.push(self.all()?);
        }
        Ok(if terms.len() == 1 { terms.remove(0) } else { Term::Any(terms.into()) })
    }

    fn all(&mut self) -> Parsed {
        let (mut terms, mut clauses) = (Vec::new(), Vec::new());
        while terms.is_empty() || self.accept(ExprToken::And)? {
            let start = self.span.start as usize;
            terms.push(self.negation()?);
            clauses.push(start..self.previous_end);
        }
        if terms.len() == 1 {
            return Ok(terms.remove(0));
        }
        // The outermost `and` finishes parsing last, so its clauses are the ones that remain.
        self.clauses = clauses;
        Ok(Term::All(terms.into()))
    }

    fn negation(&mut self) -> Parsed {
        if self.accept(ExprToken::Not)? {
            return Ok(Term::Not(Box::new(self.nested(Self::negation)?)));
        }
        self.chain(&[Less, AtMost, Greater, AtLeast, Equal, Unequal], Self::sum)
    }

    fn sum(&mut self) -> Parsed {
        self.chain(&[Add, Subtract], |parser| parser.chain(&[Multiply, Divide], Self::operand))
    }

    fn chain(&mut self, operators: &[Operator], operand: fn(&mut Self) -> Parsed) -> Parsed {
        let first = operand(self)?;
        let mut rest = Vec::new();
        while let ExprToken::Operator(operator) = self.token
            && operators.contains(&operator)
        {
            if operators.contains(&Less) && !rest.is_empty() {
                return Err(Problem::error(self.span, "Comparisons cannot be chained", "Write a < b and b < c."));
            }
            self.advance()?;
            rest.push((operator, operand(self)?));
        }
        Ok(if rest.is_empty() { first } else { Term::Chain(Box::new(first), rest.into()) })
    }

    fn operand(&mut self) -> Parsed {
        match self.token {
            ExprToken::Number(number) => self.advance().map(|()| Term::Number(number)),
            ExprToken::Operator(Subtract) => {
                self.advance().and_then(|()| Ok(self.nested(Self::operand)?.taken_from(0.0)))
            }
            ExprToken::Not => self.advance().and_then(|()| Ok(Term::Not(Box::new(self.nested(Self::operand)?)))),
            ExprToken::Open => {
                self.advance()?;
                let term = self.nested(Self::any)?;
                self.close().map(|()| term)
            }
            ExprToken::Name(_) => self.named(),
            _ => Err(self.unexpected("a value", "Write a number or a name there.")),
        }
    }

    fn close(&mut self) -> Result<(), Problem> {
        if self.accept(ExprToken::Close)? {
            Ok(())
        } else if matches!(self.token, ExprToken::Name(_)) {
            Err(self.unexpected(
                "a closing bracket",
                "Put a name with spaces in backticks, like `fed up`, or add the missing ).",
            ))
        } else {
            Err(self.unexpected("a closing bracket", "Add the missing )."))
        }
    }

    fn word(&mut self) -> Result<SpannedName<'a>, Problem> {
        let ExprToken::Name(text) = self.token else { return Err(self.unexpected("a name", "Write a name there.")) };
        let word = SpannedName { text, span: self.span };
        self.advance().map(|()| word)
    }

    fn arguments<T>(&mut self, argument: fn(&mut Self) -> Result<T, Problem>) -> Result<Vec<T>, Problem> {
        let mut arguments = vec![argument(self)?];
        while self.accept(ExprToken::Comma)? {
            arguments.push(argument(self)?);
        }
        self.close().map(|()| arguments)
    }

    fn named(&mut self) -> Parsed {
        let mut reference = Reference { owner: None, name: self.word()?, arguments: Vec::new() };
        if self.accept(ExprToken::Dot)? {
            reference.owner = Some(std::mem::replace(&mut reference.name, self.word()?));
        } else if self.accept(ExprToken::Open)? {
            if FUNCTIONS.contains(&reference.name.text) {
                return call(reference.name, self.arguments(|parser| parser.nested(Self::any))?);
            }
            reference.arguments = self.arguments(Self::word)?;
        }
        Ok(self.resolver.resolve(&reference))
    }
}

fn call(function: SpannedName<'_>, mut arguments: Vec<Term>) -> Parsed {
    let first = Box::new(arguments.remove(0));
    let operators = match (function.text, arguments.len()) {
        ("abs", 0) => return Ok(Term::Abs(first)),
        ("clamp", 2) => [Operator::Max, Operator::Min],
        ("min", 1..) => [Operator::Min; 2],
        ("max", 1..) => [Operator::Max; 2],
        _ => {
            let cause = format!("{} has the wrong number of values", quoted(function.text));
            return Err(Problem::error(
                function.span,
                cause,
                "Write abs(x), min(a, b), max(a, b) or clamp(x, low, high).",
            ));
        }
    };
    Ok(Term::Chain(first, operators.into_iter().cycle().zip(arguments).collect()))
}
