//! What every kind of file needs while it is compiled: reporting, looking up names, and reading values.

use std::ops::Range;

use mien_base::ids::{
    BehaviourId, Catalog, CharacterId, ControllerId, FactId, GoalId, Id, MachineId, PlaceId, ScenarioId, TraitId,
};
use mien_json::diagnostic::{Problem, Severity, Span, quoted, suggest};
use mien_json::{Formula, Named, Scalar, Spanned, Text};

use super::names::NameResolver;
use super::{Compiler, ExprContext, SymbolUse};
use crate::defs::expr::{self, Expr, PartyRef, SpannedName};
use crate::defs::personality::TRAIT_RANGE;
use crate::defs::{Colour, Dimension, Namespace, Pole};
use crate::files::format::Kind;
use crate::files::project::Document;

/// After this many diagnostics no more names are suggested, since each suggestion compares against every known name.
const MAX_SUGGESTIONS: usize = 200;

pub(super) const SECONDS_RANGE: [f64; 2] = [0.0, 1e9];

/// The compiler, together with the document that it is compiling.
pub(super) struct FileCompiler<'s, 'a> {
    pub compiler: &'s mut Compiler<'a>,
    pub document: &'s Document,
}

impl<'a> FileCompiler<'_, 'a> {
    pub fn report(&mut self, problem: Problem) {
        self.compiler.diagnostics.push(self.document.locate(problem));
    }

    pub fn error(&mut self, span: Span, cause: impl Into<String>, remedy: impl Into<String>) {
        self.report(Problem::error(span, cause, remedy));
    }

    pub fn warning(&mut self, span: Span, cause: impl Into<String>, remedy: impl Into<String>) {
        self.report(Problem::warning(span, cause, remedy));
    }

    /// Records a use of a symbol whose name is the whole string.
    pub fn mention(&mut self, space: &Namespace, name: &Text) {
        self.mention_part(space, name, 0..name.len());
    }

    pub fn mention_part(&mut self, space: &Namespace, text: &Text, part: Range<usize>) {
        if self.compiler.sought.is_some_and(|sought| sought.space == *space && *sought.name == text[part.clone()]) {
            let file = self.document.path().to_owned();
            self.compiler.uses.push(SymbolUse { file, span: text.span, part: Span::new(part), is_code: false });
        }
    }

    /// Records a use of a name that may be a posture or a gesture.
    pub fn mention_motion(&mut self, name: &Text) {
        self.mention(&Namespace::Asset(Kind::Posture), name);
        self.mention(&Namespace::Asset(Kind::Gesture), name);
    }

    /// Compiles a named part of the file, to which the events and lines within it are then credited.
    pub fn part<T>(&mut self, name: &Text, compile: impl FnOnce(&mut Self) -> T) -> T {
        self.compiler.owner = Some(name.as_str().into());
        let compiled = compile(self);
        self.compiler.owner = None;
        compiled
    }

    /// The file's opening brace, at which a missing top-level key is reported.
    pub fn opening(&self) -> Span {
        self.document.root().map(|root| root.span.opening()).unwrap_or_default()
    }

    /// Checks that a required name is present, and otherwise reports an error at `owner`.
    pub fn require(&mut self, name: &Text, key: &str, owner: Span) -> bool {
        self.require_at(name.span, key, owner)
    }

    /// Like [`Self::require`], for any value. A missing value has an empty span.
    pub fn require_at(&mut self, span: Span, key: &str, owner: Span) -> bool {
        if span.is_empty() {
            self.error(owner, format!("Nothing is given for {}", quoted(key)), "Give it a value.");
        }
        !span.is_empty()
    }

    pub fn look_up<I: Id, T>(
        &mut self,
        space: &Namespace,
        name: &Text,
        catalog: impl for<'c> Fn(&'c Compiler<'a>) -> &'c Catalog<I, T>,
    ) -> Option<I> {
        self.mention(space, name);
        let id = catalog(self.compiler).id(name);
        let may_be_declared = self.compiler.is_vocabulary_lost
            && matches!(space, Namespace::Group | Namespace::Sense | Namespace::Action);
        if id.is_none() && !may_be_declared {
            let mut problem = self.unknown(space, name, catalog(self.compiler).names());
            if self.compiler.stands_alone && *space == Namespace::Asset(Kind::Behaviour) {
                problem.severity = Severity::Warning;
            }
            self.report(problem);
        }
        id
    }

    pub fn unknown<'k>(&self, space: &Namespace, name: &Text, known: impl Iterator<Item = &'k str>) -> Problem {
        let otherwise = match space {
            Namespace::Asset(kind) => format!("create the file {}.", quoted(&kind.file_name(name))),
            Namespace::State(_) => "add it under \"states\".".to_owned(),
            Namespace::Node(_) => "add it under \"nodes\".".to_owned(),
            Namespace::Person(_) => "place it under \"characters\".".to_owned(),
            Namespace::Control(_) => "add it under \"controls\".".to_owned(),
            Namespace::Place => "give a zone or an object this name or tag.".to_owned(),
            Namespace::Action => "add it to mien.json, under the \"actions\" of \"game\".".to_owned(),
            Namespace::Event => {
                "emit it from a behaviour, a rule or a scenario, or declare it in mien.json.".to_owned()
            }
            _ => "declare it in mien.json.".to_owned(),
        };
        let known = known.take(if self.compiler.diagnostics.len() < MAX_SUGGESTIONS { usize::MAX } else { 0 });
        Problem::error(
            name.span,
            format!("Unknown {} {}", space.word(), quoted(name)),
            suggest(name, known, &otherwise),
        )
    }

    pub fn behaviour_named(&mut self, name: &Text) -> Option<BehaviourId> {
        self.look_up(&Namespace::Asset(Kind::Behaviour), name, |compiler| &compiler.behaviours)
    }

    pub fn machine_named(&mut self, name: &Text) -> Option<MachineId> {
        self.look_up(&Namespace::Asset(Kind::Machine), name, |compiler| &compiler.machines)
    }

    pub fn controller_named(&mut self, name: &Text) -> Option<ControllerId> {
        self.look_up(&Namespace::Asset(Kind::Controller), name, |compiler| &compiler.controllers)
    }

    pub fn goal_named(&mut self, name: &Text) -> Option<GoalId> {
        self.look_up(&Namespace::Asset(Kind::Goal), name, |compiler| &compiler.goals)
    }

    pub fn scenario_named(&mut self, name: &Text) -> Option<ScenarioId> {
        self.look_up(&Namespace::Asset(Kind::Scenario), name, |compiler| &compiler.scenarios)
    }

    pub fn character_named(&mut self, name: &Text) -> Option<CharacterId> {
        self.look_up(&Namespace::Asset(Kind::Character), name, |compiler| &compiler.characters)
    }

    pub fn place_named(&mut self, name: &Text) -> PlaceId {
        self.within(name, ExprContext::Alone, false, |names| names.place(SpannedName::whole(name)))
    }

    pub fn fact_named(&mut self, name: &Text) -> Option<FactId> {
        self.within(name, ExprContext::Goal, false, |names| names.fact(SpannedName::whole(name)))
    }

    /// Resolves the names in one string, and reports what is wrong with them at their place in the file.
    pub fn within<T>(
        &mut self,
        text: &Text,
        context: ExprContext,
        is_code: bool,
        read: impl FnOnce(&mut NameResolver<'_>) -> T,
    ) -> T {
        let compiler = &mut *self.compiler;
        let mut names = NameResolver::new(&mut compiler.vocabulary, context, compiler.stands_alone, compiler.sought);
        (names.arguments, names.arguments_of) = (&compiler.arguments, compiler.arguments_of.as_ref());
        names.known_places = compiler.known_places;
        names.machine = (self.document.kind() == Kind::Machine).then(|| self.document.name());
        let result = read(&mut names);
        let NameResolver { problems, undeclared, mentions, .. } = names;
        self.note_uses(text, mentions, is_code);
        let doubtful = if self.compiler.is_vocabulary_lost { undeclared } else { Vec::new() };
        for problem in problems.into_iter().filter(|problem| !doubtful.contains(&problem.span)) {
            self.report_within(text, problem);
        }
        result
    }

    /// Records parts of a string as uses of the symbol that is sought.
    pub fn note_uses(&mut self, text: &Text, parts: Vec<Span>, is_code: bool) {
        let file = self.document.path();
        let uses = parts.into_iter().map(|part| SymbolUse { file: file.to_owned(), span: text.span, part, is_code });
        self.compiler.uses.extend(uses);
    }

    /// Reports a problem whose span lies within a string.
    pub fn report_within(&mut self, text: &Text, problem: Problem) {
        // Escapes make offsets in the string differ from offsets in the file, so the whole string is then marked.
        let is_verbatim = text.span.range().len() == text.len() + 2;
        let offset = text.span.start + 1;
        let exact = Span { start: offset + problem.span.start, end: offset + problem.span.end };
        self.report(Problem { span: if is_verbatim { exact } else { text.span }, ..problem });
    }

    /// Compiles a formula. A broken expression is reported, and becomes 0.
    pub fn expr(&mut self, formula: &Formula, context: ExprContext) -> Expr {
        match &formula.value {
            Scalar::Number(number) => Expr::constant(*number),
            Scalar::Truth(truth) => Expr::constant(f64::from(*truth)),
            Scalar::Text(text) => {
                let text = Text { value: text.clone(), span: formula.span };
                self.within(&text, context, true, |names| names.expression(&text, 0..text.len()))
            }
        }
    }

    pub fn optional_expr(&mut self, formula: &Option<Formula>, context: ExprContext) -> Option<Expr> {
        formula.as_ref().map(|formula| self.expr(formula, context))
    }

    pub fn expr_or(&mut self, formula: &Option<Formula>, context: ExprContext, default: f64) -> Expr {
        self.optional_expr(formula, context).unwrap_or_else(|| Expr::constant(default))
    }

    /// The author's expression over traits, or else the built-in one.
    pub fn trait_expr(&mut self, formula: Option<&Formula>, built_in: &str) -> Expr {
        formula.map(|formula| self.expr(formula, ExprContext::Traits)).unwrap_or_else(|| {
            let mut names = NameResolver::new(&mut self.compiler.vocabulary, ExprContext::Traits, false, None);
            expr::parse(built_in, &mut names).unwrap_or_else(|_| Expr::constant(0.0))
        })
    }

    /// Reports negative constants in times, distances and the like. An expression that turns out negative at run time
    /// is taken as 0.
    pub fn refuse_negative<const N: usize>(&mut self, formulas: [&Option<Formula>; N]) {
        for formula in formulas.into_iter().flatten() {
            if matches!(formula.value, Scalar::Number(number) if number < 0.0) {
                self.error(formula.span, "This cannot be negative", "Use 0 or more.");
            }
        }
    }

    /// Reads a number, true or false.
    pub fn amount(&mut self, formula: &Formula) -> f64 {
        match formula.value {
            Scalar::Number(number) => number,
            Scalar::Truth(truth) => f64::from(truth),
            Scalar::Text(_) => {
                self.error(formula.span, "Expected a number, true or false, but found text", "Remove the quotes.");
                0.0
            }
        }
    }

    pub fn bounded(&mut self, number: &Spanned<f64>, what: &str, [low, high]: [f64; 2]) -> f64 {
        if !(low..=high).contains(&number.value) {
            self.error(number.span, format!("{what} is out of range"), format!("Use a number from {low} to {high}."));
        }
        number.clamp(low, high)
    }

    /// Reads a whole number, 0 or more.
    pub fn whole(&mut self, number: &Spanned<f64>, what: &str) -> usize {
        let is_whole = number.value >= 0.0 && number.fract() == 0.0;
        if !is_whole {
            self.error(number.span, format!("This is not a number of {what}"), "Use a whole number, 0 or more.");
        }
        if is_whole { number.value as usize } else { 0 }
    }

    pub fn range(&mut self, range: &Spanned<[f64; 2]>) -> Option<[f64; 2]> {
        let [low, high] = range.value;
        let is_sound = low < high && (high - low).is_finite();
        if !is_sound {
            self.error(range.span, "A range must go from a lower number to a higher one", "Write it like [0, 100].");
        }
        is_sound.then_some(range.value)
    }

    pub fn trait_named(&mut self, name: &Text) -> Option<(TraitId, Pole)> {
        let pole = self.within(name, ExprContext::Traits, false, |names| names.known_pole(SpannedName::whole(name)))?;
        let Dimension::Trait(id) = pole.dimension else {
            self.error(name.span, format!("{} is not a trait", quoted(name)), "Moods and attitudes are set by rules.");
            return None;
        };
        Some((id, pole))
    }

    /// The trait that a pole belongs to, and that trait's value when the pole has `value`.
    pub fn trait_value(&mut self, name: &Text, value: &Spanned<f64>) -> Option<(TraitId, f64)> {
        let value = self.bounded(value, "A trait's value", TRAIT_RANGE);
        self.trait_named(name).map(|(id, pole)| (id, pole.oriented(value)))
    }

    pub fn traits(&mut self, values: &Named<Spanned<f64>>) -> Vec<(TraitId, f64)> {
        let mut traits = Vec::new();
        for (name, value) in values.iter() {
            let Some((id, value)) = self.trait_value(name, value) else { continue };
            if traits.iter().any(|&(earlier, _)| earlier == id) {
                self.error(name.span, format!("{} sets a trait a second time", quoted(name)), "Keep one of the two.");
            }
            traits.push((id, value));
        }
        traits
    }

    pub fn toward(&mut self, name: &Text, context: ExprContext) -> Option<PartyRef> {
        self.within(name, context, false, |names| names.toward(SpannedName::whole(name)))
    }

    pub fn colour(&mut self, text: &Option<Text>) -> Option<Colour> {
        let text = text.as_ref()?;
        let digits = text.strip_prefix('#').filter(|digits| digits.len() == 6 && !digits.starts_with('+'));
        let value = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
        if value.is_none() {
            self.error(text.span, format!("{} is not a colour", quoted(text)), "Write it like \"#4f8fd9\".");
        }
        value.map(u32::to_be_bytes).map(|[_, red, green, blue]| [red, green, blue])
    }
}
