//! What the names in an expression mean.

use std::ops::Range;

use super::{Context, completions};
use crate::diagnostic::{Problem, Span, quoted, suggest};
use crate::expr::{self, Aspect, Expr, Gauge, Reference, Resolver, Role, Term, Toward, Var, Word, written};
use crate::format::{FactScope, Kind};
use crate::ids::{Catalog, FactId, Id, PlaceId};
use crate::program::{Dimension, Fact, Pole, Space, Symbol, Vocabulary};

/// Resolves the names of one string. Spans are within that string.
pub(super) struct Names<'a> {
    vocabulary: &'a mut Vocabulary,
    context: Context,
    /// Whether an unknown fact is declared implicitly, with a warning in place of an error.
    is_lenient: bool,
    sought: Option<&'a Symbol>,
    /// The byte at which the current expression begins in the string.
    offset: u32,
    pub problems: Vec<Problem>,
    /// The places of those problems that a declaration in `mien.json` would mend.
    pub undeclared: Vec<Span>,
    pub mentions: Vec<Span>,
}

/// A variable, and the pole by which it was named.
pub(super) type Meaning = (Var, Option<Pole>);

impl<'a> Names<'a> {
    pub fn new(vocabulary: &'a mut Vocabulary, context: Context, is_lenient: bool, sought: Option<&'a Symbol>) -> Self {
        let (problems, undeclared, mentions) = Default::default();
        Self { vocabulary, context, is_lenient, sought, offset: 0, problems, undeclared, mentions }
    }

    fn shifted(&self, span: Span) -> Span {
        Span { start: span.start + self.offset, end: span.end + self.offset }
    }

    pub fn report(&mut self, problem: Problem) {
        self.problems.push(Problem { span: self.shifted(problem.span), ..problem });
    }

    fn fail<T>(&mut self, word: Word<'_>, cause: &str, way_out: impl Into<String>) -> Option<T> {
        self.report(Problem::error(word.span, cause.replace("{}", &quoted(word.text)), way_out));
        None
    }

    fn note_undeclared(&mut self, word: Word<'_>) {
        self.undeclared.push(self.shifted(word.span));
    }

    fn mention(&mut self, space: &Space, name: &str, word: Word<'_>) {
        if self.sought.is_some_and(|sought| sought.space == *space && *sought.name == *name) {
            self.mentions.push(self.shifted(word.span));
        }
    }

    /// Compiles a part of `text`. A broken expression is reported, and becomes 0.
    pub fn expression(&mut self, text: &str, part: Range<usize>) -> Expr {
        self.offset = part.start as u32;
        let parsed = expr::parse(&text[part], self).map_err(|problem| self.report(problem));
        self.offset = 0;
        parsed.unwrap_or_else(|()| Expr::constant(0.0))
    }

    fn pole(&mut self, word: Word<'_>) -> Option<Pole> {
        let pole = self.vocabulary.pole(word.text)?.clone();
        self.mention(&Space::Pole, &pole.name, word);
        Some(pole)
    }

    pub fn known_pole(&mut self, word: Word<'_>) -> Option<Pole> {
        self.pole(word).or_else(|| {
            self.note_undeclared(word);
            let ranged_facts = self.vocabulary.facts.iter().filter(|(_, _, fact)| fact.range.is_some());
            let known = self.vocabulary.poles().map(|pole| &*pole.name).chain(ranged_facts.map(|(_, name, _)| &**name));
            let way_out = suggest(word.text, known, "declare it in mien.json.");
            self.fail(word, "Unknown pole {}", way_out)
        })
    }

    pub fn fact(&mut self, word: Word<'_>) -> Option<FactId> {
        self.mention(&Space::Fact, word.text, word);
        if let Some(id) = self.vocabulary.facts.id(word.text) {
            return Some(id);
        }
        self.note_undeclared(word);
        let known = completions(self.vocabulary, self.context);
        let known = known.iter().map(|completion| completion.name.as_str());
        if !self.is_lenient {
            return self.fail(word, "Unknown name {}", suggest(word.text, known, "declare it as a fact in mien.json."));
        }
        let way_out = suggest(word.text, known, "it is 0 unless it is assumed or set.");
        self.report(Problem::warning(word.span, format!("Unknown fact {}", quoted(word.text)), way_out));
        Some(self.vocabulary.facts.insert(word.text, Fact { scope: FactScope::Character, ..Fact::default() }))
    }

