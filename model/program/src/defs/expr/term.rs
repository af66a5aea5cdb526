use super::{Scope, Var};

/// A node of an expression. Operators of equal precedence form one flat node, so only brackets make the tree deep.
#[derive(Clone, Debug)]
pub enum Term {
    Number(f64),
    Var(Var),
    Not(Box<Term>),
    Abs(Box<Term>),
    All(Box<[Term]>),
    Any(Box<[Term]>),
    /// Folded from left to right.
    Chain(Box<Term>, Box<[(Operator, Term)]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Equal,
    Unequal,
    Min,
    Max,
}

impl Term {
    /// `minuend - term`.
    pub(crate) fn taken_from(self, minuend: f64) -> Self {
        Self::Chain(Box::new(Self::Number(minuend)), [(Operator::Subtract, self)].into())
    }

    /// Most terms are leaves, which take no call.
    #[inline(always)]
    pub fn value(&self, scope: &impl Scope) -> f64 {
        match self {
            Self::Number(number) => *number,
            Self::Var(var) => scope.value(*var),
            _ => self.combined(scope),
        }
    }

    fn combined(&self, scope: &impl Scope) -> f64 {
        match self {
            Self::Number(number) => *number,
            Self::Var(var) => scope.value(*var),
            Self::Not(term) => f64::from(term.value(scope) == 0.0),
            Self::Abs(term) => term.value(scope).abs(),
            Self::All(terms) => f64::from(terms.iter().all(|term| term.value(scope) != 0.0)),
            Self::Any(terms) => f64::from(terms.iter().any(|term| term.value(scope) != 0.0)),
            Self::Chain(first, rest) => {
                rest.iter().fold(first.value(scope), |left, (operator, right)| operator.apply(left, right.value(scope)))
            }
        }
    }

    pub(super) fn vars(&self) -> Vec<Var> {
        let mut vars = Vec::new();
        self.visit(&mut |term| {
            if let Term::Var(var) = term {
                vars.push(*var);
            }
        });
        vars
    }

    /// Calls `visitor` on this term and on all within it.
    pub fn visit(&self, visitor: &mut impl FnMut(&Self)) {
        visitor(self);
        match self {
            Self::Number(_) | Self::Var(_) => {}
            Self::Not(term) | Self::Abs(term) => term.visit(visitor),
            Self::All(terms) | Self::Any(terms) => terms.iter().for_each(|term| term.visit(visitor)),
            Self::Chain(first, rest) => {
                first.visit(visitor);
                rest.iter().for_each(|(_, term)| term.visit(visitor));
            }
        }
    }
}

impl Operator {
    pub fn is_comparison(self) -> bool {
        matches!(self, Self::Less | Self::AtMost | Self::Greater | Self::AtLeast | Self::Equal | Self::Unequal)
    }

    /// May give an infinity. What has no value, such as `0 / 0` or an infinity less itself, is 0.
    #[inline]
    pub fn apply(self, left: f64, right: f64) -> f64 {
        let value = match self {
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left * right,
            // The sign is the dividend's alone, since nobody can tell 0 from -0.
            Self::Divide if right == 0.0 => left * f64::INFINITY,
            Self::Divide => left / right,
            Self::Less => f64::from(left < right),
            Self::AtMost => f64::from(left <= right),
            Self::Greater => f64::from(left > right),
            Self::AtLeast => f64::from(left >= right),
            Self::Equal => f64::from(left == right),
            Self::Unequal => f64::from(left != right),
            Self::Min => left.min(right),
            Self::Max => left.max(right),
        };
        if value.is_nan() { 0.0 } else { value }
    }
}