    fn listed<I: Id, T>(
        &mut self,
        space: &Space,
        word: Word<'_>,
        list: fn(&mut Vocabulary) -> &mut Catalog<I, T>,
    ) -> Option<I> {
        self.mention(space, word.text, word);
        list(self.vocabulary).id(word.text).or_else(|| {
            if *space == Space::Group {
                self.note_undeclared(word);
            }
            let way_out = suggest(word.text, list(self.vocabulary).names(), "add it to the project.");
            self.fail(word, &format!("Unknown {} {{}}", space.word()), way_out)
        })
    }

    /// A place that no scenario has is only a warning, since a game may have it.
    pub fn place(&mut self, word: Word<'_>) -> PlaceId {
        self.mention(&Space::Place, word.text, word);
        let Vocabulary { places, groups, .. } = &mut *self.vocabulary;
        if let Some(id) = places.id(word.text) {
            return id;
        }
        let known = Role::ALL.map(Role::word).into_iter().chain(places.names()).chain(groups.names());
        let way_out = suggest(word.text, known, "give a zone or an object this name or tag.");
        let id = places.insert(word.text, ());
        // It may be meant for a group.
        self.note_undeclared(word);
        self.report(Problem::warning(
            word.span,
            format!("Nobody and nothing is called {}", quoted(word.text)),
            way_out,
        ));
        id
    }

    pub fn role(&mut self, word: Word<'_>) -> Option<Role> {
        let here: Vec<_> = Role::ALL.into_iter().filter(|&role| self.context.has(role)).map(Role::word).collect();
        let use_these = format!("Use one of {}.", here.join(", "));
        match Role::named(word.text) {
            Some(role) if self.context.has(role) => Some(role),
            Some(Role::Actor) => {
                self.fail(word, "There is no {} here", format!("Only a rule with \"on\" has one. {use_these}"))
            }
            Some(Role::Other) => {
                self.fail(word, "There is no {} here", format!("Only \"for_each\" gives one. {use_these}"))
            }
            _ => self.fail(word, "There is no {} here", use_these),
        }
    }

    pub fn toward(&mut self, word: Word<'_>) -> Option<Toward> {
        if Role::named(word.text).is_some() {
            return self.role(word).map(Toward::Role);
        }
        if let Some(text) = word.text.strip_suffix("_group").filter(|text| Role::named(text).is_some()) {
            return self.role(Word { text, ..word }).map(Toward::GroupOf);
        }
        self.mention(&Space::Group, word.text, word);
        Some(self.vocabulary.groups.id(word.text).map(Toward::Group).unwrap_or_else(|| Toward::Place(self.place(word))))
    }

    fn subject(&mut self, word: Word<'_>, named: Option<Toward>) -> Option<Toward> {
        named.or(self.context.subject().map(Toward::Role)).or_else(|| {
            self.fail(
                word,
                "{} is about someone, and there is nobody here",
                format!("Write {}(user).", written(word.text)),
            )
        })
    }

    fn meaning(&mut self, reference: &Reference<'_>) -> Option<Meaning> {
        let name = reference.name;
        let var = match (name.text, &reference.arguments[..]) {
            ("member", [.., group]) | ("inside", [.., group]) if reference.arguments.len() <= 2 => {
                let who = if let [who, _] = reference.arguments[..] { self.role(who)? } else { Role::Me };
                match name.text {
                    "member" => Var::Member(who, self.listed(&Space::Group, *group, |words| &mut words.groups)?),
                    _ => Var::Inside(who, self.place(*group)),
                }
            }
            ("has_goal", [goal]) => {
                Var::HasGoal(self.listed(&Space::Asset(Kind::Goal), *goal, |words| &mut words.goals)?)
            }
            (_, []) => {
                let owner = reference.owner.map_or(Some(Role::Me), |owner| self.role(owner))?;
                return self.variable(owner, name, None);
            }
            (_, [about])
                if self.vocabulary.pole(name.text).is_some() || self.vocabulary.facts.id(name.text).is_some() =>
            {
                let toward = self.toward(*about)?;
                return self.variable(Role::Me, name, Some(toward));
            }
            (_, arguments) => {
                if arguments.len() == 1 {
                    self.note_undeclared(name);
                }
                let way_out = "Use min, max, abs, clamp, member(target, GROUP), inside(ZONE) or has_goal(GOAL).";
                return self.fail(name, "{} is not a function of these values", way_out);
            }
        };
        Some((var, None))
    }

    pub fn variable(&mut self, owner: Role, name: Word<'_>, about: Option<Toward>) -> Option<Meaning> {
        let pole = self.pole(name);
        let var = match pole.as_ref().map(|pole| pole.dimension) {
            Some(Dimension::Trait(id)) => Var::Trait(owner, id),
            Some(Dimension::Mood(id)) => Var::Mood(owner, id),
            Some(Dimension::Attitude(id)) => Var::Attitude(id, self.subject(name, about)?),
            None => match built_in(owner, name.text)
                .filter(|&var| is_reserved(var) || self.vocabulary.facts.id(name.text).is_none())
            {
                Some(Var::About(role, aspect)) => Var::About(self.role(Word { text: role.word(), ..name })?, aspect),
                Some(var) => var,
                None => match self.fact(name)? {
                    id if self.vocabulary.facts[id].scope == FactScope::Pair => {
                        Var::PairFact(id, self.subject(name, about)?)
                    }
                    id => Var::Fact(owner, id),
                },
            },
        };
        match (matches!(var, Var::Attitude(..) | Var::PairFact(..)), owner, about) {
            (true, Role::Me, _) | (false, _, None) => Some((var, pole)),
            (true, ..) => {
                let way_out = format!("For this character's own, write {}({}).", written(name.text), owner.word());
                self.fail(name, "Nobody can read another's {}", way_out)
            }
            (false, ..) => self.fail(
                name,
                "{} is not about anyone",
                format!("For another's, write target.{}.", written(name.text)),
            ),
        }
    }

    /// Resolves the key of an assumption, which is a plain name or a variable in expression syntax.
    pub fn setting(&mut self, key: &str, value: f64) -> Option<(Var, f64)> {
        if is_plain_name(self.vocabulary, key) {
            let (var, pole) = self.variable(Role::Me, Word::whole(key), None)?;
            return Some((var, pole.map_or(value, |pole| pole.oriented(value))));
        }
        match self.expression(key, 0..key.len()).term() {
            Term::Var(var) => Some((*var, value)),
            _ if self.problems.is_empty() => {
                self.fail(Word::whole(key), "{} cannot be given a value", "Name one fact, mood or attitude.")
            }
            _ => None,
        }
    }
}

impl Resolver for Names<'_> {
    fn resolve(&mut self, reference: &Reference<'_>) -> Term {
        match self.meaning(reference) {
            Some((var, _)) if !self.context.can_read(var) => {
                self.fail::<()>(
                    reference.name,
                    "{} changes as the world runs",
                    "Only traits and groups can be used here.",
                );
                Term::Number(0.0)
            }
            Some((var, Some(pole))) if pole.is_opposite => Term::Var(var).taken_from(pole.oriented(0.0)),
            Some((var, _)) => Term::Var(var),
            None => Term::Number(0.0),
        }
    }
}

/// Whether the key of an assumption is a literal name, and not an expression.
pub(super) fn is_plain_name(vocabulary: &Vocabulary, key: &str) -> bool {
    !key.contains(['.', '(', '`']) || vocabulary.facts.id(key).is_some() || vocabulary.pole(key).is_some()
}

/// Resolves a built-in variable, such as `time`, `busy`, or `target.distance` (also spelled `target_distance`).
pub(super) fn built_in(owner: Role, name: &str) -> Option<Var> {
    let prefixed = name.split_once('_').and_then(|(role, rest)| Some((Role::named(role)?, rest)));
    let (role, rest) = prefixed.filter(|_| owner == Role::Me).unwrap_or((owner, name));
    let aspect = Aspect::ALL.iter().find(|(aspect, word, _)| *word == rest && (role != Role::Me || is_own(*aspect)));
    let gauge = Gauge::ALL.iter().find(|(_, word, _)| *word == name && owner == Role::Me);
    aspect.map(|(aspect, ..)| Var::About(role, *aspect)).or(gauge.map(|(gauge, ..)| Var::Own(*gauge)))
}

pub(super) fn is_own(aspect: Aspect) -> bool {
    matches!(
        aspect,
        Aspect::Busy | Aspect::Seated | Aspect::Talking | Aspect::Listening | Aspect::Conversing | Aspect::Walking
    )
}

/// Whether a project is forbidden to declare this built-in's name. It may shadow the conversation variables, since some
/// projects used those names first.
pub(super) fn is_reserved(var: Var) -> bool {
    !matches!(var, Var::About(_, aspect) if aspect as usize >= Aspect::Talking as usize)
}
